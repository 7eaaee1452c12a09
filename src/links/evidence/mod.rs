//! What two records have in common, as numbers that mean the same for every schema.

pub mod align;
pub mod cells;
pub mod graph;
pub mod pair;
pub mod rivals;

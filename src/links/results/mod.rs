//! From probabilities to decisions, and all that a user can do with them.

pub mod cardinality;
pub mod clusters;
mod decide;
pub mod explain;
pub mod export;
pub mod labels;
pub mod learned;
pub mod linkage;
pub mod listing;
pub mod notes;

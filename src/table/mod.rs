//! Users' tables: reading them from files, and writing results.

mod cells;

pub use cells::Table;

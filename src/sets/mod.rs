//! Sets: what a table's columns hold.

mod values;

pub use values::{Typing, ValueType, is_placeholder, value_type};

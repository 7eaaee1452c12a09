//! Crossmatch finds what two data sources have in common.
//!
//! - [`topics`] matches documents across collections that share few words.
//! - [`links`] finds the rows of two tables that are the same thing.
//! - [`sets`] says what a table's columns hold.
//!
//! All three take a [`table::Table`]. The crate has no browser types and builds for wasm32 and native alike.

#[cfg(feature = "models")]
pub mod built_in;
mod error;
pub mod links;
pub mod math;
mod memory;
pub mod model_file;
pub mod nn;
mod parallel;
mod progress;
pub mod sets;
pub mod table;
pub mod text;
pub mod topics;

pub use error::{Error, ErrorCode, Result};
pub use progress::Progress;

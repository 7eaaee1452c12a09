//! Crossmatch finds what two data sources have in common.
//!
//! - [`topics`] matches documents across collections that share few words.
//! - [`links`] finds the rows of two tables that are the same thing.
//! - [`sets`] says what a table's columns hold.
//!
//! All three take a [`table::Table`]. The crate has no browser types and builds for wasm32 and native alike. Links
//! and Sets also take a trained model, which the feature `models` provides as `built_in`.
//!
//! ```
//! use crossmatch::{Progress, built_in, links, table};
//!
//! let read = |text: &str| table::read("a.csv", text.as_bytes(), &Default::default()).map(|reading| reading.table);
//! let (shops, payees) = (read("name\nBrindle Forge\nHollin Dairy")?, read("payee\nHOLLIN DAIRY")?);
//! let found = links::link(shops, payees, &built_in::link_scorer(), Default::default(), Progress::silent())?;
//! assert_eq!((found.links[0].left_row, found.links[0].right_row), (2, 1));
//! # Ok::<(), crossmatch::Error>(())
//! ```

#![warn(missing_docs)]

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

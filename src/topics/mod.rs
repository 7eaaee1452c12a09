//! Topics: matches documents across two collections that share few words, and compares what groups write about.
//!
//! ```
//! use crossmatch::Progress;
//! use crossmatch::table::Table;
//! use crossmatch::topics::{MatchOptions, TopicInput, TopicModel, TopicOptions};
//!
//! let products = Table::from_rows(["id", "text"], [["kettle", "Boils water"], ["bike", "Folds at a hinge"]]);
//! let patents = Table::from_rows(["id", "text"], [["P1", "A hinged folding frame"], ["P2", "Water heater"]]);
//! let input = TopicInput { left: &products, right: Some(&patents), known: None, facts: None };
//! let model = TopicModel::fit(input, &TopicOptions::default(), Progress::silent())?;
//! assert_eq!(model.matches("bike", &MatchOptions::default())?.matches[0].document.id, "P1");
//! # Ok::<(), crossmatch::Error>(())
//! ```

mod by_topics;
// The hidden modules are public for the lab, which measures their parts. They are not a stable interface.
#[doc(hidden)]
pub mod corpus;
#[doc(hidden)]
pub mod decide;
mod file;
#[doc(hidden)]
pub mod fit;
mod lexicon;
mod matching;
mod model;
mod options;
#[doc(hidden)]
pub mod rank;
mod report;
#[cfg(test)]
mod tests;

#[doc(inline)]
pub use corpus::{DocumentColumns, KnownMatch, Side};
pub use matching::{Match, Matches, match_documents};
pub use model::TopicModel;
pub use options::{Method, Seed, TopicInput, TopicOptions};
#[doc(inline)]
pub use rank::Signal;
pub use report::*;

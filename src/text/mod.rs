//! Text as the three jobs see it: folded, split into words, numbered, and held as sparse vectors.

// Public for the lab, and not a stable interface.
#![doc(hidden)]

mod fold;
mod search;
mod sparse;
mod vocabulary;
mod words;
mod years;

pub use fold::{fold, fold_into};
pub use search::Index;
pub(crate) use search::Probe;
pub use sparse::SparseRows;
pub use vocabulary::Vocabulary;
pub use words::{is_unspaced, words};
pub(crate) use years::year_in;

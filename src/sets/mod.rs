//! Sets: what a table's columns hold, more names of the same kind, and what a knowledge base is missing.
//!
//! [`value_type`] needs no model. Everything else takes [`Packs`]: the built-in ones, or those that [`compile_pack`]
//! makes from a user's own lists.
//!
//! ```
//! use crossmatch::sets::{ClassifyOptions, Packs, classify_columns};
//! use crossmatch::table::Table;
//! use crossmatch::{Progress, built_in};
//!
//! let rows = [["France", "2020-01-05"], ["Japan", "2021-03-09"], ["Kenya", "2019-11-30"], ["Peru", "2022-07-14"]];
//! let table = Table::from_rows(["where", "when"], rows);
//! let packs = [built_in::class_pack()];
//! let found = classify_columns(&table, Packs(&packs), &ClassifyOptions::default(), Progress::silent())?;
//! assert_eq!(found.columns[0].class.as_deref(), Some("Country"));
//! assert_eq!(found.columns[1].class.as_deref(), Some("Date"));
//! # Ok::<(), crossmatch::Error>(())
//! ```

mod classify;
mod compile;
mod complete;
mod csvw;
mod expand;
#[doc(hidden)]
mod fingerprints;
#[doc(hidden)]
mod hierarchy;
#[doc(hidden)]
mod lexicon;
mod map;
#[doc(hidden)]
mod mixing;
#[doc(hidden)]
mod names;
mod own_classes;
mod pack;
mod packing;
#[doc(hidden)]
mod profile;
#[doc(hidden)]
mod recogniser;
#[doc(hidden)]
mod spelling;
mod study;
#[cfg(test)]
mod tests;
mod values;
#[doc(hidden)]
mod verdict;

pub use classify::{
    ClassCorrection, ClassGuess, ClassKind, Classification, ClassifyOptions, ColumnClass, classify_columns,
};
pub use compile::{OwnClassSummary, compile_pack};
pub use complete::{Completion, MissingFact, complete_pack};
pub use expand::{ExpandOptions, Expansion, Suggestion, expand_set};
pub use map::{MapPoint, map_columns};
pub use pack::{Pack, Packs, embed_set};
pub use study::SetMethod;
pub use values::{Typing, ValueType, is_placeholder, value_type};

/// The insides of packs, for the lab that trains and measures them. Not a stable interface.
#[doc(hidden)]
pub mod training {
    pub use super::classify::{Classifier, neighbour_words};
    pub use super::expand::expand_with;
    pub use super::fingerprints::Fingerprints;
    pub use super::hierarchy::{ClassNode, Hierarchy, NO_CLASS};
    pub use super::lexicon::{Lexicon, LexiconEntry, LexiconParts};
    pub use super::mixing::Mixing;
    pub use super::names::{Name, name_key, sample_names, stable_hash};
    pub use super::profile::{Profile, SAMPLE, key_features, profile_table, table_features};
    pub use super::recogniser::{Evidence, Recogniser, header_key, neighbour_key};
    pub use super::spelling::{spelling_features, spelling_network};
    pub use super::study::{SetEncoder, Study, entity_token, networks};
    pub use super::values::header_words;
}

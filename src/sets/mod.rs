//! Sets: what a table's columns hold, more names of the same kind, and what a knowledge base is missing.
//!
//! [`value_type`] needs no model. Everything else takes [`Packs`]: the built-in ones in `models/`, or those that
//! [`compile_pack`] makes from a user's own lists.

mod classify;
mod compile;
mod complete;
mod csvw;
mod expand;
mod fingerprints;
mod hierarchy;
mod lexicon;
mod map;
mod mixing;
mod names;
mod own_classes;
mod pack;
mod packing;
mod profile;
mod recogniser;
mod spelling;
mod study;
#[cfg(test)]
mod tests;
mod values;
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

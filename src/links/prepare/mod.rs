//! From tables to comparable records: tokens, paired columns, and rows that are worth comparing.

pub mod candidates;
pub mod chance;
pub mod corpus;
pub mod dates;
pub mod fields;
pub mod footprint;
pub mod lexicon;
pub mod pairing;
pub mod records;
pub mod tokens;

//! Links: which rows are the same thing.

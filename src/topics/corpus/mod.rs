//! The two collections as the learners see them: documents in a fixed order, their terms, and known matches.

mod collection;
mod documents;
mod pairs;
mod stop_words;
mod terms;

use std::ops::{Index, IndexMut};

pub use collection::Collection;
pub use documents::{Document, DocumentColumns, Source};
pub use pairs::{KnownMatch, Pairs};
use serde::{Deserialize, Serialize};
pub(crate) use stop_words::is_boilerplate;
pub(crate) use terms::{Analyzer, BREAK, Terms, count};

use self::terms::TermCounter;
use crate::table::some_of;
use crate::text::SparseRows;
use crate::{Error, ErrorCode, Progress, Result};

/// One of the two collections.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Side {
    /// The first.
    #[default]
    Left,
    /// The second.
    Right,
}

impl Side {
    /// Left, then right.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The opposite side.
    #[must_use]
    pub fn other(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }

    /// `left` or `right`.
    pub fn name(self) -> &'static str {
        ["left", "right"][self]
    }

    /// Puts a value of this side and one of the other in left, right order; or the reverse.
    pub(crate) fn order<T>(self, own: T, other: T) -> (T, T) {
        if self == Self::Left { (own, other) } else { (other, own) }
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}

/// Two collections, or one that stands on both sides.
#[derive(Clone)]
pub struct Corpus {
    pub(crate) collections: Vec<Collection>,
    pub(crate) terms: Terms,
}

/// Each document's terms in reading order, by [`Corpus::position`]. Only fitting needs them.
pub struct Sequences(pub(crate) Vec<Vec<u32>>);

impl Corpus {
    /// Documents are put in order of their content, so that neither ids nor the order of rows can change a result.
    pub fn new(
        mut sources: Vec<Source>,
        stop_words: &[String],
        notes: &mut Vec<String>,
        progress: Progress,
    ) -> Result<(Self, Sequences)> {
        sources.iter_mut().for_each(Source::sort_by_content);
        if matches!(&sources[..], [left, right] if left.documents == right.documents) {
            sources.pop();
            notes.push("Both sides hold the same documents, so each is matched with the others and not itself.".into());
        }
        let mut counter = TermCounter::new(Analyzer::for_sources(&sources, stop_words));
        let total: usize = sources.iter().map(|source| source.documents.len()).sum();
        let (mut sequences, mut title_lengths) = (Vec::new(), Vec::new());
        for document in sources.iter().flat_map(|source| &source.documents) {
            if sequences.len() % 512 == 0 {
                progress.report("Reading the documents", sequences.len() as f32 / total as f32);
            }
            let mut sequence = Vec::new();
            counter.read(&document.title, &mut sequence);
            title_lengths.push(sequence.len());
            counter.read(&document.text, &mut sequence);
            sequences.push(sequence);
        }
        let terms = counter.finish(&mut sequences);

        let mut collections = Vec::new();
        let mut remaining = sequences.iter().zip(title_lengths);
        for source in sources {
            let (mut counts, mut title_counts) = (SparseRows::new(terms.len()), SparseRows::new(terms.len()));
            for (sequence, title_length) in remaining.by_ref().take(source.documents.len()) {
                counts.push(count(sequence));
                title_counts.push(count(&sequence[..title_length]));
            }
            let collection = Collection::new(source, counts, title_counts, &terms);
            check_text(&collection, notes)?;
            collections.push(collection);
        }
        Ok((Self { collections, terms }, Sequences(sequences)))
    }

    pub fn side(&self, side: Side) -> &Collection {
        self.collections.get(side as usize).unwrap_or(&self.collections[0])
    }

    /// Whether one collection stands on both sides. Its matches then have no direction, and none is with itself.
    pub fn is_single(&self) -> bool {
        self.collections.len() == 1
    }

    /// The sides that have a collection of their own.
    pub fn sides(&self) -> &'static [Side] {
        &Side::BOTH[..self.collections.len()]
    }

    pub fn document_count(&self) -> usize {
        self.collections.iter().map(Collection::len).sum()
    }

    /// A document's place among all documents, the left ones first.
    pub fn position(&self, side: Side, document: u32) -> usize {
        document as usize + if side == Side::Right && !self.is_single() { self.collections[0].len() } else { 0 }
    }

    /// Every document's side and index, by position.
    pub fn documents(&self) -> impl Iterator<Item = (Side, u32)> + '_ {
        self.sides().iter().flat_map(|&side| (0..self.side(side).len() as u32).map(move |document| (side, document)))
    }
}

fn check_text(collection: &Collection, notes: &mut Vec<String>) -> Result<()> {
    let empty = collection.empty_ids();
    if empty.len() == collection.len() {
        let message = "no document has usable text; choose the column that holds it";
        return Err(Error::new(ErrorCode::EmptyInput, message).in_file(&collection.name));
    }
    if !empty.is_empty() {
        notes.push(format!("{}: no usable text, so nothing is matched, in {}.", collection.name, some_of(&empty)));
    }
    Ok(())
}

//! What a topic model tells people: its topics, its groups side by side, and matches with their reasons.

mod cards;
mod compare;
mod explain;
mod groups;
mod labels;

pub use cards::{DocumentCard, DocumentFilter, DocumentList, Span};
pub use compare::{CompareOptions, Comparison, GroupProfile, Rival, YearProfile};
pub use explain::{ExplainedMatch, ExplainedMatches, MatchOptions, SignalShare};
pub use groups::{Fact, Group};
pub(super) use groups::{GroupTotals, Period};
pub use labels::Topic;
pub(super) use labels::describe_topics;
use serde::{Deserialize, Serialize};

use super::corpus::{Collection, DocumentColumns, Side, Source};
use super::model::TopicModel;
use crate::math::top_k;
use crate::table::{Table, some_of};
use crate::{Result, parallel};

/// A topic with less than this share of a text is not mentioned.
const LEAST_SHOWN_SHARE: f32 = 0.01;

/// What a model holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct TopicOverview {
    /// The left collection and, unless there is only one, the right.
    pub collections: Vec<CollectionSummary>,
    /// Largest first. A topic's id is its index here.
    pub topics: Vec<Topic>,
    /// Largest first.
    pub groups: Vec<Group>,
    /// How many matches are known to be right.
    pub known_count: usize,
    /// How many are known to be wrong.
    pub rejected_count: usize,
    /// Whether the model's second part, with its documents, is loaded.
    pub has_documents: bool,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// One side of a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct CollectionSummary {
    /// Usually that of its file.
    pub name: String,
    /// How many documents it has.
    pub documents: usize,
    /// The documents that have no usable text, and so match nothing.
    pub empty_ids: Vec<String>,
}

impl CollectionSummary {
    pub(super) fn new(collection: &Collection) -> Self {
        let empty_ids = collection.empty_ids().into_iter().map(str::to_owned).collect();
        Self { name: collection.name.clone(), documents: collection.len(), empty_ids }
    }
}

/// A topic, and how much of something it makes up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct TopicShare {
    /// The topic's id.
    pub id: usize,
    /// The topic's title.
    pub title: String,
    /// From 0 to 1.
    pub share: f32,
}

/// The topics of a new text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Inferred {
    /// Largest first. Empty if the model knows none of the text's words.
    pub topics: Vec<TopicShare>,
}

/// The topics of one new document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct InferredDocument {
    /// Its id, or else its row's number.
    pub id: String,
    /// Largest first. Empty if the model knows none of its words.
    pub topics: Vec<TopicShare>,
}

/// The topics of a table of new documents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct InferredDocuments {
    /// In the order of the rows.
    pub documents: Vec<InferredDocument>,
    /// What the user should know.
    pub notes: Vec<String>,
}

impl TopicModel {
    /// The topics of new text, written like the documents of `side`.
    pub fn infer(&self, text: &str, side: Side) -> Inferred {
        Inferred { topics: self.largest(&self.lexicon.infer(text, side), usize::MAX) }
    }

    /// The topics of each row of a table of documents.
    pub fn infer_table(&self, table: &Table, columns: &DocumentColumns, side: Side) -> Result<InferredDocuments> {
        let mut notes = Vec::new();
        let given = Source::from_table(table, columns, &mut notes)?.documents;
        let documents = parallel::map_with(
            0..given.len(),
            || self.lexicon.inferrer(side),
            |inferrer, row| {
                let topics = self.largest(&inferrer.infer(&[&given[row].title, &given[row].text]), usize::MAX);
                InferredDocument { id: given[row].id.clone(), topics }
            },
        );
        let unknown: Vec<_> =
            documents.iter().filter(|document| document.topics.is_empty()).map(|document| &document.id).collect();
        if !unknown.is_empty() {
            notes.push(format!("{}: no word is known to the model in {}.", table.name, some_of(&unknown)));
        }
        Ok(InferredDocuments { documents, notes })
    }

    /// The `count` largest of a share for each topic.
    fn largest(&self, shares: &[f32], count: usize) -> Vec<TopicShare> {
        let shown = (0..).zip(shares.iter().copied()).filter(|&(_, share)| share >= LEAST_SHOWN_SHARE);
        let describe = |(id, share): (u32, f32)| TopicShare {
            id: id as usize,
            title: self.summary.topics[id as usize].title.clone(),
            share,
        };
        top_k(shown, count).into_iter().map(describe).collect()
    }

    /// As [`Self::largest`], leaving out the topics that are only phrasing, and those far behind the first.
    fn largest_subjects(&self, shares: &[f32], count: usize) -> Vec<TopicShare> {
        let mut subjects = self.largest(shares, usize::MAX);
        subjects.retain(|topic| !self.summary.topics[topic.id].is_general);
        let least = subjects.first().map_or(0.0, |first| 0.4 * first.share);
        subjects.into_iter().take(count).filter(|topic| topic.share >= least).collect()
    }
}

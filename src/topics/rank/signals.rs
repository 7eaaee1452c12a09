//! What speaks for each candidate, given a query and the known matches.

use serde::{Deserialize, Serialize};

use crate::topics::corpus::{Corpus, Side};

/// One of the reasons for a match that the default ranker adds up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Signal {
    /// The cosine of the two texts.
    Text,
    /// The query's title is found in the candidate.
    QueryTitle,
    /// The candidate's title is found in the query.
    CandidateTitle,
    /// The cosine after the query is carried into the other side's vocabulary, by ridge regression.
    Translation,
    /// The query resembles the documents that are matched with the candidate.
    Neighbours,
    /// The candidate resembles the query's own known matches.
    KnownMatches,
    /// The candidate has many known matches.
    Popularity,
    /// The candidate has no known match, which counts where documents tend to have only one.
    Unclaimed,
    /// A random walk from the query, over links and known matches, reaches the candidate.
    Walk,
    /// Documents that the two link to are matched with each other.
    CommonNeighbours,
    /// The query's matches, and those of documents like it, tend to be in the candidate's group.
    Group,
    /// The candidate links to the matches of documents like the query.
    LinkedPrecedent,
}

pub(crate) const SIGNALS: usize = Signal::ALL.len();

impl Signal {
    /// Every signal.
    pub const ALL: [Self; 12] = [
        Self::Text,
        Self::QueryTitle,
        Self::CandidateTitle,
        Self::Translation,
        Self::Neighbours,
        Self::KnownMatches,
        Self::Popularity,
        Self::Unclaimed,
        Self::Walk,
        Self::CommonNeighbours,
        Self::Group,
        Self::LinkedPrecedent,
    ];
}

/// A document to find matches for: one of the corpus, or new text.
pub struct Query {
    pub terms: Vec<(u32, f32)>,
    pub document: Option<u32>,
}

impl Query {
    pub fn of_document(corpus: &Corpus, side: Side, document: u32) -> Self {
        Self { terms: corpus.side(side).vectors.row(document as usize).collect(), document: Some(document) }
    }

    pub fn of_text(corpus: &Corpus, text: &str) -> Self {
        Self { terms: corpus.terms.vector(text), document: None }
    }
}

/// What a signal is measured against. Every signal is the dot product of a sparse vector, made from the query, with
/// the candidate's row of one field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    Text,
    Title,
    /// The summed texts of the candidate's known matches.
    PartnerText,
    /// The documents that the candidate links to.
    Links,
    /// A column for each candidate.
    Itself,
    Group,
    /// Two columns: how often the candidate is matched, and whether it is not.
    Standing,
}

pub(super) const FIELDS: usize = Field::ALL.len();

impl Field {
    pub const ALL: [Self; 7] =
        [Self::Text, Self::Title, Self::PartnerText, Self::Links, Self::Itself, Self::Group, Self::Standing];
}

impl Signal {
    pub(super) fn field(self) -> Field {
        match self {
            Self::Text | Self::QueryTitle | Self::Translation | Self::KnownMatches => Field::Text,
            Self::CandidateTitle => Field::Title,
            Self::Neighbours => Field::PartnerText,
            Self::CommonNeighbours | Self::LinkedPrecedent => Field::Links,
            Self::Walk => Field::Itself,
            Self::Group => Field::Group,
            Self::Popularity | Self::Unclaimed => Field::Standing,
        }
    }
}

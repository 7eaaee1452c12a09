//! Adds a candidate's signals up to its score.

use serde::{Deserialize, Serialize};

use super::shortlist::{Pool, in_batches, is_worth_an_index};
use super::{Evidence, Query, SIGNALS, Scores, Signal};
use crate::math::top_k;
use crate::topics::corpus::Corpus;
use crate::{Progress, parallel};

pub(super) type Weights = [f32; SIGNALS];

/// How signals become a score, for queries from one side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Blend {
    /// The cosine with the query, and a little with any matches that it has. Sharing no word is no match.
    Text,
    /// A query with known matches of its own has more to go on, so it has weights of its own.
    Learned { unmatched: Weights, matched: Weights },
}

pub(super) fn only(weights: &[(Signal, f32)]) -> Weights {
    Signal::ALL.map(|signal| weights.iter().find(|weight| weight.0 == signal).map_or(0.0, |weight| weight.1))
}

impl Blend {
    /// Whether these weights, read from a file, could have been learned.
    pub fn is_sound(&self) -> bool {
        [false, true].iter().flat_map(|&kind| self.weights(kind)).all(|weight| (0.0..1e6).contains(&weight))
    }

    pub(super) fn weights(&self, is_matched: bool) -> Weights {
        match self {
            Self::Text => only(&[(Signal::Text, 1.0), (Signal::KnownMatches, 0.5)]),
            Self::Learned { matched, .. } if is_matched => *matched,
            Self::Learned { unmatched, .. } => *unmatched,
        }
    }

    /// The best `top` candidates, best first. `scores` keeps the signals behind them.
    pub fn rank(
        &self,
        corpus: &Corpus,
        evidence: &Evidence,
        query: &Query,
        top: usize,
        scores: &mut Scores,
    ) -> Vec<(u32, f32)> {
        let weights = self.weights(evidence.has_matches(query));
        evidence.measure(corpus, query, |signal| weights[signal as usize] > 0.0, scores);
        self.best(weights, top, scores)
    }

    /// Ranks for each of these documents, and passes `then` its place among them, its best candidates and their signals.
    /// In large collections only a shortlist of candidates is scored.
    pub(crate) fn rank_each<T: Send>(
        &self,
        corpus: &Corpus,
        evidence: &Evidence,
        documents: &[u32],
        top: usize,
        progress: Progress,
        then: impl Fn(usize, Vec<(u32, f32)>, &Scores) -> T + Sync + Send,
    ) -> Vec<T> {
        let is_large = is_worth_an_index(documents.len(), evidence.open.len(), top);
        let pool = is_large.then(|| Pool::new(corpus, evidence, self));
        let pool = pool.as_ref().map(|pool| (pool, pool.indexes()));
        in_batches(documents, is_large, progress, |first, batch| {
            let queries: Vec<Query> = batch.iter().map(|&at| Query::of_document(corpus, evidence.from, at)).collect();
            let lists = pool.as_ref().map(|(pool, indexes)| (pool, pool.shortlists(indexes, &queries, top)));
            let scratch = || (Scores::new(corpus), pool.as_ref().map(|(pool, _)| pool.lanes()));
            parallel::map_with(0..batch.len(), scratch, |(scores, lanes), at| {
                let (query, shortcut) = (&queries[at], lists.as_ref().zip(lanes.as_mut()));
                let ranked = match shortcut
                    .is_some_and(|((pool, lists), lanes)| pool.score(query, &lists[at], top, lanes, scores))
                {
                    true => self.best(self.weights(evidence.has_matches(query)), top, scores),
                    false => self.rank(corpus, evidence, query, top, scores),
                };
                then(first + at, ranked, scores)
            })
        })
    }

    fn best(&self, weights: Weights, top: usize, scores: &Scores) -> Vec<(u32, f32)> {
        match self {
            Self::Text => top_k(scores.summed(weights).filter(|&(_, score)| score > 0.0), top),
            Self::Learned { .. } => top_k(scores.blended(&weights), top),
        }
    }

    /// What each signal added to a candidate's score, after [`Self::rank`].
    pub fn contributions(&self, evidence: &Evidence, query: &Query, scores: &Scores, candidate: u32) -> Weights {
        let values = if *self == Self::Text { scores.raw(candidate) } else { scores.standard(candidate) };
        let weights = self.weights(evidence.has_matches(query));
        std::array::from_fn(|signal| weights[signal] * values[signal])
    }
}

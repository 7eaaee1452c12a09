//! Ranks by topics alone: the Bhattacharyya coefficient of two documents' topic shares.

use ndarray::Array2;

use super::corpus::{Corpus, Pairs, Side};
use super::fit;
use super::rank::shortlist::{BUDGET, MOST_WITHHELD, in_batches, is_worth_an_index, shortlist_length};
use super::rank::{Evidence, Query};
use crate::math::{dot, top_k};
use crate::text::{Index, SparseRows};
use crate::{Progress, parallel};

/// The index knows only each candidate's largest topics, and is asked only about the query's.
const INDEXED_TOPICS: usize = 5;
const SOUGHT_TOPICS: usize = 10;

/// The [`fit::similarity_vectors`] of all documents.
pub(super) struct TopicVectors(Array2<f32>);

impl TopicVectors {
    pub fn new(corpus: &Corpus, pairs: &Pairs, shares: &SparseRows) -> Self {
        Self(fit::similarity_vectors(&pairs.by_position(corpus), shares))
    }

    fn of(&self, corpus: &Corpus, side: Side, document: u32) -> &[f32] {
        self.0.row(corpus.position(side, document)).to_slice().expect("rows are contiguous")
    }

    /// The best `top` of all candidates. `text_topics` are the roots of the topic shares of a query that is new text.
    pub fn rank(
        &self,
        corpus: &Corpus,
        evidence: &Evidence,
        query: &Query,
        text_topics: &[f32],
        top: usize,
    ) -> Vec<(u32, f32)> {
        let topics = query.document.map_or(text_topics, |document| self.of(corpus, evidence.from, document));
        let is_offered = evidence.offers(corpus, query);
        let candidates =
            (0..corpus.side(evidence.from.other()).len() as u32).filter(|&candidate| is_offered(candidate));
        self.best(corpus, evidence.from.other(), topics, candidates, top)
    }

    fn best(
        &self,
        corpus: &Corpus,
        side: Side,
        topics: &[f32],
        candidates: impl Iterator<Item = u32>,
        top: usize,
    ) -> Vec<(u32, f32)> {
        let similarities = candidates.map(|candidate| (candidate, dot(topics, self.of(corpus, side, candidate))));
        top_k(similarities.filter(|&(_, similarity)| similarity > 0.0), top)
    }

    /// The `count` largest topics of each of these documents, or none for a `None`.
    fn sparse(
        &self,
        corpus: &Corpus,
        side: Side,
        documents: impl Iterator<Item = Option<u32>>,
        count: usize,
    ) -> SparseRows {
        let mut rows = SparseRows::new(self.0.ncols());
        for document in documents {
            let roots = document.map_or(&[][..], |document| self.of(corpus, side, document));
            rows.push_unsorted(&mut top_k((0..).zip(roots.iter().copied()).filter(|&(_, root)| root > 0.0), count));
        }
        rows
    }

    /// Ranks for each of these documents, and passes `then` its place among them and its best candidates.
    /// In large collections only a shortlist of candidates is scored.
    pub fn rank_each<T: Send>(
        &self,
        corpus: &Corpus,
        evidence: &Evidence,
        documents: &[u32],
        top: usize,
        progress: Progress,
        then: impl Fn(usize, Vec<(u32, f32)>) -> T + Sync + Send,
    ) -> Vec<T> {
        let (from, to) = (evidence.from, evidence.from.other());
        let count = corpus.side(to).len();
        let open = (0..count as u32).map(|candidate| evidence.is_open(candidate).then_some(candidate));
        let rows =
            is_worth_an_index(documents.len(), count, top).then(|| self.sparse(corpus, to, open, INDEXED_TOPICS));
        let index = rows.as_ref().map(Index::new);
        in_batches(documents, index.is_some(), progress, |first, batch| {
            let shortlists = index.as_ref().map(|index| {
                let queries = self.sparse(corpus, from, batch.iter().copied().map(Some), SOUGHT_TOPICS);
                index.nearest(&queries, 5 * shortlist_length(top), BUDGET, Progress::silent())
            });
            parallel::map(0..batch.len(), |at| {
                let query = Query::of_document(corpus, from, batch[at]);
                let shortlisted =
                    shortlists.as_ref().filter(|_| evidence.withheld(corpus, &query).len() <= MOST_WITHHELD);
                let shortlisted = shortlisted.map(|lists| {
                    let is_offered = evidence.offers(corpus, &query);
                    let candidates = lists[at].iter().map(|found| found.0).filter(|&candidate| is_offered(candidate));
                    self.best(corpus, to, self.of(corpus, from, batch[at]), candidates, top)
                });
                let ranked = shortlisted.filter(|ranked| ranked.len() == top);
                then(first + at, ranked.unwrap_or_else(|| self.rank(corpus, evidence, &query, &[], top)))
            })
        })
    }
}

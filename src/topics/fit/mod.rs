//! Fits the Cross-Source Topic model (CST) of Yang, Sun, Tang, Ma and Li, "Entity Matching across Heterogeneous
//! Sources", KDD 2015.
//!
//! Each word of a document draws its topic from that document's mix or from the mix of one of its known matches, and
//! each topic has one word distribution for each source. [`cst`] is the recommended fit and [`variational`] the
//! published one.

mod clusters;
pub(super) mod kernel;
mod state;
mod sweeps;
pub mod variational;

use ndarray::Array2;
pub use sweeps::{cst, lda};

use super::corpus::{Corpus, Pairs, Side, is_boilerplate};
use crate::math::top_k;
use crate::text::SparseRows;
use crate::{Progress, Result};

/// The Dirichlet priors on a document's topics and on a topic's words.
pub(crate) const ALPHA: f32 = 0.02;
pub(crate) const ETA: f32 = 0.01;
/// How much of a word's counts in the other source each source borrows.
pub(crate) const TIE: f32 = 0.1;
/// The share of its words that a matched document draws from its own mix.
pub(crate) const OWN_SHARE: f32 = 0.5;
pub const MOST_TOPICS: usize = 1000;
/// Keeps the tables of a fit within a tab's memory.
const MOST_WORDS: usize = 50_000;
/// From this many documents on, a collection's own statistics show which words are too rare or too common.
const ENOUGH_DOCUMENTS: usize = 50;
const COMMON_SHARE: f32 = 0.4;

/// What a topic model is fitted to.
pub struct Problem {
    /// Each document's words, weighted, the left documents first.
    pub counts: SparseRows,
    pub left_count: usize,
    /// Each document's known matches.
    pub partners: SparseRows,
}

impl Problem {
    /// The problem of a corpus, and the term that each of its words is.
    pub fn new(corpus: &Corpus, pairs: &Pairs) -> (Self, Vec<u32>) {
        let terms = topic_terms(corpus);
        let mut words = vec![None; corpus.terms.len()];
        terms.iter().zip(0..).for_each(|(&term, word)| words[term as usize] = Some((word, word_weight(corpus, term))));
        let mut counts = SparseRows::new(terms.len());
        for (side, document) in corpus.documents() {
            let row = corpus.side(side).counts.row(document as usize);
            counts.push(row.filter_map(|(term, count)| {
                words[term as usize].map(|(word, weight)| (word, weighted(count, weight)))
            }));
        }
        (Self { counts, left_count: corpus.side(Side::Left).len(), partners: pairs.by_position(corpus) }, terms)
    }

    fn side(&self, document: usize) -> Side {
        if document < self.left_count { Side::Left } else { Side::Right }
    }

    /// Refuses a fit whose tables would not fit in memory.
    pub(crate) fn check_size(&self, topics: usize) -> Result<()> {
        let cells = (5 * self.counts.width() as u64 + 3 * self.counts.row_count() as u64) * topics as u64;
        crate::memory::check(cells * size_of::<f32>() as u64, "fit fewer topics")
    }

    fn sources(&self, document: usize) -> impl Iterator<Item = (usize, f32)> + '_ {
        sources(&self.partners, document)
    }
}

/// The documents whose mixes `document` draws from, itself first, with the chance of each.
fn sources(partners: &SparseRows, document: usize) -> impl Iterator<Item = (usize, f32)> + '_ {
    let partners = partners.columns(document);
    let own = if partners.is_empty() { 1.0 } else { OWN_SHARE };
    let others = partners.iter().map(move |&partner| (partner as usize, (1.0 - own) / partners.len() as f32));
    std::iter::once((document, own)).chain(others)
}

/// Each document's topic shares averaged with its partners', as square roots: the dot product of two rows is the
/// similarity of their documents.
pub fn similarity_vectors(partners: &SparseRows, shares: &SparseRows) -> Array2<f32> {
    let mut vectors = Array2::zeros((shares.row_count(), shares.width()));
    for (document, mut vector) in vectors.rows_mut().into_iter().enumerate() {
        let vector = vector.as_slice_mut().expect("rows are contiguous");
        sources(partners, document).for_each(|(source, chance)| shares.add_row_to(source, chance, vector));
    }
    vectors.mapv_into(f32::sqrt)
}

/// The [`similarity_vectors`] of a fit to these known matches, with topics narrow enough to tell documents apart.
pub fn cst_vectors(corpus: &Corpus, pairs: &Pairs, seed: u64) -> Result<Array2<f32>> {
    let (problem, topics) = (Problem::new(corpus, pairs).0, (corpus.document_count() / 4).clamp(1, 200));
    problem.check_size(topics)?;
    Ok(similarity_vectors(&problem.partners, &cst(&problem, topics, seed, Progress::silent()).shares()))
}

/// Words that most documents have count for less, or they would decide the topics (Wilson and Chew, 2010).
pub(crate) fn word_weight(corpus: &Corpus, term: u32) -> f32 {
    let rarest = 1.0 + libm::logf((1 + corpus.document_count()) as f32 / 2.0);
    (corpus.terms.idf[term as usize] / (0.55 * rarest)).min(1.0)
}

/// What a word counts for in one document. Repeating it says less each time.
pub(crate) fn weighted(count: f32, word_weight: f32) -> f32 {
    word_weight * if count == 1.0 { 1.0 } else { libm::powf(count, 0.7) }
}

/// The terms that topics are made of, ascending.
fn topic_terms(corpus: &Corpus) -> Vec<u32> {
    let mut holders = vec![0; corpus.terms.len()];
    let mut common = vec![false; corpus.terms.len()];
    for collection in &corpus.collections {
        for (term, count) in collection.counts.column_counts().into_iter().enumerate() {
            holders[term] += count;
            common[term] |=
                collection.len() >= ENOUGH_DOCUMENTS && count as f32 > COMMON_SHARE * collection.len() as f32;
        }
    }
    let least = if corpus.document_count() >= ENOUGH_DOCUMENTS { 2 } else { 1 };
    let telling = corpus
        .terms
        .stems
        .words()
        .zip(0u32..)
        .filter(|&(stem, term)| holders[term as usize] >= least && !common[term as usize] && !is_boilerplate(stem));
    let mut terms: Vec<u32> = top_k(telling.map(|(_, term)| (term, holders[term as usize] as f32)), MOST_WORDS)
        .iter()
        .map(|kept| kept.0)
        .collect();
    terms.sort_unstable();
    terms
}

/// Expected counts of words, with a column for each topic.
pub struct Fit {
    /// For each source, a row for each word.
    pub word_topics: [Array2<f32>; 2],
    /// A row for each document: the topics of its own words.
    pub document_topics: Array2<f32>,
}

impl Fit {
    /// Each document's share of each topic, leaving out shares too small to matter.
    pub fn shares(&self) -> SparseRows {
        const LEAST_SHARE: f32 = 1e-4;
        let mut shares = SparseRows::new(self.document_topics.ncols());
        for counts in self.document_topics.rows() {
            let total = counts.sum().max(f32::MIN_POSITIVE);
            let larger = (0..).zip(counts).filter(|&(_, &count)| count >= 0.5 * LEAST_SHARE * total);
            let row = larger.map(|(topic, count)| (topic, half::f16::from_f32(count / total).to_f32()));
            shares.push(row.filter(|&(_, share)| share >= LEAST_SHARE));
        }
        shares
    }

    /// The fit with only these topics, in this order.
    pub(crate) fn select(&self, topics: &[usize]) -> Self {
        let select = |counts: &Array2<f32>| {
            Array2::from_shape_fn((counts.nrows(), topics.len()), |(row, topic)| counts[[row, topics[topic]]])
        };
        Self { word_topics: self.word_topics.each_ref().map(select), document_topics: select(&self.document_topics) }
    }
}

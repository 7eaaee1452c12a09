//! The recommended fit. It departs from the paper twice, both times because that measures better: it has no term for
//! the matches themselves, and it approximates collapsed variational Bayes (CVB0) in place of variational EM.
//!
//! A sweep reads the old counts and builds new ones from zero, so nothing is stored for each word of a document.

use ndarray::Array2;

use super::clusters::cluster;
use super::state::State;
use super::{Fit, Problem};
use crate::Progress;
use crate::text::SparseRows;

pub(super) const START_SWEEPS: usize = 10;
/// Each further sweep lets a topic's two word lists drift apart, and ranks worse.
const CROSS_SWEEPS: usize = 3;
/// The share of each word's count that starts spread over all topics, so that it can still move to any.
const UNCLUSTERED: f32 = 0.2;
/// In fewer documents most words occur once or twice. Taking away their own share leaves nothing, and they would swap
/// topics at every sweep; plain EM is stable.
const LEAST_FOR_CORRECTION: usize = 200;

/// The Cross-Source Topic model.
pub fn cst(problem: &Problem, topics: usize, seed: u64, progress: Progress) -> Fit {
    let start = aligned_start(problem, topics, seed, progress.part(0.0, 0.8));
    sweep(problem, start, topics, CROSS_SWEEPS, progress.part(0.8, 1.0))
}

/// Latent Dirichlet allocation: one source and no matches. All its word counts are on the left.
pub fn lda(counts: SparseRows, topics: usize, sweeps: usize, seed: u64, progress: Progress) -> Fit {
    let totals = totals(&counts, 0..counts.row_count());
    let mut start =
        Array2::from_shape_fn((totals.len(), topics), |(word, _)| totals[word] * UNCLUSTERED / topics as f32);
    let clusters = cluster(&counts, topics, seed, progress.part(0.0, 0.25));
    counts.entries().for_each(|(document, word, count)| {
        start[[word as usize, clusters[document as usize]]] += (1.0 - UNCLUSTERED) * count
    });
    let documents = counts.row_count();
    let problem =
        Problem { counts, left_count: documents, partners: SparseRows::from_entries(documents, documents, []) };
    sweep(&problem, [start, Array2::zeros((0, topics))], topics, sweeps, progress.part(0.25, 1.0))
}

/// Word counts for each source in which a topic already means the same on both sides: they come from LDA on
/// documents that have been given their matches' words.
pub(super) fn aligned_start(problem: &Problem, topics: usize, seed: u64, progress: Progress) -> [Array2<f32>; 2] {
    let Problem { counts, partners, left_count } = problem;
    let mut merged = SparseRows::new(counts.width());
    for document in 0..counts.row_count() {
        let partners = partners.columns(document);
        let borrowed = partners.iter().flat_map(|&partner| counts.row(partner as usize));
        let borrowed = borrowed.map(|(word, count)| (word, count / partners.len() as f32));
        merged.push_unsorted(&mut counts.row(document).chain(borrowed).collect::<Vec<_>>());
    }
    let [pooled, _] = lda(merged, topics, START_SWEEPS, seed, progress).word_topics;
    [0..*left_count, *left_count..counts.row_count()].map(|documents| {
        let mut start = pooled.clone();
        for (mut row, total) in start.rows_mut().into_iter().zip(totals(counts, documents)) {
            row *= total / row.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        }
        start
    })
}

fn totals(counts: &SparseRows, documents: std::ops::Range<usize>) -> Vec<f32> {
    let mut totals = vec![0.0; counts.width()];
    documents.for_each(|document| counts.add_row_to(document, 1.0, &mut totals));
    totals
}

fn sweep(problem: &Problem, start: [Array2<f32>; 2], topics: usize, sweeps: usize, progress: Progress) -> Fit {
    let mut state = State::new(problem, start, topics);
    for number in 0..sweeps {
        let progress = progress.part(number as f32 / sweeps as f32, (number + 1) as f32 / sweeps as f32);
        state.sweep(number > 0 && problem.counts.row_count() >= LEAST_FOR_CORRECTION, progress);
    }
    state.into_fit()
}

//! The recommended fit. It departs from the paper twice, both times because that measures better: it has no term for
//! the matches themselves, and it approximates collapsed variational Bayes (CVB0) in place of variational EM.
//!
//! A sweep reads the old counts and builds new ones from zero, so nothing is stored for each word of a document.

use ndarray::{Array2, s};

use super::clusters::cluster;
use super::kernel::{self, LANES, Step};
use super::{ALPHA, ETA, Fit, Problem, TIE};
use crate::Progress;
use crate::math::add_scaled;
use crate::text::SparseRows;

pub(super) const START_SWEEPS: usize = 10;
/// Each further sweep lets a topic's two word lists drift apart, and ranks worse.
const CROSS_SWEEPS: usize = 3;
/// The share of each word's count that starts spread over all topics, so that it can still move to any.
const UNCLUSTERED: f32 = 0.2;
/// In fewer documents most words occur once or twice. Taking away their own share leaves nothing, and they would swap
/// topics at every sweep; plain EM is stable.
const LEAST_FOR_CORRECTION: usize = 200;
const STAGE: &str = "Finding topics";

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
    let unpadded = |values: Vec<f32>| {
        let padded = Array2::from_shape_vec((values.len() / state.width, state.width), values).expect("whole rows");
        padded.slice_move(s![.., ..topics])
    };
    Fit { word_topics: state.word_topics.map(unpadded), document_topics: unpadded(state.document_topics) }
}

/// Tables with a row of `width` values for each word or document. Columns past `topics` stay zero.
struct State<'a> {
    problem: &'a Problem,
    topics: usize,
    width: usize,
    word_topics: [Vec<f32>; 2],
    old_word_topics: [Vec<f32>; 2],
    document_topics: Vec<f32>,
    /// The words drawn through each document's mix, its partners' words among them.
    drawn: Vec<f32>,
}

impl<'a> State<'a> {
    fn new(problem: &'a Problem, start: [Array2<f32>; 2], topics: usize) -> Self {
        let width = topics.next_multiple_of(LANES);
        let word_topics = start.map(|start| {
            let mut padded = Array2::zeros((start.nrows(), width));
            padded.slice_mut(s![.., ..topics]).assign(&start);
            padded.into_raw_vec_and_offset().0
        });
        let per_document = vec![0.0; problem.counts.row_count() * width];
        let old_word_topics = word_topics.clone();
        Self {
            problem,
            topics,
            width,
            word_topics,
            old_word_topics,
            document_topics: per_document.clone(),
            drawn: per_document,
        }
    }

    /// Makes the counts the old counts, with each source borrowing from the other. Returns 1 / size of each topic.
    fn turn_over(&mut self) -> [Vec<f32>; 2] {
        std::mem::swap(&mut self.word_topics, &mut self.old_word_topics);
        self.word_topics.iter_mut().for_each(|counts| counts.fill(0.0));
        let [left, right] = &mut self.old_word_topics;
        for (left, right) in left.iter_mut().zip(right) {
            (*left, *right) = (*left + TIE * *right, *right + TIE * *left);
        }
        self.old_word_topics.each_ref().map(|counts| {
            let mut sizes = vec![self.problem.counts.width() as f32 * ETA; self.width];
            counts.chunks_exact(self.width).for_each(|row| add_scaled(&mut sizes, 1.0, row));
            sizes.iter().enumerate().map(|(topic, size)| if topic < self.topics { size.recip() } else { 0.0 }).collect()
        })
    }

    fn sweep(&mut self, removes_own_share: bool, progress: Progress) {
        let inverse_sizes = self.turn_over();
        let (problem, width) = (self.problem, self.width);
        let mut mixes = std::mem::replace(&mut self.drawn, vec![0.0; self.document_topics.len()]);
        let masses: Vec<f32> = mixes
            .chunks_exact_mut(width)
            .map(|mix| {
                let mass = mix.iter().sum::<f32>() + self.topics as f32 * ALPHA;
                mix.iter_mut().for_each(|count| *count = (*count + ALPHA) / mass);
                mass
            })
            .collect();
        let mix = |document: usize| &mixes[document * width..][..width];
        let [mut pooled, mut weights, mut own_share, mut scratch] = std::array::from_fn(|_| vec![0.0; width]);

        self.document_topics.fill(0.0);
        for (document, counts) in self.document_topics.chunks_exact_mut(width).enumerate() {
            if document % 1024 == 0 {
                progress.report(STAGE, document as f32 / masses.len() as f32);
            }
            pooled.fill(0.0);
            own_share.fill(0.0);
            for (source, chance) in problem.sources(document) {
                add_scaled(&mut pooled, chance, mix(source));
                add_scaled(&mut own_share, chance * chance / masses[source], mix(source));
            }
            let side = problem.side(document);
            for (((weight, own), pooled), inverse_size) in
                weights.iter_mut().zip(&mut own_share).zip(&pooled).zip(&inverse_sizes[side])
            {
                *weight = pooled * inverse_size;
                *own *= inverse_size / pooled;
            }
            let step = Step {
                weights: &weights,
                own_share: removes_own_share.then_some(&own_share),
                old: &self.old_word_topics[side],
                new: &mut self.word_topics[side],
                counts,
                scratch: &mut scratch,
            };
            kernel::spread(step, problem.counts.columns(document), problem.counts.values(document));
            for (source, chance) in problem.sources(document) {
                let drawn = &mut self.drawn[source * width..][..width];
                for (((drawn, mix), pooled), count) in drawn.iter_mut().zip(mix(source)).zip(&pooled).zip(&*counts) {
                    *drawn += chance * mix / pooled * count;
                }
            }
        }
    }
}

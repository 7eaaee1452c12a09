//! The tables of a fit, and one sweep over them.

use ndarray::{Array2, s};

use super::kernel::{self, LANES, Step};
use super::{ALPHA, ETA, Fit, Problem, TIE};
use crate::math::add_scaled;
use crate::topics::corpus::Side;
use crate::{Progress, parallel};

/// The documents between two reports of progress.
const BLOCK: usize = 1024;

/// Tables with a row of `width` values for each word or document. Columns past `topics` stay zero.
pub(super) struct State<'a> {
    problem: &'a Problem,
    topics: usize,
    width: usize,
    word_topics: [Vec<f32>; 2],
    old_word_topics: [Vec<f32>; 2],
    /// Receives the words of every second half-block, so that two threads can count at once. Zero between sides.
    spare: Vec<f32>,
    document_topics: Vec<f32>,
    /// The words drawn through each document's mix, its partners' words among them.
    drawn: Vec<f32>,
}

impl<'a> State<'a> {
    pub fn new(problem: &'a Problem, start: [Array2<f32>; 2], topics: usize) -> Self {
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
            spare: vec![0.0; problem.counts.width() * width],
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

    pub fn into_fit(self) -> Fit {
        let unpadded = |values: Vec<f32>| {
            let padded = Array2::from_shape_vec((values.len() / self.width, self.width), values).expect("whole rows");
            padded.slice_move(s![.., ..self.topics])
        };
        Fit { word_topics: self.word_topics.map(unpadded), document_topics: unpadded(self.document_topics) }
    }

    pub fn sweep(&mut self, removes_own_share: bool, progress: Progress) {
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
        let old = &self.old_word_topics;
        let sweep = Sweep { problem, width, mixes, masses, inverse_sizes, old, removes_own_share };

        self.document_topics.fill(0.0);
        let documents = sweep.masses.len();
        for (side, range) in Side::BOTH.into_iter().zip([0..problem.left_count, problem.left_count..documents]) {
            let new = &mut self.word_topics[side];
            let blocks = self.document_topics[range.start * width..range.end * width].chunks_mut(BLOCK * width);
            for (first, counts) in range.clone().step_by(BLOCK).zip(blocks) {
                progress.report("Finding topics", first as f32 / documents as f32);
                // The same halves on one thread as on two, so that every sum comes out the same to the last bit.
                let half = counts.len() / width / 2;
                let (early, late) = counts.split_at_mut(half * width);
                parallel::join(
                    || sweep.spread(first, early, new),
                    || sweep.spread(first + half, late, &mut self.spare),
                );
                sweep.draw(first, counts, &mut self.drawn);
            }
            if !range.is_empty() {
                new.iter_mut().zip(&mut self.spare).for_each(|(count, spare)| *count += std::mem::take(spare));
            }
        }
    }
}

/// What stays fixed during a sweep.
struct Sweep<'a> {
    problem: &'a Problem,
    width: usize,
    /// Each document's share of each topic, and the count that those are shares of.
    mixes: Vec<f32>,
    masses: Vec<f32>,
    inverse_sizes: [Vec<f32>; 2],
    old: &'a [Vec<f32>; 2],
    removes_own_share: bool,
}

impl Sweep<'_> {
    fn mix(&self, document: usize) -> &[f32] {
        &self.mixes[document * self.width..][..self.width]
    }

    /// The mixes of a document's sources, weighted by their chances.
    fn pool(&self, document: usize, pooled: &mut [f32]) {
        pooled.fill(0.0);
        self.problem.sources(document).for_each(|(source, chance)| add_scaled(pooled, chance, self.mix(source)));
    }

    /// Adds the words of the documents from `first` on to their `counts`, and to `new`.
    fn spread(&self, first: usize, counts: &mut [f32], new: &mut [f32]) {
        let [mut pooled, mut weights, mut own_share, mut scratch] = std::array::from_fn(|_| vec![0.0; self.width]);
        for (document, counts) in (first..).zip(counts.chunks_exact_mut(self.width)) {
            let side = self.problem.side(document);
            self.pool(document, &mut pooled);
            own_share.fill(0.0);
            for (source, chance) in self.problem.sources(document) {
                add_scaled(&mut own_share, chance * chance / self.masses[source], self.mix(source));
            }
            for (((weight, own), pooled), inverse_size) in
                weights.iter_mut().zip(&mut own_share).zip(&pooled).zip(&self.inverse_sizes[side])
            {
                *weight = pooled * inverse_size;
                *own *= inverse_size / pooled;
            }
            let own_share = self.removes_own_share.then_some(&own_share[..]);
            let step = Step { weights: &weights, own_share, old: &self.old[side], new, counts, scratch: &mut scratch };
            kernel::spread(step, self.problem.counts.columns(document), self.problem.counts.values(document));
        }
    }

    /// Credits the `counts` of the documents from `first` on to the mixes that they were drawn through.
    #[inline(never)]
    fn draw(&self, first: usize, counts: &[f32], drawn: &mut [f32]) {
        let mut pooled = vec![0.0; self.width];
        for (document, counts) in (first..).zip(counts.chunks_exact(self.width)) {
            self.pool(document, &mut pooled);
            for (source, chance) in self.problem.sources(document) {
                let drawn = drawn[source * self.width..][..self.width].iter_mut();
                for (((drawn, mix), pooled), count) in drawn.zip(self.mix(source)).zip(&pooled).zip(counts) {
                    *drawn += chance * mix / pooled * count;
                }
            }
        }
    }
}

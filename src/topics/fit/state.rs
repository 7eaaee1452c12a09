//! The tables of a fit, and one sweep over them.

use std::ops::Range;
use std::sync::Mutex;

use ndarray::{Array2, s};

use super::kernel::{self, LANES, Step};
use super::{ALPHA, ETA, Fit, Problem, TIE};
use crate::math::add_scaled;
use crate::topics::corpus::Side;
use crate::{Progress, parallel};

/// The documents that one thread takes at a time.
const DOCUMENTS_PER_TASK: usize = 32;
const TASKS_PER_THREAD: usize = 4;

/// Tables with a row of `width` values for each word or document. Columns past `topics` stay zero.
pub(super) struct State<'a> {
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
        let threads = parallel::thread_count();
        let mut tasks: Vec<Mutex<Task>> = (0..threads * TASKS_PER_THREAD).map(|_| Mutex::default()).collect();
        let (block, mut buffers) = (tasks.len() * DOCUMENTS_PER_TASK, sweep.buffers());
        for (first, counts) in (0..).step_by(block).zip(self.document_topics.chunks_mut(block * width)) {
            progress.report("Finding topics", first as f32 / sweep.masses.len() as f32);
            if threads > 1 {
                sweep.spread_on_threads(first, counts, &mut self.word_topics, &mut tasks);
            }
            for (document, counts) in (first..).zip(counts.chunks_exact_mut(width)) {
                if threads > 1 {
                    sweep.pool(document, &mut buffers[0]);
                } else {
                    let new = &mut self.word_topics[problem.side(document)];
                    sweep.spread(document, counts, (new, problem.counts.columns(document)), &mut buffers);
                }
                for (source, chance) in problem.sources(document) {
                    let drawn = self.drawn[source * width..][..width].iter_mut();
                    for (((drawn, mix), pooled), count) in drawn.zip(sweep.mix(source)).zip(&buffers[0]).zip(&*counts) {
                        *drawn += chance * mix / pooled * count;
                    }
                }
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

/// A few documents' new counts, with a row for each word of each document.
#[derive(Default)]
struct Task {
    documents: Range<usize>,
    added: Vec<f32>,
}

impl Sweep<'_> {
    fn mix(&self, document: usize) -> &[f32] {
        &self.mixes[document * self.width..][..self.width]
    }

    fn buffers(&self) -> [Vec<f32>; 4] {
        std::array::from_fn(|_| vec![0.0; self.width])
    }

    /// The mixes of a document's sources, weighted by their chances.
    fn pool(&self, document: usize, pooled: &mut [f32]) {
        pooled.fill(0.0);
        self.problem.sources(document).for_each(|(source, chance)| add_scaled(pooled, chance, self.mix(source)));
    }

    /// Adds a document's words to its `counts` and to the given rows of `new`. Leaves its pooled mix in `buffers[0]`.
    #[inline(never)]
    fn spread(
        &self,
        document: usize,
        counts: &mut [f32],
        (new, new_rows): (&mut [f32], &[u32]),
        buffers: &mut [Vec<f32>; 4],
    ) {
        let ([pooled, weights, own_share, scratch], side) = (buffers, self.problem.side(document));
        self.pool(document, pooled);
        own_share.fill(0.0);
        for (source, chance) in self.problem.sources(document) {
            add_scaled(own_share, chance * chance / self.masses[source], self.mix(source));
        }
        for (((weight, own), pooled), inverse_size) in
            weights.iter_mut().zip(own_share.iter_mut()).zip(&*pooled).zip(&self.inverse_sizes[side])
        {
            *weight = pooled * inverse_size;
            *own *= inverse_size / pooled;
        }
        let own_share = self.removes_own_share.then_some(&own_share[..]);
        let step = Step { weights, own_share, old: &self.old[side], new, new_rows, counts, scratch };
        kernel::spread(step, self.problem.counts.columns(document), self.problem.counts.values(document));
    }

    /// As [`Self::spread`] for each document from `first` on. Threads first take documents, and then ranges of words,
    /// so that every sum is made in the order that one thread would make it and comes out the same to the last bit.
    fn spread_on_threads(&self, first: usize, counts: &mut [f32], new: &mut [Vec<f32>; 2], tasks: &mut [Mutex<Task>]) {
        const OWN: &str = "each lock has one user";
        let (width, words) = (self.width, &self.problem.counts);
        let counts: Vec<_> = counts.chunks_mut(DOCUMENTS_PER_TASK * width).map(Mutex::new).collect();
        parallel::map_with(
            0..counts.len(),
            || self.buffers(),
            |buffers, at| {
                let (mut task, mut counts) = (tasks[at].lock().expect(OWN), counts[at].lock().expect(OWN));
                let start = first + at * DOCUMENTS_PER_TASK;
                task.documents = start..start + counts.len() / width;
                task.added.clear();
                for (document, counts) in (start..).zip(counts.chunks_exact_mut(width)) {
                    let (done, length) = (task.added.len(), words.columns(document).len());
                    task.added.resize(done + length * width, 0.0);
                    self.spread(
                        document,
                        counts,
                        (&mut task.added[done..], &Vec::from_iter(0..length as u32)),
                        buffers,
                    );
                }
            },
        );

        let span = words.width().div_ceil(parallel::thread_count()).max(1);
        let parts = new.each_mut().map(|new| new.chunks_mut(span * width).map(Mutex::new).collect::<Vec<_>>());
        let tasks: Vec<&Task> = tasks[..counts.len()].iter_mut().map(|task| &*task.get_mut().expect(OWN)).collect();
        parallel::map(0..parts[Side::Left].len(), |part| {
            let mut new = parts.each_ref().map(|parts| parts.get(part).map(|rows| rows.lock().expect(OWN)));
            for task in &tasks {
                let mut added = task.added.chunks_exact(width);
                for document in task.documents.clone() {
                    let new = new[self.problem.side(document)].as_mut().expect("a side with documents has counts");
                    for (&word, added) in words.columns(document).iter().zip(added.by_ref()) {
                        if let Some(row) = (word as usize).checked_sub(part * span).filter(|&row| row < span) {
                            add_scaled(&mut new[row * width..][..width], 1.0, added);
                        }
                    }
                }
            }
        });
    }
}

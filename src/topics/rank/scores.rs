//! One query's signals over all candidates. The memory is reused from query to query.

use super::{SIGNALS, Signal};
use crate::math::{add_scaled, dot};
use crate::topics::corpus::{Corpus, Side};

pub struct Scores {
    /// For each signal, its value for each candidate.
    pub(super) values: [Vec<f32>; SIGNALS],
    /// 1 for each candidate that may be offered to this query, else 0.
    pub(super) open: Vec<f32>,
    /// The query in the other side's vocabulary.
    pub(crate) translation: Vec<(u32, f32)>,
    /// Scratch: a zero for each term.
    pub(super) terms: Vec<f32>,
    /// Each signal's mean and the inverse of its deviation, which is zero where the signal tells nothing apart.
    scales: [(f32, f32); SIGNALS],
    is_used: [bool; SIGNALS],
}

impl Scores {
    pub fn new(corpus: &Corpus, from: Side) -> Self {
        let zeros = vec![0.0; corpus.side(from.other()).len()];
        Self {
            values: std::array::from_fn(|_| zeros.clone()),
            open: zeros,
            translation: Vec::new(),
            terms: vec![0.0; corpus.terms.len()],
            scales: [(0.0, 0.0); SIGNALS],
            is_used: [false; SIGNALS],
        }
    }

    pub(super) fn reset(&mut self, open: &[f32]) {
        for (values, is_used) in self.values.iter_mut().zip(&mut self.is_used) {
            if std::mem::take(is_used) {
                values.fill(0.0);
            }
        }
        self.open.copy_from_slice(open);
        self.scales = [(0.0, 0.0); SIGNALS];
        self.translation.clear();
    }

    pub(super) fn standardise(&mut self, wanted: impl Fn(Signal) -> bool) {
        self.is_used = Signal::ALL.map(wanted);
        let count = dot(&self.open, &self.open).max(1.0);
        for ((values, scale), _) in self.values.iter_mut().zip(&mut self.scales).zip(self.is_used).filter(|used| used.1)
        {
            values.iter_mut().zip(&self.open).for_each(|(value, open)| *value *= open);
            let (mean, mean_square) = (dot(values, &self.open) / count, dot(values, values) / count);
            let variance = mean_square - mean * mean;
            // Below this, the variance of a constant signal is rounding error.
            *scale = (mean, if variance > 1e-4 * mean_square + 1e-12 { variance.sqrt().recip() } else { 0.0 });
        }
    }

    pub fn is_open(&self, candidate: u32) -> bool {
        self.open[candidate as usize] > 0.0
    }

    /// A candidate's signals as they were measured.
    pub fn raw(&self, candidate: u32) -> [f32; SIGNALS] {
        std::array::from_fn(|signal| self.values[signal][candidate as usize])
    }

    /// A candidate's signals, in deviations from the mean of this query's candidates.
    pub fn standard(&self, candidate: u32) -> [f32; SIGNALS] {
        let raw = self.raw(candidate);
        std::array::from_fn(|signal| (raw[signal] - self.scales[signal].0) * self.scales[signal].1)
    }

    /// Each open candidate, with the weighted sum of its standardised signals.
    pub fn blended(&self, weights: &[f32; SIGNALS]) -> impl Iterator<Item = (u32, f32)> {
        let weights: [f32; SIGNALS] = std::array::from_fn(|signal| weights[signal] * self.scales[signal].1);
        let shift: f32 = weights.iter().zip(&self.scales).map(|(weight, (mean, _))| weight * mean).sum();
        self.summed(weights).map(move |(candidate, sum)| (candidate, sum - shift))
    }

    /// Each open candidate, with the weighted sum of its signals as they were measured.
    pub fn summed(&self, weights: [f32; SIGNALS]) -> impl Iterator<Item = (u32, f32)> + use<'_> {
        let mut sums = vec![0.0; self.open.len()];
        for (values, weight) in self.values.iter().zip(weights).filter(|&(_, weight)| weight != 0.0) {
            add_scaled(&mut sums, weight, values);
        }
        (0..).zip(sums).filter(|&(candidate, _)| self.is_open(candidate))
    }
}

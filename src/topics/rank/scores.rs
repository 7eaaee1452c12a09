//! One query's signals, over all candidates or over a shortlist. The memory is reused from query to query.

use super::SIGNALS;
use super::evidence::Scratch;
use crate::math::{add_scaled, dot};
use crate::topics::corpus::Corpus;

pub struct Scores {
    /// The candidates that were measured, ascending, unless all were.
    shortlist: Option<Vec<u32>>,
    /// For each signal, its value for each of them. Empty for a signal that was not wanted.
    pub(super) values: [Vec<f32>; SIGNALS],
    /// 1 for each of them that may be offered to this query, else 0.
    pub(super) open: Vec<f32>,
    /// The query in the other side's vocabulary.
    pub(crate) translation: Vec<(u32, f32)>,
    pub(super) scratch: Scratch,
    /// Each signal's mean and the inverse of its deviation, which is zero where the signal tells nothing apart.
    scales: [(f32, f32); SIGNALS],
}

impl Scores {
    pub fn new(corpus: &Corpus) -> Self {
        Self {
            shortlist: None,
            values: Default::default(),
            open: Vec::new(),
            translation: Vec::new(),
            scratch: Scratch::new(corpus),
            scales: [(0.0, 0.0); SIGNALS],
        }
    }

    /// Zeros for all candidates.
    pub(super) fn reset(&mut self, open: &[f32], wanted: [bool; SIGNALS]) {
        for (values, is_wanted) in self.values.iter_mut().zip(wanted) {
            values.clear();
            values.resize(if is_wanted { open.len() } else { 0 }, 0.0);
        }
        open.clone_into(&mut self.open);
        (self.shortlist, self.scales) = (None, [(0.0, 0.0); SIGNALS]);
        self.translation.clear();
    }

    /// Values for a few candidates, ascending and all open, by their place among those and the signal.
    pub(super) fn reset_to(&mut self, shortlist: &[u32], value: impl Fn(usize, usize) -> f32) {
        self.reset(&vec![1.0; shortlist.len()], [false; SIGNALS]);
        for (signal, values) in self.values.iter_mut().enumerate() {
            values.extend((0..shortlist.len()).map(|slot| value(slot, signal)));
        }
        self.shortlist = Some(shortlist.to_vec());
    }

    pub(super) fn standardise(&mut self) {
        let count = dot(&self.open, &self.open).max(1.0);
        let moments = self.values.each_mut().map(|values| {
            values.iter_mut().zip(&self.open).for_each(|(value, open)| *value *= open);
            [dot(values, &self.open) / count, dot(values, values) / count]
        });
        self.set_moments(moments);
    }

    /// Each signal's mean and mean square over all the candidates that may be offered.
    pub(super) fn set_moments(&mut self, moments: [[f32; 2]; SIGNALS]) {
        self.scales = moments.map(|[mean, mean_square]| {
            let variance = mean_square - mean * mean;
            // Below this, the variance of a constant signal is rounding error.
            (mean, if variance > 1e-4 * mean_square.abs() + 1e-12 { variance.sqrt().recip() } else { 0.0 })
        });
    }

    fn slot(&self, candidate: u32) -> Option<usize> {
        self.shortlist.as_ref().map_or(Some(candidate as usize), |list| list.binary_search(&candidate).ok())
    }

    pub fn is_open(&self, candidate: u32) -> bool {
        self.slot(candidate).is_some_and(|slot| self.open[slot] > 0.0)
    }

    /// A candidate's signals as they were measured.
    pub fn raw(&self, candidate: u32) -> [f32; SIGNALS] {
        let slot = self.slot(candidate);
        self.values.each_ref().map(|values| slot.and_then(|slot| values.get(slot)).copied().unwrap_or(0.0))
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
        let shortlist = self.shortlist.as_deref();
        let open = sums.into_iter().zip(&self.open).enumerate().filter(|(_, (_, open))| **open > 0.0);
        open.map(move |(slot, (sum, _))| (shortlist.map_or(slot as u32, |list| list[slot]), sum))
    }
}

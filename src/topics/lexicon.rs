//! What each word says about each topic, and from that the topics of new text.

use half::f16;
use ndarray::Axis;

use super::corpus::{Analyzer, Side};
use super::fit::{ALPHA, Fit, TIE, weighted};
use crate::text::{SparseRows, Vocabulary};

/// Smaller counts are dropped. They are most of the table, and hardly move a share.
const LEAST_COUNT: f32 = 0.15;
const ITERATIONS: usize = 12;

pub(super) struct Lexicon {
    pub analyzer: Analyzer,
    pub stems: Vocabulary,
    /// What each word counted for in the fit.
    pub weights: Vec<f32>,
    /// For each source, each word's count in each topic.
    pub counts: [SparseRows; 2],
    /// For each source, 1 / the size of each topic.
    inverse_sizes: [Vec<f32>; 2],
}

impl Lexicon {
    pub fn new(analyzer: Analyzer, stems: Vocabulary, weights: Vec<f32>, counts: [SparseRows; 2]) -> Self {
        let inverse_sizes = Side::BOTH.map(|side| {
            let mut sizes = vec![1.0; counts[side].width()];
            for word in 0..stems.len() {
                counts[side].add_row_to(word, 1.0, &mut sizes);
                counts[side.other()].add_row_to(word, TIE, &mut sizes);
            }
            sizes.into_iter().map(f32::recip).collect()
        });
        Self { analyzer, stems, weights, counts, inverse_sizes }
    }

    pub fn of_fit(analyzer: Analyzer, stems: Vocabulary, weights: Vec<f32>, fit: &Fit) -> Self {
        let counts = fit.word_topics.each_ref().map(|counts| {
            let mut sparse = SparseRows::new(counts.ncols());
            for row in counts.axis_iter(Axis(0)) {
                let least = LEAST_COUNT.max(0.004 * row.sum());
                let kept = (0..).zip(row).filter(|&(_, &count)| count >= least);
                sparse.push(kept.map(|(topic, &count)| (topic, f16::from_f32(count).min(f16::MAX).to_f32())));
            }
            sparse
        });
        Self::new(analyzer, stems, weights, counts)
    }

    /// The share of each topic in a text written like those of `side`. All zeros if none of its words is known.
    pub fn infer(&self, text: &str, side: Side) -> Vec<f32> {
        let topics = self.counts[side].width();
        let (mut chances, mut frequencies, mut entries) = (SparseRows::new(topics), Vec::new(), Vec::new());
        for (word, frequency) in self.analyzer.count(text, &self.stems) {
            let borrowed = self.counts[side.other()].row(word as usize).map(|(topic, count)| (topic, TIE * count));
            entries.clear();
            entries.extend(self.counts[side].row(word as usize).chain(borrowed));
            if !entries.is_empty() {
                chances.push_unsorted(&mut entries);
                frequencies.push(weighted(frequency, self.weights[word as usize]));
            }
        }
        chances.map_values(|topic, count| count * self.inverse_sizes[side][topic as usize]);

        // CVB0: each word is given to the topics of the text's other words.
        let mut counts = vec![0.0f32; topics];
        let mut shares: Vec<Vec<f32>> =
            (0..chances.row_count()).map(|word| vec![0.0; chances.columns(word).len()]).collect();
        let mut weights = Vec::new();
        for iteration in 0..ITERATIONS {
            // A flat prior at first, so that the words which come early in the alphabet do not decide.
            let prior = if iteration == 0 { 1e3 } else { ALPHA };
            for ((word, shares), frequency) in shares.iter_mut().enumerate().zip(&frequencies) {
                weights.clear();
                weights.extend(chances.row(word).zip(&*shares).map(|((topic, chance), own)| {
                    chance * ((counts[topic as usize] - own * frequency.min(1.0)).max(0.0) + prior)
                }));
                let scale = weights.iter().sum::<f32>().max(f32::MIN_POSITIVE).recip();
                for ((&topic, share), weight) in chances.columns(word).iter().zip(shares).zip(&weights) {
                    counts[topic as usize] += frequency * (weight * scale - std::mem::replace(share, weight * scale));
                }
            }
        }
        let length = frequencies.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        counts.into_iter().map(|count| count.max(0.0) / length).collect()
    }
}

//! Learns how much each signal counts, by hiding some known matches and looking for them again.

use rand::seq::SliceRandom;

use super::blend::{Weights, only};
use super::{Blend, Evidence, Query, SIGNALS, Scores, Signal};
use crate::math::{add_scaled, seeded, softmax, top_k};
use crate::topics::corpus::{Corpus, Pairs, Side};
use crate::{Progress, parallel};

/// With fewer known matches than this, learned weights lose to text alone.
pub const LEAST_KNOWN: usize = 20;
const FOLDS: usize = 5;
/// A dozen weights need no more than this.
const QUERIES_PER_FOLD: usize = 300;
/// Each query scores every candidate, so large collections make do with fewer, down to a third.
const PAIRS_PER_FOLD: usize = 4_000_000;
/// An example keeps this many of the strongest rivals, and as many again to stand for the rest.
const RIVALS: usize = 100;
/// How firmly the weights are held to text alone, and then each kind of query's weights to those of all queries.
const SHARED_PENALTY: f32 = 10.0;
const KIND_PENALTY: f32 = 80.0;
/// The cosines of long texts differ little among the best candidates, so that weight must be free to grow. Held as
/// firmly as the others, it would leave weaker signals to do its work.
const TEXT_PENALTY: f32 = 0.3;
/// A rejected document counts as this many ordinary non-matches, which may yet be matches that nobody knows of.
const REJECTED_WEIGHT: f32 = 5.0;

impl Blend {
    pub fn learn(corpus: &Corpus, pairs: &Pairs, from: Side, one_to_one: bool, seed: u64, progress: Progress) -> Self {
        if pairs.known.len() < LEAST_KNOWN {
            return Self::Text;
        }
        let affordable = PAIRS_PER_FOLD / corpus.side(from.other()).len();
        let mut examples = Vec::new();
        for (number, (kept, held_out)) in pairs.folds(FOLDS, seed).enumerate() {
            progress.report("Learning from the known matches", number as f32 / FOLDS as f32);
            // Rejected documents stay among the candidates here, to be learned from.
            let evidence = Evidence::new(corpus, &Pairs { rejected: Vec::new(), ..kept }, from, one_to_one);
            let [hidden, rejected] = [&held_out, &pairs.rejected].map(|pairs| Pairs::partners(corpus, pairs, from));
            let mut queries: Vec<usize> =
                (0..hidden.row_count()).filter(|&query| !hidden.columns(query).is_empty()).collect();
            queries.shuffle(&mut seeded(seed));
            queries.sort_by_key(|&query| rejected.columns(query).is_empty());
            queries.truncate(affordable.clamp(QUERIES_PER_FOLD / 3, QUERIES_PER_FOLD));
            let example = |scores: &mut Scores, index: usize| {
                let query = Query::of_document(corpus, from, queries[index] as u32);
                evidence.measure(corpus, &query, |_| true, scores);
                Example::new(
                    scores,
                    hidden.columns(queries[index]),
                    rejected.columns(queries[index]),
                    evidence.has_matches(&query),
                )
            };
            examples
                .extend(parallel::map_with(0..queries.len(), || Scores::new(corpus), example).into_iter().flatten());
        }
        let penalties = Signal::ALL.map(|signal| if signal == Signal::Text { TEXT_PENALTY } else { SHARED_PENALTY });
        let shared = minimise(&examples.iter().collect::<Vec<_>>(), only(&[(Signal::Text, 0.5)]), penalties);
        let [unmatched, matched] = [false, true].map(|kind| {
            minimise(
                &examples.iter().filter(|example| example.is_matched == kind).collect::<Vec<_>>(),
                shared,
                [KIND_PENALTY; SIGNALS],
            )
        });
        Self::Learned { unmatched, matched }
    }
}

/// One query: its hidden matches first, then a sample of the other candidates.
struct Example {
    signals: Vec<Weights>,
    /// The log of how many candidates each one stands for.
    offsets: Vec<f32>,
    match_count: usize,
    is_matched: bool,
}

impl Example {
    fn new(scores: &Scores, hidden: &[u32], rejected: &[u32], is_matched: bool) -> Option<Self> {
        let open = |candidates: &[u32], offset: f32| {
            candidates
                .iter()
                .filter(|&&candidate| scores.is_open(candidate))
                .map(|&candidate| (candidate, offset))
                .collect()
        };
        let mut chosen: Vec<(u32, f32)> = open(hidden, 0.0);
        let match_count = Some(chosen.len()).filter(|&count| count > 0)?;
        chosen.extend::<Vec<_>>(open(rejected, REJECTED_WEIGHT.ln()));

        let mut is_taken = vec![false; scores.open.len()];
        hidden.iter().chain(rejected).for_each(|&candidate| is_taken[candidate as usize] = true);
        let mut others = Vec::with_capacity(is_taken.len());
        others.extend(scores.blended(&[1.0; SIGNALS]).filter(|other| !is_taken[other.0 as usize]));
        let mut rivals = top_k(others.iter().copied(), RIVALS);
        rivals.sort_unstable_by_key(|rival| rival.0);
        rivals.iter().for_each(|rival| is_taken[rival.0 as usize] = true);
        others.retain(|other| !is_taken[other.0 as usize]);
        let stride = others.len().div_ceil(RIVALS).max(1);
        chosen.extend(rivals.iter().map(|&(rival, _)| (rival, 0.0)));
        chosen.extend(others.iter().step_by(stride).map(|&(other, _)| (other, (stride as f32).ln())));

        let (signals, offsets) =
            chosen.into_iter().map(|(candidate, offset)| (scores.standard(candidate), offset)).unzip();
        Some(Self { signals, offsets, match_count, is_matched })
    }

    /// The cross-entropy of finding a hidden match, and each candidate's probability.
    fn loss(&self, weights: &Weights) -> (f32, Vec<f32>) {
        let logit =
            |(signals, offset): (&Weights, &f32)| offset + signals.iter().zip(weights).map(|(a, b)| a * b).sum::<f32>();
        let mut logits: Vec<f32> = self.signals.iter().zip(&self.offsets).map(logit).collect();
        let hit = logits[..self.match_count].iter().sum::<f32>() / self.match_count as f32;
        (softmax(&mut logits) - hit, logits)
    }

    fn add_derivatives(&self, weights: &Weights, gradient: &mut Weights, hessian: &mut [Weights; SIGNALS]) {
        let (_, probabilities) = self.loss(weights);
        let mut mean = [0.0; SIGNALS];
        self.signals
            .iter()
            .zip(&probabilities)
            .for_each(|(signals, &probability)| add_scaled(&mut mean, probability, signals));
        add_scaled(gradient, 1.0, &mean);
        self.signals[..self.match_count]
            .iter()
            .for_each(|hit| add_scaled(gradient, -1.0 / self.match_count as f32, hit));
        for (signals, probability) in
            self.signals.iter().zip(probabilities).filter(|&(_, probability)| probability > 1e-5)
        {
            let centred: Weights = std::array::from_fn(|signal| signals[signal] - mean[signal]);
            hessian.iter_mut().zip(centred).for_each(|(row, value)| add_scaled(row, probability * value, &centred));
        }
    }
}

/// Minimises the examples' loss plus `penalties . (weights - prior)^2`, with no weight below zero, by Newton's method.
fn minimise(examples: &[&Example], prior: Weights, penalties: Weights) -> Weights {
    let objective = |weights: &Weights| {
        let penalty: f32 = (0..SIGNALS).map(|at| penalties[at] * (weights[at] - prior[at]).powi(2)).sum();
        examples.iter().map(|example| f64::from(example.loss(weights).0)).sum::<f64>() + f64::from(penalty)
    };
    let (mut weights, mut lowest) = (prior, objective(&prior));
    for _ in 0..30 {
        let mut gradient: Weights = std::array::from_fn(|at| 2.0 * penalties[at] * (weights[at] - prior[at]));
        let mut hessian =
            std::array::from_fn(|row| std::array::from_fn(|column| f32::from(row == column) * 2.0 * penalties[row]));
        examples.iter().for_each(|example| example.add_derivatives(&weights, &mut gradient, &mut hessian));

        // The best step of the quadratic model that keeps the weights non-negative, a coordinate at a time.
        let mut step = [0.0f32; SIGNALS];
        for signal in (0..SIGNALS).cycle().take(100 * SIGNALS) {
            let change = (-gradient[signal] / hessian[signal][signal]).max(-weights[signal] - step[signal]);
            step[signal] += change;
            add_scaled(&mut gradient, change, &hessian[signal]);
        }
        let trials =
            (0..12).map(|halvings| std::array::from_fn(|at| (weights[at] + step[at] * 0.5f32.powi(halvings)).max(0.0)));
        let Some((better, value)) = trials.map(|trial| (trial, objective(&trial))).find(|trial| trial.1 < lowest)
        else {
            break;
        };
        (weights, lowest) = (better, value);
        if step.iter().all(|change| change.abs() < 1e-3) {
            break;
        }
    }
    weights
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn planted_weights_are_recovered_and_none_is_negative() {
        let planted = only(&[(Signal::Text, 0.3), (Signal::Walk, 1.2), (Signal::Group, -0.8)]);
        let mut rng = seeded(4);
        let mut draw = || {
            let signals: Vec<Weights> = (0..12).map(|_| std::array::from_fn(|_| rng.random_range(-2.0..2.0))).collect();
            let mut example = Example { signals, offsets: vec![0.0; 12], match_count: 1, is_matched: false };
            let mut luck: f32 = rng.random();
            let chosen = example.loss(&planted).1.iter().position(|chance| {
                luck -= chance;
                luck <= 0.0
            });
            example.signals.swap(0, chosen.unwrap_or(0));
            example
        };
        let examples: Vec<_> = (0..3000).map(|_| draw()).collect();
        let learned = minimise(&examples.iter().collect::<Vec<_>>(), [0.0; SIGNALS], [1.0; SIGNALS]);
        assert_eq!(learned[Signal::Group as usize], 0.0);
        for signal in Signal::ALL.into_iter().filter(|&signal| signal != Signal::Group) {
            assert!((learned[signal as usize] - planted[signal as usize]).abs() < 0.17, "{learned:?}");
        }
    }
}

//! The linkage factor graph of Wang, Li, Wang and Tang, "Cross-lingual Knowledge Linking Across Wiki Knowledge
//! Bases", WWW 2012.
//!
//! Each candidate pair is a yes-or-no variable with three kinds of factor: its own features; a bonus when two pairs
//! whose documents link to each other are both chosen; and at most one choice for each document, which here is a
//! hard constraint. Loopy belief propagation gives the marginals, and their gap to the known answers the gradient.

use ndarray::Array1;

use super::Candidates;
use crate::Progress;
use crate::math::sigmoid;
use crate::text::SparseRows;

const TRAINING_STEPS: usize = 60;
const RATE: f32 = 0.3;
const FINAL_ROUNDS: usize = 25;
/// The log-odds of an answer that is known. It also bounds every message, so that exponentials stay finite.
const CERTAIN: f32 = 25.0;

pub struct FactorGraph {
    feature_weights: Array1<f32>,
    neighbour_weight: f32,
}

impl FactorGraph {
    /// `links` are those within the left collection and within the right.
    pub fn learn(examples: &[Candidates], links: [&SparseRows; 2], progress: Progress) -> Self {
        let width = examples[0].features.ncols();
        // Messages carry over from step to step, so one round for each is enough.
        let mut graphs: Vec<_> =
            examples.iter().map(|example| Beliefs::new(example, links)).map(|free| [free.clone(), free]).collect();
        let mut weights = Array1::<f32>::zeros(width + 1);
        let (mut momentum, mut energy) = (weights.clone(), weights.clone());
        let model = |weights: &Array1<f32>| Self {
            feature_weights: weights.slice(ndarray::s![..width]).to_owned(),
            neighbour_weight: weights[width].max(0.0),
        };
        for step in 0..TRAINING_STEPS {
            progress.report("Learning to decide", step as f32 / TRAINING_STEPS as f32);
            let current = model(&weights);
            let mut gradient = -&weights;
            for (example, [free, told]) in examples.iter().zip(&mut graphs) {
                let fields = example.features.dot(&current.feature_weights).to_vec();
                let answered = |(&field, label): (&f32, &Option<bool>)| {
                    label.map_or(field, |yes| if yes { CERTAIN } else { -CERTAIN })
                };
                free.propagate(&fields, current.neighbour_weight);
                told.propagate(
                    &fields.iter().zip(&example.labels).map(answered).collect::<Vec<_>>(),
                    current.neighbour_weight,
                );
                let gaps: Array1<f32> = told
                    .log_odds
                    .iter()
                    .zip(&free.log_odds)
                    .map(|(&told, &free)| sigmoid(told) - sigmoid(free))
                    .collect();
                gradient.slice_mut(ndarray::s![..width]).scaled_add(1.0, &gaps.dot(&example.features));
                gradient[width] += told.agreement(current.neighbour_weight) - free.agreement(current.neighbour_weight);
            }
            // Adam, with a rate that falls to zero.
            momentum = momentum * 0.7 + &gradient * 0.3;
            energy = energy * 0.8 + gradient.pow2() * 0.2;
            weights += &(&momentum / (energy.sqrt() + 1e-6) * (RATE * (1.0 - step as f32 / TRAINING_STEPS as f32)));
        }
        model(&weights)
    }

    /// The log-odds that each pair is a match.
    pub fn log_odds(&self, candidates: &Candidates, links: [&SparseRows; 2]) -> Vec<f32> {
        let fields = candidates.features.dot(&self.feature_weights).to_vec();
        let mut beliefs = Beliefs::new(candidates, links);
        (0..FINAL_ROUNDS).for_each(|_| beliefs.propagate(&fields, self.neighbour_weight));
        beliefs.log_odds
    }
}

/// Two pairs whose left documents are linked, and whose right ones are too.
#[derive(Clone)]
struct Edge {
    pairs: [usize; 2],
    /// Lower between much-linked documents, where agreement may be chance.
    strength: f32,
    /// What the edge tells each of the pairs.
    messages: [f32; 2],
}

/// The state of belief propagation, all in log-odds.
#[derive(Clone)]
struct Beliefs {
    log_odds: Vec<f32>,
    fields: Vec<f32>,
    /// For each document, the pairs that it is in, each with what the one-to-one factor tells it.
    rivalries: Vec<Vec<(usize, f32)>>,
    edges: Vec<Edge>,
}

impl Beliefs {
    fn new(candidates: &Candidates, [left_links, right_links]: [&SparseRows; 2]) -> Self {
        let pairs = &candidates.pairs;
        let mut rivalries = vec![Vec::new(); left_links.row_count() + right_links.row_count()];
        for (pair, &(left, right)) in pairs.iter().enumerate() {
            rivalries[left as usize].push((pair, 0.0));
            rivalries[left_links.row_count() + right as usize].push((pair, 0.0));
        }
        let degree = |pair: usize| {
            left_links.columns(pairs[pair].0 as usize).len() + right_links.columns(pairs[pair].1 as usize).len()
        };
        let mut edges = Vec::new();
        for (pair, &(left, right)) in pairs.iter().enumerate() {
            let linked = left_links.columns(left as usize).iter().filter(|&&linked| linked > left);
            for &(other, _) in linked.flat_map(|&linked| &rivalries[linked as usize]) {
                if right_links.columns(right as usize).binary_search(&pairs[other].1).is_ok() {
                    let strength = (4.0 / (degree(pair) + degree(other)) as f32).sqrt();
                    edges.push(Edge { pairs: [pair, other], strength, messages: [0.0; 2] });
                }
            }
        }
        rivalries.retain(|rivals| rivals.len() > 1);
        Self { log_odds: vec![0.0; pairs.len()], fields: vec![0.0; pairs.len()], rivalries, edges }
    }

    /// One round: every factor updates its messages.
    fn propagate(&mut self, fields: &[f32], neighbour_weight: f32) {
        for ((log_odds, old), &new) in self.log_odds.iter_mut().zip(&mut self.fields).zip(fields) {
            *log_odds += new - std::mem::replace(old, new);
        }
        for edge in &mut self.edges {
            let others = edge.cavities(&self.log_odds);
            for (end, other) in [(0, others[1]), (1, others[0])] {
                let message = (sigmoid(other) * (neighbour_weight * edge.strength).exp_m1()).ln_1p();
                self.log_odds[edge.pairs[end]] += message - std::mem::replace(&mut edge.messages[end], message);
            }
        }
        let mut odds = Vec::new();
        for rivals in &mut self.rivalries {
            odds.clear();
            odds.extend(
                rivals.iter().map(|&(pair, message)| f64::from((self.log_odds[pair] - message).min(CERTAIN)).exp()),
            );
            let total: f64 = odds.iter().sum();
            for ((pair, message), own) in rivals.iter_mut().zip(&odds) {
                let new = -((total - own).ln_1p() as f32);
                self.log_odds[*pair] += new - std::mem::replace(message, new);
            }
        }
    }

    /// The expected sum of the strengths of the edges whose pairs are both chosen.
    fn agreement(&self, neighbour_weight: f32) -> f32 {
        let expected = |edge: &Edge| {
            let apart: f32 = edge.cavities(&self.log_odds).map(sigmoid).iter().product();
            let together = apart * (neighbour_weight * edge.strength).exp();
            edge.strength * together / (together + 1.0 - apart)
        };
        self.edges.iter().map(expected).sum()
    }
}

impl Edge {
    /// Each pair's log-odds without this edge.
    fn cavities(&self, log_odds: &[f32]) -> [f32; 2] {
        [0, 1].map(|end| log_odds[self.pairs[end]] - self.messages[end])
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn marginals_on_a_tree_equal_those_of_enumeration() {
        // Pairs 0 and 1 compete for a left document, 1 and 2 for a right one, and 0 and 3 are neighbours.
        let fields = array![[0.4], [1.0], [-0.3], [-1.2f32]];
        let candidates =
            Candidates { pairs: vec![(0, 0), (0, 1), (1, 1), (2, 2)], features: fields.clone(), labels: Vec::new() };
        let links = SparseRows::from_entries(3, 3, [(0, 2, 1.0), (2, 0, 1.0)]);
        let graph = FactorGraph { feature_weights: array![1.0], neighbour_weight: 1.5 };

        let weight = |choice: usize| {
            let has = |pair: usize| choice >> pair & 1 == 1;
            let sum: f32 = (0..4).filter(|&pair| has(pair)).map(|pair| fields[[pair, 0]]).sum();
            let allowed = !(has(1) && (has(0) || has(2)));
            f32::from(allowed) * (sum + f32::from(has(0) && has(3)) * 1.5).exp()
        };
        let total: f32 = (0..16).map(weight).sum();
        for (pair, log_odds) in graph.log_odds(&candidates, [&links, &links]).into_iter().enumerate() {
            let exact = (0..16).filter(|choice| choice >> pair & 1 == 1).map(weight).sum::<f32>() / total;
            assert!((sigmoid(log_odds) - exact).abs() < 1e-4, "pair {pair}: {} against {exact}", sigmoid(log_odds));
        }
    }
}

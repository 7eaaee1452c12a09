//! A random walk with restarts.

use super::Tally;
use crate::text::SparseRows;

const STEPS: usize = 6;
const RESTART: f32 = 0.3;
/// Less than this is not passed on, which keeps a walk local in a large graph.
const LEAST_MASS: f32 = 1e-6;

pub struct Walk {
    /// The chance of each step, a row for each node.
    steps: SparseRows,
}

impl Walk {
    /// Over `(from, to, weight)` edges.
    pub fn new(nodes: usize, edges: impl IntoIterator<Item = (u32, u32, f32)>) -> Self {
        let weights = SparseRows::from_entries(nodes, nodes, edges);
        let mut steps = SparseRows::new(nodes);
        for node in 0..nodes {
            let total: f32 = weights.values(node).iter().sum();
            steps.push(weights.row(node).map(|(to, weight)| (to, weight / total)));
        }
        Self { steps }
    }

    /// Calls `visit` with nodes and chances, which add up to the chance of finding the walker at each node.
    /// A node passes nothing on if that would be less than `least_step` for each edge. `arrived` is scratch.
    pub fn from(&self, start: usize, least_step: f32, arrived: &mut Tally, mut visit: impl FnMut(usize, f32)) {
        let mut frontier = vec![(start as u32, 1.0)];
        for step in 1..=STEPS {
            for (node, mass) in frontier {
                let edges = self.steps.row(node as usize);
                if mass >= LEAST_MASS && mass >= least_step * edges.len() as f32 {
                    edges.for_each(|(to, chance)| arrived.add(to, (1.0 - RESTART) * mass * chance));
                }
            }
            frontier = arrived.take();
            // A walker that is `step` steps out restarted that long ago, or has never restarted.
            let share = if step == STEPS { 1.0 } else { RESTART };
            frontier.iter().for_each(|&(node, mass)| visit(node as usize, share * mass));
        }
    }
}

#[cfg(test)]
mod tests {
    use ndarray::{Array1, array};

    use super::*;

    #[test]
    fn equals_the_power_iteration() {
        let steps = array![[0.0, 0.25, 0.75, 0.0], [0.5, 0.0, 0.5, 0.0], [0.0, 0.5, 0.0, 0.5], [0.0, 0.0, 1.0, 0.0f32]];
        let start = array![1.0, 0.0, 0.0, 0.0];
        let expected = (0..STEPS).fold(start.clone(), |at, _| at.dot(&steps) * (1.0 - RESTART) + &start * RESTART);

        let edges = steps.indexed_iter().filter(|(_, chance)| **chance > 0.0);
        let walk = Walk::new(4, edges.map(|((from, to), chance)| (from as u32, to as u32, 8.0 * chance)));
        let mut found: Array1<f32> = &start * RESTART;
        walk.from(0, 0.0, &mut Tally::new(4), |node, chance| found[node] += chance);
        assert!((found - expected).iter().all(|error| error.abs() < 1e-6));
    }
}

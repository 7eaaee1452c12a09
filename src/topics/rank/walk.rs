//! A random walk with restarts.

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
    pub fn from(&self, start: usize, mut visit: impl FnMut(usize, f32)) {
        if self.steps.columns(start).is_empty() {
            return;
        }
        let mut arrived = vec![0.0f32; self.steps.row_count()];
        let mut frontier = vec![(start as u32, 1.0)];
        for step in 1..=STEPS {
            let mut reached = Vec::new();
            for (node, mass) in frontier.drain(..).filter(|&(_, mass)| mass >= LEAST_MASS) {
                for (to, chance) in self.steps.row(node as usize) {
                    if arrived[to as usize] == 0.0 {
                        reached.push(to);
                    }
                    arrived[to as usize] += (1.0 - RESTART) * mass * chance;
                }
            }
            frontier.extend(reached.into_iter().map(|node| (node, std::mem::take(&mut arrived[node as usize]))));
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
        walk.from(0, |node, chance| found[node] += chance);
        assert!((found - expected).iter().all(|error| error.abs() < 1e-6));
    }
}

//! Kernel ridge regression from a query to the matched documents of its own side.
//!
//! The exact solution, `(G + I)^-1 k`, is cubic in the number of matched documents. Here only the query's nearest
//! ones take part, and conjugate gradients solve for them without ever forming `G`.

use crate::math::{add_scaled, dot, top_k};
use crate::text::SparseRows;

/// Taking hundreds changes no ranking measurably.
pub(super) const NEAREST: usize = 64;
const MOST_STEPS: usize = 8;
/// Stop when the squared residual has shrunk by this much.
const TOLERANCE: f32 = 1e-3;

pub(super) struct Ridge {
    /// The matched documents.
    members: Vec<u32>,
    /// Their vectors.
    pub rows: SparseRows,
    /// For each term, the members that have it.
    postings: SparseRows,
}

impl Ridge {
    pub fn new(vectors: &SparseRows, members: Vec<u32>) -> Self {
        let mut rows = SparseRows::new(vectors.width());
        members.iter().for_each(|&member| rows.push(vectors.row(member as usize)));
        Self { postings: rows.transposed(), rows, members }
    }

    /// The matched documents that are most like the query, with their cosines.
    pub fn nearest(&self, query: &[(u32, f32)]) -> Vec<(u32, f32)> {
        let mut cosines = vec![0.0; self.members.len()];
        query.iter().for_each(|&(term, weight)| self.postings.add_row_to(term as usize, weight, &mut cosines));
        self.documents(&top_k((0..).zip(cosines).filter(|&(_, cosine)| cosine > 0.0), NEAREST))
    }

    /// Turns indices into `rows` into documents.
    pub fn documents(&self, found: &[(u32, f32)]) -> Vec<(u32, f32)> {
        found.iter().map(|&(member, cosine)| (self.members[member as usize], cosine)).collect()
    }

    /// The weight in the query of each of its `nearest`. `terms` is scratch, one zero for each term, and is left so.
    pub fn solve(vectors: &SparseRows, nearest: &[(u32, f32)], terms: &mut [f32]) -> Vec<(u32, f32)> {
        let (near, mut residual): (Vec<u32>, Vec<f32>) = nearest.iter().copied().unzip();
        let mut weights = vec![0.0; near.len()];
        let mut direction = residual.clone();
        let mut remaining = dot(&residual, &residual);
        let enough = remaining * TOLERANCE;
        // `terms` holds the sum of the documents scaled by `added`, and so needs no clearing between steps.
        let mut added = vec![0.0; near.len()];
        for _ in 0..MOST_STEPS {
            if remaining <= enough {
                break;
            }
            let scaled = || near.iter().map(|&document| document as usize).zip(&direction);
            for ((document, &scale), added) in scaled().zip(&mut added) {
                vectors.add_row_to(document, scale - std::mem::replace(added, scale), terms);
            }
            let product: Vec<f32> =
                scaled().map(|(document, scale)| vectors.dot_dense(document, terms) + scale).collect();

            let step = remaining / dot(&direction, &product);
            add_scaled(&mut weights, step, &direction);
            add_scaled(&mut residual, -step, &product);
            let before = std::mem::replace(&mut remaining, dot(&residual, &residual));
            direction
                .iter_mut()
                .zip(&residual)
                .for_each(|(along, residual)| *along = residual + remaining / before * *along);
        }
        near.iter()
            .flat_map(|&document| vectors.columns(document as usize))
            .for_each(|&term| terms[term as usize] = 0.0);
        near.into_iter().zip(weights).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equals_the_closed_form() {
        // Cosines: 0.6 between the members, and 0.8 and 0.96 to the query. The third row is not a member.
        let vectors = SparseRows::from_entries(3, 2, [(0, 0, 1.0), (1, 0, 0.6), (1, 1, 0.8), (2, 1, 1.0)]);
        let mut terms = [0.0; 2];
        let nearest = Ridge::new(&vectors, vec![0, 1]).nearest(&[(0, 0.8), (1, 0.6)]);
        let weights = Ridge::solve(&vectors, &nearest, &mut terms);
        let determinant = 2.0 * 2.0 - 0.6 * 0.6;
        let expected = [(1, (2.0 * 0.96 - 0.6 * 0.8) / determinant), (0, (2.0 * 0.8 - 0.6 * 0.96) / determinant)];
        assert_eq!(weights.len(), 2);
        for (found, expected) in weights.iter().zip(expected) {
            assert!(found.0 == expected.0 && (found.1 - expected.1).abs() < 1e-4, "{weights:?}");
        }
        assert_eq!(terms, [0.0; 2]);
    }
}

//! Decides which pairs are the same, where each document has at most one match: articles across languages, say.

mod candidates;
mod decision;
mod dictionary;
mod factor_graph;

pub use candidates::{Candidates, Task, TopicVectors};
pub(super) use decision::Decision;
pub use dictionary::TitleDictionary;
pub use factor_graph::FactorGraph;

use crate::math::top_k;

/// The pairs that score above `threshold`, taken best first while both their documents are free. Indices, ascending.
pub fn accept(pairs: &[(u32, u32)], scores: &[f32], threshold: f32) -> Vec<usize> {
    let (mut lefts, mut rights) = (rustc_hash::FxHashSet::default(), rustc_hash::FxHashSet::default());
    let mut accepted = Vec::new();
    for (index, _) in top_k((0..).zip(scores.iter().copied()).filter(|&(_, score)| score > threshold), usize::MAX) {
        let (left, right) = pairs[index as usize];
        if !lefts.contains(&left) && rights.insert(right) {
            lefts.insert(left);
            accepted.push(index as usize);
        }
    }
    accepted.sort_unstable();
    accepted
}

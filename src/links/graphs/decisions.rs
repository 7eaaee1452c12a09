//! From probabilities and answers to links.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Bibliography, NodePair};
use crate::links::order::{falling, sort_by_number};

/// Less likely pairs are not kept.
pub(super) const LEAST_KEPT: f32 = 0.05;
/// A network is never certain; 0 and 1 are kept for the user's answers.
pub(super) const SUREST: f32 = 0.999;
/// Two venues are the same if this many papers, and this share of each one's linked papers, are linked between them.
const LEAST_SHARED_PAPERS: (f32, f32) = (5.0, 0.7);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Judged {
    pub pair: NodePair,
    pub probability: f32,
    pub is_linked: bool,
}

pub(super) fn accepted(judged: &[Judged]) -> Vec<NodePair> {
    judged.iter().filter(|judged| judged.is_linked).map(|judged| judged.pair).collect()
}

/// Lays the answers over the probabilities and accepts pairs, the likeliest first. An `is_exclusive` pair
/// loses to a likelier link of either node, unless it is an answer.
pub(super) fn decide(
    probabilities: Vec<(NodePair, f32)>,
    answers: &BTreeMap<NodePair, bool>,
    threshold: f32,
    is_exclusive: impl Fn(NodePair) -> bool,
) -> Vec<Judged> {
    let mut all: BTreeMap<NodePair, f32> = probabilities
        .into_iter()
        .filter(|judged| judged.1 >= LEAST_KEPT)
        .map(|(pair, probability)| (pair, probability.min(SUREST)))
        .collect();
    all.extend(answers.iter().map(|(&pair, &same)| (pair, f32::from(same))));
    let mut judged: Vec<_> = all
        .into_iter()
        .map(|(pair, probability)| Judged { pair, probability, is_linked: probability >= threshold })
        .collect();
    sort_by_number(&mut judged, |judged| falling(judged.probability));
    let mut winners = [FxHashMap::<u32, f32>::default(), FxHashMap::default()];
    for judged in &mut judged {
        let rival = (0..2).filter_map(|side| winners[side].get(&judged.pair[side]).copied()).reduce(f32::max);
        match rival.filter(|_| judged.probability < 1.0 && is_exclusive(judged.pair)) {
            // It is right only if the winner is wrong.
            Some(rival) => {
                let odds = judged.probability * (1.0 - rival);
                (judged.probability, judged.is_linked) = (odds / (1.0 - judged.probability * rival), false);
            }
            None if judged.is_linked => {
                (0..2).for_each(|side| _ = winners[side].entry(judged.pair[side]).or_insert(judged.probability))
            }
            None => {}
        }
    }
    sort_by_number(&mut judged, |judged| falling(judged.probability));
    judged
}

/// Pairs of venues that hold the same papers, whatever their names.
pub(super) fn venues_by_papers(graphs: &[Bibliography; 2], papers: &[NodePair]) -> Vec<(NodePair, f32)> {
    let (mut together, mut totals) =
        (BTreeMap::<NodePair, f32>::new(), [FxHashMap::<u32, f32>::default(), FxHashMap::default()]);
    for pair in papers {
        if let [Some(left), Some(right)] = [0, 1].map(|side| graphs[side].papers()[pair[side] as usize].venue) {
            *together.entry([left, right]).or_default() += 1.0;
            (0..2).for_each(|side| *totals[side].entry([left, right][side]).or_default() += 1.0);
        }
    }
    let share =
        |(pair, count): (NodePair, f32)| (pair, count, count / (totals[0][&pair[0]].max(totals[1][&pair[1]]) + 1.0));
    let strong = together
        .into_iter()
        .map(share)
        .filter(|&(_, count, share)| count >= LEAST_SHARED_PAPERS.0 && share >= LEAST_SHARED_PAPERS.1);
    strong.map(|(pair, _, share)| (pair, share)).collect()
}

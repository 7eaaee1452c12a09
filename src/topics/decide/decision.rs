//! The one-to-one verdicts on all left documents, and their effect on a ranking.

use super::{FactorGraph, Task, accept};
use crate::math::top_k;
use crate::text::SparseRows;
use crate::topics::corpus::{Corpus, Pairs, Side};
use crate::topics::fit;
use crate::topics::rank::{Blend, Evidence};
use crate::{Progress, Result};

/// The one-to-one decider's verdicts, for each left document.
pub(in crate::topics) struct Decision {
    /// The log-odds of its candidates. Empty where there were too few known matches to learn from.
    log_odds: SparseRows,
    pub accepted: Vec<Option<u32>>,
}

impl Decision {
    pub fn new(corpus: &Corpus, known: &Pairs, blend: &Blend, seed: u64, progress: Progress) -> Result<Self> {
        let [left, right] = Side::BOTH.map(|side| corpus.side(side));
        let (pairs, scores, judged) = if *blend == Blend::Text {
            let evidence = Evidence::new(corpus, known, Side::Left, true);
            let free = evidence.unmatched();
            let best = blend.rank_each(corpus, &evidence, &free, 1, progress, |at, ranked, _| {
                ranked.first().map(|&(candidate, score)| ((free[at], candidate), score))
            });
            let (pairs, scores): (Vec<_>, Vec<_>) = best.into_iter().flatten().unzip();
            (pairs, scores, 0)
        } else {
            let topics = |pairs: &Pairs| fit::cst_vectors(corpus, pairs, seed);
            let task = Task::new(corpus, known, blend, Some(&topics), seed, progress.part(0.0, 0.8))?;
            let links = [&left.links, &right.links];
            let log_odds =
                FactorGraph::learn(&task.examples, links, progress.part(0.8, 1.0)).log_odds(&task.open, links);
            (task.open.pairs, log_odds, usize::MAX)
        };
        let mut accepted = vec![None; left.len()];
        accept(&pairs, &scores, 0.0)
            .into_iter()
            .for_each(|index| accepted[pairs[index].0 as usize] = Some(pairs[index].1));
        let entries = pairs.iter().zip(scores).take(judged).map(|(&(left, right), log_odds)| (left, right, log_odds));
        Ok(Self { log_odds: SparseRows::from_entries(left.len(), right.len(), entries), accepted })
    }

    /// Puts the candidates that the decider has judged first, scored by their log-odds, and the others below them.
    pub fn reorder(&self, document: u32, ranked: &mut Vec<(u32, f32)>) {
        let judged = top_k(self.log_odds.row(document as usize), usize::MAX);
        let Some(&(_, lowest)) = judged.last() else { return };
        ranked.retain(|(candidate, _)| judged.iter().all(|entry| entry.0 != *candidate));
        let shift = ranked.first().map_or(0.0, |best| lowest - 1.0 - best.1);
        *ranked =
            judged.into_iter().chain(ranked.iter().map(|&(candidate, score)| (candidate, score + shift))).collect();
    }
}

//! From a column's evidence to one class, and how far to trust it.

use ndarray::ArrayView1;

use super::hierarchy::NO_CLASS;
use super::mixing::{Mixing, probability};
use super::names::Name;
use super::recogniser::{Evidence, Recogniser};
use crate::Result;
use crate::math::{dot, softmax, top_k};

pub const COLUMN_FEATURES: usize = 8;
/// Below this probability the best class gives way to an ancestor that has at least `PARENT_NEEDS`.
const CHILD_NEEDS: f32 = 0.4;
const PARENT_NEEDS: f32 = 0.8;

pub struct Verdict {
    pub class: usize,
    /// That the class is right.
    pub probability: f32,
    /// The share of the names that the pack lists under the class.
    pub support: f32,
    /// Whether the header names the class.
    pub is_named: bool,
    pub name_count: usize,
    pub features: [f32; COLUMN_FEATURES],
    /// Each class's probability, supposing that one of them is right.
    pub shares: Vec<f32>,
    /// For each class, how far the column, or else its names one by one, fall in it or below it.
    within: Vec<f32>,
}

impl Recogniser {
    pub fn verdict(&self, evidence: &Evidence, mixing: &Mixing) -> Verdict {
        let mut shares = evidence.features.dot(&ArrayView1::from(&mixing.class)).to_vec();
        softmax(&mut shares);
        let totals = self.classes.accumulate(&shares);
        let best = top_k((0..).zip(shares.iter().copied()), 1).first().map_or(0, |best| best.0 as usize);
        let parent = self.classes.lineage(best).find(|&class| totals[class] >= PARENT_NEEDS);
        let class = parent.filter(|_| shares[best] < CHILD_NEEDS).unwrap_or(best);
        let logit = |share: f32| ((share + 0.01) / (1.01 - share)).ln() / 4.0;
        let features = [
            1.0,
            logit(shares[class]),
            logit(totals[class]),
            evidence.support[class].sqrt(),
            evidence.fit[class] / 4.0 + 1.0,
            (evidence.name_count as f32).ln() / 4.0,
            evidence.named[class],
            f32::from(class != best),
        ];
        // Codes and measurements are spelt like proteins, aircraft or asteroids, so only a listing can vouch for them.
        let doubt = (evidence.with_digits * (1.0 - evidence.support[class])).powi(2);
        let is_class = self.classes.name(class) != NO_CLASS;
        Verdict {
            class,
            probability: if is_class { (1.0 - doubt) * probability(&mixing.column, &features) } else { 0.0 },
            support: evidence.support[class],
            is_named: evidence.named[class] == 1.0 || evidence.usual[class] >= 0.6,
            name_count: evidence.name_count,
            features,
            within: totals.iter().zip(&evidence.mass).map(|(total, &mass)| total.max(mass)).collect(),
            shares,
        }
    }

    /// The probability that the column is of `ancestor` or a class below it.
    pub(super) fn share_within(&self, verdict: &Verdict, ancestor: &str) -> f32 {
        self.classes.find(ancestor).map_or(0.0, |ancestor| verdict.within[ancestor])
    }

    /// For each name in a column of `class`: whether the pack lists it there, and the probability that it belongs.
    pub(super) fn memberships(&self, names: &[Name], class: usize) -> Result<Vec<(bool, f32)>> {
        // Before it is looked at, a cell is this many times likelier to belong to its column than not.
        const ODDS: f32 = 12.0;
        // The network's values for this many names stay in the cache.
        const BATCH: usize = 128;
        let count = self.classes.count();
        let within: Vec<f32> = (0..count).map(|other| f32::from(self.classes.is_within(other, class))).collect();
        // Each name that the class does not list, and whether another class does.
        let strangers: Vec<(usize, bool)> = (names.iter().map(|name| self.look_up(name)).enumerate())
            .filter(|(_, listed)| listed.iter().all(|&(other, _)| within[other] == 0.0))
            .map(|(name, listed)| (name, !listed.is_empty()))
            .collect();
        // Where the pack lists nearly all of a column, a name that it lacks is suspect for that alone.
        let unlisted = (strangers.len() as f32 + 0.5) / (names.len() as f32 + 1.0);
        let prior = ODDS * unlisted * count as f32 / within.iter().sum::<f32>().sqrt();
        let mut memberships = vec![(true, 1.0); names.len()];
        for batch in strangers.chunks(BATCH) {
            let spelt = self.spelt(batch.iter().map(|&(name, _)| &names[name]))?;
            for (&(name, is_elsewhere), spelt) in batch.iter().zip(spelt.rows()) {
                let spelt = dot(spelt.as_slice().expect("rows are contiguous"), &within);
                let odds = prior * spelt * if is_elsewhere { 0.3 } else { 1.0 };
                memberships[name] = (false, odds / (1.0 + odds));
            }
        }
        Ok(memberships)
    }
}

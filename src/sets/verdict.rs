//! From a column's evidence to one class, and how far to trust it.

use ndarray::ArrayView1;

use super::hierarchy::NO_CLASS;
use super::mixing::{Mixing, probability};
use super::recogniser::{Evidence, Opinions, Recogniser};
use crate::math::{softmax, top_k};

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
    pub fn memberships(&self, opinions: &Opinions, class: usize) -> Vec<(bool, f32)> {
        // Before it is looked at, a cell is this many times likelier to belong to its column than not.
        const ODDS: f32 = 12.0;
        let within: Vec<usize> =
            (0..self.classes.count()).filter(|&other| self.classes.is_within(other, class)).collect();
        let is_listed = |name: usize| opinions.listed[name].iter().any(|(other, _)| within.contains(other));
        let count = opinions.listed.len();
        // Where the pack lists nearly all of a column, a name that it lacks is suspect for that alone.
        let unlisted = ((0..count).filter(|&name| !is_listed(name)).count() as f32 + 0.5) / (count as f32 + 1.0);
        let membership = |name: usize| {
            let spelt: f32 = within.iter().map(|&class| opinions.spelt[(name, class)]).sum();
            let elsewhere = if opinions.listed[name].is_empty() { 1.0 } else { 0.3 };
            let odds = ODDS * unlisted * elsewhere * spelt * self.classes.count() as f32 / (within.len() as f32).sqrt();
            if is_listed(name) { (true, 1.0) } else { (false, odds / (1.0 + odds)) }
        };
        (0..count).map(membership).collect()
    }
}

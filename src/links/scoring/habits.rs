//! How the links of this job tend to look, learned from its confident pairs: how far each field agrees
//! (Fellegi and Sunter, 1969), which values go together, and which words one side likes to leave out.
//!
//! A pair is always judged by the others alone, so that it cannot vouch for itself.

use rustc_hash::FxHashMap;

use crate::links::evidence::cells::Agreement;
use crate::links::evidence::pair::{Share, measure};
use crate::links::job::Job;
use crate::links::prepare::corpus::hash_of;
use crate::parallel;

pub const HABIT_FEATURES: usize = 13;

type ByLevel = [f32; Agreement::COUNT - 1];

/// What links and near misses look like before a job says otherwise, worth `PRIOR_PAIRS` pairs.
const LINK_PRIOR: ByLevel = [0.5, 0.17, 0.12, 0.11, 0.06, 0.04];
const MISS_PRIOR: ByLevel = [0.1, 0.04, 0.06, 0.15, 0.25, 0.4];
const PRIOR_PAIRS: f32 = 4.0;
/// Only the leading fields are searched for values that go together.
const VALUE_FIELDS: usize = 12;

/// For each field, the weight of links and of near misses at each level of agreement.
pub struct LevelCounts(Vec<[ByLevel; 2]>);

impl LevelCounts {
    /// From each pair with its weights as a link and as a near miss.
    pub fn new(job: &Job, pairs: impl Iterator<Item = (usize, [f32; 2])>) -> Self {
        let mut counts =
            vec![[LINK_PRIOR, MISS_PRIOR].map(|prior| prior.map(|share| share * PRIOR_PAIRS)); job.fields.len()];
        for (pair, weights) in pairs {
            for (counts, &level) in counts.iter_mut().zip(job.evidence.levels.row(pair)) {
                if level != Agreement::Blank {
                    (0..2).for_each(|class| counts[class][level as usize] += weights[class]);
                }
            }
        }
        Self(counts)
    }

    /// The log ratio of the level's shares among links and near misses, and the log share of links that agree no
    /// better. `own` is what the pair itself added as a link.
    pub fn weigh(&self, field: usize, level: Agreement, own: f32) -> (f32, f32) {
        if level == Agreement::Blank {
            return (0.0, 0.0);
        }
        let ([links, misses], level) = (&self.0[field], level as usize);
        let share = |count: f32| (count - own).max(0.1) / (links.iter().sum::<f32>() - own).max(1.0);
        let among_misses = misses[level] / misses.iter().sum::<f32>();
        ((share(links[level]) / among_misses).ln(), share(links[level..].iter().sum()).ln())
    }
}

/// How often the values of one field occur on links, alone and together.
#[derive(Default)]
struct ValueCounts {
    alone: [FxHashMap<u64, f32>; 2],
    together: FxHashMap<[u64; 2], f32>,
    /// How well one value foretells the other on links.
    usual: f32,
}

impl ValueCounts {
    fn new(job: &Job, field: usize, links: &[(usize, f32)]) -> Self {
        let examples: Vec<_> =
            links.iter().filter_map(|&(pair, weight)| Some((values_of(job, pair, field)?, weight))).collect();
        let mut counts = Self::default();
        for &(values, weight) in &examples {
            (0..2).for_each(|side| *counts.alone[side].entry(values[side]).or_default() += weight);
            *counts.together.entry(values).or_default() += weight;
        }
        let mut usual = Share::default();
        for &(values, weight) in &examples {
            counts.association(values, weight).inspect(|&association| usual.add(weight, association));
        }
        Self { usual: usual.or(0.0), ..counts }
    }

    fn association(&self, values: [u64; 2], own: f32) -> Option<f32> {
        let count = |side: usize| self.alone[side].get(&values[side]).map_or(0.0, |count| count - own);
        let rarer = count(0).min(count(1));
        (rarer >= 2.0).then(|| (self.together.get(&values).map_or(0.0, |count| count - own) + 0.5) / (rarer + 1.0))
    }
}

pub struct Habits<'a> {
    job: &'a Job,
    levels: LevelCounts,
    values: Vec<(usize, ValueCounts)>,
    /// For each token, the weight of links whose key cells have it, and of those where it has no counterpart.
    tokens: Vec<[f32; 2]>,
    stray_rate: f32,
    /// For each field: of the pairs that are equal in it, the share whose keys are alike. A model number that often
    /// joins unlike names has been copied to the wrong rows.
    corroboration: Vec<f32>,
    /// How often the other fields agree where the keys alone suggest a link.
    support: f32,
}

impl<'a> Habits<'a> {
    /// From each candidate pair's probability, and its weight as an example of a link.
    pub fn learn(job: &'a Job, probabilities: &[f32], confidence: &[f32]) -> Self {
        let weights = (0..confidence.len()).map(|pair| (pair, [confidence[pair], (1.0 - probabilities[pair]).powi(2)]));
        let links: Vec<_> = confidence.iter().copied().enumerate().filter(|link| link.1 > 0.0).collect();
        let repeating = (0..job.fields.len().min(VALUE_FIELDS)).filter(|&field| job.fields[field].distinct_share < 0.5);
        let repeating: Vec<usize> = repeating.collect();
        let of_field = |at: usize| (repeating[at], ValueCounts::new(job, repeating[at], &links));
        let ((levels, (corroboration, support)), (tokens, values)) = parallel::join(
            || (LevelCounts::new(job, weights), corroboration_and_support(job, confidence)),
            || parallel::join(|| token_counts(job, &links), || parallel::map(0..repeating.len(), of_field)),
        );
        let [seen, stray] = tokens.iter().fold([2.0, 0.4], |sum, count| [sum[0] + count[0], sum[1] + count[1]]);
        Self { job, levels, values, tokens, stray_rate: stray / seen, corroboration, support }
    }

    /// The first is the sum of the fields' weights. `own` is the pair's weight as an example.
    pub fn features(&self, pair: usize, own: f32) -> [f32; HABIT_FEATURES] {
        let [mut sum, mut lowest, mut lowest_tail, mut tails] = [0.0f32; 4];
        for (field, &level) in self.job.evidence.levels.row(pair).iter().enumerate() {
            let (weight, tail) = self.levels.weigh(field, level, own);
            (sum, lowest, lowest_tail, tails) = (sum + weight, lowest.min(weight), lowest_tail.min(tail), tails + tail);
        }
        let key_tail = self.levels.weigh(0, self.job.evidence.levels[(pair, 0)], own).1;
        let mut oddest = 0.0f32;
        for (field, counts) in &self.values {
            if let Some(association) =
                values_of(self.job, pair, *field).and_then(|values| counts.association(values, own))
            {
                oddest = oddest.min(counts.usual * (association / counts.usual.max(0.01)).ln());
            }
        }
        let [mut most_surprising, mut surprise] = [0.0f32; 2];
        for token in strays_of(self.job, pair) {
            let [seen, stray] = self.tokens[token].map(|count| (count - own).max(0.0));
            let value = -((stray + 2.0 * self.stray_rate) / (seen + 2.0)).min(1.0).ln();
            (most_surprising, surprise) = (most_surprising.max(value), surprise + value);
        }
        let equal_fields = self
            .job
            .evidence
            .levels
            .row(pair)
            .into_iter()
            .enumerate()
            .skip(1)
            .filter(|field| *field.1 == Agreement::Equal);
        let doubts =
            equal_fields.map(|(field, _)| (1.0 - self.corroboration[field]) * self.job.fields[field].distinct_share);
        let doubt = doubts.fold(0.0, f32::max);
        let mean_tail = tails / (self.job.fields.len() as f32).sqrt();
        [
            sum.asinh(),
            lowest,
            lowest_tail,
            mean_tail,
            key_tail,
            oddest,
            most_surprising,
            surprise.ln_1p(),
            self.stray_rate,
            f32::from(surprise > 0.0),
            doubt,
            (1.0 - self.support) * (1.0 - self.job.evidence.measures[pair][measure::KEY]),
            self.support,
        ]
    }
}

fn corroboration_and_support(job: &Job, confidence: &[f32]) -> (Vec<f32>, f32) {
    let (mut corroboration, mut support) = (vec![Share::default(); job.fields.len()], Share::default());
    let rows = job.evidence.levels.rows().into_iter().enumerate();
    for (pair, levels) in rows.filter(|(_, levels)| levels[0] != Agreement::Blank) {
        let key = job.evidence.measures[pair][measure::KEY];
        for (field, &level) in levels.iter().enumerate().skip(1).filter(|field| *field.1 != Agreement::Blank) {
            corroboration[field].add(f32::from(level == Agreement::Equal), f32::from(key > 0.4));
            let weight = confidence[pair] * key * key * job.fields[field].weight;
            support.add(weight, f32::from(level <= Agreement::Similar));
        }
    }
    (corroboration.into_iter().map(|share| share.or(1.0)).collect(), support.or(0.5))
}

fn token_counts(job: &Job, links: &[(usize, f32)]) -> Vec<[f32; 2]> {
    let (mut counts, mut keys) = (vec![[0.0; 2]; job.corpus.lexicon.token_count()], Vec::new());
    for &(pair, weight) in links {
        keys.clear();
        (0..2).for_each(|side| keys.extend(cell_of(job, pair, 0, side).map(u64::from)));
        keys.sort_unstable();
        keys.dedup();
        keys.iter().for_each(|&token| counts[token as usize][0] += weight);
        strays_of(job, pair).for_each(|token| counts[token][1] += weight);
    }
    counts
}

fn cell_of(job: &Job, pair: usize, field: usize, side: usize) -> impl Iterator<Item = u32> + Clone {
    job.corpus.side(side).cells(job.records.row(job.evidence.pairs[pair][side]), &job.fields[field].columns[side])
}

fn strays_of(job: &Job, pair: usize) -> impl Iterator<Item = usize> {
    job.evidence.strays[pair].iter().flatten().map(|token| token.get() as usize - 1)
}

fn values_of(job: &Job, pair: usize, field: usize) -> Option<[u64; 2]> {
    let is_filled = job.evidence.levels[(pair, field)] != Agreement::Blank;
    is_filled.then(|| [0, 1].map(|side| hash_of(cell_of(job, pair, field, side))))
}

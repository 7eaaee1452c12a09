//! How each pair stands among its rivals, and how the whole job looks, as the first scorer judged them.

use crate::links::evidence::cells::Agreement;
use crate::links::evidence::graph::{Graph, Leaders, leaders, other_end};
use crate::links::evidence::pair::{Writer, measure};
use crate::links::job::Job;
use crate::links::order::sort_values;
use crate::links::prepare::chance::Chance;
use crate::math::sigmoid;
use crate::parallel;

pub const OF_JOB: usize = 16;
pub const OF_PAIR: usize = 6 + 8 + 2;
pub const LOGIT_LIMIT: f32 = 8.0;
/// Pairs below this logit are dropped, unless each record is the other's best.
const HOPELESS: f32 = -5.5;

/// The values of each record's best and second-best pair, sorted. Nearly all second-bests are wrong, so where bests
/// far outnumber them, bests are links: target-decoy estimation (Elias and Gygi, 2007), which needs no calibration.
struct Decoys([Vec<f32>; 2]);

impl Decoys {
    fn new(leaders: &[Leaders]) -> Self {
        Self([Leaders::best, Leaders::second].map(|rank| {
            let mut values: Vec<f32> = leaders.iter().filter_map(|&leaders| Some(rank(leaders)?.1)).collect();
            sort_values(&mut values);
            values
        }))
    }

    /// The log ratio of second-bests to bests at or above `value`, and the share of bests that are.
    fn standing(&self, value: f32) -> [f32; 2] {
        let [bests, seconds] =
            self.0.each_ref().map(|values| (values.len() - values.partition_point(|&other| other < value)) as f32);
        [((seconds + 0.5) / (bests + 1.0)).ln(), bests / self.0[0].len().max(1) as f32]
    }
}

/// The part of the second scorer's input that is the same each time it runs.
pub struct Standings<'a> {
    pub job: &'a Job,
    /// The first scorer's, for every candidate pair.
    pub logits: &'a [f32],
    pub probabilities: Vec<f32>,
    pub leaders: Vec<Leaders>,
    /// The candidate pairs still in the running, and their records.
    pub kept: Vec<usize>,
    pub kept_pairs: Vec<[u32; 2]>,
    /// For each kept pair, whether each of its records is the other's best.
    pub is_mutual: Vec<bool>,
    /// For each record, the sum of its pairs' probabilities.
    pub expected: Vec<f32>,
    /// For each kept pair, how free each of its records would be if every record had one partner.
    pub freedom: Vec<[f32; 2]>,
    /// For each side: its rate of extra partners, its linked share, and its size against the other's.
    pub sides: [[f32; 3]; 2],
    /// The records of the smaller side.
    pub size: f32,
    pub of_job: [f32; OF_JOB],
    /// For each kept pair: how it stands among decoys, against chance, and among shared neighbours.
    pub of_pairs: Vec<[f32; OF_PAIR]>,
}

impl<'a> Standings<'a> {
    pub fn new(job: &'a Job, logits: &'a [f32]) -> Self {
        let (records, pairs, measures) = (&job.records, &job.evidence.pairs, &job.evidence.measures);
        let probabilities: Vec<f32> = logits.iter().map(|&logit| sigmoid(logit)).collect();
        let has_key = |pair: usize| job.evidence.levels[(pair, 0)] != Agreement::Blank;
        let by_measures = || {
            parallel::both(|which| match which {
                0 => leaders(records.count(), pairs, |pair| measures[pair][measure::BASE]),
                _ => leaders(records.count(), pairs, |pair| f32::from(has_key(pair)) * measures[pair][measure::KEY]),
            })
        };
        let (by_logit, [by_base, by_key]) =
            parallel::join(|| leaders(records.count(), pairs, |pair| logits[pair]), by_measures);
        let leads = |pair: usize| pairs[pair].map(|record| by_logit[record as usize].is_led_by(pair));
        let is_mutual = |pair: usize| leads(pair) == [true; 2];
        let kept: Vec<usize> = (0..pairs.len()).filter(|&pair| logits[pair] > HOPELESS || is_mutual(pair)).collect();
        let kept_pairs: Vec<[u32; 2]> = kept.iter().map(|&pair| pairs[pair]).collect();

        let mut expected = vec![0.0; records.count()];
        let (mut mutual, mut linked, mut extra) = (0.0f32, 0.0, [0.0; 2]);
        for &pair in &kept {
            pairs[pair].iter().for_each(|&record| expected[record as usize] += probabilities[pair]);
            match leads(pair) {
                [true, true] => (mutual, linked) = (mutual + 1.0, linked + probabilities[pair]),
                [false, false] => {}
                [_, loses_left] => extra[usize::from(!loses_left)] += probabilities[pair],
            }
        }
        if job.corpus.is_single() {
            extra = [(extra[0] + extra[1]) / 2.0; 2];
        }
        let ranges = [0, job.corpus.sides.len() - 1].map(|side| records.of_side(side));
        let sizes = ranges.each_ref().map(|range| range.len().max(1) as f32);
        let sides = [0, 1].map(|side| {
            let share =
                by_logit[ranges[side].clone()].iter().filter_map(|best| best.best()).map(|best| sigmoid(best.1));
            [
                (extra[side] / (linked + 1.0)).sqrt(),
                share.sum::<f32>() / sizes[side],
                (sizes[side] / sizes[1 - side]).ln().asinh(),
            ]
        });

        let smaller = usize::from(sizes[1] < sizes[0]);
        let size = sizes[smaller];
        // These shares owe nothing to the first scorer, which may be timid on a kind of data that it has not seen.
        let clear_share = |leaders: &[Leaders], margin: f32| {
            let is_clear = |record: &usize| {
                leaders[*record].best().is_some_and(|(pair, own)| {
                    pairs[pair].iter().all(|&end| {
                        own - leaders[end as usize].rival_of(pair).map_or(0.2, |rival| rival.1.max(0.2)) > margin
                    })
                })
            };
            ranges[smaller].clone().filter(is_clear).count() as f32 / size
        };
        let rate = (linked + 0.1) / (size + 0.2);
        // Rows without a name can seldom be linked, which is no sign that the others have no partner.
        let named = [0, 1].map(|side| {
            let is_named = |&record: &usize| {
                job.corpus.side(side).cells(records.row(record as u32), &job.fields[0].columns[side]).next().is_some()
            };
            (ranges[side].clone().filter(is_named).count() as f32 / sizes[side]).max(0.1)
        });
        let named = named[0] * named[1];
        let chance = &job.evidence.chance;
        let [left, right] = chance.each_ref().map(|side| side.each_ref().map(Chance::excess));
        let excess = [left[0].max(left[1]), right[0].max(right[1])];
        let decoys =
            parallel::map(0..3, |at| Decoys::new(&[&by_logit, &by_base, &by_key][at][ranges[smaller].clone()]));
        let [few, some, many] = [0.02, 0.07, 0.25].map(|share| {
            let bests = decoys[0].0[0].iter().rev();
            bests.copied().nth((share * size) as usize).unwrap_or(HOPELESS).clamp(HOPELESS, LOGIT_LIMIT)
        });
        let of_job = [
            few,
            some,
            many,
            rate,
            rate.ln(),
            (rate / named).min(1.0).ln(),
            mutual / size,
            clear_share(&by_base, 0.1).sqrt(),
            clear_share(&by_base, 0.25).sqrt(),
            (clear_share(&by_key, 0.2) / named).min(1.0).sqrt(),
            linked.min(300.0).ln_1p(),
            excess[0].min(excess[1]).sqrt(),
            excess[0].max(excess[1]).sqrt(),
            left[1].max(right[1]).sqrt(),
            chance[0][0].scale.min(chance[1][0].scale),
            named,
        ];
        let mut standings = Self {
            job,
            freedom: Vec::new(),
            is_mutual: kept.iter().map(|&pair| is_mutual(pair)).collect(),
            logits,
            probabilities,
            leaders: by_logit,
            kept,
            kept_pairs,
            expected,
            sides,
            size,
            of_job,
            of_pairs: Vec::new(),
        };
        let graph = job.corpus.is_single().then(|| Graph::new(records.count(), &standings.kept_pairs));
        let kept_logits: Vec<f32> = standings.kept.iter().map(|&pair| logits[pair]).collect();
        (standings.freedom, standings.of_pairs) = parallel::join(
            || freedom(records.count(), &standings.kept_pairs, &kept_logits),
            || parallel::map(0..standings.kept.len(), |at| standings.of_pair(at, &decoys, graph.as_ref())),
        );
        standings
    }

    fn of_pair(&self, at: usize, decoys: &[Decoys], graph: Option<&Graph>) -> [f32; OF_PAIR] {
        let (pair, evidence, mut row) = (self.kept[at], &self.job.evidence, [0.0; OF_PAIR]);
        let (own, mut writer) = (&evidence.measures[pair], Writer::new(&mut row));
        for (decoys, value) in decoys.iter().zip([self.logits[pair], own[measure::BASE], own[measure::KEY]]) {
            writer.put(&decoys.standing(value));
        }
        for (index, measure) in [measure::COSINE, measure::MATCHED_SHARE].into_iter().enumerate() {
            writer.put_unordered(evidence.chance.each_ref().map(|side| side[index].log_ratios(own[measure])));
        }
        writer.put(&graph.map_or([0.0; 2], |graph| self.shared_neighbours(at, graph)));
        writer.finish();
        row
    }

    /// Within one table: how many other records are duplicates of both, and what share of their duplicates that is.
    fn shared_neighbours(&self, at: usize, graph: &Graph) -> [f32; 2] {
        let ends = self.kept_pairs[at];
        let neighbours = |record: u32| {
            let pairs = graph.pairs_of(record).map(|at| self.kept[at]);
            pairs.map(move |pair| (other_end(self.job.evidence.pairs[pair], record), self.probabilities[pair]))
        };
        // Both lists ascend, since the pairs do.
        let mut others = neighbours(ends[1]).peekable();
        let mut shared = 0.0;
        for (record, probability) in neighbours(ends[0]) {
            while others.next_if(|other| other.0 < record).is_some() {}
            shared += others.next_if(|other| other.0 == record).map_or(0.0, |other| other.1 * probability);
        }
        let fewer =
            self.expected[ends[0] as usize].min(self.expected[ends[1] as usize]) - self.probabilities[self.kept[at]];
        [shared.ln_1p(), shared / (fewer.max(0.0) + 0.5)]
    }
}

/// Belief propagation for matchings (Bayati, Shah and Sharma, 2008): a rival that has a better partner is no threat.
fn freedom(records: usize, pairs: &[[u32; 2]], logits: &[f32]) -> Vec<[f32; 2]> {
    let odds: Vec<f64> = logits.iter().map(|&logit| f64::from(logit.min(12.0)).exp()).collect();
    let mut freedom = vec![[1.0f64; 2]; pairs.len()];
    for _ in 0..8 {
        let mut claims = vec![1.0; records];
        for ((ends, odds), free) in pairs.iter().zip(&odds).zip(&freedom) {
            (0..2).for_each(|side| claims[ends[side] as usize] += odds * free[1 - side]);
        }
        for ((ends, odds), free) in pairs.iter().zip(&odds).zip(&mut freedom) {
            *free = [0, 1].map(|side| (claims[ends[side] as usize] - odds * free[1 - side]).max(1.0).recip());
        }
    }
    freedom.into_iter().map(|free| free.map(|free| free as f32)).collect()
}

#[cfg(test)]
mod tests {
    use super::freedom;

    #[test]
    fn freedom_gives_the_exact_marginals_of_a_chain() {
        let logits = [2.0f32, 1.0, 3.0];
        let [a, b, c] = logits.map(f32::exp);
        let all_matchings = 1.0 + a + b + c + a * c;
        let free = freedom(4, &[[0, 2], [1, 2], [1, 3]], &logits);
        for (pair, with_pair) in [a + a * c, b, c + a * c].into_iter().enumerate() {
            let odds = logits[pair].exp() * free[pair][0] * free[pair][1];
            assert!((odds / (1.0 + odds) - with_pair / all_matchings).abs() < 1e-5);
        }
    }
}

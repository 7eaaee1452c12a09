//! The second scorer's input: each pair seen beside its rivals and the whole job, as the first scorer judged them.

use std::ops::Range;

use ndarray::Array2;

use super::habits::{HABIT_FEATURES, Habits};
use crate::links::evidence::cells::Agreement;
use crate::links::evidence::graph::{Graph, Leaders, leaders, other_end};
use crate::links::evidence::pair::{Share, Writer, measure};
use crate::links::evidence::rivals::FIRST_FEATURES;
use crate::links::job::Job;
use crate::links::prepare::chance::Chance;
use crate::math::sigmoid;
use crate::parallel;

const PER_RECORD: usize = 10;
const WHOLE: usize = 20;
const STANDINGS: [usize; 4] = [measure::BASE, measure::COSINE, measure::FIELD_MEAN, measure::KEY];
pub const SECOND_FEATURES: usize =
    FIRST_FEATURES + 1 + 2 * PER_RECORD + HABIT_FEATURES + WHOLE + 3 * STANDINGS.len() + 6 + 8 + 2;
/// Pairs below this logit are dropped, unless each record is the other's best.
const HOPELESS: f32 = -5.5;
const LOGIT_LIMIT: f32 = 8.0;

/// The values of each record's best and second-best pair, sorted. Nearly all second-bests are wrong, so where bests
/// far outnumber them, bests are links: target-decoy estimation (Elias and Gygi, 2007), which needs no calibration.
struct Decoys([Vec<f32>; 2]);

impl Decoys {
    fn new(leaders: &[Leaders]) -> Self {
        Self([Leaders::best, Leaders::second].map(|rank| {
            let mut values: Vec<f32> = leaders.iter().filter_map(|&leaders| Some(rank(leaders)?.1)).collect();
            values.sort_unstable_by(f32::total_cmp);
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

pub struct Context<'a> {
    job: &'a Job,
    /// The candidate pairs still in the running.
    pub kept: Vec<usize>,
    logits: &'a [f32],
    probabilities: Vec<f32>,
    leaders: Vec<Leaders>,
    /// For each record, the sum of its pairs' probabilities.
    expected: Vec<f32>,
    /// For each pair, how free each of its records would be if every record had one partner.
    freedom: Vec<[f32; 2]>,
    habits: Vec<[f32; HABIT_FEATURES]>,
    by_fields: Vec<Leaders>,
    graph: Graph,
    /// For each side: its rate of extra partners, its linked share, and its size against the other's.
    sides: [[f32; 3]; 2],
    whole: [f32; WHOLE],
    /// The mean and deviation of each of `STANDINGS` among confident pairs.
    typical: [[f32; 2]; STANDINGS.len()],
    decoys: [Decoys; 3],
}

impl<'a> Context<'a> {
    /// `logits` are the first scorer's. `beliefs` are the best logits so far, and choose the examples of links.
    pub fn new(job: &'a Job, logits: &'a [f32], beliefs: &[f32]) -> Self {
        let (records, pairs, features) = (&job.records, &job.evidence.pairs, &job.evidence.features);
        let probabilities: Vec<f32> = logits.iter().map(|&logit| sigmoid(logit)).collect();
        let by_logit = leaders(records.count(), pairs, |pair| logits[pair]);
        let by_base = leaders(records.count(), pairs, |pair| features[(pair, measure::BASE)]);
        let has_key = |pair: usize| job.evidence.levels[(pair, 0)] != Agreement::Blank;
        let by_key = leaders(records.count(), pairs, |pair| f32::from(has_key(pair)) * features[(pair, measure::KEY)]);
        let leads = |pair: usize| pairs[pair].map(|record| by_logit[record as usize].is_led_by(pair));
        let is_mutual = |pair: usize| leads(pair) == [true; 2];
        let kept: Vec<usize> = (0..pairs.len()).filter(|&pair| logits[pair] > HOPELESS || is_mutual(pair)).collect();
        let is_example = |pair: usize| is_mutual(pair) || (job.corpus.is_single() && logits[pair] > 0.0);
        let confidence: Vec<f32> =
            (0..pairs.len()).map(|pair| f32::from(is_example(pair)) * sigmoid(beliefs[pair]).powi(2)).collect();

        let learned = Habits::learn(job, &probabilities, &confidence);
        let habits = parallel::map(0..kept.len(), |at| learned.features(kept[at], confidence[kept[at]]));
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
        let of_smaller = |leaders: &'_ [Leaders]| Decoys::new(&leaders[ranges[smaller].clone()]);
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
        let by_logits = of_smaller(&by_logit);
        let [few, some, many] = [0.02, 0.07, 0.25].map(|share| {
            let bests = by_logits.0[0].iter().rev();
            bests.copied().nth((share * size) as usize).unwrap_or(HOPELESS).clamp(HOPELESS, LOGIT_LIMIT)
        });
        // A job that overlaps has a core of sure links. In one that does not, the best pairs are all lukewarm.
        let is_revised = f32::from(beliefs != logits);
        let believed =
            |least: f32| kept.iter().filter(|&&pair| beliefs[pair] > least && is_mutual(pair)).count() as f32;
        let sure_share = (believed(2.0) + 0.5) / (believed(0.0) + 1.0);
        let whole = [
            is_revised,
            is_revised * (sure_share.sqrt() - 0.7),
            is_revised * (((believed(2.0) + 0.5) / (size + 1.0)).ln().max(-6.0) + 2.0),
            is_revised * (((believed(0.0) + 0.5) / (size + 1.0)).ln().max(-6.0) + 2.0),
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
        let typical = STANDINGS.map(|measure| {
            let [mut mean, mut square] = [Share::default(); 2];
            for &pair in &kept {
                mean.add(confidence[pair], features[(pair, measure)]);
                square.add(confidence[pair], features[(pair, measure)].powi(2));
            }
            mean.add(0.5, 0.8);
            square.add(0.5, 0.68);
            [mean.or(0.0), (square.or(0.0) - mean.or(0.0).powi(2)).max(0.0).sqrt() + 0.02]
        });
        Self {
            job,
            freedom: freedom(records.count(), &kept_pairs, &kept.iter().map(|&pair| logits[pair]).collect::<Vec<_>>()),
            by_fields: leaders(records.count(), &kept_pairs, |at| habits[at][0]),
            graph: Graph::new(records.count(), &kept_pairs),
            decoys: [by_logits, of_smaller(&by_base), of_smaller(&by_key)],
            leaders: by_logit,
            kept,
            logits,
            probabilities,
            expected,
            habits,
            sides,
            whole,
            typical,
        }
    }

    /// A row for each of these places in `kept`.
    pub fn features(&self, places: Range<usize>) -> Array2<f32> {
        let mut rows = vec![0.0; places.len() * SECOND_FEATURES];
        rows.chunks_mut(SECOND_FEATURES).zip(places.clone()).for_each(|(row, at)| self.write(at, Writer::new(row)));
        Array2::from_shape_vec((places.len(), SECOND_FEATURES), rows).expect("a row for each pair")
    }

    fn write(&self, at: usize, mut writer: Writer) {
        let pair = self.kept[at];
        let first = self.job.evidence.features.row(pair).to_slice().expect("rows are contiguous");
        let clip = |logit: f32| logit.clamp(-LOGIT_LIMIT, LOGIT_LIMIT);
        let logit = clip(self.logits[pair]);
        writer.put(first);
        writer.put(&[logit]);
        let [a, b] = [0, 1].map(|side| {
            let record = self.job.evidence.pairs[pair][side] as usize;
            let rival = self.leaders[record].rival_of(pair).map_or(-LOGIT_LIMIT, |rival| rival.1);
            let by_fields = self.by_fields[record].rival_of(at).map_or(2.0, |rival| self.habits[at][0] - rival.1);
            let rivals = (self.expected[record] - self.probabilities[pair]).max(0.0);
            let [extra, linked, size] = self.sides[side];
            let margin = self.logits[pair] - rival;
            [
                margin.asinh(),
                clip(rival),
                f32::from(margin > 0.0),
                rivals.ln_1p(),
                self.freedom[at][side].ln().max(-8.0),
                by_fields.clamp(-2.0, 2.0),
                extra,
                linked,
                size,
                extra * f32::from(margin <= 0.0),
            ]
        });
        (if a <= b { [a, b] } else { [b, a] }).iter().for_each(|block: &[f32; PER_RECORD]| writer.put(block));
        writer.put(&self.habits[at]);
        writer.put(&self.whole);
        for (measure, [mean, deviation]) in STANDINGS.into_iter().zip(self.typical) {
            writer.put(&[mean, deviation, ((first[measure] - mean) / deviation).asinh()]);
        }
        writer.put(&self.decoys[0].standing(self.logits[pair]));
        writer.put(&self.decoys[1].standing(first[measure::BASE]));
        writer.put(&self.decoys[2].standing(first[measure::KEY]));
        for (index, measure) in [measure::COSINE, measure::MATCHED_SHARE].into_iter().enumerate() {
            writer
                .put_unordered(self.job.evidence.chance.each_ref().map(|side| side[index].log_ratios(first[measure])));
        }
        writer.put(&self.shared_neighbours(at));
        writer.finish();
    }

    /// Within one table: how many other records are duplicates of both, and what share of their duplicates that is.
    fn shared_neighbours(&self, at: usize) -> [f32; 2] {
        if !self.job.corpus.is_single() {
            return [0.0; 2];
        }
        let ends = self.job.evidence.pairs[self.kept[at]];
        let neighbours = |record: u32| {
            let pairs = self.graph.pairs_of(record).map(|at| self.kept[at]);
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

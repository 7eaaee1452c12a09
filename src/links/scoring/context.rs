//! The second scorer's input: each pair's standings, and what the pairs believed in so far say of the job's habits.

use std::ops::Range;

use ndarray::Array2;

use super::habits::{HABIT_FEATURES, Habits};
use super::scorer::TrainedStage;
use super::standings::{LOGIT_LIMIT, OF_JOB, OF_PAIR, Standings};
use crate::links::evidence::graph::{Leaders, leaders};
use crate::links::evidence::pair::{Share, Writer, measure};
use crate::links::evidence::rivals::FIRST_FEATURES;
use crate::math::sigmoid;
use crate::{Result, parallel};

const PER_RECORD: usize = 10;
const OF_BELIEFS: usize = 4;
const TYPICAL: [usize; 4] = [measure::BASE, measure::COSINE, measure::FIELD_MEAN, measure::KEY];
pub const SECOND_FEATURES: usize =
    FIRST_FEATURES + 1 + 2 * PER_RECORD + HABIT_FEATURES + OF_BELIEFS + OF_JOB + 3 * TYPICAL.len() + OF_PAIR;
const PAIRS_PER_BATCH: usize = 256;

pub struct Context<'a> {
    standings: &'a Standings<'a>,
    habits: Vec<[f32; HABIT_FEATURES]>,
    by_fields: Vec<Leaders>,
    of_beliefs: [f32; OF_BELIEFS],
    /// The mean and deviation of each of `TYPICAL` among confident pairs.
    typical: [[f32; 2]; TYPICAL.len()],
}

impl<'a> Context<'a> {
    /// `beliefs` are the best logits so far, and choose the examples of links.
    pub fn new(standings: &'a Standings, beliefs: &[f32]) -> Self {
        let &Standings { job, logits, ref kept, ref is_mutual, size, .. } = standings;
        let mut confidence = vec![0.0; logits.len()];
        for (&pair, &is_mutual) in kept.iter().zip(is_mutual) {
            if is_mutual || (job.corpus.is_single() && logits[pair] > 0.0) {
                confidence[pair] = sigmoid(beliefs[pair]).powi(2);
            }
        }
        let learned = Habits::learn(job, &standings.probabilities, &confidence);
        let habits = parallel::map(0..kept.len(), |at| learned.features(kept[at], confidence[kept[at]]));

        // A job that overlaps has a core of sure links. In one that does not, the best pairs are all lukewarm.
        let is_revised = f32::from(beliefs != logits);
        let [likely, sure] = [0.0, 2.0].map(|least| {
            kept.iter().zip(is_mutual).filter(|&(&pair, &is_mutual)| is_mutual && beliefs[pair] > least).count() as f32
        });
        let log_share = |count: f32| ((count + 0.5) / (size + 1.0)).ln().max(-6.0) + 2.0;
        let of_beliefs = [1.0, ((sure + 0.5) / (likely + 1.0)).sqrt() - 0.7, log_share(sure), log_share(likely)];
        let typical = TYPICAL.map(|measure| {
            let [mut mean, mut square] = [Share::default(); 2];
            for &pair in kept {
                let value = job.evidence.measures[pair][measure];
                mean.add(confidence[pair], value);
                square.add(confidence[pair], value.powi(2));
            }
            mean.add(0.5, 0.8);
            square.add(0.5, 0.68);
            [mean.or(0.0), (square.or(0.0) - mean.or(0.0).powi(2)).max(0.0).sqrt() + 0.02]
        });
        let by_fields = leaders(job.records.count(), &standings.kept_pairs, |at| habits[at][0]);
        Self { standings, habits, by_fields, of_beliefs: of_beliefs.map(|value| is_revised * value), typical }
    }

    /// Replaces the `beliefs` of the pairs in the running by the second scorer's logits.
    pub fn revise(standings: &Standings, second: &TrainedStage, beliefs: &mut [f32]) -> Result<()> {
        let context = Context::new(standings, beliefs);
        let batches = parallel::map_blocks(
            standings.kept.len(),
            PAIRS_PER_BATCH,
            || (),
            |(), places| second.batch_logits(context.features(places)),
        );
        let revised = batches.into_iter().collect::<Result<Vec<_>>>()?;
        standings.kept.iter().zip(revised.iter().flatten()).for_each(|(&pair, &logit)| beliefs[pair] = logit);
        Ok(())
    }

    /// A row for each of these places among the kept pairs.
    pub fn features(&self, places: Range<usize>) -> Array2<f32> {
        let mut rows = vec![0.0; places.len() * SECOND_FEATURES];
        rows.chunks_mut(SECOND_FEATURES).zip(places.clone()).for_each(|(row, at)| self.write(at, Writer::new(row)));
        Array2::from_shape_vec((places.len(), SECOND_FEATURES), rows).expect("a row for each pair")
    }

    fn write(&self, at: usize, mut writer: Writer) {
        let standings = self.standings;
        let pair = standings.kept[at];
        let (first, logit) =
            (standings.job.features().row(pair).to_slice().expect("rows are contiguous"), standings.logits[pair]);
        let clip = |logit: f32| logit.clamp(-LOGIT_LIMIT, LOGIT_LIMIT);
        writer.put(first);
        writer.put(&[clip(logit)]);
        let [a, b] = [0, 1].map(|side| {
            let record = standings.kept_pairs[at][side] as usize;
            let rival = standings.leaders[record].rival_of(pair).map_or(-LOGIT_LIMIT, |rival| rival.1);
            let by_fields = self.by_fields[record].rival_of(at).map_or(2.0, |rival| self.habits[at][0] - rival.1);
            let rivals = (standings.expected[record] - standings.probabilities[pair]).max(0.0);
            let [extra, linked, size] = standings.sides[side];
            let margin = logit - rival;
            [
                asinh(margin),
                clip(rival),
                f32::from(margin > 0.0),
                rivals.ln_1p(),
                standings.freedom[at][side].ln().max(-8.0),
                by_fields.clamp(-2.0, 2.0),
                extra,
                linked,
                size,
                extra * f32::from(margin <= 0.0),
            ]
        });
        (if a <= b { [a, b] } else { [b, a] }).iter().for_each(|block: &[f32; PER_RECORD]| writer.put(block));
        writer.put(&self.habits[at]);
        writer.put(&self.of_beliefs);
        writer.put(&standings.of_job);
        for (measure, [mean, deviation]) in TYPICAL.into_iter().zip(self.typical) {
            writer.put(&[mean, deviation, asinh((first[measure] - mean) / deviation)]);
        }
        writer.put(&standings.of_pairs[at]);
        writer.finish();
    }
}

/// The standard one takes three times as long, to be exact at sizes that features never have.
fn asinh(value: f32) -> f32 {
    (value.abs() + (value * value + 1.0).sqrt()).ln().copysign(value)
}

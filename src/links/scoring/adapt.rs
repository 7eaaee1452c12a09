//! Scores a job, and adapts the scores to it: first to its own confident pairs, then to the user's answers.

use ndarray::{Array1, Array2, Axis, s};

use super::regression;
use super::scorer::Scorer;
use crate::Result;
use crate::links::evidence::cells::Agreement;
use crate::links::evidence::pair::measure;
use crate::links::evidence::rivals::FIRST_FEATURES;
use crate::links::job::Job;
use crate::links::prepare::corpus::spread;
use crate::math::{dot, sigmoid};

/// The leading fields get weights of their own for each level of agreement.
const OWN_FIELDS: usize = 10;
const PAIRS_PER_BATCH: usize = 2048;
const SELF_TRAINING_PAIRS: usize = 1000;
const FEWEST_EXAMPLES: usize = 20;
/// Records with the very same words have at least this logit, however little the tables overlap.
const IDENTICAL: f32 = 2.2;

/// The pairs of records that may be links.
pub struct Scores {
    /// Ascending places among the job's candidates.
    pub kept: Vec<usize>,
    pub logits: Vec<f32>,
    /// What a correction sees of each pair: 1, its logit, its standardised features, and its fields' levels.
    inputs: Array2<f32>,
    /// The places of the pairs whose records have the very same words.
    identical: Vec<usize>,
}

/// How many weights a correction has in a job with this many fields.
pub fn correction_size(fields: usize) -> usize {
    2 + FIRST_FEATURES + fields.min(OWN_FIELDS) * Agreement::COUNT
}

impl Scores {
    pub fn new(job: &Job, scorer: &Scorer) -> Result<Self> {
        let first = scorer.first.logits(job.features().view())?;
        // Twice, because the first scorer's confident pairs include near twins, which blur the job's habits.
        let mut beliefs = first.clone();
        job.rescore(&scorer.second, &first, &mut beliefs)?;
        let kept = job.rescore(&scorer.second, &first, &mut beliefs)?;
        let (count, logits) = (kept.len(), kept.iter().map(|&pair| beliefs[pair]).collect());

        let mut inputs = Array2::zeros((count, correction_size(job.fields.len())));
        for (pairs, mut rows) in kept.chunks(PAIRS_PER_BATCH).zip(inputs.axis_chunks_iter_mut(Axis(0), PAIRS_PER_BATCH))
        {
            let features = scorer.first.scaling.apply(job.features().select(Axis(0), pairs).view());
            rows.slice_mut(s![.., 2..2 + FIRST_FEATURES]).assign(&features);
            for (&pair, mut row) in pairs.iter().zip(rows.rows_mut()) {
                row[0] = 1.0;
                for (field, &level) in job.evidence.levels.row(pair).iter().take(OWN_FIELDS).enumerate() {
                    row[correction_size(field) + level as usize] = 2.0;
                }
            }
        }
        let identical = (0..count).filter(|&at| job.features()[(kept[at], measure::BASE)] > 0.999).collect();
        let mut scores = Self { kept, logits, inputs, identical };
        scores.self_train();
        scores.identical.iter().for_each(|&at| scores.logits[at] = scores.logits[at].max(IDENTICAL));
        scores
            .inputs
            .column_mut(1)
            .assign(&scores.logits.iter().map(|logit| logit.clamp(-8.0, 8.0) / 2.0).collect::<Array1<f32>>());
        Ok(scores)
    }

    /// Lets a linear model of the confident pairs reorder the others. The expected number of links must not change,
    /// or the scorers' bias would feed on itself.
    fn self_train(&mut self) {
        let examples = |sign: f32| {
            let sure: Vec<usize> = (0..self.logits.len()).filter(|&at| sign * self.logits[at] > 1.4).collect();
            spread(sure.len(), SELF_TRAINING_PAIRS).map(|at| sure[at]).collect::<Vec<_>>()
        };
        let examples = [examples(1.0), examples(-1.0)];
        if examples.iter().any(|examples| examples.len() < FEWEST_EXAMPLES) {
            return;
        }
        let examples = examples.concat();
        let labels: Array1<f32> = examples.iter().map(|&at| f32::from(self.logits[at] > 0.0)).collect();
        let penalties = Array1::from_elem(self.inputs.ncols(), 6.0);
        let weights =
            regression::fit(&self.inputs.select(Axis(0), &examples), &Array1::zeros(labels.len()), &labels, &penalties);

        let expected =
            |logits: &[f32], shift: f32| logits.iter().map(|logit| f64::from(sigmoid(logit + shift))).sum::<f64>();
        let wanted = expected(&self.logits, 0.0);
        let blended: Vec<f32> =
            self.logits.iter().zip(self.products(&weights)).map(|(old, new)| 0.65 * old + 0.35 * new).collect();
        let (mut low, mut high) = (-8.0, 8.0);
        for _ in 0..14 {
            let middle = (low + high) / 2.0;
            *(if expected(&blended, middle) < wanted { &mut low } else { &mut high }) = middle;
        }
        self.logits = blended.iter().map(|logit| logit + low).collect();
    }

    fn products<'a>(&'a self, weights: &'a Array1<f32>) -> impl Iterator<Item = f32> + 'a {
        let weights = weights.as_slice().expect("a vector is contiguous");
        self.inputs.as_slice().expect("standard layout").chunks_exact(weights.len()).map(move |row| dot(row, weights))
    }

    /// The correction that `answers` (places in `kept`, and whether they are links) make of an `earlier` one.
    pub fn correction(&self, earlier: &Array1<f32>, answers: &[(usize, bool)]) -> Array1<f32> {
        if answers.is_empty() {
            return earlier.clone();
        }
        let (places, labels): (Vec<usize>, Vec<f32>) = answers.iter().map(|&(at, same)| (at, f32::from(same))).unzip();
        let inputs = self.inputs.select(Axis(0), &places);
        let offsets = inputs.dot(earlier) + places.iter().map(|&at| self.logits[at]).collect::<Array1<f32>>();
        // The intercept and the slope may move most freely: they fix a scorer that is too timid or too bold.
        let penalties = Array1::from_shape_fn(earlier.len(), |at| *[2.0, 6.0].get(at).unwrap_or(&15.0));
        earlier + regression::fit(&inputs, &offsets, &labels.into(), &penalties)
    }

    /// Only `answers` that part identical records can cast doubt on other identical ones.
    pub fn probabilities(&self, correction: &Array1<f32>, answers: &[(usize, bool)]) -> Vec<f32> {
        let mut logits: Vec<f32> =
            self.logits.iter().zip(self.products(correction)).map(|(logit, change)| logit + change).collect();
        if answers.iter().all(|(at, same)| *same || self.identical.binary_search(at).is_err()) {
            self.identical.iter().for_each(|&at| logits[at] = logits[at].max(IDENTICAL));
        }
        logits.into_iter().map(sigmoid).collect()
    }
}

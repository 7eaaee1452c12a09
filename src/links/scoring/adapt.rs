//! Scores a job, and adapts the scores to it: first to its own confident pairs, then to the user's answers.

use ndarray::{Array1, Array2};

use super::context::Context;
use super::regression;
use super::scorer::Scorer;
use super::standings::Standings;
use crate::links::evidence::cells::Agreement;
use crate::links::evidence::pair::measure;
use crate::links::evidence::rivals::FIRST_FEATURES;
use crate::links::job::Job;
use crate::links::prepare::corpus::spread;
use crate::math::{dot, sigmoid};
use crate::{Progress, Result, parallel};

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
    /// What a correction sees of each pair, after a constant: its logit, its standardised features, and the levels of
    /// its leading fields. The logits are left at zero while self-training.
    slopes: Vec<f32>,
    features: Vec<f32>,
    levels: Array2<Agreement>,
    /// The places of the pairs whose records have the very same words.
    identical: Vec<usize>,
}

/// How many weights a correction has in a job with this many fields.
pub fn correction_size(fields: usize) -> usize {
    2 + FIRST_FEATURES + fields.min(OWN_FIELDS) * Agreement::COUNT
}

impl Scores {
    /// Takes the job's features, and keeps those of the pairs that may be links.
    pub fn new(job: &mut Job, scorer: &Scorer, progress: Progress) -> Result<Self> {
        const STAGE: &str = "Scoring the pairs";
        progress.report(STAGE, 0.0);
        let first = scorer.first.logits(job.features().view())?;
        let (standings, mut beliefs) = (Standings::new(job, &first), first.clone());
        // Twice, because the first scorer's confident pairs include near twins, which blur the job's habits.
        for done in [0.3, 0.6] {
            progress.report(STAGE, done);
            Context::revise(&standings, &scorer.second, &mut beliefs)?;
        }
        let Standings { kept, .. } = standings;
        progress.report(STAGE, 0.9);

        let evidence = &mut job.evidence;
        let mut features = std::mem::take(&mut evidence.features).into_raw_vec_and_offset().0;
        for (at, &pair) in kept.iter().enumerate() {
            features.copy_within(pair * FIRST_FEATURES..(pair + 1) * FIRST_FEATURES, at * FIRST_FEATURES);
        }
        features.truncate(kept.len() * FIRST_FEATURES);
        features.shrink_to_fit();
        let scale = |(): &mut (), _, rows: &mut [f32]| scorer.first.scaling.apply_in_place(rows);
        parallel::map_chunks(&mut features, PAIRS_PER_BATCH * FIRST_FEATURES, || (), scale);
        let own_fields = job.fields.len().min(OWN_FIELDS);
        let mut scores = Self {
            logits: kept.iter().map(|&pair| beliefs[pair]).collect(),
            slopes: vec![0.0; kept.len()],
            features,
            levels: Array2::from_shape_fn((kept.len(), own_fields), |(at, field)| evidence.levels[(kept[at], field)]),
            identical: (0..kept.len()).filter(|&at| evidence.measures[kept[at]][measure::BASE] > 0.999).collect(),
            kept,
        };
        scores.self_train();
        scores.identical.iter().for_each(|&at| scores.logits[at] = scores.logits[at].max(IDENTICAL));
        scores.slopes = scores.logits.iter().map(|logit| logit.clamp(-8.0, 8.0) / 2.0).collect();
        Ok(scores)
    }

    /// A pair's standardised features, and its other inputs that are not zero, with their places in a correction.
    fn input(&self, at: usize) -> (&[f32], impl Iterator<Item = (usize, f32)>) {
        let levels = self.levels.row(at).into_iter().enumerate();
        let levels = levels.map(|(field, &level)| (correction_size(field) + level as usize, 2.0));
        (
            &self.features[at * FIRST_FEATURES..][..FIRST_FEATURES],
            [(0, 1.0), (1, self.slopes[at])].into_iter().chain(levels),
        )
    }

    fn inputs(&self, places: &[usize]) -> Array2<f32> {
        let mut inputs = Array2::zeros((places.len(), correction_size(self.levels.ncols())));
        for (row, &at) in inputs.rows_mut().into_iter().zip(places) {
            let (row, (features, others)) = (row.into_slice().expect("rows are contiguous"), self.input(at));
            row[2..][..FIRST_FEATURES].copy_from_slice(features);
            others.for_each(|(place, value)| row[place] = value);
        }
        inputs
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
        let inputs = self.inputs(&examples);
        let penalties = Array1::from_elem(inputs.ncols(), 6.0);
        let weights = regression::fit(&inputs, &Array1::zeros(labels.len()), &labels, &penalties);

        // A sigmoid is odds / (1 + odds), and a shift multiplies all odds alike, so each `exp` is needed only once.
        let odds = |logits: &[f32]| logits.iter().map(|logit| logit.clamp(-30.0, 30.0).exp()).collect::<Vec<_>>();
        let expected = |odds: &[f32], shift: f32| {
            let factor = shift.exp();
            odds.iter().map(|odds| f64::from(odds * factor / (1.0 + odds * factor))).sum::<f64>()
        };
        let wanted = expected(&odds(&self.logits), 0.0);
        let blended: Vec<f32> =
            self.logits.iter().zip(self.products(&weights)).map(|(old, new)| 0.65 * old + 0.35 * new).collect();
        let (blended_odds, mut low, mut high) = (odds(&blended), -8.0, 8.0);
        for _ in 0..14 {
            let middle = (low + high) / 2.0;
            *(if expected(&blended_odds, middle) < wanted { &mut low } else { &mut high }) = middle;
        }
        self.logits = blended.iter().map(|logit| logit + low).collect();
    }

    fn products(&self, weights: &Array1<f32>) -> Vec<f32> {
        let weights = weights.as_slice().expect("a vector is contiguous");
        if weights.iter().all(|&weight| weight == 0.0) {
            return vec![0.0; self.kept.len()];
        }
        parallel::map(0..self.kept.len(), |at| {
            let (features, others) = self.input(at);
            dot(features, &weights[2..]) + others.map(|(place, value)| weights[place] * value).sum::<f32>()
        })
    }

    /// The correction that `answers` (places in `kept`, and whether they are links) make of an `earlier` one.
    pub fn correction(&self, earlier: &Array1<f32>, answers: &[(usize, bool)]) -> Array1<f32> {
        if answers.is_empty() {
            return earlier.clone();
        }
        let (places, labels): (Vec<usize>, Vec<f32>) = answers.iter().map(|&(at, same)| (at, f32::from(same))).unzip();
        let inputs = self.inputs(&places);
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

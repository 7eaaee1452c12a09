//! Trains the two scorers on real, resampled and synthetic jobs.

use anyhow::{Context, Result};
use candle_core::{Device, Tensor};
use crossmatch::Progress;
use crossmatch::links::Scorer;
use crossmatch::links::training::{Job, Scaling, Stage, TrainedStage};
use crossmatch::math::{Rng, add_scaled, seeded, sigmoid};
use ndarray::{ArrayView1, ArrayView2, Axis};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::case::{Case, DEDUPE_SETS, LINKING_SETS, in_runs};
use super::sources::{self, Names};
use super::synthetic::{resampled, size, synthetic};
use crate::training::Training;

const BATCH: usize = 512;
/// Many features describe a whole job, so the scorers need many jobs, however many pairs each has.
const DRAWS: usize = 3;
/// Each scorer is the mean of several small networks, since how one alone judges an unfamiliar job is much a matter of
/// its seed.
const FIRST_MEMBERS: usize = 3;
const SECOND_MEMBERS: usize = 4;
const MEMBER_WIDTH: usize = 32;
/// How much more a job of real rows counts than a synthetic one.
const REAL_WEIGHT: f32 = 2.0;
/// For the second scorer: a false link counts for more where the tables share nothing, and a missed one where they do.
const APART_WEIGHT: f32 = 3.3;
const LINK_WEIGHT: f32 = 1.4;
/// Where the other columns mostly differ, withholding is the error that makes us worse than matching names alone.
const WITHHELD_WEIGHT: f32 = 3.5;
/// How far the first scorer's logits are shifted, job by job, while the second trains.
const SHIFT: f32 = 0.6;
const PENALTY: f32 = 1e-3;
/// The width of the noise added to standardised features, so that no one of them is trusted too far.
const NOISE: f32 = 0.3;

/// A job with the right answer for each of its candidate pairs.
pub struct Example {
    family: &'static str,
    /// Of each of its pairs.
    weight: f32,
    /// Of a false link and of a missed one.
    costs: [f32; 2],
    job: Job,
    labels: Vec<f32>,
}

impl Example {
    /// `None` if the draw left a table empty.
    fn new(family: &'static str, weight: f32, case: &Case) -> Option<Self> {
        let job = Job::new(&case.tables().iter().collect::<Vec<_>>(), None, Progress::silent()).ok()?;
        let label = |pair: usize| {
            let [left, right] = job.rows(pair);
            let links = left.iter().flat_map(|&a| right.iter().filter(move |&&b| case.is_link([a, b]))).count();
            (links as f32 / left.len().max(right.len()) as f32).min(1.0)
        };
        let labels: Vec<f32> = (0..job.features().nrows()).map(label).collect();
        // Large jobs count for more than small ones, but not in proportion.
        let weight = weight * (500.0 / labels.len() as f32).powf(0.55).min(3.0);
        let smaller = case.sheets.iter().map(|sheet| sheet.rows.len()).min()?;
        let costs = match case.gold.len() {
            0 => [APART_WEIGHT, 0.0],
            links if case.others_differ && 5 * links > smaller => [1.0, WITHHELD_WEIGHT],
            _ => [1.0, LINK_WEIGHT],
        };
        Some(Self { family, weight, costs, job, labels })
    }
}

pub fn examples() -> Result<Vec<Example>> {
    let rng = &mut seeded(1);
    let draws = (0..DRAWS).map(|_| draw_examples(rng)).collect::<Result<Vec<_>>>()?;
    let examples: Vec<Example> = draws.into_iter().flatten().collect();
    let pairs: usize = examples.iter().map(|example| example.labels.len()).sum();
    eprintln!("{} training jobs with {pairs} candidate pairs", examples.len());
    Ok(examples)
}

fn draw_examples(rng: &mut Rng) -> Result<Vec<Example>> {
    let mut examples = Vec::new();
    for (name, family) in LINKING_SETS.into_iter().chain(DEDUPE_SETS) {
        let mut case = Case::load(name)?;
        let source = sources::of_case(&case);
        let siblings = LINKING_SETS.iter().filter(|set| set.1 == family).count().max(1) as f32;
        let weight = REAL_WEIGHT / siblings.sqrt();
        if case.is_single() {
            let entities = case.entities();
            for count in [30, 100, 300, 600] {
                examples.extend(Example::new(family, weight, &case.of_entities(&in_runs(&entities, count, rng), rng)));
            }
            case = case
                .of_entities(&in_runs(&entities, 20_000 * entities.len() / case.sheets[0].rows.len() / 4, rng), rng)
                .dealt(rng);
        }
        let entities = case.entities();
        examples.extend(Example::new(family, weight, &case.of_entities(&in_runs(&entities, 6000, rng), rng)));
        for _ in 0..40 {
            examples.extend(Example::new(family, weight, &resampled(&case, &entities, rng)));
        }
        for _ in 0..10 {
            examples.extend(Example::new(family, 1.0, &synthetic(&source, size(800, rng), rng)));
        }
    }
    let (names, web_tables, unlabelled) = (Names::load()?, sources::web_tables()?, sources::unlabelled()?);
    for index in 0..1200 {
        let count = if index % 7 == 6 { rng.random_range(1..9) } else { size(1200, rng) };
        let source = match index % 10 {
            0..3 => web_tables.choose(rng).cloned(),
            3 => unlabelled.choose(rng).cloned(),
            _ => Some(names.sheet(count.max(30), rng)),
        };
        examples.extend(source.and_then(|source| Example::new("", 1.0, &synthetic(&source, count, rng))));
    }
    Ok(examples)
}

/// Weighted rows of features with their labels.
#[derive(Default)]
struct Sample {
    features: Vec<f32>,
    labels: Vec<f32>,
    weights: Vec<f32>,
}

impl Sample {
    fn rows(&self) -> Result<ArrayView2<'_, f32>> {
        Ok(ArrayView2::from_shape((self.labels.len(), self.features.len() / self.labels.len().max(1)), &self.features)?)
    }

    /// That of the `earlier` members of a scorer, or else the one that suits this sample.
    fn scaling(&self, earlier: &[TrainedStage]) -> Result<Scaling> {
        earlier.first().map_or_else(|| Ok(Scaling::fit(self.rows()?)), |member| Ok(member.scaling.clone()))
    }

    /// Adds a pair with a chance that grows with its `interest`, and reweights it to make up for that.
    fn offer(&mut self, features: ArrayView1<f32>, label: f32, weight: f32, interest: f32, rng: &mut Rng) {
        let chance = (weight * interest).min(1.0);
        if rng.random::<f32>() < chance {
            self.features.extend(features);
            self.labels.push(label);
            self.weights.push(weight / chance);
        }
    }

    fn offer_in_context(&mut self, example: &Example, logits: &[f32], beliefs: &[f32], rng: &mut Rng) {
        let (kept, features) = example.job.features_in_context(logits, beliefs);
        for (pair, features) in kept.into_iter().zip(features.rows()) {
            let label = example.labels[pair];
            let cost = example.costs[0] + label * (example.costs[1] - example.costs[0]);
            self.offer(features, label, example.weight * cost, 0.08 + 2.0 * (label - sigmoid(logits[pair])).abs(), rng);
        }
    }
}

/// Trains both scorers on all but the `held_out` families.
pub fn train(examples: &[Example], held_out: &[&str]) -> Result<Scorer> {
    let rng = &mut seeded(2);
    let examples = || examples.iter().filter(|example| !held_out.contains(&example.family));
    let mut members = Vec::new();
    for _ in 0..FIRST_MEMBERS {
        let mut sample = Sample::default();
        for example in examples() {
            for (features, &label) in example.job.features().rows().into_iter().zip(&example.labels) {
                sample.offer(features, label, example.weight, if label > 0.0 { 0.4 } else { 0.2 }, rng);
            }
        }
        members.push(fit(Stage::First, MEMBER_WIDTH, &sample.scaling(&members)?, &sample, 3, rng)?);
    }
    let first = mean_of(&members)?;

    let plain: Vec<Vec<f32>> =
        examples().map(|example| first.logits(example.job.features().view())).collect::<Result<_, _>>()?;
    let (mut members, mut draft) = (Vec::new(), None);
    for member in 0..SECOND_MEMBERS {
        // On unfamiliar data the first scorer is too timid or too bold. The second must learn to see through that.
        let skewed = |logits: &Vec<f32>| {
            let shift = SHIFT * (rng.random_range(-1.0..1.0) + rng.random_range(-1.0..1.0));
            let slope = rng.random_range(0.75..1.1);
            logits.iter().map(|logit| logit * slope + shift).collect()
        };
        let logits: Vec<Vec<f32>> = plain.iter().map(skewed).collect();

        // The second scorer runs twice, the second time on its own beliefs. A draft of it supplies those for training.
        let mut sample = Sample::default();
        for (example, logits) in examples().zip(&logits).skip(member).step_by(3) {
            sample.offer_in_context(example, logits, logits, rng);
        }
        let draft = match &draft {
            Some(draft) => draft,
            None => draft.insert(fit(Stage::Second, 2 * MEMBER_WIDTH, &sample.scaling(&[])?, &sample, 3, rng)?),
        };
        for (example, logits) in examples().zip(&logits) {
            let mut beliefs = logits.clone();
            example.job.rescore(draft, logits, &mut beliefs)?;
            let shift = rng.random_range(-0.5..1.5);
            beliefs.iter_mut().for_each(|belief| *belief += shift);
            sample.offer_in_context(example, logits, &beliefs, rng);
        }
        members.push(fit(Stage::Second, MEMBER_WIDTH, &sample.scaling(&members)?, &sample, 4, rng)?);
    }
    Ok(Scorer { first, second: mean_of(&members)? })
}

/// One network with the hidden units of all `members`, which share a scaling. Its logit is the mean of theirs.
fn mean_of(members: &[TrainedStage]) -> Result<TrainedStage> {
    let mut mean = members[0].clone();
    let (stage, share) = (mean.stage.name(), (members.len() as f32).recip());
    for (part, axis) in [("hidden.weight", 1), ("hidden.bias", 1), ("output.weight", 0), ("output.bias", 0)] {
        let name = format!("{stage}.{part}");
        let parts: Option<Vec<_>> = members.iter().map(|member| Some(member.weights.get(&name)?.view())).collect();
        let all = ndarray::concatenate(Axis(axis), &parts.context("a member lacks a layer")?)?;
        let merged = match part {
            "output.weight" => all * share,
            "output.bias" => all.sum_axis(Axis(0)).insert_axis(Axis(0)) * share,
            _ => all,
        };
        mean.weights.insert(&name, merged.mapv(shortened));
    }
    Ok(mean)
}

/// Rounded to the upper two of its four bytes, which halves the model's gzipped size.
fn shortened(weight: f32) -> f32 {
    f32::from_bits((weight.to_bits() + 0x8000) & 0xffff_0000)
}

/// Minimises the weighted log loss.
fn fit(
    stage: Stage,
    hidden: usize,
    scaling: &Scaling,
    sample: &Sample,
    epochs: usize,
    rng: &mut Rng,
) -> Result<TrainedStage> {
    let (count, width) = (sample.labels.len(), stage.inputs());
    let scaled = scaling.apply(sample.rows()?).into_raw_vec_and_offset().0;
    let mean_weight = sample.weights.iter().sum::<f32>() / count as f32;
    let noise: Vec<f32> = (0..2 * BATCH * width).map(|_| NOISE * rng.random_range(-1.0..1.0)).collect();
    let mut order: Vec<usize> = (0..count).collect();
    order.shuffle(rng);
    let mut batches = order.chunks_exact(BATCH).cycle();
    let training = Training::new(rng.random());
    training.minimise(epochs * count / BATCH, 0.01, || {
        let batch = batches.next().context("there are too few pairs to train on")?;
        let mut rows = batch.iter().map(|&at| &scaled[at * width..][..width]).collect::<Vec<_>>().concat();
        add_scaled(&mut rows, 1.0, &noise[rng.random_range(0..noise.len() / 2)..]);
        let column = |values: &[f32]| Tensor::from_iter(batch.iter().map(|&at| values[at]), &Device::Cpu);
        let logits =
            stage.network(&training, &Tensor::from_vec(rows, (BATCH, width), &Device::Cpu)?, hidden).squeeze(1)?;
        let softplus = (logits.relu()? + (logits.abs()?.neg()?.exp()? + 1.0)?.log()?)?;
        let losses = ((softplus - (&logits * column(&sample.labels)?)?)? * column(&sample.weights)?)?;
        let mut loss = (losses.mean_all()? / f64::from(mean_weight))?;
        for weights in training.variables().iter().filter(|weights| weights.dims()[0] > 1) {
            loss = (loss + (weights.sqr()?.sum_all()? * f64::from(PENALTY / 2.0))?)?;
        }
        Ok(loss)
    })?;
    Ok(TrainedStage { stage, scaling: scaling.clone(), weights: training.weights()? })
}

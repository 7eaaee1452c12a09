//! Embeddings trained by negative sampling (Mikolov et al., NIPS 2013).
//!
//! The caller draws the examples, and that makes the model: one input word for skip-gram, a document with or without
//! its words for Doc2Vec, one end of an edge for LINE.

use ndarray::Array2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::Progress;
use crate::math::{Rng, Sampler, add_scaled, dot, seeded, sigmoids};

const BATCH: usize = 256;
const BATCHES_PER_REPORT: usize = 256;

#[derive(Clone, Copy, Debug)]
pub struct EmbeddingOptions {
    /// How many examples are drawn in all.
    pub examples: usize,
    /// Noise targets for each example.
    pub negatives: usize,
    /// The learning rate at the start. It falls linearly to zero.
    pub rate: f32,
    /// Targets share the inputs' vectors, as in first-order LINE.
    pub tied: bool,
    pub seed: u64,
}

impl Default for EmbeddingOptions {
    fn default() -> Self {
        Self { examples: 1_000_000, negatives: 5, rate: 0.05, tied: false, seed: 0 }
    }
}

/// Gives a vector for each of `inputs` items. `target_counts` says how often each target occurs, for drawing noise.
/// `draw` pushes one example's inputs, whose vectors are averaged, and returns its target.
pub fn train_embeddings<const WIDTH: usize>(
    inputs: usize,
    target_counts: &[f32],
    options: &EmbeddingOptions,
    progress: Progress,
    mut draw: impl FnMut(&mut Rng, &mut Vec<u32>) -> u32,
) -> Array2<f32> {
    let mut rng = seeded(options.seed);
    let start = |_| [(); WIDTH].map(|()| rng.random_range(-0.5..0.5) / WIDTH as f32);
    let mut vectors: Vec<[f32; WIDTH]> = (0..inputs).map(start).collect();
    let first_target = if options.tied { 0 } else { inputs };
    vectors.resize(inputs.max(first_target + target_counts.len()), [0.0; WIDTH]);
    if let Some(noise) = Sampler::new(target_counts.iter().map(|count| count.powf(0.75))) {
        // With the usual generator, drawing the noise would take a quarter of the time.
        let mut quick = Xoshiro256PlusPlus::from_rng(&mut rng);
        for first in (0..options.examples).step_by(BATCH) {
            let done = first as f32 / options.examples as f32;
            if first % (BATCH * BATCHES_PER_REPORT) == 0 {
                progress.report("Learning vectors", done);
            }
            let batch = Batch::new(BATCH.min(options.examples - first), |inputs, targets| {
                let target = draw(&mut rng, inputs);
                let noise = (0..options.negatives).map(|_| noise.draw(&mut quick)).filter(|&noise| noise != target);
                targets.extend([target].into_iter().chain(noise).map(|target| first_target as u32 + target));
            });
            batch.teach(&mut vectors, options.rate * (1.0 - done));
        }
    }
    vectors.truncate(inputs);
    vectors.into()
}

/// Browsers optimise a function only between its calls, so examples are drawn and learned a few at a time.
#[derive(Default)]
struct Batch {
    inputs: Vec<u32>,
    /// Each example's true target, and then its noise.
    targets: Vec<u32>,
    /// Where each example ends in those two.
    ends: Vec<[usize; 2]>,
}

impl Batch {
    #[inline(never)]
    fn new(examples: usize, mut draw: impl FnMut(&mut Vec<u32>, &mut Vec<u32>)) -> Self {
        let mut batch = Self::default();
        for _ in 0..examples {
            draw(&mut batch.inputs, &mut batch.targets);
            batch.ends.push([batch.inputs.len(), batch.targets.len()]);
        }
        batch
    }

    #[inline(never)]
    fn teach<const WIDTH: usize>(&self, vectors: &mut [[f32; WIDTH]], rate: f32) {
        let (mut errors, mut starts) = (Vec::new(), [0; 2]);
        for &ends in &self.ends {
            let (inputs, targets) = (&self.inputs[starts[0]..ends[0]], &self.targets[starts[1]..ends[1]]);
            starts = ends;
            let (mut mean, mut change) = ([0.0; WIDTH], [0.0; WIDTH]);
            for &input in inputs {
                add_scaled(&mut mean, (inputs.len() as f32).recip(), &vectors[input as usize]);
            }
            errors.clear();
            errors.extend(targets.iter().map(|&target| dot(&mean, &vectors[target as usize])));
            // Whole vectors of four leave no value to the slower loop that takes the rest.
            errors.resize(targets.len().next_multiple_of(4), 0.0);
            sigmoids(&mut errors);
            errors[0] -= 1.0;
            for (&target, error) in targets.iter().zip(&errors) {
                let vector = &mut vectors[target as usize];
                add_scaled(&mut change, -rate * error, vector);
                add_scaled(vector, -rate * error, &mean);
            }
            inputs.iter().for_each(|&input| add_scaled(&mut vectors[input as usize], 1.0, &change));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn planted_groups_are_recovered() {
        for tied in [false, true] {
            let options = EmbeddingOptions { examples: 20_000, tied, ..EmbeddingOptions::default() };
            let vectors = train_embeddings::<8>(40, &[1.0; 40], &options, Progress::silent(), |rng, inputs| {
                let group = rng.random_range(0..4) * 10;
                inputs.push(group + rng.random_range(0..10));
                group + rng.random_range(0..10)
            });
            for item in 0..40 {
                let nearest = crate::math::top_k((0..).zip(vectors.dot(&vectors.row(item))), 10);
                assert!(nearest.iter().all(|&(other, _)| other as usize / 10 == item / 10), "{tied} {item}");
            }
        }
    }
}

//! Embeddings trained by negative sampling (Mikolov et al., NIPS 2013).
//!
//! The caller draws the examples, and that makes the model: one input word for skip-gram, a document with or without
//! its words for Doc2Vec, one end of an edge for LINE.

use ndarray::Array2;
use rand::RngExt;

use crate::Progress;
use crate::math::{Rng, Sampler, add_scaled, dot, seeded, sigmoid};

#[derive(Clone, Copy, Debug)]
pub struct EmbeddingOptions {
    pub width: usize,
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
        Self { width: 64, examples: 1_000_000, negatives: 5, rate: 0.05, tied: false, seed: 0 }
    }
}

/// Gives a vector for each of `inputs` items. `target_counts` says how often each target occurs, for drawing noise.
/// `draw` pushes one example's inputs, whose vectors are averaged, and returns its target.
pub fn train_embeddings(
    inputs: usize,
    target_counts: &[f32],
    options: &EmbeddingOptions,
    progress: Progress,
    mut draw: impl FnMut(&mut Rng, &mut Vec<u32>) -> u32,
) -> Array2<f32> {
    let width = options.width;
    let mut rng = seeded(options.seed);
    let mut vectors: Vec<f32> = (0..inputs * width).map(|_| rng.random_range(-0.5..0.5) / width as f32).collect();
    let first_target = if options.tied { 0 } else { inputs };
    vectors.resize(inputs.max(first_target + target_counts.len()) * width, 0.0);
    if let Some(noise) = Sampler::new(target_counts.iter().map(|count| count.powf(0.75))) {
        let (mut example, mut targets) = (Vec::new(), Vec::new());
        let (mut mean, mut change) = (vec![0.0; width], vec![0.0; width]);
        for step in 0..options.examples {
            let done = step as f32 / options.examples as f32;
            if step % 65_536 == 0 {
                progress.report("Learning vectors", done);
            }
            example.clear();
            let target = draw(&mut rng, &mut example);
            targets.clear();
            targets.push(target);
            targets.extend((0..options.negatives).map(|_| noise.draw(&mut rng)).filter(|&noise| noise != target));
            mean.fill(0.0);
            change.fill(0.0);
            for &input in &example {
                add_scaled(&mut mean, (example.len() as f32).recip(), &vectors[input as usize * width..][..width]);
            }
            for &candidate in &targets {
                let vector = &mut vectors[(first_target + candidate as usize) * width..][..width];
                let error = f32::from(candidate == target) - sigmoid(dot(&mean, vector));
                let pull = error * options.rate * (1.0 - done);
                add_scaled(&mut change, pull, vector);
                add_scaled(vector, pull, &mean);
            }
            for &input in &example {
                add_scaled(&mut vectors[input as usize * width..][..width], 1.0, &change);
            }
        }
    }
    vectors.truncate(inputs * width);
    Array2::from_shape_vec((inputs, width), vectors).expect("one vector for each input")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn planted_groups_are_recovered() {
        for tied in [false, true] {
            let options = EmbeddingOptions { width: 8, examples: 20_000, tied, ..EmbeddingOptions::default() };
            let vectors = train_embeddings(40, &[1.0; 40], &options, Progress::silent(), |rng, inputs| {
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

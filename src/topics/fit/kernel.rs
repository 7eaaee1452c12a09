//! The inner loop of fitting: spreads one document's words over the topics.
//!
//! It uses eight lanes and no fused operations on every platform, so native and wasm fits are identical.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

use super::ETA;

pub(super) const LANES: usize = 8;
/// Removing a word's own share may take at most this much off its document's weight for a topic.
const LEAST_KEPT: f32 = 0.05;

/// One document's view of the topics. Every slice has a multiple of `LANES` values.
pub(super) struct Step<'a> {
    /// The weight of each topic in the document, divided by the topic's size.
    pub weights: &'a [f32],
    /// How far one word moves `weights`. `None` leaves the word's own share in, as a first sweep must.
    pub own_share: Option<&'a [f32]>,
    /// The counts of the sweep before, a row for each word.
    pub old: &'a [f32],
    pub new: &'a mut [f32],
    /// Receives the document's counts.
    pub counts: &'a mut [f32],
    pub scratch: &'a mut [f32],
}

/// `words` are rows of `old` and `new`, with their frequencies.
pub(super) fn spread(step: Step, words: &[u32], frequencies: &[f32]) {
    dispatch!(Level::new(), simd => spread_with(simd, step, words, frequencies));
}

#[inline(always)]
fn spread_with<S: Simd>(simd: S, step: Step, words: &[u32], frequencies: &[f32]) {
    let width = step.weights.len();
    let weights = step.weights.as_chunks::<LANES>().0;
    let counts = step.counts.as_chunks_mut::<LANES>().0;
    let shares = step.scratch.as_chunks_mut::<LANES>().0;
    for (&word, &frequency) in words.iter().zip(frequencies) {
        let old = step.old[word as usize * width..][..width].as_chunks::<LANES>().0;
        let new = step.new[word as usize * width..][..width].as_chunks_mut::<LANES>().0;

        let mut sum = f32x8::splat(simd, 0.0);
        for ((share, weight), old) in shares.iter_mut().zip(weights).zip(old) {
            let product = f32x8::load_array_ref(simd, weight) * (f32x8::load_array_ref(simd, old) + ETA);
            sum += product;
            *share = product.to_array();
        }
        if let Some(own_share) = step.own_share {
            let scale = frequency.min(1.0) / total(sum.to_array());
            sum = f32x8::splat(simd, 0.0);
            for (((share, weight), old), own) in shares.iter_mut().zip(weights).zip(old).zip(own_share.as_chunks().0) {
                let (first, weight) = (f32x8::load_array_ref(simd, share) * scale, f32x8::load_array_ref(simd, weight));
                let in_document = (weight - f32x8::load_array_ref(simd, own) * first).max(weight * LEAST_KEPT);
                let in_topic = (f32x8::load_array_ref(simd, old) - first).max(0.0) + ETA;
                let product = in_document * in_topic;
                sum += product;
                *share = product.to_array();
            }
        }
        let scale = frequency / total(sum.to_array());
        for ((share, count), new) in shares.iter().zip(counts.iter_mut()).zip(new) {
            let added = f32x8::load_array_ref(simd, share) * scale;
            *count = (f32x8::load_array_ref(simd, count) + added).to_array();
            *new = (f32x8::load_array_ref(simd, new) + added).to_array();
        }
    }
}

#[inline(always)]
fn total([a, b, c, d, e, f, g, h]: [f32; LANES]) -> f32 {
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

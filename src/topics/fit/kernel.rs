//! The inner loops of fitting and inferring: they spread one document's words over the topics.
//!
//! They use eight lanes and no fused operations on every platform, so native and wasm results are identical.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

use super::ETA;

pub(crate) const LANES: usize = 8;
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
    /// Receives each word's counts.
    pub new: &'a mut [f32],
    /// Receives the document's counts.
    pub counts: &'a mut [f32],
    pub scratch: &'a mut [f32],
}

/// `words` are rows of `old` and `new`, with their frequencies.
/// Browsers optimise a function only between its calls, so this must not be inlined into the loop of a whole sweep.
#[inline(never)]
pub(super) fn spread(step: Step, words: &[u32], frequencies: &[f32]) {
    dispatch!(Level::new(), simd => spread_with(simd, step, words, frequencies));
}

#[inline(always)]
fn spread_with<S: Simd>(simd: S, step: Step, words: &[u32], frequencies: &[f32]) {
    let width = step.weights.len();
    let zero = f32x8::splat(simd, 0.0);
    let weights = step.weights.as_chunks::<LANES>().0;
    let counts = step.counts.as_chunks_mut::<LANES>().0;
    let shares = step.scratch.as_chunks_mut::<LANES>().0;
    for (&word, &frequency) in words.iter().zip(frequencies) {
        let old = step.old[word as usize * width..][..width].as_chunks::<LANES>().0;
        let new = step.new[word as usize * width..][..width].as_chunks_mut::<LANES>().0;

        let mut sum = zero;
        for ((share, weight), old) in shares.iter_mut().zip(weights).zip(old) {
            let product = f32x8::load_array_ref(simd, weight) * (f32x8::load_array_ref(simd, old) + ETA);
            sum += product;
            *share = product.to_array();
        }
        if let Some(own_share) = step.own_share {
            let scale = at_most_one(frequency) / total(sum.to_array());
            sum = zero;
            for (((share, weight), old), own) in shares.iter_mut().zip(weights).zip(old).zip(own_share.as_chunks().0) {
                let (first, weight) = (f32x8::load_array_ref(simd, share) * scale, f32x8::load_array_ref(simd, weight));
                let in_document = larger(weight - f32x8::load_array_ref(simd, own) * first, weight * LEAST_KEPT);
                let in_topic = larger(f32x8::load_array_ref(simd, old) - first, zero) + ETA;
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

/// One round of CVB0 with the topics held fixed: gives each word to the topics of the document's other words.
/// `chances` and `shares` have a row for each word.
#[inline(never)]
pub(crate) fn reassign(
    chances: &[f32],
    frequencies: &[f32],
    prior: f32,
    shares: &mut [f32],
    counts: &mut [f32],
    scratch: &mut [f32],
) {
    dispatch!(Level::new(), simd => reassign_with(simd, chances, frequencies, prior, shares, counts, scratch));
}

#[inline(always)]
fn reassign_with<S: Simd>(
    simd: S,
    chances: &[f32],
    frequencies: &[f32],
    prior: f32,
    shares: &mut [f32],
    counts: &mut [f32],
    scratch: &mut [f32],
) {
    let rows = chances.chunks_exact(counts.len()).zip(shares.chunks_exact_mut(counts.len()));
    let (counts, weights) = (counts.as_chunks_mut::<LANES>().0, scratch.as_chunks_mut::<LANES>().0);
    let (zero, load) = (f32x8::splat(simd, 0.0), |values: &[f32; LANES]| f32x8::load_array_ref(simd, values));
    for ((chances, shares), &frequency) in rows.zip(frequencies) {
        let (shares, own, mut sum) = (shares.as_chunks_mut::<LANES>().0, at_most_one(frequency), zero);
        for (((weight, chance), share), count) in
            weights.iter_mut().zip(chances.as_chunks().0).zip(&*shares).zip(&*counts)
        {
            let product = load(chance) * (larger(load(count) - load(share) * own, zero) + prior);
            sum += product;
            *weight = product.to_array();
        }
        let scale = (total(sum.to_array()) + f32::MIN_POSITIVE).recip();
        for ((weight, share), count) in weights.iter().zip(shares).zip(counts.iter_mut()) {
            let new = load(weight) * scale;
            *count = (load(count) + (new - load(share)) * frequency).to_array();
            *share = new.to_array();
        }
    }
}

/// One instruction everywhere. In wasm `max` takes eight, to order NaNs that never occur here.
#[inline(always)]
fn larger<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    a.simd_lt(b).select(b, a)
}

/// In wasm `min` is a call.
#[inline(always)]
fn at_most_one(value: f32) -> f32 {
    if value < 1.0 { value } else { 1.0 }
}

#[inline(always)]
fn total([a, b, c, d, e, f, g, h]: [f32; LANES]) -> f32 {
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

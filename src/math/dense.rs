//! Kernels over slices of `f32`.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    dispatch!(Level::new(), simd => dot_with(simd, a, b))
}

#[inline(always)]
fn dot_with<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let lanes = S::f32s::LEN;
    // Two accumulators hide the latency of the addition.
    let mut sums = [S::f32s::splat(simd, 0.0); 2];
    let (a_chunks, b_chunks) = (a.chunks_exact(2 * lanes), b[..a.len()].chunks_exact(2 * lanes));
    let rest: f32 = a_chunks.remainder().iter().zip(b_chunks.remainder()).map(|(a, b)| a * b).sum();
    for (a, b) in a_chunks.zip(b_chunks) {
        for (half, sum) in sums.iter_mut().enumerate() {
            let load = |values: &[f32]| S::f32s::from_slice(simd, &values[half * lanes..][..lanes]);
            *sum = load(a).mul_add(load(b), *sum);
        }
    }
    (sums[0] + sums[1]).as_slice().iter().sum::<f32>() + rest
}

/// `target += scale * values`.
#[inline]
pub fn add_scaled(target: &mut [f32], scale: f32, values: &[f32]) {
    target.iter_mut().zip(values).for_each(|(target, value)| *target += scale * value);
}

/// Scales to unit length. A zero vector stays zero.
pub fn normalise(values: &mut [f32]) {
    let length = dot(values, values).sqrt();
    if length > 0.0 {
        values.iter_mut().for_each(|value| *value /= length);
    }
}

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// Turns logits into probabilities, and returns the log of the sum of their exponentials.
pub fn softmax(values: &mut [f32]) -> f32 {
    let largest = values.iter().copied().fold(f32::MIN, f32::max);
    values.iter_mut().for_each(|value| *value = (*value - largest).exp());
    let total: f32 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
    largest + total.ln()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dot_equals_the_plain_sum_at_every_length() {
        for length in 0..70 {
            let (a, b): (Vec<f32>, Vec<f32>) = (0..length).map(|i| (i as f32 - 9.0, (i % 7) as f32)).unzip();
            assert_eq!(dot(&a, &b), a.iter().zip(&b).map(|(a, b)| a * b).sum::<f32>());
        }
    }

    #[test]
    fn softmax_survives_large_logits() {
        let mut values = [1000.0, 1000.0];
        assert!((softmax(&mut values) - 1000.693).abs() < 1e-3);
        assert_eq!(values, [0.5, 0.5]);
    }
}

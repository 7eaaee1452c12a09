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

/// [`sigmoid`] of each value, several at a time.
#[inline]
pub fn sigmoids(values: &mut [f32]) {
    for value in values {
        let odds = exp_of_negative(-value.abs());
        *value = if *value < 0.0 { odds } else { 1.0 } / (1.0 + odds);
    }
}

/// Turns logits into probabilities, and returns the log of the sum of their exponentials.
pub fn softmax(values: &mut [f32]) -> f32 {
    let largest = fold_lanes(values, f32::MIN, |a, b| if a < b { b } else { a });
    values.iter_mut().for_each(|value| *value = exp_of_negative(*value - largest));
    let total = fold_lanes(values, 0.0, |a, b| a + b);
    values.iter_mut().for_each(|value| *value /= total);
    largest + total.ln()
}

/// Folds eight runs side by side, which the compiler turns into vector instructions.
#[inline(always)]
fn fold_lanes(values: &[f32], start: f32, join: impl Fn(f32, f32) -> f32) -> f32 {
    let (chunks, rest) = values.as_chunks::<8>();
    let lanes = chunks.iter().fold([start; 8], |lanes, chunk| std::array::from_fn(|at| join(lanes[at], chunk[at])));
    lanes.iter().chain(rest).fold(start, |joined, &value| join(joined, value))
}

/// `exp` of a value that is at most zero, to about seven digits. It has no branch or call, so loops over it vectorise.
#[inline(always)]
fn exp_of_negative(value: f32) -> f32 {
    // Adding this rounds to a whole number, and leaves that number in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    // ln 2 in two parts, the first of which multiplies without error.
    const LN_2: [f32; 2] = [355.0 / 512.0, -2.121_944_4e-4];
    let rounded = value * std::f32::consts::LOG2_E + ROUNDER;
    let rest = (value - (rounded - ROUNDER) * LN_2[0]) - (rounded - ROUNDER) * LN_2[1];
    let series =
        [120.0, 24.0, 6.0, 2.0, 1.0, 1.0].iter().fold(1.0 / 720.0, |sum, factorial| sum * rest + 1.0 / factorial);
    let power = f32::from_bits(rounded.to_bits().wrapping_add(127) << 23);
    if value < -80.0 { 0.0 } else { series * power }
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
    fn the_vector_exponential_equals_the_standard_one() {
        for value in (0..8000).map(|step| step as f32 / -100.0) {
            assert!((exp_of_negative(value) / value.exp() - 1.0).abs() < 5e-7, "{value}");
        }
        assert_eq!([0.0, -1e9, f32::NEG_INFINITY].map(exp_of_negative), [1.0, 0.0, 0.0]);
    }

    #[test]
    fn sigmoids_equal_the_single_ones() {
        let logits = [f32::NEG_INFINITY, -200.0, -9.5, -0.3, 0.0, 0.3, 9.5, 200.0, f32::INFINITY];
        let mut values = logits;
        sigmoids(&mut values);
        assert!(values.iter().zip(logits).all(|(value, logit)| (value - sigmoid(logit)).abs() < 1e-6), "{values:?}");
    }

    #[test]
    fn softmax_survives_large_logits() {
        let mut values = [1000.0, 1000.0];
        assert!((softmax(&mut values) - 1000.693).abs() < 1e-3);
        assert_eq!(values, [0.5, 0.5]);
    }
}

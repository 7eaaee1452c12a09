//! A table of embeddings at four bits a value. Looking rows up is bound by the cache, which holds eight times as many.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, i32x4};
use ndarray::Array2;

use crate::text::SparseRows;

/// The level that stands for zero.
const MIDDLE: f32 = 7.5;
/// Four words of eight values, whose sums stay in registers while the rows go by.
const STRETCH: usize = 32;

/// Each value is its level, from 0 to 15, less 7.5, times its row's step.
#[derive(Clone, Debug)]
pub struct CoarseTable {
    width: usize,
    /// Eight levels each, the first in the lowest bits.
    words: Vec<i32>,
    steps: Vec<f32>,
}

impl CoarseTable {
    /// `levels` has two in each byte, the first in the low bits. `width` is a multiple of 8.
    pub fn new(width: usize, levels: &[u8], steps: Vec<f32>) -> Self {
        assert!(width.is_multiple_of(8) && 2 * levels.len() == width * steps.len());
        Self { width, words: levels.as_chunks().0.iter().copied().map(i32::from_le_bytes).collect(), steps }
    }

    pub fn dim(&self) -> (usize, usize) {
        (self.steps.len(), self.width)
    }

    pub fn to_matrix(&self) -> Array2<f32> {
        let mut values: Vec<[f32; 8]> = Vec::with_capacity(self.words.len());
        for (row, step) in self.words.chunks(self.width / 8).zip(&self.steps) {
            values.extend(
                row.iter().map(|word| std::array::from_fn(|at| ((word >> (4 * at) & 15) as f32 - MIDDLE) * step)),
            );
        }
        Array2::from_shape_vec(self.dim(), values.into_flattened()).expect("whole rows")
    }

    /// The product of `rows` with a table whose width is a multiple of 32.
    pub(super) fn sums(&self, rows: &SparseRows) -> Array2<f32> {
        let mut sums = Vec::with_capacity(rows.row_count() * self.width / STRETCH);
        for row in 0..rows.row_count() {
            for stretch in 0..self.width / STRETCH {
                sums.push(dispatch!(Level::new(), simd => self.sum_with(simd, rows, row, stretch)));
            }
        }
        Array2::from_shape_vec((rows.row_count(), self.width), sums.into_flattened()).expect("whole stretches")
    }

    /// Levels are masked where they stand in their half of a word, and the power of 16 that this leaves comes off last.
    #[inline(always)]
    fn sum_with<S: Simd>(&self, simd: S, rows: &SparseRows, row: usize, stretch: usize) -> [f32; STRETCH] {
        let (table, stretches) = (self.words.as_chunks::<4>().0, self.width / STRETCH);
        let (mut sums, mut total) = ([f32x4::splat(simd, 0.0); 8], 0.0);
        for (index, weight) in rows.row(row) {
            let scale = weight * self.steps[index as usize];
            let words = i32x4::load_array_ref(simd, &table[index as usize * stretches + stretch]);
            let halves = [words, words >> 16];
            for (place, sum) in sums.iter_mut().enumerate() {
                *sum += (halves[place / 4] & (15 << (4 * (place % 4)))).to_float::<f32x4<S>>() * scale;
            }
            total += scale;
        }
        let mut values = [0.0; STRETCH];
        for (place, sum) in sums.into_iter().enumerate() {
            let sum = sum * (1.0 / (1 << (4 * (place % 4))) as f32) - MIDDLE * total;
            sum.to_array().into_iter().enumerate().for_each(|(word, value)| values[8 * word + place] = value);
        }
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_equal_the_product_with_the_full_matrix() {
        let levels: Vec<u8> = (0..96u8).map(|at| at.wrapping_mul(37)).collect();
        let table = CoarseTable::new(64, &levels, vec![0.5, 2.0, 0.25]);
        let rows = SparseRows::from_entries(2, 3, [(0, 0, 1.0), (0, 2, -2.0), (1, 1, 3.0)]);
        assert_eq!(table.sums(&rows), ndarray::array![[1.0, 0.0, -2.0], [0.0, 3.0, 0.0]].dot(&table.to_matrix()));
    }
}

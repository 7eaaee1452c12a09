//! Sparse vectors, one to a row, in compressed-row form.

use crate::parallel;

/// Within a row, columns are distinct and ascending.
#[derive(Clone, Debug, PartialEq)]
pub struct SparseRows {
    width: usize,
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f32>,
}

impl SparseRows {
    /// With no rows yet.
    pub fn new(width: usize) -> Self {
        Self { width, starts: vec![0], columns: Vec::new(), values: Vec::new() }
    }

    /// Builds from `(row, column, value)` in any order. Repeats are added up.
    pub fn from_entries(rows: usize, width: usize, entries: impl IntoIterator<Item = (u32, u32, f32)>) -> Self {
        let entries: Vec<_> = entries.into_iter().collect();
        let mut ends = vec![0; rows + 1];
        entries.iter().for_each(|entry| ends[entry.0 as usize + 1] += 1);
        (0..rows).for_each(|row| ends[row + 1] += ends[row]);
        let mut by_row = vec![(0, 0.0); entries.len()];
        for (row, column, value) in entries {
            by_row[ends[row as usize]] = (column, value);
            ends[row as usize] += 1;
        }
        let (mut matrix, mut start) = (Self::new(width), 0);
        for &end in &ends[..rows] {
            matrix.push_unsorted(&mut by_row[std::mem::replace(&mut start, end)..end]);
        }
        matrix
    }

    /// Builds on all threads. `fill` gives a row's `(column, value)` entries in any order. Repeats are added up.
    pub(crate) fn from_fn(rows: usize, width: usize, fill: impl Fn(usize, &mut Vec<(u32, f32)>) + Sync + Send) -> Self {
        let blocks = parallel::map_blocks(rows, 256, <(Vec<_>, Vec<u64>)>::default, |(entries, keys), rows| {
            let mut block = Self::new(width);
            for row in rows {
                entries.clear();
                fill(row, entries);
                // Whole numbers sort several times faster than pairs.
                keys.clear();
                keys.extend(
                    entries.iter().map(|&(column, value)| u64::from(column) << 32 | u64::from(value.to_bits())),
                );
                keys.sort_unstable();
                let sum = |run: &[u64]| run.iter().map(|&key| f32::from_bits(key as u32)).sum();
                block.push(keys.chunk_by(|a, b| a >> 32 == b >> 32).map(|run| ((run[0] >> 32) as u32, sum(run))));
            }
            block.columns.shrink_to_fit();
            block.values.shrink_to_fit();
            block
        });
        let (mut matrix, entries) = (Self::new(width), blocks.iter().map(Self::entry_count).sum());
        matrix.columns.reserve_exact(entries);
        matrix.values.reserve_exact(entries);
        for block in blocks {
            matrix.starts.extend(block.starts[1..].iter().map(|end| matrix.columns.len() + end));
            matrix.columns.extend(block.columns);
            matrix.values.extend(block.values);
        }
        matrix
    }

    /// Adds a row whose columns are already distinct and ascending.
    pub fn push(&mut self, entries: impl IntoIterator<Item = (u32, f32)>) {
        for (column, value) in entries {
            self.columns.push(column);
            self.values.push(value);
        }
        self.starts.push(self.columns.len());
    }

    /// Adds a row from entries in any order. Repeats are added up.
    pub fn push_unsorted(&mut self, entries: &mut [(u32, f32)]) {
        entries.sort_by_key(|&(column, _)| column);
        self.push(entries.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, run.iter().map(|entry| entry.1).sum())));
    }

    /// How many rows there are.
    pub fn row_count(&self) -> usize {
        self.starts.len() - 1
    }

    /// How many columns there are.
    pub fn width(&self) -> usize {
        self.width
    }

    /// How many values are stored.
    pub fn entry_count(&self) -> usize {
        self.columns.len()
    }

    /// The columns in which a row has values.
    #[inline]
    pub fn columns(&self, row: usize) -> &[u32] {
        &self.columns[self.starts[row]..self.starts[row + 1]]
    }

    /// A row's values, in the order of its columns.
    #[inline]
    pub fn values(&self, row: usize) -> &[f32] {
        &self.values[self.starts[row]..self.starts[row + 1]]
    }

    /// A row's `(column, value)` entries.
    #[inline]
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = (u32, f32)> + Clone + '_ {
        self.columns(row).iter().copied().zip(self.values(row).iter().copied())
    }

    /// Every `(row, column, value)`, row by row.
    pub fn entries(&self) -> impl Iterator<Item = (u32, u32, f32)> + '_ {
        (0..self.row_count()).flat_map(|row| self.row(row).map(move |(column, value)| (row as u32, column, value)))
    }

    /// Replaces each value by `change(column, value)`.
    pub fn map_values(&mut self, change: impl Fn(u32, f32) -> f32) {
        for (value, &column) in self.values.iter_mut().zip(&self.columns) {
            *value = change(column, *value);
        }
    }

    /// Scales each row to unit length.
    pub fn normalise_rows(&mut self) {
        for bounds in self.starts.windows(2) {
            crate::math::normalise(&mut self.values[bounds[0]..bounds[1]]);
        }
    }

    /// How many rows have each column.
    pub fn column_counts(&self) -> Vec<u32> {
        let mut counts = vec![0; self.width];
        self.columns.iter().for_each(|&column| counts[column as usize] += 1);
        counts
    }

    /// With a row for each column.
    #[must_use]
    pub fn transposed(&self) -> Self {
        let mut starts = vec![0];
        starts.extend(self.column_counts().iter().scan(0, |end, &count| {
            *end += count as usize;
            Some(*end)
        }));
        let mut next = starts.clone();
        let (mut columns, mut values) = (vec![0; self.columns.len()], vec![0.0; self.columns.len()]);
        for (row, column, value) in self.entries() {
            let slot = &mut next[column as usize];
            (columns[*slot], values[*slot]) = (row, value);
            *slot += 1;
        }
        Self { width: self.row_count(), starts, columns, values }
    }

    /// Adds `scale` times a row to `dense`.
    #[inline]
    pub fn add_row_to(&self, row: usize, scale: f32, dense: &mut [f32]) {
        self.row(row).for_each(|(column, value)| dense[column as usize] += scale * value);
    }

    /// The dot product of a row with `dense`.
    #[inline]
    pub fn dot_dense(&self, row: usize, dense: &[f32]) -> f32 {
        self.row(row).map(|(column, value)| value * dense[column as usize]).sum()
    }

    /// The dot product of a row with a row of `other`.
    pub fn dot_row(&self, row: usize, other: &Self, other_row: usize) -> f32 {
        let (columns, values) = (other.columns(other_row), other.values(other_row));
        self.row(row).filter_map(|(column, value)| Some(value * values[columns.binary_search(&column).ok()?])).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeats_add_up_and_transposing_swaps_the_indices() {
        let matrix = SparseRows::from_entries(3, 4, [(2, 3, 1.0), (0, 1, 2.0), (2, 0, 5.0), (2, 3, 3.0)]);
        assert_eq!(matrix.entries().collect::<Vec<_>>(), [(0, 1, 2.0), (2, 0, 5.0), (2, 3, 4.0)]);
        assert_eq!(matrix.transposed().entries().collect::<Vec<_>>(), [(0, 2, 5.0), (1, 0, 2.0), (3, 2, 4.0)]);
        assert_eq!(matrix.dot_dense(2, &[1.0, 9.0, 9.0, 0.5]), 7.0);
        assert_eq!([0, 2].map(|row| matrix.dot_row(2, &matrix, row)), [0.0, 41.0]);
        let doubled = SparseRows::from_fn(3, 4, |row, entries| entries.extend(matrix.row(row).chain(matrix.row(row))));
        assert_eq!(doubled.entries().collect::<Vec<_>>(), [(0, 1, 4.0), (2, 0, 10.0), (2, 3, 8.0)]);
    }
}

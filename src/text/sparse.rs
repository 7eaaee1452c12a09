//! Sparse vectors, one to a row, in compressed-row form.

/// Within a row, columns are distinct and ascending.
#[derive(Clone, Debug, PartialEq)]
pub struct SparseRows {
    width: usize,
    starts: Vec<usize>,
    columns: Vec<u32>,
    values: Vec<f32>,
}

impl SparseRows {
    pub fn new(width: usize) -> Self {
        Self { width, starts: vec![0], columns: Vec::new(), values: Vec::new() }
    }

    /// Builds from `(row, column, value)` in any order. Repeats are added up.
    pub fn from_entries(rows: usize, width: usize, entries: impl IntoIterator<Item = (u32, u32, f32)>) -> Self {
        let mut by_row = vec![Vec::new(); rows];
        for (row, column, value) in entries {
            by_row[row as usize].push((column, value));
        }
        let mut matrix = Self::new(width);
        by_row.iter_mut().for_each(|entries| matrix.push_unsorted(entries));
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

    pub fn row_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn entry_count(&self) -> usize {
        self.columns.len()
    }

    #[inline]
    pub fn columns(&self, row: usize) -> &[u32] {
        &self.columns[self.starts[row]..self.starts[row + 1]]
    }

    #[inline]
    pub fn values(&self, row: usize) -> &[f32] {
        &self.values[self.starts[row]..self.starts[row + 1]]
    }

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

    #[inline]
    pub fn dot_dense(&self, row: usize, dense: &[f32]) -> f32 {
        self.row(row).map(|(column, value)| value * dense[column as usize]).sum()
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
    }
}

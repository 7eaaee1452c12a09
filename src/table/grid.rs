//! Rows of text as a file holds them: of any length, and with no header yet.

use super::{Table, limits};
use crate::Result;

#[derive(Default)]
pub(super) struct Grid {
    text: String,
    cell_ends: Vec<usize>,
    rows: Vec<Row>,
    width: usize,
}

struct Row {
    first_cell: usize,
    length: usize,
    line: usize,
}

pub(super) fn is_blank(cell: &str) -> bool {
    cell.trim_start().is_empty()
}

impl Grid {
    /// `line` is the number by which the user would find the row in the file.
    #[inline(never)]
    pub fn push(&mut self, line: usize, cells: impl IntoIterator<Item: AsRef<str>>) -> Result<()> {
        let first_cell = self.cell_ends.len();
        for (column, cell) in cells.into_iter().enumerate() {
            limits::COLUMNS.check(column + 1)?;
            limits::CELL_BYTES.check(cell.as_ref().len())?;
            self.text.push_str(cell.as_ref());
            limits::BYTES.check(self.text.len())?;
            self.cell_ends.push(self.text.len());
        }
        let length = self.cell_ends.len() - first_cell;
        self.width = self.width.max(length);
        self.rows.push(Row { first_cell, length, line });
        // One row may yet be the header.
        limits::ROWS.check(self.len() - 1)?;
        limits::CELLS.check((self.len() - 1).saturating_mul(self.width))
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    pub fn cell_count(&self) -> usize {
        self.cell_ends.len()
    }

    pub fn byte_count(&self) -> usize {
        self.text.len()
    }

    /// The length of the longest row.
    pub fn width(&self) -> usize {
        self.width
    }

    pub fn line(&self, row: usize) -> usize {
        self.rows[row].line
    }

    /// Empty beyond the end of the row.
    pub fn cell(&self, row: usize, column: usize) -> &str {
        let Row { first_cell, length, .. } = self.rows[row];
        if column >= length {
            return "";
        }
        let index = first_cell + column;
        &self.text[index.checked_sub(1).map_or(0, |previous| self.cell_ends[previous])..self.cell_ends[index]]
    }

    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = &str> + DoubleEndedIterator + Clone {
        (0..self.rows[row].length).map(move |column| self.cell(row, column))
    }

    /// How many cells of the row hold something.
    pub fn filled(&self, row: usize) -> usize {
        self.row(row).filter(|cell| !is_blank(cell)).count()
    }

    /// The length of the row without its trailing blanks.
    #[inline(never)]
    pub fn extent(&self, row: usize) -> usize {
        self.row(row).rposition(|cell| !is_blank(cell)).map_or(0, |last| last + 1)
    }

    /// A table of these rows, which are ascending. An unbroken run of full rows keeps its buffers.
    pub fn into_table(self, columns: Vec<String>, rows: &[usize]) -> Table {
        let is_run = rows.first().zip(rows.last()).is_some_and(|(first, last)| last - first + 1 == rows.len());
        if !is_run || columns.is_empty() || rows.iter().any(|&row| self.rows[row].length != columns.len()) {
            return Table::from_rows(columns, rows.iter().map(|&row| self.row(row)));
        }
        let (first_cell, Self { mut text, mut cell_ends, .. }) = (self.rows[rows[0]].first_cell, self);
        cell_ends.truncate(first_cell + rows.len() * columns.len());
        text.truncate(cell_ends[cell_ends.len() - 1]);
        let skipped = cell_ends.drain(..first_cell).next_back().unwrap_or(0);
        text.drain(..skipped);
        cell_ends.iter_mut().for_each(|end| *end -= skipped);
        Table::from_buffers(columns, text, cell_ends)
    }

    /// Whether an empty line or row comes just before this one.
    pub fn follows_gap(&self, row: usize) -> bool {
        row.checked_sub(1).is_some_and(|above| {
            let breaks: usize = self.row(above).map(|cell| cell.matches('\n').count()).sum();
            self.extent(above) == 0 || self.line(row) > self.line(above) + breaks + 1
        })
    }
}

/// The most common of some counts. Ties go to the larger.
pub(super) fn most_common(counts: impl Iterator<Item = usize>) -> Option<usize> {
    let mut counts: Vec<usize> = counts.collect();
    counts.sort_unstable();
    counts.chunk_by(|a, b| a == b).max_by_key(|run| run.len()).map(|run| run[0])
}

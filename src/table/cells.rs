//! A table in memory. Every cell is text, and all of them share one buffer.

use rustc_hash::FxHashSet;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::{numbered, some_of};

/// Rows of text under named columns.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    /// The file that it came from, for messages. May be empty.
    pub name: String,
    /// What the user should know about how it was read.
    pub notes: Vec<String>,
    columns: Vec<String>,
    text: String,
    /// Where each cell ends in `text`, row by row.
    ends: Vec<usize>,
}

impl Table {
    /// A table with these columns and no rows.
    pub fn new(columns: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    pub(super) fn from_buffers(columns: Vec<String>, text: String, ends: Vec<usize>) -> Self {
        Self { columns, text, ends, ..Self::default() }
    }

    /// A table of these rows, each added as by [`Self::push_row`].
    pub fn from_rows(
        columns: impl IntoIterator<Item: Into<String>>,
        rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>,
    ) -> Self {
        let mut table = Self::new(columns);
        rows.into_iter().for_each(|row| table.push_row(row));
        table
    }

    /// Adds a row, padded with empty cells or cut to the table's width.
    pub fn push_row(&mut self, cells: impl IntoIterator<Item: AsRef<str>>) {
        let mut cells = cells.into_iter();
        for _ in 0..self.columns.len() {
            if let Some(cell) = cells.next() {
                self.text.push_str(cell.as_ref());
            }
            self.ends.push(self.text.len());
        }
    }

    /// The names of the columns.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// How many rows there are below the header.
    pub fn row_count(&self) -> usize {
        self.ends.len().checked_div(self.columns.len()).unwrap_or(0)
    }

    /// Both indices count from 0.
    #[inline]
    pub fn cell(&self, row: usize, column: usize) -> &str {
        let index = row * self.columns.len() + column;
        let start = index.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        &self.text[start..self.ends[index]]
    }

    /// The cells of a row, counted from 0.
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.columns.len()).map(move |column| self.cell(row, column))
    }

    /// The cells of a column, counted from 0.
    pub fn column(&self, column: usize) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.row_count()).map(move |row| self.cell(row, column))
    }

    /// The rows, to be serialised as a list of lists.
    pub fn rows(&self) -> impl Serialize {
        Sequence((0..self.row_count()).map(|row| Sequence(self.row(row))))
    }

    /// The first column with this name, whatever its case and padding.
    pub fn find_column(&self, name: &str) -> Option<usize> {
        let exact = self.columns.iter().position(|column| column == name);
        exact.or_else(|| self.columns.iter().position(|column| column.trim().eq_ignore_ascii_case(name)))
    }

    /// Each row's id, and notes on missing and repeated ones. The id is the cell in the column named `id`, or the row's
    /// number from 1 if there is no such column. An empty cell gives "row 3", which no numeric id can be mistaken for.
    pub fn ids(&self) -> (Vec<String>, Vec<String>) {
        let Some(column) = self.find_column("id") else {
            return ((1..=self.row_count()).map(|row| row.to_string()).collect(), Vec::new());
        };
        let mut seen = FxHashSet::with_capacity_and_hasher(self.row_count(), Default::default());
        let mut reported = FxHashSet::default();
        let (mut ids, mut missing, mut repeated) = (Vec::new(), Vec::new(), Vec::new());
        for (row, id) in (1..).zip(self.column(column)) {
            if id.trim().is_empty() {
                missing.push(row);
                ids.push(format!("row {row}"));
                continue;
            }
            if !seen.insert(id) && reported.insert(id) {
                repeated.push(format!("\"{id}\""));
            }
            ids.push(id.to_owned());
        }
        let place = if self.name.is_empty() { String::new() } else { format!(" in {}", self.name) };
        let mut notes = Vec::new();
        if !repeated.is_empty() {
            notes.push(format!("Some ids are repeated{place}: {}. Every row was kept.", some_of(&repeated)));
        }
        if !missing.is_empty() {
            notes
                .push(format!("The id is missing{place} for {}. The row number stands in.", numbered("row", &missing)));
        }
        (ids, notes)
    }
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut table = serializer.serialize_struct("Table", 4)?;
        table.serialize_field("name", &self.name)?;
        table.serialize_field("columns", &self.columns)?;
        table.serialize_field("rows", &self.rows())?;
        table.serialize_field("notes", &self.notes)?;
        table.end()
    }
}

struct Sequence<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Sequence<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

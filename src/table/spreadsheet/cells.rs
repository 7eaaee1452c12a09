//! What all workbooks share: cells that arrive one by one with their places, and numbers as text.

use std::ops::Range;

use crate::Result;
use crate::table::grid::Grid;
use crate::table::limits;

#[derive(Default)]
pub(super) struct RowBuilder {
    grid: Grid,
    row: usize,
    /// The open row's text, and each column's part of it.
    text: String,
    cells: Vec<Range<usize>>,
}

impl RowBuilder {
    /// Rows and columns count from 0.
    pub fn put(&mut self, row: usize, column: usize, text: &str) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        if row != self.row {
            self.end_row(1)?;
            self.row = row;
        }
        limits::COLUMNS.check(column.saturating_add(1))?;
        // Any number of cells can refer to one long shared string.
        limits::BYTES.check(self.text.len().saturating_add(text.len()))?;
        self.cells.resize(self.cells.len().max(column + 1), 0..0);
        self.cells[column] = self.text.len()..self.text.len() + text.len();
        self.text.push_str(text);
        Ok(())
    }

    /// Adds the open row this many times, unless it is empty.
    pub fn end_row(&mut self, copies: usize) -> Result<()> {
        if !self.cells.is_empty() {
            limits::ROWS.check(copies)?;
            for copy in 1..=copies {
                let cells = self.cells.iter().map(|cell| &self.text[cell.clone()]);
                self.grid.push(self.row.saturating_add(copy), cells)?;
            }
        }
        self.text.clear();
        self.cells.clear();
        Ok(())
    }

    pub fn finish(mut self) -> Result<Grid> {
        self.end_row(1)?;
        Ok(self.grid)
    }
}

/// Keeps the zeros and the percent sign that a plain format shows, and never rounds a digit away.
pub(super) fn number_text(number: f64, format: &str) -> String {
    let (digits, scale, unit) = format.strip_suffix('%').map_or((format, 1.0, ""), |digits| (digits, 100.0, "%"));
    let mut text = (number * scale).abs().to_string();
    // Spreadsheets show 15 significant digits, which hides the noise of binary fractions.
    if text.len() > 15 && (scale != 1.0 || number.fract() != 0.0) {
        text = format!("{:.14e}", number * scale).parse().unwrap_or(number).abs().to_string();
    }
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let is_plain = digits.bytes().all(|mark| b"0.".contains(&mark));
    let (before, after) = if is_plain { digits.split_once('.').unwrap_or((digits, "")) } else { ("", "") };
    let point = if fraction.is_empty() && after.is_empty() { "" } else { "." };
    let sign = if number < 0.0 { "-" } else { "" };
    format!("{sign}{whole:0>0$}{point}{fraction:0<1$}{unit}", before.len().min(255), after.len().min(255))
}

/// A time of day or a duration, as `26:30:00`.
pub(super) fn clock_text(seconds: f64) -> String {
    let seconds = seconds.round() as u64;
    format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

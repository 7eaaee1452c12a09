//! Workbooks: xlsx, xlsb, xls and ods. Dates become ISO 8601 text.

use std::io::Cursor;

use calamine::{Data, ExcelDateTime, Reader, SheetVisible, Sheets, Xlsx};

use super::grid::Grid;
use super::read::{Layout, pick};
use super::{limits, unreadable};
use crate::{Error, Result};

type Source<'a> = Cursor<&'a [u8]>;

fn damaged(cause: impl std::fmt::Display) -> Error {
    unreadable(format!(
        "this is not a workbook that can be read ({cause}); if it is one, save it again with no password"
    ))
}

/// Reads the sheet that was asked for, or else the first visible one that holds a table.
pub(super) fn read(bytes: &[u8], sheet: Option<&str>, layout: &mut Layout) -> Result<Grid> {
    if let Some(size) = zip::ZipArchive::new(Cursor::new(bytes)).ok().and_then(|archive| archive.decompressed_size()) {
        limits::BYTES.check(size.try_into().unwrap_or(usize::MAX))?;
    }
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == calamine::SheetType::WorkSheet);
    let names: Vec<String> = sheets.iter().map(|sheet| sheet.name.clone()).collect();
    if sheet.is_some() {
        return read_sheet(&mut workbook, &names[pick(names.clone(), sheet, 0, layout)?]);
    }
    // A cover sheet has a few lines of text in one column.
    let merit = |grid: &Grid| ((0..grid.len()).filter(|&row| grid.filled(row) > 1).take(2).count() / 2, grid.len());
    let mut best = (0, Grid::default());
    for index in (0..sheets.len()).filter(|&index| sheets[index].visible == SheetVisible::Visible) {
        let grid = read_sheet(&mut workbook, &names[index])?;
        if merit(&grid) > merit(&best.1) {
            best = (index, grid);
        }
        if merit(&best.1).0 > 0 {
            break;
        }
    }
    pick(names, None, best.0, layout)?;
    Ok(best.1)
}

fn read_sheet(workbook: &mut Sheets<Source>, name: &str) -> Result<Grid> {
    let mut rows = RowBuilder::default();
    if let Sheets::Xlsx(workbook) = workbook {
        stream_xlsx(workbook, name, &mut rows)?;
    } else {
        let range = workbook.worksheet_range(name).map_err(damaged)?;
        let (top, left) = range.start().unwrap_or_default();
        for (row, column, value) in range.used_cells() {
            rows.put(top as usize + row, left as usize + column, cell_text(value, ""))?;
        }
    }
    rows.end_row()?;
    Ok(rows.grid)
}

/// Cell by cell, which gives number formats and never allocates the empty space around a far-off cell.
fn stream_xlsx(workbook: &mut Xlsx<Source>, name: &str, rows: &mut RowBuilder) -> Result<()> {
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
        let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
        let text = cell_text(&cell.get_value().clone().into(), format.map_or("", |format| &format.format_code));
        let (row, column) = cell.get_position();
        rows.put(row as usize, column as usize, text)?;
    }
    Ok(())
}

#[derive(Default)]
struct RowBuilder {
    grid: Grid,
    row: usize,
    cells: Vec<String>,
}

impl RowBuilder {
    fn put(&mut self, row: usize, column: usize, text: String) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        if row != self.row {
            self.end_row()?;
            self.row = row;
        }
        limits::COLUMNS.check(column.saturating_add(1))?;
        self.cells.resize(self.cells.len().max(column + 1), String::new());
        self.cells[column] = text;
        Ok(())
    }

    fn end_row(&mut self) -> Result<()> {
        if self.cells.is_empty() { Ok(()) } else { self.grid.push(self.row.saturating_add(1), self.cells.drain(..)) }
    }
}

fn cell_text(value: &Data, format: &str) -> String {
    match value {
        Data::Float(number) => number_text(*number, format),
        Data::Int(number) if !format.is_empty() => number_text(*number as f64, format),
        Data::DateTime(moment) => moment_text(moment),
        Data::Bool(truth) => truth.to_string().to_uppercase(),
        other => other.to_string(),
    }
}

/// Keeps the zeros and the percent sign that a plain format shows, and never rounds a digit away.
fn number_text(number: f64, format: &str) -> String {
    let (digits, scale, unit) = format.strip_suffix('%').map_or((format, 1.0, ""), |digits| (digits, 100.0, "%"));
    // Spreadsheets show 15 significant digits, which hides the noise of binary fractions.
    let is_exact = scale == 1.0 && number.fract() == 0.0;
    let shown = if is_exact { number } else { format!("{:.14e}", number * scale).parse().unwrap_or(number) };
    let text = shown.abs().to_string();
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let is_plain = digits.bytes().all(|mark| b"0.".contains(&mark));
    let (before, after) = if is_plain { digits.split_once('.').unwrap_or((digits, "")) } else { ("", "") };
    let point = if fraction.is_empty() && after.is_empty() { "" } else { "." };
    let sign = if shown < 0.0 { "-" } else { "" };
    format!("{sign}{whole:0>0$}{point}{fraction:0<1$}{unit}", before.len().min(255), after.len().min(255))
}

fn moment_text(moment: &ExcelDateTime) -> String {
    const LAST_DAY: f64 = 2_958_466.0;
    let days = moment.as_f64();
    if !(0.0..LAST_DAY).contains(&days) {
        return days.to_string();
    }
    if moment.is_duration() || days < 1.0 {
        let seconds = (days * 86_400.0).round() as u64;
        return format!("{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }
    let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    if days.fract() == 0.0 { date } else { format!("{date} {hour:02}:{minute:02}:{second:02}") }
}

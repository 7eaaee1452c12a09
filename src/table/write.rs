//! Exports. In those meant for spreadsheets, text never runs as a formula and numbers stay numbers.

use std::borrow::Cow;

use csv::QuoteStyle;
use rust_xlsxwriter::{Format, Workbook, XlsxError};
use serde::{Serialize, Serializer};

use super::{Table, separator};
use crate::{Error, ErrorCode, Result};

/// CSV for a file. It starts with a byte-order mark where Excel needs one to read the letters right.
pub fn write_csv(table: &Table) -> Vec<u8> {
    let csv = write_piped_csv(table);
    if csv.is_ascii() { csv } else { ["\u{feff}".as_bytes(), &csv].concat() }
}

/// CSV for another program to read: never with a byte-order mark.
pub fn write_piped_csv(table: &Table) -> Vec<u8> {
    let plain = csv_with(table, QuoteStyle::Necessary);
    // Bare semicolons, tabs or bars in enough cells would be taken for the separator.
    let expected = if table.columns().len() > 1 { b',' } else { separator::NONE };
    let start = String::from_utf8_lossy(&plain[..plain.len().min(separator::SAMPLE_BYTES + 4)]);
    if separator::guess(&start) == expected { plain } else { csv_with(table, QuoteStyle::Always) }
}

fn csv_with(table: &Table, quoting: QuoteStyle) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new().quote_style(quoting).from_writer(Vec::new());
    let mut write = |cells: &mut dyn Iterator<Item = &str>| {
        writer.write_record(cells.map(guarded)).expect("rows are of one length, and memory takes every write");
    };
    write(&mut table.columns().iter().map(String::as_str));
    (0..table.row_count()).for_each(|row| write(&mut table.row(row)));
    writer.into_inner().expect("memory takes every write")
}

fn guarded(cell: &str) -> Cow<'_, [u8]> {
    if needs_guard(cell) { format!("'{cell}").into_bytes().into() } else { cell.as_bytes().into() }
}

/// Text that already looks guarded is guarded again, so that reading can undo exactly what writing did.
fn needs_guard(cell: &str) -> bool {
    if cell.as_bytes().first().is_none_or(u8::is_ascii_alphanumeric) {
        return false;
    }
    let bare = cell.trim_start_matches('\'').trim_start();
    let is_figure = |rest: &str| {
        let rest = rest.trim_start_matches(['$', '€', '£']).trim_end_matches(['%', '€']);
        rest.chars().all(|mark| mark.is_ascii_digit() || ".,\u{a0} ".contains(mark))
            || rest.starts_with(|first: char| first.is_ascii_digit()) && rest.parse::<f64>().is_ok()
    };
    bare.starts_with(['=', '+', '@']) || bare.strip_prefix('-').is_some_and(|rest| !is_figure(rest))
}

/// The text behind the apostrophe, if the cell is one that an export has guarded.
pub(super) fn without_guard(cell: &str) -> Option<&str> {
    cell.strip_prefix('\'').filter(|text| needs_guard(text))
}

/// An array with one object for each row. Every cell is a string, unchanged.
pub fn write_json(table: &Table) -> Vec<u8> {
    struct Record<'a>(&'a Table, usize);
    impl Serialize for Record<'_> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_map(self.0.columns().iter().zip(self.0.row(self.1)))
        }
    }
    let records: Vec<Record> = (0..table.row_count()).map(|row| Record(table, row)).collect();
    serde_json::to_vec(&records).expect("keys and cells are strings")
}

/// A workbook of one sheet. A cell becomes a number only where a spreadsheet would show it as the very same text.
pub fn write_xlsx(table: &Table) -> Result<Vec<u8>> {
    workbook(table).map_err(|cause| {
        Error::new(ErrorCode::TooLarge, format!("this does not fit in a workbook ({cause}); export it as CSV"))
    })
}

fn workbook(table: &Table) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    let bold = Format::new().set_bold();
    let decimals: Vec<Format> =
        (0..=EXACT_DIGITS).map(|places| Format::new().set_num_format(format!("{:.places$}", 0.0))).collect();
    for (column, name) in (0..=u16::MAX).zip(table.columns()) {
        sheet.write_string_with_format(0, column, name, &bold)?;
        for (row, cell) in (1..).zip(table.column(column.into())) {
            match exact_number(cell) {
                Some((number, places)) => sheet.write_number_with_format(row, column, number, &decimals[places])?,
                None => sheet.write_string(row, column, cell)?,
            };
        }
    }
    sheet.set_freeze_panes(1, 0)?.set_autofit_max_row(500).set_autofit_max_width(400).autofit();
    workbook.save_to_buffer()
}

/// The digits that a spreadsheet keeps of a number.
const EXACT_DIGITS: usize = 15;

/// The number and its decimal places, if a spreadsheet would show it as this very text. `007` and `4E2` are not.
fn exact_number(cell: &str) -> Option<(f64, usize)> {
    let number: f64 = cell.parse().ok()?;
    let places = cell.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    let digits = cell.bytes().filter(u8::is_ascii_digit).count();
    let is_exact = (1..=EXACT_DIGITS).contains(&digits) && format!("{:.places$}", number + 0.0) == cell;
    is_exact.then_some((number, places))
}

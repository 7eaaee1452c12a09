//! CSV, TSV and pasted text.

use csv_core::ReadRecordResult;

use super::grid::Grid;
use super::quotes::mend;
use super::write::without_guard;
use super::{limits, numbered, separator, unreadable};
use crate::Result;

/// Reads one record after another. The `csv` crate would hold a line of a billion cells before we could refuse it.
struct Records<'a> {
    parser: csv_core::Reader,
    text: &'a [u8],
    /// How much of the text has been read.
    position: usize,
    cells: Vec<u8>,
    /// Where each cell of the record ends, after a zero.
    ends: Vec<usize>,
}

impl<'a> Records<'a> {
    fn new(text: &'a str, separator: u8) -> Self {
        let parser = csv_core::ReaderBuilder::new().delimiter(separator).build();
        Self {
            parser,
            text: text.as_bytes(),
            position: 0,
            cells: vec![0; 1024],
            ends: vec![0; limits::COLUMNS.most + 2],
        }
    }

    /// The next record's cells run together, and their bounds.
    #[inline(never)]
    fn read(&mut self) -> Result<Option<(&str, &[usize])>> {
        let (mut length, mut count) = (0, 1);
        loop {
            let (outcome, read, written, ended) = self.parser.read_record(
                &self.text[self.position..],
                &mut self.cells[length..],
                &mut self.ends[count..],
            );
            (self.position, length, count) = (self.position + read, length + written, count + ended);
            match outcome {
                // The next call, with no input, ends the last record.
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::OutputFull => self.cells.resize(2 * length, 0),
                ReadRecordResult::OutputEndsFull => return Err(limits::COLUMNS.passed()),
                ReadRecordResult::End => return Ok(None),
                ReadRecordResult::Record => {
                    let cells = str::from_utf8(&self.cells[..length]).map_err(|cause| unreadable(cause.to_string()))?;
                    return Ok(Some((cells, &self.ends[..count])));
                }
            }
        }
    }
}

/// The rows, and the separator that was used.
pub(super) fn read(text: &str, chosen: Option<&str>, notes: &mut Vec<String>) -> Result<(Grid, u8)> {
    let (declared, text) = declared_separator(text);
    let separator = chosen.map(separator::parse).transpose()?.or(declared).unwrap_or_else(|| separator::guess(text));
    let padded = is_padded(text, separator);
    let mended = mend(text, separator);
    if mended.stray_quotes > 0 {
        notes.push(format!("Stray quotation marks were kept as text. Cells with one: {}.", mended.stray_quotes));
    }

    let text = mended.text.as_bytes();
    let (mut grid, mut records) = (Grid::default(), Records::new(&mended.text, separator));
    let (mut line, mut counted, mut guards, mut run_on) = (1, 0, 0, Vec::new());
    while let (after_last, Some((record, ends))) = (records.position, records.read()?) {
        // The parser counts neither lone carriage returns nor the empty lines before a record.
        let start = after_last + text[after_last..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        line += line_breaks(&text[counted..start]);
        counted = start;
        let cells = ends.windows(2).map(|bounds| &record[bounds[0]..bounds[1]]);
        let has_breaks = memchr::memchr(b'\n', record.as_bytes()).is_some();
        if has_breaks && cells.clone().any(|cell| holds_rows(cell, separator, cells.len())) {
            run_on.push(line);
        }
        let cells = cells.enumerate().map(|(column, cell)| {
            let cell = if padded && column > 0 { cell.strip_prefix(' ').unwrap_or(cell) } else { cell };
            without_guard(cell).inspect(|_| guards += 1).unwrap_or(cell)
        });
        grid.push(line, cells)?;
    }
    if guards > 0 {
        notes.push(format!("The apostrophe that marks formula-like text was removed. Cells with one: {guards}."));
    }
    if !run_on.is_empty() {
        let lines = numbered("line", &run_on);
        notes.push(format!("A quoted cell seems to hold whole rows ({lines}). Check for an unclosed quotation mark."));
    }
    Ok((grid, separator))
}

/// Excel's `sep=;` first line. Its line break stays, so that lines keep their numbers.
fn declared_separator(text: &str) -> (Option<u8>, &str) {
    match text.as_bytes() {
        [b's', b'e', b'p', b'=', separator, b'\r' | b'\n', ..] if separator::is_possible(*separator) => {
            (Some(*separator), &text[5..])
        }
        _ => (None, text),
    }
}

/// Whether the file is typed as `a, b, c`, where the space belongs to the separator.
fn is_padded(text: &str, separator: u8) -> bool {
    let mark = char::from(separator);
    let mut lines = text.split(['\n', '\r']).filter(|line| line.contains(mark)).take(2).peekable();
    separator != separator::NONE
        && lines.peek().is_some()
        && lines.all(|line| line.split(mark).skip(1).all(|cell| cell.is_empty() || cell.starts_with(' ')))
}

fn line_breaks(bytes: &[u8]) -> usize {
    memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n")).count()
}

/// Whether the cell's line breaks come exactly a row apart, as when two stray quotes enclose the rows between them.
fn holds_rows(cell: &str, separator: u8, width: usize) -> bool {
    let breaks = cell.matches('\n').count();
    breaks > 0 && width > 2 && cell.bytes().filter(|&byte| byte == separator).count() == breaks * (width - 1)
}

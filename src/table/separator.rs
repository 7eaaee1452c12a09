//! Chooses the separator of delimited text: the one that cuts the most lines into the same number of cells.

use super::grid::most_common;
use super::quotes::mend;
use crate::{Error, ErrorCode, Result};

/// Stands for "one column": UTF-8 never holds this byte.
pub(super) const NONE: u8 = 0xff;

/// In rising order of preference. Commas come last in a tie, because prose and numbers hold them too.
const CANDIDATES: [u8; 4] = *b",|;\t";
pub(super) const SAMPLE_BYTES: usize = 1 << 18;
const SAMPLE_ROWS: usize = 500;

pub(super) fn is_possible(byte: u8) -> bool {
    !b"\"\r\n".contains(&byte)
}

pub(super) fn parse(name: &str) -> Result<u8> {
    match name.as_bytes() {
        b"" | b"none" => Ok(NONE),
        b"tab" | b"\\t" => Ok(b'\t'),
        &[byte] if is_possible(byte) => Ok(byte),
        _ => Err(Error::new(
            ErrorCode::InvalidOption,
            format!("\"{name}\" cannot be a separator; give one ASCII character, \"tab\" or \"none\""),
        )),
    }
}

pub(super) fn name(separator: u8) -> String {
    if separator == NONE { "none".into() } else { char::from(separator).into() }
}

pub(super) fn guess(text: &str) -> u8 {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let scored = CANDIDATES.into_iter().filter_map(|separator| Some((separator, score(sample, separator)?)));
    scored.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(NONE, |(separator, _)| separator)
}

fn score(sample: &str, separator: u8) -> Option<f32> {
    memchr::memchr(separator, sample.as_bytes())?;
    let mended = mend(sample, separator);
    let mut parser = csv::ReaderBuilder::new();
    let reader = parser.delimiter(separator).has_headers(false).flexible(true).from_reader(mended.text.as_bytes());
    let rows: Vec<_> = reader.into_records().flatten().take(SAMPLE_ROWS).collect();
    let first = rows.iter().position(|row| row.len() > 1)?;
    let last = rows.iter().rposition(|row| row.len() > 1)?;
    let width = most_common(rows.iter().map(|row| row.len()).filter(|&length| length > 1))?;
    let split = rows.iter().filter(|row| row.len() > 1).count();
    let regular = rows.iter().filter(|row| row.len() == width).count();
    if first > 0 && (split < 2 || split * 2 <= rows.len() - first) {
        return None;
    }
    // "Smith, Jo" and "12,50" are single values, unless every line is cut, or a title stands above a clear block.
    let is_block = width > 2 && regular > 2 && regular == last + 1 - first;
    if separator == b',' && split < rows.len() && !is_block && rows.iter().all(reads_as_one_value) {
        return None;
    }
    // A separator that leaves quotes in the middle of nowhere is cutting through quoted cells.
    let strays = mended.stray_quotes.min(rows.len()) as f32 / 2.0;
    Some(((split + regular) as f32 - strays) / rows.len() as f32)
}

fn reads_as_one_value(row: &csv::StringRecord) -> bool {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let mut commas = row.iter().zip(row.iter().skip(1));
    commas.all(|(before, after)| after.starts_with(' ') || (before.ends_with(is_digit) && after.starts_with(is_digit)))
}

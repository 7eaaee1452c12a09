//! From a file's bytes to a table: unpacking, decoding, and telling formats apart by their content.

use std::borrow::Cow;
use std::io::Read;
use std::ops::Range;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use serde::{Deserialize, Serialize};

use super::grid::Grid;
use super::json::Content;
use super::{Table, delimited, header, html, json, limits, separator, shape, some_of, spreadsheet, unreadable};
use crate::{Error, ErrorCode, Result};

/// Overrides for what is otherwise guessed. Each takes the value of the same name in [`Layout`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", default)]
pub struct ReadOptions {
    /// A WHATWG label, such as `utf-8` or `windows-1252`. A byte-order mark overrides it.
    pub encoding: Option<String>,
    /// One ASCII character, `tab`, or `none` for a single column.
    pub separator: Option<String>,
    /// The header's line, counted from 1, or 0 for no header.
    pub header_row: Option<usize>,
    /// A workbook's sheet, a page's table or a JSON object's list: its name, or its number from 1.
    pub sheet: Option<String>,
}

/// The kind of file that a table was read from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum FileFormat {
    /// CSV, TSV or pasted text.
    #[default]
    Delimited,
    /// One JSON value.
    Json,
    /// A JSON value on each line.
    JsonLines,
    /// A web page, or part of one.
    Html,
    /// An xlsx, xlsb, xls or ods workbook.
    Spreadsheet,
}

/// How a file was read. A part that does not apply to its format is absent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Layout {
    /// Told from the content.
    pub format: FileFormat,
    /// The WHATWG name of the text's encoding.
    pub encoding: Option<String>,
    /// One character, or `none` for a single column.
    pub separator: Option<String>,
    /// The header's line, counted from 1, or 0 for no header.
    pub header_row: Option<usize>,
    /// The names of all the file's sheets or tables.
    pub sheets: Vec<String>,
    /// The one that was read.
    pub sheet: Option<String>,
}

/// What [`read`] gives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reading {
    /// The table, with its notes.
    pub table: Table,
    /// What was guessed.
    pub layout: Layout,
}

/// Reads a table in any format, gzipped or not. `name` is for messages, and may be empty for pasted text.
pub fn read(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Reading> {
    let mut reader = Reader::new(name, options);
    let table = unpack(bytes).and_then(|bytes| reader.any(&bytes));
    reader.finish(table)
}

/// As [`read`], but gives `None` for HTML and workbooks, so that a program that calls only this links neither parser.
#[doc(hidden)]
pub fn read_light(name: &str, bytes: &[u8], options: &ReadOptions) -> Result<Option<Reading>> {
    let mut reader = Reader::new(name, options);
    unpack(bytes).and_then(|bytes| reader.light(&bytes)).transpose().map(|table| reader.finish(table)).transpose()
}

/// Makes one document of each plain text file, given as its name and bytes. The columns are `id` and `text`.
pub fn read_texts<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>, options: &ReadOptions) -> Result<Table> {
    let mut table = Table::new(["id", "text"]);
    for (name, bytes) in files {
        let mut reader = Reader::new(name, options);
        let text = unpack(bytes).and_then(|bytes| Ok(reader.decode(&bytes)?.into_owned()));
        let text = text.and_then(|text| limits::CELL_BYTES.check(text.len()).map(|()| text));
        table.push_row([name, &text.map_err(|error| error.in_file(name))?]);
        table.notes.extend(reader.notes.iter().map(|note| format!("{name}: {note}")));
    }
    Ok(table)
}

fn unpack(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    limits::BYTES.check(bytes.len())?;
    if !bytes.starts_with(&[0x1f, 0x8b]) {
        return Ok(bytes.into());
    }
    let mut unpacked = Vec::new();
    let mut decoder = flate2::read::MultiGzDecoder::new(bytes).take(limits::BYTES.most as u64 + 1);
    decoder.read_to_end(&mut unpacked).map_err(|cause| unreadable(format!("the gzip data is damaged ({cause})")))?;
    limits::BYTES.check(unpacked.len())?;
    Ok(unpacked.into())
}

/// Text copied from a chat or a README. The first line break stays, so that lines keep their numbers.
fn without_code_fence(text: &str) -> Option<&str> {
    let inner = text.strip_prefix("```")?.trim_end().strip_suffix("```")?;
    Some(&inner[inner.find(['\r', '\n'])?..])
}

/// Records a file's sheets in `layout`, and gives the index of the one asked for, or else `default`.
pub(super) fn pick(names: Vec<String>, wanted: Option<&str>, default: usize, layout: &mut Layout) -> Result<usize> {
    let find = |wanted: &str| {
        let by_number = wanted.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        names.iter().position(|name| name == wanted).or(by_number.filter(|&index| index < names.len())).ok_or_else(
            || {
                let message = format!("there is no sheet or table \"{wanted}\"; choose from {}", some_of(&names));
                Error::new(ErrorCode::InvalidOption, message)
            },
        )
    };
    let index = wanted.map_or(Ok(default), find)?;
    layout.sheet = names.get(index).cloned();
    layout.sheets = names;
    Ok(index)
}

struct Reader<'a> {
    name: &'a str,
    options: &'a ReadOptions,
    layout: Layout,
    notes: Vec<String>,
}

impl<'a> Reader<'a> {
    fn new(name: &'a str, options: &'a ReadOptions) -> Self {
        Self { name, options, layout: Layout::default(), notes: Vec::new() }
    }

    fn has_extension(&self, extensions: &[&str]) -> bool {
        let name = self.name.to_ascii_lowercase();
        name.trim_end_matches(".gz").rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
    }

    fn any(&mut self, bytes: &[u8]) -> Result<Table> {
        let sheet = self.options.sheet.as_deref();
        if spreadsheet::is_workbook(bytes) {
            self.layout.format = FileFormat::Spreadsheet;
            let grid = spreadsheet::read(bytes, sheet, &mut self.layout)?;
            return self.shape(grid, None);
        }
        let text = self.decode(bytes)?;
        if !self.is_html(&text) {
            return self.plain(&text);
        }
        self.layout.format = FileFormat::Html;
        let (grid, header) = html::read(&text, sheet, &mut self.layout)?;
        self.shape(grid, header)
    }

    fn light(&mut self, bytes: &[u8]) -> Result<Option<Table>> {
        if spreadsheet::is_workbook(bytes) {
            return Ok(None);
        }
        let text = self.decode(bytes)?;
        if self.is_html(&text) { Ok(None) } else { self.plain(&text).map(Some) }
    }

    fn decode<'b>(&mut self, bytes: &'b [u8]) -> Result<Cow<'b, str>> {
        let encoding = match &self.options.encoding {
            Some(label) => Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
                Error::new(
                    ErrorCode::InvalidOption,
                    format!("\"{label}\" is not an encoding; try utf-8 or windows-1252"),
                )
            })?,
            // The detector would say the same, a hundred times more slowly.
            None if Encoding::utf8_valid_up_to(bytes) == bytes.len() => UTF_8,
            None => {
                // The detector learns nothing from ASCII or from more than a megabyte.
                let rest = &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(16)..];
                let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
                detector.feed(&rest[..rest.len().min(1 << 20)], rest.len() <= 1 << 20);
                detector.guess(None, Utf8Detection::Allow)
            }
        };
        let (text, used, has_errors) = encoding.decode(bytes);
        let is_binary = |letter: &char| *letter < ' ' && !letter.is_ascii_whitespace();
        let start = &text[..text.floor_char_boundary(4096)];
        if text.starts_with("%PDF-") || start.chars().filter(is_binary).count() > 2 + start.len() / 50 {
            return Err(unreadable(
                "this is not text or a workbook; save it as CSV, xlsx or JSON, or name its encoding if it is UTF-16",
            ));
        }
        if has_errors {
            self.notes
                .push(format!("Some bytes are not valid {} and show as \u{fffd}. Try another encoding.", used.name()));
        } else if used != UTF_8 && self.options.encoding.is_none() && Encoding::for_bom(bytes).is_none() {
            self.notes
                .push(format!("The text was read as {}. If letters look wrong, choose another encoding.", used.name()));
        }
        self.layout.encoding = Some(used.name().to_owned());
        Ok(text)
    }

    fn is_html(&self, text: &str) -> bool {
        let text = text.trim_start();
        let start = text[..text.floor_char_boundary(1 << 16)].to_ascii_lowercase();
        let is_markup = ["<table", "<html", "<!doctype", "<?xml"].iter().any(|tag| start.contains(tag));
        (text.starts_with('<') && is_markup) || (self.has_extension(&["html", "htm", "xhtml"]) && text.contains('<'))
    }

    fn plain(&mut self, text: &str) -> Result<Table> {
        let text = without_code_fence(text).unwrap_or(text);
        let start: String = text.chars().filter(|letter| !letter.is_whitespace()).take(2).collect();
        let must_be_json = self.has_extension(&["json", "jsonl", "ndjson"]) || ["{\"", "[{"].contains(&start.as_str());
        if must_be_json || (start.starts_with('[') && !self.has_extension(&["csv", "tsv"])) {
            match json::read(text, self.options.sheet.as_deref(), &mut self.layout) {
                Ok(Content::Named(table)) => return Ok(table),
                Ok(Content::Rows(grid)) => return self.shape(grid, None),
                Err(error) if must_be_json || error.code != ErrorCode::UnreadableFile => return Err(error),
                Err(_) => self.layout.format = FileFormat::Delimited,
            }
        }
        let (grid, used) = delimited::read(text, self.options.separator.as_deref(), &mut self.notes)?;
        self.layout.separator = Some(separator::name(used));
        self.shape(grid, None)
    }

    fn shape(&mut self, grid: Grid, marked_header: Option<Range<usize>>) -> Result<Table> {
        let is_delimited = self.layout.format == FileFormat::Delimited;
        let header = match (self.options.header_row, marked_header) {
            (Some(0), _) => 0..0,
            // Asking for the row that was found anyway keeps the tiers below it.
            (Some(line), Some(marked)) if grid.line(marked.start) == line => marked,
            (Some(line), _) => shape::header_at(&grid, line)?,
            (None, Some(marked)) => marked,
            (None, None) => header::guess(&grid, is_delimited && !self.has_extension(&["csv", "tsv"])),
        };
        if header.is_empty() && self.options.header_row.is_none() {
            self.notes.push("No header was found, so the first row is data and the columns are numbered.".into());
        }
        self.layout.header_row = Some(if header.is_empty() { 0 } else { grid.line(header.start) });
        shape::build(grid, header, is_delimited, &mut self.notes)
    }

    fn finish(mut self, table: Result<Table>) -> Result<Reading> {
        let mut table = table.map_err(|error| error.in_file(self.name))?;
        if table.row_count() == 0 {
            let cause = if table.columns().is_empty() { "the file is empty" } else { "there is a header but no rows" };
            return Err(Error::new(ErrorCode::EmptyInput, cause).in_file(self.name));
        }
        if let (None, Some(sheet), count @ 2..) = (&self.options.sheet, &self.layout.sheet, self.layout.sheets.len()) {
            self.notes.push(format!(
                "There are {count} sheets or tables ({}). \"{sheet}\" was read.",
                some_of(&self.layout.sheets)
            ));
        }
        self.name.clone_into(&mut table.name);
        table.notes.append(&mut self.notes);
        Ok(Reading { table, layout: self.layout })
    }
}

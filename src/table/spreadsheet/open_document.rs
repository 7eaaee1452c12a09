//! OpenDocument spreadsheets (ods), read as a stream.
//!
//! calamine reads them too, but it first writes out every repeated cell, empty ones included, so that a small file can
//! take gigabytes; and it drops the rows past a million in silence.

use std::io::{BufRead, BufReader, Read};

use quick_xml::Reader;
use quick_xml::escape::{resolve_predefined_entity, unescape};
use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashSet;

use super::cells::{RowBuilder, clock_text, number_text};
use super::{Sheet, damaged};
use crate::Result;
use crate::table::grid::Grid;
use crate::table::limits;

/// Every sheet of `content.xml`, and its rows.
pub(super) fn read(content: impl Read) -> Result<(Vec<Sheet>, Vec<Grid>)> {
    let mut xml = Reader::from_reader(BufReader::with_capacity(1 << 16, content));
    xml.config_mut().expand_empty_elements = true;
    let (mut sheets, mut grids, mut buffer) = (Vec::new(), Vec::new(), Vec::new());
    let (mut style, mut hiding_styles) = (None, FxHashSet::default());
    let (mut cell_count, mut byte_count) = (0, 0);
    loop {
        buffer.clear();
        let element = match xml.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(element) => element,
            Event::Eof => return Ok((sheets, grids)),
            _ => continue,
        };
        match element.name().as_ref() {
            "style:style" => style = attribute(&element, "style:name")?,
            "style:table-properties" if attribute(&element, "table:display")?.as_deref() == Some("false") => {
                hiding_styles.extend(style.take());
            }
            "table:table" => {
                let name = attribute(&element, "table:name")?.unwrap_or_default();
                let style = attribute(&element, "table:style-name")?;
                sheets.push(Sheet { name, is_visible: style.is_none_or(|style| !hiding_styles.contains(&style)) });
                let grid = read_sheet(&mut xml)?;
                // All sheets are held at once, so the limits apply to their sum.
                (cell_count, byte_count) = (cell_count + grid.cell_count(), byte_count + grid.byte_count());
                limits::CELLS.check(cell_count).and(limits::BYTES.check(byte_count))?;
                grids.push(grid);
            }
            _ => {}
        }
    }
}

fn attribute(element: &BytesStart, name: &str) -> Result<Option<String>> {
    let Some(attribute) = element.try_get_attribute(name).map_err(damaged)? else { return Ok(None) };
    Ok(Some(unescape(&attribute.value).map_err(damaged)?.into_owned()))
}

/// A count that is 1 unless the attribute says otherwise.
fn count(element: &BytesStart, name: &str) -> Result<usize> {
    attribute(element, name)?.map_or(Ok(1), |count| count.trim().parse().map_err(damaged))
}

fn read_sheet(xml: &mut Reader<impl BufRead>) -> Result<Grid> {
    let (mut rows, mut buffer, mut inner_buffer) = (RowBuilder::default(), Vec::new(), Vec::new());
    let (mut row, mut copies, mut column) = (0usize, 1, 0usize);
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(element) => match element.name().as_ref() {
                "table:table-row" => (copies, column) = (count(&element, "table:number-rows-repeated")?, 0),
                "table:table-cell" | "table:covered-table-cell" => {
                    let text = value(&element, shown_text(xml, &mut inner_buffer)?)?;
                    let end = column.saturating_add(count(&element, "table:number-columns-repeated")?);
                    if !text.is_empty() {
                        (column..end).try_for_each(|column| rows.put(row, column, &text))?;
                    }
                    column = end;
                }
                // A chart on the sheet can hold a table of its own.
                "table:shapes" => _ = xml.read_to_end_into(element.name(), &mut inner_buffer).map_err(damaged)?,
                _ => {}
            },
            Event::End(element) if element.name().as_ref() == "table:table-row" => {
                rows.end_row(copies)?;
                row = row.saturating_add(copies);
            }
            Event::End(element) if element.name().as_ref() == "table:table" => return rows.finish(),
            Event::Eof => return Err(damaged("a sheet is cut short")),
            _ => {}
        }
    }
}

/// The paragraphs of the cell that has just started, without those of its comments and drawings.
fn shown_text(xml: &mut Reader<impl BufRead>, buffer: &mut Vec<u8>) -> Result<String> {
    let (mut text, mut depth, mut paragraphs, mut in_paragraph) = (String::new(), 0usize, 0, false);
    loop {
        buffer.clear();
        match xml.read_event_into(buffer).map_err(damaged)? {
            Event::Start(element) => {
                match element.name().as_ref() {
                    "text:p" if depth == 0 => {
                        text.extend((paragraphs > 0).then_some('\n'));
                        (paragraphs, in_paragraph) = (paragraphs + 1, true);
                    }
                    "text:s" if in_paragraph => {
                        let spaces = count(&element, "text:c")?;
                        limits::CELL_BYTES.check(text.len().saturating_add(spaces))?;
                        text.extend(std::iter::repeat_n(' ', spaces));
                    }
                    "text:tab" if in_paragraph => text.push('\t'),
                    "text:line-break" if in_paragraph => text.push('\n'),
                    _ => {}
                }
                depth += 1;
            }
            Event::End(_) if depth == 0 => return Ok(text),
            Event::End(_) => {
                depth -= 1;
                in_paragraph &= depth > 0;
            }
            Event::Text(words) if in_paragraph => text.push_str(&words.xml10_content()),
            Event::CData(words) if in_paragraph => text.push_str(&words.xml10_content()),
            Event::GeneralRef(name) if in_paragraph => match name.resolve_char_ref().map_err(damaged)? {
                Some(letter) => text.push(letter),
                None => text.push_str(resolve_predefined_entity(&name).ok_or_else(|| damaged("an unknown entity"))?),
            },
            Event::Eof => return Err(damaged("a cell is cut short")),
            _ => {}
        }
    }
}

/// A cell's text, spelt as it would be read from xlsx.
fn value(cell: &BytesStart, shown: String) -> Result<String> {
    let kind = attribute(cell, "office:value-type")?.unwrap_or_default();
    let value = match kind.as_str() {
        "float" | "currency" | "percentage" => attribute(cell, "office:value")?.and_then(|number| {
            let number: f64 = number.trim().parse().ok()?;
            // The shown digits stand in for the cell's format, unless they are grouped or rounded.
            let digits = shown.trim_start_matches('-');
            let is_padded = shown.parse() == Ok(number);
            let zeros = digits.replace(|digit: char| digit.is_ascii_digit(), "0");
            let plain = if is_padded { zeros.as_str() } else { "" };
            Some(number_text(number, if kind == "percentage" { "0%" } else { plain }))
        }),
        "date" => attribute(cell, "office:date-value")?.map(|date| date.replace("T00:00:00", "").replace('T', " ")),
        "time" => attribute(cell, "office:time-value")?.and_then(|time| seconds_in(&time)).map(clock_text),
        "boolean" => attribute(cell, "office:boolean-value")?.map(|truth| truth.to_uppercase()),
        _ => attribute(cell, "office:string-value")?.filter(|text| !text.is_empty()),
    };
    Ok(value.unwrap_or(shown))
}

/// Of `PT26H30M00S`.
fn seconds_in(duration: &str) -> Option<f64> {
    let (hours, rest) = duration.strip_prefix("PT")?.split_once('H')?;
    let (minutes, seconds) = rest.strip_suffix('S')?.split_once('M')?;
    [hours, minutes, seconds].iter().try_fold(0.0, |total, part| Some(total * 60.0 + part.parse::<f64>().ok()?))
}

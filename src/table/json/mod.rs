//! JSON and JSON Lines. Numbers keep their spelling, nested values stay as their JSON text, and null is empty.

mod parts;

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use self::parts::{Bounded, Fields, Items, Parts, RawCell, Row};
use super::grid::Grid;
use super::read::{Layout, pick};
use super::shape::distinct_names;
use super::{FileFormat, Table, limits, unreadable};
use crate::{Error, Result};

pub(super) enum Content {
    /// The file names its columns.
    Named(Table),
    /// An array of arrays, whose first row may be a header.
    Rows(Grid),
}

/// Reads `{columns, rows}` or an array of objects. Unlike a file, it may have no rows.
#[doc(hidden)]
pub fn from_json(name: &str, text: &str) -> Result<Table> {
    // Trying our own shape first saves two passes over the text.
    let content = match text.starts_with('{').then(|| serde_json::from_str::<Parts<RawCell>>(text)) {
        Some(Ok(parts)) => parts.into_table().map(Content::Named),
        _ => read(text, None, &mut Layout::default()),
    };
    let mut table = match content.map_err(|error| error.in_file(name))? {
        Content::Named(table) => table,
        Content::Rows(_) => return Err(unreadable("give an array of objects, or {columns, rows}").in_file(name)),
    };
    if table.name.is_empty() {
        name.clone_into(&mut table.name);
    }
    Ok(table)
}

pub(super) fn read(text: &str, sheet: Option<&str>, layout: &mut Layout) -> Result<Content> {
    layout.format = FileFormat::Json;
    if let Ok(Bounded(items)) = serde_json::from_str::<Items<_>>(text) {
        return from_items(&items);
    }
    let values = serde_json::Deserializer::from_str(text).into_iter().take(limits::ROWS.most + 2);
    let values: Vec<&RawValue> = values.collect::<Result<_, _>>().map_err(malformed)?;
    if values.len() > 1 {
        layout.format = FileFormat::JsonLines;
    }
    match values[..] {
        [only] if is_object(only) => from_object(only, sheet, layout),
        _ => from_items(&values),
    }
}

fn malformed(cause: serde_json::Error) -> Error {
    unreadable(format!("this is not valid JSON: {cause}"))
}

fn parse<'a, T: Deserialize<'a>>(value: &'a RawValue) -> Result<T> {
    serde_json::from_str(value.get()).map_err(malformed)
}

fn is_array(value: &RawValue) -> bool {
    value.get().starts_with('[')
}

fn is_object(value: &RawValue) -> bool {
    value.get().starts_with('{')
}

/// One object is a table in our own shape, a wrapper around lists of records, a set of columns, or a single record.
fn from_object(object: &RawValue, sheet: Option<&str>, layout: &mut Layout) -> Result<Content> {
    let Fields(fields) = parse(object)?;
    let starts = |value: &RawValue, marks: &[char]| is_array(value) && value.get()[1..].trim_start().starts_with(marks);
    let has = |name: &str, marks: &[char]| fields.iter().any(|(key, value)| key.0 == name && starts(value, marks));
    if has("columns", &['"', ']']) && (has("rows", &['[', ']']) || has("data", &['['])) {
        let parts: Parts<RawCell> = parse(object)?;
        return parts.into_table().map(Content::Named);
    }
    let lists: Vec<_> = fields.iter().filter(|(_, value)| starts(value, &['{', '['])).collect();
    if let Some(largest) = (0..lists.len()).rev().max_by_key(|&list| lists[list].1.get().len()) {
        let picked = pick(lists.iter().map(|(key, _)| key.0.to_string()).collect(), sheet, largest, layout)?;
        return from_items(&parse::<Items<_>>(lists[picked].1)?.0);
    }
    if fields.is_empty() || !fields.iter().all(|(_, value)| is_array(value)) {
        return from_items(&[object]);
    }
    limits::COLUMNS.check(fields.len())?;
    let mut columns = Vec::new();
    for (_, value) in &fields {
        let Bounded(cells) = parse::<Items<RawCell>>(value)?;
        limits::CELLS.check(cells.len().saturating_mul(fields.len()))?;
        columns.push(cells);
    }
    let mut grid = Grid::default();
    for row in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
        grid.push(row + 1, columns.iter().map(|column| column.get(row).map_or("", AsRef::as_ref)))?;
    }
    Ok(Content::Named(named(fields.iter().map(|(key, _)| key.0.to_string()).collect(), grid, Vec::new())))
}

fn from_items(items: &[&RawValue]) -> Result<Content> {
    let mut grid = Grid::default();
    if items.iter().any(|item| is_object(item)) {
        return from_records(items).map(Content::Named);
    }
    for (index, item) in items.iter().enumerate() {
        let cells: Vec<RawCell> = if is_array(item) { parse::<Row<_>>(item)?.0 } else { vec![parse(item)?] };
        grid.push(index + 1, cells)?;
    }
    if items.iter().any(|item| is_array(item)) {
        return Ok(Content::Rows(grid));
    }
    Ok(Content::Named(named(vec!["value".into(); grid.width()], grid, Vec::new())))
}

fn from_records(records: &[&RawValue]) -> Result<Table> {
    let (mut grid, mut names) = (Grid::default(), Vec::<String>::new());
    // A key that is repeated within a record has several columns.
    let mut columns_of: FxHashMap<Cow<str>, Vec<usize>> = FxHashMap::default();
    let mut row: Vec<Option<RawCell>> = Vec::new();
    for (index, record) in records.iter().enumerate() {
        if !is_object(record) {
            return Err(unreadable(format!("item {} is not an object, as the others are", index + 1)));
        }
        for (position, (RawCell(key), value)) in parse::<Fields>(record)?.0.into_iter().enumerate() {
            // Most records list their keys in the same order.
            let is_in_place = names.len() == columns_of.len() && names.get(position).is_some_and(|name| *name == key);
            let column = if is_in_place && row[position].is_none() {
                position
            } else {
                let columns = columns_of.entry(key.clone()).or_default();
                let filled = columns.partition_point(|&column| row[column].is_some());
                if filled == columns.len() {
                    columns.push(names.len());
                    names.push(key.into_owned());
                    row.push(None);
                    limits::COLUMNS.check(names.len())?;
                }
                columns[filled]
            };
            row[column] = Some(RawCell::new(value).map_err(malformed)?);
        }
        grid.push(index + 1, row.iter_mut().map(|cell| cell.take().unwrap_or_default()))?;
    }
    Ok(named(names, grid, Vec::new()))
}

fn named(names: Vec<String>, grid: Grid, mut notes: Vec<String>) -> Table {
    let rows: Vec<usize> = (0..grid.len()).collect();
    let mut table = grid.into_table(distinct_names(names, &mut notes), &rows);
    table.notes = notes;
    table
}

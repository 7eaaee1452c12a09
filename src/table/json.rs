//! JSON and JSON Lines. Numbers keep their spelling, nested values stay as their JSON text, and null is empty.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use rustc_hash::FxHashMap;
use serde::de::{Error as _, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::grid::Grid;
use super::read::{Layout, pick};
use super::shape::distinct_names;
use super::{FileFormat, Table, unreadable};
use crate::{Error, Result};

pub(super) enum Content {
    /// The file names its columns.
    Named(Table),
    /// An array of arrays, whose first row may be a header.
    Rows(Grid),
}

/// Reads `{columns, rows}` or an array of objects. Unlike a file, it may have no rows.
pub fn from_json(name: &str, text: &str) -> Result<Table> {
    let mut table = match read(text, None, &mut Layout::default()).map_err(|error| error.in_file(name))? {
        Content::Named(table) => table,
        Content::Rows(_) => return Err(unreadable("give an array of objects, or {columns, rows}").in_file(name)),
    };
    if table.name.is_empty() {
        name.clone_into(&mut table.name);
    }
    Ok(table)
}

pub(super) fn read(text: &str, sheet: Option<&str>, layout: &mut Layout) -> Result<Content> {
    let values: Vec<&RawValue> =
        serde_json::Deserializer::from_str(text).into_iter().collect::<Result<_, _>>().map_err(malformed)?;
    layout.format = if values.len() > 1 { FileFormat::JsonLines } else { FileFormat::Json };
    match values[..] {
        [only] if is_array(only) => from_items(&parse::<Vec<_>>(only)?),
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
        return from_items(&parse::<Vec<_>>(lists[picked].1)?);
    }
    if fields.is_empty() || !fields.iter().all(|(_, value)| is_array(value)) {
        return from_items(&[object]);
    }
    let columns = fields.iter().map(|(_, value)| parse(value)).collect::<Result<Vec<Vec<RawCell>>>>()?;
    let mut grid = Grid::default();
    for row in 0..columns.iter().map(Vec::len).max().unwrap_or(0) {
        grid.push(row + 1, columns.iter().map(|column| column.get(row).map_or("", AsRef::as_ref)))?;
    }
    Ok(Content::Named(named(fields.iter().map(|(key, _)| key.0.to_string()).collect(), &grid, Vec::new())))
}

fn from_items(items: &[&RawValue]) -> Result<Content> {
    let mut grid = Grid::default();
    if items.iter().any(|item| is_object(item)) {
        return from_records(items).map(Content::Named);
    }
    for (index, item) in items.iter().enumerate() {
        let cells: Vec<RawCell> = if is_array(item) { parse(item)? } else { vec![parse(item)?] };
        grid.push(index + 1, cells)?;
    }
    if items.iter().any(|item| is_array(item)) {
        return Ok(Content::Rows(grid));
    }
    Ok(Content::Named(named(vec!["value".into(); grid.width()], &grid, Vec::new())))
}

fn from_records(records: &[&RawValue]) -> Result<Table> {
    let (mut grid, mut names) = (Grid::default(), Vec::new());
    // A key that is repeated within a record has several columns.
    let mut columns_of: FxHashMap<Cow<str>, Vec<usize>> = FxHashMap::default();
    let mut row: Vec<Option<RawCell>> = Vec::new();
    for (index, record) in records.iter().enumerate() {
        if !is_object(record) {
            return Err(unreadable(format!("item {} is not an object, as the others are", index + 1)));
        }
        for (Text(key), value) in parse::<Fields>(record)?.0 {
            let columns = columns_of.entry(key.clone()).or_default();
            let column = columns.iter().copied().find(|&column| row[column].is_none()).unwrap_or_else(|| {
                columns.push(names.len());
                names.push(key.into_owned());
                row.push(None);
                names.len() - 1
            });
            super::limits::COLUMNS.check(names.len())?;
            row[column] = Some(RawCell::new(value).map_err(malformed)?);
        }
        grid.push(index + 1, row.iter_mut().map(|cell| cell.take().unwrap_or_default()))?;
    }
    Ok(named(names, &grid, Vec::new()))
}

fn named(names: Vec<String>, grid: &Grid, mut notes: Vec<String>) -> Table {
    let mut table = Table::from_rows(distinct_names(names, &mut notes), (0..grid.len()).map(|row| grid.row(row)));
    table.notes = notes;
    table
}

/// A string that is borrowed unless it holds escapes.
#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// An object's fields in order, repeats included.
struct Fields<'a>(Vec<(Text<'a>, &'a RawValue)>);

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(field) = map.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}

/// A cell read from JSON text, as it is spelt there.
#[derive(Default)]
struct RawCell<'a>(Cow<'a, str>);

impl<'a> RawCell<'a> {
    fn new(value: &'a RawValue) -> serde_json::Result<Self> {
        Ok(Self(match value.get() {
            "null" => "".into(),
            text if text.starts_with('"') => serde_json::from_str::<Text>(text)?.0,
            text => text.into(),
        }))
    }
}

impl<'de> Deserialize<'de> for RawCell<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(<&RawValue>::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

impl AsRef<str> for RawCell<'_> {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

/// A cell from any source that serde reads, such as a JavaScript value.
#[derive(Deserialize)]
#[serde(from = "Value")]
struct AnyCell(String);

impl From<Value> for AnyCell {
    fn from(value: Value) -> Self {
        Self(match value {
            Value::Null => String::new(),
            Value::String(text) => text,
            other => other.to_string(),
        })
    }
}

impl AsRef<str> for AnyCell {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

#[derive(Deserialize)]
#[serde(bound = "Cell: Deserialize<'de> + AsRef<str>")]
struct Parts<Cell> {
    name: Option<String>,
    columns: Vec<String>,
    #[serde(alias = "data")]
    rows: Rows<Cell>,
    notes: Option<Vec<String>>,
}

impl<Cell> Parts<Cell> {
    fn into_table(mut self) -> Result<Table> {
        let grid = self.rows.0?;
        super::limits::COLUMNS.check(self.columns.len())?;
        super::limits::CELLS.check(self.columns.len().saturating_mul(grid.len()))?;
        self.columns.resize(self.columns.len().max(grid.width()), String::new());
        let mut table = named(self.columns, &grid, self.notes.unwrap_or_default());
        table.name = self.name.unwrap_or_default();
        Ok(table)
    }
}

/// Rows that go into one buffer as they arrive, or the limit that they passed.
struct Rows<Cell>(Result<Grid>, PhantomData<Cell>);

impl<'de, Cell: Deserialize<'de> + AsRef<str>> Deserialize<'de> for Rows<Cell> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Ok(Grid::default()), PhantomData))
    }
}

impl<'de, Cell: Deserialize<'de> + AsRef<str>> Visitor<'de> for Rows<Cell> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array of rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut rows: A) -> Result<Self, A::Error> {
        while let Some(row) = rows.next_element::<Vec<Cell>>()? {
            if let Ok(grid) = &mut self.0
                && let Err(error) = grid.push(grid.len() + 1, row)
            {
                self.0 = Err(error);
            }
        }
        Ok(self)
    }
}

impl<'de> Deserialize<'de> for Table {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Parts::<AnyCell>::deserialize(deserializer)?.into_table().map_err(D::Error::custom)
    }
}

//! The pieces of JSON as serde reads them: cells as they are spelt, lists of bounded length, and a table in our shape.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use serde::de::{Error as _, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::named;
use crate::Result;
use crate::table::grid::Grid;
use crate::table::{Table, limits};

/// A list that stops growing once it is too long for a table, so that the limit is reported before memory runs out.
pub(super) struct Bounded<T, const MOST: usize>(pub Vec<T>);

/// One row may be the header, and one more shows that the limit is passed.
pub(super) type Items<T> = Bounded<T, { limits::ROWS.most + 2 }>;
pub(super) type Row<T> = Bounded<T, { limits::COLUMNS.most + 1 }>;

impl<'de, T: Deserialize<'de>, const MOST: usize> Deserialize<'de> for Bounded<T, MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Vec::with_capacity(16)))
    }
}

impl<'de, T: Deserialize<'de>, const MOST: usize> Visitor<'de> for Bounded<T, MOST> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an array")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while let Some(item) = items.next_element()? {
            self.0.push(item);
            if self.0.len() == MOST {
                IgnoredAny.visit_seq(items)?;
                break;
            }
        }
        Ok(self)
    }
}

/// An object's fields in order, repeats included.
pub(super) struct Fields<'a>(pub Vec<(RawCell<'a>, &'a RawValue)>);

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::with_capacity(16)))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(field) = map.next_entry()? {
            if self.0.len() > limits::ROWS.most {
                return Err(A::Error::custom("an object has too many fields"));
            }
            self.0.push(field);
        }
        Ok(self)
    }
}

/// A cell read from JSON text, as it is spelt there.
#[derive(Default)]
pub(super) struct RawCell<'a>(pub Cow<'a, str>);

impl<'a> RawCell<'a> {
    pub fn new(value: &'a RawValue) -> serde_json::Result<Self> {
        Ok(Self(match value.get() {
            "null" => "".into(),
            text if !text.starts_with('"') => text.into(),
            text if !text.contains('\\') => text[1..text.len() - 1].into(),
            text => serde_json::Deserializer::from_str(text).deserialize_bytes(Unescaped)?.into(),
        }))
    }
}

/// Reads a string as bytes, where serde_json accepts half of a surrogate pair. JavaScript writes one for a cut emoji.
struct Unescaped;

impl Visitor<'_> for Unescaped {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        Ok(str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into_owned(), str::to_owned))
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

/// `{name, columns, rows, notes}`.
#[derive(Deserialize)]
#[serde(bound = "Cell: Deserialize<'de> + AsRef<str>")]
pub(super) struct Parts<Cell> {
    name: Option<String>,
    columns: Vec<String>,
    #[serde(alias = "data")]
    rows: Rows<Cell>,
    notes: Option<Vec<String>>,
}

impl<Cell> Parts<Cell> {
    pub fn into_table(mut self) -> Result<Table> {
        let grid = self.rows.0?;
        limits::COLUMNS.check(self.columns.len())?;
        limits::CELLS.check(self.columns.len().saturating_mul(grid.len()))?;
        self.columns.resize(self.columns.len().max(grid.width()), String::new());
        let mut table = named(self.columns, grid, self.notes.unwrap_or_default());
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
        while let Some(Bounded(row)) = rows.next_element::<Row<Cell>>()? {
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

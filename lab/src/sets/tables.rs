//! The collections of web tables.

use std::collections::BTreeMap;

use anyhow::Result;
use crossmatch::Progress;
use crossmatch::math::seeded;
use crossmatch::sets::training::{Profile, profile_table, stable_hash};
use crossmatch::table::Table;
use rand::seq::SliceRandom;
use serde::Deserialize;
use serde_json::Value;

use crate::paths::read_data;

#[derive(Deserialize)]
struct Record {
    id: String,
    header: Option<Vec<String>>,
    rows: Vec<Vec<String>>,
    key_column: Option<usize>,
    class: Option<String>,
    column_labels: BTreeMap<usize, Value>,
    page_title: Option<String>,
    url: Option<String>,
    split: String,
}

pub struct WebTable {
    pub table: Table,
    pub key_column: Option<usize>,
    pub class: Option<String>,
    pub column_labels: BTreeMap<usize, Vec<String>>,
    /// A hash of the site, or of the page where all tables are from one site. Tables that share it are much alike.
    pub source: u64,
    pub split: String,
}

impl WebTable {
    pub fn profiles(&self) -> Vec<Profile<'_>> {
        profile_table(&self.table, Progress::silent())
    }

    /// The key column and its class, if the table has one.
    pub fn gold(&self) -> Option<(usize, &str)> {
        self.key_column.zip(self.class.as_deref())
    }
}

/// Rows come shuffled, so that no measure can lean on their order.
pub fn read(collection: &str) -> Result<Vec<WebTable>> {
    let mut rng = seeded(0);
    let parse = |line: &str| {
        let mut record: Record = serde_json::from_str(line)?;
        record.rows.shuffle(&mut rng);
        let mut header = record.header.unwrap_or_default();
        let width = record.rows.iter().map(Vec::len).max().unwrap_or(0);
        header.extend((header.len()..width).map(|column| format!("column {}", column + 1)));
        let site = record.url.as_deref().and_then(|url| url.split('/').nth(2));
        let source = site.or(record.page_title.as_deref().filter(|title| !title.is_empty())).unwrap_or(&record.id);
        let labels =
            |labels: Value| serde_json::from_value(if labels.is_array() { labels } else { vec![labels].into() });
        Ok(WebTable {
            table: Table::from_rows(header, record.rows),
            key_column: record.key_column,
            class: record.class,
            column_labels: record
                .column_labels
                .into_iter()
                .map(|(column, value)| Ok((column, labels(value)?)))
                .collect::<Result<_>>()?,
            source: stable_hash(source.to_lowercase().bytes()) >> 32,
            split: record.split,
        })
    };
    let tables: Vec<WebTable> =
        read_data(&format!("tables/{collection}/tables.jsonl.gz"))?.lines().map(parse).collect::<Result<_>>()?;
    Ok(tables.into_iter().filter(|table| table.table.row_count() > 0).collect())
}

/// The tables that training may read. None has labels.
pub fn unlabelled() -> Result<Vec<WebTable>> {
    Ok(read("wikitablequestions")?.into_iter().chain(read("tabfact")?).collect())
}

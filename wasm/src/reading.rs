//! A table that has been read, on its way to JavaScript.

use crossmatch::table::{Layout, Reading};
use crossmatch::{Error, ErrorCode};
use serde::Serialize;
use tsify::Tsify;

const PREVIEW_ROWS: usize = 100;
/// V8's limit, less room for the column names that are later joined to the rows.
const LONGEST_STRING: usize = 530_000_000;

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PackedReading {
    name: String,
    columns: Vec<String>,
    notes: Vec<String>,
    layout: Layout,
    row_count: usize,
    preview: Vec<Vec<String>>,
    /// Parsed only if someone looks at the rows, which a page that passes them on to a job never does.
    rows_json: String,
}

impl TryFrom<Reading> for PackedReading {
    type Error = Error;

    fn try_from(Reading { table, layout }: Reading) -> Result<Self, Error> {
        let rows_json = serde_json::to_string(&table.rows()).expect("cells are strings");
        if rows_json.len() > LONGEST_STRING {
            let message = "its cells take more than 530 MB, which is more than JavaScript holds; use the command line";
            return Err(Error::new(ErrorCode::TooLarge, message).in_file(&table.name));
        }
        let preview = (0..table.row_count().min(PREVIEW_ROWS)).map(|row| table.row(row).map(str::to_owned).collect());
        Ok(Self {
            preview: preview.collect(),
            row_count: table.row_count(),
            columns: table.columns().to_vec(),
            name: table.name,
            notes: table.notes,
            layout,
            rows_json,
        })
    }
}

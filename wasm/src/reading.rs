//! A table that has been read, on its way to JavaScript.

use crossmatch::table::{Layout, Reading};
use serde::Serialize;
use tsify::Tsify;

const PREVIEW_ROWS: usize = 100;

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

impl From<Reading> for PackedReading {
    fn from(Reading { table, layout }: Reading) -> Self {
        struct Row<I>(I);
        impl<'a, I: Iterator<Item = &'a str> + Clone> Serialize for Row<I> {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_seq(self.0.clone())
            }
        }
        let rows: Vec<_> = (0..table.row_count()).map(|row| Row(table.row(row))).collect();
        Self {
            rows_json: serde_json::to_string(&rows).expect("cells are strings"),
            preview: rows.iter().take(PREVIEW_ROWS).map(|row| row.0.clone().map(str::to_owned).collect()).collect(),
            row_count: rows.len(),
            columns: table.columns().to_vec(),
            name: table.name.clone(),
            notes: table.notes.clone(),
            layout,
        }
    }
}

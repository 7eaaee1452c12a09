//! Users' tables: reading them from files, and writing results.
//!
//! Each format is first laid out as a grid of text. One step then finds the header and builds the [`Table`],
//! so that title lines, empty rows and repeated names are treated alike everywhere.
//!
//! ```
//! use crossmatch::table::{ReadOptions, read, write_csv};
//!
//! let table = read("stock.csv", b"code;item\n007;Bolt, long\n", &ReadOptions::default())?.table;
//! assert_eq!(table.cell(0, 0), "007");
//! assert_eq!(write_csv(&table), b"code,item\n007,\"Bolt, long\"\n");
//! # Ok::<(), crossmatch::Error>(())
//! ```

mod cells;
mod delimited;
mod grid;
mod header;
mod html;
mod ids;
mod json;
mod labels;
pub mod limits;
mod quotes;
mod read;
mod separator;
mod shape;
mod spreadsheet;
#[cfg(test)]
mod tests;
mod write;

pub use cells::Table;
pub(crate) use ids::make_ids_unique;
pub use json::from_json;
pub use read::{FileFormat, Layout, ReadOptions, Reading, read, read_light, read_texts};
pub use write::{write_csv, write_json, write_piped_csv, write_xlsx};

use crate::{Error, ErrorCode};

fn unreadable(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::UnreadableFile, message)
}

/// The first few items, for a note: "2, 5, 9 and 14 more".
pub(crate) fn some_of(items: &[impl ToString]) -> String {
    const SHOWN: usize = 12;
    let shown = items.iter().take(SHOWN).map(ToString::to_string).collect::<Vec<_>>().join(", ");
    if items.len() > SHOWN { format!("{shown} and {} more", items.len() - SHOWN) } else { shown }
}

/// "line 4", or "lines 4, 7".
fn numbered(noun: &str, numbers: &[usize]) -> String {
    format!("{noun}{} {}", if numbers.len() == 1 { "" } else { "s" }, some_of(numbers))
}

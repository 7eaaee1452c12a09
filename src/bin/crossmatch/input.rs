//! Reading the files that a command is given.

use std::path::Path;

use crossmatch::table::{self, ReadOptions, Table};
use crossmatch::{Error, ErrorCode, Result};

use crate::report;

#[derive(clap::Args)]
#[command(next_help_heading = "Reading (guessed unless given)")]
pub struct Input {
    /// The text encoding, such as utf-8 or windows-1252
    #[arg(long)]
    encoding: Option<String>,
    /// One character, `tab`, or `none` for a single column
    #[arg(long)]
    separator: Option<String>,
    /// The header's line, from 1, or 0 for no header
    #[arg(long, value_name = "LINE")]
    header_row: Option<usize>,
    /// A workbook's sheet or a page's table, by name or number
    #[arg(long)]
    sheet: Option<String>,
}

impl Input {
    pub fn options(&self) -> ReadOptions {
        let Self { encoding, separator, header_row, sheet } = self;
        ReadOptions {
            encoding: encoding.clone(),
            separator: separator.clone(),
            header_row: *header_row,
            sheet: sheet.clone(),
        }
    }

    /// Reads one of the command's main inputs, and prints its notes.
    pub fn table(&self, path: &Path) -> Result<Table> {
        read_table(path, &self.options())
    }
}

/// Reads a side file, such as known matches, to which the reading flags do not apply.
pub fn side_table(path: &Path) -> Result<Table> {
    read_table(path, &ReadOptions::default())
}

fn read_table(path: &Path, options: &ReadOptions) -> Result<Table> {
    let table = table::read(&path.to_string_lossy(), &bytes(path)?, options)?.table;
    report::notes(table.notes.iter().map(|note| format!("{}: {note}", table.name)));
    Ok(table)
}

pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|cause| file_error(path, "read", &cause))
}

pub fn file_error(path: &Path, verb: &str, cause: &std::io::Error) -> Error {
    Error::new(ErrorCode::UnreadableFile, format!("cannot {verb} it: {cause}")).in_file(&path.to_string_lossy())
}

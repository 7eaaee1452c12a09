//! Reading the files that a command is given.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crossmatch::table::{self, ReadOptions, Table, limits};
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
    let table = table::read(&path.to_string_lossy(), &table_bytes(path)?, options)?.table;
    report::notes(table.notes.iter().map(|note| format!("{}: {note}", table.name)));
    Ok(table)
}

/// Reads no further than the limit, so that a huge file or an endless pipe is refused and does not fill the memory.
pub fn table_bytes(path: &Path) -> Result<Vec<u8>> {
    let failure = |cause| file_error(path, "read", &cause);
    let file = File::open(path).map_err(failure)?;
    let size = usize::try_from(file.metadata().map_err(failure)?.len()).unwrap_or(usize::MAX);
    limits::BYTES.check(size).map_err(|error| error.in_file(&path.to_string_lossy()))?;
    let mut bytes = Vec::with_capacity(size);
    file.take(limits::BYTES.most as u64 + 1).read_to_end(&mut bytes).map_err(failure)?;
    Ok(bytes)
}

/// A model file.
pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|cause| file_error(path, "read", &cause))
}

pub fn file_error(path: &Path, verb: &str, cause: &std::io::Error) -> Error {
    Error::new(ErrorCode::UnreadableFile, format!("cannot {verb} it: {cause}")).in_file(&path.to_string_lossy())
}

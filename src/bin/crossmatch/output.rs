//! Where a command's result goes, and in which format.

use std::io::{ErrorKind, Write, stdout};
use std::path::{Path, PathBuf};

use crossmatch::Result;
use crossmatch::table::{self, Table};
use serde::Serialize;
use serde_json::Value;

use crate::input::file_error;
use crate::report;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Print JSON in place of CSV
    #[arg(long)]
    json: bool,
    /// Write to a .csv, .json or .xlsx file
    #[arg(long, value_name = "FILE", value_parser = with_known_extension)]
    out: Option<PathBuf>,
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn with_known_extension(name: &str) -> std::result::Result<PathBuf, &'static str> {
    let is_known = ["csv", "json", "xlsx"].contains(&extension(name.as_ref()).as_str());
    if is_known { Ok(name.into()) } else { Err("its name must end in .csv, .json or .xlsx") }
}

impl Output {
    pub fn is_json(&self) -> bool {
        self.out.as_deref().map_or(self.json, |path| extension(path) == "json")
    }

    /// Writes a table in the chosen format. In JSON, it is an array of objects whose values are all strings.
    pub fn table(&self, table: &Table) -> Result<()> {
        self.bytes(&match &self.out {
            _ if self.is_json() => table::write_json(table),
            Some(path) if extension(path) == "xlsx" => table::write_xlsx(table)?,
            Some(_) => table::write_csv(table),
            None => table::write_piped_csv(table),
        })
    }

    /// Writes rows of values. In JSON, numbers stay numbers.
    pub fn records(&self, columns: &[&str], rows: impl IntoIterator<Item: IntoIterator<Item = Value>>) -> Result<()> {
        if self.is_json() {
            let record = |row| columns.iter().map(|&column| column.to_owned()).zip(row).collect::<Value>();
            return self.json_lines([rows.into_iter().map(record).collect::<Value>()]);
        }
        let text = |value| match value {
            Value::String(text) => text,
            Value::Null => String::new(),
            other => other.to_string(),
        };
        self.table(&Table::from_rows(columns.iter().copied(), rows.into_iter().map(|row| row.into_iter().map(text))))
    }

    /// Writes each value as one line of JSON.
    pub fn json_lines(&self, values: impl IntoIterator<Item: Serialize>) -> Result<()> {
        let line = |value| serde_json::to_string(&value).expect("results are plain data") + "\n";
        self.bytes(values.into_iter().map(line).collect::<String>().as_bytes())
    }

    fn bytes(&self, bytes: &[u8]) -> Result<()> {
        report::clear_progress();
        match &self.out {
            Some(path) => write_file(path, bytes),
            None => match stdout().write_all(bytes).and_then(|()| stdout().flush()) {
                // A reader such as `head` may stop early.
                Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
                    Err(file_error("standard output".as_ref(), "write", &cause))
                }
                _ => Ok(()),
            },
        }
    }
}

/// A figure with the digits that an `f32` really has.
pub fn figure(value: f32) -> Value {
    value.to_string().parse().unwrap_or_default()
}

/// Writes the whole file or, if anything fails, leaves what was there.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        // Renaming would replace a device, a pipe or a link, where the user means what is behind it.
        if path.metadata().is_ok_and(|existing| !existing.is_file()) {
            return std::fs::write(path, bytes);
        }
        let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref());
        // Created like any other file, so that it gets the usual permissions and not a temporary file's.
        let mut draft = tempfile::Builder::new().make_in(folder, |draft| std::fs::File::create_new(draft))?;
        if let Ok(replaced) = path.metadata() {
            draft.as_file().set_permissions(replaced.permissions())?;
        }
        draft.write_all(bytes)?;
        draft.as_file().sync_all()?;
        draft.persist(path)?;
        Ok(())
    };
    write().map_err(|cause| file_error(path, "write", &cause))
}

//! The column `label` of a table of known pairs.

use super::Table;
use crate::{Error, ErrorCode, Result};

impl Table {
    /// Whether a row says that its pair belongs together. True if there is no such column; `None` if its cell is empty.
    pub(crate) fn label(&self, row: usize) -> Result<Option<bool>> {
        match self.find_column("label").map_or("1", |column| self.cell(row, column)).trim().to_lowercase().as_str() {
            "1" | "1.0" | "true" | "yes" => Ok(Some(true)),
            "0" | "0.0" | "false" | "no" => Ok(Some(false)),
            "" => Ok(None),
            other => {
                let message = format!("row {}: the label must be 1 or 0, not \"{other}\"", row + 1);
                Err(Error::new(ErrorCode::InvalidInput, message).in_file(&self.name))
            }
        }
    }
}

//! The largest inputs that are read. `docs/files.md` lists the same figures.

use crate::{Error, ErrorCode, Result};

#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub most: usize,
    what: &'static str,
}

/// Applies to the file as given, and again to what it unpacks to.
pub const BYTES: Limit = Limit { most: 500_000_000, what: "bytes in a file, packed or unpacked" };
/// A parsed page takes many times the memory of its text.
pub const HTML_BYTES: Limit = Limit { most: 200_000_000, what: "bytes in an HTML page" };
pub const ROWS: Limit = Limit { most: 10_000_000, what: "rows" };
pub const COLUMNS: Limit = Limit { most: 16_384, what: "columns" };
pub const CELLS: Limit = Limit { most: 100_000_000, what: "cells" };
pub const CELL_BYTES: Limit = Limit { most: 10_000_000, what: "bytes in one cell" };
pub const NESTING: Limit = Limit { most: 512, what: "levels of nested HTML elements" };
pub const SPANNED_CELLS: Limit = Limit { most: 10_000_000, what: "cells covered by rowspan and colspan" };

impl Limit {
    pub fn check(self, count: usize) -> Result<()> {
        if count <= self.most {
            return Ok(());
        }
        let digits = self.most.to_string();
        let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        let message = format!("this is over the limit of {} {}; split it up", groups.join(","), self.what);
        Err(Error::new(ErrorCode::TooLarge, message))
    }
}

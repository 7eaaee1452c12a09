//! The largest inputs that are read. `docs/files.md` lists the same figures.

use crate::{Error, ErrorCode, Result};

/// The most that there may be of something.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// The largest count that is allowed.
    pub most: usize,
    what: &'static str,
}

/// Applies to the file as given, and again to what it unpacks to.
pub const BYTES: Limit = Limit { most: 500_000_000, what: "bytes in a file, packed or unpacked" };
/// A parsed page takes many times the memory of its text.
pub(crate) const HTML_BYTES: Limit = Limit { most: 200_000_000, what: "bytes in an HTML page" };
pub(crate) const ROWS: Limit = Limit { most: 10_000_000, what: "rows" };
pub(crate) const COLUMNS: Limit = Limit { most: 16_384, what: "columns" };
pub(crate) const CELLS: Limit = Limit { most: 100_000_000, what: "cells" };
/// This format is opened whole, with the empty space inside each sheet's outermost cells.
pub(crate) const XLS_CELLS: Limit = Limit { most: 40_000_000, what: "cells, empty ones too, in an xls file" };
pub(crate) const CELL_BYTES: Limit = Limit { most: 10_000_000, what: "bytes in one cell" };
pub(crate) const NESTING: Limit = Limit { most: 512, what: "levels of nested HTML elements" };
pub(crate) const SPANNED_CELLS: Limit = Limit { most: 10_000_000, what: "cells covered by rowspan and colspan" };

impl Limit {
    /// Fails, naming the limit, if `count` is over it.
    #[inline]
    pub fn check(self, count: usize) -> Result<()> {
        if count <= self.most { Ok(()) } else { Err(self.passed()) }
    }

    #[cold]
    pub(crate) fn passed(self) -> Error {
        let digits = self.most.to_string();
        let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
        let message = format!("this is over the limit of {} {}; split it up", groups.join(","), self.what);
        Error::new(ErrorCode::TooLarge, message)
    }
}

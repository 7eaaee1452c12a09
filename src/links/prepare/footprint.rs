//! Estimates the memory that a job needs in wasm, to refuse one that cannot fit before it starts.
//!
//! The tables tell most of it. How many distinct words and candidate pairs they have shows only later, so the check is
//! repeated with those counts, each time before the memory is asked for. On six kinds of table, the last
//! estimate was from 0.94 to 1.16 times the memory that wasm took.

use super::corpus::spread;
use crate::Result;
use crate::table::Table;

const PER_ROW: u64 = 150;
const PER_CELL: u64 = 12;
const PER_LETTER: u64 = 2;
/// For the search vectors and their index.
const PER_SEARCHED_LETTER: u64 = 12;
const SEARCHED_PER_CELL: usize = 120;
const SEARCHED_PER_ROW: usize = 500;
const PER_WORD: u64 = 220;
const PER_PAIR: u64 = 600;

#[derive(Clone, Copy)]
pub struct Footprint {
    bytes: u64,
    /// Few large jobs have fewer candidate pairs: three for every two rows of the smaller table.
    fewest_pairs: usize,
}

impl Footprint {
    pub fn of(tables: &[&Table]) -> Self {
        let of_table = |table: &&Table| {
            let of_row = |row: usize| {
                let letters: usize = table.row(row).map(str::len).sum();
                let searched: usize = table.row(row).map(|cell| cell.len().min(SEARCHED_PER_CELL)).sum();
                PER_LETTER * letters as u64 + PER_SEARCHED_LETTER * searched.min(SEARCHED_PER_ROW) as u64
            };
            // Rows are sampled, and one huge cell among them must not stand for thousands.
            let mut sample: Vec<u64> = spread(table.row_count(), 201).map(of_row).collect();
            sample.sort_unstable();
            let typical = sample.get(sample.len() / 2).copied().unwrap_or(0);
            (PER_ROW + PER_CELL * table.columns().len() as u64 + typical) * table.row_count() as u64
        };
        let fewest_pairs = tables.iter().map(|table| table.row_count()).min().unwrap_or(0) / 2 * 3;
        Self { bytes: tables.iter().map(of_table).sum(), fewest_pairs }
    }

    /// With the distinct words met so far, and the candidate pairs once they are known.
    pub fn check(self, words: usize, pairs: Option<usize>) -> Result<()> {
        let bytes = self.bytes + PER_WORD * words as u64 + PER_PAIR * pairs.unwrap_or(self.fewest_pairs) as u64;
        crate::memory::check(bytes, "link a part of the rows at a time")
    }
}

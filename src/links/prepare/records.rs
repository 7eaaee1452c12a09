//! Records: the distinct rows of both tables as weighted bags of tokens. Identical rows are compared once.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::corpus::{Corpus, Digest, Side, hash_of, rarity};
use super::lexicon::Kind;
use crate::links::order::{falling, sort_by_number};
use crate::parallel;

const TOKENS_PER_RECORD: usize = 96;

/// For each side, the columns to read and how much to trust each, from 0 to 1.
pub type Trust = [Vec<(usize, f32)>; 2];

/// One side's records are numbered first, then the other's. A row with nothing in it belongs to no record.
#[derive(Default)]
pub struct Records {
    first_count: usize,
    /// The side whose records come first.
    pub first_side: usize,
    /// The rows of each record, in the order of [`Side`].
    members: Vec<u32>,
    member_starts: Vec<u32>,
    tokens: Vec<u32>,
    weights: Vec<f32>,
    starts: Vec<u32>,
    /// For each token, how many records of either side have it.
    counts: Vec<[u32; 2]>,
    /// For each token, from 0 to 1.
    pub rarity: Vec<f32>,
}

/// Equal for rows whose cells in `columns` hold the same tokens, in any job.
pub fn fingerprint(corpus: &Corpus, side: &Side, row: usize, columns: impl Iterator<Item = usize>) -> u64 {
    let mut digest = Digest::default();
    for column in columns {
        side.cell(row, column).iter().for_each(|&token| corpus.lexicon.word(token).hash(&mut digest));
        digest.write_u8(0);
    }
    digest.finish()
}

/// Each row that is not blank in the trusted columns, after the first row that is identical to it there. Ascending.
fn identical_rows(side: &Side, trust: &[(usize, f32)]) -> Vec<(u32, u32)> {
    let cells = |row: usize| trust.iter().map(move |&(column, _)| side.cell(row, column));
    let hash = |row: usize| hash_of(cells(row).flat_map(|cell| cell.iter().copied().chain([u32::MAX])));
    let mut firsts = FxHashMap::with_capacity_and_hasher(side.row_count(), Default::default());
    let filled = (0..side.row_count()).filter(|&row| cells(row).any(|cell| !cell.is_empty()));
    let mut rows: Vec<_> = filled.map(|row| (*firsts.entry(hash(row)).or_insert(row as u32), row as u32)).collect();
    sort_by_number(&mut rows, |row| row.0.into());
    rows
}

/// A row's distinct tokens with their weights. `places` has room for each token's place in the bag, and may be stale.
fn fill_bag(side: &Side, row: usize, trust: &[(usize, f32)], places: &mut [u32], bag: &mut Vec<(u32, f32)>) {
    bag.clear();
    for &(column, trust) in trust {
        let cell = side.cell(row, column);
        // Long cells and long columns count for less, so that descriptions do not drown names.
        let brevity = (16.0 / side.columns[column].mean_tokens).min(1.0).powi(2);
        let weight = trust * brevity * (20.0 / cell.len() as f32).min(1.0);
        for &token in cell {
            match bag.get_mut(places[token as usize] as usize).filter(|entry| entry.0 == token) {
                Some(entry) => entry.1 = entry.1.max(weight),
                None => {
                    places[token as usize] = bag.len() as u32;
                    bag.push((token, weight));
                }
            }
        }
    }
    if bag.len() > TOKENS_PER_RECORD {
        sort_by_number(bag, |entry| falling(entry.1));
        bag.truncate(TOKENS_PER_RECORD);
    }
}

impl Records {
    pub fn new(corpus: &Corpus, trust: &Trust) -> Self {
        let token_count = corpus.lexicon.token_count();
        let mut records =
            Self { member_starts: vec![0], starts: vec![0], counts: vec![[0; 2]; token_count], ..Self::default() };
        let copies = parallel::map(0..corpus.sides.len(), |side| identical_rows(corpus.side(side), &trust[side]));
        for (index, rows) in copies.iter().enumerate() {
            records.add_side(corpus.side(index), index, &trust[index], rows);
            if index == 0 {
                records.first_count = records.count();
            }
        }
        let rarity_of = |token: u32| {
            let worth = if corpus.lexicon.kind(token) == Kind::Amount { 0.4 } else { 1.0 };
            worth * rarity(records.frequency(token).max(1), records.count())
        };
        records.rarity = (0..token_count as u32).map(rarity_of).collect();
        if corpus.is_single() {
            records.counts.iter_mut().for_each(|count| *count = [count[0].div_ceil(2), count[0] / 2]);
        }
        records
    }

    fn add_side(&mut self, side: &Side, index: usize, trust: &[(usize, f32)], rows: &[(u32, u32)]) {
        let mut firsts = Vec::new();
        for copies in rows.chunk_by(|a, b| a.0 == b.0) {
            firsts.push(copies[0].0 as usize);
            self.members.extend(copies.iter().map(|copy| copy.1));
            self.member_starts.push(self.members.len() as u32);
        }
        let scratch = || (vec![u32::MAX; self.counts.len()], Vec::new());
        let blocks = parallel::map_blocks(firsts.len(), 256, scratch, |(places, bag), block| {
            let (mut entries, mut lengths) = (Vec::new(), Vec::new());
            for &row in &firsts[block] {
                fill_bag(side, row, trust, places, bag);
                entries.extend_from_slice(bag);
                lengths.push(bag.len() as u32);
            }
            (entries, lengths)
        });
        let total = blocks.iter().map(|block| block.0.len()).sum();
        self.tokens.reserve_exact(total);
        self.weights.reserve_exact(total);
        for (entries, lengths) in blocks {
            entries.iter().for_each(|&(token, _)| self.counts[token as usize][index] += 1);
            self.tokens.extend(entries.iter().map(|entry| entry.0));
            self.weights.extend(entries.iter().map(|entry| entry.1));
            lengths.into_iter().for_each(|length| self.starts.push(self.starts[self.count()] + length));
        }
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The records of side 0 or 1. With one table, side 1 has none.
    #[inline]
    pub fn of_side(&self, side: usize) -> Range<usize> {
        if side == self.first_side { 0..self.first_count } else { self.first_count..self.count() }
    }

    #[inline]
    pub fn side_of(&self, record: u32) -> usize {
        usize::from(record as usize >= self.first_count) ^ self.first_side
    }

    #[inline]
    pub fn members(&self, record: u32) -> &[u32] {
        &self.members[self.member_starts[record as usize] as usize..self.member_starts[record as usize + 1] as usize]
    }

    /// The row that stands for the record.
    #[inline]
    pub fn row(&self, record: u32) -> usize {
        self.members(record)[0] as usize
    }

    #[inline]
    fn span(&self, record: u32) -> Range<usize> {
        self.starts[record as usize] as usize..self.starts[record as usize + 1] as usize
    }

    /// Distinct, in order of appearance.
    #[inline]
    pub fn tokens(&self, record: u32) -> &[u32] {
        &self.tokens[self.span(record)]
    }

    #[inline]
    pub fn weights(&self, record: u32) -> &[f32] {
        &self.weights[self.span(record)]
    }

    /// How many records have the token.
    #[inline]
    pub fn frequency(&self, token: u32) -> u32 {
        self.counts[token as usize].iter().sum()
    }

    #[inline]
    pub fn is_on_both_sides(&self, token: u32) -> bool {
        self.counts[token as usize].iter().all(|&count| count > 0)
    }
}

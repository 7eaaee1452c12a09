//! Records: the distinct rows of both tables as weighted bags of tokens. Identical rows are compared once.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::corpus::{Corpus, Digest, Side, rarity};
use super::lexicon::Kind;

const TOKENS_PER_RECORD: usize = 96;

/// For each side, the columns to read and how much to trust each, from 0 to 1.
pub type Trust = [Vec<(usize, f32)>; 2];

/// Left records are numbered first, then right ones. A row with nothing in it belongs to no record.
#[derive(Default)]
pub struct Records {
    left_count: usize,
    /// The rows of each record, in the order of [`Side`].
    members: Vec<u32>,
    member_starts: Vec<u32>,
    tokens: Vec<u32>,
    weights: Vec<f32>,
    starts: Vec<u32>,
    /// For each token, how many left and right records have it.
    pub counts: Vec<[u32; 2]>,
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

impl Records {
    pub fn new(corpus: &Corpus, trust: &Trust) -> Self {
        let token_count = corpus.lexicon.token_count();
        let mut records =
            Self { member_starts: vec![0], starts: vec![0], counts: vec![[0; 2]; token_count], ..Self::default() };
        for (index, side) in corpus.sides.iter().enumerate() {
            records.add_side(corpus, side, index, &trust[index]);
            if index == 0 {
                records.left_count = records.count();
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

    fn add_side(&mut self, corpus: &Corpus, side: &Side, index: usize, trust: &[(usize, f32)]) {
        let columns = || trust.iter().map(|&(column, _)| column);
        let mut first_rows = FxHashMap::default();
        let mut rows: Vec<(u32, u32)> = (0..side.row_count())
            .filter(|&row| columns().any(|column| !side.cell(row, column).is_empty()))
            .map(|row| (*first_rows.entry(fingerprint(corpus, side, row, columns())).or_insert(row as u32), row as u32))
            .collect();
        rows.sort();

        let mut bag: Vec<(u32, f32)> = Vec::new();
        let mut places = vec![usize::MAX; self.counts.len()];
        for copies in rows.chunk_by(|a, b| a.0 == b.0) {
            bag.clear();
            for &(column, trust) in trust {
                let cell = side.cell(copies[0].0 as usize, column);
                // Long cells and long columns count for less, so that descriptions do not drown names.
                let brevity = (16.0 / side.columns[column].mean_tokens).min(1.0).powi(2);
                let weight = trust * brevity * (20.0 / cell.len() as f32).min(1.0);
                for &token in cell {
                    match bag.get_mut(places[token as usize]).filter(|entry| entry.0 == token) {
                        Some(entry) => entry.1 = entry.1.max(weight),
                        None => {
                            places[token as usize] = bag.len();
                            bag.push((token, weight));
                        }
                    }
                }
            }
            if bag.len() > TOKENS_PER_RECORD {
                bag.sort_by(|a, b| b.1.total_cmp(&a.1));
                bag.truncate(TOKENS_PER_RECORD);
            }
            for &(token, weight) in &bag {
                self.counts[token as usize][index] += 1;
                self.tokens.push(token);
                self.weights.push(weight);
            }
            self.starts.push(self.tokens.len() as u32);
            self.members.extend(copies.iter().map(|copy| copy.1));
            self.member_starts.push(self.members.len() as u32);
        }
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The records of side 0 or 1. With one table, side 1 has none.
    pub fn of_side(&self, side: usize) -> Range<usize> {
        if side == 0 { 0..self.left_count } else { self.left_count..self.count() }
    }

    pub fn side_of(&self, record: u32) -> usize {
        usize::from(record as usize >= self.left_count)
    }

    pub fn members(&self, record: u32) -> &[u32] {
        &self.members[self.member_starts[record as usize] as usize..self.member_starts[record as usize + 1] as usize]
    }

    /// The row that stands for the record.
    pub fn row(&self, record: u32) -> usize {
        self.members(record)[0] as usize
    }

    fn span(&self, record: u32) -> Range<usize> {
        self.starts[record as usize] as usize..self.starts[record as usize + 1] as usize
    }

    /// Distinct, in order of appearance.
    pub fn tokens(&self, record: u32) -> &[u32] {
        &self.tokens[self.span(record)]
    }

    pub fn weights(&self, record: u32) -> &[f32] {
        &self.weights[self.span(record)]
    }

    /// How many records have the token.
    pub fn frequency(&self, token: u32) -> u32 {
        self.counts[token as usize].iter().sum()
    }

    pub fn is_on_both_sides(&self, token: u32) -> bool {
        self.counts[token as usize].iter().all(|&count| count > 0)
    }
}

//! Both tables as tokens. Rows are put in order of content, so that nothing later depends on the order in the file.

use std::hash::{BuildHasher, Hash, Hasher};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::dates::{self, DateOrder};
use super::lexicon::{Kind, Lexicon};
use super::tokens::Splitter;
use crate::sets::{ValueType, value_type};
use crate::table::Table;
use crate::text::fold;

const TOKENS_PER_CELL: usize = 60;
/// Rows read to describe a column.
const SAMPLE: usize = 1000;

pub struct Column {
    pub name: String,
    /// An id or a row counter, which is no evidence unless the user pairs it.
    pub is_id: bool,
    pub value_type: Option<ValueType>,
    pub date_order: Option<DateOrder>,
    /// Zero if the column is empty.
    pub mean_tokens: f32,
    /// Most cells hold one number.
    pub is_numeric: bool,
}

/// One table. Its rows are counted in order of content; `file_row` leads back to the file.
pub struct Side {
    pub columns: Vec<Column>,
    order: Vec<u32>,
    starts: Vec<u32>,
    tokens: Vec<u32>,
}

pub struct Corpus {
    pub lexicon: Lexicon,
    /// Left and right, or the one table being de-duplicated.
    pub sides: Vec<Side>,
    /// How rare each 3-gram is, from 0 to 1.
    pub gram_rarity: Vec<f32>,
}

/// Inverse document frequency, scaled to end at 1.
pub fn rarity(count: u32, rows: usize) -> f32 {
    let rows = rows.max(4) as f32;
    ((rows + 1.0) / ((count as f32).min(rows) + 0.5)).ln() / (rows + 1.0).ln()
}

/// Up to `wanted` indices, spread evenly below `count`.
pub fn spread(count: usize, wanted: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
    let taken = count.min(wanted);
    (0..taken).map(move |index| (index as u64 * count as u64 / taken as u64) as usize)
}

/// 64-bit FNV-1a, which is the same on every platform and in every release.
pub struct Digest(u64);

impl Default for Digest {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Hasher for Digest {
    fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

impl Corpus {
    pub fn new(tables: &[&Table]) -> Self {
        let mut sides: Vec<Side> = tables.iter().map(|table| Side::describe(table)).collect();
        // Where a column's own dates do not settle the order of day and month, those of another column do.
        let evident = sides.iter().flat_map(|side| &side.columns).find_map(|column| column.date_order);
        let mut lexicon = Lexicon::default();
        for (side, table) in sides.iter_mut().zip(tables) {
            for column in side.columns.iter_mut().filter(|column| column.value_type == Some(ValueType::Date)) {
                column.date_order = column.date_order.or(evident).or(Some(DateOrder::MonthFirst));
            }
            side.tokenise(table, &mut lexicon);
        }

        let mut uses = vec![0; lexicon.token_count()];
        for side in &sides {
            let columns = side.usable_columns();
            let cells = (0..side.row_count()).flat_map(|row| columns.iter().map(move |&column| (row, column)));
            cells.flat_map(|(row, column)| side.cell(row, column)).for_each(|&token| uses[token as usize] += 1);
        }
        let mut gram_uses = vec![0u32; lexicon.gram_count()];
        for (token, &count) in uses.iter().enumerate() {
            lexicon.grams(token as u32).iter().for_each(|&gram| gram_uses[gram as usize] += count);
        }
        let rows = sides.iter().map(Side::row_count).sum::<usize>();
        // A gram may occur several times in a row; doubling the rows keeps the common ones above zero.
        let gram_rarity = gram_uses.iter().map(|&count| rarity(count.clamp(1, rows as u32), 2 * rows)).collect();
        Self { lexicon, sides, gram_rarity }
    }

    pub fn is_single(&self) -> bool {
        self.sides.len() == 1
    }

    /// Side 0 is left and 1 is right. A table being de-duplicated is both.
    pub fn side(&self, side: usize) -> &Side {
        &self.sides[side.min(self.sides.len() - 1)]
    }
}

impl Side {
    fn describe(table: &Table) -> Self {
        let is_id: Vec<bool> = (0..table.columns().len()).map(|column| is_id(table, column)).collect();
        let content = |row: u32| table.row(row as usize).zip(&is_id).filter(|cell| !cell.1).map(|cell| cell.0);
        let mut order: Vec<u32> = (0..table.row_count() as u32).collect();
        order.sort_by(|&a, &b| content(a).cmp(content(b)));
        let describe = |(column, name): (usize, &String)| {
            let cells = spread(order.len(), 100).map(|at| table.cell(order[at] as usize, column));
            let value_type = value_type(name, cells).map(|typing| typing.value_type);
            let date_order = (value_type == Some(ValueType::Date)).then(|| dates::evident_order(table.column(column)));
            Column {
                name: name.clone(),
                is_id: is_id[column],
                value_type,
                date_order: date_order.flatten(),
                mean_tokens: 0.0,
                is_numeric: false,
            }
        };
        let columns = table.columns().iter().enumerate().map(describe).collect();
        Self { columns, order, starts: vec![0], tokens: Vec::new() }
    }

    fn tokenise(&mut self, table: &Table, lexicon: &mut Lexicon) {
        let mut splitter = Splitter::default();
        let mut totals = vec![[0usize; 3]; self.columns.len()];
        let mut read = |row: u32, column: usize, lexicon: &mut Lexicon, tokens: &mut Vec<u32>| {
            let end = tokens.len() + TOKENS_PER_CELL;
            let mut overflow: Option<Digest> = None;
            splitter.split(table.cell(row as usize, column), self.columns[column].date_order, &mut |word| {
                if tokens.len() < end {
                    tokens.push(lexicon.intern(word));
                } else {
                    word.hash(overflow.get_or_insert_default());
                }
            });
            // One made-up word stands for the rest of a long cell, so that cells which differ there are not equal.
            if let Some(rest) = overflow {
                let letter = |place: u32| char::from(b'a' + (rest.finish() / 26u64.pow(place) % 26) as u8);
                tokens.push(lexicon.intern(&(0..8).map(letter).collect::<String>()));
            }
        };
        for &row in &self.order {
            for (column, [filled, tokens, numbers]) in totals.iter_mut().enumerate() {
                let start = self.tokens.len();
                read(row, column, lexicon, &mut self.tokens);
                self.starts.push(self.tokens.len() as u32);
                let cell = &self.tokens[start..];
                *filled += usize::from(!cell.is_empty());
                *tokens += cell.len();
                *numbers += usize::from(only_number(lexicon, cell).is_some());
            }
        }
        for (column, [filled, tokens, numbers]) in self.columns.iter_mut().zip(totals) {
            column.mean_tokens = tokens as f32 / filled.max(1) as f32;
            column.is_numeric = numbers * 5 > filled * 4 && column.date_order.is_none();
        }
    }

    pub fn row_count(&self) -> usize {
        self.order.len()
    }

    pub fn file_row(&self, row: usize) -> u32 {
        self.order[row]
    }

    /// For each row of the file, its place in order of content.
    pub fn places(&self) -> Vec<usize> {
        let mut places = vec![0; self.order.len()];
        self.order.iter().enumerate().for_each(|(place, &row)| places[row as usize] = place);
        places
    }

    pub fn cell(&self, row: usize, column: usize) -> &[u32] {
        let index = row * self.columns.len() + column;
        &self.tokens[self.starts[index] as usize..self.starts[index + 1] as usize]
    }

    /// The tokens of several cells of a row, one after another.
    pub fn cells<'a>(&'a self, row: usize, columns: &'a [usize]) -> impl Iterator<Item = u32> + Clone + 'a {
        columns.iter().flat_map(move |&column| self.cell(row, column)).copied()
    }

    /// The columns that hold something other than ids.
    pub fn usable_columns(&self) -> Vec<usize> {
        (0..self.columns.len()).filter(|&at| !self.columns[at].is_id && self.columns[at].mean_tokens > 0.0).collect()
    }

    /// The share of filled cells that are distinct.
    pub fn distinct_share(&self, columns: &[usize]) -> f32 {
        let values = spread(self.row_count(), SAMPLE).map(|row| self.cells(row, columns).collect::<Vec<_>>());
        let filled: Vec<u64> =
            values.filter(|value| !value.is_empty()).map(|value| FxBuildHasher.hash_one(value)).collect();
        filled.iter().collect::<FxHashSet<_>>().len() as f32 / filled.len().max(1) as f32
    }
}

/// The number of a cell that holds one, perhaps with a unit or a currency.
pub fn only_number(lexicon: &Lexicon, cell: &[u32]) -> Option<u32> {
    let is_number = |token: u32| matches!(lexicon.kind(token), Kind::Number | Kind::Amount);
    match *cell {
        [number] if is_number(number) => Some(number),
        [first, second] if is_number(first) != is_number(second) => Some(if is_number(first) { first } else { second }),
        _ => None,
    }
}

/// Whether the column is named as an id, or counts the rows from 0 or 1.
fn is_id(table: &Table, column: usize) -> bool {
    if ["id", "_id", "#", "unnamed: 0"].contains(&fold(table.columns()[column].trim()).as_str()) {
        return true;
    }
    let rows = table.row_count();
    let mut seen = vec![false; rows + 1];
    let mut is_new = |number: usize| seen.get_mut(number).is_some_and(|seen| !std::mem::replace(seen, true));
    rows > 2 && table.columns().len() > 1 && table.column(column).all(|cell| cell.trim().parse().is_ok_and(&mut is_new))
}

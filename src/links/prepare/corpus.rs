//! Both tables as tokens. Rows are put in order of content, so that nothing later depends on the order in the file,
//! and so are the two tables, so that nothing depends on which is left.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashSet;

use super::dates::{self, DateOrder};
use super::fields::Spec;
use super::footprint::Footprint;
use super::lexicon::{Kind, Lexicon};
use super::tokens::Splitter;
use crate::sets::{ValueType, value_type};
use crate::table::Table;
use crate::text::fold;
use crate::{Result, parallel};

const TOKENS_PER_CELL: usize = 60;
const CELLS_PER_TASK: usize = 1024;
/// Rows read to describe a column.
const SAMPLE: usize = 1000;

pub struct Column {
    pub name: String,
    /// An id or a row counter, which is no evidence unless the user pairs it.
    pub is_id: bool,
    pub value_type: Option<ValueType>,
    pub date_order: Option<DateOrder>,
    /// Zero if the column is empty, or was not read.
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
    /// Both tables, or the one being de-duplicated.
    pub sides: Vec<Side>,
    /// The user's right table came first by content, and was prepared as the left one.
    pub is_swapped: bool,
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

/// A quick hash of token numbers, with 64 bits on every platform.
pub fn hash_of(tokens: impl Iterator<Item = u32>) -> u64 {
    tokens.fold(1, |hash, token| {
        let mixed = (hash ^ u64::from(token) << 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mixed ^ mixed >> 29
    })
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
    /// `chosen` are the columns that the user pairs, left and right. Other id columns are not read.
    pub fn new(tables: &[&Table], chosen: &[Spec], footprint: Footprint) -> Result<Self> {
        let (mut tables, mut sides) =
            (tables.to_vec(), parallel::map(0..tables.len(), |side| Side::describe(tables[side])));
        let is_swapped = sides.len() == 2 && {
            let [left, right] = [0, 1].map(|side| sides[side].contents(tables[side]));
            let sizes = sides[0].row_count().cmp(&sides[1].row_count());
            sizes.then_with(|| left.cmp(right)).then_with(|| tables[0].columns().cmp(tables[1].columns())).is_gt()
        };
        if is_swapped {
            tables.reverse();
            sides.reverse();
        }
        // Where a column's own dates do not settle the order of day and month, those of another column do.
        let evident = sides.iter().flat_map(|side| &side.columns).find_map(|column| column.date_order);
        let mut lexicon = Lexicon::default();
        for (index, (side, table)) in sides.iter_mut().zip(&tables).enumerate() {
            for column in side.columns.iter_mut().filter(|column| column.value_type == Some(ValueType::Date)) {
                column.date_order = column.date_order.or(evident).or(Some(DateOrder::MonthFirst));
            }
            let own = if tables.len() == 1 {
                0..2
            } else if (index == 0) == is_swapped {
                1..2
            } else {
                0..1
            };
            let is_chosen = |column: usize| {
                chosen.iter().any(|spec| spec[own.clone()].iter().flatten().any(|&other| other == column))
            };
            let is_wanted: Vec<bool> =
                (0..).zip(&side.columns).map(|(at, column)| !column.is_id || is_chosen(at)).collect();
            side.tokenise(table, &is_wanted, &mut lexicon, footprint)?;
        }

        let mut uses = vec![0; lexicon.token_count()];
        for side in &sides {
            let columns = side.usable_columns();
            (0..side.row_count()).for_each(|row| side.cells(row, &columns).for_each(|token| uses[token as usize] += 1));
        }
        let mut gram_uses = vec![0u32; lexicon.gram_count()];
        for (token, &count) in uses.iter().enumerate() {
            lexicon.grams(token as u32).iter().for_each(|&gram| gram_uses[gram as usize] += count);
        }
        let rows = sides.iter().map(Side::row_count).sum::<usize>();
        // A gram may occur several times in a row; doubling the rows keeps the common ones above zero.
        let gram_rarity = gram_uses.iter().map(|&count| rarity(count.clamp(1, rows as u32), 2 * rows)).collect();
        Ok(Self { lexicon, sides, is_swapped, gram_rarity })
    }

    pub fn is_single(&self) -> bool {
        self.sides.len() == 1
    }

    /// Side 0 is left and 1 is right. A table being de-duplicated is both.
    #[inline]
    pub fn side(&self, side: usize) -> &Side {
        &self.sides[side.min(self.sides.len() - 1)]
    }
}

impl Side {
    fn describe(table: &Table) -> Self {
        let is_id: Vec<bool> = (0..table.columns().len()).map(|column| is_id(table, column)).collect();
        let compared: Vec<usize> = (0..is_id.len()).filter(|&column| !is_id[column]).collect();
        let content = |row: u32| compared.iter().map(move |&column| table.cell(row as usize, column));
        // The first bytes decide most comparisons, without a visit to the table.
        let start = |row: u32| {
            let bytes = content(row).next().unwrap_or_default().as_bytes();
            u128::from_be_bytes(std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0))) >> 32 << 32
        };
        let mut keys: Vec<u128> = (0..table.row_count() as u32).map(|row| start(row) | u128::from(row)).collect();
        keys.sort_unstable();
        for tied in keys.chunk_by_mut(|a, b| a >> 32 == b >> 32) {
            tied.sort_by(|&a, &b| content(a as u32).cmp(content(b as u32)));
        }
        let order: Vec<u32> = keys.into_iter().map(|key| key as u32).collect();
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

    /// Every cell but the ids, in order of content.
    fn contents<'a>(&'a self, table: &'a Table) -> impl Iterator<Item = &'a str> {
        let cells = self.order.iter().flat_map(|&row| table.row(row as usize).zip(&self.columns));
        cells.filter(|(_, column)| !column.is_id).map(|(cell, _)| cell)
    }

    /// Cells are split and looked up on all threads, and new words numbered on one.
    fn tokenise(
        &mut self,
        table: &Table,
        is_wanted: &[bool],
        lexicon: &mut Lexicon,
        footprint: Footprint,
    ) -> Result<()> {
        let rows_per_task = (CELLS_PER_TASK / self.columns.len().max(1)).max(1);
        let mut totals = vec![[0usize; 3]; self.columns.len()];
        self.starts.reserve_exact(self.order.len() * self.columns.len());
        for rows in self.order.chunks(64 * rows_per_task) {
            footprint.check(lexicon.token_count(), None)?;
            let blocks = parallel::map_blocks(rows.len(), rows_per_task, Splitter::default, |splitter, block| {
                let mut words = Words::default();
                for &row in &rows[block] {
                    for ((cell, column), &is_wanted) in table.row(row as usize).zip(&self.columns).zip(is_wanted) {
                        words.add_cell(splitter, lexicon, if is_wanted { cell } else { "" }, column.date_order);
                    }
                }
                words
            });
            for words in blocks {
                words.number(lexicon, &mut self.tokens, &mut self.starts, &mut totals);
            }
        }
        for (column, [filled, tokens, numbers]) in self.columns.iter_mut().zip(totals) {
            column.mean_tokens = tokens as f32 / filled.max(1) as f32;
            column.is_numeric = numbers * 5 > filled * 4 && column.date_order.is_none();
        }
        Ok(())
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

    #[inline]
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
        let rows = spread(self.row_count(), SAMPLE).filter(|&row| self.cells(row, columns).next().is_some());
        let filled: Vec<u64> = rows.map(|row| hash_of(self.cells(row, columns))).collect();
        filled.iter().collect::<FxHashSet<_>>().len() as f32 / filled.len().max(1) as f32
    }
}

/// The words of some whole rows.
#[derive(Default)]
struct Words {
    /// `None` for a word that the lexicon lacked.
    tokens: Vec<Option<u32>>,
    /// Those words, end to end.
    text: String,
    ends: Vec<usize>,
    /// How many words each cell has.
    counts: Vec<usize>,
}

impl Words {
    fn add_cell(&mut self, splitter: &mut Splitter, lexicon: &Lexicon, cell: &str, date_order: Option<DateOrder>) {
        let first = self.tokens.len();
        let mut overflow: Option<Digest> = None;
        splitter.split(cell, date_order, &mut |word| {
            if self.tokens.len() < first + TOKENS_PER_CELL {
                self.add_word(lexicon, word);
            } else {
                word.hash(overflow.get_or_insert_default());
            }
        });
        // One made-up word stands for the rest of a long cell, so that cells which differ there are not equal.
        if let Some(rest) = overflow {
            let letters = (0..8).map(|place| char::from(b'a' + (rest.finish() / 26u64.pow(place) % 26) as u8));
            self.add_word(lexicon, &letters.collect::<String>());
        }
        self.counts.push(self.tokens.len() - first);
    }

    fn add_word(&mut self, lexicon: &Lexicon, word: &str) {
        let token = lexicon.id(word);
        self.tokens.push(token);
        if token.is_none() {
            self.text.push_str(word);
            self.ends.push(self.text.len());
        }
    }

    /// Appends the cells as tokens. `totals` counts each column's filled cells, its tokens, and its cells of one number.
    #[inline(never)]
    fn number(&self, lexicon: &mut Lexicon, tokens: &mut Vec<u32>, starts: &mut Vec<u32>, totals: &mut [[usize; 3]]) {
        let (mut start, mut first) = (0, tokens.len());
        let mut new = self.ends.iter().map(|&end| lexicon.intern(&self.text[std::mem::replace(&mut start, end)..end]));
        tokens.extend(self.tokens.iter().filter_map(|token| token.or_else(|| new.next())));
        for row in self.counts.chunks(totals.len()) {
            for (&count, [filled, all, numbers]) in row.iter().zip(totals.iter_mut()) {
                *filled += usize::from(count > 0);
                *all += count;
                *numbers += usize::from(only_number(lexicon, &tokens[first..first + count]).is_some());
                first += count;
                starts.push(first as u32);
            }
        }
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

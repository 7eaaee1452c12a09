//! The nearest-neighbour index over sparse vectors.
//!
//! A query walks the posting lists of its most telling terms until a budget is spent, adding up 16-bit scores, and then
//! scores the rows that lead exactly. So its cost does not grow with the collection.

use std::hint::black_box;

use super::SparseRows;
use crate::math::top_k;
use crate::{Progress, parallel};

const QUERIES_PER_REPORT: usize = 4096;
/// Where some terms were left out, as many rows again as were asked for are scored exactly, within these bounds.
const RUNNERS_UP: (usize, usize) = (8, 20);
/// By the Cauchy-Schwarz inequality, no sum passes this share of its range, but for rounding.
const HEADROOM: f32 = 0.7;
/// Scores are dealt into this many lanes, whose maxima tell how high a score must be to lead.
const LANES: usize = 64;

/// Finds the rows with the largest dot product with a query. Values must be positive.
pub struct Index<'a> {
    rows: &'a SparseRows,
    /// Where each term's postings start.
    starts: Vec<u32>,
    /// A value, as a 32-bit fraction of the longest row's length, whose lowest bits have given way to its row.
    postings: Vec<u32>,
}

/// Between queries, `sums` is all zero. Its length is a power of two, which masks a posting to its row.
#[derive(Default)]
struct Scratch {
    /// Each term's cost in the high half, and its place in the query in the low one.
    terms: Vec<u64>,
    sums: Vec<u16>,
    /// The postings read, and their rows' sums. A row that was met twice has its sum at the first place only.
    met: Vec<u32>,
    met_sums: Vec<u16>,
    leaders: Vec<u32>,
    probe: Probe,
}

impl<'a> Index<'a> {
    /// Files each row under its columns.
    pub fn new(rows: &'a SparseRows) -> Self {
        let entries = u32::try_from(rows.entry_count()).expect("no collection in memory has so many values");
        // Each term's start is kept one place late, where filing moves it on to the next term's start.
        let (mut starts, mut total) = (vec![0], 0);
        starts.extend(rows.column_counts().into_iter().map(|count| {
            total += count;
            total - count
        }));
        let square = |row: usize| crate::math::dot(rows.values(row), rows.values(row));
        let scale = u32::MAX as f32 / (0..rows.row_count()).map(square).fold(0.0, f32::max).sqrt();
        let mut postings = vec![0; entries as usize];
        (0..rows.row_count()).for_each(|row| file(rows, row, scale, &mut starts[1..], &mut postings));
        Self { rows, starts, postings }
    }

    /// For each query, up to `k` rows with their dot products, best first. A query reads at most `budget` postings.
    pub fn nearest(&self, queries: &SparseRows, k: usize, budget: usize, progress: Progress) -> Vec<Vec<(u32, f32)>> {
        let count = queries.row_count();
        let scratch = || Scratch { sums: vec![0; slots(self.rows)], ..Scratch::default() };
        // Large collections report less often, since each report sets up new scratch memory.
        let step = QUERIES_PER_REPORT.max(count / 16);
        let mut found = Vec::with_capacity(count);
        for first in (0..count).step_by(step) {
            progress.report("Looking for similar rows", first as f32 / count as f32);
            found.extend(parallel::map_with(first..count.min(first + step), scratch, |scratch, query| {
                self.search((queries.columns(query), queries.values(query)), k, budget, scratch)
            }));
        }
        found
    }

    fn list(&self, term: u32) -> &[u32] {
        &self.postings[self.starts[term as usize] as usize..self.starts[term as usize + 1] as usize]
    }

    fn search(&self, query: Row, k: usize, budget: usize, scratch: &mut Scratch) -> Vec<(u32, f32)> {
        let Scratch { terms, sums, met, met_sums, leaders, probe } = scratch;
        let (spent, is_complete) = self.choose_terms(query, budget, terms);
        let wanted = k.saturating_add(if is_complete { 2 } else { k.clamp(RUNNERS_UP.0, RUNNERS_UP.1) });
        let chosen = terms.iter().map(|&key| {
            let list = self.list(query.0[key as u32 as usize]);
            (&list[..list.len().min(budget)], query.1[key as u32 as usize])
        });
        // Looking through all sums is quicker than looking up those that were raised, unless these are few.
        let is_sparse = self.rows.row_count() > 8 * spent;
        met.clear();
        if is_sparse {
            chosen.clone().for_each(|(list, _)| _ = black_box(list[0]));
            chosen.clone().for_each(|(list, _)| met.extend_from_slice(list));
        }
        let scale =
            HEADROOM * f32::from(u16::MAX) / chosen.clone().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
        chosen.for_each(|(list, weight)| add_postings(list, (weight * scale) as u32, sums));
        if is_sparse {
            take_sums(met, sums, met_sums);
            find_leaders(met_sums, wanted, &|place| met[place] & (sums.len() as u32 - 1), leaders);
        } else {
            let sums = &mut sums[..self.rows.row_count().next_multiple_of(LANES)];
            find_leaders(sums, wanted, &|place| place as u32, leaders);
            sums.fill(0);
        }
        // Asking for all the rows' memory first lets it arrive at once, and not one row after another.
        for &row in leaders.iter() {
            let (terms, values) = (self.rows.columns(row as usize), self.rows.values(row as usize));
            black_box(terms.iter().zip(values).step_by(16).fold(0, |sum, (term, value)| sum ^ term ^ value.to_bits()));
        }
        probe.load(query);
        let exact = |&row: &u32| (row, probe.dot((self.rows.columns(row as usize), self.rows.values(row as usize))));
        top_k(leaders.iter().map(exact), k).to_vec()
    }

    /// Keeps the terms that say most for their cost. Returns how many postings they have, and whether they are all.
    fn choose_terms(&self, (query_terms, weights): Row, budget: usize, terms: &mut Vec<u64>) -> (usize, bool) {
        terms.clear();
        terms.extend((0..).zip(query_terms).zip(weights).map(|((place, &term), weight)| {
            // The bits of a positive float sort as the float does, and faster.
            u64::from((self.list(term).len() as f32 / (weight * weight)).to_bits()) << 32 | place
        }));
        terms.sort_unstable();
        let (mut kept, mut spent, mut is_complete) = (0, 0, true);
        for at in 0..terms.len() {
            let length = self.list(query_terms[terms[at] as u32 as usize]).len();
            let fits = spent + length <= budget;
            let is_read = usize::from((length > 0) & (budget > 0) & (fits | (spent == 0)));
            terms[kept] = terms[at];
            (kept, spent, is_complete) = (kept + is_read, spent + is_read * length.min(budget), is_complete & fits);
        }
        terms.truncate(kept);
        (spent, is_complete)
    }
}

/// How many sums a search of these rows needs.
fn slots(rows: &SparseRows) -> usize {
    rows.row_count().next_power_of_two().max(LANES)
}

/// Files a row under each of its terms. `next` has each term's next free place.
#[inline(never)]
fn file(rows: &SparseRows, row: usize, scale: f32, next: &mut [u32], postings: &mut [u32]) {
    let value_mask = !(slots(rows) as u32 - 1);
    for (term, value) in rows.row(row) {
        let place = &mut next[term as usize];
        postings[*place as usize] = (value * scale) as u32 & value_mask | row as u32;
        *place += 1;
    }
}

/// Every posting adds at least 1, so that a row that was met has a sum.
#[inline(never)]
fn add_postings(postings: &[u32], weight: u32, sums: &mut [u16]) {
    let Some(mask) = sums.len().checked_sub(1) else { return };
    let mut add = |&posting: &u32| {
        let sum = &mut sums[posting as usize & mask];
        *sum = sum.wrapping_add(((posting >> 16).wrapping_mul(weight) >> 16) as u16 + 1);
    };
    let (fours, rest) = postings.as_chunks::<4>();
    fours.iter().for_each(|four| four.iter().for_each(&mut add));
    rest.iter().for_each(add);
}

/// Moves the sum of each posting's row to `taken`, which is padded to whole lanes.
#[inline(never)]
fn take_sums(postings: &[u32], sums: &mut [u16], taken: &mut Vec<u16>) {
    let Some(mask) = sums.len().checked_sub(1) else { return };
    taken.clear();
    taken.extend(postings.iter().map(|&posting| std::mem::take(&mut sums[posting as usize & mask])));
    taken.resize(postings.len().next_multiple_of(LANES), 0);
}

/// The rows of the `wanted` highest sums above zero, and perhaps of a few more. `sums` must fill whole lanes.
#[inline(never)]
fn find_leaders(sums: &[u16], wanted: usize, row_at: &dyn Fn(usize) -> u32, leaders: &mut Vec<u32>) {
    let lane_maxima = |chunks: &[[u16; LANES]]| {
        let mut maxima = [0u16; LANES];
        for chunk in chunks {
            maxima.iter_mut().zip(chunk).for_each(|(maximum, &sum)| *maximum = sum.max(*maximum));
        }
        maxima
    };
    // Nearly as many leaders as lanes would leave the floor too low, so each part of the sums then has its own lanes.
    let parts = if wanted > LANES * 2 / 3 { wanted.div_ceil(LANES / 4) } else { 1 };
    let chunks = sums.as_chunks::<LANES>().0;
    let maxima: Vec<_> = chunks.chunks(chunks.len().div_ceil(parts).max(1)).map(lane_maxima).collect();
    // The highest floor that `wanted` lanes reach, found bit by bit.
    let reaching = |floor: u16| {
        let in_part =
            |part: &[u16; LANES]| part.iter().map(|&maximum| u16::from(maximum >= floor)).sum::<u16>() as usize;
        maxima.iter().map(in_part).sum::<usize>()
    };
    let raise = |floor: u16, bit: u32| if reaching(floor | 1 << bit) >= wanted { floor | 1 << bit } else { floor };
    let floor = (0..16).rev().fold(0, raise).max(1);
    leaders.clear();
    for (first, chunk) in (0..).step_by(16).zip(sums.as_chunks::<16>().0) {
        if chunk.iter().fold(false, |any, &sum| any | (sum >= floor)) {
            let mut reached = (0..).zip(chunk).fold(0u16, |bits, (at, &sum)| bits | u16::from(sum >= floor) << at);
            while reached != 0 {
                leaders.push(first + reached.trailing_zeros());
                reached &= reached - 1;
            }
        }
    }
    if leaders.len() > wanted.saturating_mul(2) {
        let scored = leaders.iter().map(|&place| (row_at(place as usize), f32::from(sums[place as usize])));
        *leaders = top_k(scored, wanted).into_iter().map(|(row, _)| row).collect();
    } else {
        leaders.iter_mut().for_each(|place| *place = row_at(*place as usize));
    }
}

/// A sparse vector's ascending terms, and its values.
type Row<'a> = (&'a [u32], &'a [f32]);

/// One sparse vector, laid out for dot products with many others. Unlike a dense copy, it stays in the cache.
#[derive(Default)]
pub(crate) struct Probe {
    /// A term and the bits of its value, at the place that the term's low bits name.
    slots: Vec<[u32; 2]>,
    mask: usize,
    filled: Vec<usize>,
    /// The terms whose place was taken.
    crowded: Vec<(u32, f32)>,
}

impl Probe {
    pub fn load(&mut self, (terms, values): Row) {
        self.filled.drain(..).for_each(|slot| self.slots[slot] = [0; 2]);
        self.crowded.clear();
        self.mask = (32 * terms.len()).next_power_of_two() - 1;
        self.slots.resize(self.slots.len().max(self.mask + 1), [0; 2]);
        for (&term, &value) in terms.iter().zip(values) {
            let slot = term as usize & self.mask;
            if self.slots[slot][1] == 0 {
                self.slots[slot] = [term, value.to_bits()];
                self.filled.push(slot);
            } else {
                self.crowded.push((term, value));
            }
        }
    }

    pub fn dot(&self, (terms, values): Row) -> f32 {
        let slots = &self.slots[..=self.mask];
        let product = |term: u32, value: f32| {
            let [owner, bits] = slots[term as usize & (slots.len() - 1)];
            value * f32::from_bits(bits & u32::from(owner == term).wrapping_neg())
        };
        let ((term_chunks, last_terms), (value_chunks, last_values)) =
            (terms.as_chunks::<4>(), values.as_chunks::<4>());
        let sums = term_chunks.iter().zip(value_chunks).fold([0.0; 4], |sums, (terms, values)| {
            std::array::from_fn(|lane| sums[lane] + product(terms[lane], values[lane]))
        });
        let last = last_terms.iter().zip(last_values).map(|(&term, &value)| product(term, value));
        let crowded =
            self.crowded.iter().filter_map(|(term, weight)| Some(weight * values[terms.binary_search(term).ok()?]));
        sums.iter().sum::<f32>() + last.sum::<f32>() + crowded.sum::<f32>()
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    /// Rows of a few common terms and many rare ones.
    fn random_rows(count: usize) -> SparseRows {
        let mut rng = crate::math::seeded(4);
        let mut rows = SparseRows::new(2000);
        for _ in 0..count {
            let mut entry = |_| ((rng.random::<f32>().powi(3) * 2000.0) as u32, rng.random_range(0.5..1.0));
            rows.push_unsorted(&mut (0..20).map(&mut entry).collect::<Vec<_>>());
        }
        rows.normalise_rows();
        rows
    }

    #[test]
    fn an_ample_budget_equals_comparing_every_pair() {
        let rows = random_rows(300);
        for (query, found) in Index::new(&rows).nearest(&rows, 3, usize::MAX, Progress::silent()).iter().enumerate() {
            let mut dense = vec![0.0; rows.width()];
            rows.add_row_to(query, 1.0, &mut dense);
            let expected = top_k((0..300).map(|row| (row, rows.dot_dense(row as usize, &dense))), 3);
            assert_eq!(found.len(), 3);
            assert!(found.iter().zip(&expected).all(|(a, b)| (a.1 - b.1).abs() < 1e-5));
        }
    }

    #[test]
    fn more_leaders_than_lanes_are_the_best_rows() {
        let (rows, queries) = (random_rows(3000), random_rows(20));
        for (query, found) in
            Index::new(&rows).nearest(&queries, 100, usize::MAX, Progress::silent()).iter().enumerate()
        {
            let mut dense = vec![0.0; rows.width()];
            queries.add_row_to(query, 1.0, &mut dense);
            let expected = top_k((0..3000).map(|row| (row, rows.dot_dense(row as usize, &dense))), 100);
            assert_eq!(found.len(), 100);
            // Sums have 16 bits, which may swap near ties for the last places.
            assert!(found.iter().zip(&expected).all(|(a, b)| (a.1 - b.1).abs() < 1e-3));
        }
    }

    #[test]
    fn a_small_budget_still_finds_each_row_itself_with_its_exact_score() {
        let rows = random_rows(3000);
        for (query, found) in Index::new(&rows).nearest(&rows, 1, 150, Progress::silent()).iter().enumerate() {
            assert!(found[0].0 as usize == query && (found[0].1 - 1.0).abs() < 1e-5);
        }
    }
}

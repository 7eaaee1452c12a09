//! The nearest-neighbour index over sparse vectors.
//!
//! A query walks the posting lists of its most telling terms until a budget is spent, then scores the rows that lead
//! exactly. So its cost does not grow with the collection, and it is exact whenever the budget covers all its terms.

use super::SparseRows;
use crate::math::top_k;
use crate::{Progress, parallel};

const QUERIES_PER_TASK: usize = 256;
const TASKS_PER_REPORT: usize = 16;

/// Finds the rows with the largest dot product with a query. Values must be positive.
pub struct Index<'a> {
    rows: &'a SparseRows,
    postings: SparseRows,
}

/// Between queries, `sums` and `query` are all zero.
struct Scratch {
    sums: Vec<f32>,
    query: Vec<f32>,
    touched: Vec<u32>,
    terms: Vec<(f32, u32, f32)>,
}

impl<'a> Index<'a> {
    pub fn new(rows: &'a SparseRows) -> Self {
        Self { rows, postings: rows.transposed() }
    }

    /// For each query, up to `k` rows with their dot products, best first. A query reads at most `budget` postings.
    pub fn nearest(&self, queries: &SparseRows, k: usize, budget: usize, progress: Progress) -> Vec<Vec<(u32, f32)>> {
        let count = queries.row_count();
        let scratch = || Scratch {
            sums: vec![0.0; self.rows.row_count()],
            query: vec![0.0; self.rows.width()],
            touched: vec![0; self.rows.row_count() + 1],
            terms: Vec::new(),
        };
        let tasks = count.div_ceil(QUERIES_PER_TASK);
        // Large collections report less often, since each report sets up new scratch memory.
        let step = TASKS_PER_REPORT.max(tasks / 16);
        let mut found = Vec::with_capacity(count);
        for first in (0..tasks).step_by(step) {
            progress.report("Looking for similar rows", first as f32 / tasks as f32);
            let lists = parallel::map_with(first..tasks.min(first + step), scratch, |scratch, task| {
                let range = task * QUERIES_PER_TASK..count.min((task + 1) * QUERIES_PER_TASK);
                range.map(|query| self.search(queries, query, k, budget, scratch)).collect::<Vec<_>>()
            });
            found.extend(lists.into_iter().flatten());
        }
        found
    }

    fn search(
        &self,
        queries: &SparseRows,
        at: usize,
        k: usize,
        budget: usize,
        scratch: &mut Scratch,
    ) -> Vec<(u32, f32)> {
        let Scratch { sums, query, touched, terms } = scratch;
        terms.clear();
        terms.extend(queries.row(at).filter_map(|(term, weight)| {
            let length = self.postings.columns(term as usize).len();
            (length > 0).then(|| (length as f32 / (weight * weight), term, weight))
        }));
        // The bits of a positive float sort as the float does, and faster.
        terms.sort_unstable_by_key(|&(cost, term, _)| (u64::from(cost.to_bits()) << 32) | u64::from(term));

        let (mut spent, mut seen, mut is_exact) = (0, 0, true);
        for &(_, term, weight) in terms.iter() {
            let length = self.postings.columns(term as usize).len();
            if spent + length > budget {
                is_exact = false;
                if spent > 0 {
                    continue;
                }
            }
            spent += length;
            for (row, value) in self.postings.row(term as usize).take(budget) {
                let sum = &mut sums[row as usize];
                // Written without a branch, which would be mispredicted half of the time.
                touched[seen] = row;
                seen += usize::from(*sum == 0.0);
                *sum += (weight * value).max(f32::MIN_POSITIVE);
            }
        }
        let partial = touched[..seen].iter().map(|&row| (row, std::mem::take(&mut sums[row as usize])));
        let mut best = top_k(partial, if is_exact { k } else { k.saturating_mul(2).saturating_add(10) });
        if !is_exact {
            queries.add_row_to(at, 1.0, query);
            best = top_k(best.iter().map(|&(row, _)| (row, self.rows.dot_dense(row as usize, query))), k);
            queries.columns(at).iter().for_each(|&term| query[term as usize] = 0.0);
        }
        best.shrink_to_fit();
        best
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
    fn a_small_budget_still_finds_each_row_itself_with_its_exact_score() {
        let rows = random_rows(3000);
        for (query, found) in Index::new(&rows).nearest(&rows, 1, 150, Progress::silent()).iter().enumerate() {
            assert!(found[0].0 as usize == query && (found[0].1 - 1.0).abs() < 1e-5);
        }
    }
}

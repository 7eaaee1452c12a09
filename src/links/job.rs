//! A job: two tables, or one, prepared as far as can be done without a trained model.

use ndarray::Array2;

use super::ColumnPair;
use super::evidence::rivals::Evidence;
use super::order::sort_by_number;
use super::prepare::candidates::{self, Candidates};
use super::prepare::corpus::Corpus;
use super::prepare::fields::{self, Field, Spec};
use super::prepare::footprint::Footprint;
use super::prepare::pairing;
use super::prepare::records::Records;
use super::scoring::context::Context;
use super::scoring::scorer::TrainedStage;
use super::scoring::standings::Standings;
use crate::table::Table;
use crate::{Error, ErrorCode, Progress, Result};

/// Candidate pairs with their features. [`super::link`] makes one; training and other linkers may use it directly.
pub struct Job {
    pub(super) corpus: Corpus,
    pub(super) records: Records,
    /// The key field comes first.
    pub(super) fields: Vec<Field>,
    pub(super) evidence: Evidence,
}

impl Job {
    /// The width of [`Self::features`].
    pub const FEATURES: usize = super::evidence::rivals::FIRST_FEATURES;

    /// `tables` holds left and right, or one table to de-duplicate. Columns are paired unless `columns` is given.
    pub fn new(tables: &[&Table], columns: Option<&[ColumnPair]>, progress: Progress) -> Result<Self> {
        progress.report("Reading the cells", 0.0);
        let mut chosen = columns.map(|columns| find_columns(tables, columns)).transpose()?;
        let footprint = Footprint::of(tables);
        footprint.check(0, None)?;
        let corpus = Corpus::new(tables, chosen.as_deref().unwrap_or_default(), footprint)?;
        if corpus.is_swapped {
            chosen.iter_mut().flatten().for_each(|spec| spec.reverse());
        }
        for (index, table) in tables.iter().enumerate() {
            let side = corpus.side(index ^ usize::from(corpus.is_swapped));
            if table.row_count() == 0 || (chosen.is_none() && side.usable_columns().is_empty()) {
                let lack = if table.row_count() == 0 { "no rows" } else { "nothing to compare, only ids and blanks" };
                return Err(Error::new(ErrorCode::EmptyInput, format!("the table has {lack}")).in_file(&table.name));
            }
        }

        progress.report("Pairing the columns", 0.12);
        let seeds_from = |columns: Spec| {
            let trust = columns.map(|columns| columns.into_iter().map(|column| (column, 1.0)).collect());
            candidates::seeds(&corpus, &Records::new(&corpus, &trust))
        };
        let usable: Spec = [0, 1].map(|side| corpus.side(side).usable_columns());
        let first_seeds = chosen.is_none().then(|| seeds_from(usable.clone()));
        let specs = chosen.unwrap_or_else(|| pairing::propose(&corpus, first_seeds.as_deref().unwrap_or_default()));
        // Only paired columns count from here on, so choosing the proposed pairs by hand gives the same result.
        let paired: Spec = [0, 1].map(|side| {
            (0..corpus.side(side).columns.len())
                .filter(|column| specs.iter().any(|spec| spec[side].contains(column)))
                .collect()
        });
        let seeds = first_seeds.filter(|_| paired == usable).unwrap_or_else(|| seeds_from(paired));
        let fields = fields::measure_all(&corpus, specs, &seeds);

        let records = Records::new(&corpus, &fields::trust(&fields));
        let candidates = Candidates::find(&corpus, &records, progress.part(0.2, 0.6));
        footprint.check(corpus.lexicon.token_count(), Some(candidates.pairs.len()))?;
        let evidence = Evidence::gather(&corpus, &records, &fields, candidates, progress.part(0.6, 1.0));
        Ok(Self { corpus, records, fields, evidence })
    }

    /// The first scorer's input: a row for each candidate pair.
    pub fn features(&self) -> &Array2<f32> {
        &self.evidence.features
    }

    /// The pairs that the first scorer's `logits` leave in the running, and the second scorer's input for them.
    /// `beliefs` are the best logits so far, from which the job's habits are learned.
    pub fn features_in_context(&self, logits: &[f32], beliefs: &[f32]) -> (Vec<usize>, Array2<f32>) {
        let standings = Standings::new(self, logits);
        let features = Context::new(&standings, beliefs).features(0..standings.kept.len());
        (standings.kept, features)
    }

    /// Replaces the `beliefs` of the pairs in the running by the second scorer's logits.
    pub fn rescore(&self, second: &TrainedStage, logits: &[f32], beliefs: &mut [f32]) -> Result<()> {
        Context::revise(&Standings::new(self, logits), second, beliefs)
    }

    /// The left and the right rows, counted from 0, of a candidate pair. Identical rows share their pairs.
    pub fn rows(&self, pair: usize) -> [Vec<u32>; 2] {
        self.left_first(self.evidence.pairs[pair]).map(|record| self.file_rows(record).collect())
    }

    /// A pair of records, given lower first, with the one from the user's left table first.
    pub(super) fn left_first(&self, [a, b]: [u32; 2]) -> [u32; 2] {
        if self.corpus.is_swapped { [b, a] } else { [a, b] }
    }

    /// Once the pairs are scored, makes side 0 the user's left table again. Records keep their numbers.
    pub(super) fn restore_sides(&mut self) {
        if self.corpus.is_swapped {
            self.corpus.sides.reverse();
            self.fields.iter_mut().for_each(|field| field.columns.reverse());
            self.records.first_side = 1;
        }
    }

    pub(super) fn file_rows(&self, record: u32) -> impl ExactSizeIterator<Item = u32> + Clone + '_ {
        let side = self.corpus.side(self.records.side_of(record));
        self.records.members(record).iter().map(|&row| side.file_row(row as usize))
    }

    /// The columns being compared, the most telling first.
    pub(super) fn columns(&self) -> Vec<ColumnPair> {
        let pair = |field: &Field| {
            let [left, right] = [0, 1].map(|side| {
                field.columns[side].iter().map(|&column| self.corpus.side(side).columns[column].name.clone()).collect()
            });
            ColumnPair { left, right }
        };
        self.fields.iter().map(pair).collect()
    }
}

fn find_columns(tables: &[&Table], columns: &[ColumnPair]) -> Result<Vec<Spec>> {
    let invalid = |message: String| Error::new(ErrorCode::InvalidOption, message);
    if columns.is_empty() || columns.iter().any(|pair| pair.left.is_empty() || pair.right.is_empty()) {
        return Err(invalid("choose at least one pair of columns, each with a left and a right column".into()));
    }
    let find = |table: &Table, names: &[String]| {
        let missing = |name: &str| {
            invalid(format!("there is no column \"{name}\"; the columns are {}", table.columns().join(", ")))
                .in_file(&table.name)
        };
        let mut found = names
            .iter()
            .map(|name| table.find_column(name).ok_or_else(|| missing(name)))
            .collect::<Result<Vec<_>>>()?;
        sort_by_number(&mut found, |&column| column as u64);
        found.dedup();
        Ok::<_, Error>(found)
    };
    columns
        .iter()
        .map(|pair| Ok([find(tables[0], &pair.left)?, find(tables[tables.len() - 1], &pair.right)?]))
        .collect()
}

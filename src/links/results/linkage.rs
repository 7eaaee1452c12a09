//! A scored job with its current decisions.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use ndarray::Array1;

use super::learned::Learned;
use super::notes;
use crate::links::job::Job;
use crate::links::order::{pair_key, sort_by_number};
use crate::links::scoring::adapt::Scores;
use crate::links::scoring::habits::LevelCounts;
use crate::links::{Cardinality, ClusteredRow, DedupeResult, Link, LinkDecisions, LinkOptions, LinkResult, Scorer};
use crate::table::Table;
use crate::{Error, ErrorCode, Progress, Result, parallel};

/// Two rows, counted from 0, that may be the same thing.
#[derive(Clone, Copy)]
pub struct RowPair {
    pub rows: [u32; 2],
    pub probability: f32,
    pub is_linked: bool,
}

/// The result of linking two tables or de-duplicating one, open to review.
pub struct Linkage {
    pub(super) tables: Vec<Table>,
    pub(super) ids: Vec<Vec<String>>,
    pub(super) job: Job,
    pub(super) scores: Scores,
    /// For each table, the record of each row that is not blank.
    pub(super) record_of: Vec<Vec<Option<u32>>>,
    pub(super) notes: Vec<String>,
    pub(super) learned: Option<Learned>,
    /// Answers carried over by `learned`. They are final, but have taught their lesson already.
    pub(super) remembered: BTreeMap<[u32; 2], bool>,
    /// How links and near misses agree, and each file row's place in order of content.
    pub(super) for_explaining: OnceLock<(LevelCounts, [Vec<usize>; 2])>,

    pub(super) threshold: f32,
    pub(super) chosen: Option<Cardinality>,
    pub(super) cardinality: Cardinality,
    pub(super) answers: BTreeMap<[u32; 2], bool>,
    pub(super) correction: Array1<f32>,
    /// In order of content.
    pub(super) pairs: Vec<RowPair>,
    /// When de-duplicating, the cluster of each row, counted from 1.
    pub(super) clusters: Vec<u32>,
}

impl Linkage {
    /// Links two tables, or de-duplicates one. What `options` leaves open is taken from `learned`.
    pub fn new(
        tables: Vec<Table>,
        scorer: &Scorer,
        options: LinkOptions,
        learned: Option<Learned>,
        progress: Progress,
    ) -> Result<Self> {
        if !(1..=2).contains(&tables.len()) {
            return Err(Error::new(ErrorCode::InvalidInput, "give two tables to link, or one to de-duplicate"));
        }
        check(&tables, &options.decisions)?;
        learned.as_ref().map(|learned| learned.check_suits(tables.len())).transpose()?;
        let columns = options.columns.or_else(|| Some(learned.as_ref()?.columns().to_vec()));
        let mut job = Job::new(&tables.iter().collect::<Vec<_>>(), columns.as_deref(), progress.part(0.0, 0.85))?;
        let scores = Scores::new(&mut job, scorer, progress.part(0.85, 0.98))?;
        job.restore_sides();

        let mut record_of: Vec<_> = tables.iter().map(|table| vec![None; table.row_count()]).collect();
        for record in 0..job.records.count() as u32 {
            job.file_rows(record).for_each(|row| record_of[job.records.side_of(record)][row as usize] = Some(record));
        }
        let (ids, id_notes): (Vec<_>, Vec<_>) =
            parallel::map(0..tables.len(), |side| tables[side].ids()).into_iter().unzip();
        let mut linkage = Self {
            notes: notes::about_input(&tables, id_notes, &job, &record_of),
            remembered: learned.as_ref().map(|learned| learned.answers_for(&job)).unwrap_or_default(),
            tables,
            ids,
            job,
            scores,
            record_of,
            learned,
            for_explaining: OnceLock::new(),
            threshold: 0.5,
            chosen: None,
            cardinality: Cardinality::ManyToMany,
            answers: BTreeMap::new(),
            correction: Array1::zeros(0),
            pairs: Vec::new(),
            clusters: Vec::new(),
        };
        linkage.decide(&options.decisions)?;
        progress.report("Scoring the pairs", 1.0);
        Ok(linkage)
    }

    pub(super) fn is_single(&self) -> bool {
        self.tables.len() == 1
    }

    /// Side 0 is left and 1 is right. A table being de-duplicated is both.
    pub(super) fn table_index(&self, side: usize) -> usize {
        side.min(self.tables.len() - 1)
    }

    /// Within one table a pair has no direction, so the lower row comes first.
    pub(super) fn ordered(&self, [a, b]: [u32; 2]) -> [u32; 2] {
        if self.is_single() && b < a { [b, a] } else { [a, b] }
    }

    pub(super) fn records_of(&self, rows: [u32; 2]) -> Option<[u32; 2]> {
        let [a, b] = [0, 1].map(|side| self.record_of[self.table_index(side)][rows[side] as usize]);
        Some([a?.min(b?), a?.max(b?)])
    }

    pub(super) fn place_of(&self, rows: [u32; 2]) -> Option<usize> {
        let records = self.records_of(rows)?;
        self.scores.kept.binary_search_by_key(&records, |&pair| self.job.evidence.pairs[pair]).ok()
    }

    /// Whether the rows are linked or, within one table, in one cluster.
    pub(super) fn is_accepted(&self, pair: &RowPair) -> bool {
        let [a, b] = pair.rows.map(|row| self.clusters.get(row as usize));
        if self.is_single() { a == b } else { pair.is_linked }
    }

    /// For each row of a side, whether it has a link.
    pub(super) fn linked_rows(&self, side: usize) -> Vec<bool> {
        let mut linked = vec![false; self.tables[self.table_index(side)].row_count()];
        for pair in self.pairs.iter().filter(|pair| pair.is_linked) {
            let rows = if self.is_single() { &pair.rows[..] } else { &pair.rows[side..=side] };
            rows.iter().for_each(|&row| linked[row as usize] = true);
        }
        linked
    }

    pub(super) fn link(&self, pair: &RowPair) -> Link {
        let [left_id, right_id] = [0, 1].map(|side| self.ids[self.table_index(side)][pair.rows[side] as usize].clone());
        Link {
            left_row: pair.rows[0] + 1,
            right_row: pair.rows[1] + 1,
            left_id,
            right_id,
            probability: pair.probability,
        }
    }

    /// Every pair that was scored, accepted or not.
    pub fn scored_pairs(&self) -> Vec<Link> {
        self.pairs.iter().map(|pair| self.link(pair)).collect()
    }

    /// The accepted links. Within one table, they are the pairs that hold each cluster together.
    pub fn links(&self) -> LinkResult {
        let mut linked: Vec<RowPair> = self.pairs.iter().copied().filter(|pair| pair.is_linked).collect();
        sort_by_number(&mut linked, |pair| pair_key(pair.rows));
        let links = linked.iter().map(|pair| self.link(pair)).collect();
        LinkResult { links, columns: self.job.columns(), cardinality: self.cardinality, notes: self.notes.clone() }
    }

    /// The cluster of each row. Empty if two tables were linked.
    pub fn clusters(&self) -> DedupeResult {
        let rows = (1..).zip(&self.ids[0]).zip(&self.clusters);
        let rows = rows.map(|((row, id), &cluster)| ClusteredRow { row, id: id.clone(), cluster }).collect();
        DedupeResult { rows, columns: self.job.columns(), notes: self.notes.clone() }
    }
}

/// Checks that rows counted from 1 exist, and counts them from 0.
pub fn check_rows(tables: &[Table], rows: [u32; 2]) -> Result<[u32; 2]> {
    for (table, row) in [&tables[0], &tables[tables.len() - 1]].into_iter().zip(rows) {
        if !(1..=table.row_count()).contains(&(row as usize)) {
            let message = format!("there is no row {row}; rows count from 1 to {}", table.row_count());
            return Err(Error::new(ErrorCode::InvalidOption, message).in_file(&table.name));
        }
    }
    Ok(rows.map(|row| row - 1))
}

pub fn check(tables: &[Table], decisions: &LinkDecisions) -> Result<()> {
    let invalid = |message: String| Err(Error::new(ErrorCode::InvalidOption, message));
    if let Some(threshold) = decisions.threshold.filter(|&threshold| !(threshold > 0.0 && threshold <= 1.0)) {
        return invalid(format!("the threshold must be above 0 and at most 1, not {threshold}"));
    }
    for answer in &decisions.answers {
        check_rows(tables, [answer.left_row, answer.right_row])?;
        if tables.len() == 1 && answer.left_row == answer.right_row {
            return invalid(format!("an answer pairs row {} with itself", answer.left_row));
        }
    }
    Ok(())
}

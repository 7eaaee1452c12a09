//! A scored job, and the decisions that follow from the threshold, the cardinality and the user's answers.

use std::collections::BTreeMap;

use ndarray::Array1;

use super::learned::Learned;
use super::{cardinality, clusters, notes};
use crate::links::job::Job;
use crate::links::prepare::records::fingerprint;
use crate::links::scoring::adapt::{Scores, correction_size};
use crate::links::{Cardinality, ClusteredRow, DedupeResult, Link, LinkDecisions, LinkOptions, LinkResult, Scorer};
use crate::table::Table;
use crate::{Error, ErrorCode, Progress, Result};

/// Scores stay strictly between 0 and 1, which are kept for what is certain.
const SCORE_RANGE: (f32, f32) = (1e-6, 0.9999);
/// Two sets of identical rows are linked each to each, up to this many links; beyond it they are paired off.
const MOST_LINKS_OF_COPIES: usize = 10_000;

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
    remembered: BTreeMap<[u32; 2], bool>,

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
        let job = Job::new(&tables.iter().collect::<Vec<_>>(), columns.as_deref(), progress.part(0.0, 0.85))?;
        progress.report("Scoring the pairs", 0.85);
        let scores = Scores::new(&job, scorer)?;

        let mut record_of: Vec<_> = tables.iter().map(|table| vec![None; table.row_count()]).collect();
        for record in 0..job.records.count() as u32 {
            job.file_rows(record).for_each(|row| record_of[job.records.side_of(record)][row as usize] = Some(record));
        }
        let (ids, id_notes): (Vec<_>, Vec<_>) = tables.iter().map(Table::ids).unzip();
        let mut linkage = Self {
            notes: notes::about_input(&tables, id_notes, &job, &record_of),
            remembered: learned.as_ref().map(|learned| learned.answers_for(&job)).unwrap_or_default(),
            tables,
            ids,
            job,
            scores,
            record_of,
            learned,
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

    /// Replaces the threshold, the cardinality and the answers, and learns from the answers.
    pub fn decide(&mut self, decisions: &LinkDecisions) -> Result<()> {
        check(&self.tables, decisions)?;
        let learned = self.learned.as_ref();
        self.threshold = decisions.threshold.or(learned.map(Learned::threshold)).unwrap_or(0.5);
        self.chosen = decisions.cardinality.or(learned.and_then(Learned::cardinality));
        let given: BTreeMap<[u32; 2], bool> = decisions
            .answers
            .iter()
            .map(|answer| (self.ordered([answer.left_row - 1, answer.right_row - 1]), answer.same))
            .collect();
        let lessons: BTreeMap<usize, bool> =
            given.iter().filter_map(|(&rows, &same)| Some((self.place_of(rows)?, same))).collect();
        let earlier = learned.map_or_else(
            || Array1::zeros(correction_size(self.job.fields.len())),
            |learned| learned.correction_for(&self.job),
        );
        self.correction = self.scores.correction(&earlier, &lessons.into_iter().collect::<Vec<_>>());
        self.answers = self.remembered.clone();
        self.answers.extend(given);

        let mut pairs: Vec<[u32; 2]> = self.scores.kept.iter().map(|&pair| self.job.evidence.pairs[pair]).collect();
        let mut probabilities = self.scores.probabilities(&self.correction);
        probabilities.iter_mut().for_each(|probability| *probability = probability.clamp(SCORE_RANGE.0, SCORE_RANGE.1));
        // An answer holds for the rows' identical copies too. Where copies got both answers, "same" is applied last.
        let mut answers: Vec<_> = self.answers.iter().collect();
        answers.sort_by_key(|answer| answer.1);
        for (&rows, &same) in answers {
            match (self.place_of(rows), self.records_of(rows)) {
                (Some(place), _) => probabilities[place] = f32::from(same),
                (None, Some(records)) if self.is_single() && records[0] != records[1] => {
                    pairs.push(records);
                    probabilities.push(f32::from(same));
                }
                (None, Some(records)) if same && !self.is_single() => {
                    pairs.push(records);
                    probabilities.push(1.0);
                }
                (None, _) => {}
            }
        }
        if self.is_single() {
            self.decide_clusters(&pairs, &probabilities);
        } else {
            self.decide_links(&pairs, probabilities);
        }
        Ok(())
    }

    fn decide_links(&mut self, pairs: &[[u32; 2]], mut probabilities: Vec<f32>) {
        let records = self.job.records.count();
        let is_single =
            self.chosen.map_or_else(|| cardinality::infer(records, pairs, &probabilities), Cardinality::is_single);
        let mut has_lost = vec![false; pairs.len()];
        cardinality::enforce(records, pairs, &mut probabilities, is_single)
            .into_iter()
            .for_each(|pair| has_lost[pair] = true);

        let mut unplaced = self.answers.clone();
        self.pairs.clear();
        for ((ends, probability), has_lost) in pairs.iter().zip(probabilities).zip(has_lost) {
            let [left, right] = ends.map(|record| self.job.file_rows(record).collect::<Vec<_>>());
            let (fewer, more) = (left.len().min(right.len()), left.len().max(right.len()));
            let rivals = if fewer > 1 { self.variants(ends[0]).min(self.variants(ends[1])) } else { 1 };
            let probability = probability.min(SCORE_RANGE.1) / rivals as f32;
            let is_each_to_each = is_single == [false; 2] && rivals == 1 && fewer * more <= MOST_LINKS_OF_COPIES;
            // An unlikely pair is shown once, not once for each copy.
            let count =
                if probability < self.threshold.min(0.1) { 1 } else { more * if is_each_to_each { fewer } else { 1 } };
            for index in 0..count {
                let right_index = if is_each_to_each { index / left.len() } else { index % right.len() };
                let rows = [left[index % left.len()], right[right_index]];
                let probability = unplaced.remove(&rows).map_or(probability, f32::from);
                self.pairs.push(RowPair { rows, probability, is_linked: probability == 1.0 || !has_lost });
            }
        }
        self.pairs.extend(unplaced.into_iter().map(|(rows, same)| RowPair {
            rows,
            probability: f32::from(same),
            is_linked: same,
        }));

        // Identical rows share their partners, unless the user has said that each row has one.
        let left_rows = self.tables[0].row_count();
        if self.chosen.is_some() {
            let ends: Vec<[u32; 2]> =
                self.pairs.iter().map(|pair| [pair.rows[0], left_rows as u32 + pair.rows[1]]).collect();
            let mut probabilities: Vec<f32> = self.pairs.iter().map(|pair| pair.probability).collect();
            for pair in
                cardinality::enforce(left_rows + self.tables[1].row_count(), &ends, &mut probabilities, is_single)
            {
                self.pairs[pair] = RowPair { probability: probabilities[pair], is_linked: false, ..self.pairs[pair] };
            }
        }
        self.pairs.iter_mut().for_each(|pair| pair.is_linked &= pair.probability >= self.threshold);
        let links = self.pairs.iter().filter(|pair| pair.is_linked).count();
        let is_nearly_single = |side: usize| {
            let extra = links - self.linked_rows(side).iter().filter(|&&is_linked| is_linked).count();
            extra == 0 || (is_single[side] && (extra as f32) < cardinality::EXTRA_PARTNERS * links as f32)
        };
        self.cardinality = self.chosen.unwrap_or_else(|| Cardinality::from_single([0, 1].map(is_nearly_single)));
    }

    /// How many of a record's rows differ in the columns that are not compared. Nothing tells which of them is meant.
    fn variants(&self, record: u32) -> usize {
        let side = self.job.corpus.side(self.job.records.side_of(record));
        let columns = side.usable_columns();
        let rows = self.job.records.members(record).iter();
        let distinct = rows.map(|&row| fingerprint(&self.job.corpus, side, row as usize, columns.iter().copied()));
        distinct.collect::<rustc_hash::FxHashSet<_>>().len()
    }

    fn decide_clusters(&mut self, pairs: &[[u32; 2]], probabilities: &[f32]) {
        let records = self.job.records.count();
        let (roots, merges) = clusters::cluster(records, pairs, probabilities, self.threshold);
        let first_row = |record: u32| self.job.file_rows(record).next().expect("a record has a row");
        let mut row_pairs: Vec<RowPair> = (pairs.iter().zip(probabilities))
            .map(|(ends, &probability)| RowPair {
                rows: self.ordered(ends.map(first_row)),
                probability,
                is_linked: false,
            })
            .collect();
        merges.into_iter().for_each(|pair| row_pairs[pair].is_linked = true);

        // Blank rows, and copies that the user has told apart, start in groups of their own.
        let own_group = |row: u32| records as u32 + row;
        let of_row =
            |(row, record): (u32, &Option<u32>)| record.map_or(own_group(row), |record| roots[record as usize]);
        let mut groups: Vec<u32> = (0..).zip(&self.record_of[0]).map(of_row).collect();
        for (&[a, b], &same) in &self.answers {
            let [first, second] = [a, b].map(|row| self.record_of[0][row as usize]);
            match (same, first, second) {
                (false, Some(_), _) if first == second => groups[b as usize] = own_group(b),
                (true, _, None) => groups[b as usize] = groups[a as usize],
                (true, None, _) => groups[a as usize] = groups[b as usize],
                _ => continue,
            }
            row_pairs.push(RowPair { rows: [a, b], probability: f32::from(same), is_linked: same });
        }
        for record in 0..records as u32 {
            let first = first_row(record);
            let copies =
                self.job.file_rows(record).skip(1).filter(|&row| groups[row as usize] == groups[first as usize]);
            row_pairs.extend(copies.map(|row| RowPair {
                rows: self.ordered([first, row]),
                probability: 1.0,
                is_linked: true,
            }));
        }
        let mut numbers = rustc_hash::FxHashMap::default();
        let number = |group: u32| {
            let next = numbers.len() as u32 + 1;
            *numbers.entry(group).or_insert(next)
        };
        self.clusters = groups.into_iter().map(number).collect();
        self.pairs = row_pairs;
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

    fn place_of(&self, rows: [u32; 2]) -> Option<usize> {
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
        let mut links: Vec<Link> =
            self.pairs.iter().filter(|pair| pair.is_linked).map(|pair| self.link(pair)).collect();
        links.sort_by_key(|link| (link.left_row, link.right_row));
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

fn check(tables: &[Table], decisions: &LinkDecisions) -> Result<()> {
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

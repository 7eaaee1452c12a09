//! Turns scores into links or clusters, under the threshold, the cardinality and the user's answers.

use std::collections::BTreeMap;

use ndarray::Array1;

use super::learned::Learned;
use super::linkage::{Linkage, RowPair, check};
use super::{cardinality, clusters};
use crate::Result;
use crate::links::order::sort_by_number;
use crate::links::prepare::records::fingerprint;
use crate::links::scoring::adapt::correction_size;
use crate::links::{Cardinality, LinkDecisions};

/// Scores stay strictly between 0 and 1, which are kept for what is certain.
const SCORE_RANGE: (f32, f32) = (1e-6, 0.9999);
/// Two sets of identical rows are linked each to each, up to this many links; beyond it they are paired off.
const MOST_LINKS_OF_COPIES: usize = 10_000;

impl Linkage {
    /// Replaces the threshold, the cardinality and the answers, and learns from the answers.
    pub fn decide(&mut self, decisions: &LinkDecisions) -> Result<()> {
        check(&self.tables, decisions)?;
        let learned = self.learned.as_ref();
        self.threshold = decisions.threshold.or(learned.map(Learned::threshold)).unwrap_or(0.5);
        self.chosen = decisions.cardinality.or(learned.and_then(Learned::cardinality));
        let mut given = BTreeMap::new();
        for answer in &decisions.answers {
            given.insert(self.ordered([answer.left_row - 1, answer.right_row - 1]), answer.same);
        }

        let earlier = learned.map_or_else(
            || Array1::zeros(correction_size(self.job.fields.len())),
            |learned| learned.correction_for(&self.job),
        );
        self.correction = self.scores.correction(&earlier, &self.lessons(&given));
        self.answers = self.remembered.clone();
        self.answers.extend(given);

        let mut pairs: Vec<[u32; 2]> = self.scores.kept.iter().map(|&pair| self.job.evidence.pairs[pair]).collect();
        let mut probabilities = self.scores.probabilities(&self.correction, &self.lessons(&self.answers));
        probabilities.iter_mut().for_each(|probability| *probability = probability.clamp(SCORE_RANGE.0, SCORE_RANGE.1));
        // An answer holds for the rows' identical copies too. Where copies got both answers, "same" is applied last.
        let answers =
            [false, true].into_iter().flat_map(|same| self.answers.iter().filter(move |answer| *answer.1 == same));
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
            pairs.iter_mut().for_each(|ends| *ends = self.job.left_first(*ends));
            self.decide_links(&pairs, probabilities);
        }
        Ok(())
    }

    /// The answers on pairs that were scored, by their places among the scores.
    fn lessons(&self, answers: &BTreeMap<[u32; 2], bool>) -> Vec<(usize, bool)> {
        let mut placed: Vec<_> =
            answers.iter().filter_map(|(&rows, &same)| Some((self.place_of(rows)?, same))).collect();
        // Where copies got both answers, "same" holds.
        sort_by_number(&mut placed, |&(place, same)| 2 * place as u64 + u64::from(!same));
        placed.dedup_by_key(|lesson| lesson.0);
        placed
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
            let [left, right] = ends.map(|record| self.job.records.members(record));
            let (fewer, more) = (left.len().min(right.len()), left.len().max(right.len()));
            let rivals = if fewer > 1 { self.variants(ends[0]).min(self.variants(ends[1])) } else { 1 };
            let probability = probability.min(SCORE_RANGE.1) / rivals as f32;
            let is_each_to_each = is_single == [false; 2] && rivals == 1 && fewer * more <= MOST_LINKS_OF_COPIES;
            // An unlikely pair is shown once, not once for each copy.
            let count =
                if probability < self.threshold.min(0.1) { 1 } else { more * if is_each_to_each { fewer } else { 1 } };
            for index in 0..count {
                let right_index = if is_each_to_each { index / left.len() } else { index % right.len() };
                let places = [left[index % left.len()], right[right_index]];
                let rows = [0, 1].map(|side| self.job.corpus.side(side).file_row(places[side] as usize));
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
}

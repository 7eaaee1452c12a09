//! What a reviewer sees: totals, lists of rows a page at a time, and the next pair to ask about.

use serde::{Deserialize, Serialize};

use super::linkage::{Linkage, RowPair};
use crate::links::order::{falling, pair_key, sort_by_number};
use crate::links::{Cardinality, ColumnPair, Link};
use crate::table::Table;

const BINS: usize = 20;
/// Pairs less likely than this are left out of the histogram, and never asked about.
const NEGLIGIBLE: f32 = 0.01;
const UNSURE: std::ops::Range<f32> = 0.15..0.85;

/// A list that a reviewer can page through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum LinkTab {
    /// The accepted links.
    Linked,
    /// Pairs between 15% and 85%, on either side of the threshold.
    Unsure,
    /// When de-duplicating, the rows that have no duplicate.
    UnmatchedLeft,
    /// Empty when de-duplicating.
    UnmatchedRight,
}

/// The totals of a linkage, under its present decisions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct LinkSummary {
    /// The columns that were compared, the most telling first.
    pub columns: Vec<ColumnPair>,
    /// As chosen, or as the links turned out.
    pub cardinality: Cardinality,
    /// The lowest probability that is accepted.
    pub threshold: f32,
    /// How many pairs have a probability in each twentieth from 0 to 1.
    pub histogram: Vec<u32>,
    /// How many links are accepted.
    pub linked: usize,
    /// How many pairs are between 15% and 85%.
    pub unsure: usize,
    /// How many left rows have no link.
    pub unmatched_left: usize,
    /// How many right rows have no link.
    pub unmatched_right: usize,
    /// An estimate, from the probabilities, of how many accepted links are wrong.
    pub expected_wrong: f32,
    /// An estimate of how many scored pairs are links, but were not accepted.
    pub expected_missed: f32,
    /// How many pairs the user has answered.
    pub answered: usize,
    /// What the user should know about how the tables were used.
    pub notes: Vec<String>,
}

/// A pair of rows, or one row without a partner.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ListedRows {
    /// Counts from 1. Missing for a right row without a partner.
    pub left_row: Option<u32>,
    /// Counts from 1. Missing for a left row without a partner.
    pub right_row: Option<u32>,
    /// The compared cells, the most telling first.
    pub left: Vec<String>,
    /// The right row's compared cells.
    pub right: Vec<String>,
    /// Missing for a row without a partner.
    pub probability: Option<f32>,
    /// Whether the rows are linked or, within one table, in one cluster.
    pub accepted: bool,
    /// The user's answer on this pair, if there is one.
    pub answer: Option<bool>,
    /// When de-duplicating, the cluster that both rows are in.
    pub cluster: Option<u32>,
}

impl Linkage {
    /// The totals, under the present decisions.
    pub fn summary(&self) -> LinkSummary {
        let mut histogram = vec![0; BINS];
        let mut errors = [0.0; 2];
        for pair in self.pairs.iter().filter(|pair| pair.probability >= NEGLIGIBLE) {
            histogram[((pair.probability * BINS as f32) as usize).min(BINS - 1)] += 1;
            errors[0] += f64::from(pair.is_linked) * f64::from(1.0 - pair.probability);
            errors[1] += f64::from(!self.is_accepted(pair)) * f64::from(pair.probability);
        }
        let unmatched = |side: usize| self.linked_rows(side).iter().filter(|&&is_linked| !is_linked).count();
        LinkSummary {
            columns: self.job.columns(),
            cardinality: self.cardinality,
            threshold: self.threshold,
            histogram,
            linked: self.pairs.iter().filter(|pair| pair.is_linked).count(),
            unsure: self.pairs.iter().filter(|pair| UNSURE.contains(&pair.probability)).count(),
            unmatched_left: unmatched(0),
            unmatched_right: if self.is_single() { 0 } else { unmatched(1) },
            expected_wrong: errors[0] as f32,
            expected_missed: errors[1] as f32,
            answered: self.answers.len(),
            notes: self.notes.clone(),
        }
    }

    /// Up to `limit` entries of a tab, from `offset`. Links come in order of rows or clusters, unsure pairs likeliest first.
    pub fn list(&self, tab: LinkTab, offset: usize, limit: usize) -> Vec<ListedRows> {
        let unmatched = |side: usize| {
            let rows = (0u32..).zip(self.linked_rows(side)).filter(|row| !row.1).skip(offset).take(limit);
            let listed = |(row, _)| match side {
                0 => ListedRows { left_row: Some(row + 1), left: self.compared_cells(0, row), ..ListedRows::default() },
                _ => {
                    ListedRows { right_row: Some(row + 1), right: self.compared_cells(1, row), ..ListedRows::default() }
                }
            };
            rows.map(listed).collect()
        };
        let mut pairs: Vec<&RowPair> = match tab {
            LinkTab::Linked => self.pairs.iter().filter(|pair| pair.is_linked).collect(),
            LinkTab::Unsure => self.pairs.iter().filter(|pair| UNSURE.contains(&pair.probability)).collect(),
            LinkTab::UnmatchedLeft => return unmatched(0),
            LinkTab::UnmatchedRight => return if self.is_single() { Vec::new() } else { unmatched(1) },
        };
        if tab == LinkTab::Linked {
            sort_by_number(&mut pairs, |pair| pair_key(pair.rows));
            if self.is_single() {
                sort_by_number(&mut pairs, |pair| self.clusters[pair.rows[0] as usize].into());
            }
        } else {
            sort_by_number(&mut pairs, |pair| falling(pair.probability));
        }
        pairs.into_iter().skip(offset).take(limit).map(|pair| self.listed(pair)).collect()
    }

    fn listed(&self, pair: &RowPair) -> ListedRows {
        ListedRows {
            left_row: Some(pair.rows[0] + 1),
            right_row: Some(pair.rows[1] + 1),
            left: self.compared_cells(0, pair.rows[0]),
            right: self.compared_cells(1, pair.rows[1]),
            probability: Some(pair.probability),
            accepted: self.is_accepted(pair),
            answer: self.answers.get(&pair.rows).copied(),
            cluster: self.clusters.get(pair.rows[0] as usize).copied().filter(|_| self.is_accepted(pair)),
        }
    }

    /// A row's text for each field.
    pub(super) fn compared_cells(&self, side: usize, row: u32) -> Vec<String> {
        let table = &self.tables[self.table_index(side)];
        let text = |columns: &[usize]| {
            let cells = columns.iter().map(|&column| table.cell(row as usize, column).trim());
            cells.filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(" ")
        };
        self.job.fields.iter().map(|field| text(&field.columns[side])).collect()
    }

    /// The left and right row whose answer would teach most: the least certain pair that is not among `skipped`.
    pub fn next_question(&self, skipped: &[[u32; 2]]) -> Option<[u32; 2]> {
        let rows = |pair: &RowPair| pair.rows.map(|row| row + 1);
        let open = self.pairs.iter().filter(|pair| doubt(pair) >= NEGLIGIBLE && !skipped.contains(&rows(pair)));
        open.min_by(|a, b| doubt(b).total_cmp(&doubt(a))).map(rows)
    }

    /// The least certain pairs with their cells and an empty `label`, to fill in and read with `answers_from_labels`.
    pub fn questions(&self, count: usize) -> Table {
        let mut open: Vec<&RowPair> = self.pairs.iter().filter(|pair| doubt(pair) >= NEGLIGIBLE).collect();
        sort_by_number(&mut open, |pair| falling(doubt(pair)));
        let row = |pair: &&RowPair| {
            let [left, right] = [0, 1].map(|side| self.compared_cells(side, pair.rows[side]).join(" | "));
            let Link { left_row, right_row, left_id, right_id, probability } = self.link(pair);
            [
                String::new(),
                left,
                right,
                format!("{probability:.2}"),
                left_row.to_string(),
                right_row.to_string(),
                left_id,
                right_id,
            ]
        };
        let columns = ["label", "left", "right", "probability", "left_row", "right_row", "left_id", "right_id"];
        Table::from_rows(columns, open.iter().take(count).map(row))
    }
}

fn doubt(pair: &RowPair) -> f32 {
    pair.probability.min(1.0 - pair.probability)
}

//! The matches that the user knows to be right, and those known to be wrong.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Corpus, Side};
use crate::table::{Table, some_of};
use crate::text::SparseRows;
use crate::{Error, ErrorCode, Result};

/// What the user knows of a pair of documents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct KnownMatch {
    /// The left document.
    pub left_id: String,
    /// The right document.
    pub right_id: String,
    /// True, the default, for a match; false for "not these two"; and null to take an earlier answer back.
    #[serde(default = "confirmed")]
    #[cfg_attr(feature = "typescript", tsify(type = "boolean | null"))]
    pub label: Option<bool>,
}

fn confirmed() -> Option<bool> {
    Some(true)
}

impl KnownMatch {
    /// Reads the columns `left_id`, `right_id` and, if it is there, `label`. A row with an empty label is skipped.
    pub fn from_table(table: &Table) -> Result<Vec<Self>> {
        let invalid = |message: String| Error::new(ErrorCode::InvalidInput, message).in_file(&table.name);
        let column = |names: [&str; 2]| names.iter().find_map(|name| table.find_column(name));
        let (left, right) = match (column(["left_id", "leftId"]), column(["right_id", "rightId"])) {
            (Some(left), Some(right)) => (left, right),
            _ if table.row_count() == 0 => return Ok(Vec::new()),
            _ if table.columns().len() == 2 => (0, 1),
            _ => return Err(invalid("known matches need the columns left_id and right_id".into())),
        };
        let read = |row: usize| {
            let id = |column| table.cell(row, column).trim().to_owned();
            Ok(table.label(row)?.map(|label| Self { left_id: id(left), right_id: id(right), label: Some(label) }))
        };
        (0..table.row_count()).map(read).filter_map(Result::transpose).collect()
    }
}

/// Left and right document indices, each pair once, sorted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pairs {
    pub known: Vec<(u32, u32)>,
    pub rejected: Vec<(u32, u32)>,
}

impl Pairs {
    /// These pairs with `answers` laid over them. Fails if there are answers and none names two documents.
    pub fn with(&self, corpus: &Corpus, answers: &[KnownMatch], notes: &mut Vec<String>) -> Result<Self> {
        let labelled = |pairs: &[(u32, u32)], label| pairs.iter().map(|&pair| (pair, Some(label))).collect::<Vec<_>>();
        let mut labels: BTreeMap<_, _> =
            labelled(&self.known, true).into_iter().chain(labelled(&self.rejected, false)).collect();
        let mut strangers = Vec::new();
        for KnownMatch { left_id, right_id, label } in answers {
            match corpus.side(Side::Left).find(left_id).zip(corpus.side(Side::Right).find(right_id)) {
                Some((a, b)) if corpus.is_single() && a == b => {}
                Some((a, b)) => {
                    _ = labels.insert(if corpus.is_single() { (a.min(b), a.max(b)) } else { (a, b) }, *label)
                }
                None => strangers.push(format!("{left_id} with {right_id}")),
            }
        }
        if !strangers.is_empty() {
            if strangers.len() == answers.len() {
                let message = format!(
                    "no known match names a left and then a right document ({}); check the ids and their order",
                    some_of(&strangers[..strangers.len().min(3)])
                );
                return Err(Error::new(ErrorCode::InvalidInput, message));
            }
            notes.push(format!(
                "Known matches were left out because no document has their id: {}.",
                some_of(&strangers)
            ));
        }
        let having =
            |wanted| labels.iter().filter(|(_, label)| **label == Some(wanted)).map(|(&pair, _)| pair).collect();
        Ok(Self { known: having(true), rejected: having(false) })
    }

    /// For each document of `from`, its partners in `pairs`.
    pub fn partners(corpus: &Corpus, pairs: &[(u32, u32)], from: Side) -> SparseRows {
        let forward = pairs.iter().map(|&(left, right)| from.order(left, right));
        let backward = forward.clone().filter(|_| corpus.is_single()).map(|(a, b)| (b, a));
        let entries = forward.chain(backward).map(|(own, partner)| (own, partner, 1.0));
        SparseRows::from_entries(corpus.side(from).len(), corpus.side(from.other()).len(), entries)
    }

    /// For each document, its known matches, both by [`Corpus::position`].
    pub fn by_position(&self, corpus: &Corpus) -> SparseRows {
        let entries = self.known.iter().flat_map(|&(left, right)| {
            let (left, right) = (corpus.position(Side::Left, left) as u32, corpus.position(Side::Right, right) as u32);
            [(left, right, 1.0), (right, left, 1.0)]
        });
        SparseRows::from_entries(corpus.document_count(), corpus.document_count(), entries)
    }

    /// Deals the known matches into `count` folds. Each gives what stays known, and the matches held out.
    pub fn folds(&self, count: usize, seed: u64) -> impl Iterator<Item = (Self, Vec<(u32, u32)>)> {
        use rand::seq::SliceRandom;
        let mut folds: Vec<usize> = (0..self.known.len()).map(|index| index % count).collect();
        folds.shuffle(&mut crate::math::seeded(seed));
        (0..count).map(move |fold| {
            let part = |held: bool| {
                self.known.iter().zip(&folds).filter(|(_, of)| (**of == fold) == held).map(|(&pair, _)| pair).collect()
            };
            (Self { known: part(false), rejected: self.rejected.clone() }, part(true))
        })
    }
}

//! Options and results. Rows count from 1.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Columns that are compared with each other. Several on one side are read as one, as first and last name are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ColumnPair {
    pub left: Vec<String>,
    pub right: Vec<String>,
}

impl fmt::Display for ColumnPair {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (left, right) = (self.left.join(" + "), self.right.join(" + "));
        if left == right { write!(formatter, "{left}") } else { write!(formatter, "{left} = {right}") }
    }
}

/// How many left rows may link to how many right rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Cardinality {
    OneToOne,
    /// A left row may have several partners.
    OneToMany,
    /// A right row may have several partners.
    ManyToOne,
    ManyToMany,
}

impl fmt::Display for Cardinality {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(["one to one", "one to many", "many to one", "many to many"][*self as usize])
    }
}

impl Cardinality {
    /// Whether a left row, and a right row, has at most one partner.
    pub(super) fn is_single(self) -> [bool; 2] {
        [matches!(self, Self::OneToOne | Self::ManyToOne), matches!(self, Self::OneToOne | Self::OneToMany)]
    }

    pub(super) fn from_single(is_single: [bool; 2]) -> Self {
        match is_single {
            [true, true] => Self::OneToOne,
            [false, true] => Self::OneToMany,
            [true, false] => Self::ManyToOne,
            [false, false] => Self::ManyToMany,
        }
    }
}

/// A left and a right row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct RowNumbers {
    pub left_row: u32,
    pub right_row: u32,
}

impl From<RowNumbers> for [u32; 2] {
    fn from(rows: RowNumbers) -> Self {
        [rows.left_row, rows.right_row]
    }
}

/// The user's word on one pair, which is final. When de-duplicating, both rows are of the one table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    pub left_row: u32,
    pub right_row: u32,
    pub same: bool,
}

/// The choices that can change without comparing the rows again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[serde(default)]
pub struct LinkDecisions {
    /// The lowest probability that is accepted, above 0 and at most 1. The default is 0.5.
    pub threshold: Option<f32>,
    /// Inferred if left out.
    pub cardinality: Option<Cardinality>,
    /// Of two answers on one pair, the later holds.
    pub answers: Vec<Answer>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[serde(default)]
pub struct LinkOptions {
    /// Proposed from the data if left out. Other columns are no evidence.
    pub columns: Option<Vec<ColumnPair>>,
    #[serde(flatten)]
    pub decisions: LinkDecisions,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Link {
    pub left_row: u32,
    pub right_row: u32,
    pub left_id: String,
    pub right_id: String,
    pub probability: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct LinkResult {
    /// The accepted links, in order of rows.
    pub links: Vec<Link>,
    pub columns: Vec<ColumnPair>,
    pub cardinality: Cardinality,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ClusteredRow {
    pub row: u32,
    pub id: String,
    /// Counts from 1, in order of each cluster's first row.
    pub cluster: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct DedupeResult {
    /// Every row, in order.
    pub rows: Vec<ClusteredRow>,
    pub columns: Vec<ColumnPair>,
    pub notes: Vec<String>,
}

//! Options and results. Rows count from 1.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Columns that are compared with each other. Several on one side are read as one, as first and last name are.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ColumnPair {
    /// Names of columns of the left table.
    pub left: Vec<String>,
    /// Names of columns of the right table.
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
    /// Each row has at most one partner.
    OneToOne,
    /// A left row may have several partners.
    OneToMany,
    /// A right row may have several partners.
    ManyToOne,
    /// Any row may have several partners.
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
    /// The left row, counted from 1.
    pub left_row: u32,
    /// The right row, counted from 1.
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
    /// The left row, counted from 1.
    pub left_row: u32,
    /// The right row, counted from 1.
    pub right_row: u32,
    /// Whether the rows are the same thing.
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

/// How to link or de-duplicate. Every option has a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[serde(default)]
pub struct LinkOptions {
    /// Proposed from the data if left out. Other columns are no evidence.
    pub columns: Option<Vec<ColumnPair>>,
    /// The threshold, the cardinality and the answers.
    #[serde(flatten)]
    pub decisions: LinkDecisions,
}

/// Two rows that are the same thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Link {
    /// The left row, counted from 1.
    pub left_row: u32,
    /// The right row, counted from 1.
    pub right_row: u32,
    /// The left row's cell in the column named `id`, else its number.
    pub left_id: String,
    /// The right row's cell in the column named `id`, else its number.
    pub right_id: String,
    /// How likely the rows are to be the same thing. Exactly 1 or 0 is certain, as an answer is.
    pub probability: f32,
}

/// What linking two tables found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct LinkResult {
    /// The accepted links, in order of rows.
    pub links: Vec<Link>,
    /// The columns that were compared, the most telling first.
    pub columns: Vec<ColumnPair>,
    /// As chosen, or as the links turned out.
    pub cardinality: Cardinality,
    /// What the user should know about how the tables were used.
    pub notes: Vec<String>,
}

/// A row, and the cluster of rows that are the same thing as it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ClusteredRow {
    /// Counts from 1.
    pub row: u32,
    /// The row's cell in the column named `id`, else its number.
    pub id: String,
    /// Counts from 1, in order of each cluster's first row.
    pub cluster: u32,
}

/// What de-duplicating a table found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct DedupeResult {
    /// Every row, in order.
    pub rows: Vec<ClusteredRow>,
    /// The columns that were compared, the most telling first.
    pub columns: Vec<ColumnPair>,
    /// What the user should know about how the tables were used.
    pub notes: Vec<String>,
}

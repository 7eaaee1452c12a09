//! Options and results of linking graphs.

use serde::{Deserialize, Serialize};

use super::NodeType;
use crate::table::Table;
use crate::{Error, ErrorCode, Result};

/// How papers are linked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "camelCase")]
pub enum GraphMethod {
    /// A network judges each pair
    #[default]
    Networks,
    /// Papers are linked by their titles' hashes alone: quicker, and less accurate
    Hashing,
}

/// The user's word on one pair, which is final and which the later stages build on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct GraphAnswer {
    /// The type of both nodes.
    #[serde(rename = "type")]
    pub kind: NodeType,
    /// The id of the node in the left graph.
    pub left_id: String,
    /// The id of the node in the right graph.
    pub right_id: String,
    /// Whether the nodes are the same thing.
    pub same: bool,
}

impl GraphAnswer {
    /// Reads the columns `type`, `left_id`, `right_id` and, if it is there, `label`.
    pub fn from_table(table: &Table) -> Result<Vec<Self>> {
        let invalid = |message: String| Error::new(ErrorCode::InvalidInput, message).in_file(&table.name);
        let column = |names: [&str; 2]| names.iter().find_map(|name| table.find_column(name));
        let [Some(types), Some(left), Some(right)] =
            [["type"; 2], ["left_id", "leftId"], ["right_id", "rightId"]].map(column)
        else {
            return Err(invalid("labels need the columns type, left_id and right_id".into()));
        };
        let read = |row: usize| {
            let kind = NodeType::parse(table.cell(row, types))
                .ok_or_else(|| invalid(format!("row {}: the type must be venue, paper or author", row + 1)))?;
            let [left_id, right_id] = [left, right].map(|column| table.cell(row, column).trim().to_owned());
            Ok(table.label(row)?.map(|same| Self { kind, left_id, right_id, same }))
        };
        (0..table.row_count()).map(read).filter_map(Result::transpose).collect()
    }
}

/// How to link two graphs. Every option has a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", default)]
pub struct GraphLinkOptions {
    /// The default is `networks`.
    pub method: Option<GraphMethod>,
    /// The lowest probability that is accepted, from 0.05 to 1. The default is 0.5.
    pub threshold: Option<f32>,
    /// Of two answers on one pair, the later holds.
    pub answers: Vec<GraphAnswer>,
}

/// Two nodes that are the same thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct GraphLink {
    /// The type of both nodes.
    #[serde(rename = "type")]
    pub kind: NodeType,
    /// The id of the node in the left graph.
    pub left_id: String,
    /// The id of the node in the right graph.
    pub right_id: String,
    /// How likely they are to be the same thing. Exactly 1 or 0 is an answer.
    pub probability: f32,
}

/// The totals of one stage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct StageCounts {
    /// The type of the stage's nodes.
    #[serde(rename = "type")]
    pub kind: NodeType,
    /// The nodes of the left graph and of the right.
    pub nodes: [usize; 2],
    /// How many links are accepted.
    pub links: usize,
    /// How many pairs are between 15% and 85%.
    pub unsure: usize,
}

/// What linking two graphs found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct GraphLinkResult {
    /// The accepted links: venues, papers, then authors.
    pub links: Vec<GraphLink>,
    /// For venues, papers and authors.
    pub stages: Vec<StageCounts>,
    /// What the user should know about how the tables were used.
    pub notes: Vec<String>,
}

/// A list that a reviewer can page through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum GraphTab {
    /// The likeliest first.
    Linked,
    /// The most doubtful first.
    Unsure,
}

/// Which pairs to list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct GraphQuery {
    /// The type of their nodes.
    #[serde(rename = "type")]
    pub kind: NodeType,
    /// The linked pairs, or the doubtful ones.
    pub tab: GraphTab,
    /// How many to skip.
    pub offset: usize,
    /// How many to give at most.
    pub count: usize,
}

/// A listed pair of nodes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct GraphPair {
    /// The nodes and their probability.
    pub link: GraphLink,
    /// Whether the pair is accepted.
    pub is_linked: bool,
    /// For the left node and the right: its name, then what else is known of it.
    pub descriptions: [[String; 2]; 2],
}

/// A part of a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct GraphPage {
    /// The pairs that were asked for.
    pub pairs: Vec<GraphPair>,
    /// How many pairs the whole list has.
    pub total: usize,
}

//! The few weights and thresholds that turn evidence into decisions. `cargo lab sets fit` writes `mixing.json`.

use serde::{Deserialize, Serialize};

use crate::math::{dot, sigmoid};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Mixing {
    /// Scores each class of a column.
    pub class: Vec<f32>,
    /// The probability that the chosen class is right.
    pub column: Vec<f32>,
    /// The probability that a table lists entities of its key column's class.
    pub table: Vec<f32>,
    pub table_threshold: f32,
    /// Scores each column as the key.
    pub key: Vec<f32>,
    /// The probability that a column is of a user's own class.
    pub own_class: Vec<f32>,
    /// Scores each name as an addition to a set.
    pub expansion: Vec<f32>,
}

impl Default for Mixing {
    fn default() -> Self {
        serde_json::from_str(include_str!("mixing.json")).expect("the lab writes this file")
    }
}

pub(super) fn probability(weights: &[f32], features: &[f32]) -> f32 {
    sigmoid(dot(weights, features))
}

//! Every document's matches, on their way to JavaScript.

use crossmatch::text::Vocabulary;
use crossmatch::topics::Matches;
use js_sys::{Float32Array, Uint8Array, Uint32Array};
use serde::Serialize;
use tsify::Tsify;

/// A column for each field of a match: an object for each would be built, copied and built again.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PackedMatches {
    ids: Vec<String>,
    /// For each match: its left and right documents' places in `ids`, and its rank.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint32Array")]
    numbers: Uint32Array,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Float32Array")]
    scores: Float32Array,
    /// Empty unless the mode is one-to-one.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint8Array")]
    accepted: Uint8Array,
    notes: Vec<String>,
}

impl From<Matches> for PackedMatches {
    fn from(Matches { matches, notes }: Matches) -> Self {
        let mut ids = Vocabulary::default();
        let numbers = matches
            .iter()
            .flat_map(|found| [ids.intern(&found.left_id), ids.intern(&found.right_id), found.rank as u32]);
        let scores: Vec<f32> = matches.iter().map(|found| found.score).collect();
        let accepted: Vec<u8> = matches.iter().filter_map(|found| found.accepted.map(u8::from)).collect();
        Self {
            numbers: numbers.collect::<Vec<_>>().as_slice().into(),
            ids: ids.words().map(str::to_owned).collect(),
            scores: scores.as_slice().into(),
            accepted: accepted.as_slice().into(),
            notes,
        }
    }
}

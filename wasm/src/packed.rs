//! Long results on their way to JavaScript, as columns. An object for each entry would be built, copied and built again.

use crossmatch::text::Vocabulary;
use crossmatch::topics::{InferredDocuments, Matches};
use js_sys::{Float32Array, Uint8Array, Uint32Array};
use serde::Serialize;
use tsify::Tsify;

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

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PackedInferences {
    ids: Vec<String>,
    /// How many topics each document has.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint32Array")]
    counts: Uint32Array,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Uint32Array")]
    topics: Uint32Array,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    #[tsify(type = "Float32Array")]
    shares: Float32Array,
    /// By topic id. Empty for a topic that no document has.
    titles: Vec<String>,
    notes: Vec<String>,
}

impl From<InferredDocuments> for PackedInferences {
    fn from(InferredDocuments { documents, notes }: InferredDocuments) -> Self {
        let (mut ids, mut counts, mut topics, mut shares, mut titles) = (vec![], vec![], vec![], vec![], vec![]);
        for document in documents {
            ids.push(document.id);
            counts.push(document.topics.len() as u32);
            for topic in document.topics {
                titles.resize(titles.len().max(topic.id + 1), String::new());
                titles[topic.id] = topic.title;
                topics.push(topic.id as u32);
                shares.push(topic.share);
            }
        }
        Self { ids, counts: counts[..].into(), topics: topics[..].into(), shares: shares[..].into(), titles, notes }
    }
}

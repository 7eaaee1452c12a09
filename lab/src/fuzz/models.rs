//! Targets for the loaders of topic models and packs.

use std::collections::HashMap;
use std::io::{Read, Write};

use anyhow::Result;
use crossmatch::Progress;
use crossmatch::math::Rng;
use crossmatch::sets::training::{ClassNode, Fingerprints, Hierarchy, Recogniser};
use crossmatch::sets::{self, ClassifyOptions, ExpandOptions, Pack, Packs};
use crossmatch::table::Table;
use crossmatch::topics::{
    CompareOptions, DocumentFilter, KnownMatch, MatchOptions, Method, Side, TopicInput, TopicModel, TopicOptions,
};
use ndarray::Array2;
use rand::RngExt;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use super::{Target, mutate};

pub const TARGETS: [Target; 2] = [
    Target { name: "topics", samples: topic_models, mutate: mutate_model, exercise: use_topics },
    Target { name: "pack", samples: packs, mutate: mutate_model, exercise: use_pack },
];

/// Changes one tensor and drops the checksum, so that the change reaches the loader. Now and then it changes raw bytes.
fn mutate_model(sample: &[u8], rng: &mut Rng) -> Vec<u8> {
    if rng.random_bool(0.05) {
        return mutate::text(sample, "[~,~\"", rng);
    }
    let mut tensors = SafeTensors::deserialize(sample).expect("a sound sample").tensors();
    tensors.sort_by(|a, b| a.0.cmp(&b.0));
    let at = rng.random_range(0..tensors.len());
    let (name, view) = tensors.remove(at);
    let (unit, mut unpacked) = (view.dtype().bitsize() / 8, Vec::new());
    let mut change = |bytes: &[u8]| match (view.dtype(), bytes.first()) {
        (Dtype::U8, Some(b'{' | b'[' | b'"')) if rng.random_bool(0.7) => mutate::number(bytes, rng),
        (Dtype::U8, Some(b'{' | b'[' | b'"')) => mutate::text(bytes, "é~\"\",~[0,0],~{},", rng),
        _ => mutate::binary(bytes, unit, rng),
    };
    let bytes = if flate2::read::ZlibDecoder::new(view.data()).read_to_end(&mut unpacked).is_ok() && unit == 1 {
        let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::none());
        packer.write_all(&change(&unpacked)).and_then(|()| packer.finish()).expect("memory takes every write")
    } else {
        change(view.data())
    };
    let shape = if bytes.len() == view.data().len() { view.shape().to_vec() } else { vec![bytes.len() / unit] };
    tensors.push((name, TensorView::new(view.dtype(), shape, &bytes).expect("the shape fits")));
    let kind = if tensors.iter().any(|(name, _)| name == "content") { "pack" } else { "topics" };
    let metadata = HashMap::from([("crossmatch".into(), format!(r#"{{"kind":"{kind}","version":1}}"#))]);
    safetensors::serialize(tensors, Some(metadata)).expect("the header is small")
}

fn topic_models() -> Result<Vec<Vec<u8>>> {
    let words = ["kettle", "steam", "valve", "frame", "hinge", "车架", "wheel"];
    let side = |count: usize| {
        let row = |id: usize| {
            let (title, text) = (words[id % 7].into(), format!("{} {}", words[id % 5], words[id % 3]));
            [id.to_string(), title, text, format!("g{}", id % 2), (2000 + id % 2).to_string(), (id / 2).to_string()]
        };
        Table::from_rows(["id", "title", "text", "group", "year", "links"], (0..count).map(row))
    };
    let (left, right) = (side(7), side(9));
    let model = |(method, one_to_one, right, known): (Method, bool, Option<&Table>, usize)| {
        let pairs = (0..known).map(|pair| [pair % 6, pair / 4].map(|id| id.to_string()));
        let known = Table::from_rows(["left_id", "right_id"], pairs);
        let options = TopicOptions { method: Some(method), one_to_one: Some(one_to_one), ..Default::default() };
        let input = TopicInput { left: &left, right, known: Some(&known), facts: None };
        Ok(TopicModel::fit(input, &options, Progress::silent())?.to_bytes())
    };
    let kinds =
        [(Method::Blend, false, Some(&right), 22), (Method::Cst, true, None, 3), (Method::Blend, true, None, 2)];
    kinds.into_iter().map(model).collect()
}

fn assert_finite(figures: impl IntoIterator<Item = f32>) {
    assert!(figures.into_iter().all(f32::is_finite));
}

fn use_topics(bytes: &[u8]) -> bool {
    let Ok(mut model) = TopicModel::from_bytes(bytes) else { return false };
    for side in Side::BOTH {
        assert_finite(model.infer("steam kettle 车架", side).topics.iter().map(|topic| topic.share));
        let options = MatchOptions { side: Some(side), top: Some(2) };
        let found = ["1", "steam valve"].into_iter().flat_map(|query| model.matches(query, &options));
        assert_finite(found.flat_map(|found| found.matches).map(|found| found.score));
    }
    let groups = model.compare(&["g0", "g1"], &CompareOptions::default()).into_iter().flat_map(|found| found.groups);
    assert_finite(groups.flat_map(|group| group.topic_shares));
    let matches = model.match_all(2, Progress::silent()).into_iter().flat_map(|found| found.matches);
    assert_finite(matches.map(|found| found.score));
    _ = model.list_documents(&DocumentFilter { group: Some("g0".into()), topic: Some(0), ..Default::default() });
    if bytes.len().is_multiple_of(8) {
        let answer = KnownMatch { left_id: "1".into(), right_id: "5".into(), label: Some(false) };
        _ = (model.answer(&[answer], Progress::silent()), model.without_text(Progress::silent()));
    }
    TopicModel::from_bytes(&model.to_bytes()).expect("what was opened can be saved and opened again");
    true
}

fn packs() -> Result<Vec<Vec<u8>>> {
    let own = |classes: usize| {
        let rows = (0..3 * classes).map(|row| [format!("Dépôt {}", row % 7), format!("c{}", row / 3)]);
        Ok(sets::compile_pack(&[Table::from_rows(["name", "class"], rows)], None, Progress::silent())?.0.save())
    };
    let node = |(name, parent): (&str, _)| ClassNode { name: name.into(), parent, own_share: 0.5, frequency: 3.0 };
    let classes = Hierarchy::new([("City", Some(2)), ("Person", Some(2)), ("Thing", None)].map(node).into());
    let mut network = crossmatch::nn::Weights::default();
    for (name, shape) in [("grams", (1 << 16, 32)), ("classes.weight", (32, 3)), ("classes.bias", (1, 3))] {
        network.insert(name, Array2::from_elem(shape, 0.1));
    }
    let names = Fingerprints::new([("depot 1", 0, 2.0), ("depot 2", 1, 1.0)]);
    let recogniser = Pack::Classes(Recogniser::new(classes.expect("a tree"), names, network).into()).save();
    // The recogniser is the slowest to open, so it is the rarest.
    let mut samples = (2..12).chain([50]).map(own).collect::<Result<Vec<_>>>()?;
    samples.push(recogniser);
    Ok(samples)
}

fn use_pack(bytes: &[u8]) -> bool {
    let Ok(pack) = Pack::load("", bytes) else { return false };
    let names = ["Dépôt 1", "Dépôt 2", "Tarn Head"];
    let (table, packs) = (Table::from_rows(["place"], names.map(|name| [name])), Packs(std::slice::from_ref(&pack)));
    let (options, silent) = (ClassifyOptions::default(), Progress::silent());
    let columns = sets::classify_columns(&table, packs, &options, silent).into_iter().flat_map(|found| found.columns);
    assert_finite(columns.map(|column| column.probability));
    let facts = sets::complete_pack(&table, packs, &options, silent).into_iter().flat_map(|found| found.facts);
    assert_finite(facts.map(|fact| fact.probability));
    let more = sets::expand_set(&names, packs, &ExpandOptions::default()).into_iter();
    assert_finite(more.flat_map(|found| found.suggestions).map(|found| found.score));
    assert_finite(sets::map_columns(&table, packs).into_iter().flatten().map(|point| point.x));
    Pack::load("", &pack.without_class("c0").save()).expect("what was opened can be saved and opened again");
    true
}

use ndarray::array;

use super::*;
use crate::sets::{ClassifyOptions, Pack, Packs, classify_columns, embed_set};
use crate::table::Table;

fn encoder(method: SetMethod) -> SetEncoder {
    SetEncoder {
        method,
        tokens: ["lake", "mount", "=great lake"].into_iter().collect(),
        token_weights: vec![1.0, 2.0, 3.0],
        vectors: Array2::eye(ENTITY_WIDTH).slice_move(ndarray::s![..3, ..]),
        network: Weights::default(),
    }
}

#[test]
fn plain_methods_follow_their_formulas() {
    let names = ["Lake Orrin", "Mount Sedge", "Great Lake", "Fenwick"].map(Name::new);
    for (method, mut expected) in [(SetMethod::Word2vec, [1.0, 2.0, 3.0]), (SetMethod::Random, [1.0, 1.0, 1.0])] {
        normalise(&mut expected);
        let vector = encoder(method).embed(&names).unwrap();
        assert!(vector.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6), "{method}");
    }
}

#[test]
fn attention_ignores_order_and_padding() {
    let mut rng = crate::math::seeded(1);
    let mut random = |shape| Array2::from_shape_simple_fn(shape, || rand::RngExt::random_range(&mut rng, -0.3..0.3));
    let mut weights = Weights::default();
    for layer in ["process.forget", "process.input", "process.candidate", "process.output", "summary"] {
        weights.insert(&format!("{layer}.weight"), random((2 * ENTITY_WIDTH, ENTITY_WIDTH)));
        weights.insert(&format!("{layer}.bias"), random((1, ENTITY_WIDTH)));
    }
    let (set, longer) = (random((3, ENTITY_WIDTH)), random((5, ENTITY_WIDTH)));
    let encode = |sets: &[Array2<f32>]| {
        weights.run(|ops| networks::encode(ops, SetMethod::Set2set, &networks::batch(ops, sets))).unwrap()
    };
    let (together, alone) = (encode(&[set.select(Axis(0), &[2, 0, 1]), longer]), encode(&[set]));
    let distance = |row: usize| (&together.row(row) - &alone.row(0)).mapv(f32::abs).sum();
    assert!(distance(0) < 1e-4 && distance(1) > 0.1);
}

#[test]
fn a_saved_method_is_chosen_by_name_and_gives_the_nearest_reference() {
    let references = SparseRows::from_entries(2, 3, [(0, 0, 1.0), (1, 1, 1.0)]);
    let study = Study {
        encoder: encoder(SetMethod::TfIdf),
        references,
        classes: vec!["Lake".into(), "Mountain".into()],
        threshold: 0.5,
    };
    let packs = [Pack::load("", &Pack::Study(study.into()).save()).unwrap()];
    let names = ["Lake Orrin", "Mount Sedge", "Mount Fenwick"];
    let options = ClassifyOptions { method: "tf-idf".parse().ok(), ..ClassifyOptions::default() };
    let table = Table::from_rows(["a"], names.map(|name| [name]));
    let result = classify_columns(&table, Packs(&packs), &options, crate::Progress::silent()).unwrap();
    assert_eq!(result.class.as_deref(), Some("Mountain"));
    assert!((result.columns[0].probability - 4.0 / array![1f32, 4.0].pow2().sum().sqrt()).abs() < 1e-5);
    assert!(
        embed_set(&names, Packs(&packs), Some(SetMethod::Set2set)).unwrap_err().message.starts_with("set2set needs")
    );
}

//! Fits the mixing weights. These few numbers are all that the labelled tables teach.

use anyhow::{Context, Result};
use candle_core::{Device, Tensor};
use crossmatch::Progress;
use crossmatch::math::{Rng, dot, seeded, sigmoid};
use crossmatch::nn::Ops;
use crossmatch::sets::training::*;
use crossmatch::sets::{ClassKind, ColumnClass, Pack, Packs, compile_pack};
use crossmatch::table::Table;
use ndarray::{Array2, s};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::tables::WebTable;
use crate::training::{Training, to_array};

/// Some candidates, each a row of features, and which of them is right.
struct Choice {
    candidates: Array2<f32>,
    right: usize,
}

impl Choice {
    fn yes_or_no(features: &[f32], is_yes: bool) -> Self {
        let candidates = Array2::from_shape_fn((2, features.len()), |(row, feature)| row as f32 * features[feature]);
        Self { candidates, right: is_yes.into() }
    }
}

/// A conditional logit with a Gaussian prior on its weights.
fn fit_choices(choices: &[Choice]) -> Result<Vec<f32>> {
    let width = choices.first().context("nothing to fit on")?.candidates.ncols();
    let most = choices.iter().map(|choice| choice.candidates.nrows()).max().unwrap_or(0);
    let (mut features, mut padding) =
        (Array2::zeros((choices.len() * most, width)), Array2::from_elem((choices.len(), most), -1e9));
    for (index, Choice { candidates, .. }) in choices.iter().enumerate() {
        features.slice_mut(s![index * most..index * most + candidates.nrows(), ..]).assign(candidates);
        padding.slice_mut(s![index, ..candidates.nrows()]).fill(0.0);
    }
    let training = Training::new(0);
    let (features, padding) = (training.input(features), training.input(padding));
    let right = Tensor::from_iter(choices.iter().map(|choice| choice.right as u32), &Device::Cpu)?;
    let weights = training.weight("weights", (width, 1), 0.0);
    training.minimise(300, 0.3, || {
        let scores = (features.matmul(&weights)?.reshape(padding.shape())? + &padding)?;
        let prior = (weights.sqr()?.sum_all()? * (0.1 / choices.len() as f64))?;
        Ok((candle_nn::loss::cross_entropy(&scores, &right)? + prior)?)
    })?;
    Ok(to_array(&weights)?.iter().map(|weight| (weight * 1000.0).round() / 1000.0).collect())
}

/// The F1 of answers, each with whether it is right, when `expected` tables have a class.
pub fn f1(answers: impl Iterator<Item = bool>, expected: usize) -> f32 {
    let (given, right) = answers.fold((0, 0), |(given, right), is_right| (given + 1, right + usize::from(is_right)));
    2.0 * right as f32 / (given + expected).max(1) as f32
}

/// The cut that gives the best F1, where each answer has a score. Neighbouring cuts share in the vote, for steadiness.
pub fn best_threshold(answers: &[(f32, bool)], expected: usize) -> f32 {
    let at =
        |cut: i32| f1(answers.iter().filter(|answer| answer.0 >= cut as f32 / 100.0).map(|answer| answer.1), expected);
    let around = |cut: i32| at(cut - 3) + at(cut) + at(cut + 3);
    (5..100).max_by(|&a, &b| around(a).total_cmp(&around(b))).unwrap_or(50) as f32 / 100.0
}

fn evidence(recogniser: &Recogniser, profiles: &[Profile], column: usize) -> Result<Option<Evidence>> {
    let profile = &profiles[column];
    let found = (!profile.names.is_empty())
        .then(|| recogniser.evidence(&profile.names, &profile.header, &neighbour_words(profiles, column)));
    Ok(found.transpose()?)
}

/// `web` is T2Dv2, where a table may have no class; `wikipedia` has only labelled columns.
pub fn fit_classifier(packs: Packs, web: &[&WebTable], wikipedia: &[&WebTable]) -> Result<Mixing> {
    let recogniser = packs.recogniser().context("no pack of classes")?;
    let mut mixing = Mixing::default();
    let (mut labelled, mut unmapped) = (Vec::new(), Vec::new());
    // The web tables with a class are far fewer, and are repeated so that the two collections count about equally.
    let repeated = web.iter().filter(|table| table.class.is_some()).flat_map(|table| [table; 3]);
    for table in web.iter().chain(wikipedia).chain(repeated) {
        let Some(key) = table.key_column.filter(|&key| key < table.table.columns().len()) else { continue };
        let Some(evidence) = evidence(recogniser, &table.profiles(), key)? else { continue };
        match &table.class {
            Some(class) => labelled.push((evidence, recogniser.classes.find(class))),
            None => unmapped.push(evidence),
        }
    }
    let known = labelled
        .iter()
        .filter_map(|(evidence, class)| Some(Choice { candidates: evidence.features.clone(), right: (*class)? }));
    mixing.class = fit_choices(&known.collect::<Vec<_>>())?;

    // The key columns of unmapped tables teach "unknown". Those that the pack mostly lists do hold entities, whatever
    // their table's label, and are left out.
    let verdict = |evidence: &Evidence| recogniser.verdict(evidence, &mixing);
    let judged = labelled.iter().map(|(evidence, class)| (verdict(evidence), *class));
    let strangers =
        unmapped.iter().map(|evidence| (verdict(evidence), None)).filter(|(verdict, _)| verdict.support < 0.5);
    let verdicts = judged.chain(strangers).filter(|(verdict, _)| recogniser.classes.name(verdict.class) != NO_CLASS);
    let choices: Vec<Choice> =
        verdicts.map(|(verdict, class)| Choice::yes_or_no(&verdict.features, class == Some(verdict.class))).collect();
    mixing.column = fit_choices(&choices)?;

    let mut classified = Vec::new();
    for table in web {
        let (profiles, classifier) = (table.profiles(), Classifier { packs, mixing: &mixing });
        let columns = (0..profiles.len()).map(|column| classifier.column(&profiles, column));
        let (columns, supports): (Vec<ColumnClass>, Vec<f32>) = columns.collect::<Result<_, _>>()?;
        classified.push((table, profiles, columns, supports));
    }
    let keys = classified.iter().filter_map(|(table, profiles, columns, _)| {
        let (candidates, features): (Vec<usize>, Vec<_>) = key_features(profiles, columns).into_iter().unzip();
        let (key, _) = table.gold()?;
        Some(Choice { right: candidates.iter().position(|&column| column == key)?, candidates: features.into() })
    });
    mixing.key = fit_choices(&keys.collect::<Vec<_>>())?;

    let answers = classified.iter().filter_map(|(table, profiles, columns, supports)| {
        let key = Classifier { packs, mixing: &mixing }
            .key_column(profiles, columns)
            .filter(|&key| columns[key].kind == ClassKind::Entity)?;
        Some((
            table_features(profiles, key, columns[key].probability, supports[key]),
            columns[key].class == table.class,
        ))
    });
    let answers: Vec<_> = answers.collect();
    mixing.table = fit_choices(
        &answers.iter().map(|(features, is_right)| Choice::yes_or_no(features, *is_right)).collect::<Vec<_>>(),
    )?;
    let scored: Vec<_> =
        answers.iter().map(|(features, is_right)| (sigmoid(dot(features, &mixing.table)), *is_right)).collect();
    mixing.table_threshold = best_threshold(&scored, web.iter().filter(|table| table.class.is_some()).count());
    Ok(mixing)
}

/// Plays a user who takes a few cells of an unlabelled column as examples, then classifies other cells of that column
/// and of unrelated ones. Every fourth user has codes of a made-up pattern, since the tables have few.
pub fn fit_own_classes(tables: &[WebTable]) -> Result<Vec<f32>> {
    let mut rng = seeded(3);
    let profiles = tables.iter().flat_map(WebTable::profiles).filter(|profile| profile.names.len() >= 12);
    let mut columns: Vec<(Vec<String>, Vec<String>)> = profiles
        .map(|profile| (profile.names.iter().map(|name| name.text.to_owned()).collect(), profile.header))
        .collect();
    columns.extend((0..columns.len() / 3).map(|index| (made_up_codes(&mut rng), vec![format!("code{index}")])));
    let mut choices = Vec::new();
    for (cells, header) in columns.sample(&mut seeded(4), 800) {
        let (examples, rest) = cells.split_at(rng.random_range(3..cells.len() - 4));
        let class = if rng.random_bool(0.3) { header.join(" ") } else { "mine".into() };
        let list = Table::from_rows(["name", "class"], examples.iter().map(|name| [name, &class]));
        let Ok((Pack::Own(own), _)) = compile_pack(&[list], None, Progress::silent()) else { continue };
        let same = (if rng.random_bool(0.5) { &cells[..] } else { rest }, header, true);
        let others = columns.sample(&mut rng, 10).filter(|other| other.1 != *header);
        for (cells, header, is_same) in others.map(|(cells, header)| (&cells[..], header, false)).chain([same]) {
            let count = rng.random_range(4..=cells.len());
            let names: Vec<Name> = cells.sample(&mut rng, count).map(|cell| Name::new(cell)).collect();
            choices.push(Choice::yes_or_no(&own.1.features(&names, header)[0], is_same));
        }
    }
    fit_choices(&choices)
}

/// A fixed start that varies a little, digits, and perhaps a last letter.
fn made_up_codes(rng: &mut Rng) -> Vec<String> {
    let letter = |rng: &mut Rng| rng.random_range('A'..='Z');
    let start: String = (0..rng.random_range(1..4)).map(|_| letter(rng)).collect();
    let (variants, digits, has_end) = ([letter(rng), letter(rng)], rng.random_range(3..7), rng.random_bool(0.5));
    let mark = if rng.random_bool(0.6) { "-" } else { "" };
    let code = |_| {
        let number = rng.random_range(0..10u32.pow(digits as u32));
        let end = if has_end { format!("{mark}{}", rng.random_range('A'..='F')) } else { String::new() };
        format!("{start}{}{mark}{number:0digits$}{end}", variants[usize::from(rng.random_bool(0.2))])
    };
    (0..16).map(code).collect()
}

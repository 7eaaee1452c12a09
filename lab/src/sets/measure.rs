//! Measures classification, key columns, everyday types and completion, through the calls that users make.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use crossmatch::Progress;
use crossmatch::math::seeded;
use crossmatch::sets::training::*;
use crossmatch::sets::{ClassKind, Classification, ClassifyOptions, ColumnClass, Packs, classify_columns};
use crossmatch::table::Table;
use rand::seq::IndexedRandom;

use super::classes::Examples;
use super::fit::{f1, fit_classifier};
use super::knowledge::{Entity, Knowledge};
use super::tables::{self, WebTable};

pub const FOLDS: u64 = 5;

/// SOTAB's labels that have an everyday type: the classes that match the label, and others that match how such cells
/// are often spelt. The tables have no headers, so a price of `15` can only be told to be an integer.
const EVERYDAY: [(&str, &str, &str); 18] = [
    ("Boolean", "Boolean", ""),
    ("Date", "Date", "Year"),
    ("DateTime", "Date", ""),
    ("Time", "Time", "Duration"),
    ("Number", "Integer Decimal", ""),
    ("price", "Money", "Integer Decimal"),
    ("URL", "Url", ""),
    ("Photograph", "Url", ""),
    ("telephone", "Phone", ""),
    ("postalCode", "PostalCode", ""),
    ("streetAddress", "StreetAddress", ""),
    ("PostalAddress", "StreetAddress", ""),
    ("IdentifierAT", "Identifier", ""),
    ("Country", "CountryCode Country", ""),
    ("Person/name", "PersonName Person", ""),
    ("category", "Category", ""),
    ("Review", "FreeText", ""),
    ("description", "FreeText", ""),
];

pub fn share(outcomes: impl IntoIterator<Item = bool>) -> f32 {
    let (all, right) =
        outcomes.into_iter().fold((0, 0), |(all, right), is_right| (all + 1, right + usize::from(is_right)));
    right as f32 / all.max(1) as f32
}

fn show_miss(table: &WebTable, gold: &str, column: &ColumnClass) {
    let cells: Vec<String> =
        table.table.column(column.index).take(4).map(|cell| cell.chars().take(30).collect()).collect();
    eprintln!("  {gold} -> {:?} {:.2} [{}] {cells:?}", column.class, column.probability, column.name);
}

/// Each table is classified with weights that were fitted without its site or page.
pub fn classification(packs: Packs, show_misses: bool) -> Result<()> {
    let sets = [tables::read("t2dv2-dev")?, tables::read("efthymiou")?];
    let mut results: [Vec<(&WebTable, Classification)>; 2] = Default::default();
    for fold in 0..FOLDS {
        let [web, wikipedia] =
            sets.each_ref().map(|set| set.iter().filter(|table| table.source % FOLDS != fold).collect::<Vec<_>>());
        let classifier = Classifier { packs, mixing: &fit_classifier(packs, &web, &wikipedia)? };
        for (set, results) in sets.iter().zip(&mut results) {
            for table in set.iter().filter(|table| table.source % FOLDS == fold) {
                results
                    .push((table, classifier.classify(&table.table, &ClassifyOptions::default(), Progress::silent())?));
            }
        }
    }
    let mut answers = Vec::new();
    for (name, results) in ["t2dv2-dev, mappable tables", "efthymiou"].into_iter().zip(&results) {
        let start = answers.len();
        for (table, result) in results {
            let Some((key, gold)) = table.gold() else { continue };
            let column = &result.columns[key];
            answers.push((
                if column.kind == ClassKind::Entity { column.probability } else { 0.0 },
                column.class.as_deref() == Some(gold),
            ));
            if show_misses && column.class.as_deref() != Some(gold) {
                show_miss(table, gold, column);
            }
        }
        println!("{name}: accuracy {:.3}", share(answers[start..].iter().map(|answer| answer.1)));
    }
    let web = &results[0];
    let given = web.iter().filter(|(_, result)| result.class.is_some());
    if show_misses {
        let wrong = web.iter().filter(|(table, result)| result.class != table.class);
        wrong.for_each(|(table, result)| {
            result
                .key_column
                .into_iter()
                .for_each(|key| show_miss(table, &format!("table {:?}", table.class), &result.columns[key]))
        });
    }
    let mappable = web.iter().filter(|(table, _)| table.class.is_some());
    let score = f1(given.map(|(table, result)| result.class == table.class), mappable.clone().count());
    println!("t2dv2-dev, all tables, own key column: F1 {score:.3}");
    println!(
        "key column of the mappable tables: accuracy {:.3}",
        share(mappable.map(|(table, result)| result.key_column == table.key_column))
    );
    let gap = |tenth: usize| {
        let bin = answers.iter().filter(|answer| ((answer.0 * 10.0) as usize).min(9) == tenth && answer.0 > 0.0);
        bin.map(|&(probability, is_right)| probability - f32::from(is_right)).sum::<f32>().abs()
    };
    println!(
        "both sets, entity classes: expected calibration error {:.3}",
        (0..10).map(gap).sum::<f32>() / answers.iter().filter(|answer| answer.0 > 0.0).count() as f32
    );
    Ok(())
}

/// The rules were written with the train and dev tables in view, so the test tables are reported apart.
pub fn everyday_types(packs: Packs, show_misses: bool) -> Result<()> {
    let mut outcomes: BTreeMap<&str, BTreeMap<&str, Vec<[bool; 2]>>> = BTreeMap::new();
    for table in tables::read("sotab-sample")? {
        let split = if table.split == "test" { "test" } else { "train and dev" };
        let result = classify_columns(&table.table, packs, &ClassifyOptions::default(), Progress::silent())?;
        for (&column, labels) in &table.column_labels {
            let is_label = |label: &str| labels[0] == label || labels[0].ends_with(&format!("/{label}"));
            let Some(&(label, strict, spelt)) = EVERYDAY.iter().find(|(label, ..)| is_label(label)) else { continue };
            let is_among =
                |classes: &str| classes.split(' ').any(|class| result.columns[column].class.as_deref() == Some(class));
            let outcome = [is_among(strict), is_among(strict) || is_among(spelt)];
            outcomes.entry(split).or_default().entry(label).or_default().push(outcome);
            if show_misses && !outcome[1] && split != "test" {
                show_miss(&table, label, &result.columns[column]);
            }
        }
    }
    for (split, by_label) in outcomes {
        let all = by_label.values().flatten();
        let [strict, spelt] = [0, 1].map(|way| share(all.clone().map(|outcome| outcome[way])));
        println!("sotab-sample, {split}, {} columns: accuracy {strict:.3} by label, {spelt:.3} as spelt", all.count());
        let each = by_label
            .iter()
            .map(|(label, outcomes)| format!("{label} {:.2}", share(outcomes.iter().map(|outcome| outcome[1]))));
        println!("  {}", each.collect::<Vec<_>>().join(", "));
    }
    Ok(())
}

/// Every cell is distinct, and is scored against its column's class.
pub fn speed(packs: Packs, knowledge: &Knowledge) -> Result<()> {
    const ROWS: usize = 1000;
    let members = knowledge.members();
    let column = |members: &Vec<&Entity>| {
        Table::from_rows(["name"], members.iter().step_by(3).take(ROWS).map(|member| [&member.label]))
    };
    let tables: Vec<Table> = members.iter().map(column).filter(|table| table.row_count() == ROWS).collect();
    let mut rates = Vec::new();
    for table in &tables {
        let start = std::time::Instant::now();
        let result = classify_columns(table, packs, &ClassifyOptions::default(), Progress::silent())?;
        rates
            .extend((result.columns[0].kind == ClassKind::Entity).then(|| ROWS as f32 / start.elapsed().as_secs_f32()));
    }
    rates.sort_by(f32::total_cmp);
    println!("native speed, median of {} columns of {ROWS} names: {:.0} cells/s", rates.len(), rates[rates.len() / 2]);
    Ok(())
}

/// Ranks classes for facts that the network never saw, with fingerprints rebuilt without them.
pub fn completion(packs: Packs, knowledge: &Knowledge) -> Result<()> {
    let shipped = packs.recogniser().context("no pack of classes")?;
    let fingerprints = Examples::new(knowledge).fingerprints(Entity::is_held_out);
    let recogniser = Recogniser::new(shipped.classes.clone(), fingerprints, shipped.network.clone());
    let sizes: Vec<f32> = knowledge.members().iter().map(|members| members.len() as f32).collect();
    // A table that mentions an entity is played by the rest of one of its sets.
    let mut companions = vec![None; knowledge.dbpedia_count];
    knowledge
        .sets
        .iter()
        .for_each(|set| set.members.iter().for_each(|&member| companions[member as usize] = Some(&set.members)));

    let (mut rng, mut outcomes, mixing) = (seeded(5), [(); 3].map(|()| Vec::new()), Mixing::default());
    for (entity, companions) in knowledge.entities.iter().zip(companions).filter(|(entity, _)| !entity.key.is_empty()) {
        for &class in entity.classes.iter().filter(|&&class| entity.is_held_out(class)) {
            let name = Name::new(&entity.label);
            let spelt = recogniser.opinions(std::slice::from_ref(&name))?.spelt;
            let alone: Vec<f32> = spelt.iter().zip(&sizes).map(|(spelt, size)| spelt * size).collect();
            let others = companions.into_iter().flat_map(|members| members.sample(&mut rng, 5).collect::<Vec<_>>());
            let column: Vec<Name> =
                others.map(|&other| Name::new(&knowledge.entities[other as usize].label)).chain([name]).collect();
            let in_column = if column.len() > 1 {
                recogniser.verdict(&recogniser.evidence(&column, &[], &[])?, &mixing).shares
            } else {
                alone.clone()
            };
            outcomes
                .iter_mut()
                .zip([&in_column, &alone, &sizes])
                .for_each(|(outcomes, scores)| outcomes.push(entity.ranks_in_top_3(class, scores.iter().copied())));
        }
    }
    let count = outcomes[0].len();
    let [in_column, alone, frequency] = outcomes.map(share);
    println!(
        "completion, {count} held-out facts, top 3: in a column {in_column:.3}, name alone {alone:.3}, class frequency {frequency:.3}"
    );
    Ok(())
}

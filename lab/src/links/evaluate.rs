//! Measures linking end to end, with default options and scorers that never saw the set's family.

use anyhow::{Result, ensure};
use crossmatch::Progress;
use crossmatch::links::{Answer, LinkDecisions, LinkOptions, Linkage, Scorer};
use crossmatch::math::{add_scaled, seeded};
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use super::case::{Case, DEDUPE_SETS, LINKING_SETS};
use super::damage::Damage;
use super::{baseline, train};
use crate::paths;

/// Families are left out a few at a time, which is cheaper than one at a time and no kinder to the scorer.
const FOLDS: [&[&str]; 4] = [
    &["dblp", "febrl"],
    &["abt-buy", "authors", "historical"],
    &["amazon-google", "journals", "reviews"],
    &["walmart-amazon", "restaurants"],
];
/// Jobs with little overlap have few links, so their figures are means over this many draws.
const DRAWS: usize = 3;
const ANSWERS: usize = 50;
/// Damaged variants have at most this many entities, and the low-overlap ones this many rows a side.
const DAMAGED_ENTITIES: usize = 2500;
const SPARSE_ROWS: usize = 6000;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Part {
    /// Whole tables, with and without answers, and calibration.
    Whole,
    /// 10% overlap, and none.
    Overlap,
    /// Every set and damaged variant against matching on the name alone.
    Floor,
    Dedupe,
}

struct HeldOut(Vec<Scorer>);

fn path(fold: usize) -> std::path::PathBuf {
    paths::repository(&format!("target/links/fold-{fold}.xmatch"))
}

pub fn train_held_out(examples: &[train::Example]) -> Result<()> {
    std::fs::create_dir_all(paths::repository("target/links"))?;
    for (fold, families) in FOLDS.iter().enumerate() {
        std::fs::write(path(fold), train::train(examples, families)?.to_bytes())?;
    }
    Ok(())
}

impl HeldOut {
    fn new(reuse: bool) -> Result<Self> {
        if !reuse {
            train_held_out(&train::examples()?)?;
        }
        Ok(Self(
            (0..FOLDS.len()).map(|fold| Ok(Scorer::from_bytes(&std::fs::read(path(fold))?)?)).collect::<Result<_>>()?,
        ))
    }

    fn link(&self, family: &str, case: &Case) -> Result<Linkage> {
        let fold = FOLDS.iter().position(|families| families.contains(&family)).expect("every family has a fold");
        Ok(Linkage::new(case.tables(), &self.0[fold], LinkOptions::default(), None, Progress::silent())?)
    }
}

/// Precision, recall and F1, in percent.
fn quality(right: usize, found: usize, wanted: usize) -> [f32; 3] {
    [(right, found), (right, wanted), (2 * right, found + wanted)]
        .map(|(part, all)| 100.0 * part as f32 / all.max(1) as f32)
}

fn quality_of_pairs(case: &Case, pairs: &[[u32; 2]]) -> [f32; 3] {
    quality(pairs.iter().filter(|&&pair| case.is_link(pair)).count(), pairs.len(), case.gold.len())
}

fn quality_of_links(case: &Case, linkage: &Linkage) -> [f32; 3] {
    let pairs: Vec<[u32; 2]> =
        linkage.links().links.iter().map(|link| [link.left_row - 1, link.right_row - 1]).collect();
    quality_of_pairs(case, &pairs)
}

/// Prints a Markdown table, with the mean of each column as its last row.
fn print_table(header: &[&str], rows: &[(&str, Vec<f32>)]) {
    println!("\n| Set | {} |\n|{}", header.join(" | "), "---|".repeat(header.len() + 1));
    let means = (0..header.len()).map(|column| rows.iter().map(|row| row.1[column]).sum::<f32>() / rows.len() as f32);
    for (name, values) in rows.iter().chain([&("Mean", means.collect())]) {
        println!("| {name} | {} |", values.iter().map(|value| format!("{value:.2}")).collect::<Vec<_>>().join(" | "));
    }
}

/// For each band of stated probability: the pairs, their summed probability, and the true links among them.
#[derive(Default)]
struct Calibration([[f32; 3]; 7]);

impl Calibration {
    const BOUNDS: [f32; 8] = [0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 0.99, 1.0];

    fn add(&mut self, case: &Case, linkage: &Linkage) {
        for link in linkage.scored_pairs() {
            if let Some(band) = Self::BOUNDS[..7].iter().rposition(|&bound| link.probability >= bound) {
                let is_link = case.is_link([link.left_row - 1, link.right_row - 1]);
                add_scaled(&mut self.0[band], 1.0, &[1.0, link.probability, f32::from(is_link)]);
            }
        }
    }

    fn print(&self) {
        println!("\n| Band | Pairs | Mean stated | Share true |\n|---|---|---|---|");
        for (bounds, [count, stated, links]) in Self::BOUNDS.windows(2).zip(self.0) {
            println!("| {}–{} | {count} | {:.3} | {:.3} |", bounds[0], bounds[1], stated / count, links / count);
        }
    }
}

/// Answers the questions that review asks, truthfully.
fn review(case: &Case, linkage: &mut Linkage) -> Result<()> {
    let mut decisions = LinkDecisions::default();
    while let Some([left_row, right_row]) = linkage.next_question(&[]).filter(|_| decisions.answers.len() < ANSWERS) {
        decisions.answers.push(Answer { left_row, right_row, same: case.is_link([left_row - 1, right_row - 1]) });
        linkage.decide(&decisions)?;
    }
    Ok(())
}

fn whole(scorers: &HeldOut) -> Result<()> {
    let (mut rows, mut calibration) = (Vec::new(), Calibration::default());
    for (name, family) in LINKING_SETS {
        let case = Case::load(name)?;
        let mut linkage = scorers.link(family, &case)?;
        calibration.add(&case, &linkage);
        let mut values = quality_of_links(&case, &linkage).to_vec();
        let scored =
            linkage.scored_pairs().iter().map(|link| [link.left_row - 1, link.right_row - 1]).collect::<Vec<_>>();
        review(&case, &mut linkage)?;
        values.extend([quality_of_links(&case, &linkage)[2], quality_of_pairs(&case, &scored)[1]]);
        rows.push((name, values));
    }
    print_table(&["Precision", "Recall", "F1", "F1 with 50 answers", "Links among scored pairs"], &rows);
    calibration.print();
    Ok(())
}

fn overlap(scorers: &HeldOut) -> Result<()> {
    let (mut rows, mut calibration) = (Vec::new(), Calibration::default());
    for (name, family) in LINKING_SETS {
        let (case, rng) = (Case::load(name)?, &mut seeded(3));
        let mut entities = case.entities();
        // This gold omits pairs with identical titles, which would count as false links once the rest are gone.
        entities.retain(|entity| name != "amazon-google" || !entity[1].is_empty());
        entities.shuffle(rng);
        // Where every row has a partner, capping the sides afterwards would raise the overlap.
        if entities.iter().filter(|entity| !entity[0].is_empty()).count() > 2 * SPARSE_ROWS {
            entities.truncate(2 * SPARSE_ROWS * 100 / 110);
        }
        let mut values = vec![0.0; 4];
        for _ in 0..DRAWS {
            let [sparse, apart] =
                [0.1, 0.0].map(|share| case.with_overlap(entities.clone(), share, rng).capped(SPARSE_ROWS, rng));
            let linkage = scorers.link(family, &sparse)?;
            calibration.add(&sparse, &linkage);
            let [precision, recall, f1] = quality_of_links(&sparse, &linkage);
            let smaller = apart.sheets[0].rows.len().min(apart.sheets[1].rows.len());
            let false_links = 100.0 * scorers.link(family, &apart)?.links().links.len() as f32 / smaller as f32;
            add_scaled(&mut values, 1.0 / DRAWS as f32, &[precision, recall, f1, false_links]);
        }
        rows.push((name, values));
    }
    print_table(&["10% overlap: precision", "Recall", "F1", "No overlap: false links per 100 rows"], &rows);
    calibration.print();
    Ok(())
}

fn floor(scorers: &HeldOut) -> Result<()> {
    let variants: Vec<&[Damage]> =
        [&[][..]].into_iter().chain(Damage::ALL.chunks(1)).chain([&Damage::ALL[..]]).collect();
    let (mut ours, mut leads, mut failures) = (Vec::new(), Vec::new(), Vec::new());
    for (name, family) in LINKING_SETS {
        let (case, rng) = (Case::load(name)?, &mut seeded(4));
        let names = 1 + usize::from(case.sheets[0].columns.get(1).is_some_and(|column| column == "surname"));
        let mut entities = case.entities();
        entities.shuffle(rng);
        entities.truncate(DAMAGED_ENTITIES);
        let (mut scores, mut lead) = (Vec::new(), Vec::new());
        for variant in &variants {
            let mut damaged = if variant.is_empty() { case.clone() } else { case.of_entities(&entities, rng) };
            variant.iter().for_each(|damage| damage.apply(&mut damaged, names, rng));
            let score = quality_of_links(&damaged, &scorers.link(family, &damaged)?)[2];
            let floor = quality_of_pairs(&damaged, &baseline::name_only(&damaged, names))[2];
            failures.extend(
                (score < floor - 1.0).then(|| format!("{name} with {variant:?}: {score:.1} against {floor:.1}")),
            );
            scores.push(score);
            lead.push(score - floor);
        }
        ours.push((name, scores));
        leads.push((name, lead));
    }
    let header = |first| [first, "Blank names", "Others differ", "One of a list", "Last, First", "All four"];
    print_table(&header("F1: undamaged"), &ours);
    print_table(&header("Lead over names alone: undamaged"), &leads);
    ensure!(failures.is_empty(), "more than a point below matching on names alone:\n{}", failures.join("\n"));
    Ok(())
}

fn dedupe(scorers: &HeldOut) -> Result<()> {
    let mut rows = Vec::new();
    for (name, family) in DEDUPE_SETS {
        let case = Case::load(name)?;
        let clusters = scorers.link(family, &case)?.clusters().rows;
        let mut sizes: FxHashMap<u32, usize> = FxHashMap::default();
        clusters.iter().for_each(|row| *sizes.entry(row.cluster).or_default() += 1);
        let right =
            case.gold.iter().filter(|&&[a, b]| clusters[a as usize].cluster == clusters[b as usize].cluster).count();
        rows.push((
            name,
            quality(right, sizes.values().map(|size| size * (size - 1) / 2).sum(), case.gold.len()).to_vec(),
        ));
    }
    print_table(&["Pairwise precision", "Recall", "F1"], &rows);
    Ok(())
}

pub fn run(reuse: bool, only: &[Part]) -> Result<()> {
    let scorers = HeldOut::new(reuse)?;
    let parts = if only.is_empty() { &[Part::Whole, Part::Overlap, Part::Dedupe, Part::Floor] } else { only };
    parts.iter().try_for_each(|part| match part {
        Part::Whole => whole(&scorers),
        Part::Overlap => overlap(&scorers),
        Part::Dedupe => dedupe(&scorers),
        Part::Floor => floor(&scorers),
    })
}

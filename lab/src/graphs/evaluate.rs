//! Whole graphs go in, as they do for a user; the accepted links are then scored on the labelled pairs.

use std::time::Instant;

use anyhow::Result;
use crossmatch::Progress;
use crossmatch::links::graphs::training::{NodePair, Papers, TitleCodes, Titles};
use crossmatch::links::graphs::{GraphLinkOptions, GraphLinkage, GraphMethod, GraphModel, NodeType};
use rustc_hash::FxHashSet;

use super::sets::{GraphSet, Split};

const SETS: [&[&str]; 3] =
    [&["oag-venues", "journal-abbreviations"], &["dblp-acm", "dblp-scholar"], &["authors-aminer"]];

fn link(set: &GraphSet, model: &GraphModel, method: GraphMethod) -> Result<FxHashSet<NodePair>> {
    let options = GraphLinkOptions { method: Some(method), ..Default::default() };
    let linkage = GraphLinkage::of_graphs(
        set.graphs.clone(),
        set.kind == NodeType::Author,
        Vec::new(),
        model,
        &options,
        Progress::silent(),
    )?;
    Ok(linkage.accepted(set.kind).into_iter().collect())
}

fn print_row(set: &str, name: &str, pairs: impl Iterator<Item = (NodePair, bool)>, accepted: &FxHashSet<NodePair>) {
    let (mut right, mut said, mut wanted) = (0.0, 0.0, 0.0);
    for (pair, label) in pairs {
        right += f64::from(label && accepted.contains(&pair));
        said += f64::from(accepted.contains(&pair));
        wanted += f64::from(label);
    }
    println!(
        "| {set} | {name} | {:.1} | {:.1} | {:.1} |",
        100.0 * right / said,
        100.0 * right / wanted,
        200.0 * right / (said + wanted)
    );
}

fn pairs_of(set: &GraphSet, split: Split) -> impl Iterator<Item = (NodePair, bool)> {
    set.labelled.iter().filter(move |(_, known)| known.1 == split).map(|(&pair, &(label, _))| (pair, label))
}

fn split(validate: bool) -> Split {
    if validate { Split::Valid } else { Split::Test }
}

pub fn stage(kind: NodeType, name: &str, model: &GraphModel, validate: bool) -> Result<()> {
    let split = split(validate);
    for &set in SETS[kind as usize] {
        let set = GraphSet::load(set, kind)?;
        let accepted = link(&set, model, GraphMethod::Networks)?;
        let held_out = accepted
            .union(&set.matches)
            .filter(|&&pair| set.holds_out(pair))
            .map(|pair| (*pair, set.matches.contains(pair)));
        print_row(set.name, name, pairs_of(&set, split).chain(held_out), &accepted);
        if kind == NodeType::Author {
            let papers = GraphSet::load(set.name, NodeType::Paper)?;
            let authors = |side: usize, paper: u32| &set.graphs[side].papers()[paper as usize].authors;
            let sharing: FxHashSet<NodePair> = papers
                .matches
                .iter()
                .flat_map(|&[a, b]| {
                    authors(0, a).iter().flat_map(move |&left| authors(1, b).iter().map(move |&right| [left, right]))
                })
                .collect();
            print_row(
                "the same, pairs that share no paper",
                name,
                pairs_of(&set, split).filter(|(pair, _)| !sharing.contains(pair)),
                &accepted,
            );
        }
    }
    Ok(())
}

pub fn hashing(model: &GraphModel, validate: bool) -> Result<()> {
    let mut remarks = Vec::new();
    for &name in SETS[NodeType::Paper as usize] {
        let set = GraphSet::load(name, NodeType::Paper)?;
        print_row(name, "hashing alone", pairs_of(&set, split(validate)), &link(&set, model, GraphMethod::Hashing)?);
        let mut titles = Titles::new(&set.graphs);
        let start = Instant::now();
        titles.learn_vectors(Progress::silent());
        let learned = Instant::now();
        let candidates = TitleCodes::new(&titles).judge();
        let hashed = Instant::now();
        model.judge(&Papers::new(&set.graphs, &titles, &[]), Progress::silent())?;
        let found = candidates.iter().filter(|candidate| set.matches.contains(&candidate.0)).count();
        remarks.push(format!(
            "{name}: hashing finds {:.1}% of the true pairs with {:.1} candidates a paper. Title vectors {:.2?}; then hashing {:.2?}, or the network {:.2?}.",
            100.0 * found as f64 / set.matches.len() as f64,
            candidates.len() as f64 / set.graphs[0].papers().len() as f64,
            learned - start,
            hashed - learned,
            hashed.elapsed(),
        ));
    }
    println!("\n{}", remarks.join("\n"));
    Ok(())
}

//! Measures set expansion on EgoSet's lists, and fits its weights on the other lists.

use anyhow::Result;
use crossmatch::sets::training::{Mixing, expand_with, name_key};
use crossmatch::sets::{ExpandOptions, Packs};
use serde::Deserialize;

use crate::paths::read_data;

const TOP: usize = 20;

#[derive(Deserialize)]
struct List {
    id: String,
    /// Each member is a list of its spellings.
    members: Vec<Vec<String>>,
    queries: Vec<Vec<String>>,
}

fn lists(collection: &str) -> Result<Vec<List>> {
    let lists: Vec<List> = read_data("tables/set-expansion-dev/sets.jsonl.gz")?
        .lines()
        .map(serde_json::from_str)
        .collect::<Result<_, _>>()?;
    Ok(lists.into_iter().filter(|list| list.id.starts_with(collection)).collect())
}

/// Average precision is over the members that are left to find, or over 20 if there are more. Each counts once.
fn mean_average_precision(lists: &[List], packs: Packs, mixing: &Mixing) -> f32 {
    let mut precisions = Vec::new();
    for list in lists {
        for seeds in &list.queries {
            let wanted =
                list.members.iter().filter(|spellings| !spellings.iter().any(|spelling| seeds.contains(spelling)));
            let mut wanted: Vec<Vec<String>> =
                wanted.map(|spellings| spellings.iter().map(|spelling| name_key(spelling)).collect()).collect();
            let possible = wanted.len().clamp(1, TOP);
            let expansion = expand_with(seeds, packs, &ExpandOptions { top: TOP, ..ExpandOptions::default() }, mixing)
                .unwrap_or_default();
            let (mut found, mut sum) = (0.0, 0.0);
            for (rank, suggestion) in expansion.suggestions.iter().enumerate() {
                let key = name_key(&suggestion.name);
                if let Some(member) = wanted.iter().position(|spellings| spellings.contains(&key)) {
                    wanted.swap_remove(member);
                    found += 1.0;
                    sum += found / (rank + 1) as f32;
                }
            }
            precisions.push(sum / possible as f32);
        }
    }
    precisions.iter().sum::<f32>() / precisions.len() as f32
}

pub fn measure(packs: Packs) -> Result<()> {
    for (collection, role) in [("egoset", "held out"), ("corpora", "fitted on")] {
        println!(
            "expansion, {collection} lists ({role}): MAP@20 {:.3}",
            mean_average_precision(&lists(collection)?, packs, &Mixing::default())
        );
    }
    Ok(())
}

/// Tries each weight in turn at a few values. The first stays 1, since only their ratios matter.
pub fn fit(packs: Packs) -> Result<Vec<f32>> {
    let lists = lists("corpora")?;
    let mut mixing = Mixing { expansion: vec![1.0, 0.5, 0.25, 0.25, 0.5], ..Mixing::default() };
    for weight in 1..mixing.expansion.len() {
        let scores = [0.125, 0.25, 0.5, 1.0, 2.0].map(|value| {
            mixing.expansion[weight] = value;
            (mean_average_precision(&lists, packs, &mixing), value)
        });
        mixing.expansion[weight] = scores.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.5, |best| best.1);
    }
    Ok(mixing.expansion)
}

//! Measures rankers: every left document with a test match is a query, and all candidates are ranked.

use anyhow::Result;
use crossmatch::Progress;
use crossmatch::topics::{Match, Method, TopicOptions, match_documents};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Selection;
use super::splits::{self, DataSet, Split};

/// For each query, the ranks (from 1) at which its test matches were found, and how many it has.
pub type Outcome = Vec<(Vec<usize>, usize)>;
pub type Ranker = (&'static str, fn(&DataSet, &Split) -> Result<Outcome>);

pub const PRODUCT_METHODS: &[Ranker] = &[
    ("default", |set, split| product(set, split, Method::Blend)),
    ("cst", |set, split| product(set, split, Method::Cst)),
    ("cst-vem", |set, split| product(set, split, Method::CstVem)),
];

/// Exactly what `crossmatch match` does.
fn product(set: &DataSet, split: &Split, method: Method) -> Result<Outcome> {
    let options = TopicOptions { method: Some(method), one_to_one: Some(set.one_to_one), ..Default::default() };
    Ok(outcome(split, &match_documents(set.input(split), &options, usize::MAX, Progress::silent())?.matches))
}

pub fn outcome(split: &Split, matches: &[Match]) -> Outcome {
    let test: FxHashSet<(&str, &str)> =
        split.test.iter().map(|(left, right)| (left.as_str(), right.as_str())).collect();
    let mut queries = FxHashMap::<&str, (Vec<usize>, usize)>::default();
    test.iter().for_each(|(left, _)| queries.entry(left).or_default().1 += 1);
    for hit in matches.iter().filter(|found| test.contains(&(found.left_id.as_str(), found.right_id.as_str()))) {
        queries.entry(&hit.left_id).or_default().0.push(hit.rank);
    }
    queries.into_values().collect()
}

/// P@3, P@20, MAP, R@3, R@20 and MRR of one query.
fn measures((ranks, relevant): &(Vec<usize>, usize)) -> [f64; 6] {
    let within = |top: usize| ranks.iter().filter(|&&rank| rank <= top).count() as f64;
    let precisions: f64 = ranks.iter().map(|&rank| within(rank) / rank as f64).sum();
    let relevant = *relevant as f64;
    let reciprocal = ranks.iter().min().map_or(0.0, |&first| 1.0 / first as f64);
    [within(3) / 3.0, within(20) / 20.0, precisions / relevant, within(3) / relevant, within(20) / relevant, reciprocal]
}

pub fn mean_measures(queries: &Outcome) -> [f64; 6] {
    std::array::from_fn(|measure| {
        queries.iter().map(|query| measures(query)[measure]).sum::<f64>() / queries.len() as f64
    })
}

pub fn report(selection: &Selection, rankers: &[Ranker]) -> Result<()> {
    println!("| Set | Method | P@3 | P@20 | MAP | R@3 | R@20 | MRR |\n|---|---|---|---|---|---|---|---|");
    for set in splits::selected(selection) {
        let set = set?;
        for (name, rank) in rankers.iter().filter(|(name, _)| selection.wants(name)) {
            let queries = set.splits.iter().map(|split| rank(&set, split)).collect::<Result<Vec<_>>>()?.concat();
            let means = mean_measures(&queries).map(|mean| format!("{mean:.3}"));
            println!("| {} | {name} | {} |", set.name, means.join(" | "));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn measures_match_a_worked_example() {
        // Three relevant documents: at ranks 2 and 5, and one that was never ranked.
        let expected = [1.0 / 3.0, 0.1, (0.5 + 0.4) / 3.0, 1.0 / 3.0, 2.0 / 3.0, 0.5];
        assert_eq!(super::measures(&(vec![2, 5], 3)), expected);
    }
}

//! Trains one stage's network through candle.

use anyhow::Result;
use crossmatch::Progress;
use crossmatch::links::graphs::training::{Authors, NodePair, Papers, Proposals, Stage, Titles, Venues, logits};
use crossmatch::links::graphs::{GraphModel, NodeType};
use crossmatch::math::seeded;
use crossmatch::nn::{Ops, Weights};
use ndarray::{Array1, Array2};
use rand::RngExt;
use rand::seq::SliceRandom;

use super::sets::GraphSet;
use crate::training::Training;

const BATCH: usize = 64;
const MOST_CASES: usize = 20_000;
const PENALTY: f64 = 2e-4;

/// Each stage's sets: whether every true pair is listed, and how many examples of a batch come from the set.
const VENUE_SETS: [(&str, bool, usize); 3] =
    [("oag-venues", false, 36), ("journal-abbreviations", true, 22), ("oagbench-affiliations", false, 6)];
const PAPER_SETS: [(&str, bool, usize); 3] =
    [("dblp-acm", true, 26), ("dblp-scholar", true, 30), ("authors-aminer", true, 8)];
const AUTHOR_SETS: [(&str, bool, usize); 1] = [("authors-aminer", false, BATCH)];

struct Case<E> {
    example: E,
    features: Array1<f32>,
    label: bool,
}

/// One set's cases, and how many of them a batch takes.
type Pool<E> = (Vec<Case<E>>, usize);

fn cases<S: Stage>(stage: &S, label: impl Fn(NodePair) -> Option<bool>) -> Result<Vec<Case<S::Example>>> {
    let proposals = Proposals::new(stage, true, Progress::silent())?;
    let mut pairs: Vec<_> = proposals.pairs.iter().filter_map(|&pair| Some((pair, label(pair)?))).collect();
    pairs.shuffle(&mut seeded(0));
    let case = |(pair, label)| Case {
        example: stage.example(pair),
        features: proposals.features(&[pair]).row(0).to_owned(),
        label,
    };
    Ok(pairs.into_iter().take(MOST_CASES).map(case).collect())
}

fn likely(mut judged: Vec<(NodePair, f32)>) -> Vec<NodePair> {
    judged.sort_by(|a, b| b.1.total_cmp(&a.1));
    judged.into_iter().filter(|judged| judged.1 >= 0.5).map(|judged| judged.0).collect()
}

/// The network alone, and with Links' pair features. `earlier` has the networks of the stages before.
pub fn both_variants(kind: NodeType, earlier: &GraphModel, validate: bool) -> Result<[Weights; 2]> {
    let silent = Progress::silent();
    let load = |&(name, is_complete, share): &(&'static str, bool, usize)| {
        Ok((GraphSet::load(name, kind)?, is_complete, share))
    };
    let sets: Vec<_> =
        [&VENUE_SETS[..], &PAPER_SETS, &AUTHOR_SETS][kind as usize].iter().map(load).collect::<Result<_>>()?;
    let titles = |set: &GraphSet| {
        let mut titles = Titles::new(&set.graphs);
        titles.learn_vectors(silent);
        titles
    };
    let venue_links = |set: &GraphSet| {
        let venues = Venues::new(&set.graphs);
        anyhow::Ok([venues.equal_names(), likely(earlier.judge(&venues, silent)?)].concat())
    };
    macro_rules! fit_stage {
        ($stage:ty, $steps:expr, |$set:ident| $build:expr) => {{
            let mut pools = Vec::new();
            for ($set, is_complete, share) in &sets {
                pools.push((cases(&$build, |pair| $set.training_label(pair, *is_complete, validate))?, *share));
            }
            Ok([fit::<$stage>(&pools, false, $steps)?, fit::<$stage>(&pools, true, $steps)?])
        }};
    }
    match kind {
        NodeType::Venue => fit_stage!(Venues, 350, |set| Venues::new(&set.graphs)),
        NodeType::Paper => fit_stage!(Papers, 4000, |set| Papers::new(&set.graphs, &titles(set), &venue_links(set)?)),
        NodeType::Author => fit_stage!(Authors, 400, |set| {
            let (titles, venues) = (titles(set), venue_links(set)?);
            let papers = likely(earlier.judge(&Papers::new(&set.graphs, &titles, &venues), silent)?);
            Authors::new(&set.graphs, &titles, [&venues, &papers], silent)
        }),
    }
}

fn fit<S: Stage>(pools: &[Pool<S::Example>], with_links: bool, steps: usize) -> Result<Weights> {
    let (training, mut rng) = (Training::new(0), seeded(1));
    training.minimise(steps, 0.015, || {
        let batch: Vec<_> = pools
            .iter()
            .flat_map(|(cases, share)| std::iter::repeat_n(cases, *share))
            .map(|cases| &cases[rng.random_range(0..cases.len())])
            .collect();
        let rows: Vec<_> = batch.iter().map(|case| case.features.view()).collect();
        let features = with_links.then(|| ndarray::stack(ndarray::Axis(0), &rows)).transpose()?;
        let logits = logits::<S, _>(&training, &batch.iter().map(|case| &case.example).collect::<Vec<_>>(), features);
        // log(1 + exp(-sign * logit)), written so that it cannot overflow.
        let wrongness = (logits
            * training
                .input(Array2::from_shape_fn((batch.len(), 1), |(row, _)| if batch[row].label { -1.0 } else { 1.0 })))?;
        let mut loss = (wrongness.relu()? + (wrongness.abs()?.neg()?.exp()? + 1.0)?.log()?)?.mean_all()?;
        for weights in training.variables() {
            loss = (loss + (weights.sqr()?.sum_all()? * PENALTY)?)?;
        }
        Ok(loss)
    })?;
    training.weights()
}

#[cfg(test)]
mod tests {
    use crossmatch::links::graphs::training::Bibliography;
    use crossmatch::table::Table;

    use super::*;
    use crate::training::to_array;

    fn assert_same<S: Stage>(stage: &S) {
        let proposals = Proposals::new(stage, true, Progress::silent()).unwrap();
        let examples: Vec<_> = proposals.pairs.iter().map(|&pair| stage.example(pair)).collect();
        let (examples, features) = (examples.iter().collect::<Vec<_>>(), Some(proposals.features(&proposals.pairs)));
        let training = Training::new(1);
        let trained = to_array(&logits::<S, _>(&training, &examples, features.clone())).unwrap();
        let inferred = training.weights().unwrap().run(|ops| logits::<S, _>(ops, &examples, features)).unwrap();
        assert!(examples.len() >= 2 && trained.iter().any(|logit| logit.abs() > 0.01));
        assert!(trained.iter().zip(&inferred).all(|(a, b)| (a - b).abs() < 1e-4), "{trained} against {inferred}");
    }

    #[test]
    fn candle_and_ndarray_agree_on_every_network() {
        let left = [
            ["Silt in canals: a survey", "Ann Varn; Bo Keld", "Canal Review"],
            ["Kiln glazes", "Ann Varn", "Journal of Kilns"],
        ];
        let right = [["Silt in canals", "Varn, A.; Keld, B.", "Canal Rev."], ["Kiln glazes", "A. Varn", "J. Kilns"]];
        let graphs = [left, right].map(|rows| {
            Bibliography::from_table(&Table::from_rows(["title", "authors", "venue"], rows), &mut Vec::new()).unwrap()
        });
        let mut titles = Titles::new(&graphs);
        titles.learn_vectors(Progress::silent());
        assert_same(&Venues::new(&graphs));
        assert_same(&Papers::new(&graphs, &titles, &[[0, 0]]));
        assert_same(&Authors::new(&graphs, &titles, [&[[0, 0]], &[[1, 1]]], Progress::silent()));
    }
}

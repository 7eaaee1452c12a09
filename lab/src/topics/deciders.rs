//! The cross-lingual decision task: which free documents are the same article? Precision, recall, F1 and F2.

use std::cell::OnceCell;

use anyhow::Result;
use crossmatch::Progress;
use crossmatch::math::{seeded, top_k};
use crossmatch::topics::Side;
use crossmatch::topics::corpus::{Corpus, Pairs};
use crossmatch::topics::decide::{Candidates, FactorGraph, Task, TitleDictionary, TopicVectors, accept};
use crossmatch::topics::fit::cst_vectors;
use crossmatch::topics::rank::Blend;
use ndarray::Array1;
use rand::seq::SliceRandom;

use super::baselines::lda_vectors;
use super::{Selection, splits};

type Decider = fn(&Problem) -> Vec<(u32, u32)>;

const DECIDERS: [(&str, Decider); 5] = [
    ("title only", title_only),
    ("SVM", svm),
    ("LFG", |problem| factor_graph(problem, None)),
    ("LFG+LDA", |problem| {
        let vectors = OnceCell::new();
        factor_graph(problem, Some(&|pairs| Ok(vectors.get_or_init(|| lda_vectors(&problem.corpus, pairs)).clone())))
    }),
    ("LFG+CST", |problem| factor_graph(problem, Some(&|pairs| cst_vectors(&problem.corpus, pairs, 0)))),
];

struct Problem {
    corpus: Corpus,
    pairs: Pairs,
    blend: Blend,
    test: Vec<(u32, u32)>,
}

impl Problem {
    fn task(&self, topics: Option<TopicVectors>) -> Task {
        Task::new(&self.corpus, &self.pairs, &self.blend, topics, 0, Progress::silent())
            .expect("only wasm refuses a fit for its size")
    }
}

fn chosen(pairs: &[(u32, u32)], scores: &[f32], threshold: f32) -> Vec<(u32, u32)> {
    accept(pairs, scores, threshold).into_iter().map(|index| pairs[index]).collect()
}

/// The threshold within `range` that gives the best F1 on held-out matches.
fn best_threshold(pairs: &[(u32, u32)], scores: &[f32], wanted: &[(u32, u32)], range: std::ops::Range<f32>) -> f32 {
    const STEPS: u32 = 20;
    let threshold = |step: u32| range.start + (range.end - range.start) * step as f32 / STEPS as f32;
    let f1 = |step: u32| (step, Tally::new(&chosen(pairs, scores, threshold(step)), wanted).f(1.0) as f32);
    threshold(top_k((0..STEPS).map(f1), 1)[0].0)
}

fn factor_graph(problem: &Problem, topics: Option<TopicVectors>) -> Vec<(u32, u32)> {
    let task = problem.task(topics);
    let links = Side::BOTH.map(|side| &problem.corpus.side(side).links);
    chosen(
        &task.open.pairs,
        &FactorGraph::learn(&task.examples, links, Progress::silent()).log_odds(&task.open, links),
        0.0,
    )
}

/// Each free left document with its best translated title, above the threshold that did best on held-out matches.
fn title_only(Problem { corpus, pairs, .. }: &Problem) -> Vec<(u32, u32)> {
    let best_titles = |known: &[(u32, u32)]| -> (Vec<(u32, u32)>, Vec<f32>) {
        let dictionary = TitleDictionary::learn(corpus, known);
        let [lefts, rights] = Side::BOTH.map(|side| {
            let partners = Pairs::partners(corpus, known, side);
            (0..partners.row_count() as u32)
                .filter(|&document| partners.columns(document as usize).is_empty())
                .collect::<Vec<_>>()
        });
        let best = |&left: &u32| {
            let (right, similarity) =
                top_k(rights.iter().map(|&right| (right, dictionary.similarity(corpus, left, right))), 1)[0];
            ((left, right), similarity)
        };
        lefts.iter().map(best).unzip()
    };
    let (kept, held_out) = pairs.folds(3, 0).next().expect("there are three folds");
    let (candidates, similarities) = best_titles(&kept.known);
    let threshold = best_threshold(&candidates, &similarities, &held_out, 0.0..1.0);
    let (candidates, similarities) = best_titles(&pairs.known);
    chosen(&candidates, &similarities, threshold)
}

/// A linear SVM on the factor graph's features, each pair judged alone. Dual coordinate descent (Hsieh et al., 2008).
fn svm(problem: &Problem) -> Vec<(u32, u32)> {
    // One candidate in fifteen is a match. At equal costs the best hyperplane accepts nothing.
    let cost = |sign: f32| if sign > 0.0 { 0.4 } else { 0.1 };
    let task = problem.task(None);
    let labelled =
        task.examples.iter().flat_map(|Candidates { features, labels, .. }| features.rows().into_iter().zip(labels));
    let mut rows: Vec<_> =
        labelled.filter_map(|(row, label)| Some((row, if (*label)? { 1.0 } else { -1.0 }, 0.0f32))).collect();
    let mut weights = Array1::<f32>::zeros(task.open.features.ncols());
    let mut rng = seeded(0);
    for _ in 0..200 {
        rows.shuffle(&mut rng);
        for (row, sign, multiplier) in &mut rows {
            let updated = (*multiplier - (*sign * weights.dot(row) - 1.0) / row.dot(row)).clamp(0.0, cost(*sign));
            weights.scaled_add((updated - std::mem::replace(multiplier, updated)) * *sign, row);
        }
    }
    let Candidates { pairs, features, labels } = &task.examples[0];
    let wanted: Vec<_> =
        pairs.iter().zip(labels).filter(|(_, label)| **label == Some(true)).map(|(&pair, _)| pair).collect();
    let judged = features
        .dot(&weights)
        .into_iter()
        .zip(labels)
        .map(|(score, label)| if label.is_some() { score } else { f32::MIN });
    let threshold = best_threshold(pairs, &judged.collect::<Vec<_>>(), &wanted, -2.0..2.0);
    chosen(&task.open.pairs, &task.open.features.dot(&weights).to_vec(), threshold)
}

#[derive(Default)]
struct Tally {
    right: f64,
    accepted: f64,
    wanted: f64,
}

impl Tally {
    /// Only the left documents of `wanted` are judged: the others have matches that this split does not reveal.
    fn new(accepted: &[(u32, u32)], wanted: &[(u32, u32)]) -> Self {
        let judged = accepted.iter().filter(|pair| wanted.iter().any(|other| other.0 == pair.0));
        let right = judged.clone().filter(|pair| wanted.contains(pair)).count();
        Self { right: right as f64, accepted: judged.count() as f64, wanted: wanted.len() as f64 }
    }

    fn f(&self, beta: f64) -> f64 {
        (1.0 + beta * beta) * self.right / (beta * beta * self.wanted + self.accepted)
    }
}

pub fn report(selection: &Selection) -> Result<()> {
    println!("| Set | Decider | Precision | Recall | F1 | F2 |\n|---|---|---|---|---|---|");
    for set in splits::selected(selection) {
        let set = set?;
        if !set.one_to_one {
            continue;
        }
        let problem = |split| {
            let (corpus, pairs, test) = set.corpus(split)?;
            Ok(Problem {
                blend: Blend::learn(&corpus, &pairs, Side::Left, true, 0, Progress::silent()),
                corpus,
                pairs,
                test,
            })
        };
        let problems = set.splits.iter().map(problem).collect::<Result<Vec<_>>>()?;
        for (name, decide) in DECIDERS.iter().filter(|(name, _)| selection.wants(name)) {
            let all = problems.iter().map(|problem| Tally::new(&decide(problem), &problem.test)).fold(
                Tally::default(),
                |a, b| Tally {
                    right: a.right + b.right,
                    accepted: a.accepted + b.accepted,
                    wanted: a.wanted + b.wanted,
                },
            );
            let (precision, recall) = (all.right / all.accepted, all.right / all.wanted);
            println!(
                "| {} | {name} | {precision:.3} | {recall:.3} | {:.3} | {:.3} |",
                set.name,
                all.f(1.0),
                all.f(2.0)
            );
        }
    }
    Ok(())
}

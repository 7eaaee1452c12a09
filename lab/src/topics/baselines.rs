//! The rankers that the CST paper compares with, and text alone.

use anyhow::Result;
use crossmatch::Progress;
use crossmatch::math::{normalise, top_k};
use crossmatch::topics::Side;
use crossmatch::topics::corpus::{Corpus, Pairs};
use crossmatch::topics::fit::variational::{self, Form};
use crossmatch::topics::fit::{self, Fit, Problem};
use crossmatch::topics::rank::{Evidence, Query, Scores, Signal, Tally, Walk, network};
use ndarray::{Array1, Array2, s};

use super::ranking::{Outcome, Ranker};
use super::splits::{DataSet, Split};

const TOPICS: usize = 200;
const LDA_SWEEPS: usize = 20;
/// In the walks, each document is also joined to this many of the other side's most similar ones.
const SIMILAR: usize = 10;

pub const METHODS: &[Ranker] = &[
    ("text", |set, split| {
        let task = Task::new(set, split)?;
        Ok(task.measure(|_, scores| {
            (0..task.corpus.side(Side::Right).len() as u32)
                .map(|right| scores.raw(right)[Signal::Text as usize])
                .collect()
        }))
    }),
    ("LDA cosine", |set, split| Task::new(set, split)?.by_similarity(lda_vectors)),
    ("random walk with LDA", |set, split| {
        Task::new(set, split)?.by_walk(|corpus, pairs| Ok(lda_vectors(corpus, pairs)))
    }),
    ("RTM", |set, split| Task::new(set, split)?.by_match_term()),
    ("random walk with CST", |set, split| {
        Task::new(set, split)?.by_walk(|corpus, pairs| Ok(fit::cst_vectors(corpus, pairs, 0)?))
    }),
];

fn with_rows(fit: Fit, scale: impl Fn(&mut [f32])) -> Array2<f32> {
    let mut vectors = fit.document_topics.as_standard_layout().into_owned();
    vectors.rows_mut().into_iter().for_each(|row| scale(row.into_slice().expect("rows are contiguous")));
    vectors
}

/// Each document's LDA topics at unit length. LDA takes no notice of the matches.
pub fn lda_vectors(corpus: &Corpus, pairs: &Pairs) -> Array2<f32> {
    let counts = Problem::new(corpus, pairs).0.counts;
    with_rows(fit::lda(counts, TOPICS, LDA_SWEEPS, 0, Progress::silent()), normalise)
}

struct Task {
    corpus: Corpus,
    pairs: Pairs,
    test: Vec<(u32, u32)>,
    one_to_one: bool,
}

impl Task {
    fn new(set: &DataSet, split: &Split) -> Result<Self> {
        let (corpus, pairs, test) = set.corpus(split)?;
        Ok(Self { corpus, pairs, test, one_to_one: set.one_to_one })
    }

    /// `score` gives a query's score for every right document.
    fn measure(&self, score: impl Fn(usize, &Scores) -> Vec<f32>) -> Outcome {
        let corpus = &self.corpus;
        let evidence = Evidence::new(corpus, &self.pairs, Side::Left, self.one_to_one);
        let mut scores = Scores::new(corpus);
        let mut test = self.test.clone();
        test.sort_unstable();
        test.dedup();
        let outcome = |matches: &[(u32, u32)]| {
            let query = matches[0].0;
            evidence.measure(
                corpus,
                &Query::of_document(corpus, Side::Left, query),
                |signal| signal == Signal::Text,
                &mut scores,
            );
            let ranked = top_k(
                (0..).zip(score(query as usize, &scores)).filter(|&(right, _)| scores.is_open(right)),
                usize::MAX,
            );
            let hits = (1..).zip(ranked).filter(|&(_, (right, _))| matches.contains(&(query, right)));
            (hits.map(|(rank, _)| rank).collect(), matches.len())
        };
        test.chunk_by(|a, b| a.0 == b.0).map(outcome).collect()
    }

    fn first_right(&self) -> usize {
        self.corpus.position(Side::Right, 0)
    }

    fn by_similarity(&self, vectors: fn(&Corpus, &Pairs) -> Array2<f32>) -> Result<Outcome> {
        let vectors = vectors(&self.corpus, &self.pairs);
        Ok(self.measure(|query, _| vectors.slice(s![self.first_right().., ..]).dot(&vectors.row(query)).to_vec()))
    }

    /// The Relational Topic Model ranks by its own probability of a match.
    fn by_match_term(&self) -> Result<Outcome> {
        let problem = Problem::new(&self.corpus, &self.pairs).0;
        let fitted = variational::fit(&problem, Form::Relational, TOPICS, 0, Progress::silent());
        let gamma: Array1<f32> = fitted.gamma.iter().map(|&gamma| gamma as f32).collect();
        let means = with_rows(fitted.fit, |counts| {
            let length = counts.iter().sum::<f32>().max(1.0);
            counts.iter_mut().for_each(|count| *count /= length);
        });
        Ok(self
            .measure(|query, _| means.slice(s![self.first_right().., ..]).dot(&(&means.row(query) * &gamma)).to_vec()))
    }

    /// A walk over the links, the known matches, and edges to similar documents that together weigh as one more.
    fn by_walk(&self, vectors: fn(&Corpus, &Pairs) -> Result<Array2<f32>>) -> Result<Outcome> {
        let vectors = vectors(&self.corpus, &self.pairs)?;
        let (lefts, first_right) = (self.corpus.side(Side::Left).len(), self.first_right());
        let similarities = vectors.slice(s![..lefts, ..]).dot(&vectors.slice(s![first_right.., ..]).t());
        let mut edges = network(&self.corpus, &self.pairs);
        for (table, from, to) in
            [(similarities.view(), 0, first_right as u32), (similarities.t(), first_right as u32, 0)]
        {
            for (document, row) in (from..).zip(table.rows()) {
                let nearest = top_k(
                    (to..)
                        .zip(row.iter().copied())
                        .filter(|&(other, similarity)| other != document && similarity > 0.0),
                    SIMILAR,
                );
                let total: f32 = nearest.iter().map(|near| near.1).sum();
                edges.extend(nearest.into_iter().map(|(other, similarity)| (document, other, similarity / total)));
            }
        }
        let walk = Walk::new(self.corpus.document_count(), edges);
        Ok(self.measure(|query, _| {
            let mut chances = vec![0.0; self.corpus.document_count()];
            walk.from(query, 0.0, &mut Tally::new(chances.len()), |node, chance| chances[node] += chance);
            chances.split_off(first_right)
        }))
    }
}

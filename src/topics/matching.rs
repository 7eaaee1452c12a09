//! Ranks matches by the chosen method, for one query or for every document.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::by_topics::TopicVectors;
use super::corpus::{Corpus, Pairs, Side};
use super::decide::Decision;
use super::fit::{self, Problem};
use super::options::{Method, TopicInput, TopicOptions};
use super::rank::{Blend, Evidence, LEAST_KNOWN, Query, Scores};
use crate::text::SparseRows;
use crate::{Progress, Result};

/// A right document that is related to a left one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Match {
    /// The left document.
    pub left_id: String,
    /// The right document.
    pub right_id: String,
    /// From 1, among the matches of this left document.
    pub rank: usize,
    /// Higher is better. It orders one document's matches, and is not a probability.
    pub score: f32,
    /// In one-to-one mode: whether these two are taken to be a pair.
    pub accepted: Option<bool>,
}

/// The best matches of every left document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Matches {
    /// In the order of the left table's rows, and best first within each.
    pub matches: Vec<Match>,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// The `top` matches of each left document, known pairs left out. It fits topics only if the method ranks by them.
pub fn match_documents(input: TopicInput, options: &TopicOptions, top: usize, progress: Progress) -> Result<Matches> {
    let mut notes = Vec::new();
    let (corpus, _, pairs) = input.read(options, &mut notes, progress.part(0.0, 0.1))?;
    let topics = options.topic_count(&corpus)?;
    let mut ranking = Ranking::new(pairs, options)?;
    ranking.learn(&corpus, &[Side::Left], progress.part(0.1, 0.3));
    notes.extend(ranking.note());
    let shares = match ranking.method {
        Method::Blend => SparseRows::new(0),
        _ => ranking.fit(&Problem::new(&corpus, &ranking.pairs).0, topics, progress.part(0.3, 0.7))?.shares(),
    };
    let matches = Matcher::new(ranking).match_all(&corpus, &shares, top, progress.part(0.7, 1.0))?;
    Ok(Matches { matches, notes })
}

/// Everything that ranking has learned or been told.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Ranking {
    pub method: Method,
    pub one_to_one: bool,
    pub seed: u32,
    pub pairs: Pairs,
    /// For queries from each side.
    pub blends: [Blend; 2],
}

impl Ranking {
    pub fn new(pairs: Pairs, options: &TopicOptions) -> Result<Self> {
        Ok(Self {
            method: options.method.unwrap_or_default(),
            one_to_one: options.one_to_one.unwrap_or_default(),
            seed: options.seed()?,
            pairs,
            blends: [Blend::Text, Blend::Text],
        })
    }

    pub fn learn(&mut self, corpus: &Corpus, sides: &[Side], progress: Progress) {
        // The one-to-one decider takes its candidates from the blend, whatever the method.
        if self.method == Method::Blend || self.one_to_one {
            for (step, &side) in sides.iter().enumerate() {
                let progress = progress.part(step as f32 / sides.len() as f32, (step + 1) as f32 / sides.len() as f32);
                self.blends[side] =
                    Blend::learn(corpus, &self.pairs, side, self.one_to_one, self.seed.into(), progress);
            }
        }
        if corpus.is_single() {
            self.blends[Side::Right] = self.blends[Side::Left].clone();
        }
    }

    pub fn fit(&self, problem: &Problem, topics: usize, progress: Progress) -> Result<fit::Fit> {
        problem.check_size(topics)?;
        Ok(match self.method {
            Method::CstVem => {
                fit::variational::fit(problem, fit::variational::Form::CrossSource, topics, self.seed.into(), progress)
                    .fit
            }
            _ => fit::cst(problem, topics, self.seed.into(), progress),
        })
    }

    pub fn note(&self) -> Option<String> {
        let count = self.pairs.known.len();
        (self.method == Method::Blend && (1..LEAST_KNOWN).contains(&count)).then(|| {
            format!("Matches are ranked by their text. Learning starts at {LEAST_KNOWN} known matches; so far there are {count}.")
        })
    }
}

/// A ranking with its indexes, each built on first use.
pub(super) struct Matcher {
    pub(super) ranking: Ranking,
    evidence: [OnceLock<Evidence>; 2],
    topic_vectors: OnceLock<TopicVectors>,
}

impl Matcher {
    pub(super) fn new(ranking: Ranking) -> Self {
        Self { ranking, evidence: Default::default(), topic_vectors: OnceLock::new() }
    }

    pub(super) fn evidence(&self, corpus: &Corpus, from: Side) -> &Evidence {
        self.evidence[from].get_or_init(|| Evidence::new(corpus, &self.ranking.pairs, from, self.ranking.one_to_one))
    }

    fn topic_vectors(&self, corpus: &Corpus, shares: &SparseRows) -> &TopicVectors {
        self.topic_vectors.get_or_init(|| TopicVectors::new(corpus, &self.ranking.pairs, shares))
    }

    /// The best `top` candidates for a query. `text_topics` are the roots of new text's topic shares.
    pub(super) fn rank(
        &self,
        corpus: &Corpus,
        shares: &SparseRows,
        request: Request,
        scores: &mut Scores,
    ) -> Vec<(u32, f32)> {
        let Request { from, query, text_topics, top } = request;
        let evidence = self.evidence(corpus, from);
        if self.ranking.method == Method::Blend {
            return self.ranking.blends[from].rank(corpus, evidence, query, top, scores);
        }
        self.topic_vectors(corpus, shares).rank(corpus, evidence, query, text_topics, top)
    }

    pub(super) fn match_all(
        &self,
        corpus: &Corpus,
        shares: &SparseRows,
        top: usize,
        progress: Progress,
    ) -> Result<Vec<Match>> {
        let [left, right] = Side::BOTH.map(|side| corpus.side(side));
        let &Ranking { method, one_to_one, seed, ref pairs, ref blends } = &self.ranking;
        let decision = one_to_one
            .then(|| Decision::new(corpus, pairs, &blends[Side::Left], seed.into(), progress.part(0.0, 0.7)))
            .transpose()?;
        let progress = progress.part(if decision.is_some() { 0.7 } else { 0.0 }, 1.0);
        let evidence = self.evidence(corpus, Side::Left);
        // In order of content, neighbouring queries read many of the same postings.
        let mut queries: Vec<u32> = (0..left.len() as u32).collect();
        queries.retain(|&query| decision.is_none() || evidence.partners.columns(query as usize).is_empty());

        let matches_of = |index: usize, mut ranked: Vec<(u32, f32)>| {
            let document = queries[index];
            if let Some(decision) = decision.as_ref().filter(|_| method == Method::Blend) {
                decision.reorder(document, &mut ranked);
            }
            let describe = |(rank, (candidate, score)): (usize, (u32, f32))| Match {
                left_id: left.id(document).to_owned(),
                right_id: right.id(candidate).to_owned(),
                rank,
                score,
                accepted: decision.as_ref().map(|decision| decision.accepted[document as usize] == Some(candidate)),
            };
            (1..).zip(ranked).take(top).map(describe).collect::<Vec<_>>()
        };
        let matches = match method {
            Method::Blend => blends[Side::Left]
                .rank_each(corpus, evidence, &queries, top, progress, |at, best, _| matches_of(at, best)),
            _ => self.topic_vectors(corpus, shares).rank_each(corpus, evidence, &queries, top, progress, matches_of),
        };
        let mut by_row: Vec<_> = queries.iter().map(|&query| left.rows[query as usize]).zip(matches).collect();
        by_row.sort_unstable_by_key(|&(row, _)| row);
        Ok(by_row.into_iter().flat_map(|(_, matches)| matches).collect())
    }
}

pub(super) struct Request<'a> {
    pub from: Side,
    pub query: &'a Query,
    pub text_topics: &'a [f32],
    pub top: usize,
}

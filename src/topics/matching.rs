//! Ranks matches by the chosen method, for one query or for every document.

use std::sync::OnceLock;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::corpus::{Corpus, Pairs, Side};
use super::decide::{self, FactorGraph, Task};
use super::fit::{self, Problem};
use super::options::{Method, TopicInput, TopicOptions};
use super::rank::{Blend, Evidence, LEAST_KNOWN, Query, Scores};
use crate::math::{dot, top_k};
use crate::text::SparseRows;
use crate::{Progress, Result, parallel};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Match {
    pub left_id: String,
    pub right_id: String,
    /// From 1, among the matches of this left document.
    pub rank: usize,
    /// Higher is better. It orders one document's matches, and is not a probability.
    pub score: f32,
    /// In one-to-one mode: whether these two are taken to be a pair.
    pub accepted: Option<bool>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Matches {
    pub matches: Vec<Match>,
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
    topic_vectors: OnceLock<Array2<f32>>,
}

/// Queries between two reports of progress.
const BATCH: usize = 256;

impl Matcher {
    pub(super) fn new(ranking: Ranking) -> Self {
        Self { ranking, evidence: Default::default(), topic_vectors: OnceLock::new() }
    }

    pub(super) fn evidence(&self, corpus: &Corpus, from: Side) -> &Evidence {
        self.evidence[from].get_or_init(|| Evidence::new(corpus, &self.ranking.pairs, from, self.ranking.one_to_one))
    }

    /// A document's row of [`fit::similarity_vectors`].
    fn topic_vector(&self, corpus: &Corpus, shares: &SparseRows, side: Side, document: u32) -> &[f32] {
        let vectors =
            self.topic_vectors.get_or_init(|| fit::similarity_vectors(&self.ranking.pairs.by_position(corpus), shares));
        vectors.row(corpus.position(side, document)).to_slice().expect("rows are contiguous")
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
        evidence.measure(corpus, query, |_| false, scores);
        let topics = query.document.map_or(text_topics, |document| self.topic_vector(corpus, shares, from, document));
        let candidates = (0..corpus.side(from.other()).len() as u32).filter(|&candidate| scores.is_open(candidate));
        let similarity =
            |candidate| (candidate, dot(topics, self.topic_vector(corpus, shares, from.other(), candidate)));
        top_k(candidates.map(similarity).filter(|&(_, similarity)| similarity > 0.0), top)
    }

    pub(super) fn match_all(
        &self,
        corpus: &Corpus,
        shares: &SparseRows,
        top: usize,
        progress: Progress,
    ) -> Result<Vec<Match>> {
        let [left, right] = Side::BOTH.map(|side| corpus.side(side));
        let decision = self
            .ranking
            .one_to_one
            .then(|| Decision::new(corpus, &self.ranking, progress.part(0.0, 0.7)))
            .transpose()?;
        let progress = progress.part(if decision.is_some() { 0.7 } else { 0.0 }, 1.0);
        let partners = &self.evidence(corpus, Side::Left).partners;
        let mut queries = left.in_given_order();
        queries.retain(|&query| decision.is_none() || partners.columns(query as usize).is_empty());

        let matches_of = |scores: &mut Scores, index: usize| {
            let document = queries[index];
            let query = Query::of_document(corpus, Side::Left, document);
            let request = Request { from: Side::Left, query: &query, text_topics: &[], top };
            let mut ranked = self.rank(corpus, shares, request, scores);
            if let Some(decision) = decision.as_ref().filter(|_| self.ranking.method == Method::Blend) {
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
        let mut matches = Vec::new();
        for first in (0..queries.len()).step_by(BATCH) {
            progress.report("Ranking matches", first as f32 / queries.len() as f32);
            let batch = first..queries.len().min(first + BATCH);
            matches.extend(
                parallel::map_with(batch, || Scores::new(corpus, Side::Left), matches_of).into_iter().flatten(),
            );
        }
        Ok(matches)
    }
}

pub(super) struct Request<'a> {
    pub from: Side,
    pub query: &'a Query,
    pub text_topics: &'a [f32],
    pub top: usize,
}

/// The one-to-one decider's verdicts, for each left document.
struct Decision {
    /// The log-odds of its candidates. Empty where there were too few known matches to learn from.
    log_odds: SparseRows,
    accepted: Vec<Option<u32>>,
}

impl Decision {
    fn new(corpus: &Corpus, ranking: &Ranking, progress: Progress) -> Result<Self> {
        let [left, right] = Side::BOTH.map(|side| corpus.side(side));
        let blend = &ranking.blends[Side::Left];
        let (pairs, scores, judged) = if *blend == Blend::Text {
            let evidence = Evidence::new(corpus, &ranking.pairs, Side::Left, true);
            let best = |scores: &mut Scores, document: usize| {
                let query = Query::of_document(corpus, Side::Left, document as u32);
                let best =
                    blend.rank(corpus, &evidence, &query, 1, scores).pop().filter(|_| !evidence.has_matches(&query));
                best.map(|(candidate, score)| ((document as u32, candidate), score))
            };
            let best = parallel::map_with(0..left.len(), || Scores::new(corpus, Side::Left), best);
            let (pairs, scores): (Vec<_>, Vec<_>) = best.into_iter().flatten().unzip();
            (pairs, scores, 0)
        } else {
            let seed = ranking.seed.into();
            let topics = |pairs: &Pairs| fit::cst_vectors(corpus, pairs, seed);
            let task = Task::new(corpus, &ranking.pairs, blend, Some(&topics), seed, progress.part(0.0, 0.8))?;
            let links = [&left.links, &right.links];
            let log_odds =
                FactorGraph::learn(&task.examples, links, progress.part(0.8, 1.0)).log_odds(&task.open, links);
            (task.open.pairs, log_odds, usize::MAX)
        };
        let mut accepted = vec![None; left.len()];
        decide::accept(&pairs, &scores, 0.0)
            .into_iter()
            .for_each(|index| accepted[pairs[index].0 as usize] = Some(pairs[index].1));
        let entries = pairs.iter().zip(scores).take(judged).map(|(&(left, right), log_odds)| (left, right, log_odds));
        Ok(Self { log_odds: SparseRows::from_entries(left.len(), right.len(), entries), accepted })
    }

    /// Puts the candidates that the decider has judged first, scored by their log-odds, and the others below them.
    fn reorder(&self, document: u32, ranked: &mut Vec<(u32, f32)>) {
        let judged = top_k(self.log_odds.row(document as usize), usize::MAX);
        let Some(&(_, lowest)) = judged.last() else { return };
        ranked.retain(|(candidate, _)| judged.iter().all(|entry| entry.0 != *candidate));
        let shift = ranked.first().map_or(0.0, |best| lowest - 1.0 - best.1);
        *ranked =
            judged.into_iter().chain(ranked.iter().map(|&(candidate, score)| (candidate, score + shift))).collect();
    }
}

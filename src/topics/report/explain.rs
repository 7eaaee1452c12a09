//! The matches of one query, each with its reasons.

use serde::{Deserialize, Serialize};

use super::cards::{mark, name_key};
use super::{DocumentCard, TopicShare};
use crate::Result;
use crate::math::top_k;
use crate::topics::corpus::{Corpus, Side, is_boilerplate};
use crate::topics::fit::word_weight;
use crate::topics::matching::Request;
use crate::topics::model::{Documents, TopicModel};
use crate::topics::options::Method;
use crate::topics::rank::{Query, Scores, Signal};

const DEFAULT_TOP: usize = 10;
const SHARED_TOPICS: usize = 3;
/// How many words are marked for each of the reasons that a word can have.
const MARKED_TERMS: usize = 5;
/// Words that count for less than this in a fit are too common to mark.
const COMMON_WEIGHT: f32 = 0.7;
/// The known and the rejected matches that are listed.
const SETTLED: usize = 50;

/// Which matches of a query to give.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", default)]
pub struct MatchOptions {
    /// The side that the query is from, `left` by default. Matches come from the other.
    pub side: Option<Side>,
    /// The default is 10.
    pub top: Option<usize>,
}

/// One query's matches, with their reasons.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ExplainedMatches {
    /// The document that was named, or the new text.
    pub query: DocumentCard,
    /// The query's main topics.
    pub topics: Vec<TopicShare>,
    /// Best first, without the known and the rejected ones.
    pub matches: Vec<ExplainedMatch>,
    /// The query's known matches, and its rejected ones: the first 50 of each.
    pub known: Vec<DocumentCard>,
    /// The matches that the user has rejected.
    pub rejected: Vec<DocumentCard>,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// A match, and what speaks for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ExplainedMatch {
    /// One of the two ids is empty if the query is new text.
    pub left_id: String,
    /// The right document.
    pub right_id: String,
    /// From 1.
    pub rank: usize,
    /// Higher is better. It orders one query's matches, and is not a probability.
    pub score: f32,
    /// These add up to the score, largest first. A method that ranks by topics alone has none.
    pub signals: Vec<SignalShare>,
    /// The topics that the two have in common. A share is the geometric mean of theirs.
    pub topics: Vec<TopicShare>,
    /// Both documents, with the words that tell for this match marked.
    pub document: DocumentCard,
    /// The query, marked in the same way.
    pub query: DocumentCard,
}

/// One reason's part in a score.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SignalShare {
    /// The reason.
    pub signal: Signal,
    /// What it added. It is negative where the candidate is below average on it.
    pub contribution: f32,
}

/// The document that has this id, or else the only one that has this name.
fn named(corpus: &Corpus, side: Side, name: &str) -> Option<u32> {
    let collection = corpus.side(side);
    collection.find(name).or_else(|| {
        let wanted = Some(name_key(name)).filter(|wanted| !wanted.is_empty())?;
        let holders = (0..)
            .zip(&collection.documents)
            .filter(|(_, document)| [&document.title, &document.id].map(|name| name_key(name)).contains(&wanted));
        if let [(only, _)] = holders.take(2).collect::<Vec<_>>()[..] { Some(only) } else { None }
    })
}

impl TopicModel {
    /// `query` is a document's id or title, or else new text.
    pub fn matches(&self, query: &str, options: &MatchOptions) -> Result<ExplainedMatches> {
        let Documents { corpus, shares } = self.documents()?;
        let (text, from) = (query, options.side.unwrap_or_default());
        let shares_of = |side: Side, document: u32| {
            let mut dense = vec![0.0; shares.width()];
            shares.add_row_to(corpus.position(side, document), 1.0, &mut dense);
            dense
        };
        let (query, query_shares) = match named(corpus, from, text) {
            Some(document) => (Query::of_document(corpus, from, document), shares_of(from, document)),
            None => (Query::of_text(corpus, text), self.lexicon.infer(text, from)),
        };
        let query_card = |marked: &[u32]| match query.document {
            Some(document) => DocumentCard::new(corpus, from, document, marked),
            None => DocumentCard { side: from, text: mark(corpus, text, marked), ..Default::default() },
        };
        let roots: Vec<f32> = query_shares.iter().map(|share| share.sqrt()).collect();
        let mut scores = Scores::new(corpus);
        let request = Request { from, query: &query, text_topics: &roots, top: options.top.unwrap_or(DEFAULT_TOP) };
        let ranked = self.matcher.rank(corpus, shares, request, &mut scores);

        let (ranking, evidence) = (&self.matcher.ranking, self.matcher.evidence(corpus, from));
        let explain = |(rank, (candidate, score)): (usize, (u32, f32))| {
            let common: Vec<f32> = shares_of(from.other(), candidate)
                .iter()
                .zip(&roots)
                .map(|(share, root)| share.sqrt() * root)
                .collect();
            let topics = self.largest_subjects(&common, SHARED_TOPICS);
            let terms: Vec<_> = corpus.side(from.other()).vectors.row(candidate as usize).collect();
            let shared = strongest(corpus, &query.terms, &terms);
            let document_marks = [
                shared.clone(),
                strongest(corpus, &scores.translation, &terms),
                self.topic_words(corpus, &topics, from.other(), &terms),
            ];
            let card = query_card(&[shared, self.topic_words(corpus, &topics, from, &query.terms)].concat());
            let mut signals = Vec::new();
            if ranking.method == Method::Blend {
                let contributions = ranking.blends[from].contributions(evidence, &query, &scores, candidate);
                let used = top_k((0..).zip(contributions).filter(|&(_, contribution)| contribution != 0.0), usize::MAX);
                signals.extend(
                    used.into_iter().map(|(signal, contribution)| SignalShare {
                        signal: Signal::ALL[signal as usize],
                        contribution,
                    }),
                );
            }
            let document = DocumentCard::new(corpus, from.other(), candidate, &document_marks.concat());
            let (left_id, right_id) = from.order(card.id.clone(), document.id.clone());
            ExplainedMatch { left_id, right_id, rank, score, signals, topics, document, query: card }
        };
        let [known, rejected] = [&evidence.partners, &evidence.rejected].map(|settled| {
            let documents =
                query.document.iter().flat_map(|&document| settled.columns(document as usize)).take(SETTLED);
            documents.map(|&document| DocumentCard::new(corpus, from.other(), document, &[])).collect()
        });
        let note = match (&ranked[..], &query.terms[..]) {
            ([], []) => Some("None of these words is in the documents. Try other words, or a longer description."),
            ([], _) => Some("No other document has anything in common with this."),
            _ => None,
        };
        Ok(ExplainedMatches {
            query: query_card(&[]),
            topics: self.largest_subjects(&query_shares, SHARED_TOPICS),
            matches: (1..).zip(ranked).map(explain).collect(),
            known,
            rejected,
            notes: note.map(str::to_owned).into_iter().collect(),
        })
    }

    /// The terms of a document that most belong to the first of `topics`.
    fn topic_words(&self, corpus: &Corpus, topics: &[TopicShare], side: Side, terms: &[(u32, f32)]) -> Vec<u32> {
        let counts = &self.lexicon.counts[if corpus.is_single() { Side::Left } else { side }];
        let belonging = |&(term, weight): &(u32, f32)| {
            let word = self.lexicon.stems.id(corpus.terms.stems.word(term))? as usize;
            let (_, count) =
                counts.row(word).find(|&(topic, _)| topics.first().is_some_and(|first| first.id == topic as usize))?;
            let share = count / counts.values(word).iter().sum::<f32>();
            (share > 0.4).then_some((term, weight * share))
        };
        top_k(terms.iter().filter_map(belonging), MARKED_TERMS).into_iter().map(|(term, _)| term).collect()
    }
}

/// The terms that add most to the dot product of two ascending vectors.
fn strongest(corpus: &Corpus, a: &[(u32, f32)], b: &[(u32, f32)]) -> Vec<u32> {
    let product =
        |&(term, weight): &(u32, f32)| Some((term, weight * b[b.binary_search_by_key(&term, |entry| entry.0).ok()?].1));
    let is_telling =
        |term: u32| word_weight(corpus, term) > COMMON_WEIGHT && !is_boilerplate(corpus.terms.stems.word(term));
    let telling = a.iter().filter_map(product).filter(|&(term, _)| is_telling(term));
    top_k(telling, MARKED_TERMS).into_iter().map(|(term, _)| term).collect()
}

//! What speaks for each candidate, given a query and the known matches.

use serde::{Deserialize, Serialize};

use super::ridge::Ridge;
use super::{Scores, Walk};
use crate::math::{normalise, top_k};
use crate::text::SparseRows;
use crate::topics::corpus::{Corpus, Pairs, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Signal {
    /// The cosine of the two texts.
    Text,
    /// The query's title is found in the candidate.
    QueryTitle,
    /// The candidate's title is found in the query.
    CandidateTitle,
    /// The cosine after the query is carried into the other side's vocabulary, by ridge regression.
    Translation,
    /// The query resembles the documents that are matched with the candidate.
    Neighbours,
    /// The candidate resembles the query's own known matches.
    KnownMatches,
    /// The candidate has many known matches.
    Popularity,
    /// The candidate has no known match, which counts where documents tend to have only one.
    Unclaimed,
    /// A random walk from the query, over links and known matches, reaches the candidate.
    Walk,
    /// Documents that the two link to are matched with each other.
    CommonNeighbours,
    /// The query's matches, and those of documents like it, tend to be in the candidate's group.
    Group,
    /// The candidate links to the matches of documents like the query.
    LinkedPrecedent,
}

pub(crate) const SIGNALS: usize = Signal::ALL.len();

impl Signal {
    pub const ALL: [Self; 12] = [
        Self::Text,
        Self::QueryTitle,
        Self::CandidateTitle,
        Self::Translation,
        Self::Neighbours,
        Self::KnownMatches,
        Self::Popularity,
        Self::Unclaimed,
        Self::Walk,
        Self::CommonNeighbours,
        Self::Group,
        Self::LinkedPrecedent,
    ];
}

/// Sums of documents keep only their weightiest terms, which bounds the work for a query.
const PROFILE_TERMS: usize = 100;
/// How much of the rejected documents' words is taken off a query (Rocchio's feedback).
const REJECTION_WEIGHT: f32 = 0.5;

/// A document to find matches for: one of the corpus, or new text.
pub struct Query {
    pub terms: Vec<(u32, f32)>,
    pub document: Option<u32>,
}

impl Query {
    pub fn of_document(corpus: &Corpus, side: Side, document: u32) -> Self {
        Self { terms: corpus.side(side).vectors.row(document as usize).collect(), document: Some(document) }
    }

    pub fn of_text(corpus: &Corpus, text: &str) -> Self {
        Self { terms: corpus.terms.vector(text), document: None }
    }
}

/// The known matches, indexed for queries from one side.
pub struct Evidence {
    pub from: Side,
    /// For each document of `from`, its known matches and its rejected ones.
    pub(crate) partners: SparseRows,
    pub(crate) rejected: SparseRows,
    /// 1 for each document of the other side that may be offered at all, else 0.
    open: Vec<f32>,
    ridge: Ridge,
    /// For each document of `from`, the sum of its partners' vectors.
    profiles: SparseRows,
    /// For each term, the candidates whose partners have it.
    partner_postings: SparseRows,
    popularity: Vec<f32>,
    walk: Walk,
    /// For each candidate, 1 / sqrt(its linked documents that have a match).
    neighbour_scales: Vec<f32>,
    /// The share of all known matches that falls on each group.
    group_shares: Vec<f32>,
}

impl Evidence {
    /// With `one_to_one`, a document that has a known match is not offered to any other.
    pub fn new(corpus: &Corpus, pairs: &Pairs, from: Side, one_to_one: bool) -> Self {
        let (own, other) = (corpus.side(from), corpus.side(from.other()));
        let partners = Pairs::partners(corpus, &pairs.known, from);
        let match_counts = partners.column_counts();
        let is_open = |candidate| other.has_text(candidate) && !(one_to_one && match_counts[candidate as usize] > 0);
        let matched = (0..own.len() as u32).filter(|&document| !partners.columns(document as usize).is_empty());
        let neighbour_scale = |candidate| {
            let matched = other.links.columns(candidate).iter().filter(|&&linked| match_counts[linked as usize] > 0);
            (matched.count().max(1) as f32).sqrt().recip()
        };
        let mut group_shares = vec![0.0; other.group_count];
        let each = (partners.entry_count() as f32).recip();
        partners.entries().for_each(|(_, partner, _)| group_shares[other.groups[partner as usize] as usize] += each);
        Self {
            from,
            open: (0..other.len() as u32).map(|candidate| f32::from(is_open(candidate))).collect(),
            ridge: Ridge::new(&own.vectors, matched.collect()),
            profiles: profiles(&partners, &other.vectors),
            partner_postings: profiles(&partners.transposed(), &own.vectors).transposed(),
            popularity: match_counts.iter().map(|&count| libm::log1pf(count as f32)).collect(),
            walk: Walk::new(corpus.document_count(), network(corpus, pairs)),
            neighbour_scales: (0..other.len()).map(neighbour_scale).collect(),
            rejected: Pairs::partners(corpus, &pairs.rejected, from),
            group_shares,
            partners,
        }
    }

    pub fn has_matches(&self, query: &Query) -> bool {
        query.document.is_some_and(|document| !self.partners.columns(document as usize).is_empty())
    }

    /// Fills `scores` with the signals that `wanted` accepts, for every candidate. The others are zero.
    pub fn measure(&self, corpus: &Corpus, query: &Query, wanted: impl Fn(Signal) -> bool, scores: &mut Scores) {
        let (own, other) = (corpus.side(self.from), corpus.side(self.from.other()));
        let [postings, title_postings] = other.postings();
        scores.reset(&self.open);
        if query.terms.is_empty() {
            return scores.open.fill(0.0);
        }
        let document = query.document.map(|document| document as usize);
        if let Some(document) = document {
            let settled = self.partners.columns(document).iter().chain(self.rejected.columns(document));
            let itself = corpus.is_single().then_some(document);
            settled
                .map(|&candidate| candidate as usize)
                .chain(itself)
                .for_each(|candidate| scores.open[candidate] = 0.0);
        }
        let row_of = |rows: &SparseRows| document.map_or(Vec::new(), |document| rows.row(document).collect());
        let through_neighbours = [Signal::Translation, Signal::Group, Signal::LinkedPrecedent];
        let neighbours = match through_neighbours.into_iter().any(&wanted) {
            true => self.ridge.solve(&own.vectors, &query.terms, &mut scores.terms),
            false => Vec::new(),
        };
        scores.translation = sum_of_rows(&self.profiles, neighbours.iter().copied(), &mut scores.terms);
        let rejected = sum_of_rows(&other.vectors, row_of(&self.rejected), &mut scores.terms);
        let vote = |&(neighbour, weight): &(u32, f32)| {
            self.partners.row(neighbour as usize).map(move |(partner, _)| (partner, weight))
        };
        let votes: Vec<(u32, f32)> = neighbours.iter().flat_map(vote).collect();

        for (signal, values) in Signal::ALL.into_iter().zip(&mut scores.values).filter(|(signal, _)| wanted(*signal)) {
            let mut search = |postings: &SparseRows, terms: &[(u32, f32)], scale: f32| {
                terms.iter().for_each(|&(term, weight)| postings.add_row_to(term as usize, scale * weight, values));
            };
            match signal {
                Signal::Text => {
                    search(postings, &query.terms, 1.0);
                    // Only the words that brought the rejected documents up are weakened, so no score turns negative.
                    search(postings, &overlap(&query.terms, &rejected), -REJECTION_WEIGHT);
                }
                Signal::QueryTitle => search(postings, &row_of(&own.titles), 1.0),
                Signal::CandidateTitle => search(title_postings, &query.terms, 1.0),
                Signal::Translation => search(postings, &scores.translation, 1.0),
                Signal::Neighbours => search(&self.partner_postings, &query.terms, 1.0),
                Signal::KnownMatches => search(postings, &row_of(&self.profiles), 1.0),
                Signal::LinkedPrecedent => {
                    search(&other.links, &votes, 1.0);
                    values.iter_mut().zip(&self.neighbour_scales).for_each(|(value, scale)| *value *= scale);
                }
                Signal::Popularity => values.copy_from_slice(&self.popularity),
                Signal::Unclaimed => values
                    .iter_mut()
                    .zip(&self.popularity)
                    .for_each(|(value, &popularity)| *value = f32::from(popularity == 0.0)),
                Signal::Walk => query.document.into_iter().for_each(|start| self.walk_from(corpus, start, values)),
                Signal::CommonNeighbours => {
                    for (linked, _) in row_of(&own.links) {
                        search(&other.links, &self.partners.row(linked as usize).collect::<Vec<_>>(), 1.0);
                    }
                    values.iter_mut().zip(&self.neighbour_scales).for_each(|(value, scale)| *value *= scale);
                }
                Signal::Group => group_lift(&other.groups, &self.group_shares, &votes, values),
            }
        }
        scores.standardise(wanted);
    }

    fn walk_from(&self, corpus: &Corpus, start: u32, values: &mut [f32]) {
        let (first, count) = (corpus.position(self.from.other(), 0), values.len() as f32);
        self.walk.from(corpus.position(self.from, start), |node, chance| {
            if let Some(value) = node.checked_sub(first).and_then(|candidate| values.get_mut(candidate)) {
                *value += chance;
            }
        });
        values.iter_mut().filter(|value| **value > 0.0).for_each(|value| *value = libm::log1pf(*value * count));
    }
}

/// The links within each collection and the known matches between them, by position, both ways.
pub fn network(corpus: &Corpus, pairs: &Pairs) -> Vec<(u32, u32, f32)> {
    let links = corpus.sides().iter().flat_map(|&side| {
        let first = corpus.position(side, 0) as u32;
        corpus.side(side).links.entries().map(move |(a, b, weight)| (first + a, first + b, weight))
    });
    links.chain(pairs.by_position(corpus).entries()).collect()
}

/// How much likelier than usual each candidate's group is among the voted-for documents, as a log.
fn group_lift(groups: &[u32], usual_shares: &[f32], votes: &[(u32, f32)], values: &mut [f32]) {
    // The weight of the belief that the group does not matter, in votes.
    const DOUBT: f32 = 0.5;
    let mut tallies = vec![0.0; usual_shares.len()];
    votes.iter().for_each(|&(document, vote)| tallies[groups[document as usize] as usize] += vote.max(0.0));
    let total: f32 = tallies.iter().sum();
    let floor = 0.1 / usual_shares.len() as f32;
    for (tally, usual) in tallies.iter_mut().zip(usual_shares) {
        *tally = libm::logf((*tally / (usual + floor) + DOUBT) / (total + DOUBT));
    }
    values.iter_mut().zip(groups).for_each(|(value, &group)| *value = tallies[group as usize]);
}

fn profiles(partners: &SparseRows, vectors: &SparseRows) -> SparseRows {
    let mut scratch = vec![0.0; vectors.width()];
    let mut profiles = SparseRows::new(vectors.width());
    (0..partners.row_count()).for_each(|row| profiles.push(sum_of_rows(vectors, partners.row(row), &mut scratch)));
    profiles
}

/// The weightiest terms of a weighted sum of rows, at unit length, ascending. `scratch` is all zeros, and is left so.
fn sum_of_rows(
    rows: &SparseRows,
    weights: impl IntoIterator<Item = (u32, f32)>,
    scratch: &mut [f32],
) -> Vec<(u32, f32)> {
    let mut touched = Vec::new();
    for (row, weight) in weights {
        touched.extend(rows.columns(row as usize).iter().filter(|&&term| scratch[term as usize] == 0.0));
        rows.add_row_to(row as usize, weight, scratch);
    }
    let sums = touched.into_iter().map(|term: u32| (term, std::mem::take(&mut scratch[term as usize])));
    let mut kept = top_k(sums.filter(|&(_, sum)| sum > 0.0), PROFILE_TERMS);
    kept.sort_unstable_by_key(|&(term, _)| term);
    let (terms, mut sums): (Vec<u32>, Vec<f32>) = kept.into_iter().unzip();
    normalise(&mut sums);
    terms.into_iter().zip(sums).collect()
}

/// The terms of both ascending vectors, each with its smaller weight.
fn overlap(a: &[(u32, f32)], b: &[(u32, f32)]) -> Vec<(u32, f32)> {
    let in_b = |term| b.binary_search_by_key(&term, |entry| entry.0).ok().map(|at| b[at].1);
    a.iter().filter_map(|&(term, weight)| Some((term, weight.min(in_b(term)?)))).collect()
}

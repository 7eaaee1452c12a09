//! The known matches, indexed so that a query's signals can be measured.

use super::ridge::Ridge;
use super::signals::Field;
use super::{Query, SIGNALS, Scores, Signal, Tally, Walk};
use crate::math::{normalise, top_k};
use crate::text::SparseRows;
use crate::topics::corpus::{Corpus, Pairs, Side};

/// Sums of documents keep only their weightiest terms, which bounds the work for a query.
const PROFILE_TERMS: usize = 100;
/// How much of the rejected documents' words is taken off a query (Rocchio's feedback).
const REJECTION_WEIGHT: f32 = 0.5;

/// For each signal, the vector whose dot product with a candidate's row of [`Signal::field`] is that signal.
pub(super) type Probe = [Vec<(u32, f32)>; SIGNALS];

/// How a probe is cut short where there are too many documents to look at them all.
pub(super) struct Shortcuts<'a> {
    /// The matched documents nearest to the query, found beforehand.
    pub nearest: &'a [(u32, f32)],
    /// The walk passes on no less than this along an edge.
    pub least_step: f32,
}

/// The known matches, indexed for queries from one side.
pub struct Evidence {
    pub from: Side,
    /// For each document of `from`, its known matches and its rejected ones.
    pub(crate) partners: SparseRows,
    pub(crate) rejected: SparseRows,
    /// 1 for each document of the other side that may be offered at all, else 0.
    pub(super) open: Vec<f32>,
    pub(super) ridge: Ridge,
    /// For each document of `from`, the sum of its partners' vectors.
    profiles: SparseRows,
    walk: Walk,
    /// The share of all known matches that falls on each group.
    group_shares: Vec<f32>,
    /// The postings of the fields from [`Field::PartnerText`] on. The corpus has those of the first two.
    postings: [SparseRows; 5],
}

impl Evidence {
    /// With `one_to_one`, a document that has a known match is not offered to any other.
    pub fn new(corpus: &Corpus, pairs: &Pairs, from: Side, one_to_one: bool) -> Self {
        let (own, other) = (corpus.side(from), corpus.side(from.other()));
        let partners = Pairs::partners(corpus, &pairs.known, from);
        let match_counts = partners.column_counts();
        let is_open = |candidate| other.has_text(candidate) && !(one_to_one && match_counts[candidate as usize] > 0);
        let matched = (0..own.len() as u32).filter(|&document| !partners.columns(document as usize).is_empty());
        let mut group_shares = vec![0.0; other.group_count];
        let each = (partners.entry_count() as f32).recip();
        partners.entries().for_each(|(_, partner, _)| group_shares[other.groups[partner as usize] as usize] += each);

        // Links run both ways, so they are their own postings. Each counts for less among many that have a match.
        let link_scales: Vec<f32> = (0..other.len())
            .map(|candidate| other.links.columns(candidate).iter().filter(|&&to| match_counts[to as usize] > 0).count())
            .map(|matched| (matched.max(1) as f32).sqrt().recip())
            .collect();
        let mut links = other.links.clone();
        links.map_values(|candidate, _| link_scales[candidate as usize]);
        let single_entries = |width: usize, entry: &dyn Fn(usize) -> (u32, f32)| {
            let mut rows = SparseRows::new(width);
            (0..other.len()).for_each(|candidate| rows.push([entry(candidate)]));
            rows.transposed()
        };
        let standing = |candidate: usize| match match_counts[candidate] {
            0 => (1, 1.0),
            count => (0, libm::log1pf(count as f32)),
        };
        Self {
            from,
            open: (0..other.len() as u32).map(|candidate| f32::from(is_open(candidate))).collect(),
            ridge: Ridge::new(&own.vectors, matched.collect()),
            profiles: profiles(&partners, &other.vectors),
            walk: Walk::new(corpus.document_count(), network(corpus, pairs)),
            rejected: Pairs::partners(corpus, &pairs.rejected, from),
            postings: [
                profiles(&partners.transposed(), &own.vectors).transposed(),
                links,
                single_entries(other.len(), &|candidate| (candidate as u32, 1.0)),
                single_entries(other.group_count, &|candidate| (other.groups[candidate], 1.0)),
                single_entries(2, &standing),
            ],
            group_shares,
            partners,
        }
    }

    /// The documents of `from` that have no known match.
    pub(crate) fn unmatched(&self) -> Vec<u32> {
        (0..self.partners.row_count() as u32).filter(|&at| self.partners.columns(at as usize).is_empty()).collect()
    }

    pub fn has_matches(&self, query: &Query) -> bool {
        query.document.is_some_and(|document| !self.partners.columns(document as usize).is_empty())
    }

    /// The candidates that are not offered to this query, ascending: its known and rejected matches, and itself.
    fn settled(&self, corpus: &Corpus, query: &Query) -> Vec<u32> {
        let Some(document) = query.document else { return Vec::new() };
        let mut settled = [&self.partners, &self.rejected].map(|pairs| pairs.columns(document as usize)).concat();
        settled.extend(corpus.is_single().then_some(document));
        settled.sort_unstable();
        settled.dedup();
        settled
    }

    /// Whether a candidate may be offered to any query.
    pub(crate) fn is_open(&self, candidate: u32) -> bool {
        self.open[candidate as usize] > 0.0
    }

    /// Says whether a candidate may be offered to this query.
    pub(crate) fn offers(&self, corpus: &Corpus, query: &Query) -> impl Fn(u32) -> bool + use<'_> {
        let (settled, has_text) = (self.settled(corpus, query), !query.terms.is_empty());
        move |candidate| has_text && self.is_open(candidate) && settled.binary_search(&candidate).is_err()
    }

    /// Those of the query's settled candidates that are open to other queries.
    pub(crate) fn withheld(&self, corpus: &Corpus, query: &Query) -> Vec<u32> {
        self.settled(corpus, query).into_iter().filter(|&candidate| self.is_open(candidate)).collect()
    }

    /// For each column of a field, the candidates that have it.
    pub(super) fn postings<'a>(&'a self, corpus: &'a Corpus, field: Field) -> &'a SparseRows {
        match (field as usize).checked_sub(Field::PartnerText as usize) {
            Some(own) => &self.postings[own],
            None => &corpus.side(self.from.other()).postings()[field as usize],
        }
    }

    /// Fills `scores` with the signals that `wanted` accepts, for every candidate. The others are zero.
    pub fn measure(&self, corpus: &Corpus, query: &Query, wanted: impl Fn(Signal) -> bool, scores: &mut Scores) {
        let wanted = Signal::ALL.map(wanted);
        scores.reset(&self.open, wanted);
        if query.terms.is_empty() {
            return scores.open.fill(0.0);
        }
        self.settled(corpus, query).into_iter().for_each(|candidate| scores.open[candidate as usize] = 0.0);
        let mut probe = self.probe(corpus, query, wanted, None, &mut scores.scratch);
        for signal in Signal::ALL.into_iter().filter(|&signal| wanted[signal as usize]) {
            let (postings, values) = (self.postings(corpus, signal.field()), &mut scores.values[signal as usize]);
            probe[signal as usize].iter().for_each(|&(at, weight)| postings.add_row_to(at as usize, weight, values));
        }
        scores.translation = std::mem::take(&mut probe[Signal::Translation as usize]);
        scores.standardise();
    }

    /// The vectors of the signals that are not `wanted` may be left empty.
    pub(super) fn probe(
        &self,
        corpus: &Corpus,
        query: &Query,
        wanted: [bool; SIGNALS],
        shortcuts: Option<Shortcuts>,
        scratch: &mut Scratch,
    ) -> Probe {
        let (own, other) = (corpus.side(self.from), corpus.side(self.from.other()));
        let Scratch { tally, arrivals, terms } = scratch;
        let row_of = |rows: &SparseRows| query.document.map_or(Vec::new(), |row| rows.row(row as usize).collect());
        let through_neighbours = [Signal::Translation, Signal::Group, Signal::LinkedPrecedent];
        let neighbours = match &shortcuts {
            _ if !through_neighbours.iter().any(|&signal| wanted[signal as usize]) => Vec::new(),
            Some(shortcuts) => Ridge::solve(&own.vectors, shortcuts.nearest, terms),
            None => Ridge::solve(&own.vectors, &self.ridge.nearest(&query.terms), terms),
        };
        let votes = || {
            neighbours.iter().flat_map(|&(neighbour, weight)| {
                self.partners.columns(neighbour as usize).iter().map(move |&partner| (partner, weight))
            })
        };
        Signal::ALL.map(|signal| match signal {
            Signal::Translation => sum_of_rows(&self.profiles, neighbours.iter().copied(), tally),
            _ if !wanted[signal as usize] => Vec::new(),
            Signal::Text => weakened(&query.terms, &sum_of_rows(&other.vectors, row_of(&self.rejected), tally)),
            Signal::QueryTitle => row_of(&own.titles),
            Signal::CandidateTitle | Signal::Neighbours => query.terms.clone(),
            Signal::KnownMatches => row_of(&self.profiles),
            Signal::Popularity => vec![(0, 1.0)],
            Signal::Unclaimed => vec![(1, 1.0)],
            Signal::LinkedPrecedent => {
                votes().for_each(|(partner, vote)| tally.add(partner, vote));
                tally.take()
            }
            Signal::CommonNeighbours => {
                let linked = row_of(&own.links).into_iter();
                linked.flat_map(|(to, _)| self.partners.row(to as usize)).for_each(|(to, one)| tally.add(to, one));
                tally.take()
            }
            Signal::Group => {
                votes().for_each(|(partner, vote)| tally.add(other.groups[partner as usize], vote.max(0.0)));
                group_lifts(tally.take(), &self.group_shares)
            }
            Signal::Walk => {
                let Some(start) = query.document else { return Vec::new() };
                let (first, count) = (corpus.position(self.from.other(), 0), other.len());
                let least_step = shortcuts.as_ref().map_or(0.0, |shortcuts| shortcuts.least_step);
                self.walk.from(corpus.position(self.from, start), least_step, arrivals, |node, chance| {
                    if (first..first + count).contains(&node) {
                        tally.add((node - first) as u32, chance);
                    }
                });
                tally.take().into_iter().map(|(to, chance)| (to, libm::log1pf(chance * count as f32))).collect()
            }
        })
    }
}

/// Working memory for making probes. It is all zeros between two of them.
pub(super) struct Scratch {
    tally: Tally,
    arrivals: Tally,
    terms: Vec<f32>,
}

impl Scratch {
    pub fn new(corpus: &Corpus) -> Self {
        let (terms, documents) = (corpus.terms.len(), corpus.document_count());
        Self { tally: Tally::new(terms.max(documents)), arrivals: Tally::new(documents), terms: vec![0.0; terms] }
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

/// How much likelier than usual each group with votes is, as a log, over a group with none.
fn group_lifts(mut votes: Vec<(u32, f32)>, usual_shares: &[f32]) -> Vec<(u32, f32)> {
    // The weight of the belief that the group does not matter, in votes.
    const DOUBT: f32 = 0.5;
    let floor = 0.1 / usual_shares.len() as f32;
    for (group, votes) in &mut votes {
        *votes = libm::log1pf(*votes / (usual_shares[*group as usize] + floor) / DOUBT);
    }
    votes
}

fn profiles(partners: &SparseRows, vectors: &SparseRows) -> SparseRows {
    let (mut tally, mut profiles) = (Tally::new(vectors.width()), SparseRows::new(vectors.width()));
    (0..partners.row_count()).for_each(|row| profiles.push(sum_of_rows(vectors, partners.row(row), &mut tally)));
    profiles
}

/// The weightiest terms of a weighted sum of rows, at unit length, ascending.
#[inline(never)]
fn sum_of_rows(rows: &SparseRows, weights: impl IntoIterator<Item = (u32, f32)>, tally: &mut Tally) -> Vec<(u32, f32)> {
    for (row, weight) in weights {
        rows.row(row as usize).for_each(|(term, value)| tally.add(term, weight * value));
    }
    let mut kept = tally.take();
    kept.retain(|&(_, sum)| sum > 0.0);
    if kept.len() > PROFILE_TERMS {
        kept = top_k(kept, PROFILE_TERMS);
    }
    kept.sort_unstable_by_key(|&(term, _)| term);
    let (terms, mut sums): (Vec<u32>, Vec<f32>) = kept.into_iter().unzip();
    normalise(&mut sums);
    terms.into_iter().zip(sums).collect()
}

/// Weakens only the words that brought the `rejected` documents up, so that no score turns negative.
fn weakened(query: &[(u32, f32)], rejected: &[(u32, f32)]) -> Vec<(u32, f32)> {
    let in_rejected = |term| rejected.binary_search_by_key(&term, |entry| entry.0).map_or(0.0, |at| rejected[at].1);
    query.iter().map(|&(term, weight)| (term, weight - REJECTION_WEIGHT * weight.min(in_rejected(term)))).collect()
}

//! Ranks many queries against many candidates, at a cost for each query that does not grow with their number.
//!
//! With all fields side by side, a blended score is one dot product, and the nearest-neighbour index finds the
//! candidates that lead on it. Only those are scored. Standardising a signal needs its mean and variance over all
//! candidates: the mean and each column's own part of the variance come exactly from totals, and the part that is
//! due to pairs of columns is estimated from the shortlist and a fixed sample.

use std::ops::Range;

use super::evidence::{Probe, Scratch, Shortcuts};
use super::ridge::NEAREST;
use super::signals::{FIELDS, Field};
use super::{Blend, Evidence, Query, SIGNALS, Scores, Signal};
use crate::text::{Index, SparseRows};
use crate::topics::corpus::Corpus;
use crate::{Progress, parallel};

/// Below these numbers, scoring every pair is about as quick.
const LEAST_QUERIES: usize = 1000;
const LEAST_CANDIDATES: usize = 4000;
const MOST_RANKED: usize = 100;
/// Queries between two reports of progress, and between two calls of the index.
const BATCH: usize = 2048;
/// The postings that one search reads.
pub(crate) const BUDGET: usize = 10_000;
/// A query with more settled candidates than this is scored in full, or they would fill its shortlist.
pub(crate) const MOST_WITHHELD: usize = 20;
const SAMPLE: usize = 96;
const LEAST_STEP: f32 = 2e-4;
/// The most signals that are measured against one field.
const LANES: usize = 4;

/// Whether it pays to look for the `top` candidates of each query through an index.
pub(crate) fn is_worth_an_index(queries: usize, candidates: usize, top: usize) -> bool {
    queries > LEAST_QUERIES && candidates > LEAST_CANDIDATES && top <= MOST_RANKED
}

/// How many candidates to take from the index for a ranking of `top`.
pub(crate) fn shortlist_length(top: usize) -> usize {
    2 * top + MOST_WITHHELD
}

/// Gives `rank` the documents a batch at a time, each batch with its first place among them.
pub(crate) fn in_batches<T>(
    documents: &[u32],
    is_indexed: bool,
    progress: Progress,
    rank: impl Fn(usize, &[u32]) -> Vec<T>,
) -> Vec<T> {
    let mut results = Vec::with_capacity(documents.len());
    for batch in documents.chunks(if is_indexed { BATCH } else { BATCH / 8 }) {
        progress.report("Ranking matches", results.len() as f32 / documents.len() as f32);
        results.extend(rank(results.len(), batch));
    }
    results
}

/// The open candidates, with the fields that the blend uses side by side.
pub(super) struct Pool<'a> {
    corpus: &'a Corpus,
    evidence: &'a Evidence,
    blend: &'a Blend,
    /// Each column is divided by the root of its mean square, so that the index can compare the columns of all fields.
    rows: SparseRows,
    fields: [Range<u32>; FIELDS],
    columns: Vec<Column>,
    open_count: f32,
    sample: Vec<u32>,
    /// For each column, the places in `sample` of the candidates that have it.
    sample_postings: SparseRows,
}

#[derive(Clone, Copy)]
struct Column {
    /// What its values were divided by.
    scale: f32,
    /// Of the divided values. The sum of their squares is their count.
    sum: f32,
    count: f32,
}

pub(super) struct Indexes<'a> {
    candidates: Index<'a>,
    matched: Index<'a>,
}

pub(super) struct Shortlist {
    /// In the pool's columns and units.
    probe: Probe,
    /// Best first.
    leaders: Vec<(u32, f32)>,
    /// Whether the index read every posting of the query.
    is_complete: bool,
}

/// For each column of the pool, its weight in each signal of its field. All zeros between two queries.
pub(super) struct Lanes(Vec<[f32; LANES]>);

fn lane(signal: Signal) -> usize {
    Signal::ALL[..signal as usize].iter().filter(|earlier| earlier.field() == signal.field()).count()
}

impl<'a> Pool<'a> {
    pub fn new(corpus: &'a Corpus, evidence: &'a Evidence, blend: &'a Blend) -> Self {
        let weighs = |signal: &Signal| [false, true].iter().any(|&kind| blend.weights(kind)[*signal as usize] > 0.0);
        let (mut postings, mut columns) = (SparseRows::new(evidence.open.len()), Vec::new());
        let fields = Field::ALL.map(|field| {
            let (first, all) = (columns.len() as u32, evidence.postings(corpus, field));
            let is_used = Signal::ALL.into_iter().filter(weighs).any(|signal| signal.field() == field);
            for column in (0..all.row_count()).filter(|_| is_used) {
                let open = all.row(column).filter(|&(candidate, _)| evidence.is_open(candidate));
                let [count, sum, squares] = open.clone().fold([0.0f64; 3], |[count, sum, squares], (_, value)| {
                    [count + 1.0, sum + f64::from(value), squares + f64::from(value * value)]
                });
                let scale = (squares / count).sqrt().max(1e-12) as f32;
                columns.push(Column { scale, sum: sum as f32 / scale, count: count as f32 });
                postings.push(open.map(|(candidate, value)| (candidate, value / scale)));
            }
            first..columns.len() as u32
        });
        let open: Vec<u32> = (0..evidence.open.len() as u32).filter(|&at| evidence.is_open(at)).collect();
        let sample: Vec<u32> = open.iter().copied().step_by(open.len().div_ceil(SAMPLE).max(1)).collect();
        let (rows, open_count) = (postings.transposed(), open.len().max(1) as f32);
        let mut sampled = SparseRows::new(rows.width());
        sample.iter().for_each(|&candidate| sampled.push(rows.row(candidate as usize)));
        Self {
            corpus,
            evidence,
            blend,
            rows,
            fields,
            columns,
            open_count,
            sample,
            sample_postings: sampled.transposed(),
        }
    }

    pub fn indexes(&self) -> Indexes<'_> {
        Indexes { candidates: Index::new(&self.rows), matched: Index::new(&self.evidence.ridge.rows) }
    }

    pub fn lanes(&self) -> Lanes {
        Lanes(vec![[0.0; LANES]; self.columns.len()])
    }

    pub fn shortlists(&self, indexes: &Indexes, queries: &[Query], top: usize) -> Vec<Shortlist> {
        let Self { corpus, evidence, blend, .. } = *self;
        let mut texts = SparseRows::new(corpus.terms.len());
        // Ranking by text alone does not look at the nearest matched documents.
        let needs_nearest = *blend != Blend::Text;
        queries.iter().for_each(|query| texts.push(query.terms.iter().copied().filter(|_| needs_nearest)));
        // These only lend their matches' words, so it matters little if a few are missed.
        let nearest = indexes.matched.nearest(&texts, NEAREST, BUDGET / 2, Progress::silent());

        let prepare = |scratch: &mut Scratch, at: usize| {
            let (weights, nearest) = (blend.weights(evidence.has_matches(&queries[at])), &nearest[at]);
            let shortcuts = Shortcuts { nearest: &evidence.ridge.documents(nearest), least_step: LEAST_STEP };
            let wanted = weights.map(|weight| weight > 0.0);
            let mut probe = evidence.probe(corpus, &queries[at], wanted, Some(shortcuts), scratch);
            let mut blended = Vec::new();
            for (signal, vector) in Signal::ALL.into_iter().zip(&mut probe) {
                vector.retain(|_| wanted[signal as usize]);
                for (column, weight) in vector.iter_mut() {
                    *column += self.fields[signal.field() as usize].start;
                    *weight *= self.columns[*column as usize].scale;
                }
                let scale = weights[signal as usize] * if needs_nearest { self.rough_scale(vector) } else { 1.0 };
                let scaled = vector.iter().map(|&(column, weight)| (column, scale * weight));
                blended.extend(scaled.filter(|&(_, weight)| weight > 0.0));
            }
            (probe, blended)
        };
        let prepared = parallel::map_with(0..queries.len(), || Scratch::new(corpus), prepare);
        let mut blended = SparseRows::new(self.columns.len());
        let probes: Vec<Probe> = prepared
            .into_iter()
            .map(|(probe, mut entries)| {
                blended.push_unsorted(&mut entries);
                probe
            })
            .collect();
        // The index gives plain cosines in their final order, so they need no more room than the withheld take.
        let length = if needs_nearest { shortlist_length(top) } else { top + MOST_WITHHELD };
        let leaders = indexes.candidates.nearest(&blended, length, BUDGET, Progress::silent());
        let shortlist = |(at, (probe, leaders))| {
            let postings: f32 = blended.columns(at).iter().map(|&column| self.columns[column as usize].count).sum();
            Shortlist { probe, leaders, is_complete: postings <= BUDGET as f32 }
        };
        probes.into_iter().zip(leaders).enumerate().map(shortlist).collect()
    }

    /// Over all open candidates: the sum of a signal, and the sum of the squares of its terms.
    fn totals(&self, vector: &[(u32, f32)]) -> [f32; 2] {
        vector.iter().fold([0.0; 2], |[sum, squares], &(column, weight)| {
            let column = self.columns[column as usize];
            [sum + weight * column.sum, squares + weight * weight * column.count]
        })
    }

    /// 1 / the deviation that a signal would have if its columns were independent.
    fn rough_scale(&self, vector: &[(u32, f32)]) -> f32 {
        let variance = |&(column, weight): &(u32, f32)| {
            let Column { sum, count, .. } = self.columns[column as usize];
            weight * weight * (count / self.open_count - (sum / self.open_count).powi(2))
        };
        let variance: f32 = vector.iter().map(variance).sum();
        if variance > 1e-12 { variance.sqrt().recip() } else { 0.0 }
    }

    /// For each field and lane: a candidate's signal, and the sum of the squares of its terms.
    fn measure(&self, candidate: u32, lanes: &Lanes) -> [[[f32; LANES]; 2]; FIELDS] {
        let (mut columns, mut values) = (self.rows.columns(candidate as usize), self.rows.values(candidate as usize));
        self.fields.each_ref().map(|field| {
            let (mut sums, mut squares, mut length) = ([0.0; LANES], [0.0; LANES], 0);
            for (&column, &value) in columns.iter().zip(values).take_while(|(column, _)| **column < field.end) {
                let terms = lanes.0[column as usize].map(|weight| weight * value);
                sums = std::array::from_fn(|lane| sums[lane] + terms[lane]);
                squares = std::array::from_fn(|lane| squares[lane] + terms[lane] * terms[lane]);
                length += 1;
            }
            (columns, values) = (&columns[length..], &values[length..]);
            [sums, squares]
        })
    }

    /// Over these `places` of the sample: the part of a signal's square that is due to pairs of columns.
    fn cross_terms(&self, vector: &[(u32, f32)], places: &[usize]) -> f32 {
        let mut totals = [[0.0f32; 2]; SAMPLE];
        for &(column, weight) in vector {
            for (place, value) in self.sample_postings.row(column as usize) {
                let ([sum, squares], term) = (&mut totals[place as usize], weight * value);
                (*sum, *squares) = (*sum + term, *squares + term * term);
            }
        }
        places.iter().map(|&place| totals[place]).map(|[sum, squares]| sum * sum - squares).sum()
    }

    /// Fills `scores` for the shortlisted candidates alone. False if the shortlist will not do for this query.
    pub fn score(&self, query: &Query, list: &Shortlist, top: usize, lanes: &mut Lanes, scores: &mut Scores) -> bool {
        let withheld = self.evidence.withheld(self.corpus, query);
        let is_offered = self.evidence.offers(self.corpus, query);
        let mut chosen: Vec<u32> = list.leaders.iter().map(|leader| leader.0).filter(|&at| is_offered(at)).collect();
        if withheld.len() > MOST_WITHHELD || (chosen.len() < top && !list.is_complete && !query.terms.is_empty()) {
            return false;
        }
        // Plain cosines are not standardised, so the index has already put them in their final order.
        let is_standardised = *self.blend != Blend::Text;
        chosen.truncate(if is_standardised { usize::MAX } else { top });
        chosen.sort_unstable();
        let places = Signal::ALL.map(|signal| (signal.field() as usize, lane(signal)));
        for (vector, (_, lane)) in list.probe.iter().zip(places) {
            vector.iter().for_each(|&(column, weight)| lanes.0[column as usize][lane] = weight);
        }
        let signals_of = |candidate: u32| {
            let measured = self.measure(candidate, lanes);
            places.map(|(field, lane)| measured[field].map(|part| part[lane]))
        };
        let measured: Vec<[[f32; 2]; SIGNALS]> = chosen.iter().map(|&candidate| signals_of(candidate)).collect();
        scores.reset_to(&chosen, |slot, signal| measured[slot][signal][0]);
        if is_standardised {
            let mut totals = list.probe.each_ref().map(|vector| self.totals(vector));
            for signals in withheld.iter().map(|&candidate| signals_of(candidate)) {
                for ([sum, squares], [value, own_squares]) in totals.iter_mut().zip(signals) {
                    (*sum, *squares) = (*sum - value, *squares - own_squares);
                }
            }
            let count = (self.open_count - withheld.len() as f32).max(1.0);
            for signals in measured {
                for ([_, squares], [value, own_squares]) in totals.iter_mut().zip(signals) {
                    *squares += value * value - own_squares;
                }
            }
            let is_other = |candidate: &u32| is_offered(*candidate) && chosen.binary_search(candidate).is_err();
            let others: Vec<usize> = (0..self.sample.len()).filter(|&at| is_other(&self.sample[at])).collect();
            let each = (count - chosen.len() as f32) / others.len().max(1) as f32;
            for ([_, squares], vector) in totals.iter_mut().zip(&list.probe) {
                *squares += each * self.cross_terms(vector, &others);
            }
            scores.set_moments(totals.map(|totals| totals.map(|total| total / count)));
        }
        list.probe.iter().flatten().for_each(|&(column, _)| lanes.0[column as usize] = [0.0; LANES]);
        true
    }
}

//! Finds the pairs of records that are worth comparing, by TF-IDF cosine in the pruned index.

use super::chance::Chance;
use super::corpus::{Corpus, spread};
use super::lexicon::Kind;
use super::records::Records;
use crate::links::order::{falling, pair_key, sort_by_number};
use crate::text::{Index, SparseRows};
use crate::{Progress, parallel};

/// Postings that one record's search may read.
const BUDGET: usize = 2500;
const PROBES: usize = 1500;
const CHANCE_SAMPLE: usize = 500;
const MOST_SEEDS: usize = 300;
/// Up to this many records, seeds are searched by 3-grams too: small tables may share no whole word.
const FEW_RECORDS: usize = 2000;

/// A likely link, found before the columns are paired.
#[derive(Clone, Copy)]
pub struct Seed {
    /// Rows of the left and the right [`super::corpus::Side`].
    pub rows: [usize; 2],
    pub weight: f32,
}

pub struct Candidates {
    /// Ascending. The lower record comes first, so left comes before right.
    pub pairs: Vec<[u32; 2]>,
    /// For each pair.
    pub cosines: Vec<f32>,
    /// For each record, the cosines of its four nearest.
    pub nearest: Vec<[f32; 4]>,
    /// For each side: by cosine, and by matched share. Empty with one table.
    pub chance: [[Chance; 2]; 2],
    vectors: Vec<SparseRows>,
}

/// Unit vectors of whole tokens and, if `is_fuzzy`, of 3-grams and of the starts of neighbouring tokens.
/// Those pairs of starts stay rare in a large table, where every 3-gram is common.
fn vectors(corpus: &Corpus, records: &Records, which: &[usize], is_fuzzy: bool) -> SparseRows {
    let lexicon = &corpus.lexicon;
    let first_gram = lexicon.token_count() as u32;
    let first_pair = first_gram + lexicon.gram_count() as u32;
    let buckets = if is_fuzzy { (records.count() as u32 * 8).next_power_of_two() } else { 0 };
    let mut matrix = SparseRows::from_fn(which.len(), (first_pair + buckets) as usize, |at, entries| {
        let record = which[at] as u32;
        let weighted = || records.tokens(record).iter().copied().zip(records.weights(record).iter().copied());
        let heaviest = weighted().map(|(token, weight)| weight * records.rarity[token as usize]).fold(0.0, f32::max);
        let mut previous: Option<(u32, f32)> = None;
        for (token, weight) in weighted() {
            let value = weight * records.rarity[token as usize];
            if weight < 0.3 && value < 0.1 * heaviest {
                continue;
            }
            entries.push((token, value));
            if !is_fuzzy || lexicon.kind(token) == Kind::Amount {
                continue;
            }
            let grams = lexicon.grams(token);
            entries.extend(grams.iter().map(|&gram| (first_gram + gram, weight * corpus.gram_rarity[gram as usize])));
            if grams.len() >= 3 {
                // The second gram is the first three letters. Adding the hashes ignores the order of the two tokens.
                let start = (grams[1] + 1).wrapping_mul(0x9e37_79b1).rotate_left(15).wrapping_mul(0x85eb_ca6b) >> 4;
                if let Some((other, other_weight)) = previous.replace((start, weight)) {
                    entries.push((first_pair + ((start + other) & (buckets - 1)), 0.6 * weight.min(other_weight)));
                }
            }
        }
    });
    matrix.normalise_rows();
    matrix
}

/// The pairs that stand out most from their rivals, among a sample of the smaller table's records.
pub fn seeds(corpus: &Corpus, records: &Records) -> Vec<Seed> {
    let is_single = corpus.is_single();
    let asking = usize::from(!is_single && records.of_side(1).len() < records.of_side(0).len());
    let (askers, answerers) = (records.of_side(asking), records.of_side(if is_single { 0 } else { 1 - asking }));
    let probes: Vec<usize> = spread(askers.len(), PROBES).map(|at| askers.start + at).collect();
    let is_fuzzy = records.count() <= FEW_RECORDS;
    let indexed = vectors(corpus, records, &answerers.clone().collect::<Vec<_>>(), is_fuzzy);
    let found = Index::new(&indexed).nearest(&vectors(corpus, records, &probes, is_fuzzy), 5, 1000, Progress::silent());

    let mut ranked: Vec<(f32, [u32; 2])> = Vec::new();
    for (&probe, mut list) in probes.iter().zip(found) {
        list.retain(|&(other, _)| other as usize + answerers.start != probe);
        let cosine = |rank: usize| list.get(rank).map_or(0.0, |entry| entry.1);
        if let Some(&(other, best)) = list.first() {
            ranked.push((best - (cosine(1) + cosine(3)) / 4.0, [probe as u32, other + answerers.start as u32]));
        }
    }
    sort_by_number(&mut ranked, |seed| falling(seed.0));
    let mut is_taken = vec![false; records.count()];
    ranked.retain(|&(_, [_, other])| !std::mem::replace(&mut is_taken[other as usize], true));
    ranked.truncate((probes.len() / 3).clamp(5, MOST_SEEDS));
    let seed = |&(quality, [a, b]): &(f32, [u32; 2])| {
        let pair = [a.min(b), a.max(b)];
        Seed { rows: pair.map(|record| records.row(record)), weight: (quality / ranked[0].0).powi(3) }
    };
    ranked.iter().map(seed).collect()
}

impl Candidates {
    pub fn find(corpus: &Corpus, records: &Records, progress: Progress) -> Self {
        let sides = corpus.sides.len();
        let vectors =
            parallel::map(0..sides, |side| vectors(corpus, records, &Vec::from_iter(records.of_side(side)), true));
        // How many of its nearest a record of each side may keep.
        let quotas = [0, sides - 1].map(|side| {
            let (own, other) = (records.of_side(side).len(), records.of_side(sides - 1 - side).len());
            match () {
                () if corpus.is_single() => 16,
                () if own > 2 * other => 3,
                () if other > 2 * own => 12,
                () => 8,
            }
        });
        let indexes = parallel::map(0..sides, |side| Index::new(&vectors[sides - 1 - side]));
        let (mut lists, mut chance) = (Vec::with_capacity(records.count()), <[[Chance; 2]; 2]>::default());
        for (side, index) in indexes.into_iter().enumerate() {
            let (own, other) = (records.of_side(side), records.of_side(sides - 1 - side));
            let part =
                progress.part(own.start as f32 / records.count() as f32, own.end as f32 / records.count() as f32);
            let budget = if quotas[side] == 3 { BUDGET / 3 } else { BUDGET };
            let found = index.nearest(&vectors[side], quotas[side].max(4) + 1, budget, part);
            if !corpus.is_single() {
                let mut sample = SparseRows::new(vectors[side].width());
                spread(other.len(), CHANCE_SAMPLE).for_each(|row| sample.push(vectors[1 - side].row(row)));
                let within = index.nearest(&sample, 5, budget, Progress::silent());
                // A record's nearest in its own table is itself.
                let within = spread(other.len(), CHANCE_SAMPLE)
                    .zip(&within)
                    .map(|(row, list)| (other.start + row, list.get(1..).unwrap_or_default()));
                let across = spread(own.len(), 2 * CHANCE_SAMPLE).map(|row| (own.start + row, &found[row][..]));
                chance[side] = Chance::measure(corpus, records, other.start, [across.collect(), within.collect()]);
            }
            lists.extend(own.zip(found).map(|(record, mut list)| {
                list.iter_mut().for_each(|entry| entry.0 += other.start as u32);
                list.retain(|entry| entry.0 as usize != record);
                list
            }));
        }
        let nearest: Vec<[f32; 4]> = parallel::map(0..lists.len(), |record| {
            std::array::from_fn(|rank| lists[record].get(rank).map_or(0.0, |entry| entry.1))
        });

        let choose = |pairs: &mut Vec<_>, record: u32| {
            let quota = quotas[records.side_of(record)];
            for (rank, &(other, cosine)) in lists[record as usize].iter().take(quota).enumerate() {
                let [own_share, other_share] = [record, other].map(|end| cosine / nearest[end as usize][0].max(cosine));
                let is_wanted = match rank {
                    0 => quota > 3 || other_share > 0.45 || cosine > 0.4,
                    1 if quota > 3 && own_share > 0.4 => true,
                    _ => cosine > 0.2 && own_share > 0.55 && own_share + other_share > 1.1,
                };
                if is_wanted {
                    pairs.push(([record.min(other), record.max(other)], cosine));
                }
            }
        };
        let of_block = |(): &mut (), block: std::ops::Range<usize>| {
            let mut pairs = Vec::new();
            block.for_each(|record| choose(&mut pairs, record as u32));
            pairs
        };
        let mut pairs = parallel::map_blocks(lists.len(), 4096, || (), of_block).concat();
        parallel::join(|| drop(lists), || sort_by_number(&mut pairs, |pair| pair_key(pair.0)));
        pairs.dedup_by_key(|pair| pair.0);
        let (pairs, cosines) = pairs.into_iter().unzip();
        Self { pairs, cosines, nearest, chance, vectors }
    }

    /// The terms and values of a record's unit vector.
    pub fn vector(&self, records: &Records, record: u32) -> (&[u32], &[f32]) {
        let side = records.side_of(record);
        let row = record as usize - records.of_side(side).start;
        (self.vectors[side].columns(row), self.vectors[side].values(row))
    }
}

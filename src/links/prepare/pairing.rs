//! Proposes which columns answer to which, from how their values agree on likely links, their headers and their types.

use super::candidates::Seed;
use super::corpus::{Column, Corpus, spread};
use super::fields::{Field, Spec};
use crate::links::order::{falling, pair_key, sort_by_number};
use crate::text::{fold, words};

/// A left and a right group of columns.
type Groups = [Vec<usize>; 2];

/// How the cells of each left column compare with those of each right column.
#[derive(Clone, Copy, Default)]
struct Agreement {
    cosine: f32,
    /// The share of the left cell that is found in the right one, and the reverse.
    contained: [f32; 2],
    weight: f32,
}

/// The mean agreement of all pairs of columns over weighted pairs of sets of rows, by merging on shared 3-grams.
fn agreements(
    corpus: &Corpus,
    usable: &Groups,
    samples: impl Iterator<Item = ([Vec<usize>; 2], f32)>,
) -> Vec<Agreement> {
    let (lefts, width) = (usable[0].len(), usable[1].len());
    let mut totals = vec![Agreement::default(); lefts * width];
    let mut dots = vec![0.0; totals.len()];
    for (rows, weight) in samples {
        // The columns of both sides are numbered on from each other, the left ones first.
        let (mut norms, mut grams) = (vec![0.0f32; lefts + width], Vec::new());
        for (place, (side, column)) in
            (0..).zip((0..2).flat_map(|side| usable[side].iter().map(move |&column| (side, column))))
        {
            for &token in rows[side].iter().flat_map(|&row| corpus.side(side).cell(row, column)) {
                grams.extend(corpus.lexicon.grams(token).iter().map(|&gram| pair_key([gram, place])));
            }
        }
        grams.sort_unstable();
        grams.dedup();
        let place = |key: &u64| *key as u32 as usize;
        for users in grams.chunk_by(|a, b| a >> 32 == b >> 32) {
            let square = corpus.gram_rarity[(users[0] >> 32) as usize].powi(2);
            users.iter().for_each(|user| norms[place(user)] += square);
            let (left, right) = users.split_at(users.partition_point(|user| place(user) < lefts));
            left.iter().for_each(|a| right.iter().for_each(|b| dots[place(a) * width + place(b) - lefts] += square));
        }
        for (at, total) in totals.iter_mut().enumerate() {
            let (dot, left, right) = (std::mem::take(&mut dots[at]), norms[at / width], norms[lefts + at % width]);
            if left > 0.0 && right > 0.0 {
                total.cosine += weight * dot / (left * right).sqrt();
                total.contained = [total.contained[0] + weight * dot / left, total.contained[1] + weight * dot / right];
                total.weight += weight;
            }
        }
    }
    for total in &mut totals {
        let weight = total.weight.max(1e-6);
        (total.cosine, total.contained) = (total.cosine / weight, total.contained.map(|share| share / weight));
    }
    totals
}

fn header_similarity(a: &Column, b: &Column) -> f32 {
    let [a, b] = [a, b].map(|column| fold(&column.name));
    let [a, b]: [Vec<&str>; 2] = [&a, &b].map(|name| words(name).map(|word| &name[word]).collect());
    if a.concat() == b.concat() {
        return f32::from(!a.is_empty());
    }
    let is_like = |a: &str, b: &str| a == b || (a.len().min(b.len()) >= 3 && (a.contains(b) || b.contains(a)));
    0.7 * a.iter().filter(|a| b.iter().any(|b| is_like(a, b))).count() as f32 / a.len().max(b.len()) as f32
}

/// Each left row of a seed with the right row of another seed.
pub fn mismatched(corpus: &Corpus, seeds: &[Seed]) -> Vec<Seed> {
    let rows = corpus.side(1).row_count();
    let other = |at: usize, seed: &Seed| (seed.rows[1] + 1 + (at * 7919 + rows / 2) % (rows - 1)) % rows;
    let repeated = seeds.iter().cycle().take(if rows > 1 { seeds.len().max(40) } else { 0 });
    repeated.enumerate().map(|(at, seed)| Seed { rows: [seed.rows[0], other(at, seed)], weight: 1.0 }).collect()
}

pub fn propose(corpus: &Corpus, seeds: &[Seed]) -> Vec<Spec> {
    let usable: Groups = [0, 1].map(|side| corpus.side(side).usable_columns());
    if corpus.is_single() {
        return usable[0].iter().map(|&column| [vec![column], vec![column]]).collect();
    }
    let width = usable[1].len();
    let of_seeds = |seeds: &[Seed]| {
        agreements(corpus, &usable, seeds.iter().map(|seed| (seed.rows.map(|row| vec![row]), seed.weight)))
    };
    let (linked, unlinked) = (of_seeds(seeds), of_seeds(&mismatched(corpus, seeds)));
    let whole_columns = [0, 1].map(|side| spread(corpus.side(side).row_count(), 200).collect());
    let alphabets = agreements(corpus, &usable, std::iter::once((whole_columns, 1.0)));
    // Agreement that rests on a seed or two may be chance.
    let all_seeds: f32 = seeds.iter().map(|seed| seed.weight).sum();
    let support = |at: usize| linked[at].weight / (linked[at].weight + 0.02 * all_seeds).max(1e-6);
    let columns_at = |at: usize| [usable[0][at / width], usable[1][at % width]];

    let mut ranked = Vec::new();
    for at in 0..linked.len() {
        let [left, right] = [0, 1].map(|side| &corpus.side(side).columns[columns_at(at)[side]]);
        let mut lift = support(at) * (linked[at].cosine - unlinked[at].cosine);
        let header = header_similarity(left, right);
        if left.is_numeric && right.is_numeric && (header == 1.0 || linked.len() <= 400) {
            // Prices and coordinates agree by being close, not by sharing digits.
            lift = lift.max(Field::measure(corpus, columns_at(at).map(|column| vec![column]), seeds).lift - 0.15);
        }
        let is_same_type = left.value_type == right.value_type && left.is_numeric == right.is_numeric;
        let is_same_kind = is_same_type && !left.is_numeric && alphabets[at].cosine > 0.4;
        let score = lift + 0.2 * header + 0.1 * alphabets[at].cosine + 0.05 * f32::from(is_same_type);
        ranked.push((score, lift > 0.08 || header == 1.0 || (header > 0.5 && is_same_type) || is_same_kind, at));
    }
    sort_by_number(&mut ranked, |entry| falling(entry.0));

    let mut specs: Vec<Spec> = Vec::new();
    let is_paired = |specs: &[Spec], side: usize, column: usize| specs.iter().any(|spec| spec[side].contains(&column));
    for &(_, is_plausible, at) in &ranked {
        let [left, right] = columns_at(at);
        if specs.is_empty() || (is_plausible && !is_paired(&specs, 0, left) && !is_paired(&specs, 1, right)) {
            specs.push([vec![left], vec![right]]);
        }
    }

    // A column that is left over may be part of one on the other side, as a surname is of a full name.
    let gain = |at: usize, side: usize| support(at) * (linked[at].contained[side] - unlinked[at].contained[side]);
    let mut parts: Vec<(usize, usize)> = (0..linked.len()).flat_map(|at| [(at, 0), (at, 1)]).collect();
    parts.retain(|&(at, side)| gain(at, side).max(gain(at, 1 - side)) > 0.2);
    sort_by_number(&mut parts, |&(at, side)| falling(gain(at, side)));
    for (at, side) in parts {
        let (part, whole) = (columns_at(at)[side], columns_at(at)[1 - side]);
        if is_paired(&specs, side, part) {
            continue;
        }
        let lift = |spec: &Spec| Field::measure(corpus, spec.clone(), seeds).lift;
        let host = specs.iter().position(|spec| spec[1 - side].contains(&whole));
        let joined = host.map(|host| {
            let mut joined = specs[host].clone();
            joined[side].push(part);
            sort_by_number(&mut joined[side], |&column| column as u64);
            (host, joined)
        });
        match joined.filter(|(host, joined)| lift(joined) > lift(&specs[*host]) + 0.02) {
            Some((host, joined)) => specs[host] = joined,
            None => specs.push(columns_at(at).map(|column| vec![column])),
        }
    }
    specs
}

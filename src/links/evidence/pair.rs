//! The features of one pair of records on its own.
//!
//! What has a direction enters as (lower, higher), so nothing depends on which table is left.

use super::align::{Alignment, NEAR_CODE};
use super::cells::{Agreement, CellComparer, CellComparison, MATCHED};
use crate::links::prepare::chance::matched_share;
use crate::links::prepare::corpus::Corpus;
use crate::links::prepare::fields::Field;
use crate::links::prepare::lexicon::Kind;
use crate::links::prepare::records::Records;

pub const PAIR_FEATURES: usize = 77;

/// The leading features are broad measures of likeness, by which pairs are ranked against their rivals.
pub mod measure {
    /// Half the search cosine, half the coverage of each record by the other.
    pub const BASE: usize = 0;
    pub const COSINE: usize = 1;
    pub const FIELD_MEAN: usize = 2;
    pub const KEY: usize = 3;
    pub const MATCHED_SHARE: usize = 4;
    pub const COUNT: usize = 9;
}

/// Up to four tokens of each key cell that have no counterpart and are frequent enough to learn about.
pub type Strays = [Option<std::num::NonZeroU32>; 8];

/// Fills a row of features from left to right.
pub struct Writer<'a>(&'a mut [f32]);

impl<'a> Writer<'a> {
    pub fn new(row: &'a mut [f32]) -> Self {
        Self(row)
    }

    #[inline]
    pub fn put(&mut self, values: &[f32]) {
        self.0.split_off_mut(..values.len()).expect("the row has room for every feature").copy_from_slice(values);
    }

    pub fn put_unordered<const N: usize>(&mut self, [a, b]: [[f32; N]; 2]) {
        a.iter().zip(b).for_each(|(a, b)| self.put(&[a.min(b), a.max(b)]));
    }

    pub fn finish(self) {
        assert_eq!(self.0.len(), 0, "every feature is written");
    }
}

/// A weighted share that is `fallback` when nothing was weighed.
#[derive(Clone, Copy, Default)]
pub struct Share {
    part: f32,
    pub total: f32,
}

impl Share {
    pub fn add(&mut self, weight: f32, value: f32) {
        self.part += weight * value;
        self.total += weight;
    }

    pub fn or(self, fallback: f32) -> f32 {
        if self.total > 0.0 { self.part / self.total } else { fallback }
    }
}

/// What the whole records share, whatever the columns.
#[derive(Default)]
struct Overlap {
    /// For each record; the first is its coverage.
    directed: [[f32; 10]; 2],
    word_cosine: f32,
    sum: f32,
    rarest: f32,
    exclusive: f32,
    /// The rarity of the best equal, contained and one-edit-apart number or code.
    codes: [f32; 3],
}

pub struct PairComparer<'a> {
    corpus: &'a Corpus,
    records: &'a Records,
    fields: &'a [Field],
    cells: CellComparer<'a>,
    alignment: Alignment,
    compared: Vec<CellComparison>,
}

impl<'a> PairComparer<'a> {
    pub fn new(corpus: &'a Corpus, records: &'a Records, fields: &'a [Field]) -> Self {
        let cells = CellComparer::new(corpus, Some(&records.rarity));
        Self { corpus, records, fields, cells, alignment: Alignment::default(), compared: Vec::new() }
    }

    /// Asks for the memory that comparing these pairs will read. In a large job nearly all of it is far away, and
    /// requests that do not wait for each other arrive many at a time.
    pub fn fetch(&self, pairs: &[[u32; 2]]) {
        let (records, lexicon, table) = (self.records, &self.corpus.lexicon, self.corpus.side(1));
        // The pairs are in order of their first records, which are therefore at hand.
        let seconds = || pairs.iter().map(|pair| pair[1]);
        let mut sum =
            seconds().fold(0, |sum, record| sum ^ records.tokens(record)[0] ^ records.weights(record)[0].to_bits());
        let key = |record: u32| table.cell(records.row(record), self.fields[0].columns[1][0]);
        sum = seconds().fold(sum, |sum, record| sum ^ key(record).first().unwrap_or(&0));
        for record in seconds() {
            for &token in records.tokens(record) {
                sum ^= records.frequency(token) ^ records.rarity[token as usize].to_bits();
                sum ^= lexicon.grams(token)[0] ^ u32::from(lexicon.letters(token)[0]);
            }
        }
        std::hint::black_box(sum);
    }

    /// Writes the features to `row`, and adds each field's agreement to `levels`.
    pub fn compare(&mut self, pair: [u32; 2], cosine: f32, row: &mut [f32], levels: &mut Vec<Agreement>) -> Strays {
        let overlap = self.overlap(pair);
        let coverage = overlap.directed.map(|features| features[0]);
        let base = cosine / 2.0 + (coverage[0] + coverage[1]) / 4.0;
        let rows = pair.map(|record| self.records.row(record));
        let whole = (pair.map(|record| self.records.tokens(record)), &self.alignment);
        let key = self.cells.compare_knowing(&self.fields[0], rows, Some(whole));
        let (key_directed, key_order, strays) = self.key_details(pair, key.level == Agreement::Blank, coverage);
        self.compared.clear();
        self.compared.push(key);
        self.compared.extend(self.fields[1..].iter().map(|field| self.cells.compare(field, rows)));
        levels.extend(self.compared.iter().map(|cells| cells.level));
        let (field_mean, others_shared, field_features) = self.across_fields(base);

        let has_key = key.level != Agreement::Blank;
        let mut writer = Writer::new(row);
        writer.put(&[base, cosine, field_mean, if has_key { key.similarity } else { base }]);
        writer.put(&[matched_share(self.records, pair, &self.alignment), overlap.word_cosine]);
        writer.put(&[coverage[0].max(coverage[1]), overlap.codes[0].max(0.7 * overlap.codes[1]), others_shared]);
        writer.put(&[overlap.sum.ln_1p(), overlap.rarest, overlap.exclusive.ln_1p()]);
        writer.put(&overlap.codes);
        writer.put_unordered(overlap.directed);
        writer.put(&[f32::from(has_key), if has_key { key.cosine } else { cosine }, key.shared.ln_1p()]);
        writer.put(&[key.level == Agreement::Equal, key.numbers_conflict, key.codes_conflict].map(f32::from));
        writer.put(&key_order);
        writer.put_unordered(key_directed);
        writer.put(&field_features);
        writer.finish();
        strays
    }

    fn overlap(&mut self, pair: [u32; 2]) -> Overlap {
        let (records, lexicon) = (self.records, &self.corpus.lexicon);
        let tokens = pair.map(|record| records.tokens(record));
        self.alignment.align(lexicon, tokens);
        let mut overlap = Overlap::default();
        let (mut dot, mut norms) = (0.0, [0.0f32; 2]);
        for side in 0..2 {
            let [mut soft, mut exact, mut common, mut digits] = [Share::default(); 4];
            let [mut missing, mut largest, mut numbers, mut codes, mut rarest_code] = [0.0f32; 5];
            for (at, (&token, &weight)) in tokens[side].iter().zip(records.weights(pair[side])).enumerate() {
                let (score, kind) = (self.alignment.scores[side][at], lexicon.kind(token));
                let value = weight * records.rarity[token as usize];
                norms[side] += value * value;
                soft.add(value, score);
                exact.add(value, f32::from(score == 1.0));
                if records.is_on_both_sides(token) {
                    common.add(value, score);
                }
                if kind.identifies() {
                    digits.add(value, score);
                    let is_long = lexicon.shape(token).length >= 4;
                    let slot = if score > 0.94 { 0 } else { 1 + usize::from(score == NEAR_CODE) };
                    if score > 0.0 && is_long {
                        overlap.codes[slot] = overlap.codes[slot].max(weight.sqrt() * records.rarity[token as usize]);
                    }
                }
                if score < MATCHED {
                    missing += value;
                    largest = largest.max(value * f32::from(records.is_on_both_sides(token)));
                    numbers += weight * f32::from(kind == Kind::Number);
                    codes += weight * f32::from(kind == Kind::Code);
                    rarest_code = rarest_code.max(value * f32::from(kind == Kind::Code));
                } else if side == 0 && score == 1.0 {
                    let other = records.weights(pair[1])[self.alignment.partners[at]] * records.rarity[token as usize];
                    dot += value * other;
                    overlap.sum += (value * other).sqrt();
                    overlap.rarest = overlap.rarest.max((value * other).sqrt());
                    overlap.exclusive += f32::from(records.frequency(token) <= 2) * value.min(other);
                }
            }
            overlap.directed[side] = [
                soft.or(0.0),
                exact.or(0.0),
                missing.ln_1p(),
                largest,
                numbers.ln_1p(),
                codes.ln_1p(),
                rarest_code,
                common.or(0.5),
                digits.or(0.5),
                soft.total.ln_1p(),
            ];
        }
        overlap.word_cosine = dot / (norms[0] * norms[1]).sqrt().max(1e-12);
        overlap
    }

    /// Reads the alignments of the key cells and of the whole records, which must be the last ones made.
    fn key_details(&self, pair: [u32; 2], is_blank: bool, coverage: [f32; 2]) -> ([[f32; 6]; 2], [f32; 2], Strays) {
        let mut strays = Strays::default();
        let directed = [0, 1].map(|side| {
            let [mut in_key, mut in_record] = [Share::default(); 2];
            let [mut count, mut rarest, mut short] = [0.0f32; 3];
            let mut slots = strays[4 * side..][..4].iter_mut();
            let record_tokens = self.records.tokens(pair[side]);
            for (at, &token) in self.cells.tokens[side].iter().enumerate() {
                let rarity = self.records.rarity[token as usize];
                let place = record_tokens.iter().position(|&other| other == token);
                let anywhere = place.map_or(0.0, |place| self.alignment.scores[side][place]);
                let score = if is_blank { anywhere } else { self.cells.alignment.scores[side][at] };
                in_key.add(rarity, score);
                in_record.add(rarity, anywhere.max(score));
                if anywhere.max(score) < MATCHED && !is_blank {
                    count += 1.0;
                    rarest = rarest.max(rarity);
                    short += f32::from(self.corpus.lexicon.shape(token).length == 1);
                    if self.records.frequency(token) >= 3
                        && let Some(slot) = slots.next()
                    {
                        *slot = std::num::NonZeroU32::new(token + 1);
                    }
                }
            }
            let length = (self.cells.tokens[side].len() as f32).ln_1p();
            [in_key.or(coverage[side]), in_record.or(coverage[side]), count.ln_1p(), rarest, short.min(2.0), length]
        });
        if is_blank {
            return (directed, [0.5; 2], strays);
        }
        let Alignment { scores, partners, .. } = &self.cells.alignment;
        let places = || partners.iter().zip(&scores[0]).filter(|entry| *entry.1 >= MATCHED).map(|entry| entry.0);
        let mut in_order = Share::default();
        places().zip(places().skip(1)).for_each(|(a, b)| in_order.add(1.0, f32::from(a <= b)));
        (directed, [in_order.or(0.8), (scores[0][0] + scores[1][0]) / 2.0], strays)
    }

    /// The mean similarity of the fields, what those other than the key share, and the rest of their features.
    fn across_fields(&self, base: f32) -> (f32, f32, [f32; 22]) {
        let [mut mean, mut low, mut high, mut equal, mut disagreeing, mut others] = [Share::default(); 6];
        let [mut best_other, mut unequal_rate, mut disagree_rate, mut gap, mut conflict] = [0.0f32; 5];
        let [mut shared, mut same_identifier, mut other_identifier, mut agreeing, mut surprise] = [0.0f32; 5];
        // Seeds that are mere coincidences make their column look reliable, so these two ignore the seeds.
        let (mut plain_mean, mut plain_disagreements) = (Share::default(), 0.0f32);
        let (mut worst, mut rarest_other) = (1.0f32, 0.0f32);
        for (index, (field, cells)) in self.fields.iter().zip(&self.compared).enumerate() {
            if cells.level == Agreement::Blank {
                continue;
            }
            let is_equal = cells.level == Agreement::Equal;
            mean.add(field.weight, cells.similarity);
            plain_mean.add(field.distinct_share.sqrt(), cells.similarity);
            plain_disagreements += f32::from(cells.disagrees()) * field.distinct_share.sqrt();
            low.add(field.weight, cells.coverage[0]);
            high.add(field.weight, cells.coverage[1]);
            equal.add(field.weight, f32::from(is_equal));
            disagreeing.add(field.weight, f32::from(cells.disagrees()));
            worst = worst.min(1.0 - field.agree_rate * (1.0 - cells.similarity));
            unequal_rate = unequal_rate.max(field.equal_rate * f32::from(!is_equal));
            disagree_rate = disagree_rate.max(field.agree_rate * f32::from(cells.disagrees()));
            surprise -= f32::from(cells.disagrees()) * (1.02 - field.agree_rate).ln();
            conflict = conflict.max(field.agree_rate * f32::from(cells.codes_conflict));
            gap = gap.max(cells.gap);
            if field.mean_tokens < 2.0 && field.gaps.is_empty() {
                let specificity = field.distinct_share * field.lift;
                same_identifier = same_identifier.max(specificity * f32::from(is_equal));
                other_identifier = other_identifier.max(specificity * f32::from(cells.disagrees()));
            }
            if index > 0 {
                others.add(field.weight, cells.similarity);
                best_other = best_other.max(cells.similarity * field.distinct_share.sqrt());
                shared += cells.shared.min(4.0) * cells.similarity;
                rarest_other = rarest_other.max(cells.rare);
                agreeing += f32::from(!cells.disagrees()) * field.lift;
            }
        }
        let features = [
            plain_mean.or(base),
            plain_disagreements.ln_1p(),
            rarest_other.ln_1p(),
            low.or(base),
            high.or(base),
            equal.or(0.0),
            disagreeing.or(0.0),
            mean.total,
            others.or(0.5),
            others.total,
            best_other,
            worst,
            unequal_rate,
            disagree_rate,
            surprise.max(0.0).ln_1p(),
            conflict,
            gap,
            same_identifier,
            other_identifier,
            agreeing.ln_1p(),
            self.fields[0].weight,
            self.fields[0].distinct_share,
        ];
        (mean.or(base), shared.ln_1p(), features)
    }
}

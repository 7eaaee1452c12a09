//! Fields: paired columns, with how far each can be relied on, as measured on the seeds.

use super::candidates::Seed;
use super::corpus::{Corpus, only_number};
use super::pairing::mismatched;
use super::records::Trust;
use crate::links::evidence::cells::{Agreement, CellComparer};
use crate::links::order::{falling, sort_by_number, sort_values};
use crate::parallel;
use crate::sets::ValueType;
use crate::text::fold;

const FEWEST_GAPS: usize = 10;

/// The left and the right columns of a field.
pub type Spec = [Vec<usize>; 2];

#[derive(Clone)]
pub struct Field {
    pub columns: Spec,
    /// How much more alike the cells are on seeds than on other pairs.
    pub lift: f32,
    /// The field's share of all fields' lift.
    pub weight: f32,
    /// The shares of seeds on which the cells are equal, and on which they do not disagree.
    pub equal_rate: f32,
    pub agree_rate: f32,
    pub distinct_share: f32,
    pub mean_tokens: f32,
    /// For amounts, which agree by being close: the sorted gaps between those of unrelated rows.
    pub gaps: Vec<f32>,
    /// For amounts, the gap that most seeds stay within.
    usual_gap: f32,
}

impl Field {
    pub fn measure(corpus: &Corpus, columns: Spec, seeds: &[Seed]) -> Self {
        let described = |side: usize| columns[side].iter().map(move |&column| &corpus.side(side).columns[column]);
        let is_numeric = (0..2).all(|side| columns[side].len() == 1 && described(side).all(|column| column.is_numeric));
        let tokens = |side: usize| described(side).map(|column| column.mean_tokens).sum::<f32>();
        let mean_tokens = tokens(0).min(tokens(1));
        let mut field = Self {
            columns,
            lift: 0.0,
            weight: 0.0,
            equal_rate: 0.0,
            agree_rate: 0.0,
            distinct_share: 0.0,
            mean_tokens,
            gaps: vec![],
            usual_gap: 1.0,
        };
        let others = mismatched(corpus, seeds);
        field.rate(corpus, seeds, &others);
        // Numbers that are mostly equal on links are codes, and a near miss is no closer than any other.
        if is_numeric && field.equal_rate < 0.5 {
            let as_text = field.lift;
            field.gaps = others.iter().filter_map(|other| field.gap(corpus, other.rows)).collect();
            sort_values(&mut field.gaps);
            let mut own: Vec<f32> = seeds.iter().filter_map(|seed| field.gap(corpus, seed.rows)).collect();
            sort_values(&mut own);
            if own.len() >= FEWEST_GAPS {
                field.usual_gap = own[own.len() * 4 / 5].max(1e-7);
            }
            field.rate(corpus, seeds, &others);
            if field.lift < as_text {
                field.gaps.clear();
                field.rate(corpus, seeds, &others);
            }
        }
        field
    }

    fn rate(&mut self, corpus: &Corpus, seeds: &[Seed], others: &[Seed]) {
        let mut comparer = CellComparer::new(corpus, None);
        let mut totals = |pairs: &[Seed]| {
            let mut totals = [0.0; 4];
            for pair in pairs {
                let cells = comparer.compare(self, pair.rows);
                if cells.level != Agreement::Blank {
                    let values = [
                        1.0,
                        cells.similarity,
                        f32::from(cells.level == Agreement::Equal),
                        f32::from(!cells.disagrees()),
                    ];
                    crate::math::add_scaled(&mut totals, pair.weight, &values);
                }
            }
            totals
        };
        let ([count, similarity, equal, agreeing], [other_count, other_similarity, ..]) =
            (totals(seeds), totals(others));
        // One imagined seed of middling agreement keeps tiny jobs sensible.
        self.lift = ((similarity + 0.5) / (count + 1.0) - other_similarity / (other_count + 1.0)).max(0.0);
        self.equal_rate = (equal + 0.5) / (count + 1.0);
        self.agree_rate = (agreeing + 0.8) / (count + 1.0);
    }

    /// How far apart two amounts are, from 0 to 1.
    pub fn gap(&self, corpus: &Corpus, rows: [usize; 2]) -> Option<f32> {
        let value = |side: usize| {
            let number = only_number(&corpus.lexicon, corpus.side(side).cell(rows[side], self.columns[side][0]))?;
            corpus.lexicon.word(number).parse::<f64>().ok().filter(|value| value.is_finite())
        };
        let (a, b) = (value(0)?, value(1)?);
        Some(((a - b).abs() / a.abs().max(b.abs()).max(1e-12)).min(1.0) as f32)
    }

    /// From 0 to 1. A gap must be small beside those of unrelated rows, and not far beyond those of links: a mile is
    /// near on the globe, but far if links agree to the yard.
    pub fn closeness(&self, gap: f32) -> f32 {
        let closer = (self.gaps.partition_point(|&other| other < gap) as f32 + 0.2) / (self.gaps.len() as f32 + 0.2);
        let tenfolds_beyond = (gap / self.usual_gap).max(3.0).log10() - 3f32.log10();
        (1.0 - closer.sqrt()) * 0.35f32.powf(tenfolds_beyond)
    }

    /// How much the field looks like the name of the thing.
    fn key_score(&self, corpus: &Corpus) -> f32 {
        let columns =
            || (0..2).flat_map(|side| self.columns[side].iter().map(move |&column| &corpus.side(side).columns[column]));
        let is_wording =
            columns().any(|column| !column.is_numeric && column.value_type.is_none_or(ValueType::is_wording));
        let is_called_so =
            columns().any(|column| ["name", "title"].iter().any(|word| fold(&column.name).contains(word)));
        let length = self.mean_tokens.min(6.0).sqrt() * (24.0 / self.mean_tokens).min(1.0);
        let hints = if is_wording { 1.0 } else { 0.4 } * if is_called_so { 1.4 } else { 1.0 };
        (self.lift + 0.02) * self.distinct_share.sqrt() * length * hints
    }
}

/// Measures the fields and orders them, the key field first.
pub fn measure_all(corpus: &Corpus, mut specs: Vec<Spec>, seeds: &[Seed]) -> Vec<Field> {
    specs.sort_unstable();
    specs.dedup();
    let mut fields: Vec<Field> = parallel::map(0..specs.len(), |at| Field::measure(corpus, specs[at].clone(), seeds));
    let total: f32 = fields.iter().map(|field| field.lift + 0.02).sum();
    for field in &mut fields {
        field.weight = (field.lift + 0.02) / total;
        field.distinct_share =
            (0..2).map(|side| corpus.side(side).distinct_share(&field.columns[side])).sum::<f32>() / 2.0;
    }
    sort_by_number(&mut fields, |field| falling(field.key_score(corpus)));
    fields
}

/// Columns that mostly differ even on links count for less when whole records are compared.
pub fn trust(fields: &[Field]) -> Trust {
    let best = fields.iter().map(|field| field.lift).fold(0.02, f32::max);
    [0, 1].map(|side| {
        let mut columns: Vec<(usize, f32)> = Vec::new();
        for field in fields {
            let trust = (1.3 * field.lift / best).clamp(0.15, if field.gaps.is_empty() { 1.0 } else { 0.3 });
            for &column in &field.columns[side] {
                match columns.iter_mut().find(|entry| entry.0 == column) {
                    Some(entry) => entry.1 = entry.1.max(trust),
                    None => columns.push((column, trust)),
                }
            }
        }
        sort_by_number(&mut columns, |entry| entry.0 as u64);
        columns
    })
}

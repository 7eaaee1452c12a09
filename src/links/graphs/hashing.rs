//! Locality-sensitive hashing of title vectors: the signs of random projections (Charikar, 2002).
//!
//! The original looks up whole codes, so only near-identical titles meet. Here a code is cut into bands, and titles
//! that agree on any band are compared.

use ndarray::Array2;
use rand::RngExt;

use super::{NodePair, Titles};
use crate::math::{seeded, top_k};
use crate::parallel;

const BITS: usize = 256;
const BANDS: usize = 32;
const CANDIDATES: usize = 20;
/// A band that many titles share tells little, so only this many of them are compared.
const MOST_PER_BAND: usize = 24;
/// The share of bits on which a candidate must agree. Unrelated titles agree on half.
const LEAST_AGREEMENT: f32 = 0.72;
/// With no network, mutually nearest titles that agree this much are taken to be the same.
const SURE_AGREEMENT: f32 = 0.85;

type Code = [u8; BITS / 8];

/// The hash of each paper's title.
pub struct TitleCodes {
    /// `None` for a paper without a title.
    codes: [Vec<Option<Code>>; 2],
}

impl TitleCodes {
    /// The titles' vectors must have been learned.
    pub fn new(titles: &Titles) -> Self {
        let mut rng = seeded(0);
        // A sum of uniform draws is near enough to a Gaussian to favour no direction.
        let planes = Array2::from_shape_simple_fn((titles.vectors.ncols(), BITS), || {
            (0..4).map(|_| rng.random_range(-1.0..1.0f32)).sum::<f32>()
        });
        let mut distinct: Vec<Code> = Vec::new();
        for block in titles.vectors.axis_chunks_iter(ndarray::Axis(0), 1024) {
            let byte = |sides: ndarray::ArrayView1<f32>, at: usize| {
                (0..8).map(|bit| u8::from(sides[8 * at + bit] > 0.0) << bit).sum()
            };
            distinct
                .extend(block.dot(&planes).rows().into_iter().map(|sides| std::array::from_fn(|at| byte(sides, at))));
        }
        let code = |side, paper| {
            (!titles.of(side, paper).words.is_empty()).then(|| distinct[titles.place(side, paper) as usize])
        };
        Self { codes: [0, 1].map(|side| (0..titles.count(side) as u32).map(|paper| code(side, paper)).collect()) }
    }

    /// The share of bits on which two papers' codes agree.
    pub(super) fn agreement(&self, [left, right]: NodePair) -> f32 {
        let Some((a, b)) = self.codes[0][left as usize].as_ref().zip(self.codes[1][right as usize].as_ref()) else {
            return 0.5;
        };
        let words = a.as_chunks().0.iter().zip(b.as_chunks().0);
        1.0 - words.map(|(a, b)| (u64::from_le_bytes(*a) ^ u64::from_le_bytes(*b)).count_ones()).sum::<u32>() as f32
            / BITS as f32
    }

    /// For each left paper, at most 20 right ones, nearest first.
    pub fn candidates(&self) -> Vec<NodePair> {
        let [lefts, rights] = &self.codes;
        // About one stranger to a band, whatever the size.
        let bits = (rights.len().max(1).ilog2() + 1).clamp(6, 24);
        let band = |code: &Code, band: usize| {
            u32::from_le_bytes(std::array::from_fn(|byte| code[(band + byte) % code.len()])) & ((1 << bits) - 1)
        };
        let tables = parallel::map(0..BANDS, |number| {
            let mut table: Vec<(u32, u32)> =
                (0..).zip(rights).filter_map(|(right, code)| Some((band(code.as_ref()?, number), right))).collect();
            table.sort_unstable();
            table
        });
        let nearest = |left: usize| {
            let Some(code) = &lefts[left] else { return Vec::new() };
            let mut met: Vec<u32> = Vec::new();
            for (number, table) in tables.iter().enumerate() {
                let key = band(code, number);
                let bucket =
                    table[table.partition_point(|entry| entry.0 < key)..].iter().take_while(|entry| entry.0 == key);
                met.extend(bucket.take(MOST_PER_BAND).map(|entry| entry.1));
            }
            met.sort_unstable();
            met.dedup();
            let near = met
                .into_iter()
                .map(|right| (right, self.agreement([left as u32, right])))
                .filter(|near| near.1 >= LEAST_AGREEMENT);
            top_k(near, CANDIDATES).into_iter().map(|(right, _)| [left as u32, right]).collect()
        };
        parallel::map(0..lefts.len(), nearest).concat()
    }

    /// The candidates with a stand-in for a probability, which passes one half at `SURE_AGREEMENT`.
    pub fn judge(&self) -> Vec<(NodePair, f32)> {
        let probability =
            |pair| (0.5 + 0.49 * (self.agreement(pair) - SURE_AGREEMENT) / (1.0 - SURE_AGREEMENT)).max(0.0);
        self.candidates().into_iter().map(|pair| (pair, probability(pair))).collect()
    }
}

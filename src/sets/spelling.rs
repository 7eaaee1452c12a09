//! Guesses a name's class from its spelling alone: hashed character and word n-grams, summed and put through one linear
//! layer (Joulin et al., "Bag of Tricks for Efficient Text Classification", 2017).

use super::names::stable_hash;
use crate::nn::{Ops, linear};
use crate::text::SparseRows;

pub const BUCKETS: usize = 1 << 16;
pub const WIDTH: usize = 32;
pub(super) const TABLE: &str = "grams";

/// One row of unit length for each key. All digits count as the same one.
/// The columns of a row are in no order: rows are only ever added up, and sorting would take a sixth of the time.
pub fn spelling_features<'a>(keys: impl IntoIterator<Item = &'a str>) -> SparseRows {
    let (mut rows, mut text, mut buckets) = (SparseRows::new(BUCKETS), Vec::new(), Vec::<u16>::new());
    let mut seen = [0u8; BUCKETS / 8];
    for key in keys {
        text.clear();
        text.push(b'^');
        text.extend(key.bytes().take(80).map(|byte| if byte.is_ascii_digit() { b'0' } else { byte }));
        text.push(b'$');
        buckets.clear();
        let mut window = 0u64;
        for (end, &byte) in text.iter().enumerate() {
            window = window << 8 | u64::from(byte);
            let grams = [0xff_ffff, 0xffff_ffff].into_iter().take(end.saturating_sub(1));
            grams.for_each(|mask| buckets.push(((window & mask).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as u16));
        }
        let words = text[1..text.len() - 1].split(|&byte| byte == b' ');
        let count = words.clone().count();
        let mut add =
            |tag: u8, word: &[u8]| buckets.push((stable_hash(word.iter().copied().chain([tag])) >> 48) as u16);
        for (position, word) in words.enumerate() {
            add(0, word);
            add(1 + u8::from(position == 0) + 2 * u8::from(position + 1 == count), word);
        }
        add(5, &[count.min(9) as u8]);
        add(6, &[(text.len() / 3) as u8]);
        buckets.retain(|&bucket| {
            let (byte, bit) = (&mut seen[usize::from(bucket / 8)], 1 << (bucket % 8));
            std::mem::replace(byte, *byte | bit) & bit == 0
        });
        buckets.iter().for_each(|&bucket| seen[usize::from(bucket / 8)] = 0);
        let scale = (buckets.len() as f32).sqrt().recip();
        rows.push(buckets.iter().map(|&bucket| (bucket.into(), scale)));
    }
    rows
}

pub(super) fn spelling_vectors<O: Ops>(ops: &O, features: &SparseRows) -> O::Value {
    ops.embed(features, TABLE, (BUCKETS, WIDTH), 0.02)
}

/// A logit for each name and class.
pub fn spelling_network<O: Ops>(ops: &O, features: &SparseRows, classes: usize) -> O::Value {
    linear(ops, "classes", &spelling_vectors(ops, features), (WIDTH, classes))
}

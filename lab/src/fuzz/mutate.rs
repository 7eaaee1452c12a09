//! Small random changes to bytes.

use crossmatch::math::Rng;
use rand::RngExt;
use rand::seq::IndexedRandom;

const NUMBERS: [&str; 12] =
    ["0", "1", "2", "7", "-1", "255", "1000", "65536", "4294967295", "18446744073709551615", "1e39", "null"];

/// One to four changes. `tokens`, with `~` between them, are what the format is made of.
pub fn text(sample: &[u8], tokens: &str, rng: &mut Rng) -> Vec<u8> {
    let tokens: Vec<&str> = tokens.split('~').collect();
    let mut bytes = sample.to_vec();
    for _ in 0..rng.random_range(1..=4) {
        let start = rng.random_range(0..=bytes.len());
        let end = bytes.len().min(start + rng.random_range(0..24));
        let (range, new): (_, Vec<u8>) = match rng.random_range(0..12) {
            0 | 1 => (start..end, Vec::new()),
            2 => (start..start, bytes[start..end].repeat(rng.random_range(1..40))),
            3 => (start..bytes.len().min(start + 1), vec![rng.random()]),
            4 => (start..bytes.len(), Vec::new()),
            5..8 => (number_from(&bytes, start), NUMBERS.choose(rng).expect("not empty").as_bytes().into()),
            _ => (start..start, tokens.choose(rng).expect("not empty").as_bytes().into()),
        };
        bytes.splice(range, new);
    }
    bytes
}

/// The next number, or else the end.
fn number_from(bytes: &[u8], from: usize) -> std::ops::Range<usize> {
    let start = (from..bytes.len()).find(|&at| bytes[at].is_ascii_digit()).unwrap_or(bytes.len());
    start..(start..bytes.len()).find(|&at| !matches!(bytes[at], b'0'..=b'9' | b'.')).unwrap_or(bytes.len())
}

/// JSON with one number changed, so that it is still JSON.
pub fn number(sample: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    let range = number_from(sample, rng.random_range(0..=sample.len()));
    bytes.splice(range, NUMBERS.choose(rng).expect("not empty").bytes());
    bytes
}

/// Changes a few bytes, and now and then the length by a multiple of `unit`.
pub fn binary(sample: &[u8], unit: usize, rng: &mut Rng) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    if bytes.is_empty() || rng.random_bool(0.15) {
        bytes.resize(unit * rng.random_range(0..bytes.len() / unit + 3), 1);
        return bytes;
    }
    for _ in 0..rng.random_range(1..=3) {
        let at = rng.random_range(0..bytes.len());
        bytes[at] = *[0, 1, 2, 0x7b, 0x7e, 0x80, 0xff, rng.random()].choose(rng).expect("not empty");
    }
    bytes
}

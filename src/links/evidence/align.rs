//! Aligns two sequences of tokens, allowing for typos, abbreviations, acronyms and words run together.

use crate::links::prepare::lexicon::{Kind, Lexicon};

/// The score of numbers or codes one edit apart: a typo at times, but more often the next model.
pub const NEAR_CODE: f32 = 0.3;

#[derive(Default)]
pub struct Alignment {
    /// For each token of each sequence, how well the other sequence accounts for it, from 0 to 1.
    pub scores: [Vec<f32>; 2],
    /// For each token of the first sequence with a score, its place in the second.
    pub partners: Vec<usize>,
    open: [Vec<(usize, u64)>; 2],
    edges: Vec<(f32, usize, usize)>,
}

impl Alignment {
    pub fn align(&mut self, lexicon: &Lexicon, tokens: [&[u32]; 2]) {
        for (scores, tokens) in self.scores.iter_mut().zip(tokens) {
            scores.clear();
            scores.resize(tokens.len(), 0.0);
        }
        self.partners.clear();
        self.partners.resize(tokens[0].len(), 0);
        for (a, token) in tokens[0].iter().enumerate() {
            if tokens[1].contains(token) {
                self.scores[0][a] = 1.0;
                for (b, _) in tokens[1].iter().enumerate().rev().filter(|other| other.1 == token) {
                    (self.scores[1][b], self.partners[a]) = (1.0, b);
                }
            }
        }
        for (side, open) in self.open.iter_mut().enumerate() {
            let unmatched = (0..tokens[side].len()).filter(|&at| self.scores[side][at] == 0.0);
            open.clear();
            open.extend(unmatched.map(|at| (at, lexicon.shape(tokens[side][at]).mask)));
        }

        self.edges.clear();
        for a_index in 0..self.open[0].len() {
            let (a, a_mask) = self.open[0][a_index];
            for b_index in 0..self.open[1].len() {
                let (b, b_mask) = self.open[1][b_index];
                let (only_a, only_b) = (a_mask & !b_mask, b_mask & !a_mask);
                let is_within = only_a == 0 || only_b == 0;
                let is_close = only_a & only_a.wrapping_sub(1) == 0 && only_b & only_b.wrapping_sub(1) == 0;
                if is_within || is_close {
                    let score = similarity(lexicon, [tokens[0][a], tokens[1][b]]);
                    if score > 0.0 {
                        self.edges.push((score, a, b));
                    }
                }
                if a_mask & b_mask != 0 && lexicon.letters(tokens[0][a])[0] == lexicon.letters(tokens[1][b])[0] {
                    (0..2).for_each(|whole| self.join(lexicon, tokens, [a, b], whole));
                }
            }
        }
        self.edges.sort_by(|a, b| b.0.total_cmp(&a.0));
        for &(score, a, b) in &self.edges {
            if self.scores[0][a] == 0.0 && self.scores[1][b] == 0.0 {
                (self.scores[0][a], self.scores[1][b], self.partners[a]) = (score, score, b);
            }
        }
    }

    /// Matches one token of side `whole` with a run on the other side that spells it, in full or by initials.
    fn join(&mut self, lexicon: &Lexicon, tokens: [&[u32]; 2], at: [usize; 2], whole: usize) {
        let (letters, parts) = (lexicon.letters(tokens[whole][at[whole]]), 1 - whole);
        let run = || tokens[parts][at[parts]..].iter().map(|&token| lexicon.letters(token));
        let spelled = run_length(letters, run(), |rest, part| rest.strip_prefix(part)).map(|length| (length, 0.97));
        let by_initials = || {
            let is_open = |&length: &usize| self.scores[parts][at[parts]..][..length].iter().all(|&score| score < 1.0);
            // An acronym may skip short words such as "of".
            let length = run_length(letters, run(), |rest, part| {
                rest.strip_prefix(&part[..1]).or_else(|| (part.len() <= 3).then_some(rest))
            });
            length.filter(is_open).map(|length| (length, if letters.len() > 2 { 0.85 } else { 0.7 }))
        };
        let Some((length, score)) = spelled.or_else(by_initials) else { return };
        for (side, count) in [(whole, 1), (parts, length)] {
            for place in at[side]..at[side] + count {
                self.scores[side][place] = self.scores[side][place].max(score);
                if side == 0 {
                    self.partners[place] = at[1];
                }
            }
        }
    }
}

/// How many parts, at least two, it takes to use up `letters`.
fn run_length<'a>(
    mut letters: &'a [char],
    parts: impl Iterator<Item = &'a [char]>,
    consume: impl Fn(&'a [char], &'a [char]) -> Option<&'a [char]>,
) -> Option<usize> {
    for (index, part) in parts.take(8).enumerate() {
        letters = consume(letters, part)?;
        if letters.is_empty() {
            return (index > 0).then_some(index + 1);
        }
    }
    None
}

/// How likely two different tokens are to be spellings of one, from 0 to 1.
fn similarity(lexicon: &Lexicon, tokens: [u32; 2]) -> f32 {
    let [a, b] = tokens.map(|token| lexicon.letters(token));
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let prefix = short.iter().zip(long).take_while(|(a, b)| a == b).count();
    let suffix = short[prefix..].iter().rev().zip(long.iter().rev()).take_while(|(a, b)| a == b).count();
    let (short_rest, long_rest) = (&short[prefix..short.len() - suffix], &long[prefix..long.len() - suffix]);
    let is_swap = matches!((short_rest, long_rest), ([a, b], [c, d]) if a == d && b == c);
    let is_one_edit = long_rest.len() <= 1 || is_swap;
    let is_inside = || short.len() >= 4 && long.windows(short.len()).any(|window| window == short);

    match tokens.map(|token| lexicon.kind(token)) {
        [Kind::Word, Kind::Word] => match () {
            () if prefix == short.len() && short.len() > 2 => 0.9,
            () if prefix == short.len() => 0.6,
            () if is_one_edit && long.len() >= 4 => 0.8,
            () if is_inside() => 0.7,
            () if prefix > 0 && is_subsequence(short, long) => 0.6,
            () if short.len() >= 6
                && long_rest.len() <= short_rest.len() + 2
                && is_two_edits(short_rest, long_rest) =>
            {
                0.55
            }
            () if is_one_edit && long.len() == 3 => 0.4,
            () => 0.0,
        },
        [Kind::Number | Kind::Amount, Kind::Number | Kind::Amount] => match () {
            () if long.ends_with(short) && long[..long.len() - short.len()].iter().all(|&digit| digit == '0') => 0.95,
            () if is_one_edit && short.len() >= 3 => NEAR_CODE,
            () if is_inside() => 0.55,
            () => 0.0,
        },
        // A model number with a letter more is often the same model in a colour or a box.
        _ if is_inside() => 0.7,
        _ if prefix == short.len() && short[prefix - 1].is_numeric() != long[prefix].is_numeric() => 0.6,
        [Kind::Word, _] | [_, Kind::Word] if is_one_edit && long.len() >= 4 => 0.7,
        _ if is_one_edit && short.len() >= 3 => NEAR_CODE,
        _ => 0.0,
    }
}

fn is_subsequence(short: &[char], long: &[char]) -> bool {
    let mut letters = long.iter();
    short.iter().all(|wanted| letters.any(|letter| letter == wanted))
}

/// For sequences that differ at both ends: whether one edit at each end makes them equal.
fn is_two_edits(a: &[char], b: &[char]) -> bool {
    const CUTS: [(usize, usize); 3] = [(1, 1), (0, 1), (1, 0)];
    CUTS.iter().any(|start| {
        CUTS.iter().any(|end| {
            let a = a.get(start.0..a.len().wrapping_sub(end.0));
            a.is_some() && a == b.get(start.1..b.len().wrapping_sub(end.1))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_each_kind_of_variant() {
        let cases: [(&str, &str, &[f32]); 9] = [
            ("j marrowby soc", "journal marrowby society", &[0.6, 1.0, 0.9]),
            ("quillon bakery", "qiullon bakary", &[0.8, 0.8]),
            ("mfg glassworks", "manufacturing glasworcs", &[0.6, 0.55]),
            ("df 450w", "df450w", &[0.97, 0.97]),
            ("uuv", "university of upper varn", &[0.85]),
            ("df310b 2 007", "df510b 3 7", &[NEAR_CODE, 0.0, 0.95]),
            ("lx350h", "pslx350hb", &[0.7]),
            ("bio biol", "biology", &[0.9, 0.0]),
            ("tessel", "orlow", &[0.0]),
        ];
        for (left, right, expected) in cases {
            let mut lexicon = Lexicon::default();
            let [a, b] = [left, right].map(|text| text.split(' ').map(|word| lexicon.intern(word)).collect::<Vec<_>>());
            let mut alignment = Alignment::default();
            alignment.align(&lexicon, [&a, &b]);
            assert_eq!(alignment.scores[0], expected, "{left}");
            alignment.align(&lexicon, [&b, &a]);
            assert_eq!(alignment.scores[1], expected, "{left}, reversed");
        }
    }
}

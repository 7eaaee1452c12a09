//! Aligns two sequences of tokens, allowing for typos, abbreviations, acronyms and words run together.

use crate::links::order::{falling, sort_by_number};
use crate::links::prepare::lexicon::{Kind, Lexicon};

/// The score of numbers or codes one edit apart: a typo at times, but more often the next model.
pub const NEAR_CODE: f32 = 0.3;
/// At most this many tokens are run together, or spelt by an acronym.
const LONGEST_RUN: usize = 8;

#[derive(Default)]
pub struct Alignment {
    /// For each token of each sequence, how well the other sequence accounts for it, from 0 to 1.
    pub scores: [Vec<f32>; 2],
    /// For each token of the first sequence with a score, its place in the second.
    pub partners: Vec<usize>,
    /// The tokens that have no equal: those of the first sequence one by one, those of the second in blocks.
    open: Vec<Sketch>,
    blocks: Vec<Block>,
    initials: Vec<u32>,
    edges: Vec<(f32, usize, usize)>,
}

/// A token in a few sets of letters, each folded into 32 bits: enough to rule out nearly all pairs of tokens.
#[derive(Clone, Copy)]
struct Sketch<T = u32> {
    place: T,
    letters: T,
    initial: T,
    /// The initials of the run that it starts, which an acronym may spell.
    run: T,
    /// All ones if it is too short to count when found inside a token that starts otherwise.
    is_short: T,
}

const BLOCK: usize = 8;
type Block = (Sketch<[u32; BLOCK]>, usize);

impl Sketch {
    /// A bit for each token of the block that this one may be a variant of, or may join with.
    #[inline]
    fn meets(&self, (others, count): &Block) -> u32 {
        const BITS: [u32; BLOCK] = [1, 2, 4, 8, 16, 32, 64, 128];
        let hits: [u32; BLOCK] = std::array::from_fn(|at| {
            let (only_a, only_b) = (self.letters & !others.letters[at], others.letters[at] & !self.letters);
            let is_close = only_a & only_a.wrapping_sub(1) | only_b & only_b.wrapping_sub(1) == 0;
            let is_inside = (only_a | self.is_short == 0) | (only_b | others.is_short[at] == 0);
            let is_spelt = (self.letters & !others.run[at] == 0) | (others.letters[at] & !self.run == 0);
            let is_start = (self.initial == others.initial[at]) & ((only_a == 0) | (only_b == 0) | is_spelt);
            BITS[at] & u32::from(is_close | is_inside | is_start).wrapping_neg()
        });
        hits.iter().fold(0, |all, hit| all | hit) & ((1 << count) - 1)
    }
}

/// Sketches the tokens that have no score yet, from the last to the first.
fn sketch(lexicon: &Lexicon, tokens: &[u32], scores: &[f32], initials: &mut Vec<u32>, sketches: &mut Vec<Sketch>) {
    let fold = |mask: u64| mask as u32 | ((mask >> 32) as u32).rotate_left(26);
    initials.clear();
    for (place, (&token, &score)) in tokens.iter().zip(scores).enumerate().rev() {
        let shape = lexicon.shape(token);
        let initial = fold(1 << shape.initial);
        initials.push(initial);
        if score == 0.0 {
            let run = initials.iter().rev().take(LONGEST_RUN).fold(0, |run, initial| run | initial);
            let is_short = u32::from(shape.length < 4).wrapping_neg();
            sketches.push(Sketch { place: place as u32, letters: fold(shape.mask), initial, run, is_short });
        }
    }
}

impl Alignment {
    pub fn align(&mut self, lexicon: &Lexicon, tokens: [&[u32]; 2]) {
        let [own_scores, other_scores] = &mut self.scores;
        own_scores.clear();
        self.partners.clear();
        other_scores.clear();
        other_scores.extend(tokens[1].iter().map(|other| f32::from(has(tokens[0], *other))));
        for &token in tokens[0] {
            let places = (0..).zip(tokens[1]).map(|(place, &other)| if other == token { place } else { i32::MAX });
            let first = places.fold(i32::MAX, i32::min);
            own_scores.push(f32::from(first != i32::MAX));
            self.partners.push(if first == i32::MAX { 0 } else { first as usize });
        }
        if self.scores.iter().all(|scores| scores.contains(&0.0)) {
            self.align_variants(lexicon, tokens);
        }
    }

    /// Takes over the result of `other`.
    pub fn copy_from(&mut self, other: &Self) {
        self.scores.clone_from(&other.scores);
        self.partners.clone_from(&other.partners);
    }

    fn align_variants(&mut self, lexicon: &Lexicon, tokens: [&[u32]; 2]) {
        self.open.clear();
        sketch(lexicon, tokens[1], &self.scores[1], &mut self.initials, &mut self.open);
        self.blocks.clear();
        self.blocks.extend(self.open.rchunks(BLOCK).map(|sketches| {
            let part = |part: fn(&Sketch) -> u32| {
                std::array::from_fn(|at| part(&sketches[sketches.len().saturating_sub(at + 1)]))
            };
            let (place, letters, initial) = (part(|one| one.place), part(|one| one.letters), part(|one| one.initial));
            (
                Sketch { place, letters, initial, run: part(|one| one.run), is_short: part(|one| one.is_short) },
                sketches.len(),
            )
        }));
        self.open.clear();
        sketch(lexicon, tokens[0], &self.scores[0], &mut self.initials, &mut self.open);

        self.edges.clear();
        while let Some(own) = self.open.pop() {
            for block in 0..self.blocks.len() {
                let mut hits = own.meets(&self.blocks[block]);
                while hits != 0 {
                    let other = self.blocks[block].0.place[hits.trailing_zeros() as usize];
                    self.consider(lexicon, tokens, [own.place as usize, other as usize]);
                    hits &= hits - 1;
                }
            }
        }
        sort_by_number(&mut self.edges, |edge| falling(edge.0));
        for &(score, a, b) in &self.edges {
            if self.scores[0][a] == 0.0 && self.scores[1][b] == 0.0 {
                (self.scores[0][a], self.scores[1][b], self.partners[a]) = (score, score, b);
            }
        }
    }

    fn consider(&mut self, lexicon: &Lexicon, tokens: [&[u32]; 2], [a, b]: [usize; 2]) {
        let pair = [tokens[0][a], tokens[1][b]];
        let [a_mask, b_mask] = pair.map(|token| lexicon.shape(token).mask);
        let (only_a, only_b) = (a_mask & !b_mask, b_mask & !a_mask);
        let is_close = only_a & only_a.wrapping_sub(1) == 0 && only_b & only_b.wrapping_sub(1) == 0;
        if only_a == 0 || only_b == 0 || is_close {
            let score = similarity(lexicon, pair);
            if score > 0.0 {
                self.edges.push((score, a, b));
            }
        }
        if lexicon.letters(pair[0])[0] == lexicon.letters(pair[1])[0] {
            (0..2).for_each(|whole| self.join(lexicon, tokens, [a, b], whole));
        }
    }

    /// Matches one token of side `whole` with a run on the other side that spells it, in full or by initials.
    fn join(&mut self, lexicon: &Lexicon, tokens: [&[u32]; 2], at: [usize; 2], whole: usize) {
        let (letters, parts) = (lexicon.letters(tokens[whole][at[whole]]), 1 - whole);
        let run = || tokens[parts][at[parts]..].iter().map(|&token| lexicon.letters(token));
        let spelled = run_length(letters, run(), after).map(|length| (length, 0.97));
        let by_initials = || {
            let is_open = |&length: &usize| self.scores[parts][at[parts]..][..length].iter().all(|&score| score < 1.0);
            // An acronym may skip short words such as "of".
            let length = run_length(letters, run(), |rest, part| {
                after(rest, &part[..1]).or_else(|| (part.len() <= 3).then_some(rest))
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

/// Unlike `contains`, it has no branch to mispredict.
fn has(tokens: &[u32], wanted: u32) -> bool {
    tokens.iter().fold(0, |found, &token| found | u32::from(token == wanted)) != 0
}

/// `strip_prefix` without a call to compare memory, which costs more than the few letters do.
fn after<'a>(letters: &'a [char], start: &[char]) -> Option<&'a [char]> {
    letters.get(start.len()..).filter(|_| letters.iter().zip(start).all(|(a, b)| a == b))
}

/// How many parts, at least two, it takes to use up `letters`.
fn run_length<'a>(
    mut letters: &'a [char],
    parts: impl Iterator<Item = &'a [char]>,
    consume: impl Fn(&'a [char], &'a [char]) -> Option<&'a [char]>,
) -> Option<usize> {
    for (index, part) in parts.take(LONGEST_RUN).enumerate() {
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
    let is_inside = || short.len() >= 4 && long.windows(short.len()).any(|window| after(window, short).is_some());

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

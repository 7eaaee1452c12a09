//! Compares the cells of one field.

use serde::{Deserialize, Serialize};

use super::align::Alignment;
use crate::links::prepare::corpus::Corpus;
use crate::links::prepare::fields::Field;
use crate::links::prepare::lexicon::Kind;

/// How far two cells agree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Agreement {
    /// The same, but for ways of writing.
    Equal,
    /// The same but for typos or abbreviations; or amounts that are close.
    Close,
    /// One says all that the other does, and more.
    Contained,
    /// They agree more than they differ.
    Similar,
    /// They have a little in common.
    Weak,
    /// They have next to nothing in common.
    Different,
    /// One or both are empty, which is no evidence.
    #[default]
    Blank,
}

impl Agreement {
    pub(crate) const COUNT: usize = 7;

    /// A few words for the user.
    pub fn in_words(self) -> &'static str {
        ["same", "nearly the same", "one has more", "similar", "little in common", "different", "blank"][self as usize]
    }
}

#[derive(Clone, Copy, Default)]
pub struct CellComparison {
    pub level: Agreement,
    /// From 0 to 1.
    pub similarity: f32,
    pub cosine: f32,
    /// The shares of each cell that the other accounts for, the lower first.
    pub coverage: [f32; 2],
    /// The summed rarity of what they share.
    pub shared: f32,
    /// The same for rare tokens that are equal: a member that two lists share stands out here, whatever their length.
    pub rare: f32,
    /// Each has a number that the other lacks; each has such a number or code.
    pub numbers_conflict: bool,
    pub codes_conflict: bool,
    /// For amounts, their relative difference.
    pub gap: f32,
}

impl CellComparison {
    pub fn disagrees(&self) -> bool {
        matches!(self.level, Agreement::Weak | Agreement::Different)
    }
}

pub struct CellComparer<'a> {
    corpus: &'a Corpus,
    /// Tokens weigh alike without it.
    rarity: Option<&'a [f32]>,
    /// All zero between calls.
    grams: Vec<[f32; 2]>,
    /// The tokens of the last cells compared and, unless one was blank, their alignment.
    pub tokens: [Vec<u32>; 2],
    pub alignment: Alignment,
}

/// Tokens that score less than this have no counterpart.
pub const MATCHED: f32 = 0.5;

impl<'a> CellComparer<'a> {
    pub fn new(corpus: &'a Corpus, rarity: Option<&'a [f32]>) -> Self {
        let grams = vec![[0.0; 2]; corpus.lexicon.gram_count()];
        Self { corpus, rarity, grams, tokens: Default::default(), alignment: Alignment::default() }
    }

    pub fn compare(&mut self, field: &Field, rows: [usize; 2]) -> CellComparison {
        self.compare_knowing(field, rows, None)
    }

    /// `known` are two sequences of tokens with their alignment, which is used if the cells are those very tokens.
    pub fn compare_knowing(
        &mut self,
        field: &Field,
        rows: [usize; 2],
        known: Option<([&[u32]; 2], &Alignment)>,
    ) -> CellComparison {
        for (side, tokens) in self.tokens.iter_mut().enumerate() {
            tokens.clear();
            for &column in &field.columns[side] {
                self.corpus.side(side).cell(rows[side], column).iter().for_each(|&token| tokens.push(token));
            }
        }
        if self.tokens.iter().any(Vec::is_empty) {
            return CellComparison::default();
        }
        let lexicon = &self.corpus.lexicon;
        let tokens = self.tokens.each_ref().map(Vec::as_slice);
        match known.filter(|known| known.0 == tokens) {
            Some((_, alignment)) => self.alignment.copy_from(alignment),
            None => self.alignment.align(lexicon, tokens),
        }

        let (mut covered, mut total) = ([0.0; 2], [0.0; 2]);
        let (mut stray_number, mut stray_code, mut is_whole) = ([false; 2], [false; 2], [true; 2]);
        let mut rare = [0.0f32; 2];
        for side in 0..2 {
            for (&token, &score) in self.tokens[side].iter().zip(&self.alignment.scores[side]) {
                let weight = self.rarity.map_or(1.0, |rarity| rarity[token as usize]);
                covered[side] += score * weight;
                total[side] += weight;
                rare[side] += f32::from(score == 1.0) * (weight * weight) * (weight * weight);
                if score < MATCHED {
                    is_whole[side] = false;
                    stray_number[side] |= lexicon.kind(token) == Kind::Number;
                    stray_code[side] |= lexicon.kind(token).identifies();
                }
            }
        }
        let is_equal = self.alignment.scores.iter().flatten().all(|&score| score > 0.94);
        let cosine = if is_equal && tokens[0].iter().eq(tokens[1]) { 1.0 } else { self.cosine() };
        let (a, b) = (covered[0] / total[0], covered[1] / total[1]);
        let mut similarity = if is_equal { 1.0 } else { 0.4 * cosine + 0.3 * (a + b) };
        let gap = if field.gaps.is_empty() || is_equal { None } else { field.gap(self.corpus, rows) };
        if let Some(gap) = gap {
            similarity = field.closeness(gap);
        }
        let codes_conflict = gap.is_none() && stray_code == [true; 2];
        let level = match () {
            () if is_equal => Agreement::Equal,
            () if !codes_conflict && (similarity >= 0.85 || (gap.is_none() && is_whole == [true; 2])) => {
                Agreement::Close
            }
            () if gap.is_none() && is_whole.contains(&true) => Agreement::Contained,
            () if similarity >= 0.55 => Agreement::Similar,
            () if similarity >= 0.22 => Agreement::Weak,
            () => Agreement::Different,
        };
        CellComparison {
            level,
            similarity,
            cosine,
            coverage: [a.min(b), a.max(b)],
            shared: covered[0].min(covered[1]),
            rare: rare[0].min(rare[1]),
            numbers_conflict: gap.is_none() && stray_number == [true; 2],
            codes_conflict,
            gap: gap.unwrap_or(0.0),
        }
    }

    /// TF-IDF cosine of 3-grams.
    fn cosine(&mut self) -> f32 {
        let Corpus { lexicon, gram_rarity, .. } = self.corpus;
        for (side, tokens) in self.tokens.iter().enumerate() {
            for &token in tokens {
                lexicon
                    .grams(token)
                    .iter()
                    .for_each(|&gram| self.grams[gram as usize][side] += gram_rarity[gram as usize]);
            }
        }
        let (mut dot, mut left, mut right) = (0.0, 0.0, 0.0);
        for tokens in &self.tokens {
            for &token in tokens {
                for &gram in lexicon.grams(token) {
                    let [a, b] = std::mem::take(&mut self.grams[gram as usize]);
                    (dot, left, right) = (dot + a * b, left + a * a, right + b * b);
                }
            }
        }
        dot / (left * right).sqrt()
    }
}

//! Each distinct token, numbered, with what comparing it needs: its letters, its kind and its character 3-grams.

use rustc_hash::FxHashMap;

use crate::text::{Vocabulary, is_unspaced};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    /// Letters and digits together, as in a model number.
    Code,
    /// A number with two decimals, most often a price, which two sources may well give differently.
    Amount,
}

impl Kind {
    /// Whether two different ones in the same place suggest different things.
    pub fn identifies(self) -> bool {
        matches!(self, Self::Number | Self::Code)
    }
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub kind: Kind,
    /// One bit for each character that occurs, which rules out most pairs of tokens at once.
    pub mask: u64,
    /// Which bit of `mask` is the first character's.
    pub initial: u8,
    /// Where its letters are, and its 3-grams: there is one around each letter.
    start: u32,
    pub length: u32,
}

#[derive(Default)]
pub struct Lexicon {
    words: Vocabulary,
    shapes: Vec<Shape>,
    letters: Vec<char>,
    grams: Vec<u32>,
    gram_ids: FxHashMap<u64, u32>,
}

impl Lexicon {
    pub fn intern(&mut self, word: &str) -> u32 {
        let token = self.words.intern(word);
        if token as usize == self.shapes.len() {
            self.describe(word);
        }
        token
    }

    #[inline(never)]
    fn describe(&mut self, word: &str) {
        let first_letter = self.letters.len();
        self.letters.extend(word.chars());
        let letters = &self.letters[first_letter..];
        let letter_at = |at: usize| letters.get(at).copied().unwrap_or(' ');
        for (at, &letter) in letters.iter().enumerate() {
            // In a script without spaces, one character says as much as three letters.
            let gram = if is_unspaced(letter) {
                [letter; 3]
            } else {
                [letter_at(at.wrapping_sub(1)), letter, letter_at(at + 1)]
            };
            let next = self.gram_ids.len() as u32;
            let key = gram.iter().fold(0, |key, &letter| key << 21 | u64::from(letter));
            self.grams.push(*self.gram_ids.entry(key).or_insert(next));
        }
        let kind = match (word.contains(char::is_numeric), word.contains(char::is_alphabetic)) {
            (true, true) => Kind::Code,
            (true, false) if matches!(letters, [.., '.', _, _]) => Kind::Amount,
            (true, false) => Kind::Number,
            (false, _) => Kind::Word,
        };
        let bit = |letter: char| match letter {
            '0'..='9' => letter as u32 - '0' as u32 + 32,
            'a'..='z' => letter as u32 - 'a' as u32,
            _ => letter as u32 % 64,
        };
        self.shapes.push(Shape {
            kind,
            mask: letters.iter().fold(0, |mask, &letter| mask | 1 << bit(letter)),
            initial: bit(letters[0]) as u8,
            start: first_letter as u32,
            length: letters.len() as u32,
        });
    }

    pub fn token_count(&self) -> usize {
        self.shapes.len()
    }

    pub fn gram_count(&self) -> usize {
        self.gram_ids.len()
    }

    pub fn id(&self, word: &str) -> Option<u32> {
        self.words.id(word)
    }

    pub fn word(&self, token: u32) -> &str {
        self.words.word(token)
    }

    #[inline]
    pub fn shape(&self, token: u32) -> Shape {
        self.shapes[token as usize]
    }

    #[inline]
    pub fn kind(&self, token: u32) -> Kind {
        self.shape(token).kind
    }

    #[inline]
    pub fn letters(&self, token: u32) -> &[char] {
        let Shape { start, length, .. } = self.shape(token);
        &self.letters[start as usize..][..length as usize]
    }

    #[inline]
    pub fn grams(&self, token: u32) -> &[u32] {
        let Shape { start, length, .. } = self.shape(token);
        &self.grams[start as usize..][..length as usize]
    }
}

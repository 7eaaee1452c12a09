//! Numbers distinct strings in the order in which they first appear.

use rustc_hash::FxBuildHasher;
use string_interner::backend::StringBackend;
use string_interner::symbol::SymbolU32;
use string_interner::{StringInterner, Symbol};

/// All words share one buffer, which keeps a large vocabulary within the processor's caches.
#[derive(Clone, Debug)]
pub struct Vocabulary(StringInterner<StringBackend<SymbolU32>, FxBuildHasher>);

impl Default for Vocabulary {
    fn default() -> Self {
        Self(StringInterner::new())
    }
}

impl Vocabulary {
    pub fn intern(&mut self, word: &str) -> u32 {
        self.0.get_or_intern(word).to_usize() as u32
    }

    pub fn id(&self, word: &str) -> Option<u32> {
        Some(self.0.get(word)?.to_usize() as u32)
    }

    pub fn word(&self, id: u32) -> &str {
        SymbolU32::try_from_usize(id as usize).and_then(|id| self.0.resolve(id)).expect("the id came from here")
    }

    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len() as u32).map(|id| self.word(id))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<S: AsRef<str>> FromIterator<S> for Vocabulary {
    fn from_iter<I: IntoIterator<Item = S>>(words: I) -> Self {
        Self(words.into_iter().collect())
    }
}

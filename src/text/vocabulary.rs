//! Numbers distinct strings in the order in which they first appear.

use rustc_hash::FxHashMap;

#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    ids: FxHashMap<Box<str>, u32>,
    words: Vec<Box<str>>,
}

impl Vocabulary {
    pub fn intern(&mut self, word: &str) -> u32 {
        self.id(word).unwrap_or_else(|| {
            let id = self.words.len() as u32;
            self.ids.insert(word.into(), id);
            self.words.push(word.into());
            id
        })
    }

    pub fn id(&self, word: &str) -> Option<u32> {
        self.ids.get(word).copied()
    }

    pub fn word(&self, id: u32) -> &str {
        &self.words[id as usize]
    }

    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> {
        self.words.iter().map(AsRef::as_ref)
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }
}

impl<S: AsRef<str>> FromIterator<S> for Vocabulary {
    fn from_iter<I: IntoIterator<Item = S>>(words: I) -> Self {
        let mut vocabulary = Self::default();
        for word in words {
            vocabulary.intern(word.as_ref());
        }
        vocabulary
    }
}

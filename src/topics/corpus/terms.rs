//! From text to terms: folded, stemmed words, less the stop words.

use pagefind_stem::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{Source, stop_words};
use crate::text::{SparseRows, Vocabulary, fold, words};

/// Stands in a sequence of terms wherever two of them were not next to each other.
pub(crate) const BREAK: u32 = u32::MAX;
/// Longer runs of letters are hashes and encoded data.
const LONGEST_WORD: usize = 60;
/// Counts are stored as 16-bit floats, which are exact up to here.
const HIGHEST_COUNT: usize = 2048;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Vec<String>", into = "Vec<String>")]
pub(crate) struct Analyzer {
    stop_words: Vec<String>,
    lookup: FxHashSet<String>,
}

impl From<Vec<String>> for Analyzer {
    fn from(stop_words: Vec<String>) -> Self {
        Self { lookup: stop_words.iter().cloned().collect(), stop_words }
    }
}

impl From<Analyzer> for Vec<String> {
    fn from(analyzer: Analyzer) -> Self {
        analyzer.stop_words
    }
}

fn stem(folded: &str) -> String {
    if folded.is_ascii() { Stemmer::create(Algorithm::English).stem(folded).into_owned() } else { folded.to_owned() }
}

impl Analyzer {
    pub(super) fn for_sources(sources: &[Source], extra: &[String]) -> Self {
        // The user who stops "widget" means "widgets" too, and the other way round.
        let stems = extra.iter().map(|word| stem(&fold(word)));
        stop_words::for_sources(sources, &extra.iter().cloned().chain(stems).collect::<Vec<_>>()).into()
    }

    /// The stem under which a word is counted, unless it is not counted.
    pub(crate) fn stem(&self, word: &str) -> Option<String> {
        let folded = fold(word);
        if !(2..=LONGEST_WORD).contains(&folded.len()) || self.lookup.contains(&folded) {
            return None;
        }
        Some(stem(&folded)).filter(|stem| !self.lookup.contains(stem))
    }
}

/// Each term of a sequence, ascending, with how often it occurs.
#[inline(never)]
pub(crate) fn count(sequence: &[u32]) -> Vec<(u32, f32)> {
    let mut sorted: Vec<u32> = sequence.iter().copied().filter(|&term| term != BREAK).collect();
    sorted.sort_unstable();
    sorted.chunk_by(u32::eq).map(|run| (run[0], run.len().min(HIGHEST_COUNT) as f32)).collect()
}

/// Every term of a corpus, in alphabetical order.
#[derive(Clone)]
pub(crate) struct Terms {
    pub analyzer: Analyzer,
    pub stems: Vocabulary,
    /// The commonest spelling of each, for display.
    pub spellings: Vec<String>,
    pub idf: Vec<f32>,
}

impl Terms {
    pub fn len(&self) -> usize {
        self.stems.len()
    }

    /// A vocabulary of these terms alone, in their order.
    pub fn only(&self, terms: &[u32]) -> Self {
        Self {
            analyzer: self.analyzer.clone(),
            stems: terms.iter().map(|&term| self.stems.word(term)).collect(),
            spellings: terms.iter().map(|&term| self.spellings[term as usize].clone()).collect(),
            idf: terms.iter().map(|&term| self.idf[term as usize]).collect(),
        }
    }

    /// TF-IDF rows of unit length.
    pub fn weigh(&self, counts: &SparseRows) -> SparseRows {
        let mut vectors = counts.clone();
        let damped = |count: f32| if count == 1.0 { 1.0 } else { 1.0 + libm::logf(count) };
        vectors.map_values(|term, count| damped(count) * self.idf[term as usize]);
        vectors.normalise_rows();
        vectors
    }

    pub fn vector(&self, text: &str) -> Vec<(u32, f32)> {
        let mut counts = SparseRows::new(self.len());
        let known = words(text).filter_map(|word| self.stems.id(&self.analyzer.stem(&text[word])?));
        counts.push(count(&known.collect::<Vec<_>>()));
        self.weigh(&counts).row(0).collect()
    }
}

/// Reads a corpus, analysing each distinct spelling once.
pub(super) struct TermCounter {
    analyzer: Analyzer,
    stems: Vocabulary,
    spellings: Vocabulary,
    /// Each spelling's term, and how often it was seen.
    seen: Vec<(u32, u32)>,
}

impl TermCounter {
    pub fn new(analyzer: Analyzer) -> Self {
        Self { analyzer, stems: Vocabulary::default(), spellings: Vocabulary::default(), seen: Vec::new() }
    }

    #[inline(never)]
    pub fn read(&mut self, text: &str, sequence: &mut Vec<u32>) {
        let mut previous_end = 0;
        for word in words(text) {
            if word.start > previous_end + 1 {
                sequence.push(BREAK);
            }
            previous_end = word.end;
            let spelling = &text[word];
            let number = self.spellings.intern(spelling) as usize;
            if number == self.seen.len() {
                self.seen.push((self.analyzer.stem(spelling).map_or(BREAK, |stem| self.stems.intern(&stem)), 0));
            }
            let (term, uses) = &mut self.seen[number];
            *uses += 1;
            sequence.push(*term);
        }
        sequence.push(BREAK);
    }

    /// Renumbers the terms of `sequences` alphabetically.
    pub fn finish(self, sequences: &mut [Vec<u32>]) -> Terms {
        let mut sorted: Vec<&str> = self.stems.words().collect();
        sorted.sort_unstable();
        let stems: Vocabulary = sorted.into_iter().collect();
        let renumbered: Vec<u32> = self.stems.words().filter_map(|stem| stems.id(stem)).collect();

        let mut commonest = vec![(0, ""); stems.len()];
        for (spelling, &(term, uses)) in self.spellings.words().zip(&self.seen).filter(|(_, (term, _))| *term != BREAK)
        {
            let best = &mut commonest[renumbered[term as usize] as usize];
            *best = (*best).max((uses, spelling));
        }
        let (mut holders, mut last_holder) = (vec![0u32; stems.len()], vec![usize::MAX; stems.len()]);
        for (document, sequence) in sequences.iter_mut().enumerate() {
            for term in sequence.iter_mut().filter(|term| **term != BREAK) {
                *term = renumbered[*term as usize];
                holders[*term as usize] +=
                    u32::from(std::mem::replace(&mut last_holder[*term as usize], document) != document);
            }
        }
        let idf = |&holders: &u32| 1.0 + libm::logf((1 + sequences.len()) as f32 / (1 + holders) as f32);
        Terms {
            analyzer: self.analyzer,
            stems,
            spellings: commonest.into_iter().map(|(_, spelling)| spelling.to_owned()).collect(),
            idf: holders.iter().map(idf).collect(),
        }
    }
}

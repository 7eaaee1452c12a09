//! The papers' titles as words, and as Doc2Vec vectors (Le and Mikolov, 2014) learned from the two graphs.

use ndarray::{Array2, Axis};
use rand::seq::SliceRandom;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Bibliography;
use super::bibliography::Node;
use crate::Progress;
use crate::math::{normalise, seeded};
use crate::nn::{EmbeddingOptions, train_embeddings};
use crate::text::{Vocabulary, fold, words};

pub(super) const WIDTH: usize = 48;
/// How often each word of each title is learned from.
const EPOCHS: usize = 25;
const MOST_WORDS: usize = 40;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Title {
    /// Without stop words, unless there is nothing else.
    pub words: Vec<u32>,
    /// How many of them come before a ":" or "?", where sources often cut a title.
    pub main: usize,
}

/// The distinct titles of two graphs.
pub struct Titles {
    pub(super) vocabulary: Vocabulary,
    distinct: Vec<Title>,
    /// For each graph, which of the distinct titles each paper has.
    places: [Vec<u32>; 2],
    /// A row of unit length for each distinct title. Empty until [`Self::learn_vectors`].
    pub(super) vectors: Array2<f32>,
}

impl Titles {
    /// Splits the titles into words.
    pub fn new(graphs: &[Bibliography; 2]) -> Self {
        Self::of_papers(graphs.each_ref().map(Bibliography::papers))
    }

    pub(super) fn of_papers(papers: [&[Node]; 2]) -> Self {
        let stop_words: FxHashSet<&str> =
            stop_words::get("en").iter().copied().filter(|word| word.len() > 1 || *word == "a").collect();
        let (mut vocabulary, mut numbers) = (Vocabulary::default(), FxHashMap::<Title, u32>::default());
        let mut distinct = Vec::new();
        let mut place = |written: &str| {
            let folded = fold(&html_escape::decode_html_entities(written));
            let mut kept: Vec<_> = words(&folded).take(MOST_WORDS).collect();
            if kept.iter().any(|word| !stop_words.contains(&folded[word.clone()])) {
                kept.retain(|word| !stop_words.contains(&folded[word.clone()]));
            }
            let cut = folded.find([':', '?']).unwrap_or(folded.len());
            let main = kept.iter().filter(|word| word.start < cut).count();
            let title = Title { main, words: kept.into_iter().map(|word| vocabulary.intern(&folded[word])).collect() };
            *numbers.entry(title).or_insert_with_key(|title| {
                distinct.push(title.clone());
                distinct.len() as u32 - 1
            })
        };
        let places = papers.map(|papers| papers.iter().map(|paper| place(&paper.name)).collect());
        Self { vocabulary, distinct, places, vectors: Array2::zeros((0, WIDTH)) }
    }

    /// The distributed bag of words: a title's vector learns to predict its words. Equal titles share one vector.
    pub fn learn_vectors(&mut self, progress: Progress) {
        let mut tokens: Vec<(u32, u32)> = Vec::new();
        // A title's words are learned one after another, while its vector is in the cache.
        let mut order: Vec<u32> = (0..self.distinct.len() as u32).collect();
        order.shuffle(&mut seeded(0));
        order
            .into_iter()
            .for_each(|place| tokens.extend(self.distinct[place as usize].words.iter().map(|&word| (place, word))));
        let mut counts = vec![0.0; self.vocabulary.len()];
        tokens.iter().for_each(|&(_, word)| counts[word as usize] += 1.0);
        let mut turns = tokens.iter().cycle();
        let options =
            EmbeddingOptions { examples: EPOCHS * tokens.len(), negatives: 3, rate: 0.2, ..Default::default() };
        self.vectors = train_embeddings::<WIDTH>(self.distinct.len(), &counts, &options, progress, |_, inputs| {
            let &(title, word) = turns.next().expect("examples are drawn only if there are words");
            inputs.push(title);
            word
        });
        centre_and_normalise(&mut self.vectors);
    }

    pub(super) fn place(&self, side: usize, paper: u32) -> u32 {
        self.places[side][paper as usize]
    }

    pub(super) fn count(&self, side: usize) -> usize {
        self.places[side].len()
    }

    pub(super) fn distinct_count(&self) -> usize {
        self.distinct.len()
    }

    pub(super) fn of(&self, side: usize, paper: u32) -> &Title {
        &self.distinct[self.place(side, paper) as usize]
    }

    pub(super) fn vector(&self, side: usize, paper: u32) -> &[f32] {
        self.vectors.row(self.place(side, paper) as usize).to_slice().expect("rows are contiguous")
    }
}

/// Learned vectors all lean one way, which would make any two look alike.
pub(super) fn centre_and_normalise(vectors: &mut Array2<f32>) {
    if let Some(mean) = vectors.mean_axis(Axis(0)) {
        *vectors -= &mean;
    }
    vectors.rows_mut().into_iter().for_each(|row| normalise(row.into_slice().expect("rows are contiguous")));
}

/// Whether adding, dropping or replacing one letter, or swapping two, makes the words equal. It takes linear time.
pub(super) fn is_one_edit(a: &str, b: &str) -> bool {
    fn common(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
        a.zip(b).take_while(|(a, b)| a == b).map(|(a, _)| a.len_utf8()).sum()
    }
    let start = common(a.chars(), b.chars());
    let end = common(a[start..].chars().rev(), b[start..].chars().rev());
    let [a, b] = [a, b].map(|word| word[start..word.len() - end].chars());
    match [&a, &b].map(|rest| rest.clone().take(3).count()) {
        [0, 1] | [1, 0] | [1, 1] => true,
        [2, 2] => a.rev().eq(b),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::is_one_edit;

    #[test]
    fn one_edit_is_an_optimal_string_alignment_distance_of_one() {
        let word =
            |number: usize| (0..4).map(|place| ["", "a", "b", "é"][number >> (2 * place) & 3]).collect::<String>();
        for (a, b) in (0..256).flat_map(|a| (0..256).map(move |b| (word(a), word(b)))) {
            assert_eq!(is_one_edit(&a, &b), strsim::osa_distance(&a, &b) == 1, "{a} {b}");
        }
    }
}

//! The papers' titles as words, and as Doc2Vec vectors (Le and Mikolov, 2014) learned from the two graphs.

use ndarray::{Array2, ArrayView1, Axis};
use rand::RngExt;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Bibliography;
use crate::Progress;
use crate::math::normalise;
use crate::nn::{EmbeddingOptions, train_embeddings};
use crate::text::{Vocabulary, fold, words};

const WIDTH: usize = 48;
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

pub struct Titles {
    pub(super) vocabulary: Vocabulary,
    distinct: Vec<Title>,
    /// For each graph, which of the distinct titles each paper has.
    places: [Vec<u32>; 2],
    /// A row of unit length for each distinct title. Empty until [`Self::learn_vectors`].
    pub(super) vectors: Array2<f32>,
}

impl Titles {
    pub fn new(graphs: &[Bibliography; 2]) -> Self {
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
        let places = graphs.each_ref().map(|graph| graph.papers().iter().map(|paper| place(&paper.name)).collect());
        Self { vocabulary, distinct, places, vectors: Array2::zeros((0, WIDTH)) }
    }

    /// The distributed bag of words: a title's vector learns to predict its words. Equal titles share one vector.
    pub fn learn_vectors(&mut self, progress: Progress) {
        let tokens: Vec<(u32, u32)> = (0..)
            .zip(&self.distinct)
            .flat_map(|(place, title)| title.words.iter().map(move |&word| (place, word)))
            .collect();
        let mut counts = vec![0.0; self.vocabulary.len()];
        tokens.iter().for_each(|&(_, word)| counts[word as usize] += 1.0);
        let options = EmbeddingOptions {
            width: WIDTH,
            examples: EPOCHS * tokens.len(),
            negatives: 3,
            rate: 0.2,
            ..Default::default()
        };
        self.vectors = train_embeddings(self.distinct.len(), &counts, &options, progress, |rng, inputs| {
            let (title, word) = tokens[rng.random_range(0..tokens.len() as u32) as usize];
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

    pub(super) fn vector(&self, side: usize, paper: u32) -> ArrayView1<'_, f32> {
        self.vectors.row(self.place(side, paper) as usize)
    }
}

/// Learned vectors all lean one way, which would make any two look alike.
pub(super) fn centre_and_normalise(vectors: &mut Array2<f32>) {
    if let Some(mean) = vectors.mean_axis(Axis(0)) {
        *vectors -= &mean;
    }
    vectors.rows_mut().into_iter().for_each(|row| normalise(row.into_slice().expect("rows are contiguous")));
}

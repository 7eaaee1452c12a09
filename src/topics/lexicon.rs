//! What each word says about each topic, and from that the topics of new text.

use half::f16;
use ndarray::Axis;
use rustc_hash::FxHashMap;

use super::corpus::{Analyzer, Side, count};
use super::fit::kernel::{LANES, reassign};
use super::fit::{ALPHA, Fit, TIE, weighted};
use crate::text::{SparseRows, Vocabulary, words};

/// Smaller counts are dropped. They are most of the table, and hardly move a share.
const LEAST_COUNT: f32 = 0.15;
const MOST_ROUNDS: usize = 12;
/// Inference ends with the first round that moves no share by more than this.
const SETTLED: f32 = 0.002;

pub(super) struct Lexicon {
    pub analyzer: Analyzer,
    pub stems: Vocabulary,
    /// What each word counted for in the fit.
    pub weights: Vec<f32>,
    /// For each source, each word's count in each topic.
    pub counts: [SparseRows; 2],
    /// For each source, 1 / the size of each topic.
    inverse_sizes: [Vec<f32>; 2],
}

impl Lexicon {
    pub fn new(analyzer: Analyzer, stems: Vocabulary, weights: Vec<f32>, counts: [SparseRows; 2]) -> Self {
        let inverse_sizes = Side::BOTH.map(|side| {
            let mut sizes = vec![1.0; counts[side].width()];
            for word in 0..stems.len() {
                counts[side].add_row_to(word, 1.0, &mut sizes);
                counts[side.other()].add_row_to(word, TIE, &mut sizes);
            }
            sizes.into_iter().map(f32::recip).collect()
        });
        Self { analyzer, stems, weights, counts, inverse_sizes }
    }

    pub fn of_fit(analyzer: Analyzer, stems: Vocabulary, weights: Vec<f32>, fit: &Fit) -> Self {
        let counts = fit.word_topics.each_ref().map(|counts| {
            let mut sparse = SparseRows::new(counts.ncols());
            for row in counts.axis_iter(Axis(0)) {
                let least = LEAST_COUNT.max(0.004 * row.sum());
                let kept = (0..).zip(row).filter(|&(_, &count)| count >= least);
                sparse.push(kept.map(|(topic, &count)| (topic, f16::from_f32(count).min(f16::MAX).to_f32())));
            }
            sparse
        });
        Self::new(analyzer, stems, weights, counts)
    }

    /// The share of each topic in a text written like those of `side`. All zeros if none of its words is known.
    pub fn infer(&self, text: &str, side: Side) -> Vec<f32> {
        self.inferrer(side).infer(&[text])
    }

    pub fn inferrer(&self, side: Side) -> Inferrer<'_> {
        Inferrer { lexicon: self, side, words: FxHashMap::default(), chances: Vec::new(), shares: Vec::new() }
    }
}

/// Infers the topics of one text after another, analysing each spelling once.
pub(super) struct Inferrer<'a> {
    lexicon: &'a Lexicon,
    side: Side,
    words: FxHashMap<&'a str, Option<u32>>,
    /// For each word of the text: its chance in each topic, and the share of it that each topic has been given.
    chances: Vec<f32>,
    shares: Vec<f32>,
}

impl<'a> Inferrer<'a> {
    /// As [`Lexicon::infer`], of a text in several parts.
    #[inline(never)]
    pub fn infer(&mut self, parts: &[&'a str]) -> Vec<f32> {
        let Self { lexicon, side, chances, shares, .. } = self;
        let spellings = parts.iter().flat_map(|&text| words(text).map(|word| &text[word]));
        let look_up = |spelling| lexicon.stems.id(&lexicon.analyzer.stem(spelling)?);
        let sequence: Vec<u32> =
            spellings.filter_map(|spelling| *self.words.entry(spelling).or_insert_with(|| look_up(spelling))).collect();

        let (own, other) = (&lexicon.counts[*side], &lexicon.counts[side.other()]);
        let (width, mut frequencies) = (own.width().next_multiple_of(LANES), Vec::new());
        chances.clear();
        for (word, frequency) in count(&sequence).into_iter().map(|(word, frequency)| (word as usize, frequency)) {
            if !(own.columns(word).is_empty() && other.columns(word).is_empty()) {
                chances.resize((frequencies.len() + 1) * width, 0.0);
                let row = &mut chances[frequencies.len() * width..];
                own.add_row_to(word, 1.0, row);
                other.add_row_to(word, TIE, row);
                row.iter_mut().zip(&lexicon.inverse_sizes[*side]).for_each(|(count, inverse)| *count *= inverse);
                frequencies.push(weighted(frequency, lexicon.weights[word]));
            }
        }
        shares.clear();
        shares.resize(chances.len(), 0.0);
        let length = frequencies.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        let [mut counts, mut before, mut scratch] = std::array::from_fn(|_| vec![0.0; width]);
        for round in 0..MOST_ROUNDS {
            // A flat prior at first, so that the words which come early in the alphabet do not decide.
            reassign(chances, &frequencies, if round == 0 { 1e3 } else { ALPHA }, shares, &mut counts, &mut scratch);
            if counts.iter().zip(&before).all(|(now, before)| (now - before).abs() <= SETTLED * length) {
                break;
            }
            before.copy_from_slice(&counts);
        }
        counts[..own.width()].iter().map(|&count| if count > 0.0 { count / length } else { 0.0 }).collect()
    }
}

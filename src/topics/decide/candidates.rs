//! The pairs that a decider chooses among, with their features; and the same with known answers, to learn from.

use ndarray::{Array2, Axis};

use super::TitleDictionary;
use crate::math::softmax;
use crate::topics::corpus::{Corpus, Pairs, Side};
use crate::topics::rank::{Blend, Evidence, SIGNALS, Scores};
use crate::{Progress, Result};

const PER_DOCUMENT: usize = 10;
const FOLDS: usize = 3;
/// Documents to learn from in each fold.
const MOST_EXAMPLES: usize = 1500;
/// One example in this many loses its true partner, so that "none of these" is learned as an answer too.
const ORPHAN_EVERY: usize = 8;
const FEATURES: usize = 2 * SIGNALS + 5;

/// Fits topics to the given known matches; the dot product of two rows, by position, is their similarity.
/// A fit remembers its matches, so each fold needs its own.
pub type TopicVectors<'a> = &'a dyn Fn(&Pairs) -> Result<Array2<f32>>;

#[derive(Default)]
pub struct Candidates {
    /// Left and right documents. Those of one left document are together, best first by the blend.
    pub pairs: Vec<(u32, u32)>,
    /// A row for each pair, standardised. The last column is 1.
    pub features: Array2<f32>,
    /// Whether each pair is a match, where that is known.
    pub labels: Vec<Option<bool>>,
}

pub struct Task {
    /// For each fold of the known matches, the candidates as they would be if that fold were not known.
    pub examples: Vec<Candidates>,
    /// The candidates of every left document that is still free.
    pub open: Candidates,
}

impl Task {
    pub fn new(
        corpus: &Corpus,
        pairs: &Pairs,
        blend: &Blend,
        topics: Option<TopicVectors>,
        seed: u64,
        progress: Progress,
    ) -> Result<Self> {
        let mut step = 0.0;
        let mut candidates = |pairs: &Pairs, held_out: Option<&[(u32, u32)]>| {
            progress.report("Weighing the candidates", step / (FOLDS + 1) as f32);
            step += 1.0;
            Ok(Candidates::new(corpus, pairs, held_out, blend, topics.map(|fit| fit(pairs)).transpose()?))
        };
        let folds = pairs.folds(FOLDS, seed);
        let mut examples: Vec<_> =
            folds.map(|(kept, held_out)| candidates(&kept, Some(&held_out))).collect::<Result<_>>()?;
        let mut open = candidates(pairs, None)?;

        let rows: Vec<_> = examples.iter().chain([&open]).map(|candidates| candidates.features.view()).collect();
        let all = ndarray::concatenate(Axis(0), &rows).expect("all have the same features");
        if let Some(mean) = all.mean_axis(Axis(0)) {
            let deviation = all.std_axis(Axis(0), 0.0) + 1e-3;
            for Candidates { features, .. } in examples.iter_mut().chain([&mut open]) {
                *features = (&*features - &mean) / &deviation;
                features.column_mut(FEATURES - 1).fill(1.0);
            }
        }
        Ok(Self { examples, open })
    }
}

impl Candidates {
    fn new(
        corpus: &Corpus,
        pairs: &Pairs,
        held_out: Option<&[(u32, u32)]>,
        blend: &Blend,
        topics: Option<Array2<f32>>,
    ) -> Self {
        let evidence = Evidence::new(corpus, pairs, Side::Left, true);
        let dictionary = TitleDictionary::learn(corpus, &pairs.known);
        let answers = Pairs::partners(corpus, held_out.unwrap_or_default(), Side::Left);
        let mut free = evidence.unmatched();
        if held_out.is_some() {
            // The documents with no answer stay, as far as there is room: they compete for the same partners.
            free.sort_by_key(|&left| answers.columns(left as usize).is_empty());
            free.truncate(MOST_EXAMPLES);
        }
        let candidates_of = |index: usize, mut ranked: Vec<(u32, f32)>, scores: &Scores| {
            let (left, answers) = (free[index], answers.columns(free[index] as usize));
            ranked.retain(|(right, _)| !index.is_multiple_of(ORPHAN_EVERY) || !answers.contains(right));
            ranked.truncate(PER_DOCUMENT);
            let log_total = softmax(&mut ranked.iter().map(|&(_, score)| score).collect::<Vec<_>>());
            let describe = |&(right, score): &(u32, f32)| {
                let topic_similarity = topics.as_ref().map_or(0.0, |vectors| {
                    vectors
                        .row(corpus.position(Side::Left, left))
                        .dot(&vectors.row(corpus.position(Side::Right, right)))
                });
                let mut features =
                    [scores.standard(right), scores.raw(right)].map(|signals| signals.map(f32::asinh)).concat();
                features.extend([
                    score,
                    (score - log_total).max(-12.0),
                    dictionary.similarity(corpus, left, right),
                    topic_similarity,
                    1.0,
                ]);
                ((left, right), features, (!answers.is_empty()).then(|| answers.contains(&right)))
            };
            ranked.iter().map(describe).collect::<Vec<_>>()
        };
        let described = blend.rank_each(corpus, &evidence, &free, PER_DOCUMENT + 1, Progress::silent(), candidates_of);
        let (pairs, features, labels): (Vec<_>, Vec<_>, Vec<_>) = described.into_iter().flatten().collect();
        let features = Array2::from_shape_vec((pairs.len(), FEATURES), features.concat()).expect("a row for each pair");
        Self { pairs, features, labels }
    }
}

//! What the three stages share: proposed pairs, Links' features for them, and the layers that end each network.

use ndarray::Array2;
use rustc_hash::FxHashMap;

use super::{NodePair, NodeType};
use crate::links::job::Job;
use crate::model_file::{Format, ModelReader, ModelWriter, ensure};
use crate::nn::{Ops, Weights, linear};
use crate::table::Table;
use crate::text::{Index, SparseRows};
use crate::{ErrorCode, Progress, Result, parallel};

const FORMAT: Format = Format { kind: "graph-linker", version: 1 };
const HIDDEN: usize = 24;
const PAIRS_PER_BATCH: usize = 64;
const BATCHES_PER_REPORT: usize = 32;
/// Identical rows stand for every pairing of their copies, up to this many.
const MOST_COPIES: usize = 64;

/// Proposes pairs of one type of node, and describes them to its network.
pub trait Stage: Sync {
    /// The type of node that it links.
    const TYPE: NodeType;
    /// How many values [`Self::encode`] gives for a pair.
    const WIDTH: usize;
    /// What the network sees of a pair.
    type Example;

    /// The pairs that the stage's own search proposes.
    fn candidates(&self) -> Vec<NodePair>;
    /// The nodes as two tables, for Links.
    fn tables(&self) -> [Table; 2];
    /// Whether a pair that Links proposes is worth judging.
    fn admits(&self, _pair: NodePair) -> bool {
        true
    }
    /// Describes a pair.
    fn example(&self, pair: NodePair) -> Self::Example;
    /// The stage's own layers, which give a row for each example.
    fn encode<O: Ops>(ops: &O, examples: &[&Self::Example]) -> O::Value;
}

/// The logit of each pair. `features` are from [`Proposals::features`], for a network that uses them.
pub fn logits<S: Stage, O: Ops>(ops: &O, examples: &[&S::Example], features: Option<Array2<f32>>) -> O::Value {
    let layer = |name: &str, input: &O::Value, shape| linear(ops, &format!("{}.{name}", S::TYPE.name()), input, shape);
    let mut hidden = layer("hidden", &S::encode(ops, examples), (S::WIDTH, HIDDEN));
    if let Some(features) = features {
        let width = features.ncols();
        hidden = ops.add(&hidden, &layer("features", &ops.input(features), (width, HIDDEN)));
    }
    layer("output", &ops.relu(&hidden), (HIDDEN, 1))
}

/// The pairs to judge.
pub struct Proposals {
    /// Ascending.
    pub pairs: Vec<NodePair>,
    features: Array2<f32>,
    /// The row of `features` of each pair that Links proposed.
    rows: FxHashMap<NodePair, u32>,
}

impl Proposals {
    /// The stage's own candidates and, `with_links`, those of Links' search with their features.
    pub fn new(stage: &impl Stage, with_links: bool, progress: Progress) -> Result<Self> {
        let job = match with_links.then(|| Job::new(&stage.tables().each_ref(), None, progress)) {
            Some(Err(error)) if error.code == ErrorCode::EmptyInput => None,
            job => job.transpose()?,
        };
        let mut rows = FxHashMap::default();
        for (job, row) in job.iter().flat_map(|job| (0..job.features().nrows()).map(move |row| (job, row))) {
            let [lefts, rights] = job.rows(row);
            let copies = lefts.iter().flat_map(|&left| rights.iter().map(move |&right| [left, right]));
            rows.extend(copies.take(MOST_COPIES).filter(|&pair| stage.admits(pair)).map(|pair| (pair, row as u32)));
        }
        let features = job.map(|job| job.evidence.features).unwrap_or_default();
        let mut pairs = stage.candidates();
        pairs.extend(rows.keys());
        pairs.sort_unstable();
        pairs.dedup();
        Ok(Self { pairs, features, rows })
    }

    /// Links' features of each pair, squashed. A pair that Links did not propose has none, and a last column says so.
    pub fn features(&self, pairs: &[NodePair]) -> Array2<f32> {
        let mut features = Array2::zeros((pairs.len(), Job::FEATURES + 1));
        for (target, pair) in features.rows_mut().into_iter().zip(pairs) {
            let target = target.into_slice().expect("rows are contiguous");
            match self.rows.get(pair) {
                Some(&row) => {
                    let values = self.features.row(row as usize).to_slice().expect("rows are contiguous");
                    target
                        .iter_mut()
                        .zip(values)
                        .for_each(|(target, value)| *target = 2.0 * value / (1.0 + value.abs()));
                }
                None => target[Job::FEATURES] = 1.0,
            }
        }
        features
    }
}

/// The three networks: the model in `models/graphs.xmatch`.
#[derive(Clone, Default)]
pub struct GraphModel {
    #[doc(hidden)]
    pub networks: [Weights; 3],
}

impl GraphModel {
    /// Opens a file of the kind `graph-linker`.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let weights = Weights::read(&ModelReader::open(bytes, FORMAT)?)?;
        Ok(Self { networks: [weights.clone(), weights.clone(), weights] })
    }

    /// The file that [`Self::from_bytes`] opens.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = ModelWriter::default();
        // Stages that were read from a file each hold all of its weights.
        let is_whole = self.networks[0].get("author.output.bias").is_some();
        self.networks[..if is_whole { 1 } else { 3 }].iter().for_each(|weights| weights.write(&mut file));
        file.finish(FORMAT)
    }

    /// Whether the stage's network was trained with Links' pair features.
    fn uses_links(&self, kind: NodeType) -> bool {
        self.networks[kind as usize].get(&format!("{}.features.weight", kind.name())).is_some()
    }

    /// The stage's proposals, each with its probability.
    #[doc(hidden)]
    pub fn judge<S: Stage>(&self, stage: &S, progress: Progress) -> Result<Vec<(NodePair, f32)>> {
        let uses_links = self.uses_links(S::TYPE);
        let proposals = Proposals::new(stage, uses_links, progress.part(0.0, 0.5))?;
        let batches: Vec<&[NodePair]> = proposals.pairs.chunks(PAIRS_PER_BATCH).collect();
        let judge_batch = |batch: usize| {
            let examples: Vec<_> = batches[batch].iter().map(|&pair| stage.example(pair)).collect();
            let features = uses_links.then(|| proposals.features(batches[batch]));
            self.networks[S::TYPE as usize]
                .run(|ops| ops.sigmoid(&logits::<S, _>(ops, &examples.iter().collect::<Vec<_>>(), features)))
        };
        let mut probabilities = Vec::new();
        for first in (0..batches.len()).step_by(BATCHES_PER_REPORT) {
            progress.part(0.5, 1.0).report("Judging the pairs", first as f32 / batches.len() as f32);
            for batch in parallel::map(first..batches.len().min(first + BATCHES_PER_REPORT), judge_batch) {
                probabilities.extend(batch?);
            }
        }
        ensure(!probabilities.iter().any(|probability| probability.is_nan()), S::TYPE.name())?;
        Ok(proposals.pairs.iter().copied().zip(probabilities).collect())
    }
}

/// Rows of equal length as a matrix.
pub(super) fn stack<'a, const N: usize>(rows: impl IntoIterator<Item = &'a [f32; N]>) -> Array2<f32> {
    rows.into_iter().copied().collect::<Vec<_>>().into()
}

/// The matrix that picks these of `count` rows.
pub(super) fn picks(count: usize, picked: impl IntoIterator<Item = usize>) -> SparseRows {
    let mut rows = SparseRows::new(count);
    picked.into_iter().for_each(|row| rows.push([(row as u32, 1.0)]));
    rows
}

/// Each left row with its `count` nearest right rows, and each right row with its nearest left rows.
pub(super) fn nearest_both_ways(vectors: &[SparseRows; 2], count: usize) -> impl Iterator<Item = (NodePair, f32)> {
    const BUDGET: usize = 1500;
    (0..2).flat_map(move |side| {
        let found = Index::new(&vectors[1 - side]).nearest(&vectors[side], count, BUDGET, Progress::silent());
        let pairs = move |(own, nearest): (u32, Vec<(u32, f32)>)| {
            nearest
                .into_iter()
                .map(move |(other, cosine)| (if side == 0 { [own, other] } else { [other, own] }, cosine))
        };
        (0..).zip(found).flat_map(pairs)
    })
}

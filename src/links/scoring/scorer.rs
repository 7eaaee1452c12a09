//! The two pre-trained networks. The first judges a pair; the second also sees the first's view of the whole job.

use ndarray::{Array2, ArrayView2, Axis};

use super::context::SECOND_FEATURES;
use crate::links::evidence::rivals::FIRST_FEATURES;
use crate::links::order::sort_values;
use crate::model_file::{Format, ModelReader, ModelWriter, damaged, ensure};
use crate::nn::{Ops, Weights, linear};
use crate::{Result, parallel};

const FORMAT: Format = Format { kind: "link-scorer", version: 1 };
/// No logit, weight or scale comes near this, unless its file is damaged. Larger ones could overflow.
pub const LARGEST: f32 = 1e4;
const WIDEST: usize = 1024;
const ROWS_PER_BATCH: usize = 256;

/// Which of the two networks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Judges a pair beside its rivals.
    First,
    /// Also sees how the first judged the whole job.
    Second,
}

impl Stage {
    /// What the names of its weights start with.
    pub fn name(self) -> &'static str {
        ["first", "second"][self as usize]
    }

    /// How many features it takes.
    pub fn inputs(self) -> usize {
        [FIRST_FEATURES, SECOND_FEATURES][self as usize]
    }

    /// The logit of each row of standardised features, through `width` hidden units.
    pub fn network<O: Ops>(self, ops: &O, features: &O::Value, width: usize) -> O::Value {
        let name = self.name();
        let hidden = ops.relu(&linear(ops, &format!("{name}.hidden"), features, (self.inputs(), width)));
        linear(ops, &format!("{name}.output"), &hidden, (width, 1))
    }
}

/// Clips each feature to the range seen in training, and standardises it. Rows: low, high, mean, 1 / deviation.
#[derive(Clone, Debug)]
pub struct Scaling(Array2<f32>);

impl Scaling {
    /// From a row of features for each training pair.
    pub fn fit(features: ArrayView2<f32>) -> Self {
        let mut scaling = Array2::zeros((4, features.ncols()));
        for (column, mut target) in features.columns().into_iter().zip(scaling.columns_mut()) {
            let mut values: Vec<f32> = column.iter().copied().step_by(1 + column.len() / 20_000).collect();
            sort_values(&mut values);
            let (low, high) = (values[values.len() / 500], values[values.len() - 1 - values.len() / 500]);
            let clipped = ndarray::Array1::from(values).mapv(|value| value.clamp(low, high));
            target.assign(&ndarray::arr1(&[
                low,
                high,
                clipped.mean().unwrap_or(0.0),
                clipped.std(0.0).max(0.02).recip(),
            ]));
        }
        Self(scaling)
    }

    /// The rows, clipped and standardised.
    pub fn apply(&self, features: ArrayView2<f32>) -> Array2<f32> {
        let mut scaled = features.as_standard_layout().into_owned();
        self.apply_in_place(scaled.as_slice_mut().expect("standard layout"));
        scaled
    }

    pub(super) fn apply_in_place(&self, rows: &mut [f32]) {
        let [low, high, mean, scale] = [0, 1, 2, 3].map(|row| self.0.row(row).to_slice().expect("rows are contiguous"));
        for row in rows.chunks_exact_mut(low.len()) {
            for ((((value, &low), &high), mean), scale) in row.iter_mut().zip(low).zip(high).zip(mean).zip(scale) {
                let raised = if *value > low { *value } else { low };
                *value = (if raised < high { raised } else { high } - mean) * scale;
            }
        }
    }
}

/// One trained network with the scaling of its input.
#[derive(Clone, Debug)]
pub struct TrainedStage {
    /// Which network it is.
    pub stage: Stage,
    /// Applied to its input.
    pub scaling: Scaling,
    /// Its layers, and perhaps the other stage's.
    pub weights: Weights,
}

impl TrainedStage {
    fn weight(&self, part: &str) -> Option<ArrayView2<'_, f32>> {
        Some(self.weights.get(&format!("{}.{part}", self.stage.name()))?.view())
    }

    fn width(&self) -> usize {
        self.weight("hidden.bias").map_or(0, |bias| bias.ncols())
    }

    /// The logit of each row of raw features.
    pub fn logits(&self, features: ArrayView2<f32>) -> Result<Vec<f32>> {
        let batches: Vec<_> = features.axis_chunks_iter(Axis(0), ROWS_PER_BATCH).collect();
        let logits = parallel::map(0..batches.len(), |batch| self.batch_logits(batches[batch].to_owned()));
        Ok(logits.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    pub(super) fn batch_logits(&self, mut features: Array2<f32>) -> Result<Vec<f32>> {
        self.scaling.apply_in_place(features.as_slice_mut().expect("standard layout"));
        let logits = self
            .weights
            .run(|ops| self.stage.network(ops, &ops.input(features), self.width()))?
            .into_raw_vec_and_offset()
            .0;
        if logits.iter().all(|logit| logit.abs() < LARGEST) { Ok(logits) } else { Err(damaged(self.stage.name())) }
    }
}

/// The model in `models/links.xmatch`.
#[derive(Clone, Debug)]
pub struct Scorer {
    #[doc(hidden)]
    pub first: TrainedStage,
    #[doc(hidden)]
    pub second: TrainedStage,
}

impl Scorer {
    /// Opens a file of the kind `link-scorer`.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let file = ModelReader::open(bytes, FORMAT)?;
        let weights = Weights::read(&file)?;
        let read = |stage: Stage| {
            let scaling: Array2<f32> = file.matrix(stage.name())?;
            if scaling.dim() != (4, stage.inputs()) || scaling.iter().any(|value| value.abs() > LARGEST) {
                return Err(damaged(stage.name()));
            }
            let trained = TrainedStage { stage, scaling: Scaling(scaling), weights: weights.clone() };
            ensure((1..=WIDEST).contains(&trained.width()), stage.name()).map(|()| trained)
        };
        Ok(Self { first: read(Stage::First)?, second: read(Stage::Second)? })
    }

    /// The file that [`Self::from_bytes`] opens.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = ModelWriter::default();
        for trained in [&self.first, &self.second] {
            file.matrix(trained.stage.name(), &trained.scaling.0);
        }
        self.first.weights.write(&mut file);
        // Stages that were read from a file each hold all of its weights.
        if self.first.weights.get("second.output.bias").is_none() {
            self.second.weights.write(&mut file);
        }
        file.finish(FORMAT)
    }
}

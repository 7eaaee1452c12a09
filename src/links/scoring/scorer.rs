//! The two pre-trained networks. The first judges a pair; the second also sees the first's view of the whole job.

use ndarray::{Array2, ArrayView2, Axis};

use super::context::SECOND_FEATURES;
use crate::links::evidence::rivals::FIRST_FEATURES;
use crate::model_file::{Format, ModelReader, ModelWriter, damaged};
use crate::nn::{Ops, Weights, linear};
use crate::{Result, parallel};

const FORMAT: Format = Format { kind: "link-scorer", version: 1 };
const ROWS_PER_BATCH: usize = 512;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    First,
    Second,
}

impl Stage {
    pub fn name(self) -> &'static str {
        ["first", "second"][self as usize]
    }

    pub fn inputs(self) -> usize {
        [FIRST_FEATURES, SECOND_FEATURES][self as usize]
    }

    /// The logit of each row of standardised features.
    pub fn network<O: Ops>(self, ops: &O, features: &O::Value) -> O::Value {
        let (name, width) = (self.name(), [48, 64][self as usize]);
        let hidden = ops.relu(&linear(ops, &format!("{name}.hidden"), features, (self.inputs(), width)));
        linear(ops, &format!("{name}.output"), &hidden, (width, 1))
    }
}

/// Clips each feature to the range seen in training, and standardises it. Rows: low, high, mean, 1 / deviation.
#[derive(Clone, Debug)]
pub struct Scaling(Array2<f32>);

impl Scaling {
    pub fn fit(features: ArrayView2<f32>) -> Self {
        let mut scaling = Array2::zeros((4, features.ncols()));
        for (column, mut target) in features.columns().into_iter().zip(scaling.columns_mut()) {
            let mut values: Vec<f32> = column.iter().copied().step_by(1 + column.len() / 20_000).collect();
            values.sort_by(f32::total_cmp);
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

    pub fn apply(&self, features: ArrayView2<f32>) -> Array2<f32> {
        let mut scaled = features.as_standard_layout().into_owned();
        let [low, high, mean, scale] = [0, 1, 2, 3].map(|row| self.0.row(row).to_slice().expect("rows are contiguous"));
        for row in scaled.as_slice_mut().expect("standard layout").chunks_exact_mut(low.len()) {
            for ((((value, &low), &high), mean), scale) in row.iter_mut().zip(low).zip(high).zip(mean).zip(scale) {
                let raised = if *value > low { *value } else { low };
                *value = (if raised < high { raised } else { high } - mean) * scale;
            }
        }
        scaled
    }
}

/// One trained network with the scaling of its input.
#[derive(Clone, Debug)]
pub struct TrainedStage {
    pub stage: Stage,
    pub scaling: Scaling,
    pub weights: Weights,
}

impl TrainedStage {
    pub fn logits(&self, features: ArrayView2<f32>) -> Result<Vec<f32>> {
        let batches: Vec<_> = features.axis_chunks_iter(Axis(0), ROWS_PER_BATCH).collect();
        let logits = parallel::map(0..batches.len(), |batch| {
            self.weights.run(|ops| self.stage.network(ops, &ops.input(self.scaling.apply(batches[batch]))))
        });
        Ok(logits.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }
}

/// The model in `models/links.xmatch`.
#[derive(Clone, Debug)]
pub struct Scorer {
    pub first: TrainedStage,
    pub second: TrainedStage,
}

impl Scorer {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let file = ModelReader::open(bytes, FORMAT)?;
        let weights = Weights::read(&file)?;
        let read = |stage: Stage| {
            let scaling = file.matrix(stage.name())?;
            if scaling.dim() != (4, stage.inputs()) {
                return Err(damaged(stage.name()));
            }
            Ok(TrainedStage { stage, scaling: Scaling(scaling), weights: weights.clone() })
        };
        Ok(Self { first: read(Stage::First)?, second: read(Stage::Second)? })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = ModelWriter::default();
        for trained in [&self.first, &self.second] {
            file.matrix(trained.stage.name(), &trained.scaling.0);
            trained.weights.write(&mut file);
        }
        file.finish(FORMAT)
    }
}

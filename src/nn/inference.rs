//! [`Ops`] on ndarray, with trained weights.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use ndarray::{ArcArray2, Array2, Axis, s};

use super::Ops;
use crate::Result;
use crate::math::{add_scaled, sigmoid, softmax};
use crate::model_file::{ModelReader, ModelWriter, damaged};
use crate::text::SparseRows;

const TENSOR_PREFIX: &str = "network.";

/// The learned values of one or more networks, by name.
#[derive(Clone, Debug, Default)]
pub struct Weights(BTreeMap<String, ArcArray2<f32>>);

impl Weights {
    pub fn insert(&mut self, name: &str, values: Array2<f32>) {
        self.0.insert(name.to_owned(), values.into_shared());
    }

    pub fn get(&self, name: &str) -> Option<&ArcArray2<f32>> {
        self.0.get(name)
    }

    pub fn write(&self, file: &mut ModelWriter) {
        for (name, values) in &self.0 {
            file.matrix(&format!("{TENSOR_PREFIX}{name}"), &values.to_owned());
        }
    }

    pub fn read(file: &ModelReader) -> Result<Self> {
        let mut weights = Self::default();
        for tensor in file.names() {
            if let Some(name) = tensor.strip_prefix(TENSOR_PREFIX) {
                weights.insert(name, file.matrix(tensor)?);
            }
        }
        Ok(weights)
    }

    /// Runs a network. Fails if it asks for a weight that is missing or has another shape.
    pub fn run(&self, network: impl FnOnce(&Inference) -> ArcArray2<f32>) -> Result<Array2<f32>> {
        let ops = Inference { weights: self, misfit: RefCell::default() };
        let output = network(&ops);
        ops.misfit.into_inner().map_or_else(|| Ok(output.into_owned()), |name| Err(damaged(&name)))
    }
}

pub struct Inference<'a> {
    weights: &'a Weights,
    misfit: RefCell<Option<String>>,
}

impl Ops for Inference<'_> {
    type Value = ArcArray2<f32>;

    fn input(&self, values: Array2<f32>) -> Self::Value {
        values.into_shared()
    }

    fn weight(&self, name: &str, shape: (usize, usize), _spread: f32) -> Self::Value {
        self.weights.get(name).filter(|weight| weight.dim() == shape).cloned().unwrap_or_else(|| {
            self.misfit.replace(Some(name.to_owned()));
            ArcArray2::zeros(shape)
        })
    }

    fn matmul(&self, a: &Self::Value, b: &Self::Value) -> Self::Value {
        a.dot(b).into_shared()
    }

    fn sparse_matmul(&self, rows: &SparseRows, table: &Self::Value) -> Self::Value {
        let width = table.ncols();
        let table = table.as_standard_layout();
        let table = table.as_slice().expect("standard layout is contiguous");
        let mut sums = vec![0.0; rows.row_count() * width];
        for (row, sum) in sums.chunks_exact_mut(width).enumerate() {
            // A stretch of this many sums stays in registers while the rows go by.
            let (stretches, rest) = sum.as_chunks_mut::<32>();
            for (first, stretch) in (0..).step_by(32).zip(stretches) {
                *stretch = rows.row(row).fold([0.0; 32], |mut sums, (index, scale)| {
                    add_scaled(&mut sums, scale, &table[index as usize * width + first..][..32]);
                    sums
                });
            }
            let first = width - rest.len();
            if !rest.is_empty() {
                rows.row(row)
                    .for_each(|(index, scale)| add_scaled(rest, scale, &table[index as usize * width + first..]));
            }
        }
        ArcArray2::from_shape_vec((rows.row_count(), width), sums).expect("one sum for each row")
    }

    fn add(&self, a: &Self::Value, b: &Self::Value) -> Self::Value {
        (a + b).into_shared()
    }

    fn relu(&self, a: &Self::Value) -> Self::Value {
        a.mapv(|value| if value > 0.0 { value } else { 0.0 }).into_shared()
    }

    fn mul(&self, a: &Self::Value, b: &Self::Value) -> Self::Value {
        (a * b).into_shared()
    }

    fn div(&self, a: &Self::Value, b: &Self::Value) -> Self::Value {
        (a / b).into_shared()
    }

    fn exp(&self, a: &Self::Value) -> Self::Value {
        a.exp().into_shared()
    }

    fn sigmoid(&self, a: &Self::Value) -> Self::Value {
        a.mapv(sigmoid).into_shared()
    }

    fn tanh(&self, a: &Self::Value) -> Self::Value {
        a.mapv(f32::tanh).into_shared()
    }

    fn softmax(&self, a: &Self::Value) -> Self::Value {
        let mut shares = a.as_standard_layout().into_owned();
        for mut row in shares.rows_mut() {
            softmax(row.as_slice_mut().expect("standard layout is contiguous"));
        }
        shares.into_shared()
    }

    fn row_sums(&self, a: &Self::Value) -> Self::Value {
        a.sum_axis(Axis(1)).insert_axis(Axis(1)).into_shared()
    }

    fn concat(&self, parts: &[Self::Value]) -> Self::Value {
        let views: Vec<_> = parts.iter().map(|part| part.view()).collect();
        ndarray::concatenate(Axis(1), &views).expect("the parts have the same rows").into_shared()
    }

    fn columns(&self, a: &Self::Value, range: Range<usize>) -> Self::Value {
        a.clone().slice_move(s![.., range])
    }
}

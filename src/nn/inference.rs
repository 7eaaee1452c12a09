//! [`Ops`] on ndarray, with trained weights.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use ndarray::{ArcArray2, Array2, Axis, s};

use super::{CoarseTable, Ops};
use crate::Result;
use crate::math::{add_scaled, sigmoid, softmax};
use crate::model_file::{ModelReader, ModelWriter, damaged};
use crate::text::SparseRows;

const TENSOR_PREFIX: &str = "network.";

/// The learned values of one or more networks, by name.
#[derive(Clone, Debug, Default)]
pub struct Weights {
    matrices: BTreeMap<String, ArcArray2<f32>>,
    /// These serve only [`Ops::embed`], and their owner stores them.
    tables: BTreeMap<String, CoarseTable>,
}

impl Weights {
    pub fn insert(&mut self, name: &str, values: Array2<f32>) {
        self.matrices.insert(name.to_owned(), values.into_shared());
    }

    pub fn get(&self, name: &str) -> Option<&ArcArray2<f32>> {
        self.matrices.get(name)
    }

    pub fn insert_table(&mut self, name: &str, table: CoarseTable) {
        self.tables.insert(name.to_owned(), table);
    }

    pub fn table(&self, name: &str) -> Option<&CoarseTable> {
        self.tables.get(name)
    }

    pub fn write(&self, file: &mut ModelWriter) {
        for (name, values) in &self.matrices {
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
            rows.row(row).for_each(|(index, scale)| add_scaled(sum, scale, &table[index as usize * width..][..width]));
        }
        ArcArray2::from_shape_vec((rows.row_count(), width), sums).expect("one sum for each row")
    }

    fn embed(&self, rows: &SparseRows, name: &str, shape: (usize, usize), spread: f32) -> Self::Value {
        match self.weights.table(name).filter(|table| table.dim() == shape) {
            Some(table) => table.sums(rows).into_shared(),
            None => self.sparse_matmul(rows, &self.weight(name, shape, spread)),
        }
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

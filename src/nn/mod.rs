//! Networks. Each is one function, generic over [`Ops`]: [`Inference`] runs it on ndarray, and the lab runs the same
//! function on candle to train it.

// Public for the lab, and not a stable interface.
#![doc(hidden)]

mod coarse_table;
mod embedding;
mod inference;
mod lstm;

use std::ops::Range;

pub use coarse_table::CoarseTable;
pub use embedding::{EmbeddingOptions, train_embeddings};
pub use inference::{Inference, Weights};
pub use lstm::{Lstm, LstmState, Sequences};
use ndarray::Array2;

use crate::text::SparseRows;

/// The operations that networks are written in. Every value is a matrix with one row for each example.
pub trait Ops {
    type Value: Clone;

    /// A value that is not learned.
    fn input(&self, values: Array2<f32>) -> Self::Value;
    /// A learned value. Training creates it on first use, with `spread` as the deviation of its random start.
    fn weight(&self, name: &str, shape: (usize, usize), spread: f32) -> Self::Value;
    fn matmul(&self, a: &Self::Value, b: &Self::Value) -> Self::Value;
    /// The product of constant sparse rows with `table`: weighted sums of embeddings.
    fn sparse_matmul(&self, rows: &SparseRows, table: &Self::Value) -> Self::Value;
    /// [`Self::sparse_matmul`] with a learned table, which inference may hold as a [`CoarseTable`].
    fn embed(&self, rows: &SparseRows, name: &str, shape: (usize, usize), spread: f32) -> Self::Value {
        self.sparse_matmul(rows, &self.weight(name, shape, spread))
    }
    /// `b` may be a single row or column, which is repeated.
    fn add(&self, a: &Self::Value, b: &Self::Value) -> Self::Value;
    /// Element by element. `b` may be a single row or column, which is repeated.
    fn mul(&self, a: &Self::Value, b: &Self::Value) -> Self::Value;
    /// Element by element.
    fn div(&self, a: &Self::Value, b: &Self::Value) -> Self::Value;
    fn exp(&self, a: &Self::Value) -> Self::Value;
    fn relu(&self, a: &Self::Value) -> Self::Value;
    fn sigmoid(&self, a: &Self::Value) -> Self::Value;
    fn tanh(&self, a: &Self::Value) -> Self::Value;
    /// Within each row.
    fn softmax(&self, a: &Self::Value) -> Self::Value;
    /// A single column.
    fn row_sums(&self, a: &Self::Value) -> Self::Value;
    /// Side by side.
    fn concat(&self, parts: &[Self::Value]) -> Self::Value;
    fn columns(&self, a: &Self::Value, range: Range<usize>) -> Self::Value;
}

/// A fully connected layer from `shape.0` to `shape.1` values, with no activation.
pub fn linear<O: Ops>(ops: &O, name: &str, input: &O::Value, shape: (usize, usize)) -> O::Value {
    let weight = ops.weight(&format!("{name}.weight"), shape, (shape.0 as f32).sqrt().recip());
    let bias = ops.weight(&format!("{name}.bias"), (1, shape.1), 0.0);
    ops.add(&ops.matmul(input, &weight), &bias)
}

//! `Ops` on candle, which supplies the gradients and the optimisers.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use candle_core::{DType, Device, Tensor, Var};
use candle_nn::{AdamW, Optimizer, ParamsAdamW};
use crossmatch::math::{Rng, seeded};
use crossmatch::nn::{Ops, Weights};
use crossmatch::text::SparseRows;
use ndarray::Array2;
use rand::RngExt;

/// The weights of a network being trained. Run the network once to create them, then give `variables` to an optimiser.
pub struct Training {
    variables: RefCell<BTreeMap<String, Var>>,
    rng: RefCell<Rng>,
}

/// A failed operation means that a network's shapes are wrong, which no input can cause.
fn checked<T>(result: candle_core::Result<T>) -> T {
    result.expect("the network's shapes fit together")
}

pub fn to_array(tensor: &Tensor) -> Result<Array2<f32>> {
    Ok(Array2::from_shape_vec(tensor.dims2()?, tensor.flatten_all()?.to_vec1()?)?)
}

impl Training {
    pub fn new(seed: u64) -> Self {
        Self { variables: RefCell::default(), rng: RefCell::new(seeded(seed)) }
    }

    pub fn variables(&self) -> Vec<Var> {
        self.variables.borrow().values().cloned().collect()
    }

    /// Takes `steps` steps of AdamW on the loss that `batch` gives, with a rate that falls linearly to zero.
    /// The first batch must use every weight. Gives the mean loss of the last tenth of the steps.
    pub fn minimise(&self, steps: usize, rate: f64, mut batch: impl FnMut() -> Result<Tensor>) -> Result<f32> {
        let mut loss = batch()?;
        let mut optimiser = AdamW::new(self.variables(), ParamsAdamW { weight_decay: 0.0, ..Default::default() })?;
        let mut losses = Vec::new();
        for step in 0..steps {
            optimiser.set_learning_rate(rate * (1.0 - step as f64 / steps as f64));
            optimiser.backward_step(&loss)?;
            losses.push(loss.to_scalar::<f32>()?);
            loss = batch()?;
        }
        let last = &losses[steps - steps.div_ceil(10)..];
        Ok(last.iter().sum::<f32>() / last.len() as f32)
    }

    pub fn weights(&self) -> Result<Weights> {
        let mut weights = Weights::default();
        for (name, variable) in self.variables.borrow().iter() {
            weights.insert(name, to_array(variable)?);
        }
        Ok(weights)
    }
}

impl Ops for Training {
    type Value = Tensor;

    fn input(&self, values: Array2<f32>) -> Tensor {
        checked(Tensor::from_vec(values.iter().copied().collect(), values.dim(), &Device::Cpu))
    }

    fn weight(&self, name: &str, shape: (usize, usize), spread: f32) -> Tensor {
        let create = || {
            // Drawn here because candle's CPU generator cannot be seeded.
            let mut rng = self.rng.borrow_mut();
            let start = Array2::from_shape_simple_fn(shape, || rng.random_range(-1.0..1.0) * spread * 3f32.sqrt());
            checked(Var::from_tensor(&self.input(start)))
        };
        self.variables.borrow_mut().entry(name.to_owned()).or_insert_with(create).as_tensor().clone()
    }

    fn matmul(&self, a: &Tensor, b: &Tensor) -> Tensor {
        checked(a.matmul(b))
    }

    fn sparse_matmul(&self, rows: &SparseRows, table: &Tensor) -> Tensor {
        let (targets, sources, scales): (Vec<u32>, Vec<u32>, Vec<f32>) = rows.entries().collect();
        let product = || {
            let picked = table.index_select(&Tensor::new(sources, &Device::Cpu)?, 0)?;
            let scaled = picked.broadcast_mul(&Tensor::new(scales, &Device::Cpu)?.unsqueeze(1)?)?;
            let sums = Tensor::zeros((rows.row_count(), table.dim(1)?), DType::F32, &Device::Cpu)?;
            sums.index_add(&Tensor::new(targets, &Device::Cpu)?, &scaled, 0)
        };
        checked(product())
    }

    fn add(&self, a: &Tensor, b: &Tensor) -> Tensor {
        checked(a.broadcast_add(b))
    }

    fn relu(&self, a: &Tensor) -> Tensor {
        checked(a.relu())
    }

    fn mul(&self, a: &Tensor, b: &Tensor) -> Tensor {
        checked(a.broadcast_mul(b))
    }

    fn div(&self, a: &Tensor, b: &Tensor) -> Tensor {
        checked(a / b)
    }

    fn exp(&self, a: &Tensor) -> Tensor {
        checked(a.exp())
    }

    fn sigmoid(&self, a: &Tensor) -> Tensor {
        checked(candle_nn::ops::sigmoid(a))
    }

    fn tanh(&self, a: &Tensor) -> Tensor {
        checked(a.tanh())
    }

    fn softmax(&self, a: &Tensor) -> Tensor {
        checked(candle_nn::ops::softmax(a, 1))
    }

    fn row_sums(&self, a: &Tensor) -> Tensor {
        checked(a.sum_keepdim(1))
    }

    fn concat(&self, parts: &[Tensor]) -> Tensor {
        checked(Tensor::cat(parts, 1).and_then(|joined| joined.contiguous()))
    }

    fn columns(&self, a: &Tensor, range: Range<usize>) -> Tensor {
        checked(a.narrow(1, range.start, range.len()).and_then(|part| part.contiguous()))
    }
}

#[cfg(test)]
mod tests {
    use crossmatch::nn::{Lstm, Sequences, linear};

    use super::*;

    fn network<O: Ops>(ops: &O) -> O::Value {
        let rows = SparseRows::from_entries(3, 5, [(0, 1, 0.5), (0, 4, 2.0), (2, 1, -1.0)]);
        let embedded = ops.sparse_matmul(&rows, &ops.weight("table", (5, 4), 1.0));
        let shifted = ops.add(&embedded, &ops.input(ndarray::array![[0.1], [0.2], [0.3]]));
        let sequences = Sequences { steps: vec![shifted, embedded], lengths: vec![2, 1, 2] };
        let read = Lstm { name: "reader", inputs: 4, width: 6 }.read(ops, &sequences).hidden;
        let pooled = ops.concat(&[ops.row_sums(&read), ops.columns(&ops.softmax(&read), 1..4)]);
        linear(ops, "output", &ops.relu(&linear(ops, "hidden", &pooled, (4, 6))), (6, 2))
    }

    #[test]
    fn training_reaches_a_planted_target() {
        let training = Training::new(3);
        let target = training.input(ndarray::array![[1.0, -1.0], [0.0, 2.0], [0.5, 0.5]]);
        let loss = training.minimise(400, 0.03, || Ok(candle_nn::loss::mse(&network(&training), &target)?));
        assert!(loss.unwrap() < 0.01);
    }

    #[test]
    fn candle_and_ndarray_compute_the_same() {
        let training = Training::new(3);
        let trained = to_array(&network(&training)).unwrap();
        let inferred = training.weights().unwrap().run(|ops| network(ops)).unwrap();
        assert!(trained.iter().any(|value| value.abs() > 0.01));
        assert!(trained.iter().zip(&inferred).all(|(a, b)| (a - b).abs() < 1e-5));
    }
}

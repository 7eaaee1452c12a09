//! Long short-term memory (Hochreiter and Schmidhuber, 1997), over batches of sequences of any lengths.

use ndarray::Array2;

use super::{Ops, linear};

/// A batch of sequences. Step `t` has one row for each sequence; rows past a sequence's length are ignored.
pub struct Sequences<V> {
    pub steps: Vec<V>,
    pub lengths: Vec<usize>,
}

#[derive(Clone)]
pub struct LstmState<V> {
    pub hidden: V,
    pub cell: V,
}

/// Layers with the same name share their weights, as the two halves of a twin network do.
#[derive(Clone, Copy)]
pub struct Lstm<'a> {
    pub name: &'a str,
    pub inputs: usize,
    pub width: usize,
}

impl Lstm<'_> {
    pub fn start<O: Ops>(&self, ops: &O, batch: usize) -> LstmState<O::Value> {
        let zeros = ops.input(Array2::zeros((batch, self.width)));
        LstmState { hidden: zeros.clone(), cell: zeros }
    }

    pub fn step<O: Ops>(&self, ops: &O, input: &O::Value, state: &LstmState<O::Value>) -> LstmState<O::Value> {
        let joined = ops.concat(&[input.clone(), state.hidden.clone()]);
        let gate =
            |part: &str| linear(ops, &format!("{}.{part}", self.name), &joined, (self.inputs + self.width, self.width));
        // Starting with the forget gate open lets early steps reach the loss.
        let forget = ops.sigmoid(&ops.add(&gate("forget"), &ops.input(Array2::ones((1, 1)))));
        let written = ops.mul(&ops.sigmoid(&gate("input")), &ops.tanh(&gate("candidate")));
        let cell = ops.add(&ops.mul(&forget, &state.cell), &written);
        LstmState { hidden: ops.mul(&ops.sigmoid(&gate("output")), &ops.tanh(&cell)), cell }
    }

    /// The state after each sequence's last step.
    pub fn read<O: Ops>(&self, ops: &O, sequences: &Sequences<O::Value>) -> LstmState<O::Value> {
        let Sequences { steps, lengths } = sequences;
        steps.iter().enumerate().fold(self.start(ops, lengths.len()), |state, (position, input)| {
            let next = self.step(ops, input, &state);
            if lengths.iter().all(|&length| position < length) {
                return next;
            }
            let running = Array2::from_shape_fn((lengths.len(), 1), |(row, _)| f32::from(position < lengths[row]));
            let (ended, running) = (ops.input(1.0 - &running), ops.input(running));
            let choose = |new, old| ops.add(&ops.mul(new, &running), &ops.mul(old, &ended));
            LstmState { hidden: choose(&next.hidden, &state.hidden), cell: choose(&next.cell, &state.cell) }
        })
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::math::sigmoid;
    use crate::nn::Weights;

    #[test]
    fn follows_the_equations_and_stops_at_each_length() {
        let gates = [("forget", 0.3, -0.2), ("input", 0.8, 0.5), ("candidate", -1.1, 0.7), ("output", 0.4, 0.9)];
        let mut weights = Weights::default();
        for (name, from_input, from_hidden) in gates {
            weights.insert(&format!("test.{name}.weight"), array![[from_input], [from_hidden]]);
            weights.insert(&format!("test.{name}.bias"), array![[0.1]]);
        }
        let by_hand = |inputs: &[f32]| {
            let step = |(hidden, cell): (f32, f32), input: &f32| {
                let [forget, write, candidate, output] = gates.map(|(_, a, b)| a * input + b * hidden + 0.1);
                let cell = sigmoid(forget + 1.0) * cell + sigmoid(write) * candidate.tanh();
                (sigmoid(output) * cell.tanh(), cell)
            };
            inputs.iter().fold((0.0, 0.0), step).0
        };
        let hidden = weights.run(|ops| {
            let steps = vec![ops.input(array![[1.0], [-2.0]]), ops.input(array![[0.5], [9.0]])];
            Lstm { name: "test", inputs: 1, width: 1 }.read(ops, &Sequences { steps, lengths: vec![2, 1] }).hidden
        });
        let expected = [by_hand(&[1.0, 0.5]), by_hand(&[-2.0])];
        assert!(hidden.unwrap().iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6));
    }
}

//! The networks that turn a sequence of entity vectors into one vector.

use ndarray::Array2;

use super::SetMethod;
use crate::nn::{Lstm, Ops, Sequences, linear};

/// The width of entity vectors, and of every set vector that a network gives.
pub const ENTITY_WIDTH: usize = 64;
/// How many of a set's entities a recurrent or attending network reads.
pub const READ_LENGTH: usize = 16;
const PROCESS_STEPS: usize = 3;

/// Pads sets of vectors, one to a row, into a batch.
pub fn batch<O: Ops>(ops: &O, sets: &[Array2<f32>]) -> Sequences<O::Value> {
    let lengths: Vec<usize> = sets.iter().map(Array2::nrows).collect();
    let step = |position: usize| {
        let value = |(set, column): (usize, usize)| sets[set].get((position, column)).copied().unwrap_or(0.0);
        ops.input(Array2::from_shape_fn((sets.len(), ENTITY_WIDTH), value))
    };
    Sequences { steps: (0..lengths.iter().copied().max().unwrap_or(0).max(1)).map(step).collect(), lengths }
}

/// A set's vector, by one of the methods that have a network.
pub fn encode<O: Ops>(ops: &O, method: SetMethod, sets: &Sequences<O::Value>) -> O::Value {
    match method {
        SetMethod::Set2set | SetMethod::UniversalSchemaSet2set => read_process(ops, sets),
        SetMethod::LearnedAggregation => aggregate(ops, sets),
        _ => Lstm { name: "encoder", inputs: ENTITY_WIDTH, width: ENTITY_WIDTH }.read(ops, sets).hidden,
    }
}

/// The sum of `values`, weighted by the softmax of `scores` over each set's own members.
fn attend<O: Ops>(ops: &O, scores: &[O::Value], values: &[O::Value], lengths: &[usize]) -> O::Value {
    let padding =
        Array2::from_shape_fn((lengths.len(), scores.len()), |(set, at)| if at < lengths[set] { 0.0 } else { -1e9 });
    let weights = ops.softmax(&ops.add(&ops.concat(scores), &ops.input(padding)));
    let weighted = values.iter().enumerate().map(|(at, value)| ops.mul(value, &ops.columns(&weights, at..at + 1)));
    weighted.reduce(|sum, value| ops.add(&sum, &value)).expect("a batch has at least one step")
}

/// Vinyals, Bengio and Kudlur, "Order Matters", ICLR 2016: an LSTM's state queries the set, and is fed what it read.
fn read_process<O: Ops>(ops: &O, sets: &Sequences<O::Value>) -> O::Value {
    let lstm = Lstm { name: "process", inputs: ENTITY_WIDTH, width: ENTITY_WIDTH };
    let mut state = lstm.start(ops, sets.lengths.len());
    let read = |query: &O::Value| {
        let scores: Vec<_> = sets.steps.iter().map(|entity| ops.row_sums(&ops.mul(entity, query))).collect();
        attend(ops, &scores, &sets.steps, &sets.lengths)
    };
    for _ in 0..PROCESS_STEPS {
        state = lstm.step(ops, &read(&state.hidden), &state);
    }
    let joined = ops.concat(&[read(&state.hidden), state.hidden]);
    ops.tanh(&linear(ops, "summary", &joined, (2 * ENTITY_WIDTH, ENTITY_WIDTH)))
}

/// In place of a fixed mean, learns what to take from each entity and how much it counts.
fn aggregate<O: Ops>(ops: &O, sets: &Sequences<O::Value>) -> O::Value {
    const HIDDEN: usize = 128;
    let values: Vec<_> =
        sets.steps.iter().map(|entity| ops.relu(&linear(ops, "entity", entity, (ENTITY_WIDTH, HIDDEN)))).collect();
    let scores: Vec<_> = values.iter().map(|value| linear(ops, "importance", value, (HIDDEN, 1))).collect();
    linear(ops, "summary", &attend(ops, &scores, &values, &sets.lengths), (HIDDEN, ENTITY_WIDTH))
}

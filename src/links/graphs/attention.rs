//! Two layers of multi-head graph attention (Veličković et al., 2018) with parameters for each node type, and a decoder
//! on the concatenation and the product of the two candidates. Unlike the original, it works on lists of edges.

use ndarray::Array2;

use super::NodeType;
use super::stage::{picks, stack};
use crate::nn::{Ops, linear};
use crate::text::SparseRows;

/// Ten for every node, then those that only the candidates have.
pub(super) const FEATURES: usize = 21;
/// The feature that says whether the other candidate has the node too.
pub(super) const SHARING: usize = 2;
pub(super) const DECODED: usize = 24;
const HEADS: usize = 2;
const STATE: usize = HEADS * 8;
const TYPES: usize = NodeType::ALL.len();
const LEAK: f32 = 0.2;

/// The candidates are nodes 0 and 1.
#[derive(Default)]
pub struct Subgraph {
    pub(super) nodes: Vec<(NodeType, [f32; FEATURES])>,
    /// Undirected, each from the node that is nearer to a candidate.
    pub(super) edges: Vec<[u32; 2]>,
}

pub(super) struct Output<V> {
    pub decoded: V,
    /// For each layer, a row of heads for each edge of [`Edges`].
    pub attention: [V; 2],
}

/// The messages of a layer, as matrices that pick and sum.
struct Edges {
    senders: SparseRows,
    receivers: SparseRows,
    /// A row for each node that is updated, with the edges that reach it.
    sums: SparseRows,
    /// The updated nodes.
    updated: SparseRows,
}

impl Edges {
    /// `messages` are `[receiver, sender]`. Each updated node also hears itself, after all of those.
    fn new(nodes: usize, updated: &[u32], messages: impl Iterator<Item = [u32; 2]>) -> Self {
        let messages: Vec<_> = messages.chain(updated.iter().map(|&node| [node, node])).collect();
        let row_of = |[receiver, _]: &[u32; 2]| updated.partition_point(|node| node < receiver);
        Self {
            receivers: picks(nodes, messages.iter().map(|message| message[0] as usize)),
            senders: picks(nodes, messages.iter().map(|message| message[1] as usize)),
            sums: picks(updated.len(), messages.iter().map(row_of)).transposed(),
            updated: picks(nodes, updated.iter().map(|&node| node as usize)),
        }
    }
}

/// The new states of the updated nodes, and the attention of each edge.
fn layer<O: Ops>(
    ops: &O,
    name: &str,
    (states, width): (&O::Value, usize),
    types: &[NodeType],
    edges: &Edges,
) -> (O::Value, O::Value) {
    let scalar = |value: f32| ops.input(Array2::from_elem((1, 1), value));
    let of_type = |kind: NodeType| {
        ops.mul(states, &ops.input(Array2::from_shape_fn((types.len(), 1), |(node, _)| f32::from(types[node] == kind))))
    };
    let projected =
        linear(ops, &format!("{name}.projection"), &ops.concat(&NodeType::ALL.map(of_type)), (TYPES * width, STATE));

    let heads = Array2::from_shape_fn((STATE, HEADS), |(column, head)| f32::from(column * HEADS / STATE == head));
    let (squashed, type_picks) = (ops.tanh(&projected), picks(TYPES, types.iter().map(|&kind| kind as usize)));
    let score = |role: &str, ends: &SparseRows| {
        let vectors = ops.sparse_matmul(&type_picks, &ops.weight(&format!("{name}.{role}"), (TYPES, STATE), 0.3));
        ops.sparse_matmul(ends, &ops.matmul(&ops.mul(&squashed, &vectors), &ops.input(heads.clone())))
    };
    let logits = ops.add(&score("receiver", &edges.receivers), &score("sender", &edges.senders));
    // The tanh bounds the logits, so their exponentials need no shift.
    let odds = ops.exp(&ops.add(&ops.mul(&logits, &scalar(LEAK)), &ops.mul(&ops.relu(&logits), &scalar(1.0 - LEAK))));
    let attention =
        ops.div(&odds, &ops.sparse_matmul(&edges.sums.transposed(), &ops.sparse_matmul(&edges.sums, &odds)));
    let messages = ops
        .mul(&ops.sparse_matmul(&edges.senders, &projected), &ops.matmul(&attention, &ops.input(heads.t().to_owned())));
    let own = linear(ops, &format!("{name}.own"), &ops.sparse_matmul(&edges.updated, states), (width, STATE));
    (ops.relu(&ops.add(&ops.sparse_matmul(&edges.sums, &messages), &own)), attention)
}

/// All subgraphs run as one graph. The first layer's edges are each subgraph's, forward and then backward; the second
/// layer updates only the candidates, so it has only the edges that start at them.
pub(super) fn network<O: Ops>(ops: &O, graphs: &[&Subgraph]) -> Output<O::Value> {
    let (mut types, mut candidates, mut edges) = (Vec::new(), Vec::new(), Vec::new());
    for graph in graphs {
        let first = types.len() as u32;
        candidates.extend([first, first + 1]);
        edges.extend(graph.edges.iter().map(|edge| (edge.map(|node| first + node), edge[0] < 2)));
        types.extend(graph.nodes.iter().map(|node| node.0));
    }
    let both_ways = edges.iter().map(|edge| edge.0).chain(edges.iter().map(|&([from, to], _)| [to, from]));
    let everyone = Edges::new(types.len(), &(0..types.len() as u32).collect::<Vec<_>>(), both_ways);
    let to_candidates = Edges::new(types.len(), &candidates, edges.iter().filter(|edge| edge.1).map(|edge| edge.0));

    let features = ops.input(stack(graphs.iter().flat_map(|graph| graph.nodes.iter().map(|node| &node.1))));
    let (states, first) = layer(ops, "author.first", (&features, FEATURES), &types, &everyone);
    let (states, second) = layer(ops, "author.second", (&states, STATE), &types, &to_candidates);

    let [a, b] = [0, 1].map(|end| {
        ops.sparse_matmul(&picks(candidates.len(), (0..graphs.len()).map(|graph| 2 * graph + end)), &states)
    });
    let product = ops.mul(&a, &b);
    // In both orders, so that it does not matter which graph is left.
    let decode = |a: &O::Value, b: &O::Value| {
        ops.relu(&linear(
            ops,
            "author.decoder",
            &ops.concat(&[a.clone(), b.clone(), product.clone()]),
            (3 * STATE, DECODED),
        ))
    };
    Output { decoded: ops.add(&decode(&a, &b), &decode(&b, &a)), attention: [first, second] }
}

//! The two graphs as one, with linked papers and linked venues merged, and a vector of each kind for every node.

use ndarray::Array2;
use rand::seq::SliceRandom;

use super::titles::centre_and_normalise;
use super::{Bibliography, NodePair, NodeType, Titles};
use crate::Progress;
use crate::math::{add_scaled, normalise, seeded};
use crate::nn::{EmbeddingOptions, train_embeddings};
use crate::text::SparseRows;

pub(super) const STRUCTURE_WIDTH: usize = 16;
/// How often each edge is learned from.
const EPOCHS: usize = 15;

pub struct Joined {
    /// For each type and side, the joined node that each of the graph's nodes is.
    places: [[Vec<u32>; 2]; 3],
    /// For each joined node, its type and where it comes from. A merged one counts as left.
    pub origins: Vec<(NodeType, usize, u32)>,
    pub is_merged: Vec<bool>,
    /// Authors have their papers and venues as neighbours, and those have their authors.
    pub neighbours: SparseRows,
    /// The mean title vector of each node's papers.
    pub meanings: Array2<f32>,
    /// LINE vectors (Tang et al., 2015), of the first order. Empty until [`Self::learn_structure`].
    pub structure: Array2<f32>,
}

impl Joined {
    /// `links` are those of venues and those of papers, the likeliest first. A right node joins its likeliest partner.
    pub fn new(graphs: &[Bibliography; 2], titles: &Titles, links: [&[NodePair]; 2]) -> Self {
        let (mut origins, mut merged) = (Vec::new(), Vec::new());
        let places = NodeType::ALL.map(|kind| {
            let mut add = |side: usize, node: u32| {
                origins.push((kind, side, node));
                origins.len() as u32 - 1
            };
            let lefts: Vec<u32> = (0..graphs[0].nodes(kind).len() as u32).map(|node| add(0, node)).collect();
            let mut partners = vec![None; graphs[1].nodes(kind).len()];
            for &[left, right] in links.get(kind as usize).copied().unwrap_or_default() {
                partners[right as usize].get_or_insert(lefts[left as usize]);
            }
            merged.extend(partners.iter().flatten());
            [lefts, (0..).zip(partners).map(|(node, partner)| partner.unwrap_or_else(|| add(1, node))).collect()]
        });
        let mut is_merged = vec![false; origins.len()];
        merged.into_iter().for_each(|node: u32| is_merged[node as usize] = true);

        let (mut edges, mut meanings) = (Vec::new(), Array2::<f32>::zeros((origins.len(), titles.vectors.ncols())));
        for (side, graph) in graphs.iter().enumerate() {
            let place = |kind: NodeType, node: u32| places[kind as usize][side][node as usize];
            for (paper, node) in (0..).zip(graph.papers()) {
                let holders =
                    [Some(place(NodeType::Paper, paper)), node.venue.map(|venue| place(NodeType::Venue, venue))];
                let authors = node.authors.iter().map(|&author| place(NodeType::Author, author));
                for author in authors.clone() {
                    edges.extend(
                        holders.iter().flatten().flat_map(|&holder| [(author, holder, 1.0), (holder, author, 1.0)]),
                    );
                }
                for node in authors.chain(holders.into_iter().flatten()) {
                    let meaning = meanings.row_mut(node as usize).into_slice().expect("rows are contiguous");
                    add_scaled(meaning, 1.0, titles.vector(side, paper));
                }
            }
        }
        meanings.rows_mut().into_iter().for_each(|row| normalise(row.into_slice().expect("rows are contiguous")));
        let neighbours = SparseRows::from_entries(origins.len(), origins.len(), edges);
        Self { places, origins, is_merged, neighbours, meanings, structure: Array2::zeros((0, STRUCTURE_WIDTH)) }
    }

    pub fn learn_structure(&mut self, progress: Progress) {
        let mut edges: Vec<(u32, u32)> = self.neighbours.entries().map(|(from, to, _)| (from, to)).collect();
        edges.shuffle(&mut seeded(0));
        let mut turns = edges.iter().cycle();
        let degrees: Vec<f32> =
            (0..self.origins.len()).map(|node| self.neighbours.columns(node).len() as f32).collect();
        let options =
            EmbeddingOptions { examples: EPOCHS * edges.len() / 2, negatives: 3, rate: 0.2, tied: true, seed: 0 };
        self.structure =
            train_embeddings::<STRUCTURE_WIDTH>(degrees.len(), &degrees, &options, progress, |_, inputs| {
                let &(from, to) = turns.next().expect("examples are drawn only if there are edges");
                inputs.push(from);
                to
            });
        centre_and_normalise(&mut self.structure);
    }

    pub fn author(&self, side: usize, author: u32) -> u32 {
        self.places[NodeType::Author as usize][side][author as usize]
    }

    pub fn kind(&self, node: u32) -> NodeType {
        self.origins[node as usize].0
    }

    /// A node's neighbours of one type. Nodes are numbered type by type, so they are side by side.
    pub fn neighbours_of(&self, node: u32, kind: NodeType) -> &[u32] {
        let all = self.neighbours.columns(node as usize);
        &all[all.partition_point(|&other| self.kind(other) < kind)
            ..all.partition_point(|&other| self.kind(other) <= kind)]
    }
}

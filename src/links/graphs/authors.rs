//! Authors: namesakes with like profiles are proposed, and graph attention judges the subgraph around each pair.

use super::attention::{self, Subgraph};
use super::joined::Joined;
use super::names::COMPATIBLE;
use super::profiles::{PARTS, PEOPLE, PLACES, Profiles};
use super::stage::{Stage, nearest_both_ways};
use super::subgraph::PAPERS;
use super::{Bibliography, NodePair, NodeType, Titles};
use crate::Progress;
use crate::math::top_k;
use crate::nn::Ops;
use crate::table::Table;
use crate::text::{SparseRows, Vocabulary};

/// However many share a name, each author meets only this many of them: those with the likest papers and people.
const CANDIDATES: usize = 6;

/// The author stage of two graphs.
pub struct Authors<'a> {
    graphs: &'a [Bibliography; 2],
    pub(super) profiles: Profiles,
}

impl<'a> Authors<'a> {
    /// `links` are those of venues and those of papers, the likeliest first.
    pub fn new(graphs: &'a [Bibliography; 2], titles: &Titles, links: [&[NodePair]; 2], progress: Progress) -> Self {
        let mut joined = Joined::new(graphs, titles, links);
        joined.learn_structure(progress);
        Self { graphs, profiles: Profiles::new(graphs, titles, joined) }
    }
}

impl Stage for Authors<'_> {
    const TYPE: NodeType = NodeType::Author;
    const WIDTH: usize = attention::DECODED;
    type Example = Subgraph;

    /// One search over all profiles, in which every term is hashed with the name's key, so that only namesakes meet.
    fn candidates(&self) -> Vec<NodePair> {
        const STRONGEST: usize = 24;
        let Profiles { keys, names, parts, .. } = &self.profiles;
        let width = (16 * (keys[0].len() + keys[1].len())).next_power_of_two().max(1 << 16);
        let slot = |parts: [u32; 3]| {
            let hash = parts
                .iter()
                .fold(0u64, |hash, &part| (hash.rotate_left(23) ^ u64::from(part)).wrapping_mul(0x9e37_79b9_7f4a_7c15));
            (hash >> 32) as u32 % width as u32
        };
        let mut wholes = Vocabulary::default();
        let vectors = [0, 1].map(|side| {
            let wholes: Vec<u32> = names[side].iter().map(|name| wholes.intern(&name.whole())).collect();
            SparseRows::from_fn(wholes.len(), width, |author, terms| {
                let key = keys[side][author];
                terms.extend([(slot([key, PARTS as u32, 0]), 0.3), (slot([wholes[author], PARTS as u32, 1]), 1.0)]);
                for (part, vectors) in parts.iter().enumerate() {
                    let scale = if part == PEOPLE || part == PLACES { 1.0 } else { 0.7 };
                    let strongest = top_k(vectors[side].row(author), STRONGEST).into_iter();
                    terms.extend(strongest.map(|(term, weight)| (slot([key, part as u32, term]), scale * weight)));
                }
            })
        });
        nearest_both_ways(&vectors, CANDIDATES).map(|(pair, _)| pair).filter(|&pair| self.admits(pair)).collect()
    }

    fn tables(&self) -> [Table; 2] {
        let joined = &self.profiles.joined;
        let names = |nodes: &[u32]| {
            let name = |&node: &u32| joined.origins[node as usize];
            nodes
                .iter()
                .take(PAPERS)
                .map(name)
                .map(|(kind, side, node)| self.graphs[side].nodes(kind)[node as usize].name.as_str())
                .collect::<Vec<_>>()
                .join("; ")
        };
        [0, 1].map(|side| {
            let rows = (0..).zip(self.graphs[side].nodes(NodeType::Author)).map(|(author, profile)| {
                let node = joined.author(side, author);
                let [venues, papers] =
                    [NodeType::Venue, NodeType::Paper].map(|kind| names(joined.neighbours_of(node, kind)));
                [
                    profile.name.clone(),
                    profile.affiliation.clone(),
                    names(&self.profiles.coauthors(node)),
                    venues,
                    papers,
                ]
            });
            Table::from_rows(["name", "affiliation", "coauthors", "venues", "titles"], rows)
        })
    }

    fn admits(&self, [left, right]: NodePair) -> bool {
        self.profiles.names[0][left as usize].similarity(&self.profiles.names[1][right as usize]) >= COMPATIBLE
    }

    fn example(&self, pair: NodePair) -> Subgraph {
        self.profiles.subgraph(pair).0
    }

    fn encode<O: Ops>(ops: &O, examples: &[&Subgraph]) -> O::Value {
        attention::network(ops, examples).decoded
    }
}

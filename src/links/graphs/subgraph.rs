//! The two-hop subgraph around a pair of authors, in which linked papers and venues are one node.
//!
//! Vectors learned on the user's graphs have arbitrary axes, so a node is described only by its cosines to the two
//! candidates, and by counts.

use ndarray::Array2;

use super::attention::{FEATURES, Subgraph};
use super::names::COMPATIBLE;
use super::profiles::{AFFILIATION, PEOPLE, PROFILE_AUTHORS, PROFILE_PAPERS, Profiles, TITLE_WORDS};
use super::{NodePair, NodeType};
use crate::math::{dot, top_k};

/// What the subgraph keeps of each candidate, the shared ones first, and of each of their coauthors.
pub const PAPERS: usize = 8;
const VENUES: usize = 4;
const COAUTHORS: usize = 6;
const SECOND_HOP: usize = 2;
/// A coauthor is compared with at most this many of the other candidate's coauthors that have the same name key.
const NAMESAKES: usize = 32;

impl Profiles {
    /// The subgraph, and the joined node that each of its nodes is. The candidates are the first two.
    pub fn subgraph(&self, pair: NodePair) -> (Subgraph, Vec<u32>) {
        let joined = &self.joined;
        let ends = [0, 1].map(|side| joined.author(side, pair[side]));
        let touches =
            |end: usize, node: u32| joined.neighbours.columns(ends[end] as usize).binary_search(&node).is_ok();
        let cosine = |vectors: &Array2<f32>, node: u32, end: usize| {
            let [a, b] =
                [node, ends[end]].map(|node| vectors.row(node as usize).to_slice().expect("rows are contiguous"));
            dot(a, b)
        };
        let coauthors = ends.map(|end| self.coauthors(end));
        let people = coauthors.each_ref().map(|coauthors| {
            let mut by_key: Vec<_> = coauthors.iter().map(|&person| (self.key(person), person)).collect();
            by_key.sort_unstable();
            by_key
        });
        // How sure it is that the other candidate has this node too.
        let shared = |end: usize, node: u32| match joined.kind(node) {
            NodeType::Author => {
                let (key, others) = (self.key(node), &people[1 - end]);
                let namesakes = others[others.partition_point(|other| other.0 < key)..].iter().take(NAMESAKES);
                namesakes
                    .take_while(|other| other.0 == key)
                    .map(|&(_, other)| self.name(node).similarity(self.name(other)))
                    .filter(|&alike| alike >= COMPATIBLE)
                    .fold(0.0, f32::max)
            }
            _ => f32::from(touches(1 - end, node)),
        };
        let rarity = |node: u32| match joined.kind(node) {
            NodeType::Author => (self.namesakes[self.key(node) as usize] / 2.0).max(1.0).sqrt().recip(),
            _ => (joined.neighbours.columns(node as usize).len() as f32 / 2.0).max(1.0).sqrt().recip(),
        };

        let (mut nodes, mut graph) = (Vec::new(), Subgraph::default());
        let mut add = |end: usize, node: u32, hop: usize, neighbour: Option<u32>| {
            let place = nodes.iter().position(|&known| known == node).unwrap_or_else(|| {
                let sharing = if hop == 0 { 0.0 } else { shared(end, node) };
                let mut cosines = [&joined.meanings, &joined.structure]
                    .map(|vectors| [cosine(vectors, node, end), cosine(vectors, node, 1 - end)]);
                // A node of both halves is no more one candidate's than the other's.
                if sharing > 0.0 && joined.kind(node) != NodeType::Author {
                    cosines.iter_mut().for_each(|pair| *pair = [pair[0].max(pair[1]), pair[0].min(pair[1])]);
                }
                let mut features = [0.0; FEATURES];
                let own = [
                    f32::from(hop == 0),
                    f32::from(hop == 2),
                    sharing,
                    sharing * rarity(node),
                    rarity(node),
                    f32::from(joined.is_merged[node as usize]),
                ];
                features[..6].copy_from_slice(&own);
                features[6..10].copy_from_slice(cosines.as_flattened());
                graph.nodes.push((joined.kind(node), features));
                nodes.push(node);
                nodes.len() - 1
            }) as u32;
            graph.edges.extend(neighbour.map(|neighbour| [neighbour, place]));
            place
        };
        (0..2).for_each(|end| _ = add(end, ends[end], 0, None));
        let best = |end: usize, all: &[u32], count: usize| {
            let merit = |&node: &u32| {
                (node, 4.0 * shared(end, node) * (1.0 + rarity(node)) + cosine(&joined.meanings, node, 1 - end))
            };
            top_k(all.iter().take(PROFILE_PAPERS * PROFILE_AUTHORS).map(merit), count).into_iter().map(|(node, _)| node)
        };
        let mut first_hop = Vec::new();
        for end in 0..2 {
            let places = [(NodeType::Paper, PAPERS), (NodeType::Venue, VENUES)]
                .map(|(kind, count)| (joined.neighbours_of(ends[end], kind), count));
            for (all, count) in places.into_iter().chain([(&coauthors[end][..], COAUTHORS)]) {
                first_hop.extend(best(end, all, count).map(|node| (end, node, add(end, node, 1, Some(end as u32)))));
            }
        }
        for (end, coauthor, place) in
            first_hop.into_iter().filter(|&(_, node, _)| joined.kind(node) == NodeType::Author)
        {
            let around = joined.neighbours.columns(coauthor as usize);
            best(end, &around[..around.len().min(PROFILE_PAPERS)], SECOND_HOP)
                .for_each(|node| _ = add(end, node, 2, Some(place)));
        }

        // Attention averages, and so cannot count: the candidates carry the counts.
        for end in 0..2 {
            let total = |all: &[u32], weight: &dyn Fn(u32) -> f32| {
                all.iter().map(|&node| shared(end, node) * weight(node)).sum::<f32>().ln_1p()
            };
            let [papers, venues] = [NodeType::Paper, NodeType::Venue].map(|kind| joined.neighbours_of(ends[end], kind));
            // A paper that both graphs hold, but that does not name the other candidate, speaks against.
            let unshared =
                papers.iter().filter(|&&paper| joined.is_merged[paper as usize] && !touches(1 - end, paper)).count();
            let totals = [
                total(papers, &|_| 1.0),
                total(venues, &rarity),
                total(&coauthors[end], &rarity),
                (papers.len() as f32).ln_1p() / 2.0,
                (unshared as f32).ln_1p(),
            ];
            let name =
                [self.name(ends[0]).similarity(self.name(ends[1])), f32::from(self.name(ends[end]).is_abbreviated())];
            let has_affiliations =
                (0..2).all(|side| !self.parts[AFFILIATION][side].columns(pair[side] as usize).is_empty());
            let cosines = [PEOPLE, TITLE_WORDS, AFFILIATION].map(|part| self.cosine(part, pair).sqrt());
            graph.nodes[end].1[10..]
                .copy_from_slice(&[&totals[..], &name, &cosines, &[f32::from(has_affiliations)]].concat());
        }
        (graph, nodes)
    }
}

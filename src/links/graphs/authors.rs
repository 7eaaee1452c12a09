//! Authors: for each candidate pair, the two-hop subgraph around both, in which linked papers and venues are one node.
//!
//! Vectors learned on the user's graphs have arbitrary axes, so a node is described only by its cosines to the two
//! candidates, and by counts.

use ndarray::Array2;
use rustc_hash::FxHashMap;

use super::attention::{self, FEATURES, Subgraph};
use super::joined::Joined;
use super::names::{COMPATIBLE, Name};
use super::papers::parsed_names;
use super::stage::{Stage, nearest_both_ways};
use super::{Bibliography, NodePair, NodeType, Titles};
use crate::Progress;
use crate::math::top_k;
use crate::nn::Ops;
use crate::table::Table;
use crate::text::{SparseRows, Vocabulary, fold, words};

/// However many share a name, each author meets only this many of them: those with the likest papers and people.
const CANDIDATES: usize = 6;
/// What the subgraph keeps of each candidate, the shared ones first, and of each of their coauthors.
const PAPERS: usize = 8;
const VENUES: usize = 4;
const COAUTHORS: usize = 6;
const SECOND_HOP: usize = 2;
/// A profile is built from at most this many papers, and this many authors of each.
const PROFILE_PAPERS: usize = 100;
const PROFILE_AUTHORS: usize = 20;

/// The parts of a profile.
const PEOPLE: usize = 0;
const TITLE_WORDS: usize = 1;
const AFFILIATION: usize = 2;
const PLACES: usize = 3;
const PARTS: usize = 4;

pub struct Authors<'a> {
    graphs: &'a [Bibliography; 2],
    pub(super) joined: Joined,
    names: [Vec<Name>; 2],
    /// For each side, the number of each author's name key; and how many authors have each.
    keys: [Vec<u32>; 2],
    namesakes: Vec<f32>,
    /// For each part and side, a TF-IDF vector for each author.
    profiles: [[SparseRows; 2]; PARTS],
}

impl<'a> Authors<'a> {
    /// `links` are those of venues and those of papers, the likeliest first.
    pub fn new(graphs: &'a [Bibliography; 2], titles: &Titles, links: [&[NodePair]; 2], progress: Progress) -> Self {
        let mut joined = Joined::new(graphs, titles, links);
        joined.learn_structure(progress);
        Self::of_joined(graphs, titles, joined)
    }

    pub(super) fn of_joined(graphs: &'a [Bibliography; 2], titles: &Titles, joined: Joined) -> Self {
        let names = parsed_names(graphs);
        let mut vocabulary = Vocabulary::default();
        let keys =
            names.each_ref().map(|names| names.iter().map(|name| vocabulary.intern(&name.key())).collect::<Vec<_>>());
        let mut namesakes = vec![0.0; vocabulary.len()];
        keys.iter().flatten().for_each(|&key| namesakes[key as usize] += 1.0);
        let mut authors = Self {
            graphs,
            joined,
            names,
            keys,
            namesakes,
            profiles: std::array::from_fn(|_| [0, 1].map(|_| SparseRows::new(0))),
        };

        let mut affiliations = Vocabulary::default();
        let affiliation_words = graphs.each_ref().map(|graph| {
            let split = |affiliation: String| {
                words(&affiliation).map(|word| affiliations.intern(&affiliation[word])).collect::<Vec<_>>()
            };
            graph.nodes(NodeType::Author).iter().map(|author| fold(&author.affiliation)).map(split).collect::<Vec<_>>()
        });
        let widths = [vocabulary.len(), titles.vocabulary.len(), affiliations.len(), authors.joined.origins.len()];
        authors.profiles = std::array::from_fn(|part| {
            tf_idf([0, 1].map(|side| {
                let mut rows = SparseRows::new(widths[part]);
                for (author, affiliation) in (0..).zip(&affiliation_words[side]) {
                    let (joined, node) = (&authors.joined, authors.joined.author(side, author));
                    let papers = joined.neighbours_of(node, NodeType::Paper).iter().take(PROFILE_PAPERS);
                    let terms: Vec<u32> = match part {
                        PEOPLE => authors.coauthors(node).into_iter().map(|coauthor| authors.key(coauthor)).collect(),
                        TITLE_WORDS => papers
                            .flat_map(|&paper| {
                                &titles.of(joined.origins[paper as usize].1, joined.origins[paper as usize].2).words
                            })
                            .copied()
                            .collect(),
                        AFFILIATION => affiliation.clone(),
                        _ => joined
                            .neighbours
                            .columns(node as usize)
                            .iter()
                            .copied()
                            .filter(|&place| joined.is_merged[place as usize])
                            .collect(),
                    };
                    rows.push_unsorted(&mut terms.into_iter().map(|term| (term, 1.0)).collect::<Vec<_>>());
                }
                rows
            }))
        });
        authors
    }

    fn key(&self, node: u32) -> u32 {
        let (_, side, author) = self.joined.origins[node as usize];
        self.keys[side][author as usize]
    }

    fn name(&self, node: u32) -> &Name {
        let (_, side, author) = self.joined.origins[node as usize];
        &self.names[side][author as usize]
    }

    /// The others on an author's papers in the author's own graph, ascending.
    fn coauthors(&self, node: u32) -> Vec<u32> {
        let joined = &self.joined;
        let is_other =
            |other: &&u32| **other != node && joined.origins[**other as usize].1 == joined.origins[node as usize].1;
        let papers = joined.neighbours_of(node, NodeType::Paper).iter().take(PROFILE_PAPERS);
        let mut all: Vec<u32> = papers
            .flat_map(|&paper| joined.neighbours.columns(paper as usize).iter().filter(is_other).take(PROFILE_AUTHORS))
            .copied()
            .collect();
        all.sort_unstable();
        all.dedup();
        all
    }

    fn cosine(&self, part: usize, [left, right]: NodePair) -> f32 {
        let [lefts, rights] = &self.profiles[part];
        let (terms, weights) = (rights.columns(right as usize), rights.values(right as usize));
        lefts
            .row(left as usize)
            .filter_map(|(term, weight)| Some(weight * weights[terms.binary_search(&term).ok()?]))
            .sum()
    }

    /// The subgraph, and the joined node that each of its nodes is. The candidates are the first two.
    pub(super) fn subgraph(&self, pair: NodePair) -> (Subgraph, Vec<u32>) {
        let joined = &self.joined;
        let ends = [0, 1].map(|side| joined.author(side, pair[side]));
        let touches =
            |end: usize, node: u32| joined.neighbours.columns(ends[end] as usize).binary_search(&node).is_ok();
        let cosine = |vectors: &Array2<f32>, node: u32, end: usize| {
            vectors.row(node as usize).dot(&vectors.row(ends[end] as usize))
        };
        let coauthors = ends.map(|end| self.coauthors(end));
        let mut people = [FxHashMap::<u32, Vec<u32>>::default(), FxHashMap::default()];
        (0..2).for_each(|end| {
            coauthors[end].iter().for_each(|&person| people[end].entry(self.key(person)).or_default().push(person))
        });
        // How sure it is that the other candidate has this node too.
        let shared = |end: usize, node: u32| match joined.kind(node) {
            NodeType::Author => {
                let namesakes = people[1 - end].get(&self.key(node)).into_iter().flatten();
                namesakes
                    .map(|&other| self.name(node).similarity(self.name(other)))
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
                features[..10].copy_from_slice(&[&own[..], cosines.as_flattened()].concat());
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
                (0..2).all(|side| !self.profiles[AFFILIATION][side].columns(pair[side] as usize).is_empty());
            let cosines = [PEOPLE, TITLE_WORDS, AFFILIATION].map(|part| self.cosine(part, pair).sqrt());
            graph.nodes[end].1[10..]
                .copy_from_slice(&[&totals[..], &name, &cosines, &[f32::from(has_affiliations)]].concat());
        }
        (graph, nodes)
    }
}

fn tf_idf(mut sides: [SparseRows; 2]) -> [SparseRows; 2] {
    let (holders, total) =
        (sides.each_ref().map(SparseRows::column_counts), (sides[0].row_count() + sides[1].row_count()) as f32);
    for rows in &mut sides {
        rows.map_values(|term, count| {
            count.sqrt() * (1.0 + total / (holders[0][term as usize] + holders[1][term as usize]) as f32).ln()
        });
        rows.normalise_rows();
    }
    sides
}

impl Stage for Authors<'_> {
    const TYPE: NodeType = NodeType::Author;
    const WIDTH: usize = attention::DECODED;
    type Example = Subgraph;

    /// One search over all profiles, in which every term is hashed with the name's key, so that only namesakes meet.
    fn candidates(&self) -> Vec<NodePair> {
        const STRONGEST: usize = 24;
        let width = (16 * (self.keys[0].len() + self.keys[1].len())).next_power_of_two().max(1 << 16);
        let slot = |parts: [u32; 3]| {
            let hash = parts
                .iter()
                .fold(0u64, |hash, &part| (hash.rotate_left(23) ^ u64::from(part)).wrapping_mul(0x9e37_79b9_7f4a_7c15));
            (hash >> 32) as u32 % width as u32
        };
        let mut wholes = Vocabulary::default();
        let vectors = [0, 1].map(|side| {
            let mut rows = SparseRows::new(width);
            for (author, (&key, name)) in self.keys[side].iter().zip(&self.names[side]).enumerate() {
                let mut terms = vec![
                    (slot([key, PARTS as u32, 0]), 0.3),
                    (slot([wholes.intern(&name.whole()), PARTS as u32, 1]), 1.0),
                ];
                for (part, profiles) in self.profiles.iter().enumerate() {
                    let scale = if part == PEOPLE || part == PLACES { 1.0 } else { 0.7 };
                    let strongest = top_k(profiles[side].row(author), STRONGEST);
                    terms.extend(
                        strongest.into_iter().map(|(term, weight)| (slot([key, part as u32, term]), scale * weight)),
                    );
                }
                rows.push_unsorted(&mut terms);
            }
            rows
        });
        nearest_both_ways(&vectors, CANDIDATES).map(|(pair, _)| pair).filter(|&pair| self.admits(pair)).collect()
    }

    fn tables(&self) -> [Table; 2] {
        let joined = &self.joined;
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
                [profile.name.clone(), profile.affiliation.clone(), names(&self.coauthors(node)), venues, papers]
            });
            Table::from_rows(["name", "affiliation", "coauthors", "venues", "titles"], rows)
        })
    }

    fn admits(&self, [left, right]: NodePair) -> bool {
        self.names[0][left as usize].similarity(&self.names[1][right as usize]) >= COMPATIBLE
    }

    fn example(&self, pair: NodePair) -> Subgraph {
        self.subgraph(pair).0
    }

    fn encode<O: Ops>(ops: &O, examples: &[&Subgraph]) -> O::Value {
        attention::network(ops, examples).decoded
    }
}

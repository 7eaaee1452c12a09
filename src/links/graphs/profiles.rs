//! What is known of each author: their name, the people they write with, their words and their places.

use std::sync::Arc;

use super::joined::Joined;
use super::names::Name;
use super::{Bibliography, NodePair, NodeType, Titles};
use crate::text::{SparseRows, Vocabulary, fold, words};

/// A profile is built from at most this many papers, and this many authors of each.
pub const PROFILE_PAPERS: usize = 100;
pub const PROFILE_AUTHORS: usize = 20;

/// The parts of a profile.
pub const PEOPLE: usize = 0;
pub const TITLE_WORDS: usize = 1;
pub const AFFILIATION: usize = 2;
pub const PLACES: usize = 3;
pub const PARTS: usize = 4;

pub struct Profiles {
    pub joined: Joined,
    pub names: [Arc<[Name]>; 2],
    /// For each side, the number of each author's name key; and how many authors have each.
    pub keys: [Vec<u32>; 2],
    pub namesakes: Vec<f32>,
    /// For each part and side, a TF-IDF vector for each author.
    pub parts: [[SparseRows; 2]; PARTS],
}

impl Profiles {
    pub fn new(graphs: &[Bibliography; 2], titles: &Titles, joined: Joined) -> Self {
        let names = graphs.each_ref().map(Bibliography::parsed_names);
        let mut vocabulary = Vocabulary::default();
        let keys =
            names.each_ref().map(|names| names.iter().map(|name| vocabulary.intern(&name.key())).collect::<Vec<_>>());
        let mut namesakes = vec![0.0; vocabulary.len()];
        keys.iter().flatten().for_each(|&key| namesakes[key as usize] += 1.0);
        let mut profiles =
            Self { joined, names, keys, namesakes, parts: std::array::from_fn(|_| [0, 1].map(|_| SparseRows::new(0))) };

        let mut affiliations = Vocabulary::default();
        let affiliation_words = graphs.each_ref().map(|graph| {
            let split = |affiliation: String| {
                words(&affiliation).map(|word| affiliations.intern(&affiliation[word])).collect::<Vec<_>>()
            };
            graph.nodes(NodeType::Author).iter().map(|author| fold(&author.affiliation)).map(split).collect::<Vec<_>>()
        });
        let widths = [vocabulary.len(), titles.vocabulary.len(), affiliations.len(), profiles.joined.origins.len()];
        profiles.parts = std::array::from_fn(|part| {
            tf_idf([0, 1].map(|side| {
                SparseRows::from_fn(affiliation_words[side].len(), widths[part], |author, entries| {
                    let (joined, node) = (&profiles.joined, profiles.joined.author(side, author as u32));
                    let papers = joined.neighbours_of(node, NodeType::Paper).iter().take(PROFILE_PAPERS);
                    let terms: Vec<u32> = match part {
                        PEOPLE => profiles.coauthors(node).into_iter().map(|coauthor| profiles.key(coauthor)).collect(),
                        TITLE_WORDS => papers
                            .flat_map(|&paper| {
                                &titles.of(joined.origins[paper as usize].1, joined.origins[paper as usize].2).words
                            })
                            .copied()
                            .collect(),
                        AFFILIATION => affiliation_words[side][author].clone(),
                        _ => joined
                            .neighbours
                            .columns(node as usize)
                            .iter()
                            .copied()
                            .filter(|&place| joined.is_merged[place as usize])
                            .collect(),
                    };
                    entries.extend(terms.into_iter().map(|term| (term, 1.0)));
                })
            }))
        });
        profiles
    }

    pub fn key(&self, node: u32) -> u32 {
        let (_, side, author) = self.joined.origins[node as usize];
        self.keys[side][author as usize]
    }

    pub fn name(&self, node: u32) -> &Name {
        let (_, side, author) = self.joined.origins[node as usize];
        &self.names[side][author as usize]
    }

    /// The others on an author's papers in the author's own graph, ascending.
    pub fn coauthors(&self, node: u32) -> Vec<u32> {
        let joined = &self.joined;
        let (side, side_of) = (joined.origins[node as usize].1, |node: u32| joined.origins[node as usize].1);
        let mut all: Vec<u32> = Vec::new();
        for &paper in joined.neighbours_of(node, NodeType::Paper).iter().take(PROFILE_PAPERS) {
            // A paper's authors of the left graph come before those of the right.
            let authors = joined.neighbours.columns(paper as usize);
            let (left, right) = authors.split_at(authors.partition_point(|&author| side_of(author) == 0));
            all.extend([left, right][side].iter().filter(|&&other| other != node).take(PROFILE_AUTHORS));
        }
        all.sort_unstable();
        all.dedup();
        all
    }

    pub fn cosine(&self, part: usize, [left, right]: NodePair) -> f32 {
        let [lefts, rights] = &self.parts[part];
        lefts.dot_row(left as usize, rights, right as usize)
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

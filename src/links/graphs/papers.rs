//! Papers: a convolutional network over the word-by-word similarities of two titles and of two lists of authors.
//!
//! Unlike the original, numbers are kept, similarity is soft, every author is compared with every other, the maps are
//! pooled and not flattened, and the year and the venue stage's links count too.

use std::sync::Arc;

use ndarray::Array2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{COMPATIBLE, Name};
use super::stage::{Stage, picks, stack};
use super::titles::{Title, is_one_edit};
use super::{Bibliography, NodePair, NodeType, TitleCodes, Titles};
use crate::links::order::sort_values;
use crate::nn::{Ops, linear};
use crate::table::Table;
use crate::text::SparseRows;

pub(super) const TITLE_SIZE: usize = 9;
pub(super) const AUTHORS_SIZE: usize = 5;
/// A cell holds its similarity, and whether its row and column exist at all.
const CHANNELS: usize = 2;
const FIRST_FILTERS: usize = 6;
const SECOND_FILTERS: usize = 8;
/// The first position, the diagonal, and everything.
const POOLS: usize = 3;
const SCALARS: usize = 17;
/// Longer lists are compared by their beginnings.
const MOST_AUTHORS: usize = 20;

/// The paper stage of two graphs.
pub struct Papers<'a> {
    graphs: &'a [Bibliography; 2],
    titles: &'a Titles,
    codes: TitleCodes,
    names: [Arc<[Name]>; 2],
    venue_links: FxHashSet<NodePair>,
    /// How often two venues hold papers of one title, and how often each holds such a paper at all. This pairs up
    /// venues whose names have nothing in common.
    meetings: FxHashMap<NodePair, f32>,
    appearances: [Vec<f32>; 2],
}

pub struct PaperExample {
    title: [[f32; CHANNELS]; TITLE_SIZE * TITLE_SIZE],
    authors: [[f32; CHANNELS]; AUTHORS_SIZE * AUTHORS_SIZE],
    scalars: [f32; SCALARS],
}

pub(super) fn word_similarity(titles: &Titles, a: u32, b: u32) -> f32 {
    let (a, b) = (titles.vocabulary.word(a), titles.vocabulary.word(b));
    let shortest = a.len().min(b.len());
    let is_near = || a.starts_with(b) || b.starts_with(a) || (shortest > 4 && is_one_edit(a, b));
    match () {
        () if a == b => 1.0,
        () if shortest > 2 && a.as_bytes()[0] == b.as_bytes()[0] && !a.as_bytes()[0].is_ascii_digit() && is_near() => {
            0.6
        }
        () => 0.0,
    }
}

/// The mean of each row's best similarity, and of each column's.
fn coverages(similarities: &Array2<f32>) -> [f32; 2] {
    [similarities.rows(), similarities.columns()].map(|lanes| {
        let best: Vec<f32> =
            lanes.into_iter().map(|lane| lane.fold(0.0, |best: f32, &value| best.max(value))).collect();
        best.iter().sum::<f32>() / best.len().max(1) as f32
    })
}

impl<'a> Papers<'a> {
    /// `venue_links` are those that the venue stage accepted.
    pub fn new(graphs: &'a [Bibliography; 2], titles: &'a Titles, venue_links: &[NodePair]) -> Self {
        let mut holders = vec![[(0, None); 2]; titles.distinct_count()];
        for (side, graph) in graphs.iter().enumerate() {
            for (paper, node) in (0..).zip(graph.papers()) {
                let holder = &mut holders[titles.place(side, paper) as usize][side];
                *holder = (holder.0 + 1, node.venue);
            }
        }
        let (mut meetings, mut appearances) =
            (FxHashMap::default(), graphs.each_ref().map(|graph| vec![0.0; graph.nodes(NodeType::Venue).len()]));
        for holders in holders {
            if let [(1, Some(left)), (1, Some(right))] = holders {
                *meetings.entry([left, right]).or_default() += 1.0;
                appearances[0][left as usize] += 1.0;
                appearances[1][right as usize] += 1.0;
            }
        }
        let venue_links = venue_links.iter().copied().collect();
        Self {
            graphs,
            titles,
            codes: TitleCodes::new(titles),
            names: graphs.each_ref().map(Bibliography::parsed_names),
            venue_links,
            meetings,
            appearances,
        }
    }

    /// Whether the venues are linked, how much they go together, how much they do not, and whether one is missing.
    fn venue_scalars(&self, venues: [Option<u32>; 2], is_same_title: bool) -> [f32; 4] {
        let [Some(left), Some(right)] = venues else { return [0.0, 0.0, 0.0, 1.0] };
        // A pair is no evidence for itself.
        let without_own = |count: f32| (count - f32::from(is_same_title)).max(0.0);
        let together = without_own(self.meetings.get(&[left, right]).copied().unwrap_or(0.0));
        let chances = without_own(self.appearances[0][left as usize].min(self.appearances[1][right as usize]));
        [
            f32::from(self.venue_links.contains(&[left, right])),
            together / (chances + 1.0),
            (chances - together).max(0.0) / (chances + 3.0),
            0.0,
        ]
    }
}

impl Stage for Papers<'_> {
    const TYPE: NodeType = NodeType::Paper;
    const WIDTH: usize = POOLS * (SECOND_FILTERS + FIRST_FILTERS) + SCALARS;
    type Example = PaperExample;

    fn candidates(&self) -> Vec<NodePair> {
        self.codes.candidates()
    }

    fn tables(&self) -> [Table; 2] {
        self.graphs.each_ref().map(|graph| {
            let rows = graph.papers().iter().map(|paper| {
                let authors = graph.author_names(paper).take(MOST_AUTHORS).collect::<Vec<_>>().join("; ");
                [
                    paper.name.clone(),
                    authors,
                    graph.venue_name(paper).to_owned(),
                    paper.year.map(|year| year.to_string()).unwrap_or_default(),
                ]
            });
            Table::from_rows(["title", "authors", "venue", "year"], rows)
        })
    }

    fn example(&self, pair: NodePair) -> PaperExample {
        let papers = [0, 1].map(|side| &self.graphs[side].papers()[pair[side] as usize]);
        // The shorter title gives the rows, so that it does not matter which graph is left.
        let key = |side: usize| {
            (self.titles.of(side, pair[side]).words.len(), papers[side].authors.len(), &papers[side].name)
        };
        let sides = if key(0) > key(1) { [1, 0] } else { [0, 1] };
        let [short, long]: [&Title; 2] = sides.map(|side| self.titles.of(side, pair[side]));
        let people = sides.map(|side| {
            papers[side]
                .authors
                .iter()
                .take(MOST_AUTHORS)
                .map(|&author| &self.names[side][author as usize])
                .collect::<Vec<_>>()
        });
        let words = Array2::from_shape_fn((short.words.len(), long.words.len()), |(a, b)| {
            word_similarity(self.titles, short.words[a], long.words[b])
        });
        let names =
            Array2::from_shape_fn((people[0].len(), people[1].len()), |(a, b)| people[0][a].similarity(people[1][b]));

        let title = std::array::from_fn(|cell| {
            let (row, column) = (cell / TITLE_SIZE, cell % TITLE_SIZE);
            // A subtitle half exists: the other source may have cut it.
            words
                .get((row, column))
                .map_or([0.0; 2], |&value| [value, if row < short.main && column < long.main { 1.0 } else { 0.5 }])
        });
        let authors = std::array::from_fn(|cell| {
            names.get((cell / AUTHORS_SIZE, cell % AUTHORS_SIZE)).map_or([0.0; 2], |&value| [value, 1.0])
        });

        let is_number = |word: &&u32| {
            self.titles.vocabulary.word(**word).chars().all(|letter| letter.is_ascii_digit() || "ivx".contains(letter))
        };
        let has_own_number =
            |own: &Title, other: &Title| own.words.iter().filter(is_number).any(|word| !other.words.contains(word));
        let years = papers[0].year.zip(papers[1].year).map(|(a, b)| a.abs_diff(b));
        let mut people_found = coverages(&names.mapv(|value| f32::from(value >= COMPATIBLE)));
        sort_values(&mut people_found);
        let scalars = [
            &coverages(&words)[..],
            &people_found,
            &[
                f32::from(short.words == long.words),
                f32::from(short.words == long.words[..long.main] || short.words == long.words[long.main..]),
                f32::from(has_own_number(short, long) && has_own_number(long, short)),
                (short.words.len() as f32).ln_1p() - 1.5,
                4.0 * (self.codes.agreement(pair) - 0.75),
                f32::from(names.is_empty()),
            ],
            &[years == Some(0), years == Some(1), years > Some(1)].map(f32::from),
            &self.venue_scalars(papers.map(|paper| paper.venue), short == long),
        ];
        PaperExample { title, authors, scalars: scalars.concat().try_into().expect("every scalar is given") }
    }

    fn encode<O: Ops>(ops: &O, examples: &[&PaperExample]) -> O::Value {
        let count = examples.len();
        let titles = first_layer(ops, "paper.title", examples.iter().map(|example| &example.title[..]), TITLE_SIZE, 3);
        let (before, after) = (TITLE_SIZE - 2, TITLE_SIZE - 3);
        // A 2 x 2 convolution: the four shifted copies of the map side by side, through one layer.
        let shifted = [0, 1, before, before + 1].map(|shift| {
            let place = |position: usize| {
                let (example, row, column) = (position / (after * after), position / after % after, position % after);
                (example * before + row) * before + column + shift
            };
            ops.sparse_matmul(&picks(count * before * before, (0..count * after * after).map(place)), &titles)
        });
        let titles =
            ops.relu(&linear(ops, "paper.title.second", &ops.concat(&shifted), (4 * FIRST_FILTERS, SECOND_FILTERS)));
        let authors =
            first_layer(ops, "paper.authors", examples.iter().map(|example| &example.authors[..]), AUTHORS_SIZE, 2);
        let scalars = ops.input(stack(examples.iter().map(|example| &example.scalars)));
        ops.concat(&[pooled(ops, &titles, count, after), pooled(ops, &authors, count, AUTHORS_SIZE - 1), scalars])
    }
}

/// A convolution with square filters over square matrices. It gives a row for each position of each matrix.
fn first_layer<'a, O: Ops>(
    ops: &O,
    name: &str,
    matrices: impl Iterator<Item = &'a [[f32; CHANNELS]]>,
    size: usize,
    filter: usize,
) -> O::Value {
    let (positions, width) = (size - filter + 1, filter * filter * CHANNELS);
    let mut patches = Vec::new();
    for matrix in matrices {
        for corner in (0..positions).flat_map(|row| (0..positions).map(move |column| row * size + column)) {
            (0..filter)
                .for_each(|row| patches.extend_from_slice(matrix[corner + row * size..][..filter].as_flattened()));
        }
    }
    let patches = Array2::from_shape_vec((patches.len() / width, width), patches).expect("whole patches");
    ops.relu(&linear(ops, name, &ops.input(patches), (width, FIRST_FILTERS)))
}

/// The means of each square map over its first position, its diagonal and all of it.
fn pooled<O: Ops>(ops: &O, maps: &O::Value, count: usize, size: usize) -> O::Value {
    let area = size * size;
    let pools: [Vec<usize>; POOLS] = [vec![0], (0..area).step_by(size + 1).collect(), (0..area).collect()];
    ops.concat(&pools.map(|pool| {
        let mut means = SparseRows::new(count * area);
        (0..count).for_each(|map| {
            means.push(pool.iter().map(|position| ((map * area + position) as u32, (pool.len() as f32).recip())))
        });
        ops.sparse_matmul(&means, maps)
    }))
}

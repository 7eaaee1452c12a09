//! What the networks saw: the similarity matrices behind a paper link, and the subgraph behind an author link.

use ndarray::Axis;
use serde::{Deserialize, Serialize};

use super::names::Name;
use super::papers::{AUTHORS_SIZE, TITLE_SIZE, word_similarity};
use super::profiles::Profiles;
use super::{Bibliography, GraphModel, NodePair, NodeType, Titles, attention};
use crate::Result;
use crate::model_file::ensure;

/// Only the parts that suit the type of node are filled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct GraphExplanation {
    /// Of a paper link: the titles' words, then the authors.
    pub matrices: Vec<SimilarityMatrix>,
    /// Of an author link. The first two nodes are the left and the right candidate.
    pub nodes: Vec<AttentionNode>,
    /// Of an author link: how much attention each node got.
    pub edges: Vec<AttentionEdge>,
}

/// How alike each word or author of one paper is to each of another.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SimilarityMatrix {
    /// The left paper's words or authors.
    pub left: Vec<String>,
    /// The right paper's words or authors.
    pub right: Vec<String>,
    /// A row for each of `left`, from 0 to 1.
    pub values: Vec<Vec<f32>>,
}

/// A node near a pair of authors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct AttentionNode {
    /// What it is.
    #[serde(rename = "type")]
    pub kind: NodeType,
    /// Of a paper, its title.
    pub name: String,
    /// Whether the other candidate has it too. A coauthor is shared if the other has one of that name.
    pub is_shared: bool,
}

/// The attention that one node gives to a neighbour.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct AttentionEdge {
    /// Indices of nodes. `from` is the candidate, or the candidate's coauthor.
    pub from: usize,
    /// The neighbour's index among the nodes.
    pub to: usize,
    /// The share of its attention that `from` gives to `to`, as a mean over the heads.
    pub attention: f32,
}

fn matrix<T>(items: [Vec<(&str, T)>; 2], similarity: impl Fn(&T, &T) -> f32) -> SimilarityMatrix {
    let values = items[0].iter().map(|a| items[1].iter().map(|b| similarity(&a.1, &b.1)).collect()).collect();
    let [left, right] = items.map(|items| items.into_iter().map(|item| item.0.to_owned()).collect());
    SimilarityMatrix { left, right, values }
}

pub(super) fn of_papers(graphs: &[Bibliography; 2], pair: NodePair) -> GraphExplanation {
    let titles = &Titles::of_papers([0, 1].map(|side| &graphs[side].papers()[pair[side] as usize..][..1]));
    let words = [0, 1].map(|side| {
        titles.of(side, 0).words.iter().take(TITLE_SIZE).map(|&word| (titles.vocabulary.word(word), word)).collect()
    });
    let people = [0, 1].map(|side| {
        graphs[side]
            .author_names(&graphs[side].papers()[pair[side] as usize])
            .take(AUTHORS_SIZE)
            .map(|name| (name, Name::parse(name)))
            .collect()
    });
    GraphExplanation {
        matrices: vec![matrix(words, |&a, &b| word_similarity(titles, a, b)), matrix(people, Name::similarity)],
        ..Default::default()
    }
}

/// `is_swapped` says that `profiles` have the right graph first.
pub(super) fn of_authors(
    graphs: &[Bibliography; 2],
    (profiles, is_swapped): (&Profiles, bool),
    model: &GraphModel,
    pair: NodePair,
) -> Result<GraphExplanation> {
    let (graph, nodes) = profiles.subgraph(if is_swapped { [pair[1], pair[0]] } else { pair });
    // The candidates, like the sides, are numbers 0 and 1.
    let restored = |number: usize| if number < 2 { number ^ usize::from(is_swapped) } else { number };
    let attention = |layer: usize| {
        let heads = model.networks[NodeType::Author as usize]
            .run(|ops| attention::network(ops, &[&graph]).attention[layer].clone())?;
        ensure(heads.iter().all(|share| share.is_finite()), "author")?;
        Ok(heads.mean_axis(Axis(1)).expect("there are heads"))
    };
    let (first, second) = (attention(0)?, attention(1)?);
    // The candidates' edges come first, so they have the same rows in both layers.
    let edge = |(row, &[from, to]): (usize, &[u32; 2])| AttentionEdge {
        from: restored(from as usize),
        to: restored(to as usize),
        attention: if from < 2 { second[row] } else { first[row] },
    };
    let node = |place: usize| {
        let ((kind, side, index), features) = (profiles.joined.origins[nodes[place] as usize], graph.nodes[place].1);
        AttentionNode {
            kind,
            name: graphs[restored(side)].nodes(kind)[index as usize].name.clone(),
            is_shared: features[attention::SHARING] > 0.0,
        }
    };
    Ok(GraphExplanation {
        matrices: Vec::new(),
        nodes: (0..nodes.len()).map(restored).map(node).collect(),
        edges: graph.edges.iter().enumerate().map(edge).collect(),
    })
}

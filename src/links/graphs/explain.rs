//! What the networks saw: the similarity matrices behind a paper link, and the subgraph behind an author link.

use ndarray::Axis;
use serde::{Deserialize, Serialize};

use super::names::Name;
use super::papers::{AUTHORS_SIZE, TITLE_SIZE, word_similarity};
use super::{Authors, Bibliography, GraphModel, NodePair, NodeType, Titles, attention};
use crate::Result;

/// Only the parts that suit the type of node are filled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct GraphExplanation {
    /// Of a paper link: the titles' words, then the authors.
    pub matrices: Vec<SimilarityMatrix>,
    /// Of an author link. The first two nodes are the left and the right candidate.
    pub nodes: Vec<AttentionNode>,
    pub edges: Vec<AttentionEdge>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct SimilarityMatrix {
    pub left: Vec<String>,
    pub right: Vec<String>,
    /// A row for each of `left`, from 0 to 1.
    pub values: Vec<Vec<f32>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct AttentionNode {
    #[serde(rename = "type")]
    pub kind: NodeType,
    pub name: String,
    /// Whether the other candidate has it too. A coauthor is shared if the other has one of that name.
    pub is_shared: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct AttentionEdge {
    /// Indices of nodes. `from` is the candidate, or the candidate's coauthor.
    pub from: usize,
    pub to: usize,
    /// The share of its attention that `from` gives to `to`, as a mean over the heads.
    pub attention: f32,
}

fn matrix<T>(items: [Vec<(&str, T)>; 2], similarity: impl Fn(&T, &T) -> f32) -> SimilarityMatrix {
    let values = items[0].iter().map(|a| items[1].iter().map(|b| similarity(&a.1, &b.1)).collect()).collect();
    let [left, right] = items.map(|items| items.into_iter().map(|item| item.0.to_owned()).collect());
    SimilarityMatrix { left, right, values }
}

pub(super) fn of_papers(graphs: &[Bibliography; 2], titles: &Titles, pair: NodePair) -> GraphExplanation {
    let words = [0, 1].map(|side| {
        titles
            .of(side, pair[side])
            .words
            .iter()
            .take(TITLE_SIZE)
            .map(|&word| (titles.vocabulary.word(word), word))
            .collect()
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

pub(super) fn of_authors(
    graphs: &[Bibliography; 2],
    authors: &Authors,
    model: &GraphModel,
    pair: NodePair,
) -> Result<GraphExplanation> {
    let (graph, nodes) = authors.subgraph(pair);
    let attention = |layer: usize| {
        let heads = model.networks[NodeType::Author as usize]
            .run(|ops| attention::network(ops, &[&graph]).attention[layer].clone())?;
        Ok(heads.mean_axis(Axis(1)).expect("there are heads"))
    };
    let (first, second) = (attention(0)?, attention(1)?);
    // The candidates' edges come first, so they have the same rows in both layers.
    let edge = |(row, &[from, to]): (usize, &[u32; 2])| AttentionEdge {
        from: from as usize,
        to: to as usize,
        attention: if from < 2 { second[row] } else { first[row] },
    };
    let node = |(&node, (_, features)): (&u32, &(NodeType, [f32; attention::FEATURES]))| {
        let (kind, side, index) = authors.joined.origins[node as usize];
        AttentionNode {
            kind,
            name: graphs[side].nodes(kind)[index as usize].name.clone(),
            is_shared: features[attention::SHARING] > 0.0,
        }
    };
    Ok(GraphExplanation {
        matrices: Vec::new(),
        nodes: nodes.iter().zip(&graph.nodes).map(node).collect(),
        edges: graph.edges.iter().enumerate().map(edge).collect(),
    })
}

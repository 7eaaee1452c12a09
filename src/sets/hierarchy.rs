//! The tree of classes.

use serde::{Deserialize, Serialize};

/// The class of everyday words and codes, which competes with the others so that such columns get no class.
pub const NO_CLASS: &str = "(none)";

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClassNode {
    pub name: String,
    /// Always a later class than this one.
    pub parent: Option<usize>,
    /// The share of a column of this class that is its own members. The rest is spread evenly over its children.
    pub own_share: f32,
    /// How often unlabelled tables have a column of this class.
    pub frequency: f32,
}

#[derive(Clone, Debug)]
pub struct Hierarchy {
    pub nodes: Vec<ClassNode>,
    /// Each class's `own_share`.
    own_shares: Vec<f32>,
    /// Each class that has a parent, that parent, and the share of it that the class makes up.
    edges: Vec<(usize, usize, f32)>,
}

impl Hierarchy {
    /// `None` unless children come before parents, and a class fits in a byte.
    pub fn new(nodes: Vec<ClassNode>) -> Option<Self> {
        let is_sound = |(class, node): (usize, &ClassNode)| {
            node.parent.is_none_or(|parent| class < parent && parent < nodes.len())
                && (0.0..=1.0).contains(&node.own_share)
                && (0.0..1e9).contains(&node.frequency)
        };
        if !(1..=256).contains(&nodes.len()) || !nodes.iter().enumerate().all(is_sound) {
            return None;
        }
        let share = |parent: usize| {
            (1.0 - nodes[parent].own_share) / nodes.iter().filter(|node| node.parent == Some(parent)).count() as f32
        };
        let edges =
            nodes.iter().enumerate().filter_map(|(class, node)| Some((class, node.parent?, share(node.parent?))));
        Some(Self { own_shares: nodes.iter().map(|node| node.own_share).collect(), edges: edges.collect(), nodes })
    }

    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    pub fn name(&self, class: usize) -> &str {
        &self.nodes[class].name
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.nodes.iter().position(|node| node.name == name)
    }

    /// The class, its parent, and so on up.
    pub fn lineage(&self, class: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(class), |&class| self.nodes[class].parent)
    }

    pub fn is_within(&self, class: usize, ancestor: usize) -> bool {
        self.lineage(class).any(|above| above == ancestor)
    }

    /// Turns a name's likelihood among each class's own members into its likelihood in a column of that class.
    /// A parent then wins a column whose cells scatter over its children.
    pub(super) fn blend(&self, likelihoods: &mut [f32]) {
        likelihoods.iter_mut().zip(&self.own_shares).for_each(|(likelihood, own_share)| *likelihood *= own_share);
        self.edges.iter().for_each(|&(class, parent, share)| likelihoods[parent] += share * likelihoods[class]);
    }

    /// For each parent, the part of its support that its best child lacks: what is gained by the more general class.
    pub(super) fn gains(&self, support: &[f32]) -> Vec<f32> {
        let mut gains: Vec<Option<f32>> = vec![None; support.len()];
        for &(class, parent, _) in &self.edges {
            let gain = (support[parent] - support[class]) / (support[parent] + 0.1);
            gains[parent] = Some(gains[parent].map_or(gain, |least| least.min(gain)));
        }
        gains.into_iter().map(|gain| gain.unwrap_or(0.0).max(0.0).sqrt()).collect()
    }

    /// Each class's probability, with those of all classes below it.
    pub(super) fn accumulate(&self, probabilities: &[f32]) -> Vec<f32> {
        let mut totals = probabilities.to_vec();
        self.edges.iter().for_each(|&(class, parent, _)| totals[parent] += totals[class]);
        totals
    }
}

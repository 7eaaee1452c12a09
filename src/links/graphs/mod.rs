//! Links two academic graphs: venues, then papers, then authors, each stage using the links of the one before.
//!
//! After Zhang et al., "OAG: Toward Linking Large-scale Heterogeneous Entity Graphs" (LinKG), KDD 2019. Each stage
//! proposes pairs and judges them with a small pre-trained network, which may also see the pair features of Links.

mod attention;
mod authors;
mod bibliography;
mod decisions;
mod explain;
mod hashing;
mod joined;
mod linkage;
mod names;
mod papers;
mod stage;
#[cfg(test)]
mod tests;
mod titles;
mod types;
mod venues;

pub use authors::Authors;
pub use bibliography::{Bibliography, NodeType};
pub use explain::{AttentionEdge, AttentionNode, GraphExplanation, SimilarityMatrix};
pub use hashing::TitleCodes;
pub use linkage::GraphLinkage;
pub use papers::Papers;
pub use stage::{GraphModel, Proposals, Stage, logits};
pub use titles::Titles;
pub use types::*;
pub use venues::Venues;

/// A node of the left graph and one of the right, of the same type.
pub type NodePair = [u32; 2];

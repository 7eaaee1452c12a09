//! Links two academic graphs: venues, then papers, then authors, each stage using the links of the one before.
//!
//! ```
//! use crossmatch::links::graphs::{GraphLinkOptions, GraphLinkage};
//! use crossmatch::table::Table;
//! use crossmatch::{Progress, built_in};
//!
//! let columns = ["title", "authors", "venue", "year"];
//! let left = Table::from_rows(columns, [["Silt in tidal canals", "Ann Varn", "Journal of Canal Engineering", "2011"]]);
//! let right = Table::from_rows(columns, [["Silt in Tidal Canals.", "Varn, A.", "J. Canal Eng.", "2011"]]);
//! let (model, options) = (built_in::graph_model(), GraphLinkOptions::default());
//! let links = GraphLinkage::new([&left, &right], &model, &options, Progress::silent())?.result().links;
//! assert!(links.iter().any(|link| link.left_id == "Ann Varn" && link.right_id == "Varn, A."));
//! # Ok::<(), crossmatch::Error>(())
//! ```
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
mod profiles;
mod stage;
mod subgraph;
#[cfg(test)]
mod tests;
mod titles;
mod types;
mod venues;

pub use bibliography::NodeType;
pub use explain::{AttentionEdge, AttentionNode, GraphExplanation, SimilarityMatrix};
pub use linkage::GraphLinkage;
pub use stage::GraphModel;
use training::{Authors, Bibliography, NodePair, Papers, TitleCodes, Titles, Venues};
pub use types::*;

/// What training and measuring the networks needs. It may change in any release.
#[doc(hidden)]
pub mod training {
    pub use super::authors::Authors;
    pub use super::bibliography::Bibliography;
    pub use super::hashing::TitleCodes;
    pub use super::papers::Papers;
    pub use super::stage::{Proposals, Stage, logits};
    pub use super::titles::Titles;
    pub use super::venues::Venues;

    /// A node of the left graph and one of the right, of the same type.
    pub type NodePair = [u32; 2];
}

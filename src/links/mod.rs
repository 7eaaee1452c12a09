//! Links: which rows are the same thing.
//!
//! ```
//! use crossmatch::links::{LinkOptions, link};
//! use crossmatch::table::Table;
//! use crossmatch::{Progress, built_in};
//!
//! let customers = Table::from_rows(["name"], [["Nettle Press"], ["Brindle Forge"]]);
//! let payments = Table::from_rows(["payer"], [["BRINDLE FORGE"], ["Copper Kettle"]]);
//! let found = link(customers, payments, &built_in::link_scorer(), LinkOptions::default(), Progress::silent())?;
//! assert_eq!((found.links.len(), found.links[0].left_row, found.links[0].right_row), (1, 2, 1));
//! # Ok::<(), crossmatch::Error>(())
//! ```
//!
//! Rows become weighted tokens, columns are paired, and a pruned search proposes candidates. Two small pre-trained
//! networks score them from features that mean the same for every schema ([`Scorer`]). A [`Linkage`] adapts the scores
//! to the job and to the user's answers, and decides. It needs no labels and no settings.

mod evidence;
pub mod graphs;
mod job;
mod order;
mod prepare;
#[cfg(test)]
mod properties;
mod results;
mod scoring;
#[cfg(test)]
mod tests;
mod types;

pub use evidence::cells::Agreement;
pub use results::explain::{Explainer, FieldExplanation, LinkExplanation, LinkReason, Mark, MarkedText};
pub use results::export::LinkExport;
pub use results::labels::answers_from_labels;
pub use results::learned::{Learned, table_fingerprint};
pub use results::linkage::Linkage;
pub use results::listing::{LinkSummary, LinkTab, ListedRows};
pub use scoring::scorer::Scorer;
pub use types::{
    Answer, Cardinality, ClusteredRow, ColumnPair, DedupeResult, Link, LinkDecisions, LinkOptions, LinkResult,
    RowNumbers,
};

use crate::table::Table;
use crate::{Progress, Result};

/// What training the scorers needs. It may change in any release.
#[doc(hidden)]
pub mod training {
    pub use super::job::Job;
    pub use super::scoring::scorer::{Scaling, Stage, TrainedStage};
}

/// Finds the rows of two tables that are the same thing.
pub fn link(
    left: Table,
    right: Table,
    scorer: &Scorer,
    options: LinkOptions,
    progress: Progress,
) -> Result<LinkResult> {
    Ok(Linkage::new(vec![left, right], scorer, options, None, progress)?.links())
}

/// Groups the rows of one table that are the same thing.
pub fn dedupe(table: Table, scorer: &Scorer, options: LinkOptions, progress: Progress) -> Result<DedupeResult> {
    Ok(Linkage::new(vec![table], scorer, options, None, progress)?.clusters())
}

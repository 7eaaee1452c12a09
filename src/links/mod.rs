//! Links: which rows are the same thing.
//!
//! Rows become weighted tokens, columns are paired, and a pruned search proposes candidates ([`Job`]). Two small
//! pre-trained networks score them from features that mean the same for every schema ([`Scorer`]). A [`Linkage`] adapts
//! the scores to the job and to the user's answers, and decides. It needs no labels and no settings.

mod evidence;
pub mod graphs;
mod job;
mod prepare;
mod results;
mod scoring;
#[cfg(test)]
mod tests;
mod types;

pub use evidence::cells::Agreement;
pub use job::Job;
pub use results::explain::{Explainer, FieldExplanation, LinkExplanation, LinkReason, Mark, MarkedText};
pub use results::export::LinkExport;
pub use results::labels::answers_from_labels;
pub use results::learned::{Learned, table_fingerprint};
pub use results::linkage::Linkage;
pub use results::listing::{LinkSummary, LinkTab, ListedRows};
pub use scoring::scorer::{Scaling, Scorer, Stage, TrainedStage};
pub use types::{
    Answer, Cardinality, ClusteredRow, ColumnPair, DedupeResult, Link, LinkDecisions, LinkOptions, LinkResult,
    RowNumbers,
};

use crate::table::Table;
use crate::{Progress, Result};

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

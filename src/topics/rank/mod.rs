//! The default ranker: cheap signals, standardised for each query and blended with weights that are learned from
//! the known matches. Topics are not among them: they add nothing to these, and would cost a fit for each fold.

mod blend;
mod evidence;
mod learning;
mod ridge;
mod scores;
pub(super) mod shortlist;
mod signals;
mod tally;
mod walk;

pub use blend::Blend;
pub use evidence::{Evidence, network};
pub(crate) use learning::LEAST_KNOWN;
pub use scores::Scores;
pub(crate) use signals::SIGNALS;
pub use signals::{Query, Signal};
pub use tally::Tally;
pub use walk::Walk;

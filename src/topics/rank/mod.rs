//! The default ranker: cheap signals, standardised for each query and blended with weights that are learned from
//! the known matches. Topics are not among them: they add nothing to these, and would cost a fit for each fold.

mod blend;
mod ridge;
mod scores;
mod signals;
mod walk;

pub use blend::{Blend, LEAST_KNOWN};
pub use scores::Scores;
pub(crate) use signals::SIGNALS;
pub use signals::{Evidence, Query, Signal, network};
pub use walk::Walk;

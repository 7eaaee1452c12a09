//! The trained models, embedded in the program. Each call unpacks its model again, so keep what it returns.
//!
//! Topics needs none: it learns everything from the documents that it is given.

use crate::links::Scorer;
use crate::links::graphs::GraphModel;
use crate::sets::Pack;

const SOUND: &str = "the built-in models are opened by tests";

/// What [`link`](crate::links::link) and [`dedupe`](crate::links::dedupe) score pairs of rows with.
pub fn link_scorer() -> Scorer {
    Scorer::from_bytes(include_bytes!("../models/links.xmatch")).expect(SOUND)
}

/// The networks that link venues, papers and authors.
pub fn graph_model() -> GraphModel {
    GraphModel::from_bytes(include_bytes!("../models/graphs.xmatch")).expect(SOUND)
}

/// The pack for [`classify_columns`](crate::sets::classify_columns).
pub fn class_pack() -> Pack {
    Pack::load("", include_bytes!("../models/classes.xmatch")).expect(SOUND)
}

/// The pack for [`expand_set`](crate::sets::expand_set).
pub fn name_pack() -> Pack {
    Pack::load("", include_bytes!("../models/names.xmatch")).expect(SOUND)
}

//! Knowledge-base completion: the entities in a table that a pack lacks, or has not placed in their column's class.

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::classify::{ClassifyOptions, classify_columns, memberships};
use super::is_placeholder;
use super::names::{Name, name_key};
use super::pack::Packs;
use crate::table::Table;
use crate::{Progress, Result};

/// Names are scored this many at a time, to bound memory.
const BATCH: usize = 2000;

/// What a table could add to the packs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Completion {
    /// The likeliest first.
    pub facts: Vec<MissingFact>,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// A name that the packs do not list under the class of its column.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct MissingFact {
    /// As the table spells it.
    pub name: String,
    /// Its column's class.
    pub class: String,
    /// That the column has this class and the name belongs in it.
    pub probability: f32,
    /// The classes under which the packs list the name. Empty if they lack it.
    pub listed_as: Vec<String>,
    /// Where the name first stands. Rows count from 1, and columns from 0.
    pub row: usize,
    /// The column that it stands in.
    pub column: usize,
}

/// Lists the entities in a table that the packs lack, or have not placed in their column's class.
pub fn complete_pack(table: &Table, packs: Packs, options: &ClassifyOptions, progress: Progress) -> Result<Completion> {
    let classification = classify_columns(table, packs, options, progress.part(0.0, 0.5))?;
    let mut completion = Completion::default();
    let columns: Vec<_> = classification.columns.iter().filter(|column| column.trust() > 0.0).collect();
    if columns.is_empty() {
        completion.notes.push("No column lists a known kind of entity, so there is nothing to add.".into());
    }
    let mut seen = FxHashSet::default();
    for (done, column) in columns.iter().enumerate() {
        progress.part(0.5, 1.0).report("Looking for new names", done as f32 / columns.len() as f32);
        let class = column.class.as_deref().unwrap_or_default();
        let cells = table.column(column.index).zip(1..).filter(|(cell, _)| !is_placeholder(cell));
        let mut cells: Vec<_> =
            cells.map(|(cell, row)| (name_key(cell), cell, row)).filter(|(key, ..)| !key.is_empty()).collect();
        // Batches are cut by content, so that the order of rows changes no probability.
        cells.sort_by_cached_key(|(key, ..)| super::names::stable_hash(key.bytes()));
        cells.retain(|(key, ..)| seen.insert((class, key.clone())));
        for batch in cells.chunks(BATCH) {
            let texts: Vec<&str> = batch.iter().map(|&(_, cell, _)| cell).collect();
            let found = batch.iter().zip(memberships(packs, column, &texts)?).filter(|(_, (is_listed, _))| !is_listed);
            completion.facts.extend(found.map(|(&(_, cell, row), (_, belongs))| MissingFact {
                name: cell.trim().to_owned(),
                class: class.to_owned(),
                probability: column.probability * belongs,
                listed_as: listings(packs, &Name::new(cell)),
                row,
                column: column.index,
            }));
        }
    }
    completion.facts.sort_by(|a, b| b.probability.total_cmp(&a.probability).then_with(|| a.name.cmp(&b.name)));
    Ok(completion)
}

fn listings(packs: Packs, name: &Name) -> Vec<String> {
    let own = packs.own_classes().flat_map(|own| own.classes_of(name));
    let known = packs
        .recogniser()
        .into_iter()
        .flat_map(|recogniser| recogniser.look_up(name).into_iter().map(|(class, _)| recogniser.classes.name(class)));
    own.chain(known).filter(|&class| class != super::hierarchy::NO_CLASS).map(str::to_owned).collect()
}

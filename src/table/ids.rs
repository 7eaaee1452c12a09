//! Ids that name one row each.

use rustc_hash::FxHashMap;

/// Renames every holder of a repeated or empty id to `7 (row 3)`, so that an answer can never reach the wrong one.
/// Returns the new ids.
pub(crate) fn make_ids_unique(ids: Vec<&mut String>) -> Vec<String> {
    let mut uses = FxHashMap::<String, usize>::default();
    ids.iter().for_each(|id| *uses.entry((**id).clone()).or_default() += 1);
    let rename = |(row, id): (usize, &mut String)| {
        *id = format!("{id} (row {})", row + 1).trim_start().to_owned();
        id.clone()
    };
    ids.into_iter().enumerate().filter(|(_, id)| id.is_empty() || uses[id.as_str()] > 1).map(rename).collect()
}

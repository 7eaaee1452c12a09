//! Compiles a user's lists and tables into a pack.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::lexicon::{Lexicon, LexiconEntry, LexiconParts};
use super::names::name_key;
use super::pack::Pack;
use super::profile::Profile;
use super::{ValueType, is_placeholder};
use crate::table::{Table, limits, some_of};
use crate::{Error, ErrorCode, Progress, Result};

const MOST_CLASSES: usize = 10_000;
/// With fewer groups than this, vectors would only repeat what the groups say.
const GROUPS_FOR_VECTORS: usize = 50;

pub(super) fn check_class_count(count: usize) -> Result<()> {
    if count <= MOST_CLASSES {
        return Ok(());
    }
    Err(Error::new(ErrorCode::TooLarge, format!("there are {count} classes, and a pack holds at most {MOST_CLASSES}")))
}

/// A table with the columns `name` and `class` lists the members of classes. In any other table, each column of names
/// is a class that is called after its header; under a header such as "name", it only shows which names go together.
/// The classes of `base`, if it is a user's pack, are kept. Gives the pack and notes.
pub fn compile_pack(tables: &[Table], base: Option<&Pack>, progress: Progress) -> Result<(Pack, Vec<String>)> {
    let mut lists = base.map(Lists::of).unwrap_or_default();
    let mut notes = Vec::new();
    for table in tables {
        lists.add_table(table, &mut notes)?;
    }
    check_class_count(lists.classes.len())?;
    // A pack past these limits could be saved, but never opened again.
    limits::ROWS.check(lists.labels.len())?;
    limits::BYTES.check(lists.labels.values().map(|label| label.len() + 1).sum())?;
    let lone: Vec<&String> =
        lists.classes.iter().filter(|(_, members)| members.len() < 2).map(|(class, _)| class).collect();
    if !lone.is_empty() {
        notes
            .push(format!("These classes have only one example, which is too few to find others: {}.", some_of(&lone)));
    }
    Ok((Pack::own(Lexicon::new(lists.into_parts(progress))), notes))
}

/// One of a user's classes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct OwnClassSummary {
    /// The class's name.
    pub name: String,
    /// How many members it has.
    pub size: usize,
    /// Its first few members.
    pub examples: Vec<String>,
}

impl Pack {
    /// Empty unless this is a user's pack.
    pub fn own_class_summaries(&self) -> Vec<OwnClassSummary> {
        let Self::Own(own) = self else { return Vec::new() };
        let summaries = own.0.classes().map(|(name, members)| OwnClassSummary {
            name: name.to_owned(),
            size: members.len(),
            examples: members.take(5).map(str::to_owned).collect(),
        });
        summaries.collect()
    }

    /// A user's pack less one class, and less the names that only it had.
    #[must_use]
    pub fn without_class(&self, class: &str) -> Self {
        let mut lists = Lists::of(self);
        lists.classes.remove(class);
        lists.labels.retain(|key, _| lists.classes.values().chain(&lists.unnamed).any(|keys| keys.contains(key)));
        Self::own(Lexicon::new(lists.into_parts(Progress::silent())))
    }
}

#[derive(Default)]
struct Lists {
    /// By key. Of several spellings, the first in sorted order is kept.
    labels: BTreeMap<String, String>,
    classes: BTreeMap<String, BTreeSet<String>>,
    unnamed: Vec<BTreeSet<String>>,
}

impl Lists {
    fn of(pack: &Pack) -> Self {
        let mut lists = Self::default();
        if let Pack::Own(own) = pack {
            let LexiconParts { entries, classes, groups, .. } = &own.0.parts;
            for (index, group) in groups.iter().enumerate() {
                let labels = group.iter().map(|&name| entries[name as usize].label.as_str());
                lists.add(classes.get(index).map(String::as_str), labels);
            }
        }
        lists
    }

    /// Gives how many of the names were usable.
    fn add<'a>(&mut self, class: Option<&str>, names: impl IntoIterator<Item = &'a str>) -> usize {
        let mut keys = BTreeSet::new();
        for name in names {
            let (key, label) = (name_key(name), name.split_whitespace().collect::<Vec<_>>().join(" "));
            if !key.is_empty() {
                let kept = self.labels.entry(key.clone()).or_insert_with(|| label.clone());
                *kept = label.min(std::mem::take(kept));
                keys.insert(key);
            }
        }
        let count = keys.len();
        match class {
            _ if count == 0 => {}
            Some(class) => self.classes.entry(class.to_owned()).or_default().extend(keys),
            None => self.unnamed.push(keys),
        }
        count
    }

    fn add_table(&mut self, table: &Table, notes: &mut Vec<String>) -> Result<()> {
        let mut added = 0;
        if let (Some(name), Some(class)) = (table.find_column("name"), table.find_column("class")) {
            for (name, class) in
                table.column(name).zip(table.column(class).map(str::trim)).filter(|(_, class)| !class.is_empty())
            {
                added += self.add(Some(class), [name]);
            }
            if added < table.row_count() {
                notes.push(format!(
                    "{}: Rows without a name or a class were left out: {}.",
                    table.name,
                    table.row_count() - added
                ));
            }
        } else {
            let mut used = Vec::new();
            for (column, header) in table.columns().iter().enumerate() {
                let profile = Profile::new(table, column);
                if profile.names.len() > 1 && profile.value_type() != Some(ValueType::FreeText) {
                    let is_vague =
                        profile.header.iter().all(|word| ["name", "title", "label", "value"].contains(&word.as_str()));
                    added += self
                        .add((!is_vague).then_some(header), table.column(column).filter(|cell| !is_placeholder(cell)));
                    used.push(header);
                }
            }
            notes.push(format!(
                "{}: There are no columns \"name\" and \"class\", so these were taken as lists: {}.",
                table.name,
                some_of(&used)
            ));
        }
        if added == 0 {
            let message = "there are no names in this table; give it the columns \"name\" and \"class\"";
            return Err(Error::new(ErrorCode::EmptyInput, message).in_file(&table.name));
        }
        Ok(())
    }

    fn into_parts(self, progress: Progress) -> LexiconParts {
        let ids: FxHashMap<&String, u32> = self.labels.keys().zip(0..).collect();
        let groups: Vec<Vec<u32>> =
            self.classes.values().chain(&self.unnamed).map(|keys| keys.iter().map(|key| ids[key]).collect()).collect();
        let mut counts = vec![0u32; ids.len()];
        groups.iter().flatten().for_each(|&name| counts[name as usize] += 1);
        let entry = |(label, count): (&String, &u32)| LexiconEntry {
            label: label.clone(),
            fame: count.max(&1).ilog2().min(15) as u8,
            is_word: false,
        };
        let mut parts = LexiconParts {
            entries: self.labels.values().zip(&counts).map(entry).collect(),
            classes: self.classes.keys().cloned().collect(),
            ..LexiconParts::default()
        };
        let shared: Vec<u32> = (0..).zip(&counts).filter(|&(_, &count)| count > 1).map(|(name, _)| name).collect();
        if groups.len() >= GROUPS_FOR_VECTORS {
            let examples = (shared.len() * 300).min(10_000_000);
            parts.learn_vectors(shared, &groups, examples, progress);
        }
        LexiconParts { groups, ..parts }
    }
}

//! Who wrote about what, and when: totals for each group and year.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::table::{Table, some_of};
use crate::text::{SparseRows, Vocabulary, fold};
use crate::topics::corpus::{Corpus, Side};

/// A document counts toward a topic that has at least this share of its words.
pub(super) const ABOUT: f32 = 0.15;

/// The owner of documents: a company, a lab or a vendor.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Group {
    /// Its commonest spelling.
    pub name: String,
    /// How many documents it has.
    pub documents: usize,
    /// The year of its earliest document.
    pub first_year: Option<u16>,
    /// The year of its latest document.
    pub last_year: Option<u16>,
    /// From the table of group facts.
    pub facts: Vec<Fact>,
}

/// Something that the user has said about a group.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Fact {
    /// The header in the table of facts.
    pub name: String,
    /// The cell under it.
    pub value: String,
}

/// One group's documents of one year, or of no year.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::topics) struct Period {
    pub group: usize,
    pub year: Option<u16>,
    pub documents: usize,
}

pub(in crate::topics) struct GroupTotals {
    /// Ordered by group, then year.
    pub periods: Vec<Period>,
    /// For each period, the sum of its documents' topic shares.
    pub shares: SparseRows,
    /// For each period, how many of its documents are about each topic.
    pub counts: SparseRows,
}

/// The name of each document's group, by position. Where no document has one, each collection is a group.
pub(super) fn group_names(corpus: &Corpus) -> Vec<String> {
    let given = |(side, document): (Side, u32)| corpus.side(side).documents[document as usize].group.clone();
    let names: Vec<String> = corpus.documents().map(given).collect();
    if names.iter().any(|name| !name.is_empty()) {
        return names;
    }
    let [left, right] = Side::BOTH.map(|side| &corpus.side(side).name);
    let are_alike = left.is_empty() || right.is_empty() || (!corpus.is_single() && fold(left) == fold(right));
    corpus
        .documents()
        .map(|(side, _)| if are_alike { side.name() } else { &corpus.side(side).name }.to_owned())
        .collect()
}

impl GroupTotals {
    /// Names that differ only in case or accents are one group, under its commonest spelling.
    pub fn new(
        corpus: &Corpus,
        shares: &SparseRows,
        facts: Option<&Table>,
        notes: &mut Vec<String>,
    ) -> (Vec<Group>, Self) {
        let names = group_names(corpus);
        let years: Vec<_> =
            corpus.documents().map(|(side, document)| corpus.side(side).documents[document as usize].year).collect();
        let mut members = BTreeMap::<String, Vec<usize>>::new();
        for (position, name) in names.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            members.entry(fold(name)).or_default().push(position);
        }
        let mut members: Vec<Vec<usize>> = members.into_values().collect();
        members.sort_by_key(|members| std::cmp::Reverse(members.len()));

        let empty = SparseRows::new(shares.width());
        let (mut groups, mut totals) = (Vec::new(), Self { periods: Vec::new(), shares: empty.clone(), counts: empty });
        for (group, mut members) in members.into_iter().enumerate() {
            members.sort_by_key(|&member| &names[member]);
            let spellings = members.chunk_by(|&a, &b| names[a] == names[b]);
            let name =
                spellings.rev().max_by_key(|same| same.len()).map_or(String::new(), |same| names[same[0]].clone());
            members.sort_by_key(|&member| years[member]);
            for period in members.chunk_by(|&a, &b| years[a] == years[b]) {
                let mut entries: Vec<_> = period.iter().flat_map(|&member| shares.row(member)).collect();
                totals.counts.push_unsorted(
                    &mut entries
                        .iter()
                        .filter(|entry| entry.1 >= ABOUT)
                        .map(|entry| (entry.0, 1.0))
                        .collect::<Vec<_>>(),
                );
                totals.shares.push_unsorted(&mut entries);
                totals.periods.push(Period { group, year: years[period[0]], documents: period.len() });
            }
            let active = || members.iter().filter_map(|&member| years[member]);
            groups.push(Group {
                name,
                documents: members.len(),
                first_year: active().min(),
                last_year: active().max(),
                facts: Vec::new(),
            });
        }
        facts.into_iter().for_each(|table| add_facts(&mut groups, table, notes));
        (groups, totals)
    }
}

/// The column that names the most groups is the key, whatever it is called.
fn add_facts(groups: &mut [Group], table: &Table, notes: &mut Vec<String>) {
    let names: Vocabulary = groups.iter().map(|group| fold(&group.name)).collect();
    let group_of = |cell: &str| names.id(&fold(cell.trim())).map(|group| group as usize);
    let columns = 0..table.columns().len();
    let Some(key) = columns.clone().rev().max_by_key(|&column| table.column(column).filter_map(group_of).count())
    else {
        return;
    };
    let mut strangers = Vec::new();
    for row in 0..table.row_count() {
        let Some(group) = group_of(table.cell(row, key)) else {
            strangers.push(table.cell(row, key));
            continue;
        };
        let filled = columns.clone().filter(|&column| column != key && !table.cell(row, column).trim().is_empty());
        let fact = |column: usize| Fact {
            name: table.columns()[column].clone(),
            value: table.cell(row, column).trim().to_owned(),
        };
        groups[group].facts.extend(filled.map(fact));
    }
    if !strangers.is_empty() {
        notes.push(format!("{}: no document belongs to {}.", table.name, some_of(&strangers)));
    }
}

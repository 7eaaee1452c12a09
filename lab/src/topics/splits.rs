//! The topic data sets, with their ids renamed and rows shuffled, split into known and test matches.

use anyhow::{Context, Result};
use crossmatch::Progress;
use crossmatch::math::seeded;
use crossmatch::table::{self, ReadOptions, Table};
use crossmatch::topics::corpus::{Corpus, Pairs};
use crossmatch::topics::{Side, TopicInput, TopicOptions};
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use super::Selection;
use crate::paths;

const SETS: [&str; 7] = [
    "product-patent",
    "disease-drug",
    "cve-cwe",
    "attack-software-technique",
    "cora",
    "dbp15k-en-zh",
    "libreoffice-en-zh",
];
const VALIDATION_FOLDS: usize = 3;

pub type IdPair = (String, String);
type IndexPair = (u32, u32);

pub struct DataSet {
    pub name: &'static str,
    left: Table,
    right: Option<Table>,
    pub one_to_one: bool,
    pub splits: Vec<Split>,
}

pub struct Split {
    known: Table,
    pub test: Vec<IdPair>,
}

pub fn read_table(set: &str, file: &str) -> Result<Table> {
    let path = paths::data(&format!("topics/{set}/{file}"))?;
    let bytes = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(table::read(file, &bytes, &ReadOptions::default())?.table)
}

pub fn selected(selection: &Selection) -> impl Iterator<Item = Result<DataSet>> {
    let is_wanted =
        |name: &&str| selection.sets.is_empty() || selection.sets.iter().any(|wanted| name.starts_with(wanted));
    SETS.into_iter().filter(is_wanted).map(|name| DataSet::load(name, selection.validate))
}

/// The documents in a random order under meaningless ids, and each old id's new one.
fn disguise(table: &Table) -> Result<(Table, FxHashMap<String, String>)> {
    let id = table.find_column("id").context("documents have ids")?;
    let links = table.find_column("links");
    let mut order: Vec<usize> = (0..table.row_count()).collect();
    order.shuffle(&mut seeded(table.row_count() as u64));
    let renamed: FxHashMap<_, _> =
        order.iter().enumerate().map(|(new, &row)| (table.cell(row, id).to_owned(), format!("d{new}"))).collect();
    let mut disguised = Table::new(table.columns());
    for row in order {
        let mut cells: Vec<String> = table.row(row).map(str::to_owned).collect();
        cells[id] = renamed[&cells[id]].clone();
        if let Some(links) = links {
            let old: Vec<String> = serde_json::from_str(&cells[links]).unwrap_or_default();
            cells[links] = serde_json::to_string(&old.iter().filter_map(|old| renamed.get(old)).collect::<Vec<_>>())?;
        }
        disguised.push_row(cells);
    }
    Ok((disguised, renamed))
}

impl DataSet {
    fn load(name: &'static str, validate: bool) -> Result<Self> {
        let (left, left_ids) = disguise(&read_table(name, "left.jsonl.gz")?)?;
        let has_right = paths::data(&format!("topics/{name}/right.jsonl.gz"))?.exists();
        let right = has_right.then(|| disguise(&read_table(name, "right.jsonl.gz")?)).transpose()?;
        let right_ids = right.as_ref().map_or(&left_ids, |(_, ids)| ids);
        let matches = read_table(name, "matches.tsv")?;
        let part = |is_wanted: &dyn Fn(&str) -> bool| -> Vec<IdPair> {
            let rows = (0..matches.row_count()).filter(|&row| is_wanted(matches.cell(row, 2)));
            rows.map(|row| (left_ids[matches.cell(row, 0)].clone(), right_ids[matches.cell(row, 1)].clone())).collect()
        };
        let one_to_one = matches.cell(0, 2).starts_with("fold");
        let tests = if one_to_one { &["fold0", "fold1", "fold2"][..] } else { &["test"] };
        let mut splits: Vec<_> =
            tests.iter().map(|&test| (part(&|split| split != test), part(&|split| split == test))).collect();
        if validate {
            let known = splits.swap_remove(0).0;
            let fold = |fold: usize| {
                let dealt = |held: bool| {
                    known
                        .iter()
                        .enumerate()
                        .filter(|(at, _)| (at % VALIDATION_FOLDS == fold) == held)
                        .map(|(_, pair)| pair.clone())
                        .collect()
                };
                (dealt(false), dealt(true))
            };
            splits = (0..VALIDATION_FOLDS).map(fold).collect();
        }
        let split = |(known, mut test): (Vec<IdPair>, Vec<IdPair>)| {
            if !has_right {
                // A citation is a match of both its papers.
                test.extend(test.clone().into_iter().map(|(a, b)| (b, a)));
            }
            Split { known: Table::from_rows(["left_id", "right_id"], known.into_iter().map(<[String; 2]>::from)), test }
        };
        Ok(Self {
            name,
            splits: splits.into_iter().map(split).collect(),
            left,
            right: right.map(|(table, _)| table),
            one_to_one,
        })
    }

    pub fn input<'a>(&'a self, split: &'a Split) -> TopicInput<'a> {
        TopicInput { left: &self.left, right: self.right.as_ref(), known: Some(&split.known), facts: None }
    }

    /// The corpus and known matches as the library reads them, and the test matches as indices into it.
    pub fn corpus(&self, split: &Split) -> Result<(Corpus, Pairs, Vec<IndexPair>)> {
        let (corpus, _, pairs) =
            self.input(split).read(&TopicOptions::default(), &mut Vec::new(), Progress::silent())?;
        let indices =
            |(left, right): &IdPair| corpus.side(Side::Left).find(left).zip(corpus.side(Side::Right).find(right));
        let test = split.test.iter().map(indices).collect::<Option<_>>().context("test matches name documents")?;
        Ok((corpus, pairs, test))
    }
}

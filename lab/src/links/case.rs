//! A linking task with its right answer, and smaller tasks drawn from it.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use crossmatch::math::{Rng, seeded};
use crossmatch::table::{self, ReadOptions, Table};
use rand::RngExt;
use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;

use crate::paths;

/// Each set with its family. Sets that share a source are one family.
pub const LINKING_SETS: [(&str, &str); 12] = [
    ("dblp-acm", "dblp"),
    ("dblp-acm-dirty", "dblp"),
    ("dblp-scholar", "dblp"),
    ("dblp-scholar-dirty", "dblp"),
    ("abt-buy", "abt-buy"),
    ("amazon-google", "amazon-google"),
    ("walmart-amazon", "walmart-amazon"),
    ("walmart-amazon-dirty", "walmart-amazon"),
    ("fodors-zagats", "restaurants"),
    ("febrl4", "febrl"),
    ("journal-abbreviations", "journals"),
    ("authors-aminer", "authors"),
];
pub const DEDUPE_SETS: [(&str, &str); 2] = [("historical-50k", "historical"), ("review-citations", "reviews")];

pub type Row = Vec<String>;

/// A table without ids. The first column names the thing.
#[derive(Clone, Default)]
pub struct Sheet {
    pub columns: Row,
    pub rows: Vec<Row>,
}

impl Sheet {
    /// A file of the data folder, and the row of each id.
    pub fn load(path: &str) -> Result<(Self, FxHashMap<String, u32>)> {
        let table = read(path)?;
        let rows = (0..table.row_count()).map(|row| table.row(row).skip(1).map(str::to_owned).collect()).collect();
        Ok((
            Self { columns: table.columns()[1..].to_vec(), rows },
            table.column(0).map(str::to_owned).zip(0..).collect(),
        ))
    }

    pub fn keep_columns(&mut self, columns: &[usize]) {
        for row in self.rows.iter_mut().chain([&mut self.columns]) {
            *row = columns.iter().filter_map(|&column| row.get(column).cloned()).collect();
        }
    }

    pub fn add_column(&mut self, name: &str, mut cell: impl FnMut(&Row) -> String) {
        self.columns.push(name.to_owned());
        self.rows.iter_mut().for_each(|row| row.push(cell(row)));
    }
}

fn read(path: &str) -> Result<Table> {
    let options = ReadOptions { header_row: Some(1), separator: Some(",".into()), ..ReadOptions::default() };
    Ok(table::read(path, paths::read_data(path)?.as_bytes(), &options)?.table)
}

/// The rows of each side that are one thing.
pub type Entity = [Vec<u32>; 2];

#[derive(Clone)]
pub struct Case {
    /// Left and right, or one table to de-duplicate.
    pub sheets: Vec<Sheet>,
    /// Rows count from 0. Within one table the lower comes first.
    pub gold: BTreeSet<[u32; 2]>,
    /// Whether [`super::damage::Damage::OthersDiffer`] was done to it.
    pub others_differ: bool,
}

impl Case {
    pub fn new(sheets: Vec<Sheet>, gold: BTreeSet<[u32; 2]>) -> Self {
        Self { sheets, gold, others_differ: false }
    }

    /// With ids dropped and rows shuffled.
    pub fn load(name: &str) -> Result<Self> {
        let sides = if DEDUPE_SETS.iter().any(|set| set.0 == name) { &["left"][..] } else { &["left", "right"] };
        let loaded = sides.iter().map(|side| Sheet::load(&format!("linking/{name}/{side}.csv.gz")));
        let (sheets, ids): (Vec<_>, Vec<_>) = loaded.collect::<Result<Vec<_>>>()?.into_iter().unzip();
        let matches = read(&format!("linking/{name}/matches.csv"))?;
        let pair = |row: usize| Some([*ids[0].get(matches.cell(row, 0))?, *ids.last()?.get(matches.cell(row, 1))?]);
        let gold = (0..matches.row_count()).map(pair).collect::<Option<_>>().context("a match names an unknown id")?;
        let case = Self::new(sheets, gold);
        let rows = case.sheets.iter().map(|sheet| (0..sheet.rows.len() as u32).collect()).collect();
        Ok(case.subset(rows, &mut seeded(0)))
    }

    pub fn tables(&self) -> Vec<Table> {
        self.sheets.iter().map(|sheet| Table::from_rows(&sheet.columns, &sheet.rows)).collect()
    }

    pub fn is_single(&self) -> bool {
        self.sheets.len() == 1
    }

    pub fn is_link(&self, [a, b]: [u32; 2]) -> bool {
        self.gold.contains(&if self.is_single() && b < a { [b, a] } else { [a, b] })
    }

    /// Some rows of each sheet, shuffled.
    fn subset(&self, mut rows: Vec<Vec<u32>>, rng: &mut Rng) -> Self {
        rows.iter_mut().for_each(|rows| rows.shuffle(rng));
        let places: Vec<FxHashMap<u32, u32>> =
            rows.iter().map(|rows| rows.iter().copied().zip(0..).collect()).collect();
        let moved = |&[a, b]: &[u32; 2]| {
            let (a, b) = (*places[0].get(&a)?, *places.last()?.get(&b)?);
            Some(if self.is_single() && b < a { [b, a] } else { [a, b] })
        };
        let sheet = |(sheet, rows): (&Sheet, &Vec<u32>)| Sheet {
            columns: sheet.columns.clone(),
            rows: rows.iter().map(|&row| sheet.rows[row as usize].clone()).collect(),
        };
        Self::new(self.sheets.iter().zip(&rows).map(sheet).collect(), self.gold.iter().filter_map(moved).collect())
    }

    /// The connected parts of the gold links, rows without a link included, in order of name.
    pub fn entities(&self) -> Vec<Entity> {
        let offset = if self.is_single() { 0 } else { self.sheets[0].rows.len() };
        let mut parents: Vec<usize> = (0..self.sheets.iter().map(|sheet| sheet.rows.len()).sum()).collect();
        let root = |parents: &[usize], mut node: usize| {
            while parents[node] != node {
                node = parents[node];
            }
            node
        };
        for &[a, b] in &self.gold {
            let (a, b) = (root(&parents, a as usize), root(&parents, offset + b as usize));
            parents[a.max(b)] = a.min(b);
        }
        let mut entities = vec![Entity::default(); parents.len()];
        for node in 0..parents.len() {
            let side = usize::from(!self.is_single() && node >= offset);
            entities[root(&parents, node)][side].push((node - side * offset) as u32);
        }
        entities.retain(|entity| entity.iter().any(|rows| !rows.is_empty()));
        entities.sort_by_cached_key(|entity| {
            let side = usize::from(entity[0].is_empty());
            self.sheets[side].rows[entity[side][0] as usize][0].to_lowercase()
        });
        entities
    }

    /// The rows of these entities.
    pub fn of_entities(&self, entities: &[Entity], rng: &mut Rng) -> Self {
        let rows = |side: usize| entities.iter().flat_map(|entity| entity[side].clone()).collect();
        self.subset((0..self.sheets.len()).map(rows).collect(), rng)
    }

    /// Takes one side away from linked entities, left and right in turn, until at most `share` of the rows of the
    /// smaller table have a partner.
    pub fn with_overlap(&self, mut entities: Vec<Entity>, share: f32, rng: &mut Rng) -> Self {
        entities.shuffle(rng);
        let is_linked = |entity: &Entity| entity.iter().all(|rows| !rows.is_empty());
        let count = |side: usize, only_linked: bool| -> usize {
            entities.iter().filter(|entity| !only_linked || is_linked(entity)).map(|entity| entity[side].len()).sum()
        };
        let (mut rows, mut linked) = ([0, 1].map(|side| count(side, false)), [0, 1].map(|side| count(side, true)));
        for (turn, entity) in entities.iter_mut().filter(|entity| is_linked(entity)).enumerate() {
            let smaller = usize::from(rows[1] < rows[0]);
            if linked[smaller] as f32 <= share * rows[smaller] as f32 {
                break;
            }
            (0..2).for_each(|side| linked[side] -= entity[side].len());
            rows[turn % 2] -= std::mem::take(&mut entity[turn % 2]).len();
        }
        self.of_entities(&entities, rng)
    }

    /// Drops rows without a partner from each side that has more than `most` rows.
    pub fn capped(&self, most: usize, rng: &mut Rng) -> Self {
        let rows = |side: usize| {
            let linked: BTreeSet<u32> = self.gold.iter().map(|pair| pair[side]).collect();
            let others = (0..self.sheets[side].rows.len() as u32).filter(|row| !linked.contains(row));
            linked.iter().copied().chain(others).take(most.max(linked.len())).collect()
        };
        self.subset(vec![rows(0), rows(1)], rng)
    }

    /// One table dealt into two.
    pub fn dealt(&self, rng: &mut Rng) -> Self {
        let is_right: Vec<bool> = self.sheets[0].rows.iter().map(|_| rng.random()).collect();
        let across = self.gold.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
        let rows = [false, true]
            .map(|side| (0..is_right.len() as u32).filter(|&row| is_right[row as usize] == side).collect());
        Self::new(vec![self.sheets[0].clone(); 2], across).subset(rows.into(), rng)
    }

    /// Two tables stacked into one, on the columns that have the same place in both. About `share` of the entities keep
    /// their duplicates. Right rows without a partner are left out, since the gold is silent on their duplicates.
    pub fn stacked(&self, share: f32, rng: &mut Rng) -> Self {
        let width = self.sheets[0].columns.len().min(self.sheets[1].columns.len());
        let rows = self.sheets.iter().flat_map(|sheet| &sheet.rows).map(|row| row[..width].to_vec()).collect();
        let offset = self.sheets[0].rows.len() as u32;
        let (mut gold, mut kept) = (BTreeSet::new(), Vec::new());
        for [left, right] in self.entities().into_iter().filter(|entity| !entity[0].is_empty()) {
            let mut rows: Vec<u32> = left.into_iter().chain(right.into_iter().map(|row| row + offset)).collect();
            rows.shuffle(rng);
            rows.truncate(if rng.random::<f32>() < share { rows.len() } else { 1 });
            kept.extend(&rows);
            gold.extend(rows.iter().flat_map(|&a| rows.iter().filter(move |&&b| a < b).map(move |&b| [a, b])));
        }
        Self::new(vec![Sheet { columns: self.sheets[0].columns[..width].to_vec(), rows }], gold).subset(vec![kept], rng)
    }
}

/// About `count` of the items, in runs of neighbours. Items in order of name then keep their near twins.
pub fn in_runs<T: Clone>(items: &[T], count: usize, rng: &mut Rng) -> Vec<T> {
    let length = [1, 3, 10, 50][rng.random_range(0..4)];
    let mut runs: Vec<&[T]> = items.chunks(length).collect();
    runs.shuffle(rng);
    runs.into_iter().flatten().take(count).cloned().collect()
}

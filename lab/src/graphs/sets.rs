//! The labelled data sets as pairs of graphs. Nodes are sorted by content, so ids and row order carry nothing.

use anyhow::{Context, Result};
use crossmatch::links::graphs::NodeType;
use crossmatch::links::graphs::training::{Bibliography, NodePair};
use crossmatch::table::{self, ReadOptions, Table};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::paths;

/// A set with no validation pairs gives up one training pair in this many.
const VALIDATION_EVERY: usize = 3;

#[derive(Clone, Copy, PartialEq)]
pub enum Split {
    Train,
    Valid,
    Test,
}

pub struct GraphSet {
    pub name: &'static str,
    pub kind: NodeType,
    pub graphs: [Bibliography; 2],
    pub labelled: FxHashMap<NodePair, (bool, Split)>,
    /// Every true pair that the set lists.
    pub matches: FxHashSet<NodePair>,
}

fn read(set: &str, file: &str) -> Result<Table> {
    let path = paths::data(&format!("linking/{set}/{file}"))?;
    let bytes = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(table::read(file, &bytes, &ReadOptions::default())?.table)
}

impl GraphSet {
    pub fn load(name: &'static str, kind: NodeType) -> Result<Self> {
        let has = |file: &str| paths::data(&format!("linking/{name}/{file}")).is_ok_and(|path| path.exists());
        let graph = |side: &str| {
            let nodes = format!("{side}.jsonl.gz");
            let mut table = read(name, &if has(&nodes) { nodes } else { format!("{side}.csv.gz") })?;
            if kind == NodeType::Venue {
                let rows = (0..table.row_count()).map(|row| [table.cell(row, 0), "venue", table.cell(row, 1)]);
                table = Table::from_rows(["id", "type", "name"], rows);
            }
            anyhow::Ok(Bibliography::from_table(&table, &mut Vec::new())?)
        };
        let graphs = [graph("left")?, graph("right")?];
        let indexes = graphs.each_ref().map(|graph| graph.index(kind));
        let pair = |table: &Table, row: usize| {
            let node = |side: usize| {
                indexes[side].get(table.cell(row, table.find_column(["left_id", "right_id"][side])?)).copied()
            };
            Some([node(0)?, node(1)?])
        };
        let gold =
            read(name, if kind == NodeType::Paper && has("anchors.csv") { "anchors.csv" } else { "matches.csv" })?;
        let matches = (0..gold.row_count()).filter_map(|row| pair(&gold, row)).collect();
        let mut labelled = FxHashMap::default();
        if has("pairs.csv.gz") {
            let pairs = read(name, "pairs.csv.gz")?;
            let has_validation = pairs.column(3).any(|split| split == "valid");
            for row in 0..pairs.row_count() {
                let split = match pairs.cell(row, 3) {
                    "test" => Split::Test,
                    "train" if has_validation || row % VALIDATION_EVERY != 0 => Split::Train,
                    _ => Split::Valid,
                };
                // A pair that is listed twice, once for testing, is a test pair.
                if let Some(pair) =
                    pair(&pairs, row).filter(|pair| labelled.get(pair).is_none_or(|&(_, known)| known != Split::Test))
                {
                    labelled.insert(pair, (pairs.cell(row, 2) == "1", split));
                }
            }
        }
        Ok(Self { name, kind, labelled, matches, graphs })
    }

    /// A set of venues with no labelled pairs is never trained on for one left name in four, and measured on those.
    pub fn holds_out(&self, [left, _]: NodePair) -> bool {
        self.kind == NodeType::Venue && self.labelled.is_empty() && left.is_multiple_of(4)
    }

    /// A pair's label, if training may see it. `is_complete` says that the set lists every true pair.
    pub fn training_label(&self, pair: NodePair, is_complete: bool, validate: bool) -> Option<bool> {
        match self.labelled.get(&pair) {
            Some(&(label, split)) => (split == Split::Train || (split == Split::Valid && !validate)).then_some(label),
            None if self.holds_out(pair) => None,
            None => is_complete.then(|| self.matches.contains(&pair)),
        }
    }
}

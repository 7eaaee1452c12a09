//! Results as tables, with every cell in its own spelling.

use serde::{Deserialize, Serialize};

use super::linkage::Linkage;
use crate::links::order::{pair_key, sort_by_number};
use crate::table::Table;

/// What to export.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum LinkExport {
    /// Row numbers, ids and the probability of each link; or the cluster of each row.
    Links,
    /// All columns of all rows, linked ones side by side and unmatched ones kept; or the table with its clusters.
    Joined,
    /// As `Joined`, but only the rows that have a partner or a duplicate.
    Shared,
}

impl Linkage {
    /// The result as a table, ready to be written.
    pub fn export(&self, what: LinkExport) -> Table {
        match (self.is_single(), what) {
            (false, LinkExport::Links) => {
                let rows = self.links().links.into_iter().map(|link| {
                    [
                        link.left_row.to_string(),
                        link.right_row.to_string(),
                        link.left_id,
                        link.right_id,
                        rounded(link.probability),
                    ]
                });
                Table::from_rows(["left_row", "right_row", "left_id", "right_id", "probability"], rows)
            }
            (false, _) => self.joined(what == LinkExport::Joined),
            (true, LinkExport::Links) => {
                let rows =
                    self.clusters().rows.into_iter().map(|row| [row.row.to_string(), row.id, row.cluster.to_string()]);
                Table::from_rows(["row", "id", "cluster"], rows)
            }
            (true, _) => {
                let source = &self.tables[0];
                let mut table = Table::new(header(&["row", "cluster"], source.columns().to_vec()));
                let mut sizes = vec![0; self.clusters.len() + 1];
                self.clusters.iter().for_each(|&cluster| sizes[cluster as usize] += 1);
                let is_kept =
                    |&(_, &cluster): &(usize, &u32)| what == LinkExport::Joined || sizes[cluster as usize] > 1;
                for (row, cluster) in self.clusters.iter().enumerate().filter(is_kept) {
                    table.push_row(
                        [(row + 1).to_string().as_str(), &cluster.to_string()].into_iter().chain(source.row(row)),
                    );
                }
                table
            }
        }
    }

    fn joined(&self, keeps_unmatched: bool) -> Table {
        let named = |side: usize| {
            self.tables[side].columns().iter().map(move |name| format!("{}_{name}", ["left", "right"][side]))
        };
        let mut table =
            Table::new(header(&["left_row", "right_row", "probability"], named(0).chain(named(1)).collect()));
        let mut entries: Vec<([Option<u32>; 2], Option<f32>)> = self
            .pairs
            .iter()
            .filter(|pair| pair.is_linked)
            .map(|pair| (pair.rows.map(Some), Some(pair.probability)))
            .collect();
        for side in (0..2).filter(|_| keeps_unmatched) {
            let unmatched = (0..).zip(self.linked_rows(side)).filter(|row| !row.1);
            entries.extend(unmatched.map(|(row, _)| ([0, 1].map(|at| (at == side).then_some(row)), None)));
        }
        sort_by_number(&mut entries, |(rows, _)| pair_key(rows.map(|row| row.unwrap_or(u32::MAX))));
        for (rows, probability) in entries {
            let [left, right] = rows.map(|row| row.map_or(String::new(), |row| (row + 1).to_string()));
            let cells = self.tables.iter().zip(rows).flat_map(|(source, row)| {
                (0..source.columns().len()).map(move |column| row.map_or("", |row| source.cell(row as usize, column)))
            });
            table.push_row(
                [left.as_str(), &right, &probability.map(rounded).unwrap_or_default()].into_iter().chain(cells),
            );
        }
        table
    }
}

fn rounded(probability: f32) -> String {
    format!("{probability:.4}")
}

/// Our columns, then the user's. One of ours gives way if they have a column of its name.
fn header(ours: &[&str], theirs: Vec<String>) -> Vec<String> {
    let free = |name: &&str| {
        let mut names = std::iter::successors(Some((*name).to_owned()), |name| Some(format!("crossmatch_{name}")));
        names.find(|name| !theirs.contains(name)).expect("the names never end")
    };
    let mut names: Vec<String> = ours.iter().map(free).collect();
    names.extend(theirs);
    names
}

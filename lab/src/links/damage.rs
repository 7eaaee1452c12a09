//! The ways in which whole tables go wrong, which lead a scorer to think that they barely overlap.

use crossmatch::math::Rng;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::case::{Case, Sheet};

#[derive(Clone, Copy, Debug)]
pub enum Damage {
    /// The name is empty in a third of each side's rows.
    BlankNames,
    /// On one side, 70% of the other cells belong to another row.
    OthersDiffer,
    /// Each side keeps one member of each list, chosen by chance.
    OneOfList,
    /// On one side, names and the members of lists are written "Last, First".
    LastFirst,
}

impl Damage {
    pub const ALL: [Self; 4] = [Self::BlankNames, Self::OthersDiffer, Self::OneOfList, Self::LastFirst];

    /// `names` is how many leading columns hold the name.
    pub fn apply(self, case: &mut Case, names: usize, rng: &mut Rng) {
        case.others_differ |= matches!(self, Self::OthersDiffer) && case.sheets[0].columns.len() > names;
        let last = case.sheets.len() - 1;
        for (side, sheet) in case.sheets.iter_mut().enumerate() {
            let lists: Vec<(usize, char)> =
                (names..sheet.columns.len()).filter_map(|column| list_mark(sheet, column)).collect();
            let original = sheet.rows.clone();
            for row in &mut sheet.rows {
                match self {
                    Self::BlankNames if rng.random_bool(1.0 / 3.0) => row[..names].fill(String::new()),
                    Self::OthersDiffer if side == last => {
                        for (column, cell) in row.iter_mut().enumerate().skip(names) {
                            if rng.random_bool(0.7) {
                                cell.clone_from(&original[rng.random_range(0..original.len())][column]);
                            }
                        }
                    }
                    Self::OneOfList => {
                        for &(column, mark) in &lists {
                            let members: Vec<&str> = row[column].split(mark).collect();
                            row[column] = members.choose(rng).copied().unwrap_or_default().trim().to_owned();
                        }
                    }
                    Self::LastFirst if side == last => {
                        row[0] = last_first(&row[0]);
                        for &(column, mark) in &lists {
                            row[column] = row[column].split(mark).map(last_first).collect::<Vec<_>>().join("; ");
                        }
                    }
                    _ => {}
                }
            }
        }
    }
}

fn list_mark(sheet: &Sheet, column: usize) -> Option<(usize, char)> {
    let is_common =
        |&mark: &char| 3 * sheet.rows.iter().filter(|row| row[column].contains(mark)).count() > sheet.rows.len();
    [';', ','].into_iter().find(is_common).map(|mark| (column, mark))
}

pub fn last_first(name: &str) -> String {
    name.trim().rsplit_once(' ').map_or_else(|| name.to_owned(), |(first, last)| format!("{last}, {first}"))
}

//! Guesses where a table starts: which rows are titles, and whether the first of the others names the columns.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::grid::{Grid, is_blank, most_common};

const SAMPLE_ROWS: usize = 100;
const MOST_TITLE_ROWS: usize = 30;

/// Words that name a column far more often than they fill a cell.
const COLUMN_NAMES: &str = "address amount author category city class code company country customer date description \
    email group id item key label name number organisation organization person phone price product state text title \
    town type url value word year";

/// The header's rows. Where there is none, the range is empty and stands at the first row of data.
/// `is_bare_list` says that a single column need not have a header, as in pasted text.
pub(super) fn guess(grid: &Grid, is_bare_list: bool) -> Range<usize> {
    let rows: Vec<usize> = (0..grid.len()).filter(|&row| grid.extent(row) > 0).take(SAMPLE_ROWS).collect();
    let rows = &rows[count_titles(grid, &rows)..];
    let Some(&first) = rows.first() else { return 0..0 };
    let votes = Votes::of(grid, rows);
    let starts_a_list = is_bare_list && grid.width() == 1 && votes.header == 0 && !stands_out(grid, rows);
    if votes.is_data() || starts_a_list {
        first..first
    } else if has_second_tier(grid, rows) {
        // Names that are whole and distinct by themselves, such as "id", must stay as they are.
        let names: FxHashSet<&str> = grid.row(first + 1).filter(|name| !is_blank(name)).collect();
        first + usize::from(names.len() == grid.width())..first + 2
    } else {
        first..first + 1
    }
}

/// Whether the first of the rows only gives units, such as "kg", "($)" or "-" for none, to columns of figures.
pub(super) fn is_units_row(grid: &Grid, rows: &[usize]) -> bool {
    let &[first, second, ..] = rows else { return false };
    let is_unit = |(column, cell): (usize, &str)| {
        let is_placeholder = ["?", "na", "n/a", "nan", "null", "none"].contains(&cell.trim().to_lowercase().as_str());
        let is_figure = matches!(Look::of(grid.cell(second, column).trim()), Look::Figures | Look::Year);
        cell.len() <= 12 && Look::of(cell) == Look::Words && !is_placeholder && is_figure
    };
    grid.filled(first) < grid.filled(second)
        && grid.row(first).enumerate().filter(|(_, cell)| !is_blank(cell)).all(is_unit)
}

/// Whether the row only draws a line, as Markdown and database shells do under a header.
pub(super) fn is_rule(grid: &Grid, row: usize) -> bool {
    let is_drawn = |cell: &str| cell.chars().all(|mark| "-=+: ".contains(mark));
    grid.row(row).all(is_drawn) && grid.row(row).any(|cell| cell.contains("---") || cell.contains("==="))
}

/// How many cells a row of this table usually fills.
pub(super) fn usual_fill(grid: &Grid, rows: &[usize]) -> usize {
    most_common(rows.iter().take(SAMPLE_ROWS).map(|&row| grid.filled(row)).filter(|&filled| filled > 1)).unwrap_or(1)
}

fn count_titles(grid: &Grid, rows: &[usize]) -> usize {
    let usual = usual_fill(grid, &rows[rows.len() / 2..]);
    let is_sparse = |row: usize| grid.filled(row) < usual && (grid.filled(row) <= 2 || is_comment(grid, row));
    let sparse = rows.iter().take(MOST_TITLE_ROWS).take_while(|&&row| is_sparse(row)).count();
    if sparse == 0 || sparse + 1 >= rows.len() {
        return 0;
    }
    // A sparse row may also be a header with gaps, or a row of data. It takes a second sign to set it aside.
    let is_title = |row: usize| is_comment(grid, row) || grid.row(row).len() == 1;
    let next = Votes::of(grid, &rows[sparse..]);
    let last = rows[sparse - 1];
    if grid.follows_gap(rows[sparse])
        || is_title(last)
        || (grid.filled(last) == 1 && usual > 2 && !next.is_data() && !is_blank(grid.cell(last, 0)))
        || (next.header > 0 && !next.is_data() && !has_second_tier(grid, &rows[sparse - 1..]))
    {
        return sparse;
    }
    (1..sparse).rfind(|&count| grid.follows_gap(rows[count]) || is_title(rows[count - 1])).unwrap_or(0)
}

fn is_comment(grid: &Grid, row: usize) -> bool {
    grid.cell(row, 0).starts_with("# ")
}

/// Whether the first row names groups of columns, and the second names the columns in them.
fn has_second_tier(grid: &Grid, rows: &[usize]) -> bool {
    let &[top, second, _, ..] = rows else { return false };
    let mut gaps = (1..grid.extent(second)).filter(|&column| is_blank(grid.cell(top, column))).peekable();
    let votes = Votes::of(grid, &rows[1..]);
    second == top + 1
        && !grid.cell(top, 0).trim_end().ends_with(':')
        && (grid.filled(top) > 1 || is_blank(grid.cell(top, 0)))
        && gaps.peek().is_some()
        && gaps.all(|column| !is_blank(grid.cell(second, column)))
        && votes.header > 1
        && votes.data == 0
}

/// Whether the first cell of a list is cased unlike all the others.
fn stands_out(grid: &Grid, rows: &[usize]) -> bool {
    let casing = |row: usize| {
        let cell = grid.cell(row, 0);
        (cell.contains(char::is_uppercase), cell.contains(char::is_lowercase) || cell.len() <= 4, cell.contains('_'))
    };
    rows.len() > 3 && rows[2..].iter().all(|&row| casing(row) == casing(rows[1])) && casing(rows[0]) != casing(rows[1])
}

/// Each column's opinion on the first of some rows.
#[derive(Default)]
struct Votes {
    header: usize,
    data: usize,
}

impl Votes {
    fn of(grid: &Grid, rows: &[usize]) -> Self {
        let mut votes = Self::default();
        let first = rows[0];
        let body: Vec<usize> = rows[1..].iter().copied().filter(|&row| !grid.row(row).eq(grid.row(first))).collect();
        if grid.extent(first) > 1 && grid.row(first).enumerate().all(|(column, cell)| cell == column.to_string()) {
            // The names that data frames give to unnamed columns.
            return Self { header: 1, data: 0 };
        }
        for (column, top) in grid.row(first).map(str::trim).enumerate().filter(|(_, top)| !top.is_empty()) {
            let below = body.iter().map(|&row| grid.cell(row, column).trim()).filter(|cell| !cell.is_empty());
            let looks: Vec<Look> = below.clone().map(Look::of).collect();
            let mostly =
                |test: &dyn Fn(&Look) -> bool| looks.iter().filter(|look| test(look)).count() * 3 > looks.len() * 2;
            let look = Look::of(top);
            if look == Look::Words {
                let repeats = below.clone().any(|cell| cell == top);
                let is_header = !repeats && (is_column_name(top) || mostly(&|below| *below != Look::Words));
                votes.header += usize::from(is_header);
                votes.data += usize::from(repeats);
            } else if mostly(&|below| *below == look) {
                votes.data += 1;
            } else if look == Look::Year && !looks.is_empty() {
                votes.header += 1;
            }
        }
        votes
    }

    fn is_data(&self) -> bool {
        self.data > 0 && (self.header == 0 || self.data > 3 * self.header + 3)
    }
}

fn is_column_name(cell: &str) -> bool {
    let name = cell.to_lowercase();
    let last_word = name.rsplit(['_', ' ']).next().unwrap_or_default();
    let is_known =
        |word: &str| COLUMN_NAMES.split(' ').any(|known| word == known || word.strip_suffix('s') == Some(known));
    is_known(&name) || ["name", "id"].contains(&last_word)
}

/// What a cell looks like from a distance.
#[derive(PartialEq)]
enum Look {
    Words,
    Year,
    Figures,
    Address,
    /// Letters and digits in one word, with each digit as 0: `K10` is `K0`.
    Code(String),
}

impl Look {
    fn of(cell: &str) -> Self {
        if cell.contains("://") || (cell.contains('@') && cell.contains('.') && !cell.contains(' ')) {
            Self::Address
        } else if !cell.contains(|letter: char| letter.is_ascii_digit()) {
            Self::Words
        } else if cell.parse().is_ok_and(|year: u16| (1800..2100).contains(&year)) {
            Self::Year
        } else if !cell.contains(char::is_alphabetic) {
            Self::Figures
        } else if cell.contains(' ') {
            Self::Words
        } else {
            let mut pattern: Vec<char> = cell.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
            pattern.dedup();
            Self::Code(pattern.into_iter().collect())
        }
    }
}

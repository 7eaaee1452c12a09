//! Turns a grid into a table: names its columns, sets titles and footnotes aside, and says what it did.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::grid::{Grid, is_blank};
use super::{Table, header, limits, numbered, some_of};
use crate::{Error, ErrorCode, Result};

const MOST_FOOTNOTES: usize = 10;

/// The header that the user asked for by its line.
pub(super) fn header_at(grid: &Grid, line: usize) -> Result<Range<usize>> {
    let row = (0..grid.len()).find(|&row| grid.line(row) == line && grid.extent(row) > 0);
    row.map(|row| row..row + 1)
        .ok_or_else(|| Error::new(ErrorCode::InvalidOption, format!("line {line} holds no row to use as the header")))
}

/// `is_delimited` says that rows ought to be of one length, so that others are worth a note.
pub(super) fn build(whole: Grid, header: Range<usize>, is_delimited: bool, notes: &mut Vec<String>) -> Result<Table> {
    let grid = &whole;
    let lines = |rows: &[usize]| numbered("line", &rows.iter().map(|&row| grid.line(row)).collect::<Vec<_>>());
    let mut set_aside = |place: &str, rows: &[usize]| {
        if let Some(&first) = rows.first() {
            let start: String = grid.row(first).find(|cell| !is_blank(cell)).unwrap_or("").chars().take(60).collect();
            notes.push(format!("Text {place} the table was set aside: {} (\"{start}\").", lines(rows)));
        }
    };
    set_aside("above", &(0..header.start).filter(|&row| grid.extent(row) > 0).collect::<Vec<_>>());
    let (mut rows, mut empty): (Vec<usize>, Vec<usize>) =
        (header.end..grid.len()).partition(|&row| grid.extent(row) > 0);
    if !header.is_empty() && rows.first().is_some_and(|&row| header::is_rule(grid, row)) {
        set_aside("that underlines the header of", &[rows.remove(0)]);
    }
    if !header.is_empty() && header::is_units_row(grid, &rows) {
        set_aside("that gives the units of", &[rows.remove(0)]);
    }
    let footnotes = rows.split_off(rows.len() - count_footnotes(grid, &rows));
    set_aside("below", &footnotes);

    empty.retain(|row| Some(row) < rows.last());
    if !empty.is_empty() {
        notes.push(format!("Empty rows were skipped: {}.", lines(&empty)));
    }
    let width = header.clone().chain(rows.iter().copied()).map(|row| grid.extent(row)).max().unwrap_or(0);
    if is_delimited && let Some(first) = header.clone().chain(rows.first().copied()).next() {
        let those = |test: &dyn Fn(usize) -> bool| rows.iter().copied().filter(|&row| test(row)).collect::<Vec<_>>();
        let short = those(&|row| grid.row(row).len() < grid.extent(first));
        let long = those(&|row| grid.extent(row) > grid.row(first).len());
        if !short.is_empty() {
            notes.push(format!("Rows with too few cells were filled with empty ones: {}.", lines(&short)));
        }
        if !long.is_empty() {
            notes.push(format!(
                "Rows with too many cells were given extra columns: {}. Check them for an unquoted separator.",
                lines(&long)
            ));
        }
    }
    if let Some(&last) = rows.last().filter(|&&last| is_total(grid.cell(last, 0))) {
        notes.push(format!("The last row ({}) looks like a total. It was kept.", lines(&[last])));
    }

    if is_delimited && header.len() > 1 {
        notes.push(format!("The header's rows were joined: {}.", lines(&header.clone().collect::<Vec<_>>())));
    }
    let names = if header.is_empty() { (0..width).map(default_name).collect() } else { names(grid, header, width)? };
    Ok(whole.into_table(distinct_names(names, notes), &rows))
}

fn is_total(cell: &str) -> bool {
    ["total", "totals", "grand total"].iter().any(|word| cell.trim().trim_end_matches(':').eq_ignore_ascii_case(word))
}

/// Footnotes are sentences that stand alone in their rows, after a gap.
fn count_footnotes(grid: &Grid, rows: &[usize]) -> usize {
    if header::usual_fill(grid, rows) < 2 {
        return 0;
    }
    let has_spaces = rows.iter().take(20).any(|&row| grid.filled(row) > 1 && grid.cell(row, 0).trim().contains(' '));
    let is_remark = |text: &str| {
        let words = text.split_whitespace().count();
        text.contains(": ") || text.starts_with(['*', '#', '(', '©']) || words > if has_spaces { 5 } else { 1 }
    };
    let alone = rows.iter().rev().take(MOST_FOOTNOTES).take_while(|&&row| grid.filled(row) == 1).count();
    let starts_footnotes = |row: usize| grid.follows_gap(row) && grid.row(row).any(is_remark);
    (1..=alone).rfind(|&count| count < rows.len() && starts_footnotes(rows[rows.len() - count])).unwrap_or(0)
}

fn default_name(column: usize) -> String {
    format!("column {}", column + 1)
}

/// Joins the tiers of a header. A blank in an upper tier continues the group on its left, as under a merged cell.
fn names(grid: &Grid, header: Range<usize>, width: usize) -> Result<Vec<String>> {
    let mut parts = vec![Vec::new(); width];
    for row in header.clone() {
        let mut group = "";
        for (column, parts) in parts.iter_mut().enumerate() {
            let cell = grid.cell(row, column).trim();
            if !cell.is_empty() || row + 1 == header.end {
                group = cell;
            }
            if !group.is_empty() && parts.last() != Some(&group) {
                parts.push(group);
            }
        }
    }
    // One long group name is copied into every name below it.
    limits::BYTES.check(parts.iter().flatten().fold(0, |sum: usize, part| sum.saturating_add(part.len())))?;
    Ok(parts.iter().map(|parts| parts.join(" ")).collect())
}

/// Gives empty and repeated names new ones, which no other column has.
pub(super) fn distinct_names(mut names: Vec<String>, notes: &mut Vec<String>) -> Vec<String> {
    let mut taken: FxHashSet<String> = names.iter().cloned().collect();
    let (mut seen, mut renames) = (FxHashMap::default(), Vec::new());
    for (column, name) in names.iter_mut().enumerate() {
        let copies: &mut usize = seen.entry(name.clone()).or_default();
        *copies += 1;
        if *copies == 1 && !name.is_empty() {
            continue;
        }
        let mut new_name = if name.is_empty() { default_name(column) } else { format!("{name}_{copies}") };
        while !taken.insert(new_name.clone()) {
            new_name.push('_');
        }
        renames.push(format!("column {} is \"{new_name}\"", column + 1));
        *name = new_name;
    }
    if !renames.is_empty() {
        notes.push(format!("Columns with an empty or repeated name were renamed: {}.", some_of(&renames)));
    }
    names
}

//! HTML tables, as a reader sees them: spans are laid out on a grid, and hidden text and footnote marks are left out.

use std::ops::Range;
use std::rc::Rc;

use html5ever::tendril::TendrilSink;
use scraper::{ElementRef, Html, HtmlTreeSink};

use super::grid::Grid;
use super::read::{Layout, pick};
use super::{limits, unreadable};
use crate::{Result, memory};

/// A page may have this many elements and texts, and then one more for each of its bytes.
const FREE_NODES: usize = 100_000;

/// The rows, and those of them that the markup makes the header.
pub(super) fn read(text: &str, sheet: Option<&str>, layout: &mut Layout) -> Result<(Grid, Option<Range<usize>>)> {
    let page = parse(text)?;
    let tables: Vec<_> = tables_in(page.root_element()).filter(|&table| !rows_of(table).is_empty()).collect();
    // A table that holds others is most likely page layout.
    let merit = |&index: &usize| {
        let cells: usize = rows_of(tables[index]).iter().map(|&row| cells_of(row).count()).sum();
        let is_shown = !tables[index].ancestors().filter_map(ElementRef::wrap).chain([tables[index]]).any(is_unseen);
        (is_shown, if tables_in(tables[index]).nth(1).is_some() { cells / 4 } else { cells })
    };
    let best = (0..tables.len()).rev().max_by_key(merit).ok_or_else(|| unreadable("this page has no table in it"))?;
    let names = tables.iter().enumerate().map(|(index, table)| {
        let caption = children(*table, &["caption"]).next().map(cell_text).filter(|caption| !caption.is_empty());
        format!("Table {}{}", index + 1, caption.map_or(String::new(), |caption| format!(": {caption}")))
    });
    let rows = rows_of(tables[pick(names.collect(), sheet, best, layout)?]);
    let grid = lay_out(&rows)?;
    let header = marked_header(&rows, &grid);
    Ok((grid, header))
}

/// Parsing time grows with the square of the depth, and every unclosed `<b>` is opened again in each paragraph, so the
/// page is checked as the text goes in.
fn parse(text: &str) -> Result<Html> {
    limits::HTML_BYTES.check(text.len())?;
    let mut parser = html5ever::parse_document(HtmlTreeSink::new(Html::new_document()), Default::default());
    let mut rest = text;
    while !rest.is_empty() {
        let piece;
        (piece, rest) = rest.split_at(rest.floor_char_boundary(1024));
        parser.process(piece.into());
        let page = parser.tokenizer.sink.sink.0.borrow();
        limits::NESTING.check(page.tree.nodes().next_back().map_or(0, |newest| newest.ancestors().count()))?;
        let nodes = page.tree.values().len();
        if nodes > FREE_NODES + (text.len() - rest.len()) {
            return Err(unreadable("this page leaves too many elements unclosed; save it again from a browser"));
        }
        // The tree doubles as it grows, and is copied each time.
        memory::check(3 * nodes as u64 * size_of::<scraper::Node>() as u64, "save the table as CSV")?;
    }
    Ok(parser.finish())
}

fn tables_in(element: ElementRef<'_>) -> impl Iterator<Item = ElementRef<'_>> {
    element.descendent_elements().filter(|element| element.value().name() == "table")
}

fn children<'a>(parent: ElementRef<'a>, names: &[&str]) -> impl Iterator<Item = ElementRef<'a>> {
    parent.child_elements().filter(|child| names.contains(&child.value().name()))
}

/// In the order shown. Rows that are hidden stay: pages hide them to fold or page a long table.
fn rows_of(table: ElementRef<'_>) -> Vec<ElementRef<'_>> {
    let sections = children(table, &["thead"]).chain(children(table, &["tbody"])).chain(children(table, &["tfoot"]));
    sections.flat_map(|section| children(section, &["tr"])).collect()
}

fn cells_of(row: ElementRef<'_>) -> impl Iterator<Item = ElementRef<'_>> {
    children(row, &["td", "th"]).filter(|&cell| !is_unseen(cell))
}

fn lay_out(rows: &[ElementRef]) -> Result<Grid> {
    let span = |cell: ElementRef, name| cell.attr(name).and_then(|span| span.trim().parse::<usize>().ok());
    let mut grid = Grid::default();
    // For each column, the cell that covers it and the row at which that cell ends.
    let mut covering: Vec<(Rc<str>, usize)> = Vec::new();
    let mut spanned = 0usize;
    for (index, &row) in rows.iter().enumerate() {
        if index > 0 && row.parent() != rows[index - 1].parent() {
            covering.clear();
        }
        // A heading across the whole table is one value, and not a value of each column.
        let is_banner = cells_of(row).count() == 1 && covering.iter().all(|&(_, end)| end <= index);
        let mut column = 0;
        for cell in cells_of(row) {
            while covering.get(column).is_some_and(|&(_, end)| end > index) {
                column += 1;
            }
            // Browsers cap colspan at 1,000, and read rowspan="0" as "to the end of the section".
            let width = span(cell, "colspan").unwrap_or(1).clamp(1, 1000);
            let width = if is_banner && width >= grid.width() { 1 } else { width };
            let height = span(cell, "rowspan").map_or(1, |height| if height == 0 { usize::MAX } else { height });
            let height = height.min(rows.len() - index);
            spanned = spanned.saturating_add(width.saturating_mul(height) - 1);
            limits::SPANNED_CELLS.check(spanned)?;
            limits::COLUMNS.check(column + width)?;
            covering.resize(covering.len().max(column + width), ("".into(), 0));
            covering[column..column + width].fill((cell_text(cell).into(), index + height));
            column += width;
        }
        let length = covering.iter().rposition(|&(_, end)| end > index).map_or(0, |last| last + 1);
        grid.push(index + 1, covering[..length].iter().map(|(text, end)| if *end > index { &**text } else { "" }))?;
    }
    Ok(grid)
}

fn marked_header(rows: &[ElementRef], grid: &Grid) -> Option<Range<usize>> {
    let is_banner = |row: usize| grid.extent(row) == 0 || (grid.row(row).len() == 1 && grid.width() > 1);
    let is_heading = |row: usize| {
        let section = rows[row].parent().and_then(ElementRef::wrap);
        section.is_some_and(|section| section.value().name() == "thead")
            || cells_of(rows[row]).all(|cell| cell.value().name() == "th" || cell_text(cell).is_empty())
                && grid.filled(row) * 2 > grid.width()
    };
    let start = (0..rows.len()).find(|&row| !is_banner(row))?;
    let end = (start..rows.len()).find(|&row| is_banner(row) || !is_heading(row))?;
    (start < end).then_some(start..end)
}

fn is_unseen(element: ElementRef) -> bool {
    let style = element.attr("style").unwrap_or_default().to_ascii_lowercase().replace(' ', "");
    let hiding_classes = ["sortkey", "sr-only", "visually-hidden", "mw-editsection"];
    ["script", "style", "template", "noscript"].contains(&element.value().name())
        || element.attr("hidden").is_some()
        || ["display:none", "visibility:hidden"].iter().any(|rule| style.contains(rule))
        || element.value().classes().any(|class| hiding_classes.contains(&class))
}

/// A raised link, bracket or dagger. Other raised text is content, as in m<sup>2</sup>.
fn is_footnote_mark(element: ElementRef) -> bool {
    let is_anchor = |element: ElementRef| element.attr("href").is_some_and(|target| target.contains('#'));
    let starts_as_mark = || element.text().collect::<String>().trim_start().starts_with(['[', '*', '†', '‡', '§']);
    match element.value().name() {
        "sup" => {
            element.value().classes().any(|class| class == "reference" || class.contains("footnote"))
                || element.descendent_elements().chain(element.parent().and_then(ElementRef::wrap)).any(is_anchor)
                || starts_as_mark()
        }
        "a" => element.attr("role") == Some("doc-noteref") || (is_anchor(element) && starts_as_mark()),
        _ => false,
    }
}

fn cell_text(cell: ElementRef) -> String {
    let (mut text, mut pictures) = (String::new(), String::new());
    gather_text(cell, &mut text, &mut pictures);
    let shown = if text.trim().is_empty() { pictures } else { text };
    shown.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Recursion is bounded by [`limits::NESTING`].
fn gather_text(parent: ElementRef, text: &mut String, pictures: &mut String) {
    const BLOCKS: [&str; 14] = ["br", "hr", "p", "div", "li", "dd", "dt", "td", "th", "h1", "h2", "h3", "h4", "option"];
    for child in parent.children() {
        if let Some(words) = child.value().as_text() {
            text.push_str(words);
        } else if let Some(element) = ElementRef::wrap(child).filter(|&e| !is_unseen(e) && !is_footnote_mark(e)) {
            let gap = if BLOCKS.contains(&element.value().name()) { " " } else { "" };
            pictures.extend([element.attr("alt").unwrap_or_default(), " "]);
            text.push_str(gap);
            gather_text(element, text, pictures);
            text.push_str(gap);
        }
    }
}

//! What was read from a file, and the guesses behind it, which the user can overrule.

use std::sync::Arc;

use crossmatch::table::ReadOptions;
use leptos::prelude::*;

use super::{LoadedTable, Select, TableSlot};

const ROWS: usize = 4;
const COLUMNS: usize = 40;
const CELL_LETTERS: usize = 120;
const ENCODINGS: [&str; 12] = [
    "UTF-8",
    "UTF-16LE",
    "UTF-16BE",
    "windows-1252",
    "windows-1250",
    "windows-1251",
    "windows-1254",
    "macintosh",
    "GBK",
    "Big5",
    "Shift_JIS",
    "EUC-KR",
];
const SEPARATORS: [(&str, &str); 5] =
    [(",", "Comma"), (";", "Semicolon"), ("tab", "Tab"), ("|", "Bar"), ("none", "None: one column")];

#[component]
pub fn TablePreview(table: Arc<LoadedTable>) -> impl IntoView {
    let shown = |cells: &[String]| -> Vec<String> {
        cells.iter().take(COLUMNS).map(|cell| cell.chars().take(CELL_LETTERS).collect()).collect()
    };
    let row = |cells: &Vec<String>| view! { <tr>{shown(cells).into_iter().map(|cell| view! { <td>{cell}</td> }).collect_view()}</tr> };
    view! {
        <div class="preview scroll" tabindex="0" role="group" aria-label=format!("First rows of {}", table.name)>
            <table>
                <thead><tr>{shown(&table.columns).into_iter().map(|name| view! { <th>{name}</th> }).collect_view()}</tr></thead>
                <tbody>{table.preview.iter().take(ROWS).map(row).collect_view()}</tbody>
            </table>
        </div>
    }
}

#[component]
pub fn ReadingChoices(table: TableSlot) -> impl IntoView {
    let slot = table;
    let choice = move |label,
                       current: Option<String>,
                       mut choices: Vec<(String, String)>,
                       apply: fn(&mut ReadOptions, String)| {
        let current = current?;
        if choices.iter().all(|choice| choice.0 != current) {
            choices.push((current.clone(), current.clone()));
        }
        let reread = move |value| {
            let Some(table) = slot.table.get_untracked() else { return };
            let mut options = table.options.clone();
            apply(&mut options, value);
            slot.open_with((*table.file).clone(), options);
        };
        Some(view! { <Select label choices value=current on_change=reread /> })
    };
    let named = |value: &str| (value.to_owned(), value.to_owned());
    let fields = move || {
        let layout = slot.table.get()?.layout.clone();
        let separators = SEPARATORS.map(|(value, name)| (value.to_owned(), name.to_owned())).to_vec();
        let lines = (0..=20)
            .map(|line| (line.to_string(), if line == 0 { "No header".into() } else { format!("Line {line}") }));
        Some(vec![
            choice(
                "Sheet or table",
                layout.sheet,
                layout.sheets.iter().map(|name| named(name)).collect(),
                |options, sheet| {
                    (options.sheet, options.header_row) = (Some(sheet), None);
                },
            ),
            choice("Encoding", layout.encoding, ENCODINGS.map(named).to_vec(), |options, value| {
                options.encoding = Some(value)
            }),
            choice("Separator", layout.separator, separators, |options, value| options.separator = Some(value)),
            choice("Header", layout.header_row.map(|line| line.to_string()), lines.collect(), |options, line| {
                options.header_row = line.parse().ok();
            }),
        ])
    };
    let has_sheets = Memo::new(move |_| slot.table.read().as_ref().is_some_and(|table| table.layout.sheets.len() > 1));
    let has_choices = move || {
        slot.table.read().as_ref().is_some_and(|table| table.layout.encoding.is_some() || table.layout.sheet.is_some())
    };
    view! {
        <details open=has_sheets hidden=move || !has_choices()>
            <summary>"How it was read"</summary>
            <div class="fields">{fields}</div>
        </details>
    }
}

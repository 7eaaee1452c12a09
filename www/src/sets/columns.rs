//! The table, with each column's class in its header, and a panel to look into one column.

use std::sync::Arc;

use crossmatch::sets::{ClassCorrection, ClassKind, ColumnClass};
use leptos::prelude::*;

use super::onward::{Exports, NextJobs};
use super::state::{Classified, GrowingSet, Sets};
use super::{class_label, clipped};
use crate::components::{LoadedTable, Notes, Select};
use crate::route::Route;
use crate::{api, format};

const MOST_COLUMNS: usize = 300;
const MOST_CELLS: usize = 2400;
/// Longer tables are expanded from their first rows, since unpacking all of them would hold up the page.
const MOST_ROWS_EXPANDED: usize = 5000;

#[component]
pub fn Columns(sets: Sets) -> impl IntoView {
    let picked = RwSignal::new(None::<usize>);
    let selected = Memo::new(move |_| {
        let classified = sets.classified.get()?;
        picked
            .get()
            .filter(|&index| index < classified.result.columns.len())
            .or(classified.result.key_column)
            .or(Some(0))
    });
    let has_result = Memo::new(move |_| selected.get().is_some());
    // Only the contents are drawn again after a correction, so that the scroll position and the focus stay.
    let shown = move |draw: fn(Arc<Classified>) -> AnyView| move || sets.classified.get().map(draw);
    move || {
        has_result.get().then(|| view! {
            <section class="card" part="card" aria-label="Column classes">
                <div class="row apart">{shown(summary)}{sets.place.is_page.then(|| view! { <NextJobs sets /> })}</div>
                <div class="classified scroll" tabindex="0" role="group" aria-label="The table with its classes">
                    <table part="table">
                        <thead><tr>{move || sets.classified.get().map(|classified| headers(&classified, selected, picked))}</tr></thead>
                        <tbody>{shown(rows)}</tbody>
                    </table>
                </div>
                {sets.place.has_controls().then(|| view! { <Details sets selected /> <Exports sets /> })}
                <Notes notes=Signal::derive(move || sets.classified.get().map(|classified| notes(&classified)).unwrap_or_default()) />
            </section>
        })
    }
}

fn summary(classified: Arc<Classified>) -> AnyView {
    let text = match &classified.result.class {
        Some(class) => format!("Each row is about: {}", class_label(class)),
        None => "What each column holds".to_owned(),
    };
    view! { <h2 part="heading">{text}</h2> }.into_any()
}

fn shown_rows(table: &LoadedTable) -> usize {
    (MOST_CELLS / table.columns.len().clamp(1, MOST_COLUMNS)).min(table.preview.len())
}

fn notes(Classified { table, result, .. }: &Classified) -> Vec<String> {
    let (rows, columns) = (shown_rows(table), table.columns.len().min(MOST_COLUMNS));
    let is_cut = rows < table.row_count || columns < table.columns.len();
    let cut = format!(
        "Showing {} and {}. Downloads cover the whole table.",
        format::counted(rows, "row"),
        format::counted(columns, "column")
    );
    is_cut.then_some(cut).into_iter().chain(result.notes.iter().cloned()).collect()
}

fn verdict(column: &ColumnClass) -> (String, &'static str) {
    match (&column.class, column.kind) {
        (Some(class), ClassKind::Own) => (class.clone(), "badge good"),
        (Some(class), ClassKind::Entity) => (class_label(class), "badge accent"),
        (Some(class), _) => (class_label(class), "badge"),
        (None, ClassKind::Empty) => ("Empty".into(), "badge"),
        (None, _) => ("Unknown".into(), "badge caution"),
    }
}

/// A column's name, its class, and the classes that came close.
#[component]
fn Verdict(column: ColumnClass, is_key: bool) -> impl IntoView {
    let (class, look) = verdict(&column);
    let confidence =
        if column.corrected { "set by you".to_owned() } else { format::percent(column.probability.min(0.99)) };
    let others = column.runners_up.iter().filter(|guess| guess.probability >= 0.01 && !column.corrected).take(2);
    let others = others.map(|guess| view! { <span class="hint">{format!("or {} {}", class_label(&guess.class), format::percent(guess.probability))}</span> });
    view! {
        <span class="column-verdict">
            <span class="name">
                {clipped(&column.name)}
                {is_key.then(|| view! { " " <span class="key" title="This column says what each row is about">"Key"</span> })}
            </span>
            <span><span class=look>{class}</span>" "{(column.class.is_some() || column.corrected).then_some(confidence)}</span>
            {others.collect_view()}
        </span>
    }
}

fn headers(classified: &Classified, selected: Memo<Option<usize>>, picked: RwSignal<Option<usize>>) -> AnyView {
    let header = |column: &ColumnClass| {
        let index = column.index;
        view! {
            <th scope="col">
                <button type="button" aria-pressed=move || (selected.get() == Some(index)).to_string() on:click=move |_| picked.set(Some(index))>
                    <Verdict column=column.clone() is_key=classified.result.key_column == Some(index) />
                </button>
            </th>
        }
    };
    classified.result.columns.iter().take(MOST_COLUMNS).map(header).collect_view().into_any()
}

fn rows(classified: Arc<Classified>) -> AnyView {
    let row = |(number, cells): (usize, &Vec<String>)| {
        let cell = |(text, column): (&String, &ColumnClass)| {
            let is_misfit = column.misfits.binary_search(&number).is_ok();
            let flag = is_misfit.then(|| view! { <span class="flag" role="img" aria-label="Does not fit:">"!"</span> });
            view! { <td class:misfit=is_misfit>{flag}{clipped(text)}</td> }
        };
        view! { <tr>{cells.iter().zip(&classified.result.columns).take(MOST_COLUMNS).map(cell).collect_view()}</tr> }
    };
    (1..).zip(&classified.table.preview).take(shown_rows(&classified.table)).map(row).collect_view().into_any()
}

fn misfit_summary(table: &LoadedTable, column: &ColumnClass) -> String {
    let place = |&row: &usize| match table.preview.get(row - 1) {
        Some(cells) => format!("“{}” (row {row})", clipped(&cells[column.index])),
        None => format!("row {row}"),
    };
    let first: Vec<String> = column.misfits.iter().take(6).map(place).collect();
    match column.misfits.len() {
        0 => "No cell looks out of place.".into(),
        count => format!(
            "{} may not fit: {}{}",
            format::counted(count, "cell"),
            first.join(", "),
            if count > 6 { ", …" } else { "." }
        ),
    }
}

#[component]
fn Details(sets: Sets, selected: Memo<Option<usize>>) -> impl IntoView {
    let route: Route = expect_context();
    let current = move || {
        let classified = sets.classified.get()?;
        let column = classified.result.columns.get(selected.get()?)?.clone();
        Some((classified, column))
    };
    // A class's value starts with "=", so that no name can be mistaken for the other two choices.
    let choices = Signal::derive(move || {
        let Some((classified, column)) = current() else { return Vec::new() };
        let found =
            if column.corrected { "Undo my correction".into() } else { format!("{} (as found)", verdict(&column).0) };
        let classes = classified.class_names.iter().map(|class| (format!("={class}"), class_label(class)));
        [("found".into(), found), ("none".into(), "Unknown".into())].into_iter().chain(classes).collect()
    });
    let value = Signal::derive(move || match current().filter(|(_, column)| column.corrected) {
        Some((_, column)) => column.class.map_or("none".into(), |class| format!("={class}")),
        None => "found".to_owned(),
    });
    let correct = move |choice: String| {
        let Some((classified, ColumnClass { index, .. })) = current() else { return };
        let class = choice.strip_prefix('=').map(str::to_owned);
        sets.correct(&classified.table, index, (choice != "found").then_some(ClassCorrection { index, class }));
    };
    let expand = move |_| {
        let Some((classified, column)) = current() else { return };
        let table = &classified.table;
        let rows = js_sys::Array::from(&api::get(
            &table.js,
            if table.row_count <= MOST_ROWS_EXPANDED { "rows" } else { "preview" },
        ));
        let cells = rows.iter().filter_map(|row| api::get(&row, &column.index.to_string()).as_string());
        let mut seen = std::collections::HashSet::new();
        let seeds = cells.filter(|cell| !cell.trim().is_empty() && seen.insert(cell.clone())).collect();
        sets.growing.set(GrowingSet { seeds, ..GrowingSet::default() });
        route.select(super::VIEW, &[("tab", Some("expand"))]);
    };
    view! {
        <div class="column-details" role="group" aria-label="The selected column">
            <div>
                <h3>{move || current().map(|(_, column)| clipped(&column.name))}</h3>
                <p class="hint">{move || current().map(|(classified, column)| misfit_summary(&classified.table, &column))}</p>
            </div>
            <Select label="Class" choices value on_change=correct />
            <button type="button" hidden=!sets.place.is_page on:click=expand>"Find more like these"</button>
        </div>
    }
}

/// For a table that is on a widget's host page: the classes go into its header, and are listed here.
#[component]
pub fn Annotations(sets: Sets) -> impl IntoView {
    Effect::new(move || {
        let Some(classified) = sets.classified.get() else { return };
        let labels: Vec<_> = classified.result.columns.iter().map(|column| verdict(column).0).collect();
        sets.place.tell("annotate", &api::to_js(&(labels, classified.table.layout.header_row)));
    });
    let card = |classified: Arc<Classified>| {
        let item = |column: &ColumnClass| view! { <li><Verdict column=column.clone() is_key=classified.result.key_column == Some(column.index) /></li> };
        let items = classified.result.columns.iter().take(MOST_COLUMNS).map(item).collect_view();
        view! {
            <section class="card" part="card" aria-label="Column classes">
                {summary(classified.clone())}
                <ul class="column-list" part="list">{items}</ul>
            </section>
        }
    };
    move || sets.classified.get().map(card)
}

//! The linked, unsure and unmatched rows, a page at a time. A pair opens to its explanation.

use std::collections::BTreeMap;

use crossmatch::links::{LinkExplanation, LinkTab, ListedRows, RowNumbers};
use leptos::prelude::*;

use super::VIEW;
use super::explanation::{Explanation, probability};
use super::session::Session;
use crate::api;
use crate::components::Tabs;
use crate::format;
use crate::route::Route;

const PAGE: usize = 12;
/// Each tab with its id, and its name when linking and when de-duplicating.
const TABS: [(LinkTab, &str, [&str; 2]); 4] = [
    (LinkTab::Linked, "linked", ["In both", "Duplicates"]),
    (LinkTab::Unsure, "unsure", ["Unsure", "Unsure"]),
    (LinkTab::UnmatchedLeft, "left", ["Only in", "No duplicate"]),
    (LinkTab::UnmatchedRight, "right", ["Only in", ""]),
];

#[component]
pub fn Rows(session: Session) -> impl IntoView {
    let counts =
        session.part(|summary| [summary.linked, summary.unsure, summary.unmatched_left, summary.unmatched_right]);
    let route: Route = expect_context();
    let (asked, wanted_page) = (route.parameter(VIEW, "rows"), RwSignal::new(0));
    let offered = &TABS[..if session.is_dedupe() { 3 } else { 4 }];
    let tab = Memo::new(move |_| offered.iter().position(|tab| Some(tab.1) == asked.read().as_deref()).unwrap_or(0));
    let last_page = Memo::new(move |_| counts.get()[tab.get()].saturating_sub(1) / PAGE);
    let page = Memo::new(move |_| wanted_page.get().min(last_page.get()));
    let entries = RwSignal::new(Vec::<ListedRows>::new());
    // Replies come in the order of the requests, so the last one shown is the last one asked for.
    Effect::new(move || {
        session.summary.track();
        let arguments = [
            api::to_js(&TABS[tab.get()].0),
            api::to_js(&BTreeMap::from([("offset", page.get() * PAGE), ("limit", PAGE)])),
        ];
        session.place.spawn(async move {
            if let Ok(listed) = session.call("list", &arguments.each_ref()).await.and_then(api::from_js) {
                entries.try_set(listed);
            }
        });
    });

    let tabs = Signal::derive(move || {
        let label = |(index, (tab, count)): (usize, (&(_, &'static str, [&str; 2]), usize))| {
            let name = tab.2[usize::from(session.is_dedupe())];
            let table = index
                .checked_sub(2)
                .filter(|_| !session.is_dedupe())
                .map(|side| format!(" {}", session.table_name(side)));
            (tab.1, format!("{name}{} ({})", table.unwrap_or_default(), format::count(count)))
        };
        offered.iter().zip(counts.get()).enumerate().map(label).collect::<Vec<_>>()
    });
    let select = move |id: &'static str| {
        route.select(VIEW, &[("rows", Some(id))]);
        wanted_page.set(0);
    };
    let entry = move |rows: (Option<u32>, Option<u32>)| {
        let own = Memo::new(move |before: Option<&ListedRows>| {
            let entries = entries.read();
            entries
                .iter()
                .find(|entry| (entry.left_row, entry.right_row) == rows)
                .or(before)
                .cloned()
                .unwrap_or_default()
        });
        match rows {
            (Some(left_row), Some(right_row)) => view! { <Pair session entry=own rows=RowNumbers { left_row, right_row } /> }.into_any(),
            (left_row, right_row) => {
                view! { <li class="lone">{move || cells(left_row.or(right_row), [own.get().left, own.get().right].concat())}</li> }.into_any()
            }
        }
    };
    let keys = move || entries.read().iter().map(|entry| (entry.left_row, entry.right_row)).collect::<Vec<_>>();
    let go_to =
        move |event| wanted_page.set(event_target_value(&event).parse::<usize>().unwrap_or(1).saturating_sub(1));
    view! {
        <section class="card" part="card" aria-label="Rows">
            <Tabs label="Rows to show" tabs current=Signal::derive(move || TABS[tab.get()].1.to_owned()) on_select=select />
            <ul class="link-rows" part="list"><For each=keys key=|&rows| rows children=entry /></ul>
            <Show when=move || counts.get()[tab.get()] == 0><p class="empty">"There are none."</p></Show>
            <Show when=move || last_page.get() != 0>
                <div class="row pager">
                    <button type="button" class="small" disabled=move || page.get() == 0 on:click=move |_| wanted_page.set(page.get() - 1)>"Previous"</button>
                    <input type="number" min="1" max=move || last_page.get() + 1 aria-label="Page" prop:value=move || page.get() + 1 on:change=go_to />
                    <span class="muted">{move || format!("of {}", format::count(last_page.get() + 1))}</span>
                    <button type="button" class="small" disabled=move || page.get() == last_page.get() on:click=move |_| wanted_page.set(page.get() + 1)>"Next"</button>
                </div>
            </Show>
        </section>
    }
}

fn cells(row: Option<u32>, mut cells: Vec<String>) -> impl IntoView {
    cells.retain(|cell| !cell.is_empty());
    let name = if cells.is_empty() { "(blank)".to_owned() } else { cells.remove(0) };
    view! {
        <span class="cells">
            <span dir="auto">{name}</span>
            <span class="hint">{row.map(|row| format!("Row {row}"))}{cells.iter().map(|cell| format!(" · {cell}")).collect::<String>()}</span>
        </span>
    }
}

#[component]
fn Pair(session: Session, entry: Memo<ListedRows>, rows: RowNumbers) -> impl IntoView {
    let (is_open, explanation) = (RwSignal::new(false), RwSignal::new(None::<LinkExplanation>));
    Effect::new(move || {
        if is_open.get() {
            session.summary.track();
            session.place.spawn(async move {
                explanation.try_set(session.call("explain", &[&api::to_js(&rows)]).await.and_then(api::from_js).ok());
            });
        }
    });
    let line = move || {
        let entry = entry.get();
        let verdict = match entry.answer {
            Some(_) => "Confirmed".to_owned(),
            None => probability(entry.probability.unwrap_or_default()),
        };
        view! {
            {cells(entry.left_row, entry.left)}
            {cells(entry.right_row, entry.right)}
            <span class="verdict">
                <span class=if entry.accepted { "badge good" } else { "badge" }>{verdict}</span>
                <span class="hint">{entry.cluster.map(|cluster| format!("Group {cluster}"))}{(!entry.accepted).then_some("Not linked")}</span>
            </span>
        }
    };
    let choice = move |text: &'static str, same: bool| {
        let is_chosen = move || entry.read().answer == Some(same);
        let toggle = move |_| session.answer(rows, (!is_chosen()).then_some(same));
        view! { <button type="button" class="small" aria-pressed=move || is_chosen().to_string() on:click=toggle>{text}</button> }
    };
    view! {
        <li>
            <button type="button" class="link-line" aria-expanded=move || is_open.get().to_string() on:click=move |_| is_open.update(|is_open| *is_open = !*is_open)>
                {line}
            </button>
            <Show when=move || is_open.get()>
                <div class="stack link-detail">
                    {move || explanation.get().map(|explanation| view! { <Explanation explanation is_dedupe=session.is_dedupe() /> })}
                    <div class="row">{choice("Same", true)}{choice("Different", false)}</div>
                </div>
            </Show>
        </li>
    }
}

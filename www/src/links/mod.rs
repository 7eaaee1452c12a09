//! The Links view: two tables in and their links out, or one table and its duplicates.

mod columns;
mod explanation;
mod export;
mod overview;
mod review;
mod rows;
mod session;

use leptos::prelude::*;

use self::session::Session;
use crate::components::{JobStatus, Notes, TableInput, TableSlot, Tabs};
use crate::route::Route;

#[component]
pub fn LinksView() -> impl IntoView {
    let route: Route = expect_context();
    let mode = route.parameter("links", "mode");
    let is_dedupe = Memo::new(move |_| mode.read().as_deref() == Some("dedupe"));
    let [left, right, single] = ["links-left", "links-right", "links-single"].map(TableSlot::new);
    let (linking, deduping) =
        (Session::new(vec![left, right], "links-learned"), Session::new(vec![single], "dedupe-learned"));

    let modes = vec![("link", "Link two tables".to_owned()), ("dedupe", "Find duplicates in one".to_owned())];
    let current = Signal::derive(move || if is_dedupe.get() { "dedupe" } else { "link" }.to_owned());
    let select = move |mode: &'static str| route.select("links", &[("mode", (mode == "dedupe").then_some(mode))]);
    let open_example = move |_| {
        if is_dedupe.get_untracked() {
            single.open_example("examples/airports-merged.csv");
        } else {
            left.open_example("examples/airports-faa.csv");
            right.open_example("examples/airports-openflights.csv");
        }
    };
    let panel = move || {
        let inputs = if is_dedupe.get() {
            view! { <TableInput table=single label="Table" hint="A list that may hold the same thing twice" /> }
                .into_any()
        } else {
            view! {
                <div class="pair">
                    <TableInput table=left label="Left table" hint="Your list: customers, products, papers…" />
                    <TableInput table=right label="Right table" hint="The list to look them up in. Its columns may differ." />
                </div>
            }
            .into_any()
        };
        view! { {inputs} <Outcome session=if is_dedupe.get() { deduping } else { linking } /> }
    };
    view! {
        <div class="intro">
            <h1>"Find the rows that are the same thing"</h1>
            <p>"Misspelt, abbreviated, in other columns or in another order. No rules to write and nothing to label."</p>
        </div>
        <div class="row apart">
            <Tabs label="Task" tabs=modes current on_select=select compact=true />
            <button type="button" on:click=open_example>"Try an example: US airports"</button>
        </div>
        {panel}
    }
}

#[component]
fn Outcome(session: Session) -> impl IntoView {
    let has_result = Memo::new(move |_| session.summary.read().is_some());
    let is_stopped = move || session.is_stopped() && !session.job.is_running();
    view! {
        <export::Learning session />
        <JobStatus job=session.job />
        <Show when=is_stopped>
            <div class="row"><button type="button" class="primary" on:click=move |_| session.start()>"Run again"</button></div>
        </Show>
        <Show when=move || has_result.get()>
            <div class="pair">
                <overview::Overview session />
                <columns::Columns session />
            </div>
            <Notes notes=session.part(|summary| summary.notes.clone()) />
            <review::Review session />
            <rows::Rows session />
            <export::Export session />
        </Show>
    }
}

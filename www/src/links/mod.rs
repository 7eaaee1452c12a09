//! The Links view: two tables in and their links out, or one table and its duplicates.

mod columns;
mod embed;
mod explanation;
mod export;
mod overview;
mod review;
mod rows;
mod session;

use leptos::prelude::*;

use self::session::Session;
use crate::components::{ExampleButton, JobStatus, Notes, TableInput, TableSlot, Tabs};
use crate::handoff::Handoff;
use crate::place::Place;
use crate::route::Route;

pub const VIEW: &str = "links";

#[component]
pub fn LinksView() -> impl IntoView {
    let route: Route = expect_context();
    let mode = route.parameter(VIEW, "mode");
    let is_dedupe = Memo::new(move |_| mode.read().as_deref() == Some("dedupe"));
    let [left, right, single] = ["links-left", "links-right", "links-single"].map(TableSlot::new);
    let (linking, deduping) =
        (Session::new(vec![left, right], "links-learned"), Session::new(vec![single], "dedupe-learned"));

    expect_context::<Handoff>().receive(VIEW, [left, right], || ());
    let shown = move || if is_dedupe.get() { deduping } else { linking };

    let modes = vec![("link", "Link two tables".to_owned()), ("dedupe", "Find duplicates in one".to_owned())];
    let current = Signal::derive(move || if is_dedupe.get() { "dedupe" } else { "link" }.to_owned());
    let select = move |mode: &'static str| route.select(VIEW, &[("mode", (mode == "dedupe").then_some(mode))]);
    let examples = move || match is_dedupe.get() {
        true => vec![(single, "examples/airports-merged.csv")],
        false => vec![(left, "examples/airports-faa.csv"), (right, "examples/airports-openflights.csv")],
    };
    view! {
        <div class="intro">
            <h1>"Find the rows that are the same thing"</h1>
            <p>"Misspelt, abbreviated, in other columns or in another order. No rules to write and nothing to label."</p>
        </div>
        <div class="row apart">
            <Tabs label="Task" tabs=modes current on_select=select compact=true />
            <div class="row">
                {move || view! { <ExampleButton text="Try an example: US airports" files=examples() /> }}
                {move || view! { <embed::EmbedLinks session=shown() /> }}
            </div>
        </div>
        {move || view! { <Inputs session=shown() is_given=[false; 2] /> <Outcome session=shown() /> }}
    }
}

pub fn widget() -> AnyView {
    let place = Place::here();
    let sides =
        if place.input("mode").is_some_and(|mode| mode == "dedupe") { &["left"][..] } else { &["left", "right"] };
    let slots: Vec<_> = sides.iter().map(|&side| TableSlot::new(side)).collect();
    let is_given = [0, 1].map(|side| slots.get(side).is_some_and(|slot| slot.open_input(sides[side])));
    let session = Session::new(slots, "learned");
    session.apply_learned(place.input("learned"));
    view! { <Inputs session is_given /> <Outcome session /> }.into_any()
}

/// A table that a widget's host has given is not asked for.
#[component]
fn Inputs(session: Session, is_given: [bool; 2]) -> impl IntoView {
    const ASKED: [(&str, &str); 3] = [
        ("Left table", "Your list: customers, products, papers…"),
        ("Right table", "The list to look them up in. Its columns may differ."),
        ("Table", "A list that may hold the same thing twice"),
    ];
    let slots = session.slots.get_value();
    let pair = <[TableSlot; 2]>::try_from(slots.clone()).ok().filter(|_| is_given == [false; 2]);
    let input = |(side, table): (usize, TableSlot)| {
        let (label, hint) = ASKED[if session.is_dedupe() { 2 } else { side }];
        if is_given[side] {
            view! { <JobStatus job=table.job /> }.into_any()
        } else {
            view! { <TableInput table label hint pair /> }.into_any()
        }
    };
    view! { <div class="pair">{slots.into_iter().enumerate().map(input).collect_view()}</div> }
}

#[component]
fn Outcome(session: Session) -> impl IntoView {
    let has_result = Memo::new(move |_| session.summary.read().is_some());
    let is_stopped = move || session.is_stopped() && !session.job.is_running();
    let place = session.place;
    view! {
        {place.is_page.then(|| view! { <export::Learning session /> })}
        <JobStatus job=session.job />
        <Show when=is_stopped>
            <div class="row"><button type="button" class="primary" on:click=move |_| session.start()>"Run again"</button></div>
        </Show>
        <Show when=move || has_result.get()>
            <div class="pair">
                <overview::Overview session />
                <div class="column">
                    <export::Export session />
                    {place.has_controls().then(|| view! { <columns::Columns session /> })}
                </div>
            </div>
            <Notes notes=session.part(|summary| summary.notes.clone()) />
            {place.has_controls().then(|| view! { <review::Review session /> })}
            <rows::Rows session />
        </Show>
    }
}

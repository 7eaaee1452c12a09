//! The Sets view: what a table's columns hold, and what follows from that.

mod columns;
mod embed;
mod expand;
mod map;
mod missing;
mod onward;
mod own_classes;
mod state;

use leptos::prelude::*;

use crate::components::{ExampleButton, JobStatus, TableInput, Tabs};
use crate::place::Place;
use crate::route::Route;
use state::Sets;

pub const VIEW: &str = "sets";
const TABS: [(&str, &str); 5] = [
    ("columns", "Columns"),
    ("map", "Map"),
    ("missing", "New names"),
    ("expand", "More of the same"),
    ("classes", "Your classes"),
];
const HINT: &str = "Any table. For one on a web page, select it there, copy it, and paste it here.";
const EXAMPLES: [(&str, &str); 2] = [("Films", "examples/films.csv"), ("Bird strikes", "examples/bird-strikes.csv")];

#[component]
pub fn SetsView() -> impl IntoView {
    let route: Route = expect_context();
    let sets = Sets::new();
    let asked = route.parameter(VIEW, "tab");
    let tab = Memo::new(move |_| TABS.iter().find(|tab| Some(tab.0) == asked.read().as_deref()).unwrap_or(&TABS[0]).0);
    let example = move |(text, path)| view! { <ExampleButton text files=vec![(sets.slot, path)] /> };
    let takes_table = move || !["expand", "classes"].contains(&tab.get());
    // People paste without clicking anywhere first.
    window_event_listener(leptos::ev::paste, move |event| {
        let is_for_us = untrack(|| route.view.get() == VIEW && takes_table()) && !event.default_prevented();
        let is_for_a_field = event_target::<web_sys::Element>(&event).matches("input, textarea") == Ok(true);
        event
            .clipboard_data()
            .filter(|_| is_for_us && !is_for_a_field)
            .iter()
            .for_each(|clipboard| sets.slot.paste(clipboard));
    });
    let panel = move || match tab.get() {
        "map" => view! { <map::ClassMap sets /> }.into_any(),
        "missing" => view! { <missing::MissingNames sets /> }.into_any(),
        "expand" => view! { <expand::Expand sets /> }.into_any(),
        "classes" => view! { <own_classes::OwnClasses sets /> }.into_any(),
        _ => view! { <columns::Columns sets /> }.into_any(),
    };
    view! {
        <div class="row apart">
            <div class="intro">
                <h1>"See what a table holds"</h1>
                <p>"Crossmatch names the kind of thing in each column, points out cells that do not fit, and suggests more of the same."</p>
            </div>
            <embed::EmbedSets sets />
        </div>
        <Tabs
            label="Sets"
            tabs=TABS.map(|(id, label)| (id, label.to_owned())).to_vec()
            current=Signal::derive(move || tab.get().to_owned())
            on_select=move |id| route.select(VIEW, &[("tab", Some(id))])
        />
        <div class="stack" hidden=move || !takes_table()>
            <TableInput table=sets.slot label="Your table" hint=HINT no_preview=true />
            <div class="row"><span class="muted">"Or try an example:"</span>{EXAMPLES.map(example)}</div>
            <JobStatus job=sets.job />
        </div>
        {panel}
    }
}

pub fn widget() -> AnyView {
    let (place, sets) = (Place::here(), Sets::new());
    if let Some(pack) = place.input("pack") {
        sets.pack_job.run("Opening the classes", move |_| sets.use_pack(pack));
    }
    let input = match sets.slot.open_input("src") {
        true => view! { <JobStatus job=sets.slot.job /> }.into_any(),
        false => view! { <TableInput table=sets.slot label="Your table" hint=HINT no_preview=true /> }.into_any(),
    };
    let result = match place.input("for") {
        Some(_) => view! { <columns::Annotations sets /> }.into_any(),
        None => view! { <columns::Columns sets /> }.into_any(),
    };
    view! { {input} <JobStatus job=sets.pack_job /> <JobStatus job=sets.job /> {result} }.into_any()
}

/// A built-in class in plain words: `SoccerClub` is "Soccer club".
fn class_label(class: &str) -> String {
    let is_camel_case = class.chars().all(|letter| letter.is_ascii_alphabetic());
    let mut label = String::new();
    for letter in class.chars() {
        if is_camel_case && letter.is_uppercase() && label.ends_with(char::is_lowercase) {
            label.extend([' ', letter.to_ascii_lowercase()]);
        } else {
            label.push(letter);
        }
    }
    match class {
        "Url" => "Web address".into(),
        "Boolean" => "Yes or no".into(),
        _ => label,
    }
}

/// Long cells are cut, so that one cannot slow the page.
fn clipped(cell: &str) -> String {
    cell.chars().take(120).collect()
}

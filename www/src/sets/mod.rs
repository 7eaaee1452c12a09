//! The Sets view: what a table's columns hold, and what follows from that.

mod columns;
mod expand;
mod map;
mod missing;
mod own_classes;
mod state;

use leptos::prelude::*;

use crate::components::{JobStatus, TableInput, Tabs};
use crate::route::Route;
use state::Sets;

const TABS: [(&str, &str); 5] = [
    ("columns", "Columns"),
    ("map", "Map"),
    ("missing", "New names"),
    ("expand", "More of the same"),
    ("classes", "Your classes"),
];
const EXAMPLES: [(&str, &str); 2] = [("Films", "examples/films.csv"), ("Bird strikes", "examples/bird-strikes.csv")];

#[component]
pub fn SetsView() -> impl IntoView {
    let route: Route = expect_context();
    let sets = Sets::new();
    let asked = route.parameter("sets", "tab");
    let tab = Memo::new(move |_| TABS.iter().find(|tab| Some(tab.0) == asked.read().as_deref()).unwrap_or(&TABS[0]).0);
    let example = move |(name, path)| view! { <button type="button" on:click=move |_| sets.slot.open_example(path)>{name}</button> };
    let panel = move || match tab.get() {
        "map" => view! { <map::ClassMap sets /> }.into_any(),
        "missing" => view! { <missing::MissingNames sets /> }.into_any(),
        "expand" => view! { <expand::Expand sets /> }.into_any(),
        "classes" => view! { <own_classes::OwnClasses sets /> }.into_any(),
        _ => view! { <columns::Columns sets /> }.into_any(),
    };
    view! {
        <div class="intro">
            <h1>"See what a table holds"</h1>
            <p>"Crossmatch names the kind of thing in each column, points out cells that do not fit, and suggests more of the same."</p>
        </div>
        <Tabs
            label="Sets"
            tabs=TABS.map(|(id, label)| (id, label.to_owned())).to_vec()
            current=Signal::derive(move || tab.get().to_owned())
            on_select=move |id| route.select("sets", &[("tab", Some(id))])
        />
        <div class="stack" hidden=move || ["expand", "classes"].contains(&tab.get())>
            <TableInput table=sets.slot label="Your table" hint="Any table: from a spreadsheet, a web page or a file." no_preview=true />
            <div class="row"><span class="muted">"Or try an example:"</span>{EXAMPLES.map(example)}</div>
            <JobStatus job=sets.job />
        </div>
        {panel}
    }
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

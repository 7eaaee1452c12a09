//! Publishing a model: its two files, what they hold, and the snippet that shows them.

use leptos::prelude::*;

use super::selection::{Selection, join_list};
use super::session::Session;
use crate::api;
use crate::charts::Unit;
use crate::components::{Embed, Job, JobStatus, Tabs, widget_snippet};

const KINDS: [(&str, &str); 3] =
    [("radar", "Radar chart"), ("topics", "Table of topics"), ("matches", "Search for matches")];

#[component]
pub fn EmbedTopics(session: Session, selection: Selection) -> impl IntoView {
    let (job, kind, with_text) = (Job::new(), RwSignal::new("radar"), RwSignal::new(false));
    let snippet = Signal::derive(move || {
        let is_radar = kind.get() == "radar";
        let axes = || selection.axis_ids().iter().map(usize::to_string).collect::<Vec<_>>().join(",");
        let attributes = [
            ("src", Some("model.xmatch".to_owned())),
            ("groups", (kind.get() != "matches").then(|| join_list(selection.group_names()))),
            ("axes", is_radar.then(axes)),
            ("measure", (is_radar && selection.unit.get() == Unit::Count).then(|| "count".to_owned())),
        ];
        widget_snippet(kind.get(), &attributes)
    });
    let download = move |part: &'static str, name: &'static str| {
        let save = move |_| {
            let with_text = with_text.get_untracked();
            job.run("Preparing the file", move |run| async move {
                let options = run.options(&());
                api::set(&options, "text", &with_text.into());
                api::save_file(name, &api::get(&session.call("publish", &[&options]).await?, part));
                Ok(())
            });
        };
        view! { <button type="button" disabled=move || job.is_running() on:click=save>"Download " {name}</button> }
    };
    let of_each_document = move || match with_text.get() {
        true => "For each document: its id, group, year, topics and links, and its full title and text.",
        false => {
            "For each document: its id, group, year, topics and 40 weightiest words, but not its title or text. \
             A short document can be largely guessed from its words."
        }
    };
    view! {
        <Embed snippet>
            <Tabs
                compact=true
                label="What to show"
                tabs=KINDS.map(|(id, name)| (id, name.to_owned())).to_vec()
                current=Signal::derive(move || kind.get().to_owned())
                on_select=move |id| kind.set(id)
            />
            <h3>"The files to put beside your page"</h3>
            <p class="hint">"Anyone who can see your page can read them. Download both with the same choice here."</p>
            <label class="row"><input type="checkbox" bind:checked=with_text />"Include the documents' titles and text"</label>
            <ul class="published">
                <li>
                    {download("model", "model.xmatch")}
                    <p>"The topics and their words; the names of the collections; each group's name, facts and yearly totals; and which documents are known to match."</p>
                </li>
                <li>
                    {download("documents", "model.documents.xmatch")}
                    <p>{of_each_document} " It is fetched only for a search or a list of documents."</p>
                </li>
            </ul>
            <JobStatus job />
        </Embed>
    }
}

//! Downloads of the result, and saving and applying what was learned.

use crossmatch::links::LinkExport;
use leptos::prelude::*;
use web_sys::File;

use super::session::Session;
use crate::api;
use crate::components::{FileButton, Job, JobStatus, Select};

#[component]
pub fn Export(session: Session) -> impl IntoView {
    let (job, format) = (Job::new(), RwSignal::new("csv".to_owned()));
    let formats = [("csv", "CSV"), ("xlsx", "Excel"), ("json", "JSON")]
        .map(|(value, text)| (value.to_owned(), text.to_owned()))
        .to_vec();
    let button = move |what: LinkExport, name: &'static str, text: &'static str| {
        let download = move |_| {
            let format = format.get_untracked();
            job.run("Writing the file", move |run| async move {
                let bytes =
                    session.call("export", &[&api::to_js(&what), &format.as_str().into(), &run.options(&())]).await?;
                api::save_file(&format!("{name}.{format}"), &bytes);
                Ok(())
            });
        };
        view! { <button type="button" class:primary=what == LinkExport::Shared on:click=download>{text}</button> }
    };
    let (buttons, hint) = if session.is_dedupe() {
        let buttons = [
            button(LinkExport::Shared, "duplicates", "Download the duplicates"),
            button(LinkExport::Joined, "grouped", "Download the table with groups"),
            button(LinkExport::Links, "groups", "Download the groups"),
        ];
        (buttons, "Rows that are the same thing share a number in the column \"cluster\".")
    } else {
        let buttons = [
            button(LinkExport::Shared, "in-both", "Download the rows in both"),
            button(LinkExport::Joined, "joined", "Download the joined table"),
            button(LinkExport::Links, "links", "Download the links"),
        ];
        (buttons, "The joined table also keeps the rows that have no partner. The links are row numbers and ids alone.")
    };
    view! {
        <section class="card" part="card" aria-label="Download">
            <h2 part="heading">"Download"</h2>
            <div class="row link-export">
                <Select label="Format" choices=formats value=format on_change=move |chosen: String| format.set(chosen) />
                {buttons}
            </div>
            <p class="hint">{hint}</p>
            <details hidden=!session.place.has_controls()>
                <summary>"Use this again next month"</summary>
                <div class="stack">
                    <div class="row">
                        <button type="button" on:click=move |_| session.download_learned(job)>"Save what was learned"</button>
                        <FileButton text="Apply saved learning" on_file=move |file: File| session.apply_learned(Some(file.into())) />
                    </div>
                    <p class="hint">"The file holds the compared columns, the settings and what your answers taught. It holds none of your cells."</p>
                </div>
            </details>
            <JobStatus job />
        </section>
    }
}

/// Says which saved learning is being applied. It shows without a result too, since it may be why there is none.
#[component]
pub fn Learning(session: Session) -> impl IntoView {
    let banner = move |name: String| {
        view! {
            <p class="row">
                <span class="badge accent">{format!("Applying {name}")}</span>
                <button type="button" class="quiet small" on:click=move |_| session.apply_learned(None)>"Stop applying it"</button>
            </p>
        }
    };
    move || session.learned.read().as_ref().and_then(|file| api::get(file, "name").as_string()).map(banner)
}

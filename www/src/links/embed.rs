//! The snippet that lets a site's visitors link their own files.

use leptos::prelude::*;

use super::session::Session;
use crate::components::{Embed, Job, JobStatus, widget_snippet};

#[component]
pub fn EmbedLinks(session: Session) -> impl IntoView {
    let (job, with_learning) = (Job::new(), RwSignal::new(false));
    let has_result = Memo::new(move |_| session.summary.read().is_some());
    let is_applied = move || with_learning.get() && has_result.get();
    let snippet = Signal::derive(move || {
        let attributes = [
            ("mode", session.is_dedupe().then(|| "dedupe".to_owned())),
            ("learned", is_applied().then(|| "learned.xmatch".to_owned())),
            ("controls", Some(String::new())),
        ];
        widget_snippet("link", &attributes)
    });
    view! {
        <Embed snippet>
            <p>"Your visitors bring their own files, which stay in their browser. To supply a table yourself, add " <code>"left=\"list.csv\""</code> " or " <code>"right=\"list.csv\""</code> ". Your tables here are not included."</p>
            <label class="row" hidden=move || !has_result.get()>
                <input type="checkbox" bind:checked=with_learning />"Apply what was learned here, for files with the same columns"
            </label>
            <ul class="published" hidden=move || !is_applied()>
                <li>
                    <button type="button" on:click=move |_| session.download_learned(job)>"Download learned.xmatch"</button>
                    <p>"The names of the compared columns, the settings and what your answers taught. It holds no cell, but a hash of each row that you answered, against which a guess of the whole row can be checked."</p>
                </li>
            </ul>
            <JobStatus job />
        </Embed>
    }
}

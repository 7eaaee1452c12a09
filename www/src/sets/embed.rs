//! The snippet that labels the columns of a table on another site.

use leptos::prelude::*;

use super::state::Sets;
use crate::components::{Embed, JobStatus, widget_snippet};

#[component]
pub fn EmbedSets(sets: Sets) -> impl IntoView {
    let with_pack = RwSignal::new(false);
    let is_applied = move || with_pack.get() && sets.has_own_classes();
    let snippet = Signal::derive(move || {
        let pack = is_applied().then(|| "my-classes.xmatch".to_owned());
        widget_snippet("columns", &[("for", Some("my-table".to_owned())), ("pack", pack)])
    });
    view! {
        <Embed snippet>
            <p>"It labels the columns of the table on your page that has " <code>"id=\"my-table\""</code> ". Without " <code>"for"</code> ", your visitors bring their own table, which stays in their browser. Your table here is not included."</p>
            <label class="row" hidden=move || !sets.has_own_classes()><input type="checkbox" bind:checked=with_pack />"Include the classes that you taught"</label>
            <ul class="published" hidden=move || !is_applied()>
                <li>
                    <button type="button" on:click=move |_| sets.download_pack()>"Download my-classes.xmatch"</button>
                    <p>"The name of each class, and every example that you gave for it."</p>
                </li>
            </ul>
            <JobStatus job=sets.pack_job />
        </Embed>
    }
}

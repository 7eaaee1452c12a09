//! Everything that is shown about one model.

use leptos::prelude::*;

use super::competitors::{Competitors, GroupPicker};
use super::embed::EmbedTopics;
use super::explorer::Explorer;
use super::facts::GroupFacts;
use super::selection::Selection;
use super::session::{Session, Sessions, Source};
use super::timeline::Timeline;
use super::topic_documents::TopicDocuments;
use super::topic_table::TopicTable;
use crate::components::{Job, JobStatus, Notes};
use crate::{api, format};

#[component]
pub fn Analysis(session: Session, sessions: Sessions) -> impl IntoView {
    let selection = Selection::new(session);
    let saving = Job::new();
    let save = move |_| {
        saving.run("Saving the model", move |run| async move {
            api::save_file("topics.xmatch", &session.call("save", &[&run.options(&())]).await?);
            Ok(())
        });
    };
    let contents = move || {
        let overview = session.overview.read();
        let collections = overview
            .collections
            .iter()
            .map(|side| format!("{}: {}", side.name, format::counted(side.documents, "document")));
        let learned = [
            format::counted(overview.topics.len(), "topic"),
            format!("known matches: {}", format::count(overview.known_count)),
        ];
        collections.chain(learned).collect::<Vec<_>>().join(" · ")
    };
    let reset = move || {
        (session.source != Source::Own && session.is_changed.get())
            .then(|| view! { <button class="quiet" on:click=move |_| sessions.reset(session.source)>"Undo my changes"</button> })
    };
    let notes =
        Signal::derive(
            move || if session.source == Source::Own { session.overview.read().notes.clone() } else { Vec::new() },
        );
    view! {
        <Notes notes />
        <GroupPicker session selection />
        <div class="competitors">
            <Competitors session selection><EmbedTopics session selection /></Competitors>
            <GroupFacts session selection />
        </div>
        <TopicDocuments session selection />
        <Explorer session />
        <TopicTable session selection />
        <Timeline selection />
        <div class="row apart">
            <p class="hint">{contents}</p>
            <div class="row">{reset} <button on:click=save>"Save the model"</button></div>
        </div>
        <JobStatus job=saving />
    }
}

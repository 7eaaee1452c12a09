//! The documents behind a topic, for each group.

use crossmatch::topics::{DocumentFilter, DocumentList};
use leptos::html::Section;
use leptos::prelude::*;

use super::cards::DocumentView;
use super::selection::Selection;
use super::session::Session;
use crate::charts::series_class;
use crate::components::{Job, JobStatus};
use crate::{api, format};

const DOCUMENTS_AT_ONCE: usize = 4;

#[component]
pub fn TopicDocuments(session: Session, selection: Selection) -> impl IntoView {
    let job = Job::new();
    let lists = RwSignal::new(Vec::<(String, DocumentList)>::new());
    let top = RwSignal::new(DOCUMENTS_AT_ONCE);
    let section = NodeRef::<Section>::new();
    Effect::new(move || {
        let (Some(topic), top) = (selection.topic.get(), top.get()) else { return job.cancel() };
        let names = selection.group_names();
        job.run("Finding the documents", move |run| async move {
            let mut found = Vec::new();
            for name in names {
                let filter = DocumentFilter {
                    group: Some(name.clone()),
                    topic: Some(topic),
                    top: Some(top),
                    ..Default::default()
                };
                found.push((name, api::from_js(session.call("documents", &[&run.options(&filter)]).await?)?));
            }
            lists.try_set(found);
            Ok(())
        });
    });
    // The list opens below the chart, often out of sight.
    Effect::watch(
        move || selection.topic.get(),
        move |topic, _, _| {
            lists.write().clear();
            if topic.is_some() && selection.was_topic_picked.try_update_value(std::mem::take) == Some(true) {
                request_animation_frame(move || {
                    section.try_get_untracked().flatten().into_iter().for_each(|section| _ = section.focus())
                });
            }
        },
        false,
    );
    let column = move |(index, (name, list)): (usize, (String, DocumentList))| {
        let items =
            list.documents.into_iter().map(|card| view! { <li><DocumentView card source=session.source /></li> });
        view! {
            <div class="stack">
                <h3><span class=format!("swatch {}", series_class(index))></span>{name} <span class="muted">{format!(" · {}", format::counted(list.total, "document"))}</span></h3>
                <ul class="documents">{items.collect_view()}</ul>
            </div>
        }
    };
    let has_more = move || lists.read().iter().any(|(_, list)| list.total > list.documents.len());
    view! {
        <section class="card topic-documents" part="card" aria-label="Documents of the topic" tabindex="-1" node_ref=section hidden=move || selection.topic.read().is_none()>
            <div class="row apart">
                <h2 part="heading">{move || selection.topic.get().map(|topic| session.overview.read().topics[topic].title.clone())}</h2>
                <button class="quiet" on:click=move |_| selection.show_topic(None)>"Close"</button>
            </div>
            <JobStatus job />
            <div class="pair">{move || lists.get().into_iter().enumerate().map(column).collect_view()}</div>
            <p hidden=move || !has_more()><button on:click=move |_| *top.write() *= 3>"Show more"</button></p>
        </section>
    }
}

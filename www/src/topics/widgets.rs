//! The parts of the view that are widgets too.

use leptos::prelude::*;

use super::competitors::{Competitors, GroupPicker};
use super::explorer::Explorer;
use super::selection::Selection;
use super::session::{Session, Source};
use super::topic_documents::TopicDocuments;
use super::topic_table::TopicTable;
use crate::components::JobStatus;
use crate::place::Place;

fn session() -> Session {
    let model = Place::here().input("src").expect("the element mounts nothing without a model");
    Session::new(Source::Own, model, false).expect("the library's own overview fits its own type")
}

fn comparing(main: fn(Session, Selection) -> AnyView) -> AnyView {
    let session = session();
    let selection = Selection::new(session);
    view! {
        {Place::here().has_controls().then(|| view! { <GroupPicker session selection /> })}
        {main(session, selection)}
        <TopicDocuments session selection />
    }
    .into_any()
}

pub fn radar() -> AnyView {
    comparing(|session, selection| view! { <Competitors session selection /> }.into_any())
}

pub fn table() -> AnyView {
    comparing(|session, selection| {
        view! { <JobStatus job=selection.job /> <TopicTable session selection /> }.into_any()
    })
}

pub fn matches() -> AnyView {
    view! { <Explorer session=session() /> }.into_any()
}

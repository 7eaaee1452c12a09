//! The Topics view: groups side by side, their topics, and matches between two collections.

mod analysis;
mod cards;
mod competitors;
mod embed;
mod explorer;
mod facts;
mod fit_form;
mod match_item;
mod selection;
mod session;
mod timeline;
mod topic_documents;
mod topic_table;
pub mod widgets;

use leptos::prelude::*;

use self::analysis::Analysis;
use self::fit_form::FitForm;
use self::session::{Sessions, Source};
use crate::components::{JobStatus, Tabs};
use crate::route::Route;

pub const VIEW: &str = "topics";

#[component]
pub fn TopicsView() -> impl IntoView {
    let route: Route = expect_context();
    let named = route.parameter(VIEW, "source");
    let source = Memo::new(move |_| {
        Source::ALL.into_iter().find(|source| named.read().as_deref() == Some(source.id())).unwrap_or(Source::Patents)
    });
    let sessions = Sessions::new();
    Effect::new(move || {
        let source = source.get();
        untrack(|| sessions.open(source));
    });
    let session = Memo::new(move |_| sessions.of(source.get()).get());
    let has_seen_own = Memo::new(move |seen| seen == Some(&true) || source.get() == Source::Own);
    let choose = move |id| {
        let cleared = selection::PARAMETERS.map(|name| (name, None));
        route.select(VIEW, &[&[("source", Some(id))], &cleared[..]].concat());
    };
    let retry = move || {
        let is_stalled = session.read().is_none() && !sessions.job.is_running() && source.get() != Source::Own;
        is_stalled
            .then(|| view! { <p><button on:click=move |_| sessions.open(source.get())>"Load the example"</button></p> })
    };
    view! {
        <div class="row apart">
            <div class="intro">
                <h1>{move || source.get().heading()}</h1>
                <p>{move || source.get().summary()}</p>
            </div>
            <Tabs
                compact=true
                label="Documents"
                tabs=Source::ALL.map(|source| (source.id(), source.name().to_owned())).to_vec()
                current=Signal::derive(move || source.get().id().to_owned())
                on_select=choose
            />
        </div>
        <Show when=move || has_seen_own.get()>
            <div class="stack" hidden=move || source.get() != Source::Own>
                <FitForm sessions />
            </div>
        </Show>
        <JobStatus job=sessions.job />
        {retry}
        {move || session.get().map(|session| view! { <Analysis session sessions /> })}
    }
}

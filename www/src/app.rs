//! The frame around the views: navigation, and what is kept in this browser.

use leptos::prelude::*;

use crate::handoff::Handoff;
use crate::place::Place;
use crate::route::Route;
use crate::store::Store;
use crate::{graphs, links, sets, topics};

struct Section {
    id: &'static str,
    name: &'static str,
    purpose: &'static str,
    view: fn() -> AnyView,
}

const SECTIONS: &[Section] = &[
    Section {
        id: topics::VIEW,
        name: "Topics",
        purpose: "Compare and match documents",
        view: || topics::TopicsView().into_any(),
    },
    Section {
        id: links::VIEW,
        name: "Links",
        purpose: "Find the rows two tables share",
        view: || links::LinksView().into_any(),
    },
    Section { id: sets::VIEW, name: "Sets", purpose: "See what a table holds", view: || sets::SetsView().into_any() },
    Section {
        id: graphs::VIEW,
        name: "Papers",
        purpose: "Link two bibliographies",
        view: || graphs::GraphsView().into_any(),
    },
];

#[component]
pub fn App() -> impl IntoView {
    provide_context(Place::new(None));
    provide_context(Handoff::default());
    let route = Route::follow(SECTIONS.iter().map(|section| section.id).collect());
    let store = Store::new();
    provide_context(route);
    provide_context(store);

    let link = move |section: &'static Section| {
        view! {
            <a href=move || route.href(section.id) aria-current=move || (route.view.get() == section.id).then_some("page")>
                <strong>{section.name}</strong>
                <span>{section.purpose}</span>
            </a>
        }
    };
    // A view is built on its first visit and then only hidden, so that it keeps its state.
    let panel = move |section: &'static Section| {
        view! {
            <div id=format!("view-{}", section.id) class="view" hidden=move || route.view.get() != section.id>
                <Show when=move || route.was_visited(section.id)>{untrack(section.view)}</Show>
            </div>
        }
    };
    Effect::new(move || {
        let section = SECTIONS.iter().find(|section| section.id == route.view.get()).unwrap_or(&SECTIONS[0]);
        document().set_title(&format!("{} · Crossmatch", section.purpose));
    });
    let forget = move |_| {
        if window().confirm_with_message("Remove your files, answers and models from this browser?") == Ok(true) {
            store.forget_all();
        }
    };
    view! {
        <header class="masthead">
            <a class="brand" href="#topics"><img src="icon.svg" alt="" width="28" height="28" />"Crossmatch"</a>
            <nav aria-label="Jobs">{SECTIONS.iter().map(link).collect_view()}</nav>
        </header>
        <main>
            {move || store.problem.get().map(|problem| view! { <p class="error" role="alert">{problem}</p> })}
            {SECTIONS.iter().map(panel).collect_view()}
        </main>
        <footer class="colophon">
            <span>"Nothing is uploaded. Your files and answers are kept in this browser, so a reload loses nothing."</span>
            <button class="quiet" on:click=forget>"Forget my data"</button>
            <a href="gallery.html">"Widgets for your site"</a>
            <a href="NOTICE.txt">"Credits"</a>
        </footer>
    }
}

//! The address after `#`: a view, and that view's selections, as in `#topics?tab=compare`. Never users' own data.
//!
//! A widget keeps its selections in its element's attributes.

use std::collections::BTreeMap;

use leptos::prelude::*;
use web_sys::UrlSearchParams;

use crate::place::Place;

/// Get it with `expect_context` while a component is being set up.
#[derive(Clone, Copy)]
pub struct Route {
    pub view: RwSignal<&'static str>,
    /// The selections of each view that has been visited, so that coming back finds it as it was left.
    queries: RwSignal<BTreeMap<&'static str, String>>,
    place: Place,
}

impl Route {
    /// Follows the address bar. An unknown view is the first of `views`.
    pub fn follow(views: Vec<&'static str>) -> Self {
        let route = Self { view: RwSignal::new(views[0]), queries: RwSignal::default(), place: Place::here() };
        let read = move || {
            let hash = location().hash().unwrap_or_default();
            let address = hash.trim_start_matches('#');
            let (name, query) = address.split_once('?').unwrap_or((address, ""));
            let view = views.iter().copied().find(|&view| view == name).unwrap_or(views[0]);
            route.queries.write().insert(view, query.to_owned());
            route.view.set(view);
        };
        read();
        window_event_listener(leptos::ev::hashchange, move |_| read());
        route
    }

    pub fn of_widget(view: &'static str, query: String) -> Self {
        Self { view: RwSignal::new(view), queries: RwSignal::new([(view, query)].into()), place: Place::here() }
    }

    /// Replaces all of the current view's selections.
    pub fn replace(self, query: String) {
        self.queries.write().insert(self.view.get_untracked(), query);
    }

    /// Changes a view's selections and goes there, as one step of the browser's history.
    pub fn open(self, view: &'static str, changes: &[(&str, Option<&str>)]) {
        self.view.set(view);
        self.select(view, changes);
    }

    pub fn was_visited(self, view: &str) -> bool {
        self.queries.read().contains_key(view)
    }

    pub fn href(self, view: &str) -> String {
        address(view, self.queries.read().get(view).map_or("", String::as_str))
    }

    pub fn parameter(self, view: &'static str, name: &'static str) -> Memo<Option<String>> {
        Memo::new(move |_| parse(self.queries.read().get(view)?).get(name))
    }

    /// Changes a view's selections, as one step of the browser's history. `None` removes one.
    pub fn select(self, view: &'static str, changes: &[(&str, Option<&str>)]) {
        let parameters = parse(self.queries.read_untracked().get(view).map_or("", String::as_str));
        for &(name, value) in changes {
            match value {
                Some(value) => parameters.set(name, value),
                None => parameters.delete(name),
            }
        }
        let query = String::from(parameters.to_string());
        if !self.place.is_page {
            self.place.tell("select", &query.as_str().into());
        } else if self.view.get_untracked() == view {
            location().set_hash(&address(view, &query)).expect("a page may always change its own hash");
        }
        self.queries.write().insert(view, query);
    }
}

fn address(view: &str, query: &str) -> String {
    if query.is_empty() { format!("#{view}") } else { format!("#{view}?{query}") }
}

fn parse(query: &str) -> UrlSearchParams {
    UrlSearchParams::new_with_str(query).expect("any text is a valid query")
}

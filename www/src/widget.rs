//! A view inside a custom element. `www/host/widgets` has the element, which loads the inputs and reports events.

use std::any::Any;

use leptos::prelude::*;
use wasm_bindgen::JsValue;

use crate::place::Place;
use crate::route::Route;
use crate::store::Store;
use crate::{links, sets, topics};

/// Dropping it takes the view down, and ends its work.
pub struct Widget {
    route: Route,
    _view: Box<dyn Any>,
    _owner: Owner,
}

impl Widget {
    /// `element` is the `Bridge` of `www/host/widgets/element.ts`, and `selections` are its attributes as a query.
    pub fn mount(kind: &str, root: web_sys::HtmlElement, element: JsValue, selections: String) -> Self {
        let (view, draw): (_, fn() -> AnyView) = match kind {
            "radar" => (topics::VIEW, topics::widgets::radar),
            "topics" => (topics::VIEW, topics::widgets::table),
            "matches" => (topics::VIEW, topics::widgets::matches),
            "columns" => (sets::VIEW, sets::widget),
            _ => (links::VIEW, links::widget),
        };
        let owner = Owner::new_root(None);
        let (route, mounted) = owner.with(|| {
            provide_context(Place::new(Some(element)));
            provide_context(Store::new());
            let route = Route::of_widget(view, selections);
            provide_context(route);
            (route, leptos::mount::mount_to(root, draw))
        });
        Self { route, _view: Box::new(mounted), _owner: owner }
    }

    pub fn follow(&self, selections: String) {
        self.route.replace(selections);
    }
}

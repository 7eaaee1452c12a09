//! Where a view is shown: in our page, or in a widget on somebody else's.

use std::future::poll_fn;
use std::pin::Pin;
use std::task::Poll;

use leptos::prelude::*;
use leptos::task::spawn_local;
use send_wrapper::SendWrapper;
use wasm_bindgen::JsValue;

use crate::api::{self, Js};

#[derive(Clone, Copy)]
pub struct Place {
    element: StoredValue<Option<Js>>,
    pub is_page: bool,
}

impl Place {
    pub fn new(element: Option<JsValue>) -> Self {
        Self { is_page: element.is_none(), element: StoredValue::new(element.map(SendWrapper::new)) }
    }

    /// Call it while a component is being set up.
    pub fn here() -> Self {
        expect_context()
    }

    /// What a widget was given under this name, if anything.
    pub fn input(self, name: &str) -> Option<JsValue> {
        Some(api::get(&api::get(self.element.read_value().as_ref()?, "inputs"), name)).filter(JsValue::is_truthy)
    }

    /// Whether to show more than the result: pickers and downloads.
    pub fn has_controls(self) -> bool {
        self.is_page || self.input("controls").is_some()
    }

    /// Calls a method of the widget's element. The page has none.
    pub fn tell(self, method: &str, argument: &JsValue) {
        if let Some(element) = self.element.try_get_value().flatten() {
            _ = js_sys::Function::from(api::get(&element, method)).call1(&element, argument);
        }
    }

    /// Runs `task` for as long as this place lasts: after that its signals are gone, and reading one would panic.
    pub fn spawn(self, task: impl Future<Output = ()> + 'static) {
        self.spawn_boxed(Box::pin(task));
    }

    // Boxed so that it is compiled once, not once for each task.
    fn spawn_boxed(self, mut task: Pin<Box<dyn Future<Output = ()>>>) {
        spawn_local(poll_fn(
            move |context| if self.element.is_disposed() { Poll::Ready(()) } else { task.as_mut().poll(context) },
        ));
    }
}

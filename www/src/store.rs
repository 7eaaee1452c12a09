//! The user's work, kept in this browser across a reload. A widget keeps nothing: the storage is its host's.

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;

use crate::api;
use crate::place::Place;

#[wasm_bindgen(module = "host")]
extern "C" {
    #[wasm_bindgen(catch)]
    async fn recall(name: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch)]
    async fn remember(name: &str, value: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = forgetAll, catch)]
    async fn forget_all() -> Result<JsValue, JsValue>;
}

/// Get it with `expect_context` while a component is being set up.
#[derive(Clone, Copy)]
pub struct Store {
    /// Why the last write failed.
    pub problem: RwSignal<Option<&'static str>>,
    is_kept: bool,
}

impl Store {
    pub fn new() -> Self {
        Self { problem: RwSignal::default(), is_kept: Place::here().is_page }
    }

    pub async fn get(self, name: &str) -> Option<JsValue> {
        if !self.is_kept {
            return None;
        }
        recall(name).await.ok().filter(|value| !value.is_undefined())
    }

    /// Stores anything that the browser can clone, files too. `JsValue::UNDEFINED` removes the entry.
    pub fn set(self, name: &str, value: JsValue) {
        if self.is_kept {
            let name = name.to_owned();
            spawn_local(async move { self.report(remember(&name, &value).await) });
        }
    }

    pub fn forget_all(self) {
        spawn_local(async move { self.report(forget_all().await) });
    }

    fn report(self, outcome: Result<JsValue, JsValue>) {
        let Err(thrown) = outcome else { return };
        self.problem.set(Some(if api::get(&thrown, "name") == "QuotaExceededError" {
            "This browser's storage is full, so your latest work will not survive a reload. Download what you need."
        } else {
            "This browser does not let the page store anything, so your work will not survive a reload."
        }));
    }
}

//! The user's work, kept in this browser across a reload.

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;

use crate::api;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    #[wasm_bindgen(catch)]
    async fn recall(name: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch)]
    async fn remember(name: &str, value: &JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = forgetAll, catch)]
    async fn forget_all() -> Result<JsValue, JsValue>;
}

/// Get it with `expect_context` while a component is being set up.
#[derive(Clone, Copy, Default)]
pub struct Store {
    /// Why the last write failed.
    pub problem: RwSignal<Option<&'static str>>,
}

impl Store {
    pub async fn get(self, name: &str) -> Option<JsValue> {
        recall(name).await.ok().filter(|value| !value.is_undefined())
    }

    /// Stores anything that the browser can clone, files too. `JsValue::UNDEFINED` removes the entry.
    pub fn set(self, name: &str, value: JsValue) {
        let name = name.to_owned();
        spawn_local(async move { self.report(remember(&name, &value).await) });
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

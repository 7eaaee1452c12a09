//! The widgets' wasm module.

#![no_main]

use crossmatch_www::Widget;
use wasm_bindgen::prelude::*;

/// Freeing it takes the widget down.
#[wasm_bindgen]
pub struct Mounted(Widget);

#[wasm_bindgen]
impl Mounted {
    #[wasm_bindgen(constructor)]
    pub fn new(kind: &str, root: web_sys::HtmlElement, element: JsValue, selections: String) -> Self {
        Self(Widget::mount(kind, root, element, selections))
    }

    pub fn follow(&self, selections: String) {
        self.0.follow(selections);
    }
}

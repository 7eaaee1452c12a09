//! A button that opens the system's file picker.

use leptos::prelude::*;
use web_sys::{File, HtmlInputElement};

/// `text` is what the button says, and `label` what it is for.
#[component]
pub fn FileButton(
    text: &'static str,
    #[prop(optional, into)] label: Option<String>,
    on_file: impl Fn(File) + 'static,
) -> impl IntoView {
    let chosen = move |event| {
        let input: HtmlInputElement = event_target(&event);
        if let Some(file) = input.files().and_then(|files| files.get(0)) {
            on_file(file);
        }
        // Otherwise choosing the same file again would raise no event.
        input.set_value("");
    };
    view! {
        <label class="button">
            {text}
            <input class="visually-hidden" type="file" aria-label=label on:change=chosen />
        </label>
    }
}

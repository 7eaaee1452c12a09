//! A button that opens the system's file picker.

use leptos::prelude::*;
use web_sys::{File, FileList, HtmlInputElement};

/// `text` is what the button says, and `label` what it is for.
#[component]
pub fn FileButton(
    text: &'static str,
    #[prop(optional, into)] label: Option<String>,
    on_file: impl Fn(File) + 'static,
    /// Lets the user choose several files, and takes them if they do.
    #[prop(optional_no_strip)]
    on_several: Option<Callback<FileList>>,
) -> impl IntoView {
    let chosen = move |event| {
        let input: HtmlInputElement = event_target(&event);
        match (input.files(), on_several) {
            (Some(files), Some(on_several)) if files.length() > 1 => on_several.run(files),
            (files, _) => files.and_then(|files| files.get(0)).into_iter().for_each(&on_file),
        }
        // Otherwise choosing the same file again would raise no event.
        input.set_value("");
    };
    view! {
        <label class="button">
            {text}
            <input class="visually-hidden" type="file" multiple=on_several.is_some() aria-label=label on:change=chosen />
        </label>
    }
}

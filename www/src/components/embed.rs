//! The button and dialog that give the code to show a view on another site.

use leptos::html::Dialog;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use super::{Job, JobStatus};
use crate::api;

#[wasm_bindgen(module = "host")]
extern "C" {
    #[wasm_bindgen(js_name = widgetSnippet)]
    fn snippet_of(kind: &str, attributes: JsValue) -> String;

    /// The full address of a file of the site.
    #[wasm_bindgen(js_name = siteUrl)]
    pub fn site_url(path: &str) -> String;

    #[wasm_bindgen(js_name = copyText, catch)]
    async fn copy_text(text: &str) -> Result<JsValue, JsValue>;
}

/// The HTML that shows a widget. An attribute without a value is left out.
pub fn widget_snippet(kind: &str, attributes: &[(&str, Option<String>)]) -> String {
    snippet_of(kind, api::to_js(attributes))
}

/// `children` say what the snippet shows, and offer the files that it names.
#[component]
pub fn Embed(#[prop(into)] snippet: Signal<String>, children: ChildrenFn) -> impl IntoView {
    let (dialog, job) = (NodeRef::<Dialog>::new(), Job::new());
    let (is_open, copied) = (RwSignal::new(false), RwSignal::new(None));
    Effect::new(move || {
        if let Some(dialog) = dialog.get() {
            if is_open.get() { _ = dialog.show_modal() } else { dialog.close() }
        }
    });
    let copy = move |_| {
        let text = snippet.get_untracked();
        job.run("Copying", move |_| async move {
            copy_text(&text).await?;
            copied.set(Some(text));
            Ok(())
        });
    };
    view! {
        <button type="button" aria-haspopup="dialog" on:click=move |_| is_open.set(true)>"Embed"</button>
        <dialog aria-label="Embed" node_ref=dialog on:close=move |_: web_sys::Event| is_open.set(false)>
            <div class="stack">
                <div class="row apart">
                    <h2>"Show this on your own site"</h2>
                    <button type="button" class="quiet" on:click=move |_| is_open.set(false)>"Close"</button>
                </div>
                <Show when=move || is_open.get()>
                    {children()}
                    <h3>"The code for your page"</h3>
                    <pre class="snippet" tabindex="0" role="group" aria-label="Snippet">{snippet}</pre>
                </Show>
                <div class="row apart">
                    <button type="button" class="primary" on:click=copy>
                        {move || if is_open.get() && copied.get() == Some(snippet.get()) { "Copied" } else { "Copy the code" }}
                    </button>
                    <a href="gallery.html" target="_blank">"See every widget"</a>
                </div>
                <JobStatus job />
            </div>
        </dialog>
    }
}

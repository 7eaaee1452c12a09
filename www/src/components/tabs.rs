//! A row of choices, of which one is current.

use leptos::prelude::*;

/// `tabs` are pairs of an id and its label.
#[component]
pub fn Tabs(
    label: &'static str,
    #[prop(into)] tabs: Signal<Vec<(&'static str, String)>>,
    #[prop(into)] current: Signal<String>,
    #[prop(into)] on_select: Callback<(&'static str,)>,
    /// Draws a small switch in place of a row of tabs.
    #[prop(optional)]
    compact: bool,
) -> impl IntoView {
    // Keyed by id, so that a button keeps the focus when its label changes.
    let ids = move || tabs.read().iter().map(|&(id, _)| id).collect::<Vec<_>>();
    let text = move |id| tabs.read().iter().find(|tab| tab.0 == id).map(|tab| tab.1.clone());
    view! {
        <div class=if compact { "switch" } else { "tabs" } role="group" aria-label=label>
            <For each=ids key=|&id| id let:id>
                <button type="button" aria-pressed=move || (*current.read() == id).to_string() on:click=move |_| on_select.run((id,))>
                    {move || text(id)}
                </button>
            </For>
        </div>
    }
}

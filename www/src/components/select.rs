//! A labelled drop-down list.

use leptos::prelude::*;

/// `choices` are pairs of a value and its text.
#[component]
pub fn Select(
    label: &'static str,
    #[prop(into)] choices: Signal<Vec<(String, String)>>,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_change: Callback<(String,)>,
) -> impl IntoView {
    let option = move |(own, text): (String, String)| {
        let chosen = own.clone();
        view! { <option value=own prop:selected=move || *value.read() == chosen>{text}</option> }
    };
    view! {
        <label class="field">
            <span>{label}</span>
            <select aria-label=label on:change=move |event| on_change.run((event_target_value(&event),))>
                {move || choices.get().into_iter().map(option).collect_view()}
            </select>
        </label>
    }
}

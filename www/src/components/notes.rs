//! Things that the user should know about a result.

use leptos::prelude::*;

#[component]
pub fn Notes(#[prop(into)] notes: Signal<Vec<String>>) -> impl IntoView {
    move || {
        let items: Vec<_> = notes.get().into_iter().map(|note| view! { <li>{note}</li> }).collect();
        (!items.is_empty()).then(|| view! { <ul class="notes" aria-label="Notes">{items}</ul> })
    }
}

//! The Sets view.

use leptos::prelude::*;

#[component]
pub fn SetsView() -> impl IntoView {
    view! { <h1>"Sets"</h1> }
}

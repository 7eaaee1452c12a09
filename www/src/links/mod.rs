//! The Links view.

use leptos::prelude::*;

#[component]
pub fn LinksView() -> impl IntoView {
    view! { <h1>"Links"</h1> }
}

//! The Topics view.

use leptos::prelude::*;

use crate::components::{TableInput, TableSlot};

#[component]
pub fn TopicsView() -> impl IntoView {
    view! { <TableInput table=TableSlot::new("topics-left") label="First collection" hint="One document to a row." /> }
}

//! Fills table slots with files of the site.

use leptos::prelude::*;

use super::TableSlot;

/// `files` are slots, each with a path such as `examples/films.csv`.
#[component]
pub fn ExampleButton(text: &'static str, files: Vec<(TableSlot, &'static str)>) -> impl IntoView {
    let open = move |_| {
        // A pasted table exists nowhere else.
        let is_own = |&(slot, _): &(TableSlot, _)| slot.table.get_untracked().is_some_and(|table| !table.is_example);
        if !files.iter().any(is_own)
            || window().confirm_with_message("Replace your data here with the example?") == Ok(true)
        {
            files.iter().for_each(|&(slot, path)| slot.open_example(path));
        }
    };
    view! { <button type="button" on:click=open>{text}</button> }
}

//! Takes a table from the user, by drop, file picker or paste, and shows what was read.

use crossmatch::table::ReadOptions;
use leptos::prelude::*;
use web_sys::{ClipboardEvent, DragEvent, File, FileList};

use super::table_preview::{ReadingChoices, TablePreview};
use super::{FileButton, JobStatus, Notes, TableSlot};
use crate::format;

/// `children` are shown below the preview once there is a table.
#[component]
pub fn TableInput(
    table: TableSlot,
    label: &'static str,
    /// What to put here, in a few words.
    hint: &'static str,
    /// For a view that shows the rows itself.
    #[prop(optional)]
    no_preview: bool,
    /// Several files at once are plain texts, each a row.
    #[prop(optional)]
    takes_texts: bool,
    /// The two slots that two files at once go to.
    #[prop(optional_no_strip)]
    pair: Option<[TableSlot; 2]>,
    #[prop(optional)] children: Option<ChildrenFn>,
) -> impl IntoView {
    let slot = table;
    let is_dragging = RwSignal::new(false);
    let take_several = move |files: FileList| match pair {
        _ if takes_texts => slot.open_with(js_sys::Array::from(&files).into(), ReadOptions::default()),
        Some(pair) if files.length() == 2 => {
            (0..).map_while(|at| files.get(at)).zip(pair).for_each(|(file, slot)| slot.open(file))
        }
        _ => slot.refuse("That is too many files. Give one here."),
    };
    let on_several = (takes_texts || pair.is_some()).then(|| Callback::new(take_several));
    let on_drag = move |event: DragEvent| {
        event.prevent_default();
        is_dragging.set(true);
    };
    let on_drop = move |event: DragEvent| {
        event.prevent_default();
        is_dragging.set(false);
        let Some(dropped) = event.data_transfer() else { return };
        match dropped.files().filter(|files| files.length() > 0) {
            Some(files) if files.length() > 1 => take_several(files),
            Some(files) => files.get(0).into_iter().for_each(|file| slot.open(file)),
            None => slot.paste(&dropped),
        }
    };
    let on_paste = move |event: ClipboardEvent| {
        let is_for_a_field = event_target::<web_sys::Element>(&event).tag_name() == "INPUT";
        if let Some(clipboard) = event.clipboard_data().filter(|_| !is_for_a_field) {
            event.prevent_default();
            slot.paste(&clipboard);
        }
    };
    let on_typed = move |event| {
        let text = js_sys::Array::of1(&event_target_value(&event).into());
        File::new_with_str_sequence(&text, "Typed text").into_iter().for_each(|file| slot.open(file));
    };
    let picker = move |text| view! { <FileButton text label=format!("{text}: {label}") on_file=move |file| slot.open(file) on_several /> };
    let body = move || {
        match slot.table.get() {
        None => view! {
            <div class="drop">
                <p class="muted">{hint}</p>
                <div class="row">"Drop a file here, or" {picker("Choose a file")}</div>
                <textarea rows="1" placeholder="…or paste a table here" aria-label=format!("Paste: {label}") on:change=on_typed></textarea>
                <p class="hint">"CSV, Excel, JSON or a saved web page"</p>
            </div>
        }
        .into_any(),
        Some(table) => view! {
            <div class="row apart">
                <p>
                    <strong class="file-name">{table.name.clone()}</strong>
                    <span class="muted">
                        {format!(" · {}, {}", format::counted(table.row_count, "row"), format::counted(table.columns.len(), "column"))}
                    </span>
                </p>
                <div class="row">
                    {picker("Replace")}
                    <button type="button" class="quiet" aria-label=format!("Remove: {label}") on:click=move |_| slot.clear()>"Remove"</button>
                </div>
            </div>
            {(!no_preview).then(|| view! { <TablePreview table=table.clone() /> })}
            <Notes notes=table.notes.clone() />
            {children.as_ref().map(|children| untrack(|| children()))}
        }
        .into_any(),
    }
    };
    let has_table = Memo::new(move |_| slot.table.read().is_some());
    view! {
        <section
            class="card table-input" part="card"
            class:dragging=is_dragging
            aria-label=label
            on:dragover=on_drag
            on:dragleave=move |_| is_dragging.set(false)
            on:drop=on_drop
            on:paste=on_paste
        >
            <h2 part="heading">{label}</h2>
            {body}
            {move || has_table.get().then(|| view! { <ReadingChoices table=slot /> })}
            <JobStatus job=slot.job />
        </section>
    }
}

//! Takes a table from the user, by drop, file picker or paste, and shows what was read.

use std::sync::Arc;

use crossmatch::table::{Layout, ReadOptions};
use leptos::prelude::*;
use leptos::task::spawn_local;
use send_wrapper::SendWrapper;
use wasm_bindgen::prelude::*;
use web_sys::{ClipboardEvent, DragEvent, File, FileList};

use super::table_preview::{ReadingChoices, TablePreview};
use super::{FileButton, Job, JobStatus, Notes, Run};
use crate::api::{self, Js};
use crate::format;
use crate::store::Store;

pub struct LoadedTable {
    /// What `readTable` returned, to pass to the library.
    pub js: Js,
    pub name: String,
    pub columns: Vec<String>,
    /// The first hundred rows.
    pub preview: Vec<Vec<String>>,
    pub row_count: usize,
    pub notes: Vec<String>,
    pub layout: Layout,
    pub(super) file: Js,
    pub(super) options: ReadOptions,
}

/// A place for one table. A file that cannot be read leaves the table before it in place.
#[derive(Clone, Copy)]
pub struct TableSlot {
    pub table: RwSignal<Option<Arc<LoadedTable>>>,
    pub job: Job,
    store: Store,
    store_key: &'static str,
}

impl TableSlot {
    /// The file is kept in the browser under `store_key`, and read again after a reload.
    pub fn new(store_key: &'static str) -> Self {
        let slot = Self { table: RwSignal::new(None), job: Job::new(), store: expect_context(), store_key };
        spawn_local(async move {
            let Some(kept) = slot.store.get(store_key).await else { return };
            if slot.table.read_untracked().is_none() && !untrack(|| slot.job.is_running()) {
                slot.open_with(api::get(&kept, "file"), api::field(&kept, "options").unwrap_or_default());
            }
        });
        slot
    }

    pub fn open(self, file: File) {
        self.open_with(file.into(), ReadOptions::default());
    }

    /// Opens a file of the site, such as `examples/airports.csv`.
    pub fn open_example(self, path: &'static str) {
        self.job.run("Loading the example", move |run| async move {
            self.read(api::fetch_file(path, &run.signal).await?, ReadOptions::default(), &run).await
        });
    }

    pub fn clear(self) {
        self.job.cancel();
        self.table.set(None);
        self.store.set(self.store_key, JsValue::UNDEFINED);
    }

    pub(super) fn open_with(self, file: JsValue, options: ReadOptions) {
        self.job.run("Reading the file", move |run| async move { self.read(file, options, &run).await });
    }

    async fn read(self, file: JsValue, options: ReadOptions, run: &Run) -> api::Result<()> {
        let reader = if js_sys::Array::is_array(&file) { "readTexts" } else { "readTable" };
        let js = api::call(reader, &[&file, &run.options(&options)]).await?;
        let kept: JsValue = js_sys::Object::new().into();
        api::set(&kept, "file", &file);
        api::set(&kept, "options", &api::to_js(&options));
        self.table.set(Some(Arc::new(LoadedTable {
            name: api::field(&js, "name")?,
            columns: api::field(&js, "columns")?,
            preview: api::field(&js, "preview")?,
            row_count: api::field(&js, "rowCount")?,
            notes: api::field(&js, "notes")?,
            layout: api::field(&js, "layout")?,
            js: SendWrapper::new(js),
            file: SendWrapper::new(file),
            options,
        })));
        self.store.set(self.store_key, kept);
        Ok(())
    }
}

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
    #[prop(optional)] children: Option<ChildrenFn>,
) -> impl IntoView {
    let slot = table;
    let is_dragging = RwSignal::new(false);
    let on_several = takes_texts.then(|| {
        Callback::new(move |files: FileList| slot.open_with(js_sys::Array::from(&files).into(), ReadOptions::default()))
    });
    let on_drag = move |event: DragEvent| {
        event.prevent_default();
        is_dragging.set(true);
    };
    let on_drop = move |event: DragEvent| {
        event.prevent_default();
        is_dragging.set(false);
        let Some(dropped) = event.data_transfer() else { return };
        match (dropped.files(), on_several) {
            (Some(files), Some(on_several)) if files.length() > 1 => on_several.run(files),
            (files, _) => slot.open(files.and_then(|files| files.get(0)).unwrap_or_else(|| api::pasted_file(&dropped))),
        }
    };
    let on_paste = move |event: ClipboardEvent| {
        let is_for_a_field = event_target::<web_sys::Element>(&event).tag_name() == "INPUT";
        if let Some(clipboard) = event.clipboard_data().filter(|_| !is_for_a_field) {
            event.prevent_default();
            slot.open(api::pasted_file(&clipboard));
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
            class="card table-input"
            class:dragging=is_dragging
            aria-label=label
            on:dragover=on_drag
            on:dragleave=move |_| is_dragging.set(false)
            on:drop=on_drop
            on:paste=on_paste
        >
            <h2>{label}</h2>
            {body}
            {move || has_table.get().then(|| view! { <ReadingChoices table=slot /> })}
            <JobStatus job=slot.job />
        </section>
    }
}

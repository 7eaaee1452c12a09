//! A place for one of the user's tables, which reads it and keeps it across a reload.

use std::sync::Arc;

use crossmatch::table::{Layout, ReadOptions};
use leptos::prelude::*;
use send_wrapper::SendWrapper;
use wasm_bindgen::prelude::*;
use web_sys::{DataTransfer, File};

use super::{Job, Run};
use crate::api::{self, Failure, Js};
use crate::place::Place;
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
    pub(super) is_example: bool,
    pub(super) file: Js,
    pub(super) options: ReadOptions,
}

/// A place for one table. A file that cannot be read leaves the table before it in place.
#[derive(Clone, Copy)]
pub struct TableSlot {
    pub table: RwSignal<Option<Arc<LoadedTable>>>,
    pub job: Job,
    /// Whether storage has been asked for the table from before a reload.
    is_recalled: RwSignal<bool>,
    store: Store,
    store_key: &'static str,
}

impl TableSlot {
    /// The file is kept in the browser under `store_key`, and read again after a reload.
    pub fn new(store_key: &'static str) -> Self {
        let slot = Self {
            table: RwSignal::new(None),
            job: Job::new(),
            is_recalled: RwSignal::new(false),
            store: expect_context(),
            store_key,
        };
        Place::here().spawn(async move {
            let kept = slot.store.get(store_key).await;
            if let Some(kept) = kept.filter(|_| untrack(|| slot.table.read().is_none() && !slot.job.is_running())) {
                let options = api::field(&kept, "options").unwrap_or_default();
                slot.reopen(api::get(&kept, "file"), options, api::get(&kept, "isExample").is_truthy());
            }
            slot.is_recalled.set(true);
        });
        slot
    }

    /// Whether no table is on its way here.
    pub fn is_settled(self) -> bool {
        self.is_recalled.get() && !self.job.is_running()
    }

    /// Opens what a widget was given under this name, and says whether there was anything.
    pub fn open_input(self, name: &str) -> bool {
        let options = api::from_js(Place::here().input("reading").unwrap_or_default()).unwrap_or_default();
        Place::here().input(name).map(|file| self.open_with(file, options)).is_some()
    }

    pub fn paste(self, clipboard: &DataTransfer) {
        let text = clipboard.get_data("text/plain").unwrap_or_default();
        if ["http://", "https://"].iter().any(|scheme| text.starts_with(scheme))
            && !text.trim().contains(char::is_whitespace)
        {
            self.refuse("That is a page's address, and Crossmatch fetches nothing. Open the page, select its table, copy it and paste it here.");
        } else {
            self.open(api::pasted_file(clipboard));
        }
    }

    pub(super) fn refuse(self, message: &'static str) {
        self.job.run("Reading the file", move |_| async move { Err(Failure::new(message)) });
    }

    /// Takes a table that has been read already.
    pub fn adopt(self, table: Arc<LoadedTable>) {
        let kept: JsValue = js_sys::Object::new().into();
        api::set(&kept, "file", &table.file);
        api::set(&kept, "options", &api::to_js(&table.options));
        api::set(&kept, "isExample", &table.is_example.into());
        self.table.set(Some(table));
        self.store.set(self.store_key, kept);
    }

    pub fn open(self, file: File) {
        self.open_with(file.into(), ReadOptions::default());
    }

    /// Opens a file of the site, such as `examples/airports.csv`.
    pub(super) fn open_example(self, path: &'static str) {
        self.job.run("Loading the example", move |run| async move {
            self.read(api::fetch_file(path, &run.signal).await?, ReadOptions::default(), true, &run).await
        });
    }

    pub fn clear(self) {
        self.job.cancel();
        self.table.set(None);
        self.store.set(self.store_key, JsValue::UNDEFINED);
    }

    pub(super) fn open_with(self, file: JsValue, options: ReadOptions) {
        self.reopen(file, options, false);
    }

    fn reopen(self, file: JsValue, options: ReadOptions, is_example: bool) {
        self.job.run("Reading the file", move |run| async move { self.read(file, options, is_example, &run).await });
    }

    async fn read(self, file: JsValue, options: ReadOptions, is_example: bool, run: &Run) -> api::Result<()> {
        let reader = if js_sys::Array::is_array(&file) { "readTexts" } else { "readTable" };
        let js = api::call(reader, &[&file, &run.options(&options)]).await?;
        self.adopt(Arc::new(LoadedTable {
            name: api::field(&js, "name")?,
            columns: api::field(&js, "columns")?,
            preview: api::field(&js, "preview")?,
            row_count: api::field(&js, "rowCount")?,
            notes: api::field(&js, "notes")?,
            layout: api::field(&js, "layout")?,
            js: SendWrapper::new(js),
            file: SendWrapper::new(file),
            options,
            is_example,
        }));
        Ok(())
    }
}

//! What the tabs of the Sets view share, and how it is kept across a reload.

use std::sync::Arc;

use crossmatch::sets::{ClassCorrection, Classification, ClassifyOptions, OwnClassSummary};
use leptos::prelude::*;
use send_wrapper::SendWrapper;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;

use crate::api::{self, Js};
use crate::components::{Figures, Job, LoadedTable, Run, TableSlot, download_table};
use crate::place::Place;
use crate::store::Store;

const PACK_KEY: &str = "sets.pack";

pub struct Classified {
    pub table: Arc<LoadedTable>,
    pub result: Classification,
    /// The result as the library gave it.
    pub js: Js,
    pub class_names: Vec<String>,
}

pub struct OwnPack {
    pub js: Js,
    pub classes: Vec<OwnClassSummary>,
    pub notes: Vec<String>,
}

/// Corrections hold only for the table that they were made on.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
struct Corrections {
    table: (String, Vec<String>, usize),
    list: Vec<ClassCorrection>,
}

fn identity(table: &LoadedTable) -> (String, Vec<String>, usize) {
    (table.name.clone(), table.columns.clone(), table.row_count)
}

/// The set that is being expanded.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct GrowingSet {
    pub seeds: Vec<String>,
    pub accepted: Vec<String>,
    pub rejected: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Sets {
    pub slot: TableSlot,
    pub job: Job,
    pub classified: RwSignal<Option<Arc<Classified>>>,
    pub pack: RwSignal<Option<Arc<OwnPack>>>,
    /// Compiles and opens packs. It outlives its tab, so that leaving the tab loses no class.
    pub pack_job: Job,
    pub only_own: RwSignal<bool>,
    pub growing: RwSignal<GrowingSet>,
    corrections: RwSignal<Corrections>,
    store: Store,
    pub place: Place,
}

/// A signal that starts as it was left, and is stored at each change.
fn kept<T: Clone + Default + PartialEq + Serialize + DeserializeOwned + Send + Sync + 'static>(
    store: Store,
    key: &'static str,
) -> RwSignal<T> {
    let signal = RwSignal::new(T::default());
    Place::here().spawn(async move {
        let found = store.get(key).await.and_then(|found| api::from_js::<T>(found).ok());
        if let Some(found) = found.filter(|_| *signal.read_untracked() == T::default()) {
            signal.set(found);
        }
    });
    Effect::watch(move || signal.get(), move |value, _, _| store.set(key, api::to_js(value)), false);
    signal
}

impl Sets {
    pub fn new() -> Self {
        let store: Store = expect_context();
        let sets = Self {
            slot: TableSlot::new("sets.table"),
            job: Job::new(),
            classified: RwSignal::new(None),
            pack: RwSignal::new(None),
            pack_job: Job::new(),
            only_own: kept(store, "sets.only-own"),
            growing: kept(store, "sets.growing"),
            corrections: kept(store, "sets.corrections"),
            store,
            place: Place::here(),
        };
        Place::here().spawn(async move {
            let Some(bytes) = store.get(PACK_KEY).await else { return };
            sets.pack_job.run("Opening your classes", move |run| async move {
                sets.use_pack(api::call("loadPack", &[&bytes, &run.options(&())]).await?).await
            });
        });
        Effect::new(move || sets.classify());
        sets
    }

    pub fn has_own_classes(self) -> bool {
        self.pack.read().as_ref().is_some_and(|pack| !pack.classes.is_empty())
    }

    pub fn download_pack(self) {
        let Some(pack) = self.pack.get_untracked() else { return };
        self.pack_job.run("Saving", move |_| async move {
            api::save_file("my-classes.xmatch", &api::method(&pack.js, "save", &[]).await?);
            Ok(())
        });
    }

    /// Call it inside an effect to run that again when the user's classes change.
    pub fn track_packs(self) {
        self.pack.track();
        self.only_own.track();
    }

    /// A call's options, with the packs that the user has chosen.
    pub fn options(self, run: &Run, settings: &impl Serialize) -> JsValue {
        let options = run.options(settings);
        if let Some(pack) = self.pack.get_untracked().filter(|pack| !pack.classes.is_empty()) {
            api::set(&options, "pack", &pack.js);
            api::set(&options, "builtIn", &(!self.only_own.get_untracked()).into());
        }
        options
    }

    pub fn settings(self, table: &LoadedTable) -> ClassifyOptions {
        let Corrections { table: corrected, list } = self.corrections.get();
        ClassifyOptions { corrections: if corrected == identity(table) { list } else { Vec::new() }, method: None }
    }

    /// `correction` takes the place of any earlier one for the column; `None` undoes that.
    pub fn correct(self, table: &LoadedTable, index: usize, correction: Option<ClassCorrection>) {
        let mut list = untrack(|| self.settings(table)).corrections;
        list.retain(|earlier| earlier.index != index);
        list.extend(correction);
        self.corrections.set(Corrections { table: identity(table), list });
    }

    fn classify(self) {
        self.track_packs();
        let Some(table) = self.slot.table.get() else {
            self.job.cancel();
            return self.classified.set(None);
        };
        // A widget's first result must be the one with its pack.
        if self.place.input("pack").is_some() && self.pack.read().is_none() {
            return;
        }
        let settings = self.settings(&table);
        self.job.run("Looking at the columns", move |run| async move {
            let js = api::call("classifyColumns", &[&table.js, &self.options(&run, &settings)]).await?;
            let class_names = api::from_js(api::call("classNames", &[&self.options(&run, &())]).await?)?;
            let result = api::from_js(js.clone())?;
            self.place.tell("report", &js);
            self.classified.set(Some(Arc::new(Classified { table, result, js: SendWrapper::new(js), class_names })));
            Ok(())
        });
    }

    pub async fn use_pack(self, js: JsValue) -> api::Result<()> {
        let (classes, notes) = (api::field(&js, "classes")?, api::field(&js, "notes")?);
        self.store.set(PACK_KEY, api::method(&js, "save", &[]).await?);
        let earlier = self.pack.write().replace(Arc::new(OwnPack { js: SendWrapper::new(js), classes, notes }));
        if let Some(earlier) = earlier {
            api::method(&earlier.js, "release", &[]).await?;
        }
        Ok(())
    }
}

/// A table that the page has put together, as the library takes it.
pub fn table_js<const WIDTH: usize>(columns: [&str; WIDTH], rows: impl Iterator<Item = [String; WIDTH]>) -> JsValue {
    api::to_js(&Figures { columns: columns.map(str::to_owned).into(), rows: rows.map(Vec::from).collect() })
}

/// Offers a table as a CSV file.
pub fn download_csv(job: Job, name: String, table: JsValue) {
    job.run("Writing the file", move |run| async move { download_table(&table, &name, "csv", &run).await });
}

/// Names as people type them: one to a line, or on one line between commas.
pub fn typed_names(text: &str) -> Vec<String> {
    let text = text.trim();
    let marks: &[char] = if text.contains('\n') { &['\n'] } else { &[',', ';', '\t'] };
    text.split(marks).map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

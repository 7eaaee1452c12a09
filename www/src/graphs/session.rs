//! Two bibliographies, the user's answers about them, and their links.

use crossmatch::links::graphs::{GraphAnswer, GraphLink, GraphLinkOptions, StageCounts};
use leptos::prelude::*;
use send_wrapper::SendWrapper;
use wasm_bindgen::JsValue;

use crate::api::{self, Js};
use crate::components::{Job, Run, TableSlot, download_table};
use crate::store::Store;

#[derive(Clone, Copy)]
pub struct Session {
    tables: [TableSlot; 2],
    store: Store,
    pub job: Job,
    pub linkage: RwSignal<Option<Js>>,
    pub stages: RwSignal<Vec<StageCounts>>,
    pub notes: RwSignal<Vec<String>>,
    pub answers: RwSignal<Vec<GraphAnswer>>,
    /// The answers that `linkage` was made with.
    applied: RwSignal<Vec<GraphAnswer>>,
    /// Where the answers about these very tables are kept.
    store_key: StoredValue<Option<String>>,
}

impl Session {
    pub fn new(tables: [TableSlot; 2]) -> Self {
        let session = Self {
            tables,
            store: expect_context(),
            job: Job::new(),
            linkage: RwSignal::new(None),
            stages: RwSignal::default(),
            notes: RwSignal::default(),
            answers: RwSignal::default(),
            applied: RwSignal::default(),
            store_key: StoredValue::new(None),
        };
        Effect::new(move || {
            tables.iter().for_each(|slot| slot.table.track());
            session.store_key.set_value(None);
            session.linkage.set(None);
            if session.has_tables() { session.run() } else { session.job.cancel() }
        });
        session
    }

    pub fn has_tables(self) -> bool {
        self.tables.iter().all(|slot| slot.table.read().is_some())
    }

    pub fn has_new_answers(self) -> bool {
        *self.answers.read() != *self.applied.read()
    }

    pub fn run(self) {
        self.job.run("Linking", move |run| async move { self.link(&run).await });
    }

    async fn link(self, run: &Run) -> api::Result<()> {
        let [Some(left), Some(right)] = self.tables.map(|slot| slot.table.get_untracked()) else { return Ok(()) };
        if self.store_key.read_value().is_none() {
            let mut key = "graph-answers".to_owned();
            for table in [&left, &right] {
                key.extend(["-", &api::fingerprint(&table.js, &run.options(&())).await?]);
            }
            self.answers.set(self.store.get(&key).await.and_then(|kept| api::from_js(kept).ok()).unwrap_or_default());
            self.store_key.set_value(Some(key));
        }
        let options = GraphLinkOptions { answers: self.answers.get_untracked(), ..Default::default() };
        let linkage = api::call("openGraphLinkage", &[&left.js, &right.js, &run.options(&options)]).await?;
        let result = api::method(&linkage, "result", &[&run.options(&())]).await?;
        self.stages.set(api::field(&result, "stages")?);
        self.notes.set(api::field(&result, "notes")?);
        self.applied.set(options.answers);
        let replaced = self.linkage.write().replace(SendWrapper::new(linkage));
        match replaced {
            Some(replaced) => api::method(&replaced, "release", &[]).await.map(drop),
            None => Ok(()),
        }
    }

    /// Calls a method of the linkage.
    pub async fn call(self, method: &str, arguments: &[&JsValue]) -> api::Result<JsValue> {
        let linkage =
            self.linkage.get_untracked().ok_or_else(|| api::Failure::new("The bibliographies have changed."))?;
        api::method(&linkage, method, arguments).await
    }

    pub fn answer_to(self, link: &GraphLink) -> Option<bool> {
        let answers = self.answers.read();
        answers
            .iter()
            .rfind(|answer| {
                (answer.kind, &answer.left_id, &answer.right_id) == (link.kind, &link.left_id, &link.right_id)
            })
            .map(|answer| answer.same)
    }

    pub fn answer(self, GraphLink { kind, left_id, right_id, .. }: GraphLink, same: bool) {
        self.change_answers(|answers| answers.push(GraphAnswer { kind, left_id, right_id, same }));
    }

    pub fn change_answers(self, change: impl FnOnce(&mut Vec<GraphAnswer>)) {
        self.answers.update(change);
        self.store_key
            .read_value()
            .iter()
            .for_each(|key| self.store.set(key, api::to_js(&*self.answers.read_untracked())));
    }

    /// Links again first if there are new answers, so that the file always has them.
    pub fn export(self, format: &'static str) {
        let is_behind = untrack(|| self.has_new_answers());
        self.job.run("Saving", move |run| async move {
            if is_behind {
                self.link(&run).await?;
            }
            let links = api::get(&self.call("result", &[&run.options(&())]).await?, "links");
            download_table(&links, "graph-links", format, &run).await
        });
    }
}

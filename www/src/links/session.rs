//! One linking or de-duplication: its open result, and the user's work on it, which is kept across a reload.

use crossmatch::links::{Answer, ColumnPair, LinkDecisions, LinkExplanation, LinkOptions, LinkSummary, RowNumbers};
use leptos::prelude::*;
use leptos::task::spawn_local;
use send_wrapper::SendWrapper;
use wasm_bindgen::prelude::*;

use crate::api::{self, Js};
use crate::components::{Job, TableSlot};
use crate::place::Place;
use crate::route::Route;
use crate::store::Store;

/// What Undo takes back.
#[derive(Clone)]
enum Step {
    Skipped,
    Answered(Vec<Answer>),
}

#[derive(Clone, Copy)]
pub struct Session {
    pub slots: StoredValue<Vec<TableSlot>>,
    pub job: Job,
    pub place: Place,
    /// A widget's attribute.
    given_threshold: Memo<Option<f32>>,
    pub summary: RwSignal<Option<LinkSummary>>,
    /// The columns, settings and answers that the user chose.
    pub work: RwSignal<LinkOptions>,
    pub question: RwSignal<Option<LinkExplanation>>,
    /// The file of saved learning that is being applied.
    pub learned: RwSignal<Option<Js>>,
    /// Whether `summary` and `question` are yet to follow a change of `work`.
    pub is_stale: RwSignal<bool>,
    pub problem: RwSignal<Option<String>>,
    linkage: StoredValue<Option<Js>>,
    skipped: StoredValue<Vec<RowNumbers>>,
    history: RwSignal<Vec<Step>>,
    /// Counts changes, so that a slow reply to an old one is followed by another request.
    revision: StoredValue<u32>,
    is_interrupted: RwSignal<bool>,
    store: Store,
    /// Where `work` is kept. It depends on the tables' content, since answers name rows by number.
    work_key: StoredValue<Option<String>>,
    learned_key: &'static str,
}

impl Session {
    /// Runs by itself whenever every slot has a table.
    pub fn new(slots: Vec<TableSlot>, learned_key: &'static str) -> Self {
        let place = Place::here();
        let threshold = expect_context::<Route>().parameter(super::VIEW, "threshold");
        let session = Self {
            place,
            given_threshold: Memo::new(move |_| threshold.get().filter(|_| !place.is_page)?.parse().ok()),
            slots: StoredValue::new(slots),
            job: Job::new(),
            summary: RwSignal::default(),
            work: RwSignal::default(),
            question: RwSignal::default(),
            learned: RwSignal::default(),
            is_stale: RwSignal::default(),
            problem: RwSignal::default(),
            linkage: StoredValue::default(),
            skipped: StoredValue::default(),
            history: RwSignal::default(),
            revision: StoredValue::default(),
            is_interrupted: RwSignal::default(),
            store: expect_context(),
            work_key: StoredValue::default(),
            learned_key,
        };
        on_cleanup(move || session.replace(None));
        Effect::watch(
            move || session.given_threshold.get(),
            move |&threshold, _, _| session.decide(|decisions| decisions.threshold = threshold),
            false,
        );
        place.spawn(async move {
            if let Some(file) = session.store.get(learned_key).await {
                session.learned.set(Some(SendWrapper::new(file)));
            }
        });
        Effect::new(move || {
            session.slots.read_value().iter().for_each(|slot| slot.table.track());
            session.learned.track();
            untrack(|| {
                session.replace(None);
                session.summary.set(None);
                session.work_key.set_value(None);
                session.skipped.set_value(Vec::new());
                session.history.set(Vec::new());
                session.start();
            });
        });
        session
    }

    pub fn is_dedupe(self) -> bool {
        self.slots.read_value().len() == 1
    }

    /// Whether the last run was cancelled or failed and left nothing to show, or has not ended yet.
    pub fn is_stopped(self) -> bool {
        self.is_interrupted.get() && self.summary.read().is_none()
    }

    /// A part of the summary, which changes only when that part does.
    pub fn part<T: Default + PartialEq + Send + Sync + 'static>(self, part: fn(&LinkSummary) -> T) -> Memo<T> {
        Memo::new(move |_| self.summary.read().as_ref().map(part).unwrap_or_default())
    }

    pub async fn call(self, method: &str, arguments: &[&JsValue]) -> api::Result<JsValue> {
        let linkage = self.linkage.get_value().ok_or_else(|| api::Failure::new("There is no result yet."))?;
        api::method(&linkage, method, arguments).await
    }

    fn replace(self, linkage: Option<JsValue>) {
        if let Some(old) = std::mem::replace(&mut *self.linkage.write_value(), linkage.map(SendWrapper::new)) {
            spawn_local(async move { drop(api::method(&old, "close", &[]).await) });
        }
    }

    pub fn start(self) {
        self.run(None);
    }

    /// Compares the rows again on other columns. `None` goes back to the proposed ones.
    pub fn set_columns(self, columns: Option<Vec<ColumnPair>>) {
        self.run(Some(columns));
    }

    fn run(self, new_columns: Option<Option<Vec<ColumnPair>>>) {
        let table = |slot: &TableSlot| Some(slot.table.get_untracked()?.js.clone().take());
        let tables: Option<js_sys::Array> = self.slots.read_value().iter().map(table).collect();
        self.is_interrupted.set(tables.is_some());
        let Some(tables) = tables else { return self.job.cancel() };
        self.job.run("Starting", move |run| async move {
            if self.work_key.read_value().is_none() {
                let mut key = "links-work".to_owned();
                for table in tables.iter() {
                    key += &api::fingerprint(&table, &run.options(&())).await?;
                }
                let kept = self.store.get(&key).await.and_then(|kept| api::from_js(kept).ok());
                if run.signal.aborted() {
                    return Ok(());
                }
                let decisions = LinkDecisions { threshold: self.given_threshold.get_untracked(), ..Default::default() };
                self.work.set(kept.unwrap_or(LinkOptions { columns: None, decisions }));
                self.work_key.set_value(Some(key));
            }
            let work = self.work.get_untracked();
            let columns = new_columns.unwrap_or(work.columns);
            let options = run.options(&LinkOptions { columns: columns.clone(), decisions: work.decisions });
            self.learned.read_untracked().iter().for_each(|file| api::set(&options, "learned", file));
            self.replace(Some(api::call("openLinkage", &[&tables, &options]).await?));
            self.change(|work| work.columns = columns);
            self.is_interrupted.set(false);
            Ok(())
        });
    }

    /// Changes the work, keeps it, and brings the result up to date.
    fn change(self, change: impl FnOnce(&mut LinkOptions)) {
        self.work.update(change);
        if let Some(key) = self.work_key.get_value() {
            self.store.set(&key, api::to_js(&*self.work.read_untracked()));
        }
        *self.revision.write_value() += 1;
        if self.is_stale.get_untracked() {
            return;
        }
        self.is_stale.set(true);
        self.place.spawn(async move {
            loop {
                let revision = self.revision.get_value();
                let outcome = self.refresh().await;
                if revision == self.revision.get_value() {
                    // Only now, so that a host never gets the result of settings that it has since replaced.
                    outcome.iter().flatten().for_each(|result| self.place.tell("report", result));
                    let is_open = self.linkage.read_value().is_some();
                    let failure = outcome.err().filter(|_| is_open);
                    failure.iter().for_each(|failure| self.place.tell("fail", &api::to_js(failure)));
                    self.problem.set(failure.map(|failure| failure.message));
                    break;
                }
            }
            self.is_stale.set(false);
        });
    }

    /// Gives the result for a widget's host. The page needs none.
    async fn refresh(self) -> api::Result<Option<JsValue>> {
        let decisions = api::to_js(&self.work.read_untracked().decisions);
        let summary = api::from_js(self.call("decide", &[&decisions]).await?)?;
        let skipped = api::to_js(&self.skipped.get_value());
        self.question.set(api::from_js(self.call("nextQuestion", &[&skipped]).await?)?);
        self.summary.set(Some(summary));
        if self.place.is_page {
            return Ok(None);
        }
        self.call(if self.is_dedupe() { "clusters" } else { "links" }, &[]).await.map(Some)
    }

    pub fn decide(self, change: impl FnOnce(&mut LinkDecisions)) {
        self.change(|work| change(&mut work.decisions));
    }

    /// `None` takes an answer back.
    pub fn answer(self, RowNumbers { left_row, right_row }: RowNumbers, same: Option<bool>) {
        self.history.write().push(Step::Answered(self.work.read_untracked().decisions.answers.clone()));
        self.decide(|decisions| {
            decisions.answers.retain(|answer| (answer.left_row, answer.right_row) != (left_row, right_row));
            decisions.answers.extend(same.map(|same| Answer { left_row, right_row, same }));
        });
    }

    pub fn skip(self, rows: RowNumbers) {
        self.history.write().push(Step::Skipped);
        self.skipped.write_value().push(rows);
        self.decide(|_| ());
    }

    pub fn can_undo(self) -> bool {
        !self.history.read().is_empty() || !self.work.read().decisions.answers.is_empty()
    }

    pub fn undo(self) {
        let step = self.history.write().pop();
        self.decide(|decisions| match step {
            Some(Step::Skipped) => drop(self.skipped.write_value().pop()),
            Some(Step::Answered(before)) => decisions.answers = before,
            // The answers from before a reload, latest first.
            None => drop(decisions.answers.pop()),
        });
    }

    pub fn download_learned(self, job: Job) {
        job.run("Saving", move |run| async move {
            api::save_file("learned.xmatch", &self.call("save", &[&run.options(&())]).await?);
            Ok(())
        });
    }

    /// The name of each side's table, cut to fit a label.
    pub fn table_name(self, side: usize) -> String {
        let table = self.slots.read_value().get(side).and_then(|slot| slot.table.get());
        table.map(|table| crate::charts::shortened(&table.name, 28)).unwrap_or_default()
    }

    pub fn apply_learned(self, file: Option<JsValue>) {
        self.store.set(self.learned_key, file.clone().unwrap_or_default());
        self.learned.set(file.map(SendWrapper::new));
    }
}

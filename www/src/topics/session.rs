//! The models that the view can show, and how each is loaded and kept.

use crossmatch::topics::{Side, TopicOverview};
use leptos::prelude::*;
use send_wrapper::SendWrapper;
use wasm_bindgen::JsValue;

use crate::api::{self, Js};
use crate::components::{Job, Run};
use crate::store::Store;

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Patents,
    Vulnerabilities,
    Own,
}

impl Source {
    pub const ALL: [Self; 3] = [Self::Patents, Self::Vulnerabilities, Self::Own];

    pub fn id(self) -> &'static str {
        ["patents", "vulnerabilities", "own"][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Patents", "Vulnerabilities", "Your documents"][self as usize]
    }

    pub fn heading(self) -> &'static str {
        ["Who patents what?", "Which weakness is behind a vulnerability?", "Compare and match your documents"]
            [self as usize]
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Patents => {
                "An example: US patents of 16 companies. It is a software-heavy sample, not their whole portfolios, \
                 and a match is not a finding of infringement."
            }
            Self::Vulnerabilities => {
                "An example, learned in your browser: reported vulnerabilities and the weaknesses of MITRE's CWE™ \
                 list, with half of the matches known."
            }
            Self::Own => "Give two collections to match them, or one with a group column to compare the groups.",
        }
    }

    /// Things to try in the search box.
    pub fn samples(self) -> &'static [&'static str] {
        match self {
            Self::Patents => &[
                "A voice assistant that understands spoken commands",
                "A touch screen that zooms when you pinch",
                "iPhone",
            ],
            Self::Vulnerabilities => &[
                "A long file name overwrites memory and crashes the server",
                "The login form passes quotes on to the database",
            ],
            Self::Own => &[],
        }
    }

    fn store_key(self) -> String {
        format!("topics-{}", self.id())
    }
}

/// One open model.
#[derive(Clone, Copy, PartialEq)]
pub struct Session {
    pub source: Source,
    model: StoredValue<Js>,
    /// Set again after every change to the model.
    pub overview: RwSignal<TopicOverview>,
    /// Whether the model differs from the example as it ships.
    pub is_changed: RwSignal<bool>,
}

impl Session {
    pub fn new(source: Source, model: JsValue, is_changed: bool) -> api::Result<Self> {
        let overview = RwSignal::new(api::field(&model, "overview")?);
        Ok(Self {
            source,
            overview,
            model: StoredValue::new(SendWrapper::new(model)),
            is_changed: RwSignal::new(is_changed),
        })
    }

    /// Calls a method of the model.
    pub async fn call(self, method: &str, arguments: &[&JsValue]) -> api::Result<JsValue> {
        api::method(&self.model.get_value(), method, arguments).await
    }

    /// Calls a method that changes the model, and keeps the result in the browser.
    pub async fn change(self, method: &str, arguments: &[&JsValue], store: Store) -> api::Result<()> {
        self.call(method, arguments).await?;
        self.overview.set(api::field(&self.model.get_value(), "overview")?);
        self.is_changed.set(true);
        self.keep(store).await
    }

    async fn keep(self, store: Store) -> api::Result<()> {
        store.set(&self.source.store_key(), self.call("save", &[]).await?);
        Ok(())
    }

    pub fn collection_name(self, side: Side) -> String {
        let collections = &self.overview.read_untracked().collections;
        collections.get(side as usize).unwrap_or(&collections[0]).name.clone()
    }

    pub fn is_single(self) -> bool {
        self.overview.read_untracked().collections.len() == 1
    }
}

#[derive(Clone, Copy)]
pub struct Sessions {
    open: [RwSignal<Option<Session>>; 3],
    pub job: Job,
    store: Store,
}

impl Sessions {
    pub fn new() -> Self {
        Self { open: Source::ALL.map(|_| RwSignal::new(None)), job: Job::new(), store: expect_context() }
    }

    pub fn of(self, source: Source) -> RwSignal<Option<Session>> {
        self.open[source as usize]
    }

    /// Opens what was kept in the browser, else the example itself.
    pub fn open(self, source: Source) {
        self.job.cancel();
        if self.of(source).read_untracked().is_none() {
            self.job.run("Loading", move |run| async move {
                match self.store.get(&source.store_key()).await {
                    Some(kept) => {
                        self.show(source, api::call("loadTopics", &[&kept, &run.options(&())]).await?, true).map(drop)
                    }
                    None => self.open_example(source, &run).await,
                }
            });
        }
    }

    /// Drops the user's renames and answers.
    pub fn reset(self, source: Source) {
        self.store.set(&source.store_key(), JsValue::UNDEFINED);
        self.job.run("Loading", move |run| async move { self.open_example(source, &run).await });
    }

    /// Shows a model of the user's own, and keeps it in the browser.
    pub async fn adopt(self, model: JsValue) -> api::Result<()> {
        self.show(Source::Own, model, false)?.keep(self.store).await
    }

    async fn open_example(self, source: Source, run: &Run) -> api::Result<()> {
        let table = async |name: &str, file: &str| {
            let options = run.options(&());
            api::set(&options, "name", &name.into());
            api::call("readTable", &[&api::fetch_file(file, &run.signal).await?, &options]).await
        };
        let model = match source {
            Source::Patents => api::call("loadTopics", &[&"models/patents.xmatch".into(), &run.options(&())]).await?,
            Source::Vulnerabilities => {
                let left = table("Vulnerabilities", "examples/vulnerabilities.json").await?;
                let right = table("Weaknesses", "examples/weaknesses.json").await?;
                let options = run.options(&());
                api::set(&options, "known", &table("Known matches", "examples/vulnerability-matches.json").await?);
                api::call("fitTopics", &[&left, &right, &options]).await?
            }
            Source::Own => return Ok(()),
        };
        self.show(source, model, false).map(drop)
    }

    fn show(self, source: Source, model: JsValue, is_changed: bool) -> api::Result<Session> {
        let session = Session::new(source, model, is_changed)?;
        if let Some(replaced) = self.of(source).write().replace(session) {
            leptos::task::spawn_local(async move { _ = replaced.call("release", &[]).await });
        }
        Ok(session)
    }
}

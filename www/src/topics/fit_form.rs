//! Fitting a model to the user's own documents, or opening one that they saved.

use crossmatch::topics::{DocumentColumns, Method, TopicOptions};
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::session::{Sessions, Source};
use crate::api;
use crate::components::{FileButton, Job, JobStatus, Select, TableInput, TableSlot};
use crate::handoff::Handoff;

type Role = (&'static str, fn(&mut DocumentColumns) -> &mut Option<String>);

const ROLES: [Role; 6] = [
    ("Title", |columns| &mut columns.title),
    ("Text", |columns| &mut columns.text),
    ("Group (company, lab…)", |columns| &mut columns.group),
    ("Year", |columns| &mut columns.year),
    ("Id", |columns| &mut columns.id),
    ("Linked ids", |columns| &mut columns.links),
];
const METHODS: [(Method, &str); 3] = [
    (Method::Blend, "Learned blend (best)"),
    (Method::Cst, "Cross-Source Topic model"),
    (Method::CstVem, "The same, by variational EM"),
];

/// A collection, and the roles of its columns.
#[derive(Clone, Copy)]
struct Collection {
    slot: TableSlot,
    /// `None` until the guesses for the current table are in.
    columns: RwSignal<Option<DocumentColumns>>,
}

impl Collection {
    fn new(store_key: &'static str) -> Self {
        let (collection, guessing) =
            (Self { slot: TableSlot::new(store_key), columns: RwSignal::new(None) }, Job::new());
        Effect::new(move || {
            collection.columns.set(None);
            let Some(table) = collection.slot.table.get() else { return guessing.cancel() };
            guessing.run("Guessing", move |run| async move {
                collection.columns.set(Some(api::from_js(
                    api::call("guessDocumentColumns", &[&table.js, &run.options(&())]).await?,
                )?));
                Ok(())
            });
        });
        collection
    }
}

fn table_of(slot: TableSlot) -> JsValue {
    slot.table.get_untracked().map_or(JsValue::UNDEFINED, |table| (*table.js).clone())
}

#[component]
pub fn FitForm(sessions: Sessions) -> impl IntoView {
    let (left, right) = (Collection::new("topics-left"), Collection::new("topics-right"));
    let (known, facts) = (TableSlot::new("topics-known"), TableSlot::new("topics-facts"));
    let (job, options) = (Job::new(), RwSignal::new(TopicOptions::default()));
    let model = sessions.of(Source::Own);
    let is_open = RwSignal::new(true);
    let was_handed_a_table = StoredValue::new(false);
    Effect::new(move || is_open.set(model.read().is_none() || was_handed_a_table.get_value()));
    expect_context::<Handoff>().receive(super::VIEW, [left.slot, right.slot], move || {
        was_handed_a_table.set_value(true);
        is_open.set(true);
    });

    let given = move || {
        [left, right].into_iter().filter(|collection| collection.slot.table.read().is_some()).collect::<Vec<_>>()
    };
    let fit = move |_| {
        was_handed_a_table.set_value(false);
        let given = untrack(given);
        let columns = |at: usize| given.get(at).and_then(|collection| collection.columns.get_untracked());
        let settings = TopicOptions { left_columns: columns(0), right_columns: columns(1), ..options.get_untracked() };
        let [first, second] =
            [0, 1].map(|at| given.get(at).map_or(JsValue::UNDEFINED, |collection| table_of(collection.slot)));
        job.run("Starting", move |run| async move {
            let options = run.options(&settings);
            api::set(&options, "known", &table_of(known));
            api::set(&options, "facts", &table_of(facts));
            sessions.adopt(api::call("fitTopics", &[&first, &second, &options]).await?).await
        });
    };
    let open = move |file: web_sys::File| {
        job.run("Opening the model", move |run| async move {
            sessions.adopt(api::call("loadTopics", &[&file, &run.options(&())]).await?).await
        });
    };
    let has_extras = Memo::new(move |_| known.table.read().is_some() || facts.table.read().is_some());
    view! {
        <div class="stack" hidden=move || !is_open.get()>
            <div class="pair">
                <TableInput table=left.slot label="First collection" hint="A row for each document, such as your products. Or several text files." takes_texts=true>
                    <ColumnChoices collection=left />
                </TableInput>
                <TableInput table=right.slot label="Second collection" hint="Optional: the documents to match them with, such as patents." takes_texts=true>
                    <ColumnChoices collection=right />
                </TableInput>
            </div>
            <details open=has_extras>
                <summary>"Add known matches or facts about the groups"</summary>
                <div class="pair">
                    <TableInput table=known label="Known matches" hint="The columns left_id and right_id. From 20 on, the ranking learns from them." />
                    <TableInput table=facts label="Group facts" hint="A row for each group: its name, and anything to show beside it." />
                </div>
            </details>
            <AdvancedChoices options />
        </div>
        <div class="row">
            <button class="primary" hidden=move || !is_open.get() disabled=move || given().is_empty() on:click=fit>"Find topics and matches"</button>
            <button hidden=is_open on:click=move |_| is_open.set(true)>"Change the documents"</button>
            <FileButton text="Open a saved model" on_file=open />
        </div>
        <JobStatus job />
    }
}

#[component]
fn ColumnChoices(collection: Collection) -> impl IntoView {
    let names = collection.slot.table.get_untracked().map(|table| table.columns.clone()).unwrap_or_default();
    let choices: Vec<_> = std::iter::once((String::new(), "None".to_owned()))
        .chain(names.into_iter().map(|name| (name.clone(), name)))
        .collect();
    let select = move |(label, role): Role| {
        let value = Signal::derive(move || {
            collection.columns.get().and_then(|mut columns| role(&mut columns).take()).unwrap_or_default()
        });
        let choose = move |name: String| {
            collection.columns.update(|columns| *role(columns.get_or_insert_default()) = Some(name))
        };
        view! { <Select label choices=choices.clone() value on_change=choose /> }
    };
    view! {
        <p class="hint">"Check which column holds what. Only a title or a text is needed."</p>
        <div class="fields">{ROLES.map(select)}</div>
    }
}

#[component]
fn AdvancedChoices(options: RwSignal<TopicOptions>) -> impl IntoView {
    let methods: Vec<_> =
        METHODS.iter().enumerate().map(|(index, (_, name))| (index.to_string(), (*name).to_owned())).collect();
    let set_method =
        move |index: String| options.write().method = index.parse().ok().map(|index: usize| METHODS[index].0);
    let set_stop_words = move |event| {
        options.write().stop_words = Some(event_target_value(&event).split([',', ' ']).map(str::to_owned).collect())
    };
    view! {
        <details>
            <summary>"Advanced"</summary>
            <div class="card">
                <div class="fields wide">
                    <label class="field"><span>"Words to ignore"</span><input type="text" placeholder="acme, confidential" on:input=set_stop_words /></label>
                    <label class="field">
                        <span>"Number of topics"</span>
                        <input type="number" min="1" placeholder="Automatic" on:input=move |event| options.write().topics = event_target_value(&event).parse().ok() />
                    </label>
                    <Select label="Ranking method" choices=methods value="0".to_owned() on_change=set_method />
                </div>
                <label class="row">
                    <input type="checkbox" on:change=move |event| options.write().one_to_one = Some(event_target_checked(&event)) />
                    "Each document has at most one match"
                </label>
            </div>
        </details>
    }
}

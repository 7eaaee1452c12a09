//! Topics. A call that changes a model returns the bytes of its new first part.

#![no_main]

use crossmatch::topics::{
    self, CompareOptions, Comparison, DocumentColumns, DocumentFilter, DocumentList, ExplainedMatches, Inferred,
    KnownMatch, MatchOptions, Side, TopicInput, TopicOptions, TopicOverview,
};
use crossmatch_wasm::{PackedInferences, PackedMatches, Result, from_js, progress, table_from_js, to_js};
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct OpenTopics(topics::TopicModel);

#[wasm_bindgen]
impl OpenTopics {
    /// `name` is for messages.
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, bytes: &[u8], documents: Option<Vec<u8>>) -> Result<Self> {
        let open = || {
            let mut model = topics::TopicModel::from_bytes(bytes)?;
            documents.iter().try_for_each(|documents| model.load_documents(documents))?;
            Ok(Self(model))
        };
        Ok(open().map_err(|error: crossmatch::Error| error.in_file(name))?)
    }
}

/// `tables` are the left, right, known and facts tables, each empty if there is none.
fn with_input<T>(tables: &[String], job: impl FnOnce(TopicInput) -> crossmatch::Result<T>) -> Result<T> {
    let read = |(role, json): (&str, &String)| (!json.is_empty()).then(|| table_from_js(role, json)).transpose();
    let tables = ["left", "right", "known", "facts"].into_iter().zip(tables).map(read).collect::<Result<Vec<_>>>()?;
    let table = |at: usize| tables.get(at).and_then(Option::as_ref);
    Ok(job(TopicInput {
        left: table(0).unwrap_or(&Default::default()),
        right: table(1),
        known: table(2),
        facts: table(3),
    })?)
}

#[wasm_bindgen(js_name = fitTopics)]
pub fn fit_topics(tables: Vec<String>, options: Ts<TopicOptions>) -> Result<Vec<u8>> {
    let options = from_js(&options)?;
    Ok(with_input(&tables, |input| topics::TopicModel::fit(input, &options, progress()))?.to_bytes())
}

#[wasm_bindgen(js_name = matchDocuments)]
pub fn match_documents(tables: Vec<String>, options: Ts<TopicOptions>, top: usize) -> Result<Ts<PackedMatches>> {
    let options = from_js(&options)?;
    to_js(&with_input(&tables, |input| topics::match_documents(input, &options, top, progress()))?.into())
}

#[wasm_bindgen(js_name = guessDocumentColumns)]
pub fn guess_document_columns(table: &str) -> Result<Ts<DocumentColumns>> {
    to_js(&DocumentColumns::default().completed(&table_from_js("documents", table)?)?)
}

#[wasm_bindgen(js_name = topicOverview)]
pub fn topic_overview(model: &OpenTopics) -> Result<Ts<TopicOverview>> {
    to_js(&model.0.overview())
}

/// The model's first part, which is all that inferring needs.
#[wasm_bindgen(js_name = topicSummary)]
pub fn topic_summary(model: &OpenTopics) -> Vec<u8> {
    model.0.summary_bytes()
}

#[wasm_bindgen(js_name = inferTopics)]
pub fn infer_topics(model: &OpenTopics, text: &str, side: Ts<Side>) -> Result<Ts<Inferred>> {
    to_js(&model.0.infer(text, from_js(&side)?))
}

#[wasm_bindgen(js_name = inferTable)]
pub fn infer_table(
    model: &OpenTopics,
    table: &str,
    columns: Ts<DocumentColumns>,
    side: Ts<Side>,
) -> Result<Ts<PackedInferences>> {
    to_js(&model.0.infer_table(&table_from_js("documents", table)?, &from_js(&columns)?, from_js(&side)?)?.into())
}

#[wasm_bindgen(js_name = explainMatches)]
pub fn explain_matches(model: &OpenTopics, query: &str, options: Ts<MatchOptions>) -> Result<Ts<ExplainedMatches>> {
    to_js(&model.0.matches(query, &from_js(&options)?)?)
}

#[wasm_bindgen(js_name = matchAll)]
pub fn match_all(model: &OpenTopics, top: usize) -> Result<Ts<PackedMatches>> {
    to_js(&model.0.match_all(top, progress())?.into())
}

#[wasm_bindgen(js_name = compareGroups)]
pub fn compare_groups(model: &OpenTopics, groups: Vec<String>, options: Ts<CompareOptions>) -> Result<Ts<Comparison>> {
    to_js(&model.0.compare(&groups, &from_js(&options)?)?)
}

#[wasm_bindgen(js_name = listDocuments)]
pub fn list_documents(model: &OpenTopics, filter: Ts<DocumentFilter>) -> Result<Ts<DocumentList>> {
    to_js(&model.0.list_documents(&from_js(&filter)?)?)
}

#[wasm_bindgen(js_name = renameTopic)]
pub fn rename_topic(model: &OpenTopics, id: usize, title: &str) -> Result<Vec<u8>> {
    let mut model = model.0.clone();
    model.rename_topic(id, title)?;
    Ok(model.summary_bytes())
}

#[wasm_bindgen(js_name = answerMatches)]
pub fn answer_matches(model: &OpenTopics, answers: Vec<Ts<KnownMatch>>) -> Result<Vec<u8>> {
    let mut model = model.0.clone();
    model.answer(&answers.iter().map(from_js).collect::<Result<Vec<_>>>()?, progress())?;
    Ok(model.summary_bytes())
}

/// Returns the whole model.
#[wasm_bindgen(js_name = attachText)]
pub fn attach_text(model: &OpenTopics, side: Ts<Side>, table: &str) -> Result<Vec<u8>> {
    let mut model = model.0.clone();
    model.attach_text(from_js(&side)?, &table_from_js("documents", table)?)?;
    Ok(model.to_bytes())
}

#[wasm_bindgen(js_name = saveTopics)]
pub fn save_topics(model: &OpenTopics) -> Vec<u8> {
    model.0.to_bytes()
}

/// The model's two parts.
#[wasm_bindgen(js_name = publishTopics)]
pub fn publish_topics(model: &OpenTopics, with_text: bool) -> Result<Vec<js_sys::Uint8Array>> {
    let model = if with_text { model.0.clone() } else { model.0.without_text(progress())? };
    Ok(vec![model.summary_bytes().as_slice().into(), model.document_bytes()?.as_slice().into()])
}

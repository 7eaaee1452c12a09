//! Links.

#![no_main]

use crossmatch::links::{
    self, DedupeResult, Learned, LinkDecisions, LinkExplanation, LinkExport, LinkOptions, LinkResult, LinkSummary,
    LinkTab, ListedRows, RowNumbers, Scorer,
};
use crossmatch_wasm::{Result, all_to_js, from_js, progress, table_from_js, to_js};
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Linkage(links::Linkage);

#[wasm_bindgen]
impl Linkage {
    /// Without `right`, de-duplicates `left`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        left: String,
        right: Option<String>,
        scorer: &[u8],
        options: Ts<LinkOptions>,
        learned: Option<Vec<u8>>,
    ) -> Result<Self> {
        let roles = if right.is_some() { ["left", "right"] } else { ["table"; 2] };
        // Each text is freed as soon as it is read.
        let tables = roles
            .into_iter()
            .zip([Some(left), right].into_iter().flatten())
            .map(|(role, json)| table_from_js(role, &json));
        let tables = tables.collect::<Result<_>>()?;
        let learned = learned.as_deref().map(Learned::from_bytes).transpose()?;
        Ok(Self(links::Linkage::new(tables, &Scorer::from_bytes(scorer)?, from_js(&options)?, learned, progress())?))
    }
}

#[wasm_bindgen(js_name = linkageSummary)]
pub fn summary(linkage: &Linkage) -> Result<Ts<LinkSummary>> {
    to_js(&linkage.0.summary())
}

#[wasm_bindgen(js_name = linkageDecide)]
pub fn decide(linkage: &mut Linkage, decisions: Ts<LinkDecisions>) -> Result<Ts<LinkSummary>> {
    linkage.0.decide(&from_js(&decisions)?)?;
    summary(linkage)
}

#[wasm_bindgen(js_name = linkageLinks)]
pub fn accepted_links(linkage: &Linkage) -> Result<Ts<LinkResult>> {
    to_js(&linkage.0.links())
}

#[wasm_bindgen(js_name = linkageClusters)]
pub fn clusters(linkage: &Linkage) -> Result<Ts<DedupeResult>> {
    to_js(&linkage.0.clusters())
}

#[wasm_bindgen(js_name = linkageList)]
pub fn list(linkage: &Linkage, tab: Ts<LinkTab>, offset: usize, limit: usize) -> Result<Vec<Ts<ListedRows>>> {
    all_to_js(&linkage.0.list(from_js(&tab)?, offset, limit))
}

#[wasm_bindgen(js_name = linkageExplain)]
pub fn explain(linkage: &Linkage, rows: Ts<RowNumbers>) -> Result<Ts<LinkExplanation>> {
    to_js(&linkage.0.explainer().explain(from_js(&rows)?.into())?)
}

#[wasm_bindgen(js_name = linkageQuestion)]
pub fn next_question(linkage: &Linkage, skipped: Vec<Ts<RowNumbers>>) -> Result<Option<Ts<LinkExplanation>>> {
    let skipped = skipped.iter().map(|rows| Ok(from_js(rows)?.into())).collect::<Result<Vec<_>>>()?;
    linkage.0.next_question(&skipped).map(|rows| to_js(&linkage.0.explainer().explain(rows)?)).transpose()
}

/// The table as JSON text, which the writers take.
#[wasm_bindgen(js_name = linkageExport)]
pub fn export(linkage: &Linkage, what: Ts<LinkExport>) -> Result<String> {
    Ok(serde_json::to_string(&linkage.0.export(from_js(&what)?)).expect("cells are strings"))
}

#[wasm_bindgen(js_name = linkageLearned)]
pub fn learned(linkage: &Linkage) -> Vec<u8> {
    linkage.0.learned().to_bytes()
}

#[wasm_bindgen(js_name = tableFingerprint)]
pub fn table_fingerprint(table: &str) -> Result<String> {
    Ok(links::table_fingerprint(&table_from_js("table", table)?))
}

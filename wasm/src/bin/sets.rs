//! Sets. Each call takes the user's pack and the built-in one, either of which may be absent.

#![no_main]

use crossmatch::sets::{
    self, Classification, ClassifyOptions, Completion, ExpandOptions, Expansion, MapPoint, OwnClassSummary, Pack,
    Packs, SetMethod,
};
use crossmatch_wasm::{Result, all_to_js, from_js, progress, table_from_js, to_js};
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct LoadedPack(Option<Pack>);

#[wasm_bindgen]
impl LoadedPack {
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, bytes: Option<Vec<u8>>) -> Result<LoadedPack> {
        Ok(Self(bytes.map(|bytes| Pack::load(name, &bytes)).transpose()?))
    }
}

fn both(own: &LoadedPack, built_in: &LoadedPack) -> Vec<Pack> {
    own.0.iter().chain(&built_in.0).cloned().collect()
}

#[wasm_bindgen(js_name = classifyColumns)]
pub fn classify_columns(
    own: &LoadedPack,
    built_in: &LoadedPack,
    table: &str,
    options: Ts<ClassifyOptions>,
) -> Result<Ts<Classification>> {
    let table = table_from_js("table", table)?;
    to_js(&sets::classify_columns(&table, Packs(&both(own, built_in)), &from_js(&options)?, progress())?)
}

#[wasm_bindgen(js_name = completePack)]
pub fn complete_pack(
    own: &LoadedPack,
    built_in: &LoadedPack,
    table: &str,
    options: Ts<ClassifyOptions>,
) -> Result<Ts<Completion>> {
    let table = table_from_js("table", table)?;
    to_js(&sets::complete_pack(&table, Packs(&both(own, built_in)), &from_js(&options)?, progress())?)
}

#[wasm_bindgen(js_name = mapColumns)]
pub fn map_columns(own: &LoadedPack, built_in: &LoadedPack, table: &str) -> Result<Vec<Ts<MapPoint>>> {
    all_to_js(&sets::map_columns(&table_from_js("table", table)?, Packs(&both(own, built_in)))?)
}

#[wasm_bindgen(js_name = expandSet)]
pub fn expand_set(
    own: &LoadedPack,
    built_in: &LoadedPack,
    names: Vec<String>,
    options: Ts<ExpandOptions>,
) -> Result<Ts<Expansion>> {
    to_js(&sets::expand_set(&names, Packs(&both(own, built_in)), &from_js(&options)?)?)
}

#[wasm_bindgen(js_name = embedSet)]
pub fn embed_set(
    own: &LoadedPack,
    built_in: &LoadedPack,
    names: Vec<String>,
    method: Option<Ts<SetMethod>>,
) -> Result<Vec<f32>> {
    Ok(sets::embed_set(&names, Packs(&both(own, built_in)), method.as_ref().map(from_js).transpose()?)?)
}

#[wasm_bindgen(js_name = classNames)]
pub fn class_names(own: &LoadedPack, built_in: &LoadedPack) -> Vec<String> {
    Packs(&both(own, built_in)).class_names()
}

#[wasm_bindgen(js_name = toCsvw)]
pub fn to_csvw(classification: Ts<Classification>, file_name: &str) -> Result<String> {
    Ok(from_js(&classification)?.to_csvw(file_name))
}

/// Gives the pack's bytes and the notes.
#[wasm_bindgen(js_name = compilePack, unchecked_return_type = "[Uint8Array, string[]]")]
pub fn compile_pack(base: &LoadedPack, tables: Vec<String>) -> Result<Vec<JsValue>> {
    let tables = tables.iter().map(|table| table_from_js("examples", table)).collect::<Result<Vec<_>>>()?;
    let (pack, notes) = sets::compile_pack(&tables, base.0.as_ref(), progress())?;
    Ok(vec![pack.save().into(), notes.into()])
}

#[wasm_bindgen(js_name = removeClass)]
pub fn remove_class(pack: &LoadedPack, class: &str) -> Option<Vec<u8>> {
    pack.0.as_ref().map(|pack| pack.without_class(class).save())
}

#[wasm_bindgen(js_name = ownClasses)]
pub fn own_classes(pack: &LoadedPack) -> Result<Vec<Ts<OwnClassSummary>>> {
    all_to_js(&pack.0.as_ref().map(Pack::own_class_summaries).unwrap_or_default())
}

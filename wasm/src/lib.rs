//! Conversions that the wasm modules share: errors, progress, options, results and tables.
//!
//! Each file of `bin/` is a module of its own, so that a visitor downloads only the job that they use. They convert
//! arguments and results, and decide nothing.

mod packed;
mod reading;

use crossmatch::table::{self, Table};
use crossmatch::{ErrorCode, Progress};
pub use packed::{PackedInferences, PackedMatches};
pub use reading::PackedReading;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

pub type Result<T> = std::result::Result<T, Failure>;

/// What the worker catches, and passes on for the library to throw.
#[derive(Serialize)]
pub struct Failure {
    code: ErrorCode,
    message: String,
}

impl From<crossmatch::Error> for Failure {
    fn from(error: crossmatch::Error) -> Self {
        Self { code: error.code, message: error.to_string() }
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        serde_wasm_bindgen::to_value(&failure).unwrap_or_else(Into::into)
    }
}

fn invalid_option(cause: serde_wasm_bindgen::Error) -> Failure {
    let cause = cause.to_string();
    Failure { code: ErrorCode::InvalidOption, message: format!("bad option: {}", cause.trim_start_matches("Error: ")) }
}

pub fn from_js<T: Tsify<JsType: Clone> + DeserializeOwned>(value: &Ts<T>) -> Result<T> {
    serde_wasm_bindgen::from_value(value.js_value()).map_err(invalid_option)
}

/// Maps become plain objects, and `None` becomes `undefined` unless the type says `#[tsify(missing_as_null)]`.
pub fn to_js<T: Tsify<JsType: Clone> + Serialize>(value: &T) -> Result<Ts<T>> {
    let serializer = serde_wasm_bindgen::Serializer::new()
        .serialize_maps_as_objects(true)
        .serialize_missing_as_null(T::SERIALIZATION_CONFIG.missing_as_null);
    Ok(Ts::new_unchecked(value.serialize(&serializer).map_err(invalid_option)?))
}

pub fn all_to_js<T: Tsify<JsType: Clone> + Serialize>(values: &[T]) -> Result<Vec<Ts<T>>> {
    values.iter().map(to_js).collect()
}

/// Tables cross as JSON text: one copy, where objects would cost a call for each cell. `role` names a nameless one.
pub fn table_from_js(role: &str, json: &str) -> Result<Table> {
    make_room_for(json.len());
    Ok(table::from_json(role, json)?)
}

/// Grows the memory once for the work on an input of this size. The allocator would grow it 64 kB at a time, and each
/// step costs the engine a new `ArrayBuffer`. Pages that are never touched take no real memory.
pub fn make_room_for(input_bytes: usize) {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(input_bytes.min(16 << 20) * 16)));
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(stage: &str, done: f32);
}

/// Reports to the `onProgress` of the call that is running.
pub fn progress() -> Progress<'static> {
    Progress::new(&report_progress)
}

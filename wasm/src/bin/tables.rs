//! Reading and writing the formats that need no large parser.

#![no_main]

use crossmatch::table::{self, ReadOptions};
use crossmatch_wasm::{PackedReading, Result, from_js, table_from_js, to_js};
use tsify::Ts;
use wasm_bindgen::prelude::*;

/// Gives nothing for a file that needs the formats module.
#[wasm_bindgen(js_name = readTable)]
pub fn read_table(name: &str, bytes: &[u8], options: Ts<ReadOptions>) -> Result<Option<Ts<PackedReading>>> {
    table::read_light(name, bytes, &from_js(&options)?)?.map(|reading| to_js(&reading.try_into()?)).transpose()
}

/// A document for each plain text file.
#[wasm_bindgen(js_name = readTexts)]
pub fn read_texts(
    names: Vec<String>,
    files: Vec<js_sys::Uint8Array>,
    options: Ts<ReadOptions>,
) -> Result<Ts<PackedReading>> {
    let files: Vec<Vec<u8>> = files.iter().map(js_sys::Uint8Array::to_vec).collect();
    let table =
        table::read_texts(names.iter().map(String::as_str).zip(files.iter().map(Vec::as_slice)), &from_js(&options)?)?;
    to_js(&table::Reading { table, layout: Default::default() }.try_into()?)
}

#[wasm_bindgen(js_name = writeCsv)]
pub fn write_csv(table: &str) -> Result<Vec<u8>> {
    Ok(table::write_csv(&table_from_js("table", table)?))
}

#[wasm_bindgen(js_name = writeJson)]
pub fn write_json(table: &str) -> Result<Vec<u8>> {
    Ok(table::write_json(&table_from_js("table", table)?))
}

//! HTML and spreadsheet files, as a wasm module of their own: their parsers are large, and most users never need them.

#![no_main]

use crossmatch::table::{self, ReadOptions};
use crossmatch_wasm::{PackedReading, Result, from_js, make_room_for, table_from_js, to_js};
use tsify::Ts;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = readTable)]
pub fn read_table(name: &str, bytes: &[u8], options: Ts<ReadOptions>) -> Result<Ts<PackedReading>> {
    make_room_for(bytes.len());
    to_js(&table::read(name, bytes, &from_js(&options)?)?.try_into()?)
}

#[wasm_bindgen(js_name = writeXlsx)]
pub fn write_xlsx(table: &str) -> Result<Vec<u8>> {
    Ok(table::write_xlsx(&table_from_js("table", table)?)?)
}

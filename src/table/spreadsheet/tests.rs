//! Workbooks in, tables out. Every name and value here is invented.

use std::io::{Cursor, Write};

use rust_xlsxwriter::{Format, Workbook};
use zip::write::SimpleFileOptions;

use crate::ErrorCode;
use crate::table::tests::{open, shown};
use crate::table::{ReadOptions, Reading, read};

fn zipped(name: &str, pieces: impl IntoIterator<Item: AsRef<[u8]>>) -> Vec<u8> {
    // Written as a stream, as LibreOffice does, so that the part's size comes after it.
    let mut archive = zip::ZipWriter::new_stream(Cursor::new(Vec::new()));
    archive.start_file(name, SimpleFileOptions::default().compression_level(Some(1))).unwrap();
    pieces.into_iter().for_each(|piece| archive.write_all(piece.as_ref()).unwrap());
    archive.finish().unwrap().into_inner().into_inner()
}

fn ods(rows: &str) -> Vec<u8> {
    zipped("content.xml", ["<office:spreadsheet><table:table table:name='A'>", rows, "</table:table>"])
}

fn sheet(name: &str) -> ReadOptions {
    ReadOptions { sheet: Some(name.into()), ..ReadOptions::default() }
}

#[test]
fn xlsx_gives_a_choice_of_sheet_and_readable_values() {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().set_name("Cover").unwrap().write_column(0, 0, ["Report", "Draft"]).unwrap();
    let data =
        workbook.add_worksheet().set_name("Data").unwrap().write_row(2, 0, ["zip", "day", "share", "sum"]).unwrap();
    for (column, (number, format)) in (0..).zip([(420.0, "00000"), (45352.0, "d/m/yy"), (0.07, "0%"), (0.1 + 0.2, "")])
    {
        data.write_number_with_format(3, column, number, &Format::new().set_num_format(format)).unwrap();
    }
    let bytes = workbook.save_to_buffer().unwrap();
    let Reading { table, layout } = open("a.xlsx", &bytes);
    assert_eq!(shown(&table), "zip|day|share|sum / 00420|2024-03-01|7%|0.3");
    assert_eq!((layout.sheets, layout.header_row), (vec!["Cover".into(), "Data".into()], Some(3)));
    assert_eq!(shown(&read("a.xlsx", &bytes, &sheet("Cover")).unwrap().table), "Report / Draft");
}

/// The file was written by odfpy. It has a hidden sheet, a comment, and empty cells out to the sheet's far corner.
#[test]
fn ods_gives_a_choice_of_sheet_and_the_same_values() {
    let bytes = include_bytes!("../../../tests/files/stock.ods");
    let Reading { table, layout } = open("stock.ods", bytes);
    let expected = "item|zip|day|seen|opens|share|price|sold / \
        Peg  & <pin>\nlong|00420|2024-03-01|2024-03-01 09:15:00|26:30:00|7%|1204.5|TRUE / \
        n/a|n/a|||||| / n/a|n/a||||||";
    assert_eq!(shown(&table), expected);
    assert_eq!((layout.sheets, layout.header_row), (vec!["Hidden".into(), "Stock".into()], Some(3)));
    assert_eq!(shown(&read("stock.ods", bytes, &sheet("1")).unwrap().table), "code|note / K1|old");
}

/// The file was written by xlwt.
#[test]
fn xls_is_read_too() {
    let table = open("stock.xls", include_bytes!("../../../tests/files/stock.xls")).table;
    assert_eq!(shown(&table), "item|day|price / Sieb groß|2024-03-01|2.5");
}

#[test]
fn small_workbooks_that_unpack_to_too_much_are_refused() {
    let cell = |repeats: &str, text: &str| {
        format!(
            "<table:table-cell table:number-columns-repeated='{repeats}'><text:p>{text}</text:p></table:table-cell>"
        )
    };
    let row = |repeats: &str, cell: String| {
        ods(&format!("<table:table-row table:number-rows-repeated='{repeats}'>{cell}</table:table-row>"))
    };
    let cases = [
        (row("4000000000", cell("1", "a")), "10,000,000 rows"),
        (row("1", cell("4000000000", "a")), "16,384 columns"),
        (row("1", cell("1", "<text:s text:c='4000000000'/>")), "one cell"),
        (zipped("xl/workbook.xml", std::iter::repeat_n(&vec![b' '; 1_000_000], 501)), "packed or unpacked"),
    ];
    for (bytes, limit) in cases {
        let error = read("upload", &bytes, &ReadOptions::default()).unwrap_err();
        assert!(error.code == ErrorCode::TooLarge && error.message.contains(limit), "{error}");
    }
}

#[test]
fn a_cut_or_foreign_archive_names_the_cause() {
    for (bytes, cause) in
        [(zipped("content.xml", ["<table:table>"]), "cut short"), (zipped("a.txt", ["a"]), "workbook")]
    {
        let error = read("upload", &bytes, &ReadOptions::default()).unwrap_err();
        assert!(error.code == ErrorCode::UnreadableFile && error.message.contains(cause), "{error}");
    }
}

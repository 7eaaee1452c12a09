//! Targets for the readers of tables.

use std::io::{Cursor, Read, Write};

use anyhow::Result;
use crossmatch::math::Rng;
use crossmatch::table::{self, ReadOptions, Table};
use rand::RngExt;
use zip::write::SimpleFileOptions;

use super::{Target, mutate};
use crate::paths;

const DELIMITED: [&str; 5] = [
    "id,name,price\r\n1,\"Fenn, Ltd\",2.50\r\n2,\"3\"\" nail\",-4\r\n3,'=Ash,\r\n",
    "Stock;;\n;;\ncode;Größe;\n;low;high\n;kg;\nB1;4;5\nB2;6;7\nTotal;10;12\n\n* Note: draft;;\n",
    "sep=|\na|b\n\"two\nlines\"| \"x\" \n1|2|3\n",
    "```\nname\nFenn, Jo\n语言\n```",
    "# made by\ra\tb\r1\t\"2\r",
];
const JSON: [&str; 5] = [
    r#"[{"a":1.50,"b":null,"a":"\u00e9\n"},{"c":["x",{"d":2}],"a":true}]"#,
    "{\"a\":\"x\"}\n{\"b\":[1]}\n",
    r#"{"name":"t","columns":["a","b"],"rows":[[1,"x"],[2]],"notes":[]}"#,
    r#"{"a":[1,2],"b":["c"]}"#,
    r#"{"count":1,"items":[["name","n"],["Ash",1]],"more":[{"a":1}]}"#,
];
const HTML: [&str; 2] = [
    "<table><caption>Buses</caption><thead><tr><th rowspan=2>Line<th colspan=2>Stop<tr><th>From<th>To<tbody>\
     <tr><td rowspan=2>Red<td colspan=2>Mill<sup><a href=#n>1</a></sup><tr><td>Quay<td><img alt=Fort></table>",
    "<html><table><tr><td colspan=3>Trees<tr><th>a<th hidden>b<tr><td><table><tr><td>1<td>2</table><td>é<br>3</table>",
];

fn owned(samples: &[&str]) -> Result<Vec<Vec<u8>>> {
    Ok(samples.iter().map(|sample| sample.as_bytes().into()).collect())
}

pub const TARGETS: [Target; 4] = [
    Target {
        name: "delimited",
        samples: || owned(&DELIMITED),
        mutate: |sample, rng| mutate::text(sample, "\"~\"\"~,~;~\t~|~\n~\r~ ~é~'~=~# ~```~\u{feff}~name~2019", rng),
        exercise: |bytes| read("", bytes) | read("a.csv", bytes),
    },
    Target {
        name: "json",
        samples: || owned(&JSON),
        mutate: |sample, rng| mutate::text(sample, "[~]~{~}~[],~{},~\"a\":1,~\"~,~:~\\ud83d~\\~\n~é", rng),
        exercise: |bytes| read("a.json", bytes) | table::from_json("", &String::from_utf8_lossy(bytes)).is_ok(),
    },
    Target {
        name: "html",
        samples: || owned(&HTML),
        mutate: |sample, rng| {
            let tokens = "<table>~</table>~<tr>~<td>~<th>~<td rowspan=0>~<th colspan=9>~<thead>~<tfoot>~<sup>~<b>~\
                <template>~<svg>~<select>~<frameset>~<!--~ hidden~&#0;~é";
            mutate::text(sample, tokens, rng)
        },
        exercise: |bytes| read("a.html", bytes),
    },
    Target { name: "workbook", samples: workbooks, mutate: mutate_workbook, exercise: |bytes| read("", bytes) },
];

/// What is read has rows, and comes back unchanged from a JSON export.
fn read(name: &str, bytes: &[u8]) -> bool {
    let cells = |table: &Table| serde_json::json!([table.columns(), table.rows()]);
    let overruled =
        ReadOptions { header_row: Some(bytes.len() % 4), separator: Some(";".into()), ..Default::default() };
    let tables = [ReadOptions::default(), overruled].map(|options| table::read(name, bytes, &options));
    for table in tables.iter().flatten().map(|reading| &reading.table) {
        assert!(table.row_count() > 0);
        if table.row_count() * table.columns().len() < 10_000 {
            let again = table::read("a.json", &table::write_json(table), &ReadOptions::default()).expect("valid JSON");
            assert_eq!(cells(&again.table), cells(table));
        }
    }
    tables[0].is_ok()
}

fn workbooks() -> Result<Vec<Vec<u8>>> {
    let table = Table::from_rows(["item", "price"], [["Peg", "4.50"], ["Pin", "-1200"]]);
    let [ods, xls] = ["ods", "xls"].map(|kind| std::fs::read(paths::repository(&format!("tests/files/stock.{kind}"))));
    Ok(vec![table::write_xlsx(&table)?, ods?, xls?])
}

/// Changes the parts of an archive rather than its packed bytes, which would only fail their checksum.
fn mutate_workbook(sample: &[u8], rng: &mut Rng) -> Vec<u8> {
    let Ok(mut archive) = zip::ZipArchive::new(Cursor::new(sample)) else { return mutate::binary(sample, 1, rng) };
    let mut repack = || -> Result<Vec<u8>> {
        let mut changed = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for index in 0..archive.len() {
            let (mut part, mut bytes) = (archive.by_index(index)?, Vec::new());
            part.read_to_end(&mut bytes)?;
            let name = part.name()?.into_owned();
            if name.contains("sheet1") || name == "content.xml" || rng.random_bool(0.1) {
                bytes = match rng.random_bool(0.5) {
                    true => mutate::number(&bytes, rng),
                    false => mutate::text(&bytes, "<c>~<row>~<text:s/>~<table:table-cell/>~&amp;~ZZZ~é", rng),
                };
            }
            changed
                .start_file(name, SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored))?;
            changed.write_all(&bytes)?;
        }
        Ok(changed.finish()?.into_inner())
    };
    repack().expect("the samples are sound archives")
}

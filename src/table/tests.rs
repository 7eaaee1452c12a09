//! Whole files in, tables out. Every name and value here is invented.

use std::io::Write;

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;
use crate::math::seeded;

pub(super) fn open(name: &str, bytes: impl AsRef<[u8]>) -> Reading {
    read(name, bytes.as_ref(), &ReadOptions::default()).unwrap_or_else(|error| panic!("{error}"))
}

/// The header and the rows, with `|` between cells and ` / ` between rows.
pub(super) fn shown(table: &Table) -> String {
    let rows = (0..table.row_count()).map(|row| table.row(row).collect::<Vec<_>>().join("|"));
    std::iter::once(table.columns().join("|")).chain(rows).collect::<Vec<_>>().join(" / ")
}

/// Each case is a file's text, the table in it, and part of a note; or "" where there must be no note.
fn check(name: &str, cases: &[(&str, &str, &str)]) {
    for &(text, expected, note) in cases {
        let table = open(name, text).table;
        assert_eq!(shown(&table), expected, "{text:?}");
        let notes = table.notes.join(" ");
        assert!(if note.is_empty() { notes.is_empty() } else { notes.contains(note) }, "{text:?} gave {notes:?}");
    }
}

#[test]
fn separators_and_line_ends_are_found() {
    check(
        "a.csv",
        &[
            ("\u{feff}\"id\",name\r\n1,\"Fenn, Ltd\"\r\n", "id|name / 1|Fenn, Ltd", ""),
            ("Ware;Preis, €\nSieb;2,50\nTopf;1.310,00\n", "Ware|Preis, € / Sieb|2,50 / Topf|1.310,00", ""),
            ("id\tname\r1\tA, B\r2\tC, D", "id|name / 1|A, B / 2|C, D", ""),
            ("id|name\n1|Ash\n", "id|name / 1|Ash", ""),
            ("sep=:\nid:name\n1:Ash\n", "id|name / 1|Ash", ""),
            ("sep=\"\n\"Ash\"\n", "sep=\" / Ash", ""),
            ("id, name\n1, \"Ash, Elm\"\n2, Oak\n", "id|name / 1|Ash, Elm / 2|Oak", ""),
            ("id,tags\n1,a;b;c\n2,d;e;f\n", "id|tags / 1|a;b;c / 2|d;e;f", ""),
            ("id,name,\n1,Ash,\n", "id|name / 1|Ash", ""),
            ("name\nFenn, Jo\nMoss, Al\n", "name / Fenn, Jo / Moss, Al", ""),
            ("name\nAsh\nFenn, Ltd\nOak\n", "name / Ash / Fenn, Ltd / Oak", ""),
            ("price\n2,50\n3,75\n", "price / 2,50 / 3,75", ""),
        ],
    );
}

#[test]
fn cells_stay_the_text_that_they_were() {
    check(
        "a.csv",
        &[
            ("id,code\n007,3E5\n07,NA\n7,null\n8, 1/2/24 \n", "id|code / 007|3E5 / 07|NA / 7|null / 8| 1/2/24 ", ""),
            ("id,name\n1,3\" nail\n2,=Sum\n", "id|name / 1|3\" nail / 2|=Sum", ""),
            ("id,name\n1,\"two\nlines\"\n", "id|name / 1|two\nlines", ""),
            ("id,name\n1,\"Ash\n2,Elm\n3,\"Oak\"\n", "id|name / 1|\"Ash / 2|Elm / 3|Oak", "Stray"),
            ("id,name\n1,\"Big\" Jo\n", "id|name / 1|\"Big\" Jo", "Stray"),
            ("id,name\n1,\"a \"b\" c, d\"\n", "id|name / 1|a \"b\" c, d", "Stray"),
            ("id,name,n\n1,\"Ash,4\n2,pin 3\",5\n", "id|name|n / 1|Ash,4\n2,pin 3|5", "unclosed"),
        ],
    );
}

#[test]
fn headers_titles_and_uneven_rows_are_reported() {
    check(
        "a.csv",
        &[
            (
                "Stock,,\nMay,,\n,,\ncode,item,n\nB1,Peg,4\nB2,Pin,5\n,,\nNote: draft,,\n",
                "code|item|n / B1|Peg|4 / B2|Pin|5",
                "lines 1, 2",
            ),
            ("Stock\r\rcode,n\rB1,4\rB2,5\r\rSource: us\r", "code|n / B1|4 / B2|5", "line 7"),
            ("By:,Jo\n\ncode,item,n\nB1,Peg,4\nB2,Pin,5\n", "code|item|n / B1|Peg|4 / B2|Pin|5", "line 1"),
            ("id,tag,tag,tag_2,\n1,a,b,c,d\n", "id|tag|tag_2_|tag_2|column 5 / 1|a|b|c|d", "renamed"),
            (",name\n0,Ash\n1,Elm\n", "column 1|name / 0|Ash / 1|Elm", "renamed"),
            ("id,name\n1,Ash\n,\n2,Elm\n", "id|name / 1|Ash / 2|Elm", "line 3"),
            ("id,name\n1\n2,Elm\n", "id|name / 1| / 2|Elm", "too few"),
            ("id,name\n1,Ash,x\n2,Elm\n", "id|name|column 3 / 1|Ash|x / 2|Elm|", "too many"),
            ("1,Ash\n2,Elm\n", "column 1|column 2 / 1|Ash / 2|Elm", "No header"),
            ("land,2019,2020\nAsh,4,5\nElm,6,7\n", "land|2019|2020 / Ash|4|5 / Elm|6|7", ""),
            ("tree,Size,\n,low,high\nAsh,4,5\nElm,6,7\n", "tree|Size low|Size high / Ash|4|5 / Elm|6|7", "joined"),
            ("Tree,Size,\nname,low,high\nAsh,4,5\nElm,6,7\n", "name|low|high / Ash|4|5 / Elm|6|7", "line 1"),
            ("name,mass\n,kg\nAsh,4\nElm,6\n", "name|mass / Ash|4 / Elm|6", "units"),
            ("name,mass,share\n,kg,-\nAsh,4,1\nElm,6,2\n", "name|mass|share / Ash|4|1 / Elm|6|2", "units"),
            ("name,mass\n,-\nAsh,4\nElm,6\n", "name|mass / Ash|4 / Elm|6", "units"),
            ("id,name\n--,----\n1,Ash\n", "id|name / 1|Ash", "underlines"),
            ("name|mass\n:---|---:\nAsh|4\n", "name|mass / Ash|4", "underlines"),
            ("name|mass\n----+----\nAsh|4\nElm|6\n", "name|mass / Ash|4 / Elm|6", "underlines"),
            ("sign,trend\n-,--\n+,++\n", "sign|trend / -|-- / +|++", ""),
            ("```csv\nid,name\n1,Ash\n```\n", "id|name / 1|Ash", ""),
            ("name,n\nAsh,4\nTotal,4\n", "name|n / Ash|4 / Total|4", "total"),
        ],
    );
    check(
        "",
        &[("Peru\nChad\nFiji", "column 1 / Peru / Chad / Fiji", "No header"), ("Country\nChad", "Country / Chad", "")],
    );
}

#[test]
fn encodings_and_gzip_give_the_same_table() {
    let text = "Ware\tGröße\nKäsemühle für Gemüse\tgroß\nRührlöffel\tmäßig\n";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(text.as_bytes()).unwrap();
    for bytes in [utf16, encoding_rs::WINDOWS_1252.encode(text).0.into_owned(), gzip.finish().unwrap()] {
        assert_eq!(shown(&open("a.txt", bytes).table), shown(&open("a.txt", text).table));
    }
}

#[test]
fn options_override_each_guess() {
    let options =
        ReadOptions { encoding: Some("koi8-r".into()), separator: Some(",".into()), header_row: Some(2), sheet: None };
    let Reading { table, layout } = read("a.csv", b"a;b,c\nd;e,f\ng;h,\xc4\n", &options).unwrap();
    assert_eq!(shown(&table), "d;e|f / g;h|д");
    assert_eq!((layout.encoding.unwrap().as_str(), layout.header_row), ("KOI8-R", Some(2)));
}

#[test]
fn json_keeps_spelling_and_nested_values() {
    check(
        "a.json",
        &[
            (
                r#"[{"a":1.50,"b":null},{"c":["x", 2],"a":12345678901234567890}]"#,
                r#"a|b|c / 1.50|| / 12345678901234567890||["x", 2]"#,
                "",
            ),
            ("{\"a\":\"\\u00e9\"}\n\n{\"a\":true}\n", "a / é / true", ""),
            (r#"{"rows":[[1,"x"]],"columns":["a","b"]}"#, "a|b / 1|x", ""),
            (r#"{"count":1,"items":[{"a":1}]}"#, "a / 1", ""),
            (r#"{"a":[1,2],"b":[3,4]}"#, "a|b / 1|3 / 2|4", ""),
            (r#"[["name","n"],["Ash",1]]"#, "name|n / Ash|1", ""),
            (r#"["Ash","Elm"]"#, "value / Ash / Elm", ""),
            (r#"[{"a":1,"a":2},{"b":3,"a":4}]"#, "a|a_2|b / 1|2| / 4||3", "renamed"),
            (r#"[{"a":"cut \ud83d"}]"#, "a / cut \u{fffd}\u{fffd}\u{fffd}", ""),
            ("[\"a\",\"n\"]\n[\"x\",1]\n", "a|n / x|1", ""),
        ],
    );
    let table = open("a.csv", "id,name\n,Ash\n").table;
    let text = serde_json::to_string(&table).unwrap();
    assert_eq!(serde_json::from_str::<Table>(&text).unwrap(), table);
    assert_eq!(from_json("left", &text).unwrap(), table);
}

#[test]
fn html_is_read_as_it_is_seen() {
    check(
        "a.html",
        &[
            (
                "<table><caption>Buses</caption><tr><th rowspan=2>Line<th colspan=2>Stop<tr><th>From<th>To\
             <tr><td rowspan=2>Red<td colspan=2>Mill<tr><td>Quay<td>Fort</table>",
                "Line|Stop From|Stop To / Red|Mill|Mill / Red|Quay|Fort",
                "",
            ),
            (
                "<table><tr><th>Name<th>Area<tr><td><span style='display: none'>zz</span>Old<br>Fort<sup><a href=#n>1</a></sup>\
             <td>4 m<sup>2</sup><sup>[b]</sup><tr><td><img alt=Quay><td>&lt;b&gt;<script>x</script></table>",
                "Name|Area / Old Fort|4 m2 / Quay|<b>",
                "",
            ),
            ("<table><tr><th colspan=2>Trees<tr><th>a<th>b<tr><td>1<td>2</table>", "a|b / 1|2", "Trees"),
            (
                "<table><tr><td>Menu</table><table><tr><th>a<th>b<tr><td>1<td>2</table>",
                "a|b / 1|2",
                "\"Table 2\" was read",
            ),
        ],
    );
    assert_eq!(read_light("", b"<table><tr><td>a</table>", &ReadOptions::default()), Ok(None));
}

#[test]
fn bad_files_are_refused_by_name_and_cause() {
    let spans = format!("<table><tr><td>a<td rowspan=0 colspan=1000>b{}", "<tr>".repeat(11_000));
    let bold: String = (0..400).map(|id| format!("<b id={id}>")).collect();
    let unclosed = format!("<html><p>{bold}{}", "<p>x".repeat(100_000));
    let wide = format!("[[{}0]]", "0,".repeat(20_000));
    let tiers = format!(",{}\n{}\n{}", "g".repeat(100_000), "low,".repeat(6000), "1,".repeat(6000));
    let cases: [(&[u8], ErrorCode, &str); 14] = [
        (b" \n", ErrorCode::EmptyInput, "empty"),
        (b"id,name\n", ErrorCode::EmptyInput, "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", ErrorCode::UnreadableFile, "not text"),
        (b"[{\"a\":1},", ErrorCode::UnreadableFile, "line 1"),
        (b"<html><p>Not found", ErrorCode::UnreadableFile, "no table"),
        (b"PK\x03\x04cut", ErrorCode::UnreadableFile, "workbook"),
        (b"\x1f\x8b\x08cut", ErrorCode::UnreadableFile, "gzip"),
        (&b"a,".repeat(20_000), ErrorCode::TooLarge, "16,384 columns"),
        (&b"a".repeat(10_000_001), ErrorCode::TooLarge, "one cell"),
        (&b"<html><div>".repeat(100_000), ErrorCode::TooLarge, "nested"),
        (unclosed.as_bytes(), ErrorCode::UnreadableFile, "unclosed"),
        (wide.as_bytes(), ErrorCode::TooLarge, "16,384 columns"),
        (tiers.as_bytes(), ErrorCode::TooLarge, "500,000,000 bytes"),
        (spans.as_bytes(), ErrorCode::TooLarge, "rowspan"),
    ];
    for (bytes, code, cause) in cases {
        let error = read("upload", bytes, &ReadOptions::default()).unwrap_err();
        assert!(
            error.code == code && error.message.contains(cause) && error.to_string().starts_with("upload: "),
            "{error}"
        );
    }
}

#[test]
fn exports_guard_formulas_and_leave_numbers() {
    let table = Table::from_rows(["=a", "b"], [["@x", "-4.50"], ["-y-", "-1200"], ["+1 z", "A+"]]);
    assert_eq!(write_csv(&table), b"'=a,b\n'@x,-4.50\n'-y-,-1200\n'+1 z,A+\n");
    let bytes = write_xlsx(&table).unwrap();
    let mut workbook = calamine::open_workbook_auto_from_rs(std::io::Cursor::new(&bytes)).unwrap();
    let cells = calamine::Reader::worksheet_range(&mut workbook, "Sheet1").unwrap();
    assert_eq!((&cells[(1, 0)], &cells[(1, 1)]), (&"@x".into(), &(-4.5).into()));
}

#[test]
fn export_then_import_is_the_identity() {
    let pieces = "a|é|語|😀|,|;|\t|\"|'|\n|\r|\r\n| |=|-|+|@|0|7|.50|E2|<b>|&amp;|_x0041_|\\|NA|# |\u{7f}";
    let pieces: Vec<&str> = pieces.split('|').chain(["|"]).collect();
    let headers: [&[&str]; 4] = [&["id", "name", "remark"], &["name"], &["id", "name;kind"], &["id", "=name", "a|b|c"]];
    let mut rng = seeded(8);
    for round in 0..600 {
        let mut table = Table::new(headers[round % headers.len()].iter().copied());
        // A few pieces at a time, so that the same one often stands in every row.
        let pieces: Vec<&str> = pieces.sample(&mut rng, 1 + round % 7).copied().collect();
        for row in 0..rng.random_range(1..6) {
            let mut cell = || (0..rng.random_range(0..4)).map(|_| *pieces.choose(&mut rng).unwrap()).collect();
            let (a, b, c): (String, String, String) = (cell(), cell(), cell());
            table.push_row([if table.columns()[0] == "id" { row.to_string() } else { format!("n{row}{a}") }, b, c]);
        }
        let mut files = vec![("a.csv", write_csv(&table)), ("a.json", write_json(&table))];
        files.extend((round < 120).then(|| ("a.xlsx", write_xlsx(&table).unwrap())));
        for (name, bytes) in files {
            let read = open(name, bytes).table;
            assert_eq!((read.columns(), shown(&read)), (table.columns(), shown(&table)), "{name}");
        }
    }
}

#[test]
fn ids_report_repeats_and_gaps() {
    let (ids, notes) = Table::from_rows(["ID"], [["2"], ["2"], [" "]]).ids();
    assert_eq!(ids, ["2", "2", "row 3"]);
    assert!(notes[0].contains("\"2\"") && notes[1].contains("row 3"), "{notes:?}");
    assert_eq!(Table::from_rows(["name"], [["a"], ["a"]]).ids(), (vec!["1".into(), "2".into()], vec![]));
}

#[test]
fn text_files_become_documents() {
    let table = read_texts([("a.txt", &b"one, two\nthree"[..]), ("b.txt", b"")], &ReadOptions::default()).unwrap();
    assert_eq!(shown(&table), "id|text / a.txt|one, two\nthree / b.txt|");
}

//! Ordinary files of the kinds that make data software silently wrong, from the file to the job's answer.
//! Every name and value here is invented.

use serde_json::{Value, json};

use crate::Folder;

/// The given fields of each record, joined by `-`.
fn picked(records: &Value, fields: &[&str]) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let join = |record: &Value| fields.iter().map(|&field| text(&record[field])).collect::<Vec<_>>().join("-");
    records.as_array().unwrap().iter().map(join).collect()
}

#[test]
fn codes_that_look_like_numbers_stay_distinct_through_every_export() {
    // Read as numbers, the first two rows would be identical.
    let rows =
        [["04", "3E1", "90071992547409931"], ["4", "30", "90071992547409932"], ["004", "070", "9007199254740993"]];
    let text = format!("id,shelf,serial\n{}\n", rows.map(|row| row.join(",")).join("\n"));
    let folder = Folder::with(&[("codes.csv", &text)]);
    for copy in ["copy.csv", "copy.json", "copy.xlsx"] {
        assert_eq!(folder.run(&format!("read codes.csv --out {copy}")).code, 0);
        assert_eq!(folder.json(&format!("read {copy}"))["rows"], json!(rows), "{copy}");
    }
    assert_eq!(picked(&folder.json("dedupe codes.csv"), &["id", "cluster"]), ["04-1", "4-2", "004-3"]);
}

#[test]
fn blanks_are_no_evidence_and_an_empty_column_is_reported() {
    let folder = Folder::with(&[
        ("a.csv", "id,name,town,telex\na1,Harrow Mill,Denby,\na2,, ,\na3,Pike Joinery,,\na4, ,Colne,\n"),
        ("b.csv", "id,name,town,telex\nb1,, ,\nb2,Harrow Mill,Denby,\nb3,Pike Joinery,,\nb4,,Ferrow,\n"),
    ]);
    assert_eq!(picked(&folder.json("link a.csv b.csv"), &["left_id", "right_id"]), ["a1-b2", "a3-b3"]);
    assert!(folder.run("link a.csv b.csv").stderr.contains("telex"));
}

#[test]
fn names_that_differ_only_in_a_number_are_not_linked() {
    let folder = Folder::with(&[
        ("a.csv", "id,title\na1,Tides of the North Volume 1\na2,Tides of the North Volume 2\na3,Osprey Lamp KL-200\n"),
        (
            "b.csv",
            "id,title\nb1,\"Tides of the North, Volume 2\"\nb2,Tides of the North Volume 4\nb3,Osprey Lamp KL-700\n",
        ),
    ]);
    assert_eq!(picked(&folder.json("link a.csv b.csv"), &["left_id", "right_id"]), ["a2-b1"]);
}

#[test]
fn accents_case_and_typography_do_not_part_duplicates() {
    let names = "name\nZoë Aubépine\nZoe\u{308} Aube\u{301}pine\nZOE AUBEPINE\nGroßmann Werft\nGrossmann\u{a0}Werft\n\
        L’Abri Vert\nL'Abri Vert\nTarn Dairy\n";
    let folder = Folder::with(&[("names.csv", names)]);
    assert_eq!(picked(&folder.json("dedupe names.csv"), &["cluster"]), ["1", "1", "1", "2", "2", "3", "3", "4"]);
    assert_eq!(folder.run("read names.csv").stdout, names);
}

#[test]
fn ids_that_repeat_are_missing_or_recur_on_the_other_side_decide_nothing() {
    let folder = Folder::with(&[
        ("a.csv", "id,name\n7,Harrow Mill\n7,Pike Joinery\n,Tarn Dairy\n8,Wick Books\n"),
        ("b.csv", "id,name\n8,Pike Joinery\n7,Tarn Dairy\n9,Harrow Mill\n6,Marlin Tyres\n"),
    ]);
    assert_eq!(picked(&folder.json("link a.csv b.csv"), &["left_row", "right_row"]), ["1-3", "2-1", "3-2"]);
    let notes = folder.run("link a.csv b.csv").stderr;
    assert!(notes.contains("repeated") && notes.contains("missing"), "{notes}");
}

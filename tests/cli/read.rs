use serde_json::json;

use crate::Folder;

const STOCK: (&str, &str) = ("stock.csv", "code;item\n007;Bolt, long\n010;=Nut\n");

#[test]
fn cells_are_printed_as_the_text_that_they_were() {
    let table = Folder::with(&[STOCK]).json("read stock.csv");
    assert_eq!(table["columns"], json!(["code", "item"]));
    assert_eq!(table["rows"], json!([["007", "Bolt, long"], ["010", "=Nut"]]));
    assert_eq!(table["notes"], json!([]));
}

#[test]
fn every_output_format_reads_back_the_same() {
    let folder = Folder::with(&[STOCK]);
    for name in ["copy.csv", "copy.json", "copy.xlsx"] {
        assert_eq!(folder.run(&format!("read stock.csv --out {name}")).code, 0);
        assert_eq!(folder.json(&format!("read {name}"))["rows"], folder.json("read stock.csv")["rows"], "{name}");
    }
}

#[test]
fn failures_name_the_file_and_the_cause_and_leave_earlier_output_alone() {
    let folder = Folder::with(&[STOCK, ("empty.csv", ""), ("kept.csv", "earlier")]);
    let cases = [
        ("read missing.csv", 1, "missing.csv: cannot read it"),
        ("read empty.csv --out kept.csv", 1, "empty.csv: the file is empty"),
        ("read stock.csv --out nowhere/copy.csv", 1, "nowhere/copy.csv: cannot write it"),
        ("read stock.csv --out copy.pdf", 2, "must end in"),
        ("read", 2, "Usage"),
    ];
    for (arguments, code, message) in cases {
        let outcome = folder.run(arguments);
        assert!(outcome.code == code && outcome.stderr.contains(message), "{arguments}: {}", outcome.stderr);
    }
    assert_eq!(std::fs::read_to_string(folder.path("kept.csv")).unwrap(), "earlier");
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let folder = Folder::with(&[]);
    std::fs::File::create(folder.path("huge.csv")).unwrap().set_len(1 << 36).unwrap();
    assert!(folder.run("read huge.csv").stderr.contains("huge.csv: this is over the limit of 500,000,000 bytes"));
}

#[cfg(unix)]
#[test]
fn output_goes_through_a_link_and_leaves_it_there() {
    let folder = Folder::with(&[STOCK, ("real.csv", "earlier")]);
    std::os::unix::fs::symlink("real.csv", folder.path("latest.csv")).unwrap();
    assert_eq!(folder.run("read stock.csv --out latest.csv").code, 0);
    assert!(folder.path("latest.csv").is_symlink());
    assert!(std::fs::read_to_string(folder.path("real.csv")).unwrap().starts_with("code,item\n"));
}

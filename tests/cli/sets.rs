use serde_json::json;

use crate::Folder;

const LANDS: (&str, &str) = (
    "lands.csv",
    "rank,name,joined\n1,France,2020-01-05\n2,Japan,2021-03-09\n3,Brazil,2019-11-30\n4,Kenya,2022-07-14\n5,Canada,2018-02-02\n6,India,2020-09-21\n7,Norway,2017-05-06\n8,Peru,2023-12-01\n",
);
const DEPOTS: (&str, &str) = ("depots.csv", "name,class\nFenwick,Depot\nSedge End,Depot\nOrrin Cross,Depot\n");

#[test]
fn columns_goes_on_past_a_bad_file() {
    let outcome = Folder::with(&[LANDS, ("empty.csv", "")]).run("columns empty.csv lands.csv --json");
    assert!(outcome.code == 1 && outcome.stderr.contains("empty.csv: the file is empty"), "{}", outcome.stderr);
    let line: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(
        (&line["file"], &line["key_column"], &line["class"]),
        (&json!("lands.csv"), &json!(1), &json!("Country"))
    );
    assert_eq!((&line["columns"][2]["index"], &line["columns"][2]["class"]), (&json!(2), &json!("Date")));
}

#[test]
fn expand_prints_names_or_says_why_not() {
    let folder = Folder::with(&[]);
    let known = folder.run("expand France China USA --top 3").stdout;
    assert!(known.starts_with("name,score\n") && known.lines().count() == 4, "{known}");
    let unknown = folder.run("expand Zzyrxq Qwvbnt");
    assert!(unknown.code == 0 && unknown.stdout == "name,score\n" && unknown.stderr.contains("Zzyrxq, Qwvbnt"));
}

#[test]
fn a_compiled_pack_classifies_expands_and_is_completed() {
    let folder = Folder::with(&[DEPOTS, LANDS, ("stops.csv", "stop\nFenwick\nOrrin Cross\nSedge End\nTarn Head\n")]);
    assert_eq!(folder.run("pack depots.csv --out mine.xmatch").code, 0);
    assert_eq!(folder.json("columns stops.csv --pack mine.xmatch")["class"], "Depot");
    assert_eq!(folder.json("columns lands.csv --pack mine.xmatch --no-built-in")["class"], json!(null));
    assert_eq!(folder.json("expand Fenwick,Orrin-Cross --pack mine.xmatch")[0]["name"], "Sedge End");
    assert_eq!(folder.json("complete stops.csv --pack mine.xmatch")[0]["name"], "Tarn Head");
    assert!(
        folder.run("columns stops.csv --pack lands.csv").stderr.contains("lands.csv: this is not a Crossmatch model")
    );
}

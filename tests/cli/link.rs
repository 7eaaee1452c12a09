use serde_json::json;

use crate::Folder;

const SHOPS: &str = "id,name,town\ns1,Brindle Forge,Askwith\ns2,Nettle Press,Low Harbin\ns2,Copper Kettle,Orsay Weir\n";
const PAYEES: &str = "payee,place\nCOPPER KETTLE,Orsay Weir\nMarlin Tyres,Ferrow\nBrindle Forge Ltd,Askwith\n";

fn folder(labels: &str) -> Folder {
    Folder::with(&[("shops.csv", SHOPS), ("payees.csv", PAYEES), ("labels.csv", labels)])
}

/// Each line of CSV without its last cell.
fn without_probability(csv: &str) -> Vec<&str> {
    csv.lines().map(|line| line.rsplit_once(',').unwrap().0).collect()
}

#[test]
fn link_prints_the_accepted_links_and_says_what_it_compared() {
    let outcome = folder("").run("link shops.csv payees.csv");
    assert_eq!(without_probability(&outcome.stdout), ["left_row,right_row,left_id,right_id", "1,3,s1,3", "3,1,s2,1"]);
    assert!(
        outcome.stderr.contains("name = payee; town = place") && outcome.stderr.contains("repeated"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn labels_are_final_and_what_they_teach_can_be_saved() {
    let folder = folder("left_id,right_id,label,left_row\ns1,3,0,\ns2,2,1,2\n");
    let taught = folder.run("link shops.csv payees.csv --labels labels.csv --save shops.xmatch").stdout;
    assert_eq!(without_probability(&taught)[1..], ["2,2,s2,2", "3,1,s2,1"]);
    assert_eq!(folder.run("link shops.csv payees.csv --learned shops.xmatch").stdout, taught);
}

#[test]
fn the_joined_table_and_the_explanations_are_written() {
    let folder = folder("");
    assert_eq!(folder.json("link shops.csv payees.csv --joined").as_array().unwrap().len(), 4);
    let explained = folder.json("link shops.csv payees.csv --explain --compare name=payee");
    assert!(explained[1]["for"].as_str().unwrap().starts_with("name = payee: same"), "{explained}");
}

#[test]
fn questions_come_back_as_labels() {
    let folder = Folder::with(&[
        ("a.csv", "name\nHollin Dairy\nWick Books\n"),
        ("b.csv", "name\nHollin Dairy Farm Shop\nWick Cafe\n"),
    ]);
    let mut questions = folder.json("link a.csv b.csv --questions 1");
    questions[0]["label"] = "1".into();
    std::fs::write(folder.path("labels.json"), questions.to_string()).unwrap();
    let links = folder.json("link a.csv b.csv --labels labels.json --threshold 1");
    assert_eq!(links.as_array().unwrap().len(), 1);
    assert_eq!(links[0]["left_id"], questions[0]["left_id"]);
}

#[test]
fn dedupe_gives_every_row_a_cluster() {
    let folder = Folder::with(&[(
        "shops.csv",
        "name,town\nBrindle Forge,Askwith\nNettle Press,Ferrow\nbrindle forge,ASKWITH\n",
    )]);
    let expected =
        [(1, 1), (2, 2), (3, 1)].map(|(row, cluster)| json!({"row": row, "id": row.to_string(), "cluster": cluster}));
    assert_eq!(folder.json("dedupe shops.csv"), json!(expected));
}

#[test]
fn bad_input_names_the_file_and_the_cause() {
    let cases = [
        ("left_id,right_id\ns9,1\n", "--labels labels.csv", 1, "labels.csv: row 1: no left row has the id \"s9\""),
        ("left_id,right_id\ns2,1\n", "--labels labels.csv", 1, "several left rows have the id \"s2\""),
        ("a,b\n", "--learned labels.csv", 1, "labels.csv: this is not a Crossmatch model file"),
        ("", "--compare name=title", 2, "payees.csv: there is no column \"title\""),
        ("", "--threshold 7", 2, "the threshold must be"),
    ];
    for (labels, flags, code, message) in cases {
        let outcome = folder(labels).run(&format!("link shops.csv payees.csv {flags}"));
        assert!(outcome.code == code && outcome.stderr.contains(message), "{flags}: {}", outcome.stderr);
    }
}

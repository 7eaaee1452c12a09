use serde_json::json;

use crate::Folder;

const PRODUCTS: (&str, &str) = (
    "products.csv",
    "id,Product name,About\nk,Kettle,Boils water with a steam sensor\nb,Bicycle,Folds at a hinged steel frame\ne,,\n",
);
const PATENTS: (&str, &str) = (
    "patents.jsonl",
    r#"{"id": "P1", "text": "A hinged frame that folds", "group": "Tessel", "year": 2011}
{"id": "P2", "text": "A steam sensor for boiling water", "group": "Quillon", "year": 2012}
{"id": "P3", "text": "A steam valve", "group": "Quillon", "year": 2013}"#,
);

#[test]
fn match_lists_ranked_pairs_without_the_known_ones() {
    let folder = Folder::with(&[PRODUCTS, PATENTS, ("known.csv", "left_id,right_id,label\nk,P2,1\nb,P3,0\n")]);
    let outcome = folder.run("match products.csv patents.jsonl --top 1");
    let pairs: Vec<_> = outcome.stdout.lines().map(|line| line.rsplit_once(',').unwrap().0).collect();
    assert_eq!(pairs, ["left_id,right_id,rank", "k,P2,1", "b,P1,1"]);
    assert!(
        outcome.stderr.contains("\"About\" as the text") && outcome.stderr.contains("no usable text"),
        "{}",
        outcome.stderr
    );

    let matches = folder.json("match products.csv patents.jsonl --known known.csv");
    assert_eq!(
        (&matches[0]["right_id"], &matches[1]["right_id"], &matches[2]),
        (&json!("P3"), &json!("P1"), &json!(null))
    );
    let decided = folder.json("match products.csv patents.jsonl --one-to-one");
    assert_eq!((&decided[0]["accepted"], &decided[1]["accepted"]), (&json!(1), &json!(0)));
}

#[test]
fn a_saved_model_answers_topics_infer_and_compare() {
    let folder = Folder::with(&[PRODUCTS, PATENTS, ("new.csv", "id,text\nn1,steam sensor\n")]);
    let saved = folder.run("match products.csv patents.jsonl --topics 2 --save model.xmatch");
    assert_eq!(saved.stdout, folder.run("match products.csv patents.jsonl").stdout);

    let inferred = folder.json("infer model.xmatch new.csv");
    let topic = &inferred[0]["topic"];
    let terms = &folder.json("topics model.xmatch")[topic.as_u64().unwrap() as usize]["right_terms"];
    assert!(terms.as_array().unwrap().contains(&json!("steam")), "{terms}");
    let comparison = folder.json(&format!("compare model.xmatch Quillon Tessel --topics {topic}"));
    assert_eq!((&comparison["groups"][0]["counts"], &comparison["groups"][1]["counts"]), (&json!([2]), &json!([0])));
}

#[test]
fn a_folder_of_text_files_is_a_collection() {
    let folder = Folder::with(&[PATENTS]);
    std::fs::create_dir(folder.path("notes")).unwrap();
    std::fs::write(folder.path("notes/valve.txt"), "Our valve,\nwith its seal").unwrap();
    let matches = folder.json("match notes patents.jsonl");
    assert_eq!((&matches[0]["left_id"], &matches[0]["right_id"]), (&json!("valve.txt"), &json!("P3")));
}

#[test]
fn the_patent_example_compares_its_companies() {
    let model = concat!(env!("CARGO_MANIFEST_DIR"), "/models/patents.xmatch");
    let folder = Folder::with(&[]);
    std::fs::copy(model, folder.path("patents.xmatch")).unwrap();
    let outcome = folder.run("compare patents.xmatch NVIDIA Qualcomm --axes 2");
    assert!(outcome.stdout.contains("Graphics") && outcome.stdout.contains("Calls"), "{}", outcome.stdout);
}

#[test]
fn wrong_files_and_options_say_what_is_wrong() {
    let folder = Folder::with(&[
        PRODUCTS,
        PATENTS,
        ("numbers.csv", "a,b\n1,2\n"),
        ("known.csv", "left_id,right_id,label\nk,P2,maybe\n"),
    ]);
    let cases = [
        ("match numbers.csv patents.jsonl", 1, "numbers.csv: there are no documents"),
        (
            "match products.csv patents.jsonl --known known.csv",
            1,
            "known.csv: row 1: the label must be 1 or 0, not \"maybe\"",
        ),
        ("topics products.csv", 1, "products.csv: this is not a Crossmatch model"),
        ("match products.csv patents.jsonl --text-column body", 2, "no column \"body\""),
        ("match products.csv patents.jsonl --topics 5000", 2, "from 1 to 1000"),
        ("match products.csv patents.jsonl --method best", 2, "cst-vem"),
    ];
    for (arguments, code, message) in cases {
        let outcome = folder.run(arguments);
        assert!(outcome.code == code && outcome.stderr.contains(message), "{arguments}: {}", outcome.stderr);
    }
}

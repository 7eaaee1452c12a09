use crate::Folder;

const NODES: (&str, &str) = (
    "nodes.jsonl",
    r#"{"id": "v1", "type": "venue", "name": "Journal of Canal Engineering"}
{"id": "a1", "type": "author", "name": "Ann Varn", "affiliation": ""}
{"id": "a2", "type": "author", "name": "Bo Keld", "affiliation": ""}
{"id": "p1", "type": "paper", "title": "Silt transport in braided canals: a survey", "year": "1998", "venue": "v1", "authors": ["a1", "a2"]}
{"id": "p2", "type": "paper", "title": "Lock gates under ice", "year": "2003", "venue": "v1", "authors": ["a2"]}"#,
);
const PAPERS: (&str, &str) = (
    "papers.csv",
    "id,Title,Authors,Journal,Year\nx,Silt transport in braided canals,\"Varn, A.; Keld, B.\",J. Canal Eng.,1998\ny,Glazes for salt kilns,\"Orlow, C.\",Kiln Letters,2001\n",
);

fn links(stdout: &str) -> Vec<&str> {
    let mut links: Vec<_> = stdout.lines().skip(1).map(|line| line.rsplit_once(',').unwrap().0).collect();
    links.sort_unstable();
    links
}

#[test]
fn a_graph_of_nodes_links_with_a_list_of_papers() {
    let folder = Folder::with(&[NODES, PAPERS, ("labels.csv", "type,left_id,right_id,label\npaper,p1,x,0\n")]);
    let outcome = folder.run("link-graphs nodes.jsonl papers.csv");
    assert!(outcome.stdout.starts_with("type,left_id,right_id,probability\n"), "{}", outcome.stderr);
    assert_eq!(
        links(&outcome.stdout),
        ["author,a1,\"Varn, A.\"", "author,a2,\"Keld, B.\"", "paper,p1,x", "venue,v1,J. Canal Eng."]
    );
    assert!(!folder.run("link-graphs nodes.jsonl papers.csv --labels labels.csv").stdout.contains("paper,"));
}

#[test]
fn wrong_files_say_what_is_expected() {
    let folder = Folder::with(&[
        NODES,
        ("towns.csv", "town,river\nMarrowby,Varn\n"),
        ("twice.csv", "id,type,name\n1,venue,A\n1,venue,B\n"),
    ]);
    for (file, message) in [
        ("towns.csv", "towns.csv: expected papers with the columns title"),
        ("twice.csv", "twice.csv: row 2: each venue needs an id of its own"),
    ] {
        let outcome = folder.run(&format!("link-graphs nodes.jsonl {file}"));
        assert!(outcome.code == 1 && outcome.stderr.contains(message), "{}", outcome.stderr);
    }
}

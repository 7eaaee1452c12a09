//! Targets for the files that Links and academic graphs store, and for graphs as input.

use std::sync::LazyLock;

use anyhow::Result;
use crossmatch::Progress;
use crossmatch::links::graphs::{GraphLinkOptions, GraphLinkage, GraphModel, GraphQuery, GraphTab, NodeType};
use crossmatch::links::{Learned, LinkOptions, Linkage, Scorer};
use crossmatch::math::Rng;
use crossmatch::table::{self, ReadOptions, Table};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Target, mutate};
use crate::paths;

pub const TARGETS: [Target; 5] = [
    Target { name: "link-scorer", samples: || kept("link-scorer"), mutate: overwrite, exercise: use_scorer },
    Target { name: "link-learning", samples: || kept("link-learning"), mutate: overwrite, exercise: use_learned },
    Target { name: "graph-linker", samples: || kept("graph-linker"), mutate: overwrite, exercise: use_networks },
    Target { name: "graph-links", samples: || kept("graph-links"), mutate: overwrite, exercise: use_graph_links },
    Target { name: "graph", samples: || Ok(GRAPHS.map(Vec::from).into()), mutate: mutate_graph, exercise: use_graph },
];

const GRAPHS: [&str; 2] = [
    r#"{"id": "v1", "type": "venue", "name": "Journal of Canal Engineering"}
{"id": "a1", "type": "author", "name": "Ann Varn", "affiliation": "Tessel Institute"}
{"id": "a2", "type": "author", "name": "Keld, B."}
{"id": "p1", "type": "paper", "title": "Silt in tidal canals: part 2", "year": 2011, "venue": "v1", "authors": ["a1", "a2"]}
{"id": "p2", "type": "paper", "title": "Lock gates of larch", "year": 2016, "venue": "v1", "authors": ["a1"]}"#,
    "id,title,authors,venue,year\n1,Silt in Tidal Canals,Varn A; Bo Keld,J. Canal Eng.,2011\n2,Lock gates,A. Varn,JCE,2016",
];

static SCORER: LazyLock<Scorer> = LazyLock::new(|| Scorer::from_bytes(&model("links")).expect("a sound model"));
static NETWORKS: LazyLock<GraphModel> =
    LazyLock::new(|| GraphModel::from_bytes(&model("graphs")).expect("a sound model"));

fn model(name: &str) -> Vec<u8> {
    std::fs::read(paths::repository(&format!("models/{name}.xmatch"))).expect("the models are committed")
}

/// These files have no checksum, so changes reach the loader.
fn kept(kind: &str) -> Result<Vec<Vec<u8>>> {
    Ok(vec![std::fs::read(paths::repository(&format!("tests/files/{kind}-1.xmatch")))?])
}

/// Keeps the length, without which the file would be refused at once; or cuts the file.
fn overwrite(sample: &[u8], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..rng.random_range(1..=3) {
        let at = rng.random_range(0..sample.len() - 4);
        match rng.random_range(0..20) {
            0 => return sample[..at].to_vec(),
            1..4 => bytes[at] ^= 1 << rng.random_range(0..8),
            4..10 => {
                let value =
                    [0.0, -1.0, 9999.0, 1e20, f32::MAX, f32::MIN, f32::NAN, 1e-40].choose(rng).expect("not empty");
                bytes[at / 4 * 4..][..4].copy_from_slice(&value.to_le_bytes());
            }
            _ => bytes[at..]
                .iter_mut()
                .filter(|byte| byte.is_ascii_digit())
                .take(1)
                .for_each(|digit| *digit = rng.random_range(b'0'..=b'9')),
        }
    }
    bytes
}

fn mutate_graph(sample: &[u8], rng: &mut Rng) -> Vec<u8> {
    mutate::text(sample, "\n~,~;~:~\"a1\", ~ and ~, Jr.~&amp;~é~折叠~İ~ß~?~.~-~[~]~paper~author~ ~1st ~'", rng)
}

fn link(scorer: &Scorer, learned: Option<Learned>) -> bool {
    let rows = [["Brindle Forge", "Askwith"], ["Nettle Press", "Marrowby"], ["Brindle Forges", "Askwith"]];
    let tables = vec![Table::from_rows(["name", "town"], rows), Table::from_rows(["firm", "place"], &rows[..2])];
    let Ok(linkage) = Linkage::new(tables, scorer, LinkOptions::default(), learned, Progress::silent()) else {
        return false;
    };
    assert!(linkage.scored_pairs().iter().all(|link| (0.0..=1.0).contains(&link.probability)));
    linkage.explainer().explain([1, 1]).expect("the rows exist");
    Learned::from_bytes(&linkage.learned().to_bytes()).expect("what was opened can be saved and opened again");
    true
}

fn use_scorer(bytes: &[u8]) -> bool {
    Scorer::from_bytes(bytes).is_ok_and(|scorer| link(&scorer, None))
}

fn use_learned(bytes: &[u8]) -> bool {
    Learned::from_bytes(bytes).is_ok_and(|learned| link(&SCORER, Some(learned)))
}

fn review(linkage: &GraphLinkage, networks: &GraphModel) {
    for link in linkage.result().links {
        assert!((0.0..=1.0).contains(&link.probability));
        let edges = linkage
            .explain(networks, link.kind, [&link.left_id, &link.right_id])
            .into_iter()
            .flat_map(|found| found.edges);
        assert!(edges.into_iter().all(|edge| edge.attention.is_finite()));
    }
    for (kind, tab) in NodeType::ALL.into_iter().flat_map(|kind| [(kind, GraphTab::Linked), (kind, GraphTab::Unsure)]) {
        linkage.page(&GraphQuery { kind, tab, offset: 0, count: usize::MAX });
    }
    GraphLinkage::from_bytes(&linkage.to_bytes()).expect("what was opened can be saved and opened again");
}

fn link_graph(bytes: &[u8], networks: &GraphModel) -> bool {
    let read = |bytes: &[u8]| table::read("", bytes, &ReadOptions::default()).map(|reading| reading.table);
    let (Ok(left), Ok(right)) = (read(bytes), read(GRAPHS[bytes.len() % 2].as_bytes())) else { return false };
    let linkage = GraphLinkage::new([&left, &right], networks, &GraphLinkOptions::default(), Progress::silent());
    linkage.inspect(|linkage| review(linkage, networks)).is_ok()
}

fn use_networks(bytes: &[u8]) -> bool {
    GraphModel::from_bytes(bytes).is_ok_and(|networks| link_graph(GRAPHS[0].as_bytes(), &networks))
}

fn use_graph_links(bytes: &[u8]) -> bool {
    GraphLinkage::from_bytes(bytes).inspect(|linkage| review(linkage, &NETWORKS)).is_ok()
}

fn use_graph(bytes: &[u8]) -> bool {
    link_graph(bytes, &NETWORKS)
}

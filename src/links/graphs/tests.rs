//! The three stages together, with the committed networks, on planted bibliographies.

use std::collections::BTreeSet;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::stage::Stage;
use super::*;
use crate::math::{Rng, seeded};
use crate::table::Table;
use crate::{ErrorCode, Progress};

const VENUES: [[&str; 2]; 4] = [
    ["Journal of Canal Engineering", "J. Canal Eng."],
    ["International Workshop on Kiln Glazes", "Proceedings of the Second International Workshop on Kiln Glazes"],
    ["Ferry Routing and Scheduling", "Ferry Scheduling and Routing"],
    ["The Marrowby Quarterly", "MARROWBY QUARTERLY"],
];
const PAPERS: usize = 240;
const TEAMS: usize = 30;

fn model() -> GraphModel {
    GraphModel::from_bytes(include_bytes!("../../../models/graphs.xmatch")).unwrap()
}

fn word(rng: &mut Rng) -> String {
    let mut letter = |letters: &[u8]| char::from(letters[rng.random_range(0..letters.len())]);
    (0..3).flat_map(|_| [letter(b"bdgklmnprstv"), letter(b"aeiou")]).collect()
}

/// Two graphs of nodes. Equal numbers in ids mean the same thing. Teams of three write the papers, and the first
/// member of every team has the same name. The right graph cuts titles and abbreviates names.
fn planted(seed: u64) -> [Table; 2] {
    let mut rng = seeded(seed);
    let mut tables = [(); 2].map(|()| Table::new(["id", "type", "name", "title", "year", "venue", "authors"]));
    for (venue, names) in VENUES.iter().enumerate() {
        (0..2).for_each(|side| tables[side].push_row([&format!("v{venue}"), "venue", names[side]]));
    }
    for author in 0..3 * TEAMS {
        let [given, family] =
            if author % 3 == 0 { ["Wen".to_owned(), "Quillon".to_owned()] } else { [word(&mut rng), word(&mut rng)] };
        let names = [format!("{given} {family}"), format!("{family}, {}.", &given[..1])];
        (0..2).for_each(|side| tables[side].push_row([&format!("a{author}"), "author", &names[side]]));
    }
    let vocabulary: Vec<String> = (0..300).map(|_| word(&mut rng)).collect();
    for paper in 0..PAPERS {
        let mut words = |count| {
            (0..count).map(|_| vocabulary[rng.random_range(0..vocabulary.len())].as_str()).collect::<Vec<_>>().join(" ")
        };
        let (main, subtitle, team) = (words(5), words(3), paper % TEAMS);
        let titles = [
            format!("{main}: {subtitle}"),
            if paper % 4 == 0 { main.clone() } else { format!("{main} - {subtitle}.") },
        ];
        let authors = format!(r#"["a{}", "a{}", "a{}"]"#, 3 * team, 3 * team + 1, 3 * team + 2);
        for side in (0..2).filter(|side| paper / TEAMS != *side) {
            tables[side].push_row([
                &format!("p{paper}"),
                "paper",
                "",
                &titles[side],
                &(1990 + paper % 23).to_string(),
                &format!("v{}", team % 4),
                &authors,
            ]);
        }
    }
    tables
}

fn link(tables: &[Table; 2], options: &GraphLinkOptions) -> GraphLinkage {
    GraphLinkage::new(tables.each_ref(), &model(), options, Progress::silent()).unwrap()
}

fn pairs(linkage: &GraphLinkage, kind: NodeType) -> BTreeSet<(String, String)> {
    linkage
        .result()
        .links
        .into_iter()
        .filter(|link| link.kind == kind)
        .map(|link| (link.left_id, link.right_id))
        .collect()
}

/// How many links are right, and how many wrong.
fn tally(linkage: &GraphLinkage, kind: NodeType) -> (usize, usize) {
    let (right, wrong): (Vec<_>, Vec<_>) = pairs(linkage, kind).into_iter().partition(|(left, right)| left == right);
    (right.len(), wrong.len())
}

#[test]
fn all_three_stages_find_the_planted_links_and_tell_namesakes_apart() {
    let linkage = link(&planted(1), &GraphLinkOptions::default());
    assert_eq!(NodeType::ALL.map(|kind| tally(&linkage, kind)), [(4, 0), (PAPERS - 2 * TEAMS, 0), (3 * TEAMS, 0)]);
}

#[test]
fn venues_link_by_name_alone_across_abbreviation_prefix_and_word_order() {
    let tables = [0, 1].map(|side| {
        let decoys =
            [["Journal of Canal History", "Glaze Letters"], ["J. Soil Eng.", "Marrowby Annals of Routing"]][side];
        let names = VENUES.iter().map(|names| names[side]).chain(decoys);
        Table::from_rows(
            ["id", "type", "name"],
            names.enumerate().map(|(id, name)| {
                [format!("{}", if id < 4 { id } else { id + 10 * side }), "venue".into(), name.into()]
            }),
        )
    });
    assert_eq!(tally(&link(&tables, &GraphLinkOptions::default()), NodeType::Venue), (4, 0));
}

#[test]
fn hashing_alone_links_the_titles_that_are_not_cut() {
    let (right, wrong) = tally(
        &link(&planted(2), &GraphLinkOptions { method: Some(GraphMethod::Hashing), ..Default::default() }),
        NodeType::Paper,
    );
    assert!(right >= (PAPERS - 2 * TEAMS) * 3 / 4 && wrong == 0, "{right} right, {wrong} wrong");
}

#[test]
fn neither_the_order_of_rows_nor_the_sides_change_a_probability_or_an_explanation() {
    for seed in [3, 7] {
        let tables = planted(seed);
        let shuffled = tables.each_ref().map(|table| {
            let mut rows: Vec<usize> = (0..table.row_count()).collect();
            rows.shuffle(&mut seeded(seed));
            Table::from_rows(table.columns(), rows.into_iter().map(|row| table.row(row)))
        });
        let (first, options) = (link(&tables, &GraphLinkOptions::default()), GraphLinkOptions::default());
        assert_eq!(first.result(), link(&shuffled, &options).result());
        let swapped =
            GraphLinkage::from_bytes(&link(&[tables[1].clone(), tables[0].clone()], &options).to_bytes()).unwrap();
        let turned = |link: GraphLink| GraphLink { left_id: link.right_id, right_id: link.left_id, ..link };
        assert_eq!(first.result().links, swapped.result().links.into_iter().map(turned).collect::<Vec<_>>());

        let attention = |linkage: &GraphLinkage, ids| {
            let GraphExplanation { nodes, edges, .. } = linkage.explain(&model(), NodeType::Author, ids).unwrap();
            let named =
                edges.iter().map(|edge| (nodes[edge.from].name.clone(), nodes[edge.to].name.clone(), edge.attention));
            (nodes[0].name.clone(), named.collect::<Vec<_>>())
        };
        let (own, other) = (attention(&first, ["a3", "a6"]), attention(&swapped, ["a6", "a3"]));
        assert_eq!((&*own.0, &*other.0, own.1), ("Wen Quillon", "Quillon, W.", other.1));
    }
}

#[cfg(feature = "threads")]
#[test]
fn the_number_of_threads_changes_nothing() {
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| link(&planted(8), &GraphLinkOptions::default()).to_bytes())
    };
    assert!(on(1) == on(5));
}

#[test]
fn files_of_version_1_still_open_and_are_refused_when_cut() {
    let networks: &[u8] = include_bytes!("../../../tests/files/graph-linker-1.xmatch");
    let saved: &[u8] = include_bytes!("../../../tests/files/graph-links-1.xmatch");
    let (model, linkage) = (GraphModel::from_bytes(networks).unwrap(), GraphLinkage::from_bytes(saved).unwrap());
    let model = GraphModel::from_bytes(&model.to_bytes()).unwrap();
    let ids: Vec<String> = linkage.result().links.into_iter().map(|link| link.right_id).collect();
    assert_eq!(ids, ["J. Canal Eng.", "b1", "b2", "Varn, A.", "Keld, B."]);
    let explanation = linkage.explain(&model, NodeType::Author, ["Ann Varn", "Varn, A."]).unwrap();
    assert_eq!((explanation.nodes.len(), explanation.edges.len()), (7, 12));
    assert!((explanation.edges[8].attention - 0.22604).abs() < 1e-4);
    assert!((0..saved.len()).step_by(13).all(|length| GraphLinkage::from_bytes(&saved[..length]).is_err()));
    assert!((0..networks.len()).step_by(997).all(|length| GraphModel::from_bytes(&networks[..length]).is_err()));
}

#[test]
fn a_paper_of_a_thousand_authors_and_a_word_of_many_letters_are_linked() {
    let rng = &mut seeded(9);
    let authors = (0..1000).map(|_| format!("{} {}", word(rng), word(rng))).collect::<Vec<_>>().join("; ");
    let tables = ["a", "b"].map(|end| {
        let long = format!("{}{end}", "ka".repeat(20_000));
        Table::from_rows(
            ["title", "authors", "venue"],
            [["Silt in tidal canals", &authors, "Canals"], [&long, &long, &long]],
        )
    });
    let linkage = link(&tables, &GraphLinkOptions::default());
    assert!(pairs(&linkage, NodeType::Paper).contains(&("1".into(), "1".into())));
    assert!(tally(&linkage, NodeType::Author).0 >= 1000);
}

#[test]
fn a_name_that_thousands_share_does_not_mean_all_pairs() {
    let graphs = [0, 1].map(|_| {
        let mut table = Table::new(["id", "type", "name", "affiliation"]);
        (0..2000).for_each(|author| {
            table.push_row([&author.to_string(), "author", "Wen Quillon", &format!("institute{author}")])
        });
        Bibliography::from_table(&table, &mut Vec::new()).unwrap()
    });
    let candidates = Authors::new(&graphs, &Titles::new(&graphs), [&[], &[]], Progress::silent()).candidates();
    assert!(
        candidates.len() <= 12 * 2000
            && (0..2000).filter(|&author| candidates.contains(&[author, author])).count() > 1950
    );
}

#[test]
fn answers_are_final() {
    let answer =
        |kind, left: &str, right: &str, same| GraphAnswer { kind, left_id: left.into(), right_id: right.into(), same };
    let answers = vec![answer(NodeType::Paper, "p100", "p100", false), answer(NodeType::Author, "a0", "a3", true)];
    let linkage = link(&planted(4), &GraphLinkOptions { answers, ..Default::default() });
    let has = |kind, left: &str, right: &str| pairs(&linkage, kind).contains(&(left.into(), right.into()));
    assert!(!has(NodeType::Paper, "p100", "p100") && has(NodeType::Author, "a0", "a3"));
    assert!(!has(NodeType::Author, "a0", "a0") && !has(NodeType::Author, "a3", "a3"));
}

#[test]
fn a_saved_linkage_explains_papers_and_authors() {
    let linkage = GraphLinkage::from_bytes(&link(&planted(5), &GraphLinkOptions::default()).to_bytes()).unwrap();
    let [title, authors] = &linkage.explain(&model(), NodeType::Paper, ["p100", "p100"]).unwrap().matrices[..] else {
        panic!("two matrices")
    };
    assert_eq!((title.left.len(), title.right.len(), title.values[4][4], authors.values[0][0]), (8, 5, 1.0, 0.7));

    let GraphExplanation { nodes, edges, .. } = linkage.explain(&model(), NodeType::Author, ["a3", "a3"]).unwrap();
    assert_eq!((&*nodes[0].name, &*nodes[1].name), ("Wen Quillon", "Quillon, W."));
    assert_eq!(nodes.iter().filter(|node| node.kind == NodeType::Paper && node.is_shared).count(), 6);
    let attention: f32 = edges.iter().filter(|edge| edge.from == 0).map(|edge| edge.attention).sum();
    assert!(attention > 0.0 && attention < 1.0, "the rest goes to the candidate itself");
    assert_eq!(linkage.explain(&model(), NodeType::Author, ["a3", "nobody"]).unwrap_err().code, ErrorCode::NotFound);
}

#[test]
fn odd_graphs_give_links_or_a_clear_error_but_never_panic() {
    let cells = ["", "paper", "author", "venue", "a", "b", r#"["a", "a", "x"]"#, "[", "2001", "Ü, J.", "折叠", ": ?"];
    let mut rng = seeded(6);
    let (model, mut linked) = (model(), 0);
    for _ in 0..300 {
        let tables = [0, 1].map(|_| {
            let rows = (0..rng.random_range(0..6)).map(|row| {
                let mut cell = |count: usize| cells[rng.random_range(0..count)].to_owned();
                [["a", "b", "c", "d", "e"][row].to_owned(), cell(4), cell(12), cell(12), cell(12), cell(12), cell(12)]
            });
            Table::from_rows(["id", "type", "name", "title", "year", "venue", "authors"], rows.collect::<Vec<_>>())
        });
        match GraphLinkage::new(tables.each_ref(), &model, &GraphLinkOptions::default(), Progress::silent()) {
            Ok(linkage) => {
                linked += usize::from(linkage.result().links.iter().all(|link| (0.5..1.0).contains(&link.probability)))
            }
            Err(error) => assert!(matches!(error.code, ErrorCode::InvalidInput | ErrorCode::EmptyInput), "{error}"),
        }
    }
    assert!(linked > 50, "{linked}");
}

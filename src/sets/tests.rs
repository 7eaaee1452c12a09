//! The built-in packs and users' own, through the public calls. The tables are invented or hold plain facts.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::*;
use crate::math::{dot, seeded};
use crate::table::Table;
use crate::{ErrorCode, Progress};

thread_local! {
    static CLASSES: Pack = Pack::load("", include_bytes!("../../models/classes.xmatch")).unwrap();
    static NAMES: Pack = Pack::load("", include_bytes!("../../models/names.xmatch")).unwrap();
}

const COUNTRIES: &str = "France, Japan, Brazil, Kenya, Canada, India, Norway, Peru, Egypt, Vietnam";
const PARTS: &str = "KX-2041-B, KX-7730-A, KT-1185-C, KX-0916-B";

fn list(names: &str) -> Vec<&str> {
    names.split(", ").collect()
}

/// Each column is a header and its cells.
fn table(columns: &[(&str, &str)]) -> Table {
    let rows = (0..list(columns[0].1).len()).map(|row| columns.iter().map(move |(_, cells)| list(cells)[row]));
    Table::from_rows(columns.iter().map(|&(header, _)| header), rows)
}

fn classify_with(table: &Table, packs: &[Pack]) -> Classification {
    classify_columns(table, Packs(packs), &ClassifyOptions::default(), Progress::silent()).unwrap()
}

fn classify(table: &Table) -> Classification {
    classify_with(table, &[CLASSES.with(Pack::clone)])
}

fn expand(seeds: &str, options: &ExpandOptions) -> Expansion {
    expand_set(&list(seeds), Packs(&[NAMES.with(Pack::clone)]), options).unwrap()
}

fn own_pack() -> Pack {
    let classes = [("Part", PARTS), ("Depot", "Marlow Quay, Fenwick, Orrin Cross, Sedge End")];
    let rows = classes.into_iter().flat_map(|(class, names)| list(names).into_iter().map(move |name| [name, class]));
    compile_pack(&[Table::from_rows(["name", "class"], rows)], None, Progress::silent()).unwrap().0
}

#[test]
fn the_other_cells_decide_what_a_name_means() {
    let cases = [
        ("Pittsburgh, Boston, Lincoln, Jackson, Madison, Cleveland", Some("City")),
        ("Bush, Obama, Lincoln, Jackson, Madison, Cleveland", Some("Politician")),
        (COUNTRIES, Some("Country")),
        ("Casablanca, Jaws, Vertigo, Alien, Psycho, Titanic", Some("Film")),
        ("Odalys Brennecke, Tobiah Quennell, Maren Oyelaran, Priya Vantongeren, Callum Ishikawa", Some("PersonName")),
        ("Varn Tooling Ltd, Sedge Logistics GmbH, Orrin & Sons, Quennell Holdings", Some("Company")),
        ("Garden Hoses, Door Closers, Shelf Brackets, Paint Rollers, Lighting", Some("Category")),
        ("quickly, beneath, although, seldom, rather, toward", None),
        ("xqzt, vbnmw, kkjh, zzpq, wrtk", None),
    ];
    for (cells, expected) in cases {
        assert_eq!(classify(&table(&[("", cells)])).columns[0].class.as_deref(), expected, "{cells}");
    }
}

#[test]
fn a_mix_of_siblings_gets_their_parent() {
    let cells = "Bald eagle, Grey wolf, Atlantic salmon, King cobra, Honey bee, Red fox, Barn owl, Rainbow trout";
    assert_eq!(classify(&table(&[("", cells)])).columns[0].class.as_deref(), Some("Animal"));
}

#[test]
fn the_key_column_gives_the_table_its_class_whatever_the_order_of_rows() {
    let ranks = "1, 2, 3, 4, 5, 6, 7, 8, 9, 10";
    let original = table(&[
        ("Rank", ranks),
        ("Tier", "a, b, a, a, b, a, b, b, a, a"),
        ("Name", COUNTRIES),
        ("Note", &", ".repeat(9)),
    ]);
    let result = classify(&original);
    assert_eq!((result.key_column, result.class.as_deref()), (Some(2), Some("Country")));
    assert_eq!((result.columns[0].class.as_deref(), result.columns[3].kind), (Some("Integer"), ClassKind::Empty));
    let mut rows: Vec<usize> = (0..10).collect();
    rows.shuffle(&mut seeded(1));
    assert_eq!(classify(&Table::from_rows(original.columns(), rows.iter().map(|&row| original.row(row)))), result);
    assert_eq!(classify(&table(&[("Rank", ranks)])).class, None);
}

#[test]
fn figures_keep_their_type_beside_a_total_and_dates_without_their_format() {
    let table = table(&[("id", "1, 2, 3, 4, 5, 6, Total"), ("Due date", "43835, 44274, 43799, 44756, 43153, 44095, ")]);
    let classes: Vec<_> = classify(&table).columns.into_iter().flat_map(|column| column.class).collect();
    assert_eq!(classes, ["Identifier", "Date"]);
}

#[test]
fn odd_cells_are_flagged_against_the_class_found_or_set() {
    let dates = format!("{}soon", "2024-03-01, ".repeat(10));
    let table = table(&[("Place", &format!("{COUNTRIES}, Albert Einstein")), ("When", &dates)]);
    assert_eq!(classify(&table).columns.iter().map(|column| &column.misfits[..]).collect::<Vec<_>>(), [[11], [11]]);
    let options =
        ClassifyOptions { corrections: vec![ClassCorrection { index: 1, class: Some("Email".into()) }], method: None };
    let corrected = classify_columns(&table, Packs(&[]), &options, Progress::silent()).unwrap();
    assert_eq!((corrected.columns[1].class.as_deref(), corrected.columns[1].misfits.len()), (Some("Email"), 11));
}

#[test]
fn completion_ranks_a_likely_newcomer_first_and_leaves_out_what_is_listed() {
    let table = table(&[(
        "Airport",
        "Munich Airport, Dublin Airport, Zurich Airport, Albert Einstein, Sedge End Regional Airport",
    )]);
    let facts =
        complete_pack(&table, Packs(&[CLASSES.with(Pack::clone)]), &ClassifyOptions::default(), Progress::silent())
            .unwrap()
            .facts;
    let found: Vec<_> = facts.iter().map(|fact| (fact.row, fact.class.as_str(), fact.listed_as.is_empty())).collect();
    assert_eq!(found, [(5, "Airport", true), (4, "Airport", false)]);
}

#[test]
fn set_vectors_ignore_order_and_are_near_for_sets_of_one_kind() {
    let packs = [CLASSES.with(Pack::clone)];
    let embed = |names: &str| embed_set(&list(names), Packs(&packs), None).unwrap();
    let countries = embed("Peru, Chad, Fiji");
    assert_eq!(countries, embed("Fiji, Peru, Chad, Peru"));
    assert!(dot(&countries, &embed("Spain, Nepal, Ghana")) > 0.3 + dot(&countries, &embed("Jaws, Vertigo, Alien")));
}

#[test]
fn a_column_is_mapped_beside_its_class() {
    let points = map_columns(&table(&[("Where", COUNTRIES)]), Packs(&[CLASSES.with(Pack::clone)])).unwrap();
    let apart = |label: &str| {
        points
            .iter()
            .find(|point| point.label == label)
            .map(|point| (point.x - points[0].x).hypot(point.y - points[0].y))
            .unwrap()
    };
    assert!(points[0].column == Some(0) && 2.0 * apart("Country") < apart("Film"), "{points:?}");
}

#[test]
fn expansion_gives_more_of_the_same_kind() {
    let cases = [
        (
            "France, China, USA",
            "Germany, Japan, Russia, India, Italy, United Kingdom, Canada, Australia, Spain, Brazil",
        ),
        (
            "Google, Facebook, Twitter",
            "Microsoft, Yahoo, YouTube, Amazon.com, Apple Inc., Instagram, LinkedIn, eBay, AOL, Myspace",
        ),
        (
            "apple, banana, orange",
            "pear, peach, grape, mango, pineapple, plum, cherry, lemon, apricot, melon, strawberry",
        ),
    ];
    for (seeds, expected) in cases {
        let names: Vec<String> =
            expand(seeds, &ExpandOptions::default()).suggestions.into_iter().map(|found| found.name).collect();
        assert!(names.iter().filter(|name| list(expected).contains(&name.as_str())).count() >= 4, "{names:?}");
        assert!(!names.iter().any(|name| list(seeds).contains(&name.as_str()) || name == "United States"), "{names:?}");
        let again = expand(seeds, &ExpandOptions { rejected: vec![names[0].clone()], top: 5 }).suggestions;
        assert!(again.len() == 5 && again.iter().all(|found| found.name != names[0]));
    }
}

#[test]
fn unknown_seeds_give_a_note_and_nothing_else() {
    let expansion = expand("Zzyrxq, France, Qwvbnt", &ExpandOptions::default());
    assert_eq!((expansion.suggestions, expansion.unknown), (vec![], vec!["Zzyrxq".into(), "Qwvbnt".into()]));
    assert!(expansion.notes[0].contains("Zzyrxq"));
}

#[test]
fn own_classes_work_alone_beside_the_built_in_ones_and_after_saving() {
    let table = table(&[
        ("a", "KX-5512-A, KT-9034-B, KX-3378-C, KX-1200-A"),
        ("b", "Fenwick, Sedge End, Tarn Head, Marlow Quay"),
        ("c", "Peru, Chad, Fiji, Spain"),
    ]);
    let classes = |packs: &[Pack]| {
        classify_with(&table, packs)
            .columns
            .into_iter()
            .map(|column| column.class.unwrap_or_default())
            .collect::<Vec<_>>()
    };
    let own = Pack::load("", &own_pack().save()).unwrap();
    assert_eq!(classify_with(&table, std::slice::from_ref(&own)), classify_with(&table, &[own_pack()]));
    assert_eq!(classes(&[own_pack()]), ["Part", "Depot", ""]);
    assert_eq!(classes(&[own_pack(), CLASSES.with(Pack::clone)]), ["Part", "Depot", "Country"]);
    assert_eq!(classes(&[own.without_class("Part")]), ["Identifier", "Depot", ""]);
    let found =
        expand_set(&["fenwick", "Sedge End"], Packs(&[own, NAMES.with(Pack::clone)]), &ExpandOptions::default())
            .unwrap();
    assert_eq!(
        found.suggestions.iter().map(|found| found.name.as_str()).collect::<Vec<_>>(),
        ["Marlow Quay", "Orrin Cross"]
    );
}

#[test]
fn a_pack_of_the_first_format_still_opens() {
    let pack = Pack::load("", include_bytes!("../../tests/files/pack-1.xmatch")).unwrap();
    assert_eq!(pack.own_class_summaries()[0].examples, ["Fenwick", "Sedge End"]);
    let column = classify_with(&table(&[("a", "Sedge End, Fenwick")]), std::slice::from_ref(&pack)).columns.remove(0);
    assert_eq!(column.class, Some(pack.own_class_summaries().remove(0).name));
}

#[test]
fn scrambled_packs_are_refused_by_name_or_still_work() {
    let (bytes, mut rng) = (include_bytes!("../../tests/files/pack-1.xmatch").to_vec(), seeded(3));
    for _ in 0..300 {
        let mut scrambled = bytes.clone();
        scrambled[rng.random_range(0..bytes.len())] = rng.random();
        match Pack::load("mine.xmatch", &scrambled) {
            Ok(pack) => assert!(classify_with(&table(&[("a", PARTS)]), &[pack]).columns[0].probability.is_finite()),
            Err(error) => assert!(
                error.code == ErrorCode::InvalidModel && error.to_string().starts_with("mine.xmatch: "),
                "{error}"
            ),
        }
    }
}

#[test]
fn csv_on_the_web_metadata_names_the_classes() {
    let metadata: serde_json::Value =
        serde_json::from_str(&classify(&table(&[("Land", COUNTRIES)])).to_csvw("my lands.csv")).unwrap();
    let column = &metadata["tableSchema"]["columns"][0];
    assert_eq!((&metadata["url"], &column["titles"]), (&"my%20lands.csv".into(), &"Land".into()));
    assert_eq!(column["dc:type"]["@id"], "http://dbpedia.org/ontology/Country");
}

//! Linking end to end with the committed scorer, on invented tables.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::*;
use crate::ErrorCode;
use crate::math::{Rng, seeded};

pub fn scorer() -> Scorer {
    Scorer::from_bytes(&std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/models/links.xmatch")).unwrap()).unwrap()
}

/// Lines of cells separated by "|". The first is the header.
pub fn table(text: &str) -> Table {
    let mut lines = text.lines().map(|line| line.trim_start().split('|'));
    Table::from_rows(lines.next().unwrap(), lines)
}

pub fn open(tables: Vec<Table>) -> Linkage {
    Linkage::new(tables, &scorer(), LinkOptions::default(), None, Progress::silent()).unwrap()
}

pub fn pairs(linkage: &Linkage) -> Vec<(u32, u32)> {
    linkage.links().links.iter().map(|link| (link.left_row, link.right_row)).collect()
}

fn linked(left: &str, right: &str) -> Vec<(u32, u32)> {
    pairs(&open(vec![table(left), table(right)]))
}

fn clusters(linkage: &Linkage) -> Vec<u32> {
    linkage.clusters().rows.iter().map(|row| row.cluster).collect()
}

pub fn word(rng: &mut Rng) -> String {
    let syllable = |_| [b"bdfgklmnprstvz"[rng.random_range(0..14)], b"aeiou"[rng.random_range(0..5)]].map(char::from);
    (0..3).flat_map(syllable).collect()
}

/// Two tables of people in different schemas. The first `shared` rows of each are the same people.
pub fn people(count: usize, shared: usize, seed: u64) -> Vec<Table> {
    let rng = &mut seeded(seed);
    let towns: Vec<String> = (0..25).map(|_| word(rng)).collect();
    let mut person = || {
        let (town, date) = (rng.random_range(0..25), [1950..2000, 1..13, 1..29].map(|range| rng.random_range(range)));
        (word(rng), word(rng), &towns[town], date)
    };
    let mut left = Table::new(["id", "given", "family", "town", "born"]);
    let mut right = Table::new(["birthday", "customer", "place"]);
    for row in 0..count {
        let own = person();
        let (given, family, town, [year, month, day]) = &own;
        left.push_row([&format!("p{row}"), given, family, town, &format!("{year}-{month:02}-{day:02}")]);
        let (given, mut family, town, [year, month, day]) = if row < shared { own } else { person() };
        if row % 3 == 0 {
            family.remove(3);
        }
        right.push_row([&format!("{day}/{month}/{year}"), &format!("{family}, {given}"), town]);
    }
    vec![left, right]
}

fn answers(answers: &[(u32, u32, bool)]) -> LinkDecisions {
    let answers = answers.iter().map(|&(left_row, right_row, same)| Answer { left_row, right_row, same }).collect();
    LinkDecisions { answers, ..LinkDecisions::default() }
}

#[test]
fn finds_planted_links_across_schemas_at_any_overlap() {
    for shared in [300, 150, 30, 3, 0] {
        let linkage = open(people(300, shared, 1));
        assert_eq!(pairs(&linkage), (1..=shared as u32).map(|row| (row, row)).collect::<Vec<_>>());
    }
    let result = open(people(300, 150, 1)).links();
    let mut columns: Vec<String> = result.columns.iter().map(ToString::to_string).collect();
    columns.sort();
    assert_eq!(columns, ["born = birthday", "given + family = customer", "town = place"]);
    assert_eq!(result.cardinality, Cardinality::OneToOne);
}

#[test]
fn the_order_of_rows_and_choosing_the_proposed_columns_change_nothing() {
    let tables = people(120, 60, 2);
    let by_id = |mut result: LinkResult| {
        result.links.sort_by_key(|link| link.right_row);
        result.links.into_iter().map(|link| (link.left_id, link.right_row, link.probability)).collect::<Vec<_>>()
    };
    let expected = open(tables.clone()).links();
    let mut order: Vec<usize> = (0..120).collect();
    order.shuffle(&mut seeded(3));
    let shuffled = Table::from_rows(tables[0].columns(), order.iter().map(|&row| tables[0].row(row)));
    let options = LinkOptions { columns: Some(expected.columns.clone()), ..LinkOptions::default() };
    let result = link(shuffled, tables[1].clone(), &scorer(), options, Progress::silent()).unwrap();
    assert_eq!(by_id(result), by_id(expected));
}

#[test]
fn blanks_and_ids_are_no_evidence() {
    let left = "id|name|town|fax\n1|Brindle Forge|Askwith|\n2|Nettle Press||\n3| | |\n4|n/a||";
    let right = "id|name|town|fax\n2|Copper Kettle||\n3|||\n4|N/A||\n9|Brindle Forge Ltd|Askwith|";
    let linkage = open(vec![table(left), table(right)]);
    assert_eq!(pairs(&linkage), [(1, 4)]);
    assert!(linkage.links().notes.contains(&"The left table: Empty, and ignored: \"fax\".".to_owned()));
}

#[test]
fn conflicting_numbers_count_against() {
    let left = "title|maker
        Tides of the Ember Coast, Volume I|Wick House
        Tides of the Ember Coast, Volume II|Wick House
        Field Guide to Lichens (4th edition)|Fallow Books
        Zentra kettle KT-220S|Zentra
        Zentra kettle KT-705B|Zentra";
    let right = "title|maker
        TIDES OF THE EMBER COAST: VOLUME 2|Wick House
        Tides of the Ember Coast, Volume IV|Wick House
        Field Guide to Lichens (fifth edition)|Fallow Books
        Zentra kettle KT-230S|Zentra
        Zentra Kettle KT705B|Zentra";
    assert_eq!(linked(left, right), [(2, 1), (5, 5)]);
    let explanation = open(vec![table(left), table(right)]).explainer().explain([4, 4]).unwrap();
    assert!(explanation.in_words(false).contains("The numbers in title differ: kt220s and kt230s."));
    let marks: Vec<_> = explanation.fields[0].left.iter().map(|piece| (piece.text.as_str(), piece.mark)).collect();
    assert_eq!(marks, [("Zentra kettle ", Mark::Same), ("KT-220S", Mark::Different)]);
}

#[test]
fn one_column_is_enough_in_any_script_and_at_any_size() {
    assert_eq!(linked("name\nBrindle Forge", "firm\nBRINDLE FORGE"), [(1, 1)]);
    assert_eq!(linked("name\nBrindle Forge", "firm\nCopper Kettle"), []);
    let cases = [
        ("名称\n青岚山茶业有限公司\n北溪自行车工厂\n白鹭湾书店", "公司\n北溪自行车厂\n红叶面包房\n青岚山茶业公司"),
        (
            "имя\nПекарня Синий Колос\nЗавод Тихая Заводь\nАптека Рябина",
            "фирма\nзавод «Тихая заводь»\nКафе Маяк\nПекарня Синий Колосс",
        ),
    ];
    for (left, right) in cases {
        assert_eq!(linked(left, right), [(1, 3), (2, 1)], "{left}");
    }
}

#[test]
fn a_repeated_row_shares_its_partner_unless_told_otherwise() {
    let orders = table("customer|paid\nBrindle Forge|yes\nNettle Press|no\nBrindle Forge|no");
    let mut linkage = open(vec![orders, table("customer\nNettle Press\nBrindle Forge")]);
    assert_eq!(pairs(&linkage), [(1, 2), (2, 1), (3, 2)]);
    assert_eq!(linkage.links().cardinality, Cardinality::ManyToOne);
    linkage.decide(&LinkDecisions { cardinality: Some(Cardinality::OneToOne), ..answers(&[(1, 2, true)]) }).unwrap();
    assert_eq!(pairs(&linkage), [(1, 2), (2, 1)]);
}

#[test]
fn one_value_repeated_on_both_sides_does_not_give_every_pair() {
    let repeated = Table::from_rows(["name"], vec![["Brindle Forge"]; 3000]);
    assert_eq!(pairs(&open(vec![repeated.clone(), repeated])).len(), 3000);
}

#[test]
fn a_shared_category_alone_links_nothing() {
    let rng = &mut seeded(5);
    let country = |row: usize| ["Norway", "Chile", "Kenya"][row % 3].to_owned();
    let left = Table::from_rows(["firm", "country"], (0..60).map(|row| [word(rng), country(row)]));
    let right = Table::from_rows(["depth", "country"], (0..60).map(|row| [format!("{}.5", 7 * row), country(row)]));
    assert_eq!(pairs(&open(vec![left, right])), []);
}

#[test]
fn answers_are_final_and_can_be_taken_back() {
    let mut linkage = open(people(40, 20, 4));
    let before = linkage.links();
    linkage.decide(&answers(&[(1, 1, false), (30, 35, true), (2, 2, false), (2, 2, true)])).unwrap();
    let after = pairs(&linkage);
    assert!(!after.contains(&(1, 1)) && after.contains(&(30, 35)) && after.contains(&(2, 2)));
    linkage.decide(&LinkDecisions::default()).unwrap();
    assert_eq!(linkage.links(), before);
    assert_eq!(linkage.decide(&answers(&[(41, 1, true)])).unwrap_err().code, ErrorCode::InvalidOption);
}

#[test]
fn saved_learning_gives_the_same_links_and_finds_its_answers_in_other_files() {
    let tables = people(40, 20, 4);
    let mut linkage = open(tables.clone());
    linkage.decide(&LinkDecisions { threshold: Some(0.4), ..answers(&[(1, 1, false), (30, 35, true)]) }).unwrap();
    let bytes = linkage.learned().to_bytes();
    assert!(!String::from_utf8_lossy(&bytes).contains(tables[0].cell(0, 1)));
    let apply = |tables| {
        Linkage::new(tables, &scorer(), LinkOptions::default(), Learned::from_bytes(&bytes).ok(), Progress::silent())
    };
    assert_eq!(apply(tables.clone()).unwrap().links(), linkage.links());

    let reversed = Table::from_rows(tables[0].columns(), (0..40).rev().map(|row| tables[0].row(row)));
    let later = pairs(&apply(vec![reversed, tables[1].clone()]).unwrap());
    assert!(!later.contains(&(40, 1)) && later.contains(&(11, 35)));
    assert_eq!(apply(vec![tables[0].clone()]).err().unwrap().code, ErrorCode::InvalidModel);
}

#[test]
fn the_joined_table_keeps_every_row() {
    let right = table("name|row\nCopper Kettle|x\nbrindle forge|y");
    let joined = open(vec![table("name\nNettle Press\nBrindle Forge"), right]).export(LinkExport::Joined);
    assert_eq!(joined.columns().join(" "), "left_row crossmatch_right_row probability left_name right_name right_row");
    let names: Vec<_> = joined.column(3).zip(joined.column(4)).collect();
    assert_eq!(names, [("Nettle Press", ""), ("Brindle Forge", "brindle forge"), ("", "Copper Kettle")]);
}

#[test]
fn spellings_of_one_row_group_and_blank_rows_do_not() {
    let mut linkage = open(vec![table(
        "id|name|town
        1|Café Größe|Mürz
        2||
        3|CAFE GROSSE|MURZ
        4|Nettle Press|Askwith
        5||
        6|Cafe\u{301} Größe|Mürz",
    )]);
    assert_eq!(clusters(&linkage), [1, 2, 1, 3, 4, 1]);
    linkage.decide(&answers(&[(6, 1, false), (4, 5, true)])).unwrap();
    assert_eq!(clusters(&linkage), [1, 2, 1, 3, 3, 4]);
}

#[test]
fn finds_planted_duplicates() {
    let source = people(200, 0, 6).remove(0);
    let mut table = source.clone();
    for row in 0..80 {
        let mut cells: Vec<String> = source.row(row / 2).map(str::to_owned).collect();
        cells[1 + row % 2].remove(2);
        table.push_row(cells);
    }
    let expected: Vec<u32> = (1..=200).chain((0..80).map(|row| row / 2 + 1)).collect();
    assert_eq!(clusters(&open(vec![table])), expected);
}

#[test]
fn odd_little_tables_give_finite_probabilities_or_a_clear_error() {
    let (rng, scorer) = (&mut seeded(7), scorer());
    let cells: Vec<&str> =
        "| |0|-1.50|1e999|a|a a a|北|\u{130}|\u{1f600}|3/4/2015|x1|&amp;|\u{663}|²|\u{1c5}|.5".split('|').collect();
    for round in 0..300 {
        let random_table = |_| {
            let (width, rows) = (rng.random_range(1..4), rng.random_range(0..6));
            let cells: Vec<&str> = (0..width * rows).map(|_| cells[rng.random_range(0..cells.len())]).collect();
            Table::from_rows(["a", "date", "c"][..width].to_vec(), cells.chunks(width))
        };
        let tables = (0..1 + round % 2).map(random_table).collect();
        match Linkage::new(tables, &scorer, LinkOptions::default(), None, Progress::silent()) {
            Ok(linkage) => {
                assert!(linkage.scored_pairs().iter().all(|link| (0.0..=1.0).contains(&link.probability)));
                let explanation = linkage.explainer().explain([1, 1]).unwrap();
                assert!(explanation.fields.iter().all(|field| field.weight.is_finite()));
            }
            Err(error) => assert_eq!(error.code, ErrorCode::EmptyInput),
        }
    }
}

//! What must hold for any tables, tried on seeded ones that are noisy enough to have pairs in doubt.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::tests::{open, pairs, scorer, table, word};
use super::*;
use crate::math::seeded;

/// Two tables drawn from few words, so that rivals abound. The first column is the id. No two rows are identical.
fn noisy(seed: u64) -> Vec<Table> {
    let rng = &mut seeded(seed);
    let words: Vec<String> = (0..60).map(|_| word(rng)).collect();
    let count = rng.random_range(20..200);
    let things: Vec<[usize; 5]> = (0..2 * count).map(|_| [0; 5].map(|_| rng.random_range(0..60))).collect();
    let counts = [count, if seed.is_multiple_of(2) { count } else { rng.random_range(10..2 * count) }];
    let side = |side: usize| {
        let mut rows = std::collections::BTreeMap::new();
        for (id, thing) in things.iter().enumerate().skip(side * count / 3).take(counts[side]) {
            let name = thing[..3].iter().map(|&word| &words[word][..rng.random_range(3..12).min(6)]);
            let (name, town) = (name.collect::<Vec<_>>().join(" "), words[thing[3] % 8].clone());
            rows.insert([name, town, (1950 + thing[4] + rng.random_range(0..5) / 4).to_string()], format!("t{id}"));
        }
        let columns = [["id", "name", "town", "year"], ["id", "firm", "place", "since"]][side];
        Table::from_rows(columns, rows.into_iter().map(|(cells, id)| [id].into_iter().chain(cells)))
    };
    [0, 1].map(side).into()
}

fn shuffled(table: &Table, seed: u64) -> Table {
    let mut order: Vec<usize> = (0..table.row_count()).collect();
    order.shuffle(&mut seeded(seed));
    Table::from_rows(table.columns(), order.into_iter().map(|row| table.row(row)))
}

/// Every scored pair by its ids, with its probability and whether it is accepted.
fn outcome(linkage: &Linkage, is_swapped: bool) -> Vec<([String; 2], f32, bool)> {
    let accepted = linkage.links().links;
    let describe = |link: Link| {
        assert!((0.0..=1.0).contains(&link.probability));
        let (is_accepted, mut ids) = (accepted.contains(&link), [link.left_id, link.right_id]);
        ids.rotate_left(usize::from(is_swapped));
        (ids, link.probability, is_accepted)
    };
    let mut all: Vec<_> = linkage.scored_pairs().into_iter().map(describe).collect();
    all.sort_by(|a, b| a.0.cmp(&b.0));
    all
}

#[test]
fn neither_the_order_of_rows_nor_the_sides_change_a_probability() {
    let mut doubtful = 0;
    for seed in 0..14 {
        let tables = noisy(seed);
        let expected = outcome(&open(tables.clone()), false);
        doubtful += expected.iter().filter(|pair| (0.1..0.9).contains(&pair.1)).count();
        let mut others: Vec<Table> = tables.iter().map(|table| shuffled(table, seed)).collect();
        assert_eq!(outcome(&open(others.clone()), false), expected, "shuffled, seed {seed}");
        others.reverse();
        assert_eq!(outcome(&open(others), true), expected, "swapped, seed {seed}");
    }
    assert!(doubtful > 10, "only {doubtful} pairs were in doubt");
}

#[test]
fn options_answers_and_explanations_follow_their_table_to_the_other_side() {
    let [first, second] = [false, true].map(|is_swapped| {
        let turn = usize::from(is_swapped);
        let (mut tables, mut names, mut rows) = (noisy(1), [["name"], ["firm"]], [2, 5]);
        tables.rotate_left(turn);
        names.rotate_left(turn);
        rows.rotate_left(turn);
        let [left, right] = names.map(|names| names.map(String::from).to_vec());
        let decisions = LinkDecisions {
            cardinality: Some([Cardinality::OneToMany, Cardinality::ManyToOne][turn]),
            answers: vec![Answer { left_row: rows[0], right_row: rows[1], same: true }],
            threshold: None,
        };
        let options = LinkOptions { columns: Some(vec![ColumnPair { left, right }]), decisions };
        let linkage = Linkage::new(tables, &scorer(), options.clone(), None, Progress::silent()).unwrap();
        assert_eq!(Some(linkage.links().columns), options.columns);
        let field = linkage.explainer().explain(rows).unwrap().fields.remove(0);
        (outcome(&linkage, is_swapped), if is_swapped { field.right } else { field.left })
    });
    assert_eq!(first, second);
}

#[test]
fn the_order_of_rows_changes_no_cluster() {
    for seed in 0..4 {
        let tables = noisy(seed);
        let rows = (0..).zip(&tables).flat_map(|(side, table)| {
            (0..table.row_count())
                .map(move |row| [format!("{side} {row}")].into_iter().chain(table.row(row).skip(1).map(String::from)))
        });
        let stacked = Table::from_rows(tables[0].columns(), rows);
        let [first, second] = [shuffled(&stacked, seed), stacked].map(|table| {
            let mut rows = open(vec![table]).clusters().rows;
            rows.sort_by(|a, b| a.id.cmp(&b.id));
            rows.iter().map(|row| rows.iter().position(|other| other.cluster == row.cluster)).collect::<Vec<_>>()
        });
        assert_eq!(first, second);
    }
}

#[cfg(feature = "threads")]
#[test]
fn the_number_of_threads_changes_no_probability() {
    let tables = super::tests::people(1500, 900, 8);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| [tables.clone(), noisy(3), vec![noisy(2).remove(1)]].map(|tables| open(tables).scored_pairs()))
    };
    assert_eq!(on(1), on(5));
}

#[test]
fn a_saved_scorer_and_saved_learning_give_the_same_probabilities() {
    let reloaded = Scorer::from_bytes(&scorer().to_bytes()).unwrap();
    for seed in 0..4 {
        let mut linkage = open(noisy(seed));
        let answer = |link: &Link| Answer {
            left_row: link.left_row,
            right_row: link.right_row,
            same: link.left_id == link.right_id,
        };
        let answers = linkage.scored_pairs().iter().step_by(7).map(answer).collect();
        linkage.decide(&LinkDecisions { answers, ..LinkDecisions::default() }).unwrap();
        let learned = Learned::from_bytes(&linkage.learned().to_bytes()).ok();
        let again = Linkage::new(noisy(seed), &reloaded, LinkOptions::default(), learned, Progress::silent()).unwrap();
        assert_eq!(outcome(&again, false), outcome(&linkage, false));
    }
}

#[test]
fn files_of_version_1_still_open_and_are_refused_when_cut() {
    let scorer: &[u8] = include_bytes!("../../tests/files/link-scorer-1.xmatch");
    let learned: &[u8] = include_bytes!("../../tests/files/link-learning-1.xmatch");
    let tables = vec![
        table(
            "name|town\nBrindle Forge|Askwith\nNettle Press|Marrowby\nCopper Kettle|Upper Varn\nOrlow Glassworks|Tessel",
        ),
        table(
            "firm|place\nCopper Kettle Ltd|Upper Varn\nBrindle Forge|Askwith\nThe Stinging Leaf|Marrowby\nOrlow Glasworks|Tessel",
        ),
    ];
    let (options, saved) = (LinkOptions::default(), Learned::from_bytes(learned).ok());
    let linkage =
        Linkage::new(tables, &Scorer::from_bytes(scorer).unwrap(), options, saved, Progress::silent()).unwrap();
    // The answers were that 1 is not 2, and that 2 is 3.
    assert_eq!((pairs(&linkage), linkage.summary().threshold), (vec![(2, 3), (3, 1), (4, 4)], 0.4));
    assert!((linkage.links().links[1].probability - 0.6415).abs() < 0.01);
    assert!((0..learned.len()).all(|length| Learned::from_bytes(&learned[..length]).is_err()));
    assert!((0..scorer.len()).step_by(997).all(|length| Scorer::from_bytes(&scorer[..length]).is_err()));
}

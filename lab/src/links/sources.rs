//! Tables of distinct things, from which synthetic jobs are made.

use std::collections::BTreeMap;

use anyhow::Result;
use crossmatch::math::Rng;
use rand::RngExt;
use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::case::{Case, Row, Sheet};
use super::noise::letters;
use crate::paths;

/// Classes whose names make up lists.
const LISTED: [&str; 4] = ["Scientist", "Book", "MilitaryPerson", "MusicalArtist"];

/// Drops rows that repeat another's name, since they may be the same thing, and sorts by name.
fn distinct(mut sheet: Sheet) -> Sheet {
    let mut seen = FxHashSet::default();
    let plain = |name: &str| crossmatch::text::fold(name).replace(|letter: char| !letter.is_alphanumeric(), "");
    sheet.rows.retain(|row| !plain(&row[0]).is_empty() && seen.insert(plain(&row[0])));
    sheet.rows.sort();
    sheet
}

/// One row for each entity of a real set.
pub fn of_case(case: &Case) -> Sheet {
    let firsts = case
        .entities()
        .into_iter()
        .filter_map(|entity| Some(case.sheets[0].rows[*entity[0].first()? as usize].clone()));
    Sheet { columns: case.sheets[0].columns.clone(), rows: firsts.collect() }
}

/// The larger table of sets whose gold is incomplete, and which are therefore never measured.
pub fn unlabelled() -> Result<Vec<Sheet>> {
    let load = |path: &str| Ok(distinct(Sheet::load(&format!("linking/{path}.csv.gz"))?.0));
    ["beer/left", "beer/right", "itunes-amazon/right"].map(load).into_iter().collect()
}

/// Web tables that have a column of names, which is moved to the front.
pub fn web_tables() -> Result<Vec<Sheet>> {
    #[derive(Deserialize)]
    struct WebTable {
        rows: Vec<Row>,
    }
    let mut sheets = Vec::new();
    for line in paths::read_data("tables/wikitablequestions/tables.jsonl.gz")?.lines() {
        let WebTable { rows } = serde_json::from_str(line)?;
        let width = rows.iter().map(Vec::len).min().unwrap_or(0).min(8);
        let is_name = |&column: &usize| {
            let names = rows
                .iter()
                .map(|row| &row[column])
                .filter(|cell| cell.chars().filter(|letter| letter.is_alphabetic()).count() > 5);
            10 * names.collect::<FxHashSet<_>>().len() > 9 * rows.len()
        };
        if let Some(key) = (0..width).find(is_name).filter(|_| rows.len() >= 30) {
            let mut sheet = Sheet { columns: (0..width).map(|column| letters_for(column, "web")).collect(), rows };
            sheet.keep_columns(
                &std::iter::once(key).chain((0..width).filter(|&column| column != key)).collect::<Vec<_>>(),
            );
            sheets.push(distinct(sheet));
        }
    }
    Ok(sheets)
}

/// A header that is like no other.
pub fn letters_for(column: usize, prefix: &str) -> String {
    format!("{prefix}{}", char::from(b'a' + column as u8))
}

/// The names of DBpedia's larger classes, in order.
pub struct Names(BTreeMap<String, Vec<String>>);

impl Names {
    pub fn load() -> Result<Self> {
        let mut classes: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for line in paths::read_data("tables/kb-dbpedia/entities.tsv.gz")?.lines().skip(1) {
            let mut cells = line.split('\t');
            if let (Some(title), Some(class)) = (cells.next(), cells.next()) {
                classes.entry(class.to_owned()).or_default().push(title.split(" (").next().unwrap_or(title).to_owned());
            }
        }
        classes.retain(|_, names| names.len() >= 4000);
        for names in classes.values_mut() {
            names.sort();
            names.dedup();
        }
        Ok(Self(classes))
    }

    /// A name of the class. A few are far more common than the rest, if `variety` is small.
    fn pick(&self, class: &str, variety: usize, rng: &mut Rng) -> &str {
        let names = &self.0[class];
        &names[(rng.random::<f32>().powi(3) * variety as f32) as usize * 7919 % names.len()]
    }

    /// `count` named things with invented attributes of the kinds that business tables have.
    pub fn sheet(&self, count: usize, rng: &mut Rng) -> Sheet {
        let class = self.0.values().nth(rng.random_range(0..self.0.len())).expect("the index is in range");
        let kind = rng.random_range(0..10);
        let variety = [8, 60, 400, 5000][rng.random_range(0..4)];
        let name = |name: String| match kind {
            // People, among whom namesakes are common.
            0..4 => {
                let mut part = || self.pick("Scientist", variety, rng).split(' ');
                format!("{} {}", part().next().unwrap_or_default(), part().next_back().unwrap_or_default())
            }
            // Products: a brand, a line and a model.
            4..6 => {
                let (brand, line) = (self.pick("Band", 30, rng), self.pick("VideoGame", variety, rng));
                let size =
                    format!("{}{}", 1 << rng.random_range(0..7), ["gb", " inch", " pack"][rng.random_range(0..3)]);
                format!("{brand} {line} {}{} {size}", letters(rng.random_range(1..4), rng), rng.random_range(10..9999))
            }
            _ => name,
        };
        let names = super::case::in_runs(class, count, &mut crossmatch::math::seeded(count as u64));
        let mut sheet =
            Sheet { columns: vec!["name".into()], rows: names.into_iter().map(name).map(|name| vec![name]).collect() };
        for column in 0..rng.random_range(if kind < 4 { 3..11 } else { 0..6 }) {
            let (kind, variety) = (rng.random_range(0..14), [3, 12, 100, 2000, 8000][rng.random_range(0..5)]);
            sheet.add_column(&letters_for(column, "fact"), |row| self.attribute(kind, variety, &row[0], rng));
        }
        sheet
    }

    fn attribute(&self, kind: u32, variety: usize, name: &str, rng: &mut Rng) -> String {
        let mut number = |range: std::ops::Range<u32>| rng.random_range(range);
        match kind {
            0 => (2020 - number(0..variety.clamp(8, 80) as u32)).to_string(),
            1 => format!("{}-{:02}-{:02}", number(1940..2020), number(1..13), number(1..29)),
            2 => format!("{}-{}-{}", 200 + number(0..variety.min(700) as u32), number(200..999), number(1000..9999)),
            3 => format!("{}.{:02}", 1 + number(1..40) * number(1..40), number(0..100)),
            4 => format!(
                "{} {} street",
                number(1..400),
                self.pick("Stream", 10 * variety, rng).split(' ').next().unwrap_or_default()
            ),
            5 => format!("{}{}", letters(variety % 3, rng), rng.random_range(10_000..10_000 + 40 * variety)),
            6 => format!(
                "{}@{}.example",
                name.replace(' ', "."),
                self.pick("City", variety, rng).replace([' ', ','], "")
            ),
            7 | 8 | 10 | 11 => {
                let (members, class) = (number(1..9), LISTED[(kind as usize + variety / 100) % 4]);
                (0..members).map(|_| self.pick(class, 40 * variety, rng)).collect::<Vec<_>>().join("; ")
            }
            9 => self.pick("University", variety, rng).to_owned(),
            _ => self.pick("City", variety, rng).to_owned(),
        }
    }
}

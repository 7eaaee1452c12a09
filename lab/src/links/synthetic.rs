//! Draws training jobs: parts of real sets, and tables set against damaged copies of themselves.

use std::collections::BTreeSet;

use crossmatch::math::Rng;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::case::{Case, Entity, Row, Sheet, in_runs};
use super::damage::Damage;
use super::noise::{Style, letters, twin};
use super::sources::letters_for;

/// A number of entities, as often between 10 and 100 as between 100 and 1,000.
pub fn size(most: usize, rng: &mut Rng) -> usize {
    if rng.random_bool(0.12) {
        rng.random_range(2..20)
    } else {
        (20.0 * (most as f32 / 20.0).powf(rng.random::<f32>().sqrt())) as usize
    }
}

fn overlap(rng: &mut Rng) -> f32 {
    match rng.random_range(0..100) {
        0..15 => 0.0,
        15..40 => rng.random_range(0.05..0.2),
        40..64 => rng.random_range(0.2..0.9),
        _ => 1.0,
    }
}

/// Drops columns and does damage, now and then.
fn vary(case: &mut Case, rng: &mut Rng) {
    let width = case.sheets[0].columns.len();
    let share = [0.0, 0.5, 1.0, 1.0, 1.0, 1.0, 1.0][rng.random_range(0..7)];
    if share < 1.0 {
        let kept: Vec<usize> = (0..width).filter(|&column| column == 0 || rng.random_bool(share)).collect();
        case.sheets.iter_mut().for_each(|sheet| sheet.keep_columns(&kept));
    }
    let has_codes = case.sheets[0].rows.iter().take(9).filter(|row| row[0].contains(char::is_numeric)).count() > 4;
    if rng.random_bool(if has_codes { 0.45 } else { 0.1 }) {
        case.sheets.iter_mut().for_each(|sheet| extract_brand_and_model(sheet, rng));
    }
    if rng.random_bool(0.17) {
        let first = rng.random_range(0..4) / 3;
        case.sheets.iter_mut().skip(first).for_each(|sheet| slip_into_name(sheet, rng));
    }
    let chance = if case.is_single() { 0.0 } else { [0.0, 0.0, 0.0, 0.0, 0.0, 0.3, 0.4, 0.9][rng.random_range(0..8)] };
    let others_differ = !case.is_single() && rng.random_bool(0.08);
    for damage in Damage::ALL {
        if rng.random_bool(chance) || (others_differ && matches!(damage, Damage::OthersDiffer)) {
            damage.apply(case, 1, rng);
        }
    }
}

/// Copies the name's first word and its longest code into columns of their own. The name may lose the code.
fn extract_brand_and_model(sheet: &mut Sheet, rng: &mut Rng) {
    let (filled, moved) = (rng.random_range(0.6..1.0), rng.random_range(0.0..0.8));
    sheet.add_column("brand", |row| row[0].split(' ').next().unwrap_or_default().to_owned());
    sheet.add_column("model", |row| {
        let codes =
            row[0].split(' ').filter(|word| word.len() > 4 && word.contains(|letter: char| letter.is_ascii_digit()));
        codes.max_by_key(|code| code.len()).filter(|_| rng.random_bool(filled)).unwrap_or_default().to_owned()
    });
    for row in sheet.rows.iter_mut().filter(|_| rng.random_bool(moved)) {
        row[0] = row[0].replace(&row[row.len() - 1], "");
    }
}

/// Moves short cells into the name, as a careless export does.
fn slip_into_name(sheet: &mut Sheet, rng: &mut Rng) {
    let rate = rng.random_range(0.2..0.6);
    for (name, others) in sheet.rows.iter_mut().filter_map(|row| row.split_first_mut()) {
        for cell in others.iter_mut().filter(|cell| cell.len() < 100 && rng.random_bool(rate)) {
            *name = format!("{name} {}", std::mem::take(cell));
        }
    }
}

/// A part of a real set with two tables, whose `entities` are in order of name.
pub fn resampled(case: &Case, entities: &[Entity], rng: &mut Rng) -> Case {
    let mut chosen = in_runs(entities, size(2500, rng) * rng.random_range(1..3), rng);
    let is_single = rng.random_bool(0.15);
    // A short list looked up in a long one.
    if !is_single && rng.random_bool(0.2) {
        let (side, share) = (rng.random_range(0..2), rng.random_range(0.02..0.3));
        chosen.iter_mut().skip(1).filter(|_| !rng.random_bool(share)).for_each(|entity| entity[side].clear());
    }
    let share = overlap(rng);
    let mut drawn = if is_single {
        case.of_entities(&chosen, rng).stacked(share, rng)
    } else {
        case.with_overlap(chosen, share, rng)
    };
    vary(&mut drawn, rng);
    drawn
}

/// A job made from up to `count` rows of `source`, which are distinct things.
pub fn synthetic(source: &Sheet, count: usize, rng: &mut Rng) -> Case {
    let mut things = in_runs(&source.rows, count, rng);
    let twin_rate =
        if rng.random_bool(0.55) { rng.random::<f64>().powi(2) * 0.4 + 1.0 / (things.len() + 3) as f64 } else { 0.0 };
    // Twins share a brand or a town, but seldom a phone number.
    let distinct_share = |column: usize| {
        things.iter().map(|row| &row[column]).collect::<BTreeSet<_>>().len() as f64 / things.len() as f64
    };
    let shared: Vec<f64> = (0..source.columns.len())
        .map(|column| rng.random::<f64>().sqrt() * (1.0 - 0.7 * distinct_share(column)))
        .collect();
    for at in 0..things.len() {
        if rng.random_bool(twin_rate) {
            let twin = twin(&mut things[at], &source.rows, &shared, rng);
            things.push(twin);
        }
    }
    things.shuffle(rng);

    let severity = [0.1, 0.3, 0.6, 0.6, 1.0, 1.3][rng.random_range(0..6)];
    let mut styles = [severity * rng.random::<f64>().powi(2), severity].map(|severity| {
        (0..source.columns.len()).map(|column| Style::random(column, severity, rng)).collect::<Vec<_>>()
    });
    let is_single = rng.random_bool(0.22);
    let is_wordy = things.iter().map(|row| row[0].split(' ').count()).sum::<usize>() > 5 * things.len() / 2;
    if is_wordy && !is_single && rng.random_bool(if source.columns.len() < 3 { 0.3 } else { 0.05 }) {
        styles[0][0] = Style::random(0, 0.0, rng);
        styles[1][0] = Style::abbreviating(0);
    }
    let copy_rates = [0.05, if is_single { 0.75 } else { 0.3 }]
        .map(|chance| f64::from(rng.random_bool(chance)) * rng.random_range(0.1..0.8f64));
    let copy_rates = [copy_rates[0], if is_single { copy_rates[1].powf(0.35) } else { copy_rates[1] }];
    things.truncate(4 + (things.len() as f64 * (1.0 - copy_rates[1]).sqrt()) as usize);
    let mut sheets = vec![Sheet { columns: source.columns.clone(), rows: Vec::new() }; 2];
    let left_share = if !is_single && rng.random_bool(0.3) { rng.random_range(0.1..0.6) } else { 1.0 };
    let mut gold = BTreeSet::new();
    for (at, thing) in things.iter().enumerate() {
        let [left, right] = [0, 1].map(|side| {
            let start = sheets[side].rows.len() as u32;
            let mut wanted = side == 1 || at == 0 || rng.random_bool(left_share);
            while wanted {
                // A copy is sometimes made from the one before, so that errors pile up.
                let previous = sheets[side].rows[start as usize..].last().filter(|_| rng.random_bool(0.25));
                let row =
                    styles[side].iter().map(|style| style.write(previous.unwrap_or(thing), &things, rng)).collect();
                sheets[side].rows.push(row);
                wanted = rng.random_bool(copy_rates[side]);
            }
            start..sheets[side].rows.len() as u32
        });
        gold.extend(left.flat_map(|left| right.clone().map(move |right| [left, right])));
    }
    let whole = Case::new(sheets, gold);
    let share = overlap(rng);
    let mut case = if is_single { whole.stacked(share, rng) } else { whole.with_overlap(whole.entities(), share, rng) };
    vary(&mut case, rng);
    reshape(&mut case, &source.rows, rng);
    case
}

/// Gives the sides the different schemas and the useless columns that real files have.
fn reshape(case: &mut Case, pool: &[Row], rng: &mut Rng) {
    let is_single = case.is_single();
    let sheet = case.sheets.last_mut().expect("a case has a sheet");
    let width = sheet.columns.len();
    if width > 1 && !is_single {
        let column = rng.random_range(1..width);
        match rng.random_range(0..12) {
            // Another vocabulary for the same categories.
            0..3 => sheet.rows.iter_mut().for_each(|row| row[column] = row[column].chars().rev().collect()),
            3 => {
                sheet.rows.iter_mut().for_each(|row| row[column - 1] = format!("{} {}", row[column - 1], row[column]));
                sheet.keep_columns(&(0..width).filter(|&other| other != column).collect::<Vec<_>>());
            }
            4..8 => {
                let spread = rng.random_range(0.01..0.4);
                for cell in sheet.rows.iter_mut().flatten().filter(|cell| cell.contains('.')) {
                    if let Ok(amount) = cell.parse::<f32>() {
                        *cell = format!("{:.2}", amount * (1.0 + spread * rng.random_range(-1.0..1.0)));
                    }
                }
            }
            _ => {}
        }
    }
    if rng.random_bool(0.3) && !is_single {
        sheet.columns = (0..sheet.columns.len()).map(|column| letters_for(column, "other")).collect();
    }
    let (has_reference, has_description, splits_name) =
        (rng.random_bool(0.15), rng.random_bool(0.15), rng.random_bool(0.15));
    for (side, sheet) in case.sheets.iter_mut().enumerate() {
        if has_reference {
            sheet.add_column("reference", |_| format!("{}{}", letters(side, rng), rng.random_range(1000..999_999)));
        }
        if has_description {
            let (length, repeats_name) = (rng.random_range(2..15), rng.random_bool(0.5));
            sheet.add_column("description", |row| {
                let others = (0..rng.random_range(0..length))
                    .map(|_| pool[rng.random_range(0..pool.len())][0].split(' ').next_back().unwrap_or_default());
                repeats_name.then_some(row[0].as_str()).into_iter().chain(others).collect::<Vec<_>>().join(" ")
            });
        }
        if splits_name && rng.random_bool(0.7) {
            sheet.add_column("rest", |row| row[0].split_once(' ').unwrap_or_default().1.to_owned());
            sheet.rows.iter_mut().for_each(|row| row[0] = row[0].split(' ').next().unwrap_or_default().to_owned());
        }
    }
}

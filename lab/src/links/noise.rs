//! How one source writes a column differently from another, and how a row differs from its near twin.

use std::collections::BTreeSet;

use crossmatch::math::Rng;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::case::Row;
use super::damage::last_first;

#[derive(Clone, Copy)]
enum Change {
    Typo,
    DigitTypo,
    Abbreviate,
    AbbreviateAll,
    Initials,
    Acronym,
    DropWord,
    Truncate,
    /// A word of the source's own, such as "Ltd" or "(new)".
    Filler,
    /// Words of other rows, as in a seller's embellished title.
    Embellish,
    AppendCell,
    Join,
    SplitCode,
    Reorder,
    LastFirst,
    Blank,
    Wrong,
}

/// Each change, the chance that a column suffers from it, and its highest rate there.
const CHANGES: [(Change, f64, f64); 17] = [
    (Change::Typo, 0.55, 0.6),
    (Change::DigitTypo, 0.25, 0.25),
    (Change::Abbreviate, 0.3, 0.7),
    (Change::AbbreviateAll, 0.12, 4.0),
    (Change::Initials, 0.12, 1.2),
    (Change::Acronym, 0.08, 0.3),
    (Change::DropWord, 0.4, 0.6),
    (Change::Truncate, 0.2, 0.4),
    (Change::Filler, 0.35, 1.0),
    (Change::Embellish, 0.2, 0.8),
    (Change::AppendCell, 0.15, 1.0),
    (Change::Join, 0.25, 0.25),
    (Change::SplitCode, 0.2, 0.5),
    (Change::Reorder, 0.12, 0.6),
    (Change::LastFirst, 0.1, 2.0),
    (Change::Blank, 0.5, 0.6),
    (Change::Wrong, 0.4, 0.5),
];

/// The habits of one source in one column.
pub struct Style {
    column: usize,
    rates: Vec<(Change, f64)>,
    fillers: Vec<String>,
    /// How much of a list it keeps.
    list_share: f64,
}

pub fn letters(count: usize, rng: &mut Rng) -> String {
    (0..count).map(|_| char::from(rng.random_range(b'a'..=b'z'))).collect()
}

fn any_word(rows: &[Row], column: usize, rng: &mut Rng) -> String {
    let words: Vec<&str> = rows[rng.random_range(0..rows.len())][column].split_whitespace().collect();
    words.choose(rng).copied().unwrap_or("plus").to_owned()
}

fn change_digit(word: &str, rng: &mut Rng) -> String {
    let mut letters: Vec<char> = word.chars().collect();
    let digits: Vec<usize> = (0..letters.len()).filter(|&at| letters[at].is_ascii_digit()).collect();
    // Serial numbers and years mostly differ at the end.
    if let Some(&at) = if rng.random() { digits.last() } else { digits.choose(rng) } {
        letters[at] = char::from(b'0' + (letters[at] as u8 - b'0' + rng.random_range(1..10)) % 10);
    }
    letters.into_iter().collect()
}

fn has_digit(word: &str) -> bool {
    word.contains(|letter: char| letter.is_ascii_digit())
}

impl Style {
    /// `severity` runs from 0, for no change, to about 1.
    pub fn random(column: usize, severity: f64, rng: &mut Rng) -> Self {
        let mut rates = Vec::new();
        for (change, chance, highest) in CHANGES {
            let scale = match change {
                Change::DigitTypo | Change::Wrong if column == 0 => 0.03,
                Change::Blank if column == 0 => 0.1,
                _ => 1.0,
            };
            if rng.random_bool(chance) {
                rates.push((change, (rng.random::<f64>() * highest * severity * scale).min(1.0)));
            }
        }
        let fillers = (0..rng.random_range(1..12)).map(|_| letters(rng.random_range(2..8), rng)).collect();
        Self { column, rates, fillers, list_share: rng.random_range(0.1..1.4) }
    }

    /// A source that shortens every long name by rule.
    pub fn abbreviating(column: usize) -> Self {
        Self {
            column,
            rates: vec![(Change::AbbreviateAll, 0.97), (Change::Truncate, 0.05)],
            fillers: Vec::new(),
            list_share: 1.0,
        }
    }

    /// The cell of `row` as this source would write it. `rows` lend words and wrong values.
    pub fn write(&self, row: &Row, rows: &[Row], rng: &mut Rng) -> String {
        let mut members: Vec<&str> = row[self.column].split(';').collect();
        if members.len() > 1 && self.list_share < 1.0 {
            members.shuffle(rng);
            members.truncate(1 + members[1..].iter().filter(|_| rng.random_bool(self.list_share)).count());
        }
        let mut words: Vec<String> = members.join("; ").split_whitespace().map(str::to_owned).collect();
        for &(change, rate) in &self.rates {
            if !words.is_empty() && rng.random_bool(rate) {
                self.apply(change, &mut words, row, rows, rng);
            }
        }
        words.join(" ")
    }

    fn apply(&self, change: Change, words: &mut Vec<String>, row: &Row, rows: &[Row], rng: &mut Rng) {
        let (count, at) = (words.len(), rng.random_range(0..words.len()));
        let is_wordy = count > 1 || !has_digit(&words[0]);
        let start = |word: &str, length: usize| {
            if has_digit(word) { word.to_owned() } else { word.chars().take(length).collect() }
        };
        match change {
            Change::Typo if !has_digit(&words[at]) => {
                let mut letters: Vec<char> = words[at].chars().collect();
                let place = rng.random_range(0..letters.len());
                let other = char::from(rng.random_range(b'a'..=b'z'));
                match rng.random_range(0..4) {
                    0 if letters.len() > 2 => drop(letters.remove(place)),
                    1 if place > 0 => letters.swap(place - 1, place),
                    2 => letters.insert(place, other),
                    _ => letters[place] = other,
                }
                words[at] = letters.into_iter().collect();
            }
            Change::DigitTypo if words[at].len() > 3 => words[at] = change_digit(&words[at], rng),
            Change::Abbreviate if count > 1 => words[at] = start(&words[at], rng.random_range(1..6)),
            Change::AbbreviateAll if count > 1 => {
                let is_kept = |(at, word): &(usize, &String)| *at == 0 || word.len() > 3 || has_digit(word);
                // One word is always shortened in the same way.
                let shortened =
                    |word: &String| start(word, if word.len().is_multiple_of(7) { 1 } else { 3 + word.len() % 4 });
                *words = words.iter().enumerate().filter(is_kept).map(|word| shortened(word.1)).collect();
            }
            Change::Initials if count > 1 => {
                words.iter_mut().take((count - 1).min(2)).for_each(|word| *word = start(word, 1))
            }
            Change::Acronym if count > 2 => {
                let run = at.min(count - 3)..(at + rng.random_range(2..5)).min(count);
                let acronym: String = words[run.clone()].iter().map(|word| start(word, 1)).collect();
                words.splice(run, [acronym]);
            }
            Change::DropWord if count > 2 => drop(words.remove(at)),
            Change::Truncate if count > 3 => words.truncate(rng.random_range(count / 2..count)),
            Change::Filler if is_wordy => {
                let filler = self.fillers[rng.random_range(0..self.fillers.len())].clone();
                words.insert(if filler.len().is_multiple_of(3) { 0 } else { count }, filler);
            }
            Change::Embellish if count > 2 => {
                for _ in 0..rng.random_range(1..2 + count / 2) {
                    let word = if rng.random_bool(0.1) {
                        rng.random_range(1000..999_999).to_string()
                    } else {
                        any_word(rows, self.column, rng)
                    };
                    words.insert(if rng.random_bool(0.7) { words.len() } else { at }, word);
                }
            }
            Change::AppendCell if is_wordy && row.len() > 1 => {
                let other = (self.column + rng.random_range(1..row.len())) % row.len();
                words.extend(row[other].split_whitespace().take(8).map(str::to_owned));
            }
            Change::Join if at > 0 => {
                let word = words.remove(at);
                words[at - 1].push_str(&word);
            }
            Change::SplitCode => {
                for word in words.iter_mut() {
                    if let Some(digit) = word.find(|letter: char| letter.is_ascii_digit()) {
                        word.insert(digit, ' ');
                    }
                }
            }
            Change::Reorder if rng.random() => words.rotate_left(at),
            Change::Reorder => words.shuffle(rng),
            Change::LastFirst => *words = last_first(&words.join(" ")).split(' ').map(str::to_owned).collect(),
            Change::Blank => words.clear(),
            Change::Wrong => {
                *words =
                    rows[rng.random_range(0..rows.len())][self.column].split_whitespace().map(str::to_owned).collect()
            }
            _ => {}
        }
        words.retain(|word| !word.is_empty());
    }
}

/// Makes a different thing that looks like `row`: the next model, another part or edition, a relative or a namesake.
/// `row` itself may gain a number. Each other column is `shared` with that chance.
pub fn twin(row: &mut Row, rows: &[Row], shared: &[f64], rng: &mut Rng) -> Row {
    let mut twin = row.clone();
    for column in 1..row.len() {
        if !rng.random_bool(shared[column]) {
            let is_code = has_digit(&row[column]) && !row[column].contains(' ');
            let other = rows[rng.random_range(0..rows.len())][column].clone();
            twin[column] = if is_code && rng.random() { change_digit(&row[column], rng) } else { other };
        }
    }
    let others_differ = twin.iter().zip(&*row).filter(|(a, b)| a != b && !a.is_empty() && !b.is_empty()).count();
    let mut words: Vec<String> = row[0].split_whitespace().map(str::to_owned).collect();
    let numbered: Vec<usize> = (0..words.len()).filter(|&at| has_digit(&words[at])).collect();
    match (rng.random_range(0..10), numbered.choose(rng)) {
        (_, Some(&at)) => {
            // Two things do not share a model number, whatever else differs.
            let code = numbered.iter().copied().filter(|&at| words[at].len() > 4).max_by_key(|&at| words[at].len());
            for at in BTreeSet::from_iter(code.into_iter().chain([at])) {
                words[at] = change_digit(&words[at], rng);
            }
        }
        (0..4, _) if others_differ > 1 => {}
        (0..6, _) => {
            let mark = match rng.random_range(0..3) {
                0 => format!("{} {}", ["part", "vol", "edition", "no"][rng.random_range(0..4)], rng.random_range(1..9)),
                1 => rng.random_range(1990..2025).to_string(),
                _ => {
                    format!("{}{}{}", letters(2, rng), rng.random_range(10..999), letters(rng.random_range(0..2), rng))
                }
            };
            words.push(change_digit(&mark, rng));
            row[0] = format!("{} {mark}", row[0]);
        }
        _ if words.len() > 1 => {
            let at = rng.random_range(0..words.len());
            words[at] =
                Some(any_word(rows, 0, rng)).filter(|word| *word != words[at]).unwrap_or_else(|| letters(6, rng));
        }
        _ => words.push(any_word(rows, 0, rng)),
    }
    twin[0] = words.join(" ");
    twin
}

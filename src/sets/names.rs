//! Names as packs compare them, and the choice of which cells stand for a column.

use rustc_hash::FxHashSet;

use super::is_placeholder;
use crate::text::fold;

/// Longer cells are cut: no name is this long.
const LONGEST_NAME: usize = 160;

/// A hash that is the same on every platform, since packs store it. FNV-1a, with a final mix of the high bits.
pub fn stable_hash(bytes: impl IntoIterator<Item = u8>) -> u64 {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let hash = bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, step);
    (hash ^ (hash >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// A name without its case, accents, punctuation, bracketed remarks and article. Initials are run together.
pub fn name_key(name: &str) -> String {
    let folded = fold(&name[..name.floor_char_boundary(LONGEST_NAME)]);
    let mut depth = 0usize;
    let is_gap = |letter: char| {
        match letter {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        // C++ and C# are not C; marks outside ASCII are parts of letters in many scripts.
        let is_part =
            letter.is_alphanumeric() || matches!(letter, '+' | '#') || ('\u{300}'..'\u{2000}').contains(&letter);
        depth > 0 || !is_part
    };
    let (mut key, mut after_initial) = (String::with_capacity(folded.len()), false);
    for word in folded.split(is_gap).filter(|word| !word.is_empty()) {
        let is_initial = word.len() == 1 && word.as_bytes()[0].is_ascii_alphabetic();
        if key == "the" {
            key.clear();
        } else if !(key.is_empty() || is_initial && after_initial) {
            key.push(' ');
        }
        key.push_str(word);
        after_initial = is_initial;
    }
    key
}

/// Other keys under which a pack may know the cell, likeliest first: "Fenn, Jo", "Varn, Ohio", "3. Varn", "Varn / Keld".
pub(super) fn other_keys(cell: &str) -> impl Iterator<Item = String> {
    let has_parts = cell.bytes().any(|byte| b",/;\n-".contains(&byte) || !byte.is_ascii());
    let turned = cell.split_once(',').map(|(last, first)| format!("{first} {last}"));
    let unranked = cell.trim_start_matches(|letter: char| letter.is_ascii_digit() || "#. ".contains(letter));
    let head = has_parts.then(|| cell.split([',', '/', ';', '–', '\n']).next()?.split(" - ").next()).flatten();
    let parts = [Some(unranked), head].into_iter().flatten().filter(move |part| part.len() < cell.len());
    turned.into_iter().map(|name| name_key(&name)).chain(parts.map(name_key)).filter(|key| key.len() > 2)
}

/// A cell with its key.
#[derive(Clone, Debug)]
pub struct Name<'a> {
    pub text: &'a str,
    pub key: String,
}

impl<'a> Name<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: text.trim(), key: name_key(text) }
    }
}

/// Up to `most` distinct names. Which ones, and their order, depends only on their text and never on their rows.
pub fn sample_names<'a>(cells: impl IntoIterator<Item = &'a str>, most: usize) -> Vec<Name<'a>> {
    let hash = |cell: &str| stable_hash(cell.bytes().take(LONGEST_NAME).map(|byte| byte.to_ascii_lowercase()));
    let filled = cells.into_iter().map(str::trim).filter(|cell| !is_placeholder(cell));
    let mut cells: Vec<(u64, &str)> = filled.map(|cell| (hash(cell), cell)).collect();
    // The rest are sorted only if the first few do not give enough names.
    let first = most.saturating_mul(4).min(cells.len());
    if first < cells.len() {
        cells.select_nth_unstable(first);
    }
    let (first, rest) = cells.split_at_mut(first);
    let sorted = [first, rest].into_iter().flat_map(|part| {
        part.sort_unstable();
        part.iter().copied()
    });
    let (mut last, mut seen) = (None, FxHashSet::default());
    let names = sorted.filter(|&(hash, _)| last.replace(hash) != Some(hash)).map(|(_, cell)| Name::new(cell));
    names.filter(|name| !name.key.is_empty() && seen.insert(stable_hash(name.key.bytes()))).take(most).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_share_a_key() {
        let cases = [
            ("The Long Walk (1999 film)", "long walk"),
            ("J. R. Fenn[3]", "jr fenn"),
            ("U.S.A.", "usa"),
            ("SÃO  TOMÉ*", "sao tome"),
            ("C++", "c++"),
            ("The", "the"),
        ];
        for (name, key) in cases {
            assert_eq!(name_key(name), key);
        }
        assert_eq!(other_keys("Fenn, Jo").collect::<Vec<_>>(), ["jo fenn", "fenn"]);
    }

    #[test]
    fn a_sample_ignores_order_repeats_and_blanks() {
        let keys = |cells: &[&str]| -> Vec<_> {
            sample_names(cells.iter().copied(), 3).into_iter().map(|name| name.key).collect()
        };
        assert_eq!(
            keys(&["Ash", "Elm", "Oak", "Yew", "Fir"]),
            keys(&["fir", "", "Yew", "Oak", "n/a", "Oak", "Elm", "Ash"])
        );
    }
}

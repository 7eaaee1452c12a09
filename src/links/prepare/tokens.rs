//! Splits a cell into tokens, so that different ways of writing one word, number or code give the same token.

use std::fmt::Write;

use super::dates::{self, DateOrder};
use crate::sets::is_placeholder;
use crate::text::{fold_into, is_unspaced, words};

/// After these words a lone "i", "v" or "x" is a numeral, not an initial.
const NUMBERED: [&str; 12] =
    ["part", "pt", "vol", "volume", "book", "chapter", "phase", "type", "mark", "mk", "episode", "series"];
const LONGEST_CODE: usize = 24;

#[derive(Default)]
pub struct Splitter {
    folded: String,
    token: String,
}

impl Splitter {
    /// Calls `emit` with each token. With a `date_order`, a cell that starts with a date gives one token for it.
    pub fn split(&mut self, cell: &str, date_order: Option<DateOrder>, emit: &mut impl FnMut(&str)) {
        let Self { folded, token } = self;
        folded.clear();
        fold_into(html_escape::decode_html_entities(cell).trim(), folded);
        let mut text = folded.as_str();
        if is_placeholder(text) {
            return;
        }
        if let Some((date, rest)) = date_order.and_then(|order| dates::parse(text, order)) {
            emit(&date.to_string());
            // Midnight is how a date without a time is often exported.
            text = if rest.bytes().any(|digit| (b'1'..=b'9').contains(&digit)) { rest } else { "" };
        } else if let Some(amount) = amount(text, token) {
            return emit(amount);
        }
        let mut is_numbered = false;
        for chunk in text.split(|letter: char| letter.is_whitespace() || ";|()[]@".contains(letter)) {
            if chunk.is_empty() {
                continue;
            }
            let mut emit_word = |word: &str| {
                emit(numeral(word, is_numbered).unwrap_or(word));
                is_numbered = NUMBERED.contains(&word);
            };
            if chunk.bytes().all(|letter| letter.is_ascii_lowercase()) {
                emit_word(chunk);
            } else if let Some(number) = number(chunk, token) {
                emit_word(number);
            } else {
                chunk.split(',').for_each(|part| split_chunk(part, token, &mut emit_word));
            }
        }
    }
}

fn split_chunk(chunk: &str, token: &mut String, emit: &mut impl FnMut(&str)) {
    let is_code = chunk.len() <= LONGEST_CODE
        && chunk.contains(char::is_numeric)
        && chunk.contains(char::is_alphabetic)
        && !chunk.contains(is_unspaced);
    if !is_code {
        for range in words(chunk) {
            // "c++" and "c#" are not "c".
            let signs = &chunk[range.end..];
            let is_signed = !signs.is_empty() && signs.bytes().all(|sign| matches!(sign, b'+' | b'#'));
            emit(if is_signed { &chunk[range.start..] } else { &chunk[range] });
        }
        return;
    }
    token.clear();
    for (at, letter) in chunk.char_indices() {
        let is_digit = |letter: char| letter.is_ascii_digit();
        let is_point = letter == '.' && token.ends_with(is_digit) && chunk[at + 1..].starts_with(is_digit);
        if letter.is_alphanumeric() || is_point || (letter == '+' && at + 1 == chunk.len()) {
            token.push(letter);
        }
    }
    let suffix = token.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let is_ordinal = ["st", "nd", "rd", "th"].contains(&suffix);
    emit(&token[..token.len() - if is_ordinal { 2 } else { 0 }]);
}

fn numeral(word: &str, is_numbered: bool) -> Option<&'static str> {
    Some(match word {
        "i" if is_numbered => "1",
        "v" if is_numbered => "5",
        "x" if is_numbered => "10",
        "one" | "first" => "1",
        "ii" | "two" | "second" => "2",
        "iii" | "three" | "third" => "3",
        "iv" | "four" | "fourth" => "4",
        "five" | "fifth" => "5",
        "vi" | "six" | "sixth" => "6",
        "vii" | "seven" | "seventh" => "7",
        "viii" | "eight" | "eighth" => "8",
        "ix" | "nine" | "ninth" => "9",
        "ten" | "tenth" => "10",
        "xii" => "12",
        "xiii" => "13",
        "xiv" => "14",
        "xv" => "15",
        _ => return None,
    })
}

/// A cell that is one number and nothing else but symbols, with its sign and without trailing zeros.
fn amount<'a>(cell: &str, token: &'a mut String) -> Option<&'a str> {
    number(cell, token)?;
    if token.contains('.') {
        token.truncate(token.trim_end_matches('0').len());
    }
    if cell.trim_start_matches(['$', '€', '£', ' ']).starts_with(['-', '−']) && token != "0" {
        token.insert(0, '-');
    }
    Some(token)
}

/// Digits with the separators of any locale, as digits with at most a decimal point. "1987.0" is "1987".
fn number<'a>(chunk: &str, token: &'a mut String) -> Option<&'a str> {
    let digits = chunk.trim_matches(|letter: char| !letter.is_alphanumeric());
    if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit() || matches!(digit, b'.' | b',')) {
        return None;
    }
    let (whole, fraction) = match digits.rfind(['.', ',']) {
        Some(at) => {
            let (whole, mark, last) = (&digits[..at], &digits[at..=at], &digits[at + 1..]);
            let groups_thousands = mark == "," && last.len() == 3 && !whole.contains('.') && whole != "0";
            if groups_thousands || whole.contains(mark) { (digits, "") } else { (whole, last) }
        }
        None if chunk.starts_with('.') => ("0", digits),
        None => (digits, ""),
    };
    if whole.split(['.', ',']).skip(1).any(|group| group.len() != 3) {
        return None;
    }
    token.clear();
    token.extend(whole.chars().filter(char::is_ascii_digit));
    if fraction.bytes().any(|digit| digit != b'0') {
        write!(token, ".{fraction}").ok()?;
    }
    Some(token)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_value_give_the_same_tokens() {
        let cases = [
            ("Fan QT-350/H, 1.5mm", "fan qt350h 1.5mm"),
            ("Caf&eacute; &amp; Bar", "cafe bar"),
            ("1987.0", "1987"),
            ("€ 1.204,50", "1204.5"),
            ("-1,204.50", "-1204.5"),
            ("1,200,000 units v. 2.10", "1200000 units v 2.10"),
            ("007", "007"),
            ("10.2.33", "10 2 33"),
            ("Part I, 2nd edition, I. Orlow III", "part 1 2 edition i orlow 3"),
            ("C++ and C#", "c++ and c#"),
            ("mira4@quillon.example", "mira4 quillon example"),
            ("折叠车 X1", "折叠 叠车 x1"),
            (" N/A ", ""),
            ("--", ""),
        ];
        for (cell, expected) in cases {
            let mut tokens = Vec::new();
            Splitter::default().split(cell, None, &mut |token| tokens.push(token.to_owned()));
            assert_eq!(tokens.join(" "), expected, "{cell}");
        }
    }
}

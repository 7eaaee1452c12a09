//! Splits text into words, in any script.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

/// Whether the character belongs to a script that is written without spaces: Han, kana, Thai, Lao, Khmer or Myanmar.
pub fn is_unspaced(letter: char) -> bool {
    matches!(letter,
        '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{30ff}'
        | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

fn is_word_part(letter: char) -> bool {
    letter.is_alphanumeric() || (!letter.is_ascii() && is_combining_mark(letter))
}

/// The byte range of each run of letters and digits. Unspaced scripts give overlapping pairs of characters instead,
/// which need no dictionary; a character that stands alone is a word.
pub fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut at, mut paired) = (0, false);
    let letter_at = |at: usize| text[at..].chars().next();
    std::iter::from_fn(move || {
        loop {
            // Most text is ASCII, which is quicker to walk by bytes.
            at += text.as_bytes()[at..].iter().position(|byte| !byte.is_ascii() || byte.is_ascii_alphanumeric())?;
            let (start, first) = (at, letter_at(at)?);
            at += first.len_utf8();
            if !is_word_part(first) {
                continue;
            }
            while !is_unspaced(first) {
                at += text.as_bytes()[at..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
                match letter_at(at).filter(|&next| !next.is_ascii() && is_word_part(next) && !is_unspaced(next)) {
                    Some(next) => at += next.len_utf8(),
                    None => return Some(start..at),
                }
            }
            let second = letter_at(at).filter(|&next| is_unspaced(next) && is_word_part(next));
            let ends_a_pair = std::mem::replace(&mut paired, second.is_some());
            match second {
                Some(second) => return Some(start..at + second.len_utf8()),
                None if !ends_a_pair => return Some(start..at),
                None => {}
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::words;

    #[test]
    fn splits_every_script() {
        let cases: [(&str, &[&str]); 4] = [
            ("Wi-Fi, 802.11n!", &["Wi", "Fi", "802", "11n"]),
            ("cafe\u{301} किताब", &["cafe\u{301}", "किताब"]),
            ("折叠车架，书 USB接口", &["折叠", "叠车", "车架", "书", "USB", "接口"]),
            ("... ---", &[]),
        ];
        for (text, expected) in cases {
            assert_eq!(words(text).map(|range| &text[range]).collect::<Vec<_>>(), expected);
        }
    }
}

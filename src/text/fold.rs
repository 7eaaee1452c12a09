//! Removes the differences of spelling that carry no meaning: case, accents, width and ligatures.

use unicode_normalization::UnicodeNormalization;

include!(concat!(env!("OUT_DIR"), "/plain_spelling.rs"));

pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    fold_into(text, &mut folded);
    folded
}

/// Appends the folded form of `text` to `folded`.
pub fn fold_into(text: &str, folded: &mut String) {
    if text.is_ascii() {
        let start = folded.len();
        folded.push_str(text);
        folded[start..].make_ascii_lowercase();
        return;
    }
    for letter in text.nfkd().filter(|&mark| !is_ignorable(mark)).nfc().flat_map(char::to_lowercase) {
        match plain_spelling(letter) {
            Some(plain) => folded.push_str(plain),
            None => folded.push(if letter == 'ς' { 'σ' } else { letter }),
        }
    }
}

/// Accents and invisible marks. The marks of other scripts stay: in Devanagari, Thai or kana they tell words apart.
fn is_ignorable(mark: char) -> bool {
    matches!(mark, '\u{300}'..='\u{36f}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

#[cfg(test)]
mod tests {
    use super::fold;

    #[test]
    fn spellings_of_one_word_meet_and_different_words_stay_apart() {
        let cases = [
            ("Crème BRÛLÉE", "creme brulee"),
            ("Cre\u{300}me", "creme"),
            ("Straße Łódź Søby", "strasse lodz soby"),
            ("D’Arcy\u{a0}Ｌｔｄ", "d'arcy ltd"),
            ("ΟΔΌΣ οδός", "οδοσ οδοσ"),
            ("がか 한국 किताब", "がか 한국 किताब"),
        ];
        for (text, folded) in cases {
            assert_eq!(fold(text), folded);
        }
    }
}

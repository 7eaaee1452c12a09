//! Ways to reach someone, and the names of people and firms. Input is folded unless a function says otherwise.

use super::{calendar, figures, listed};

const STREET_WORDS: &str = "street st avenue ave av road rd boulevard blvd lane ln drive dr way court ct place pl square sq \
    terrace highway hwy parkway pkwy crescent close circle plaza suite floor box broadway route rue chemin allee quai via \
    viale piazza corso calle carrer avenida avda paseo rua ul ulica jl jalan str";
const STREET_ENDINGS: [&str; 13] =
    ["strasse", "str", "weg", "platz", "gasse", "allee", "straat", "laan", "gracht", "gatan", "vagen", "vej", "katu"];
const FIRM_WORDS: &str = "ltd limited inc incorporated llc llp plc corp corporation co company gmbh ag kg sarl srl spa bv nv \
    ab oy pty group holdings partners associates industries solutions services systems technologies bank foundation \
    association institute university council agency society sons enterprises consulting labs";

pub(super) fn is_email(text: &str) -> bool {
    let address = text.strip_suffix('>').and_then(|text| text.rsplit('<').next()).unwrap_or(text);
    address.split_once('@').is_some_and(|(user, host)| !user.is_empty() && !user.contains([' ', '/']) && is_host(host))
}

fn is_host(host: &str) -> bool {
    let is_label = |label: &str| !label.is_empty() && label.chars().all(|c| c.is_alphanumeric() || c == '-');
    host.split('.').all(is_label)
        && host.rsplit_once('.').is_some_and(|(_, top)| top.len() > 1 && top.chars().all(char::is_alphabetic))
}

pub(super) fn is_url(text: &str) -> bool {
    if ["http://", "https://", "ftp://", "www."].iter().any(|start| text.starts_with(start)) {
        return true;
    }
    if !text.contains(['.', '/']) {
        return false;
    }
    let is_file =
        text.rsplit_once('.').is_some_and(|(_, end)| listed("html htm php aspx jpg jpeg png gif webp svg pdf", end));
    if !text.contains(' ') && text.len() > 4 && (text.starts_with('/') || (text.contains('/') && is_file)) {
        return true;
    }
    let host = text.trim_start_matches("//").split('/').next().unwrap_or_default();
    let top = host.rsplit('.').next().unwrap_or_default();
    let tops = "com org net edu gov io co info biz app dev example uk de fr nl es it ca au ch se jp cn br in ru eu us";
    !text.contains(' ') && is_host(host) && listed(tops, top)
}

/// Letters as `a` and digits as `0`.
fn pattern(text: &str) -> String {
    text.chars()
        .map(|c| {
            if c.is_ascii_digit() {
                '0'
            } else if c.is_ascii_alphabetic() {
                'a'
            } else {
                c
            }
        })
        .collect()
}

/// Seven to fifteen digits with a telephone's punctuation, or none.
pub(super) fn may_be_phone(text: &str) -> bool {
    let number = text.trim_start_matches("tel:").split(['x', 'e', ';']).next().unwrap_or_default();
    (7..=15).contains(&number.bytes().filter(u8::is_ascii_digit).count())
        && number.bytes().all(|byte| byte.is_ascii_digit() || b"+()-./ ".contains(&byte))
}

/// Spelt as only telephone numbers are.
pub(super) fn is_phone(text: &str) -> bool {
    if !may_be_phone(text) || calendar::is_date(text) {
        return false;
    }
    let digits = text.bytes().filter(u8::is_ascii_digit).count();
    let is_other_code = ["000-00-0000", "00000-0000"].contains(&pattern(text).as_str())
        || (text.matches('.').count() == 3 && !text.starts_with('+'))
        || (text.matches('-').count() > 2 && (digits == 13 || pattern(text).ends_with("-0")));
    let is_grouped = text.contains([' ', '-', '.', '(']) && figures::number(text).is_none();
    (text.starts_with('+') && digits >= 9 && (is_grouped || !text.contains('.')))
        || (is_grouped
            && !is_other_code
            && (digits >= 9 || pattern(text) == "000-0000" || text.starts_with(['0', '('])))
}

/// The forms that nothing else has: British, Canadian, Dutch, ZIP+4, Brazilian and Portuguese.
pub(super) fn is_postal_code(text: &str) -> bool {
    const FORMS: [&str; 14] = [
        "a0 0aa",
        "a00 0aa",
        "aa0 0aa",
        "aa00 0aa",
        "a0a 0aa",
        "aa0a 0aa",
        "a0a 0a0",
        "a0a0a0",
        "aa00aa",
        "aa000aa",
        "aa0a0aa",
        "00000-0000",
        "00000-000",
        "0000-000",
    ];
    let form = pattern(text);
    FORMS.contains(&form.as_str())
        || (form == "0000 aa" && !figures::is_quantity(text) && !listed("ad bc ce", &text[5..]))
}

pub(super) fn may_be_postal_code(text: &str) -> bool {
    (3..=10).contains(&text.len())
        && text.bytes().any(|byte| byte.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" -".contains(&byte))
}

fn plain_words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}

pub(super) fn is_street_address(text: &str) -> bool {
    let words: Vec<&str> = plain_words(text).take(23).collect();
    let is_street = |word: &&str| listed(STREET_WORDS, word) || STREET_ENDINGS.iter().any(|end| word.ends_with(end));
    let is_figure = |word: &&str| word.starts_with(|first: char| first.is_ascii_digit());
    // A house number and several short parts make an address in any language.
    let has_figure = words.iter().any(is_figure);
    let is_in_parts = has_figure
        && text.matches(", ").count() >= 2
        && text.split(", ").all(|part| part.split(' ').count() <= 6)
        && words.iter().filter(|word| !is_figure(word)).count() >= 4
        && words.iter().any(|word| is_figure(word) && !calendar::is_year(word));
    let is_street_name = words.first().is_some_and(|first| listed("rue chemin calle rua avenida jalan", first))
        || words.last().is_some_and(|last| listed("street avenue", last));
    let is_numbered = has_figure && words.iter().any(is_street) && !text.contains(':');
    (2..=22).contains(&words.len()) && (is_numbered || is_in_parts || is_street_name)
}

pub(super) fn has_firm_word(text: &str) -> bool {
    plain_words(text).skip(1).any(|word| listed(FIRM_WORDS, word)) && plain_words(text).count() <= 8
}

/// A few words with no digits.
pub(super) fn may_be_person(text: &str) -> bool {
    (1..=6).contains(&text.split_whitespace().count())
        && text.contains(char::is_alphabetic)
        && !text.contains(|letter: char| letter.is_ascii_digit() || "@/:_&".contains(letter))
        && !has_firm_word(text)
}

/// With a title or an initial.
pub(super) fn is_person(text: &str) -> bool {
    let is_mark = |word: &str| {
        listed("mr mrs ms miss dr prof sir jr sr", word.trim_end_matches('.'))
            || (word.len() == 2 && word.ends_with('.'))
    };
    text.contains(' ') && text.split_whitespace().any(is_mark) && may_be_person(text)
}

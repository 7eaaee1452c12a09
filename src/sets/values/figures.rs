//! Numbers in their many spellings, alone or with a currency or unit. Input is folded.

use super::codes::is_currency;
use super::listed;

const UNITS: &str = "mm cm m km in inch inches ft feet foot yd mi mile miles metres meters km2 m2 sq ha acres mg mcg g gr \
    gram grams milligram milligrams kg kgs lb lbs pounds oz ounces t tons tonnes ml cl l litres liters gal kcal cal calories \
    kj w kw mw kwh v mah hp hz khz mhz ghz kb mb gb tb mph km/h kph m/s rpm °c °f ° cc";

pub(super) struct Number {
    pub is_whole: bool,
}

fn unsigned(text: &str) -> &str {
    let text = text.strip_prefix('(').and_then(|inner| inner.strip_suffix(')')).unwrap_or(text);
    text.strip_prefix(['-', '+', '−']).or_else(|| text.strip_suffix('-')).unwrap_or(text)
}

pub(super) fn is_degrees(text: &str) -> bool {
    unsigned(text).replace(',', ".").parse::<f32>().is_ok_and(|degrees| degrees.abs() <= 180.0)
}

/// Reads `1,204.5`, `1.204,5`, `1 204`, `(12)`, `12-` and `1e-3`.
pub(super) fn number(text: &str) -> Option<Number> {
    let text = unsigned(text);
    if text.contains('e') {
        let is_scientific = text.contains(['.', '+', '-']) && text.parse::<f64>().is_ok();
        return is_scientific.then_some(Number { is_whole: false });
    }
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_grouped = |whole: &str| {
        [',', '.', ' ', '\''].into_iter().any(|mark| {
            let Some((first, rest)) = whole.split_once(mark) else { return false };
            // Indian grouping has pairs before the last three digits.
            let is_group = |group: &str| is_digits(group) && (group.len() == 3 || (mark == ',' && group.len() == 2));
            is_digits(first)
                && first.len() <= 3
                && !first.starts_with('0')
                && rest.split(mark).all(is_group)
                && rest.rsplit(mark).next().is_some_and(|last| last.len() == 3)
        })
    };
    if is_digits(text) || (is_grouped(text) && text.matches('.').count() != 1) {
        return Some(Number { is_whole: true });
    }
    let point = text.rfind(['.', ','])?;
    let (whole, mark, fraction) = (&text[..point], &text[point..=point], &text[point + 1..]);
    let has_whole = whole.is_empty() || is_digits(whole) || (is_grouped(whole) && !whole.contains(mark));
    (has_whole && is_digits(fraction)).then_some(Number { is_whole: false })
}

/// Ten or more bare digits that are no round figure, also as spreadsheets mangle them: `9.78031e+12`.
pub(super) fn is_long_code(text: &str) -> bool {
    let digits = text.strip_suffix(".0").unwrap_or(text);
    let is_mangled = text.split_once("e+").is_some_and(|(start, power)| start.len() >= 6 && listed("11 12 13", power));
    is_mangled || (digits.len() >= 10 && !digits.ends_with("000") && digits.bytes().all(|byte| byte.is_ascii_digit()))
}

/// What stands before the number and after it.
fn around_number(text: &str) -> Option<(&str, &str)> {
    let start = text.find(|letter: char| letter.is_ascii_digit())?;
    let rest = &text[start..];
    let length = rest.find(|letter: char| !letter.is_ascii_digit() && !".,' ".contains(letter)).unwrap_or(rest.len());
    number(rest[..length].trim_end_matches([' ', '.', ',']))?;
    let padding = |letter: char| " -+−().~<>".contains(letter);
    Some((text[..start].trim_matches(padding), rest[length..].trim_matches(padding)))
}

pub(super) fn is_percentage(text: &str) -> bool {
    matches!(around_number(text), Some(("", "%" | "percent" | "pct") | ("%", "")))
}

pub(super) fn is_money(text: &str) -> bool {
    let is_sign = |mark: &str| {
        (mark.len() <= 5 && mark.contains(['$', '€', '£', '¥', '₹', '₩', '₽', '₺', '₪', '₫', '฿', '₦', '₱']))
            || listed("kr zl kc rs rp euro euros dollars 元 円", mark)
            || (is_currency(&mark.to_ascii_uppercase()) && !listed("cup all top gel pen", mark))
    };
    let is_scale = |word: &str| listed("k m mn b bn million billion trillion", word);
    around_number(text).is_some_and(|(before, after)| {
        let mut words = before.split_whitespace().chain(after.split_whitespace());
        // EUR12345 is more likely a product code.
        let is_code = !text.contains([' ', '.', ',']) && text.starts_with(|first: char| first.is_ascii_alphabetic());
        words.clone().any(is_sign)
            && words.all(|word| is_sign(word) || is_scale(word))
            && (!is_code || text.contains('$'))
    })
}

pub(super) fn is_quantity(text: &str) -> bool {
    around_number(text).is_some_and(|(before, after)| {
        let unit = after.split([' ', '(', '.']).next().unwrap_or_default();
        // "12 seats" counts seats, whatever they are.
        let is_count = after.len() > 3 && after.ends_with('s') && !after.contains(' ') && text.contains(' ');
        before.is_empty() && (is_count || listed(UNITS, unit)) && after.split_whitespace().count() <= 4
    })
}

/// A pair of decimal degrees, or degrees with a compass point.
pub(super) fn is_coordinates(text: &str) -> bool {
    if text.contains('°') && text.contains(['n', 's', 'e', 'w']) {
        return text.chars().all(|letter| !letter.is_alphabetic() || "nsew".contains(letter));
    }
    let text = text.trim_start_matches("point").trim_matches(|letter| " ()[]".contains(letter));
    let parts: Vec<&str> = text.split([',', ';', ' ']).filter(|part| !part.is_empty()).take(3).collect();
    let is_exact =
        |part: &&str| part.split_once('.').is_some_and(|(_, fraction)| fraction.len() > 1) && is_degrees(part);
    parts.len() == 2 && parts.iter().all(is_exact)
}

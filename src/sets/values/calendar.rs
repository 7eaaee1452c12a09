//! Dates, times of day and durations. Input is folded.

use super::listed;

/// English, French, German, Spanish, Italian, Portuguese and Dutch. Any start of three letters or more counts.
const MONTHS: &str = "january february march april may june july august september october november december janvier fevrier \
    mars avril mai juin juillet aout septembre octobre novembre decembre januar februar marz juni juli oktober dezember enero \
    febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre gennaio febbraio aprile maggio giugno \
    luglio settembre ottobre dicembre janeiro fevereiro marco maio junho julho setembro outubro novembro dezembro januari \
    februari maart mei augustus";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
const FILLERS: &str = "st nd rd th of de the at on t er";
const TIME_UNITS: &str = "d day days h hr hrs hour hours min mins minute minutes s sec secs second seconds ms week weeks \
    month months year years";

fn abbreviates(list: &str, word: &str) -> bool {
    word.len() >= 3 && list.split(' ').any(|full| full.starts_with(word))
}

fn digit_runs(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|letter: char| !letter.is_ascii_digit()).filter(|run| !run.is_empty())
}

fn letter_runs(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|letter: char| !letter.is_alphabetic()).filter(|run| !run.is_empty())
}

fn within(digits: &str, most: u32) -> bool {
    digits.len() <= 2 && digits.parse().is_ok_and(|value: u32| (1..=most).contains(&value))
}

pub(super) fn is_year(text: &str) -> bool {
    text.len() == 4 && text.parse().is_ok_and(|year: u32| (1000..=2100).contains(&year))
}

/// A day or a month, with or without a time after it.
pub(super) fn is_date(text: &str) -> bool {
    let date = text.split_once(':').map_or(text, |(before, _)| before.trim_end_matches(|c: char| c.is_ascii_digit()));
    let numbers: Vec<&str> = digit_runs(date).take(4).collect();
    let words = letter_runs(date).filter(|word| !listed(FILLERS, word) && !abbreviates(WEEKDAYS, word));
    let words: Vec<&str> = words.take(4).collect();
    let is_any_year = |digits: &str| is_year(digits) || digits.len() == 2;
    match (&words[..], &numbers[..]) {
        (&[month], &[only]) if abbreviates(MONTHS, month) => within(only, 31) || is_any_year(only),
        (&[month], &[a, b]) if abbreviates(MONTHS, month) => {
            (within(a, 31) && is_any_year(b)) || (is_year(a) && within(b, 31))
        }
        (["年", "月", ..], _) => true,
        ([], &[a, b, c]) => {
            let is_day_and_month = (within(a, 31) && within(b, 12)) || (within(a, 12) && within(b, 31));
            ['-', '/', '.'].iter().any(|&mark| date.matches(mark).count() >= 2)
                && ((is_year(a) && within(b, 12) && within(c, 31)) || (is_day_and_month && is_any_year(c)))
        }
        ([], &[a, b]) => {
            (date.contains('-') && is_year(a) && b.len() == 2 && within(b, 12))
                || (date.contains('/') && within(a, 12) && is_year(b))
        }
        _ => false,
    }
}

/// `20240301`.
pub(super) fn is_compact_date(text: &str) -> bool {
    text.len() == 8 && text.is_ascii() && is_year(&text[..4]) && within(&text[4..6], 12) && within(&text[6..], 31)
}

/// A spreadsheet's number for a day from 1954 to 2064, as in a file that was saved without its date format.
pub(super) fn is_day_number(text: &str) -> bool {
    text.len() == 5 && text.parse().is_ok_and(|day: u32| (20_000..60_000).contains(&day))
}

/// The first field of `h:mm` or `h:mm:ss`.
fn clock(text: &str) -> Option<u32> {
    let (first, rest) = text.split_once(':')?;
    let second = digit_runs(rest).next().filter(|run| rest.starts_with(run))?;
    first.trim_end().parse().ok().filter(|_| second.len() == 2 && second < "60")
}

pub(super) fn is_time(text: &str) -> bool {
    let mut words = letter_runs(text);
    let has_half = words.clone().next().is_some_and(|word| listed("am pm", word)) || text.ends_with(".m.");
    let is_hour = has_half && digit_runs(text).next().is_some_and(|hour| text.starts_with(hour) && within(hour, 12));
    (is_hour || clock(text).is_some_and(|hour| hour <= 24))
        && words.all(|word| listed("am pm a p m z h uhr utc gmt cet et est edt ct cst pt pst pdt", word))
}

pub(super) fn is_duration(text: &str) -> bool {
    let mut words = letter_runs(text);
    let is_iso = text.starts_with('p') && text.ends_with(['d', 'h', 'm', 's']) && !text.contains([' ', '-']);
    if is_iso && digit_runs(text).next().is_some() {
        return words.all(|word| listed("p pt y m d dt h s", word));
    }
    let Some(first) = words.next() else { return clock(text).is_some() };
    text.starts_with(|first: char| first.is_ascii_digit())
        && listed(TIME_UNITS, first)
        && words.all(|word| word == "m" || listed(TIME_UNITS, word))
}

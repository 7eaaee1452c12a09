//! Reads the dates of a date column, so that "30-Jun-2015" and "2015-06-30" compare as equal.

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// How to read "03/04/2015".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

/// The order under which more of the cells are dates, if there is one.
pub fn evident_order<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> Option<DateOrder> {
    let count = |order| cells.clone().filter(|cell| parse(cell, order).is_some()).count();
    match count(DateOrder::DayFirst).cmp(&count(DateOrder::MonthFirst)) {
        std::cmp::Ordering::Greater => Some(DateOrder::DayFirst),
        std::cmp::Ordering::Less => Some(DateOrder::MonthFirst),
        std::cmp::Ordering::Equal => None,
    }
}

/// The date at the start of lower-case `text` as the number yyyymmdd, and the text after it.
pub fn parse(text: &str, order: DateOrder) -> Option<(u32, &str)> {
    let mut rest = text;
    let mut named_month = None;
    let mut numbers = [(0, 0); 3];
    let mut count = 0;
    while count + usize::from(named_month.is_some()) < 3 {
        rest = rest.trim_start_matches(|letter: char| !letter.is_alphanumeric());
        let is_number = rest.chars().next()?.is_ascii_digit();
        let ends = |letter: char| !letter.is_alphanumeric() || letter.is_ascii_digit() != is_number;
        let (part, after) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
        rest = after;
        if is_number {
            numbers[count] = (part.parse::<u32>().ok().filter(|&number| number < 10_000)?, part.len());
            count += 1;
        } else if let Some(month) = MONTHS.iter().position(|month| part.starts_with(month)) {
            named_month = Some(month as u32 + 1);
        }
    }
    let [first, second, third] = numbers;
    let (year, month, day) = match (named_month, first.1, order) {
        (Some(month), 4, _) => (first, month, second.0),
        (Some(month), _, _) => (second, month, first.0),
        (None, 4, _) => (first, second.0, third.0),
        (None, _, DateOrder::DayFirst) => (third, second.0, first.0),
        (None, _, DateOrder::MonthFirst) => (third, first.0, second.0),
    };
    let year = match year {
        (year, 4) => year,
        (year, 2) => year + if year < 40 { 2000 } else { 1900 },
        _ => return None,
    };
    ((1..=12).contains(&month) && (1..=31).contains(&day)).then_some((year * 10_000 + month * 100 + day, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_format_gives_the_same_day() {
        for text in ["2015-06-30", "30-jun-15", "tuesday, june 30th, 2015", "30.6.2015", "2015年6月30日"] {
            assert_eq!(parse(text, DateOrder::DayFirst).map(|date| date.0), Some(20_150_630), "{text}");
        }
        assert_eq!(parse("6/30/2015 10:15", DateOrder::MonthFirst), Some((20_150_630, " 10:15")));
        assert_eq!(parse("june 2015", DateOrder::DayFirst), None);
        assert_eq!(evident_order(["3/4/2015", "3/24/2015"].into_iter()), Some(DateOrder::MonthFirst));
        assert_eq!(evident_order(["3/4/2015"].into_iter()), None);
    }
}

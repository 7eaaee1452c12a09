//! Finds the year in a cell, however its date is written.

/// The year of `2014`, `2014-03-01`, `1 March 2014` or `20140301`.
pub(crate) fn year_in(cell: &str) -> Option<u16> {
    let numbers = cell.split(|letter: char| !letter.is_ascii_digit());
    let years = numbers.filter(|digits| matches!(digits.len(), 4 | 8)).filter_map(|digits| digits[..4].parse().ok());
    years.into_iter().find(|year| (1400..2200).contains(year))
}

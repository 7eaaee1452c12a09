//! Everyday value types, told from the spelling of cells and the name of their column. No model is needed.

mod calendar;
mod codes;
mod contacts;
mod figures;
mod hints;
#[cfg(test)]
mod tests;

use hints::Hints;
pub use hints::header_words;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::text::fold;

/// How many cells of a column are looked at, spread evenly over it.
const SAMPLE: usize = 200;
/// The share of cells that must fit a type.
const MAJORITY: f32 = 0.7;

macro_rules! value_types {
    ($($name:ident),*) => {
        /// An everyday kind of value. A `Quantity` is a number with a unit of measure.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
        pub enum ValueType { $(#[doc = concat!("The class `", stringify!($name), "`.")] $name),* }

        impl ValueType {
            /// Every type.
            pub const ALL: [Self; [$(ValueType::$name),*].len()] = [$(Self::$name),*];

            /// The type as a column's class.
            pub fn name(self) -> &'static str {
                match self { $(Self::$name => stringify!($name)),* }
            }
        }
    };
}
value_types! {
    Integer, Decimal, Percentage, Money, Quantity, Date, Time, Duration, Year, Boolean, Email, Url, Phone,
    PostalCode, StreetAddress, Coordinates, Identifier, CountryCode, CurrencyCode, PersonName, Organisation, Category, FreeText
}

/// A column's type, and the share of its filled cells that fit it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Typing {
    /// The type.
    pub value_type: ValueType,
    /// From 0 to 1.
    pub share: f32,
}

fn listed(list: &str, word: &str) -> bool {
    let is_edge = |at: Option<usize>| at.and_then(|at| list.as_bytes().get(at)).is_none_or(|&byte| byte == b' ');
    let Some(&first) = word.as_bytes().first().filter(|_| !word.contains(' ')) else { return false };
    memchr::memchr_iter(first, list.as_bytes())
        .any(|at| is_edge(at.checked_sub(1)) && is_edge(Some(at + word.len())) && list[at..].starts_with(word))
}

/// Whether a cell says nothing about its column's type. Such cells are skipped when typing, never changed.
pub fn is_placeholder(cell: &str) -> bool {
    let cell = cell.trim();
    let placeholders =
        ["", "-", "--", "–", "—", "?", "n/a", "na", "#n/a", "null", "none", "nan", "unknown", "tba", "tbd"];
    cell.len() <= "unknown".len() && placeholders.iter().any(|placeholder| cell.eq_ignore_ascii_case(placeholder))
}

impl ValueType {
    /// The type with this [`name`](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// Whether the cell could stand in a column of this type.
    pub fn fits(self, cell: &str) -> bool {
        self.admits(&Cell::new(cell))
    }

    /// Whether values are words, which a pack may know more about.
    pub fn is_wording(self) -> bool {
        matches!(self, Self::PersonName | Self::Organisation | Self::Category | Self::FreeText)
    }

    fn admits(self, cell: &Cell) -> bool {
        let text = cell.folded.as_str();
        self.marks(cell)
            || match self {
                Self::Percentage | Self::Money | Self::Quantity | Self::Duration => figures::number(text).is_some(),
                Self::Coordinates => figures::is_degrees(text),
                Self::Date => {
                    calendar::is_compact_date(text) || calendar::is_year(text) || calendar::is_day_number(text)
                }
                Self::Boolean => text == "0" || text == "1",
                Self::Phone => contacts::may_be_phone(text),
                Self::PostalCode => contacts::may_be_postal_code(text),
                Self::StreetAddress => text.contains(' ') && text.contains(char::is_alphabetic),
                Self::Identifier => text.len() <= 64 && text.matches(' ').count() <= usize::from(cell.has_digit) * 5,
                Self::CountryCode => codes::is_country(&text.to_ascii_uppercase()),
                Self::PersonName => contacts::may_be_person(text),
                Self::Organisation => text.contains(char::is_alphabetic),
                Self::Category | Self::FreeText => true,
                _ => false,
            }
    }

    /// Whether the cell's spelling points to this type by itself.
    fn marks(self, cell: &Cell) -> bool {
        let text = cell.folded.as_str();
        match self {
            Self::Boolean => listed("yes no true false y n t f ja nein oui non si ✓ ✔ ✗ ✘", text),
            Self::Email => contacts::is_email(text),
            Self::Url => contacts::is_url(text),
            Self::CountryCode => codes::is_country(cell.text),
            Self::CurrencyCode => codes::is_currency(cell.text),
            Self::PersonName => contacts::is_person(text),
            Self::Organisation => contacts::has_firm_word(text),
            Self::FreeText => cell.is_prose(),
            Self::Category => text.contains('>') && text.contains(" > "),
            Self::StreetAddress => contacts::is_street_address(text),
            _ if !cell.has_digit => false,
            Self::Integer => figures::number(text).is_some_and(|number| number.is_whole),
            Self::Decimal => figures::number(text).is_some(),
            Self::Percentage => figures::is_percentage(text),
            Self::Money => figures::is_money(text),
            Self::Quantity => figures::is_quantity(text),
            Self::Date => calendar::is_date(text),
            Self::Time => calendar::is_time(text),
            Self::Duration => calendar::is_duration(text),
            Self::Year => calendar::is_year(text),
            Self::Phone => contacts::is_phone(text),
            Self::PostalCode => contacts::is_postal_code(text),
            Self::Coordinates => figures::is_coordinates(text),
            Self::Identifier => {
                let is_part = |letter: char| letter.is_ascii_alphanumeric() || "-_./:#".contains(letter);
                (2..=64).contains(&text.len()) && text.chars().all(is_part)
            }
        }
    }
}

/// The value in "ISBN: 12345", and the first of the like values in "4.50; 6.00".
fn typical_part(text: &str) -> &str {
    if !text.bytes().any(|byte| byte == b':' || byte == b';') {
        return text;
    }
    let has_digit = |part: &str| part.contains(|letter: char| letter.is_ascii_digit());
    let labelled = text.split_once(':').filter(|(label, value)| {
        label.len() <= 20 && !has_digit(label) && has_digit(value) && !value.starts_with('/') && value.len() <= 30
    });
    let text = labelled.map_or(text, |(_, value)| value.trim_start());
    let mut parts = text.split("; ");
    let are_alike = |first: &str, second: &str| !first.contains(' ') && !second.contains(' ') && !first.is_empty();
    parts.next().zip(parts.next()).filter(|&(first, second)| are_alike(first, second)).map_or(text, |(first, _)| first)
}

struct Cell<'a> {
    text: &'a str,
    folded: String,
    has_digit: bool,
}

impl<'a> Cell<'a> {
    fn new(text: &'a str) -> Self {
        let text = text.trim();
        let text = typical_part(&text[..text.floor_char_boundary(300)]);
        let folded = fold(text);
        Self { text, has_digit: folded.bytes().any(|byte| byte.is_ascii_digit()), folded }
    }

    /// Long, or a sentence; titles are short or capitalised throughout.
    fn is_prose(&self) -> bool {
        crate::text::words(self.text).nth(17).is_some() || self.is_sentence()
    }

    fn is_sentence(&self) -> bool {
        let words = self.text.split(' ').count();
        let lower_case = self.text.split(' ').filter(|word| word.starts_with(char::is_lowercase)).count();
        (words >= 8 && lower_case * 2 > words) || (lower_case >= 3 && self.text.ends_with(['.', '!', '。']))
    }
}

/// Types a column from its name, which may be empty, and its cells.
/// Gives `None` for an empty column, and for names and titles that only a pack could tell apart.
pub fn value_type<'a>(name: &str, cells: impl IntoIterator<Item = &'a str>) -> Option<Typing> {
    // Sorted, so that the sample does not depend on the order of rows. The first bytes, as a number, settle most pairs.
    let head = |cell: &str| u64::from_be_bytes(std::array::from_fn(|at| cell.as_bytes().get(at).copied().unwrap_or(0)));
    let mut filled: Vec<_> =
        cells.into_iter().filter(|cell| !is_placeholder(cell)).map(|cell| (head(cell), cell)).collect();
    filled.sort_unstable();
    let sample = filled.iter().step_by(filled.len().div_ceil(SAMPLE).max(1));
    let column = Column { hints: Hints::of(name), cells: sample.map(|(_, cell)| Cell::new(cell)).collect() };
    if column.cells.is_empty() {
        return None;
    }
    let value_type = column.by_spelling().or_else(|| column.by_figures()).or_else(|| column.by_wording())?;
    Some(Typing { value_type, share: column.share(|cell| value_type.admits(cell)) })
}

struct Column<'a> {
    hints: Hints,
    cells: Vec<Cell<'a>>,
}

impl Column<'_> {
    fn share(&self, test: impl Fn(&Cell) -> bool) -> f32 {
        self.cells.iter().filter(|cell| test(cell)).count() as f32 / self.cells.len() as f32
    }

    fn marked(&self, kind: ValueType) -> f32 {
        self.share(|cell| kind.marks(cell))
    }

    fn mostly(&self, kind: ValueType) -> bool {
        let allowed = ((1.0 - MAJORITY) * self.cells.len() as f32) as usize;
        self.cells.iter().filter(|cell| !kind.marks(cell)).nth(allowed).is_none()
    }

    fn named_as(&self, kind: ValueType) -> bool {
        self.hints.says(kind) && self.share(|cell| kind.admits(cell)) >= MAJORITY
    }

    fn distinct(&self) -> usize {
        self.cells.iter().map(|cell| &cell.folded).collect::<FxHashSet<_>>().len()
    }

    /// The types that show in each cell, from the least easily mistaken.
    fn by_spelling(&self) -> Option<ValueType> {
        use ValueType::*;
        let is_clock_time = self.mostly(Time) && !self.hints.says(Duration);
        let overruled = |kind| match kind {
            // Single letters may be grades or sexes, so both answers must be there.
            Boolean => self.marked(Boolean) < 0.9 || (self.distinct() == 1 && self.cells[0].text.len() == 1),
            Time => !is_clock_time,
            Phone => self.hints.says(Identifier) || self.hints.says(PostalCode),
            PostalCode => self.hints.says(Identifier) && !self.hints.says(PostalCode),
            Duration | Quantity => self.hints.says(Identifier),
            StreetAddress => self.share(|cell| cell.is_sentence()) >= 0.5,
            _ => false,
        };
        let kinds = [
            Email,
            Url,
            Boolean,
            Date,
            Time,
            Percentage,
            Money,
            Coordinates,
            PostalCode,
            Duration,
            Quantity,
            Phone,
            StreetAddress,
        ];
        kinds.into_iter().find(|&kind| self.mostly(kind) && !overruled(kind)).or_else(|| {
            // Some cells carry the sign or the punctuation, and the rest are bare.
            let is_partly = |kind: ValueType| self.marked(kind) >= 0.3 && self.share(|cell| kind.admits(cell)) >= 0.9;
            [Date, Percentage, Money, Phone].into_iter().find(|&kind| is_partly(kind) && !overruled(kind))
        })
    }

    /// Bare numbers and codes, where the name and the column as a whole must decide.
    fn by_figures(&self) -> Option<ValueType> {
        use ValueType::*;
        if self.share(|cell| cell.has_digit) < MAJORITY {
            return None;
        }
        if let Some(kind) = [PostalCode, Phone].into_iter().find(|&kind| self.named_as(kind)) {
            return Some(kind);
        }
        let is_zip = |cell: &Cell| cell.folded.len() == 5 && Integer.marks(cell);
        if self.marked(PostalCode) > 0.0 && self.share(|cell| PostalCode.marks(cell) || is_zip(cell)) >= 0.9 {
            return Some(PostalCode);
        }
        let is_amount = self.hints.says(Integer) || self.hints.says(Money);
        if self.named_as(Identifier)
            || (!is_amount && self.share(|cell| figures::is_long_code(&cell.folded)) >= MAJORITY)
        {
            return Some(Identifier);
        }
        if !self.mostly(Decimal) {
            return (self.mostly(Identifier) && !self.is_repetitive()).then_some(Identifier);
        }
        let is_whole = self.marked(Integer) >= self.marked(Decimal);
        let recent = self.share(|cell| Year.marks(cell) && ("1700".."2060").contains(&cell.folded.as_str()));
        if is_whole && (self.named_as(Year) || (recent >= 0.85 && !is_amount)) {
            return Some(Year);
        }
        let is_day = |cell: &Cell| {
            calendar::is_compact_date(&cell.folded) || (self.hints.says(Date) && calendar::is_day_number(&cell.folded))
        };
        if self.share(is_day) >= 0.95 && !is_amount {
            return Some(Date);
        }
        let is_binary = self.share(|cell| Boolean.admits(cell)) == 1.0;
        if is_binary && (self.hints.says(Boolean) || (self.cells.len() >= 8 && self.distinct() == 2 && !is_amount)) {
            return Some(Boolean);
        }
        if let Some(kind) = [Percentage, Money].into_iter().find(|&kind| self.named_as(kind)) {
            return Some(kind);
        }
        if !is_whole {
            // Without a name, a price shows only in its pence.
            let priced = self.share(|cell| [".99", ".95", ",99", ",95"].iter().any(|end| cell.text.ends_with(end)));
            let is_price = !self.hints.has_name && priced >= 0.4;
            return Some(if self.named_as(Coordinates) {
                Coordinates
            } else if is_price {
                Money
            } else {
                Decimal
            });
        }
        Some(if is_amount { Integer } else { self.whole_numbers() })
    }

    fn whole_numbers(&self) -> ValueType {
        let length = self.cells[0].folded.len();
        let is_even =
            self.share(|cell| cell.folded.len() == length && cell.folded.bytes().all(|b| b.is_ascii_digit())) >= 0.95;
        let is_padded = self.share(|cell| cell.folded.len() > 2 && cell.folded.starts_with('0')) >= 0.1;
        let is_round = self.share(|cell| cell.folded.ends_with("00")) >= 0.5;
        if is_even && length == 5 && !self.hints.has_name && !is_round && !self.cells[0].folded.starts_with("00") {
            ValueType::PostalCode
        } else if is_padded || (is_even && length >= 8 && !is_round) {
            ValueType::Identifier
        } else {
            ValueType::Integer
        }
    }

    fn is_repetitive(&self) -> bool {
        self.cells.len() >= 4 && self.distinct() <= (self.cells.len() / 2).min(30)
    }

    fn by_wording(&self) -> Option<ValueType> {
        use ValueType::*;
        // Half of the American states' codes are also countries', so nearly all cells must be.
        let is_country = self.marked(CountryCode) >= 0.9 && (self.distinct() > 2 || !self.hints.has_name);
        let is_short = |cell: &Cell| cell.folded.trim_end_matches('.').len() <= 3;
        if is_country || (self.named_as(CountryCode) && self.cells.iter().all(is_short)) {
            return Some(CountryCode);
        }
        if self.marked(CurrencyCode) >= 0.9 {
            return Some(CurrencyCode);
        }
        if self.named_as(StreetAddress) || (self.marked(StreetAddress) >= 0.5 && !self.mostly(FreeText)) {
            return Some(StreetAddress);
        }
        if self.marked(Category) >= 0.5 {
            return Some(Category);
        }
        if self.marked(FreeText) >= 0.5 {
            return Some(FreeText);
        }
        [Organisation, PersonName]
            .into_iter()
            .find(|&kind| self.marked(kind) >= 0.4 || (self.named_as(kind) && !self.hints.says(Category)))
            .or_else(|| (self.is_repetitive() || self.hints.says(Category)).then_some(Category))
            .or_else(|| [Identifier, FreeText].into_iter().find(|&kind| self.named_as(kind)))
    }
}

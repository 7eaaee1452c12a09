//! What can be said of each column before any pack is asked, and the features that pick the key column.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::names::{Name, sample_names};
use super::values::header_words;
use super::{ColumnClass, Typing, ValueType, is_placeholder, value_type};
use crate::Progress;
use crate::table::Table;

/// How many distinct cells stand for a column. More do not make the class any surer.
pub const SAMPLE: usize = 64;
pub const KEY_FEATURES: usize = 10;
pub const TABLE_FEATURES: usize = 10;

pub struct Profile<'a> {
    pub header: Vec<String>,
    pub typing: Option<Typing>,
    /// Empty unless the cells could be names.
    pub names: Vec<Name<'a>>,
    /// The cells of a column that has no names.
    pub figures: Vec<Name<'a>>,
    /// As shares of all rows.
    pub filled: f32,
    pub distinct: f32,
}

impl<'a> Profile<'a> {
    pub fn new(table: &'a Table, column: usize) -> Self {
        use ValueType::{CountryCode, Identifier, StreetAddress};
        let header = &table.columns()[column];
        let filled: Vec<&str> = table.column(column).map(str::trim).filter(|cell| !is_placeholder(cell)).collect();
        let typing = value_type(header, filled.iter().copied());
        let may_be_names = typing.is_none_or(|Typing { value_type, .. }| {
            value_type.is_wording() || [Identifier, StreetAddress, CountryCode].contains(&value_type)
        });
        let distinct: FxHashSet<&str> = filled.iter().copied().collect();
        let mut worded: Vec<&str> = Vec::new();
        worded.extend(distinct.iter().filter(|cell| may_be_names && cell.contains(char::is_alphabetic)));
        // A stray word among figures, such as "Total", does not make them names.
        if typing.is_some_and(|typing| !typing.value_type.is_wording()) && worded.len() * 3 < distinct.len() {
            worded.clear();
        }
        let share = |count: usize| count as f32 / table.row_count().max(1) as f32;
        let names = sample_names(worded, SAMPLE);
        Self {
            header: header_words(header),
            typing,
            figures: if names.is_empty() { sample_names(distinct.iter().copied(), SAMPLE) } else { Vec::new() },
            names,
            filled: share(filled.len()),
            distinct: share(distinct.len()),
        }
    }

    pub fn value_type(&self) -> Option<ValueType> {
        self.typing.map(|typing| typing.value_type)
    }

    /// Whether most cells name kinds of things, by a plural ("Garden Tools"), or are lists of tags ("Red; Roses").
    pub(super) fn reads_as_labels(&self) -> bool {
        let is_plural = |key: &str| key.ends_with('s') && !["ss", "us", "is"].iter().any(|end| key.ends_with(end));
        let is_label = |name: &&Name| {
            (is_plural(&name.key) || name.text.contains("; ")) && !name.key.bytes().any(|byte| byte.is_ascii_digit())
        };
        self.names.len() >= 3 && self.names.iter().filter(is_label).count() * 5 >= self.names.len() * 3
    }

    fn is_wording(&self) -> bool {
        !self.names.is_empty() && self.value_type().is_none_or(ValueType::is_wording)
    }
}

/// Profiles every column. Where bare numbers have no header, the other columns may say what they are.
pub fn profile_table<'a>(table: &'a Table, progress: Progress) -> Vec<Profile<'a>> {
    use ValueType::*;
    let width = table.columns().len();
    let profile = |column: usize| {
        progress.report("Reading the columns", column as f32 / width as f32);
        Profile::new(table, column)
    };
    let mut profiles: Vec<Profile> = (0..width).map(profile).collect();
    let find = |kind| profiles.iter().position(|profile| profile.value_type() == Some(kind));
    let (currency, contact) = (find(CurrencyCode), find(StreetAddress).or(find(Phone)));
    for (column, profile) in profiles.iter_mut().enumerate().filter(|(_, profile)| profile.header.is_empty()) {
        let Some(Typing { value_type, .. }) = &mut profile.typing else { continue };
        let have_digits = |lengths: Range<usize>| profile.figures.iter().all(|cell| lengths.contains(&cell.text.len()));
        *value_type = match (*value_type, currency, contact) {
            (Decimal, Some(_), _) => Money,
            (Integer, Some(currency), _) if currency.abs_diff(column) == 1 => Money,
            (Integer, _, Some(_)) if have_digits(4..7) => PostalCode,
            (Identifier, _, Some(_)) if profile.names.is_empty() && have_digits(9..13) => Phone,
            (unchanged, ..) => unchanged,
        };
    }
    profiles
}

/// Whether one header tells more about what another names, as "Product code" does about "Product" or "Product name".
fn is_about(detail: &Profile, subject: &Profile) -> bool {
    let words = || subject.header.iter().filter(|word| *word != "name");
    detail.header != subject.header && words().count() > 0 && words().all(|word| detail.header.contains(word))
}

/// For each column that could be the key, its index and features.
pub fn key_features(profiles: &[Profile], columns: &[ColumnClass]) -> Vec<(usize, [f32; KEY_FEATURES])> {
    let is_candidate =
        |profile: &Profile| !profile.names.is_empty() || profile.value_type() == Some(ValueType::Identifier);
    let candidates = profiles.iter().enumerate().filter(|(_, profile)| is_candidate(profile));
    let features = |column: usize, profile: &Profile| {
        let rivals =
            profiles[..column].iter().filter(|left| left.is_wording() && left.distinct >= 0.8 * profile.distinct);
        let lengths: usize = profile.names.iter().map(|name| name.key.len()).sum();
        [
            profile.distinct,
            profile.filled,
            (rivals.take(20).count() as f32).ln_1p(),
            f32::from(profile.is_wording()),
            f32::from(profile.value_type() == Some(ValueType::FreeText)),
            f32::from(profile.header.last().is_some_and(|word| word == "name" || word == "title")),
            f32::from(lengths <= 3 * profile.names.len()),
            columns[column].trust() * profile.distinct.sqrt(),
            f32::from(profiles.iter().take(30).any(|other| is_about(other, profile))),
            profile.names.iter().filter(|name| name.key.bytes().any(|byte| byte.is_ascii_digit())).count() as f32
                / profile.names.len().max(1) as f32,
        ]
    };
    candidates.map(|(column, profile)| (column, features(column, profile))).collect()
}

/// What says that a table lists entities, beyond its key column's class: `trust` in it, and the pack's `support`.
pub fn table_features(profiles: &[Profile], key: usize, trust: f32, support: f32) -> [f32; TABLE_FEATURES] {
    let column = &profiles[key];
    let words: usize = column.names.iter().map(|name| name.key.split(' ').count()).sum();
    [
        1.0,
        ((trust + 0.01) / (1.01 - trust)).ln() / 4.0,
        support,
        (support * column.names.len() as f32).ln_1p() / 4.0,
        (column.names.len() as f32).ln_1p() / 4.0,
        column.distinct,
        column.filled,
        f32::from(profiles.iter().any(|profile| !profile.header.is_empty())),
        (profiles.len().min(8) as f32).ln() / 2.0,
        (words as f32 / column.names.len().max(1) as f32).ln_1p() / 2.0,
    ]
}

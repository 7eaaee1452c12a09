//! Gives each column a class and picks the key column. A user's own classes are asked first, then the pack's classes
//! and the everyday value types.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::hierarchy::NO_CLASS;
use super::mixing::{Mixing, probability};
use super::names::Name;
use super::own_classes::OwnClasses;
use super::pack::Packs;
use super::profile::{Profile, key_features, profile_table, table_features};
use super::recogniser::Recogniser;
use super::study::SetMethod;
use super::verdict::Verdict;
use super::{ValueType, is_placeholder};
use crate::math::{dot, top_k};
use crate::table::Table;
use crate::{Error, ErrorCode, Progress, Result};

/// A column whose best class is less likely than this has none.
const LEAST_PROBABILITY: f32 = 0.2;
const RUNNERS_UP: usize = 3;
/// How many rows are checked against their column's class.
const CHECKED_ROWS: usize = 1000;

/// How columns are classified.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", default)]
pub struct ClassifyOptions {
    /// A published method to use in place of the default. It needs a pack that was trained for it.
    pub method: Option<SetMethod>,
    /// Classes that overrule what would be found.
    pub corrections: Vec<ClassCorrection>,
}

/// A class that the user has set by hand.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ClassCorrection {
    /// The column, counted from 0.
    pub index: usize,
    /// Its class, or none for "unknown".
    pub class: Option<String>,
}

/// What a table holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct Classification {
    /// The column that says what each row is about, counted from 0.
    pub key_column: Option<usize>,
    /// The key column's class, if it lists a known kind of entity.
    pub class: Option<String>,
    /// In the table's order.
    pub columns: Vec<ColumnClass>,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// Where a class comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum ClassKind {
    /// A class of the built-in pack or of a published method.
    Entity,
    /// One of the user's own classes.
    Own,
    /// An everyday value type.
    Value,
    /// No class is likely enough.
    #[default]
    Unknown,
    /// The column has no values.
    Empty,
}

/// What one column holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
#[serde(rename_all = "camelCase")]
pub struct ColumnClass {
    /// Counted from 0.
    pub index: usize,
    /// Its header.
    pub name: String,
    /// A DBpedia class, a value type or one of the user's classes; none if it is unknown.
    pub class: Option<String>,
    /// Where the class comes from.
    pub kind: ClassKind,
    /// That the class is right; 0 where there is none.
    pub probability: f32,
    /// The next likeliest classes, best first.
    pub runners_up: Vec<ClassGuess>,
    /// The rows, counted from 1, whose cells do not fit the class.
    pub misfits: Vec<usize>,
    /// Whether the class was set by a correction.
    pub corrected: bool,
}

/// A class that a column may have instead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct ClassGuess {
    /// The class's name.
    pub class: String,
    /// That it is the right one.
    pub probability: f32,
}

/// Says what each column holds, and which column is the key.
pub fn classify_columns(
    table: &Table,
    packs: Packs,
    options: &ClassifyOptions,
    progress: Progress,
) -> Result<Classification> {
    Classifier { packs, mixing: &Mixing::default() }.classify(table, options, progress)
}

/// [`classify_columns`] with other mixing weights, for cross-validation.
#[doc(hidden)]
pub struct Classifier<'a> {
    pub packs: Packs<'a>,
    pub mixing: &'a Mixing,
}

/// The words of every header but one's, without repeats.
pub fn neighbour_words(profiles: &[Profile], column: usize) -> Vec<String> {
    let others = profiles.iter().enumerate().take(30).filter(|&(other, _)| other != column);
    let mut words: Vec<String> = others.flat_map(|(_, profile)| profile.header.iter().cloned()).collect();
    words.sort_unstable();
    words.dedup();
    words
}

impl ColumnClass {
    fn choose(&mut self, kind: ClassKind, class: &str, probability: f32) {
        (self.kind, self.class, self.probability) = (kind, Some(class.to_owned()), probability);
    }

    /// The probability that the column lists a known kind of entity.
    pub(super) fn trust(&self) -> f32 {
        if matches!(self.kind, ClassKind::Entity | ClassKind::Own) { self.probability } else { 0.0 }
    }
}

impl Classifier<'_> {
    pub fn classify(&self, table: &Table, options: &ClassifyOptions, progress: Progress) -> Result<Classification> {
        let width = table.columns().len();
        if table.row_count() == 0 {
            return Err(Error::new(ErrorCode::EmptyInput, "the table has no rows").in_file(&table.name));
        }
        if let Some(correction) = options.corrections.iter().find(|correction| correction.index >= width) {
            let message = format!("there is no column {} to correct; the last is {}", correction.index, width - 1);
            return Err(Error::new(ErrorCode::InvalidOption, message).in_file(&table.name));
        }
        let study = options.method.map(|method| self.packs.study(method)).transpose()?;
        let profiles = profile_table(table, progress.part(0.0, 0.5));
        let (mut columns, mut supports) = (Vec::new(), Vec::new());
        for (index, name) in table.columns().iter().enumerate() {
            progress.report("Classifying the columns", 0.5 + 0.5 * index as f32 / width as f32);
            let (mut column, support) = match study {
                Some(study) if !profiles[index].names.is_empty() => (study.classify(&profiles[index].names)?, 0.0),
                _ => self.column(&profiles, index)?,
            };
            (column.index, column.name) = (index, name.clone());
            if let Some(correction) = options.corrections.iter().rfind(|correction| correction.index == index) {
                self.correct(&mut column, correction.class.as_deref());
            }
            column.misfits = self.misfits(table, &column)?;
            columns.push(column);
            supports.push(support);
        }

        let key_column = self.key_column(&profiles, &columns);
        let lists_entities = |&key: &usize| match (columns[key].kind, study) {
            (ClassKind::Entity, _) if columns[key].corrected => true,
            (ClassKind::Entity, Some(study)) => columns[key].probability >= study.threshold,
            (ClassKind::Entity, None) => {
                let features = table_features(&profiles, key, columns[key].probability, supports[key]);
                probability(&self.mixing.table, &features) >= self.mixing.table_threshold
            }
            (kind, _) => kind == ClassKind::Own,
        };
        let class = key_column.filter(lists_entities).and_then(|key| columns[key].class.clone());
        let mut notes = Vec::new();
        if table.row_count() > CHECKED_ROWS {
            notes.push(format!(
                "Only the first {CHECKED_ROWS} rows were checked for cells that do not fit their column."
            ));
        }
        Ok(Classification { key_column, class, columns, notes })
    }

    pub fn key_column(&self, profiles: &[Profile], columns: &[ColumnClass]) -> Option<usize> {
        let scores = key_features(profiles, columns)
            .into_iter()
            .map(|(column, features)| (column as u32, dot(&self.mixing.key, &features)));
        top_k(scores, 1).first().map(|best| best.0 as usize)
    }

    /// A column's class, and the share of its names that the pack lists under it.
    pub fn column(&self, profiles: &[Profile], index: usize) -> Result<(ColumnClass, f32)> {
        let profile = &profiles[index];
        let (mut column, mut support) = (ColumnClass::default(), 0.0);
        if profile.filled == 0.0 {
            column.kind = ClassKind::Empty;
        }
        if let Some(typing) = profile.typing {
            // Types of wording rest on weaker signs than an @ or a date.
            let sureness = if typing.value_type.is_wording() { 0.8 } else { 0.97 };
            column.choose(ClassKind::Value, typing.value_type.name(), sureness * typing.share);
        }
        if let Some(recogniser) = self.packs.recogniser().filter(|_| !profile.names.is_empty()) {
            let evidence = recogniser.evidence(&profile.names, &profile.header, &neighbour_words(profiles, index))?;
            let verdict = recogniser.verdict(&evidence, self.mixing);
            weigh_against_type(recogniser, &verdict, profile.value_type(), &mut column);
            support = verdict.support;
        }
        if column.kind == ClassKind::Unknown && profile.distinct < 0.85 * profile.filled && !profile.names.is_empty() {
            // Words that are no names, and that recur, are labels.
            column.choose(ClassKind::Value, ValueType::Category.name(), 1.0 - 0.6 * profile.distinct / profile.filled);
        }
        let is_in_doubt = column.kind == ClassKind::Entity && column.probability < 0.6 && support < 0.2;
        if (is_in_doubt || column.kind == ClassKind::Unknown) && profile.reads_as_labels() {
            column.choose(ClassKind::Value, ValueType::Category.name(), 0.6);
        }
        let own = self.packs.own_classes().flat_map(|own| own.guesses(profile, &self.mixing.own_class));
        for guess in own {
            if guess.probability >= 0.5 && (column.kind != ClassKind::Own || guess.probability > column.probability) {
                column
                    .runners_up
                    .extend(column.class.take().map(|class| ClassGuess { class, probability: column.probability }));
                column.choose(ClassKind::Own, &guess.class, guess.probability);
            } else {
                column.runners_up.push(guess);
            }
        }
        column.settle_runners_up();
        Ok((column, support))
    }

    fn correct(&self, column: &mut ColumnClass, class: Option<&str>) {
        column.corrected = true;
        let Some(class) = class else {
            (column.kind, column.class, column.probability) = (ClassKind::Unknown, None, 0.0);
            return;
        };
        column.runners_up.retain(|guess| guess.class != class);
        let kind = if self.packs.own_class(class).is_some() {
            ClassKind::Own
        } else if ValueType::named(class).is_some() {
            ClassKind::Value
        } else {
            ClassKind::Entity
        };
        column.choose(kind, class, 1.0);
    }

    fn misfits(&self, table: &Table, column: &ColumnClass) -> Result<Vec<usize>> {
        let cells = (1..).zip(table.column(column.index).take(CHECKED_ROWS)).filter(|(_, cell)| !is_placeholder(cell));
        let (mut places, mut distinct) = (FxHashMap::default(), Vec::new());
        let mut place = |cell| {
            *places.entry(cell).or_insert_with(|| {
                distinct.push(cell);
                distinct.len() - 1
            })
        };
        let rows: Vec<(usize, usize)> = cells.map(|(row, cell)| (row, place(cell))).collect();
        let fits: Vec<bool> =
            match column.class.as_deref().and_then(ValueType::named).filter(|_| column.kind == ClassKind::Value) {
                Some(value_type) => distinct.iter().map(|cell| value_type.fits(cell)).collect(),
                None => {
                    memberships(self.packs, column, &distinct)?.iter().map(|&(_, belongs)| belongs >= 0.25).collect()
                }
            };
        Ok(rows.into_iter().filter(|&(_, place)| fits.get(place) == Some(&false)).map(|(row, _)| row).collect())
    }
}

/// For each cell: whether a pack lists it under the column's class, and the probability that it belongs there.
/// Empty if no pack has that class.
pub(super) fn memberships(packs: Packs, column: &ColumnClass, cells: &[&str]) -> Result<Vec<(bool, f32)>> {
    let names = || cells.iter().map(|cell| Name::new(cell)).collect::<Vec<_>>();
    let class = column.class.as_deref().unwrap_or_default();
    let own: Option<(&OwnClasses, usize)> = packs.own_class(class);
    let known = packs.recogniser().and_then(|recogniser| Some((recogniser, recogniser.classes.find(class)?)));
    Ok(match (column.kind, own, known) {
        (ClassKind::Own, Some((own, class)), _) => own.memberships(&names(), class),
        (ClassKind::Entity, _, Some((recogniser, class))) => recogniser.memberships(&names(), class)?,
        _ => Vec::new(),
    })
}

/// Lets the pack's class replace the value type that `column` holds, where the pack has the better case.
fn weigh_against_type(
    recogniser: &Recogniser,
    verdict: &Verdict,
    value_type: Option<ValueType>,
    column: &mut ColumnClass,
) {
    use ValueType::*;
    let class = recogniser.classes.name(verdict.class);
    let [people, organisations] = ["Person", "Organisation"].map(|family| recogniser.share_within(verdict, family));
    // Some famous person shares almost any name, and spelling says little of a trade.
    let by_chance = if class == "Person" { 0.35 + (verdict.name_count as f32).sqrt().recip() } else { 0.2 };
    let is_vague = class == "Person" && verdict.probability < 0.5;
    let are_strangers = people >= 0.5 && (is_vague || (!verdict.is_named && verdict.support < by_chance));
    let (least_probability, least_support) = match value_type {
        None => (LEAST_PROBABILITY, 0.0),
        Some(PersonName) if people >= 0.5 => (LEAST_PROBABILITY, 0.0),
        Some(Organisation) if organisations >= 0.5 => (LEAST_PROBABILITY, 0.0),
        Some(PersonName) if people < 0.05 => (0.6, 0.0),
        Some(Category | Organisation | PersonName) => (0.4, 0.3),
        Some(CountryCode) => (1.0, 1.0),
        Some(_) => (0.5, 0.4),
    };
    if verdict.probability >= least_probability && verdict.support >= least_support && !are_strangers {
        column.choose(ClassKind::Entity, class, verdict.probability);
    } else if value_type.is_none_or(|value_type| value_type == Category) {
        let family = [(PersonName, people), (Organisation, organisations)].into_iter().find(|&(_, share)| share >= 0.6);
        if let Some((family, share)) =
            family.filter(|&(family, _)| value_type.is_none() || (family == PersonName && are_strangers))
        {
            column.choose(ClassKind::Value, family.name(), 0.9 * share);
        }
    }
    let others = top_k((0..).zip(verdict.shares.iter().copied()), RUNNERS_UP + 2).into_iter();
    let guesses = others
        .map(|(class, share)| ClassGuess { class: recogniser.classes.name(class as usize).into(), probability: share });
    column.runners_up.extend(guesses.filter(|guess| guess.class != NO_CLASS));
}

impl ColumnClass {
    /// Keeps the best few, and shrinks them to fit in the probability that the chosen class leaves.
    pub(super) fn settle_runners_up(&mut self) {
        self.runners_up.retain(|guess| Some(&guess.class) != self.class.as_ref() && guess.probability >= 0.005);
        self.runners_up.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        self.runners_up.truncate(RUNNERS_UP);
        let total: f32 = self.runners_up.iter().map(|guess| guess.probability).sum();
        let room =
            if self.class.is_some() { (1.0 - self.probability).min(self.probability) } else { LEAST_PROBABILITY };
        self.runners_up.iter_mut().for_each(|guess| guess.probability *= (room / total).min(1.0));
    }
}

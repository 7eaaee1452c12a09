//! A user's own classes, learned from as few as two examples. A column belongs to one when it holds some of the
//! examples, is spelt like them, or is named after the class.

use rustc_hash::FxHashMap;

use super::classify::ClassGuess;
use super::lexicon::Lexicon;
use super::mixing::probability;
use super::names::{Name, other_keys, sample_names};
use super::profile::Profile;
use super::spelling::{BUCKETS, spelling_features};
use super::values::header_words;
use crate::math::{add_scaled, dot, normalise};
use crate::text::SparseRows;

pub const OWN_CLASS_FEATURES: usize = 7;
/// How many members of a class shape its spelling.
const SAMPLE: usize = 2000;

#[derive(Clone, Debug)]
struct OwnClass {
    name: String,
    words: Vec<String>,
    size: usize,
    /// The mean cosine of a member with the other members' mean: how alike the class is spelt.
    cohesion: f32,
}

#[derive(Clone, Debug)]
pub struct OwnClasses {
    classes: Vec<OwnClass>,
    members: FxHashMap<String, Vec<usize>>,
    /// Each class's mean spelling at unit length, with a row for each n-gram.
    centres: SparseRows,
}

impl OwnClasses {
    pub fn new(lexicon: &Lexicon) -> Self {
        let (mut classes, mut members, mut centres) =
            (Vec::new(), FxHashMap::<_, Vec<_>>::default(), SparseRows::new(BUCKETS));
        let mut sum = vec![0.0; BUCKETS];
        for (class, (name, labels)) in lexicon.classes().enumerate() {
            let names = sample_names(labels, usize::MAX);
            let features = spelling_features(names.iter().take(SAMPLE).map(|name| name.key.as_str()));
            let count = features.row_count();
            sum.fill(0.0);
            (0..count).for_each(|row| features.add_row_to(row, 1.0, &mut sum));
            let square = dot(&sum, &sum);
            let with_others = |row: usize| {
                let product = features.dot_dense(row, &sum);
                (product - 1.0) / (square - 2.0 * product + 1.0).max(1.0).sqrt()
            };
            let cohesion = ((0..count).map(with_others).sum::<f32>() / count.max(1) as f32).max(0.02);
            normalise(&mut sum);
            centres.push((0..).zip(sum.iter().copied()).filter(|&(_, value)| value > 0.0));
            classes.push(OwnClass {
                name: name.to_owned(),
                words: header_words(name),
                size: names.len().max(1),
                cohesion,
            });
            names.into_iter().for_each(|name| members.entry(name.key).or_default().push(class));
        }
        Self { classes, members, centres: centres.transposed() }
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.classes.iter().position(|class| class.name == name)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.classes.iter().map(|class| class.name.as_str())
    }

    fn listing(&self, name: &Name) -> &[usize] {
        let listing =
            self.members.get(&name.key).or_else(|| other_keys(name.text).find_map(|key| self.members.get(&key)));
        listing.map_or(&[], Vec::as_slice)
    }

    pub(super) fn classes_of(&self, name: &Name) -> impl Iterator<Item = &str> {
        self.listing(name).iter().map(|&class| self.classes[class].name.as_str())
    }

    /// For each name, its cosine with each class.
    fn likeness(&self, names: &[Name]) -> impl Iterator<Item = Vec<f32>> {
        let features = spelling_features(names.iter().map(|name| name.key.as_str()));
        (0..names.len()).map(move |name| {
            let mut cosines = vec![0.0; self.classes.len()];
            features.row(name).for_each(|(gram, value)| self.centres.add_row_to(gram as usize, value, &mut cosines));
            cosines
        })
    }

    /// A row for each class. `names` must not be empty.
    pub fn features(&self, names: &[Name], header: &[String]) -> Vec<[f32; OWN_CLASS_FEATURES]> {
        let (mut hits, mut cosines) = (vec![0.0f32; self.classes.len()], vec![0.0; self.classes.len()]);
        names.iter().flat_map(|name| self.listing(name)).for_each(|&class| hits[class] += 1.0);
        self.likeness(names).for_each(|likeness| add_scaled(&mut cosines, (names.len() as f32).recip(), &likeness));
        let is_in_header =
            |word: &String| header.iter().any(|other| other.trim_end_matches('s') == word.trim_end_matches('s'));
        let features = |((class, hits), cosine): ((&OwnClass, f32), f32)| {
            let likeness = (cosine / class.cohesion).min(1.0);
            [
                1.0,
                (hits / names.len().min(class.size) as f32).min(1.0).sqrt(),
                hits.min(3.0) / 3.0,
                likeness.powi(3),
                likeness.powi(3) * class.cohesion,
                likeness.powi(3) * (class.size.min(100) as f32).ln() / 4.0,
                f32::from(!class.words.is_empty() && class.words.iter().all(is_in_header)),
            ]
        };
        self.classes.iter().zip(hits).zip(cosines).map(features).collect()
    }

    pub(super) fn guesses(&self, profile: &Profile, weights: &[f32]) -> Vec<ClassGuess> {
        // Figures are all spelt alike, so only the examples themselves or the header can speak for them.
        let (names, are_figures) =
            if profile.names.is_empty() { (&profile.figures, true) } else { (&profile.names, false) };
        if names.is_empty() {
            return Vec::new();
        }
        let guess = |(class, features): (&OwnClass, [f32; OWN_CLASS_FEATURES])| {
            let has_grounds = !are_figures || features[1] > 0.5 || features[6] > 0.0;
            has_grounds.then(|| ClassGuess { class: class.name.clone(), probability: probability(weights, &features) })
        };
        let guesses = self.classes.iter().zip(self.features(names, &profile.header)).filter_map(guess);
        guesses.filter(|guess| guess.probability >= 0.1).collect()
    }

    /// For each name: whether the class lists it, and the probability that it belongs.
    pub(super) fn memberships(&self, names: &[Name], class: usize) -> Vec<(bool, f32)> {
        let cohesion = self.classes[class].cohesion;
        let membership = |(name, cosines): (&Name, Vec<f32>)| match self.listing(name) {
            listing if listing.contains(&class) => (true, 1.0),
            // Spelling counts for as much as the class is spelt alike.
            [] => (false, 0.9 - (2.0 * cohesion).min(0.9) * (1.0 - (cosines[class] / cohesion).min(1.0))),
            _ => (false, 0.2),
        };
        names.iter().zip(self.likeness(names)).map(membership).collect()
    }
}

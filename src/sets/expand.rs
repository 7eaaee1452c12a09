//! Set expansion: more names of the same kind as a few seeds.
//!
//! A small group that holds all the seeds explains them better than a large one (the size principle of Tenenbaum, 1999),
//! so its other members come first. Vectors, class and fame order the rest.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::lexicon::{Lexicon, VECTOR_WIDTH};
use super::mixing::Mixing;
use super::names::{Name, sample_names};
use super::pack::Packs;
use crate::math::{add_scaled, dot, normalise, top_k};
use crate::table::some_of;
use crate::{Error, ErrorCode, Result};

/// The seeds that are used of a long column. All of them are left out of the answer.
const MOST_SEEDS: usize = 200;
/// Evidence counts in full once it is as strong as that of one group of this size that holds every seed.
const TELLING_SIZE: f32 = 100.0;
const NEIGHBOURS: usize = 300;
/// Seeds that share no group are of one kind only if their vectors are at least this alike.
const LEAST_COHESION: f32 = 0.5;
/// Seeds less alike than this get no answer, unless most of them share a group.
const UNRELATED: f32 = 0.2;

/// How a set is expanded.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", default)]
pub struct ExpandOptions {
    /// The most names to suggest.
    pub top: usize,
    /// Names that do not belong. They are left out, and so are others like them.
    pub rejected: Vec<String>,
}

impl Default for ExpandOptions {
    fn default() -> Self {
        Self { top: 20, rejected: Vec::new() }
    }
}

/// More names of the same kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Expansion {
    /// Best first, without the seeds.
    pub suggestions: Vec<Suggestion>,
    /// The seeds that the pack does not know.
    pub unknown: Vec<String>,
    /// What the user should know.
    pub notes: Vec<String>,
}

/// A name that may belong with the seeds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Suggestion {
    /// As the pack spells it.
    pub name: String,
    /// From 0 to 1. It orders the suggestions, and is not a probability.
    pub score: f32,
}

/// Suggests more names of the same kind as two or more seeds.
pub fn expand_set(seeds: &[impl AsRef<str>], packs: Packs, options: &ExpandOptions) -> Result<Expansion> {
    expand_with(seeds, packs, options, &Mixing::default())
}

/// [`expand_set`] with other mixing weights, for fitting them.
pub fn expand_with(
    seeds: &[impl AsRef<str>],
    packs: Packs,
    options: &ExpandOptions,
    mixing: &Mixing,
) -> Result<Expansion> {
    let names = sample_names(seeds.iter().map(AsRef::as_ref), usize::MAX);
    if names.len() < 2 {
        return Err(Error::new(ErrorCode::InvalidInput, "give two or more different names to expand"));
    }
    let rejected = sample_names(options.rejected.iter().map(String::as_str), usize::MAX);
    // Of the packs that know the most seeds, the first has the word.
    let queries = packs.lexicons().rev().map(|lexicon| Query::new(lexicon, &names, &rejected));
    let query = queries.max_by_key(|query| query.seeds.len());
    let query = query.ok_or_else(|| Error::new(ErrorCode::InvalidModel, "this pack has no names to suggest"))?;

    let is_unknown: FxHashSet<&str> =
        names.iter().filter(|name| query.lexicon.find(name).is_none()).map(|name| name.text).collect();
    let mut seen = FxHashSet::default();
    let unknown =
        seeds.iter().map(|seed| seed.as_ref().trim()).filter(|seed| is_unknown.contains(seed) && seen.insert(*seed));
    let mut expansion = Expansion { unknown: unknown.map(str::to_owned).collect(), ..Expansion::default() };
    if !expansion.unknown.is_empty() {
        expansion.notes.push(format!("These names are not known: {}.", some_of(&expansion.unknown)));
    }
    if query.seeds.len() < 2 || query.seeds.len() * 4 < names.len().min(MOST_SEEDS) {
        expansion.notes.push("Too few of the names are known to suggest others.".into());
        return Ok(expansion);
    }
    expansion.suggestions = query.suggest(options.top, &mixing.expansion);
    if expansion.suggestions.is_empty() && options.top > 0 {
        expansion.notes.push("No other known name is of a kind that these names share.".into());
    }
    Ok(expansion)
}

struct Query<'a> {
    lexicon: &'a Lexicon,
    seeds: Vec<u32>,
    rejected: Vec<u32>,
    left_out: FxHashSet<u32>,
}

impl<'a> Query<'a> {
    fn new(lexicon: &'a Lexicon, seeds: &[Name], rejected: &[Name]) -> Self {
        let mut left_out = FxHashSet::default();
        let [mut seeds, rejected]: [Vec<u32>; 2] = [seeds, rejected].map(|names| {
            names.iter().filter_map(|name| lexicon.find(name)).filter(|&id| left_out.insert(id)).collect()
        });
        seeds.truncate(MOST_SEEDS);
        Self { lexicon, seeds, rejected, left_out }
    }

    /// The groups that hold any of the names, ascending, with how many they hold.
    fn groups_with(&self, names: &[u32]) -> Vec<(usize, usize)> {
        let mut groups: Vec<u32> =
            names.iter().flat_map(|&name| self.lexicon.groups_of.columns(name as usize)).copied().collect();
        groups.sort_unstable();
        groups.chunk_by(|a, b| a == b).map(|run| (run[0] as usize, run.len())).collect()
    }

    /// The seeds' mean direction, turned away from what was rejected, and how alike the seeds are.
    fn direction(&self) -> (Vec<f32>, Option<f32>) {
        let (mut sum, mut count) = (vec![0.0; VECTOR_WIDTH], 0.0);
        for vector in self.seeds.iter().filter_map(|&seed| self.lexicon.vector(seed)) {
            add_scaled(&mut sum, 1.0, vector);
            count += 1.0;
        }
        let cohesion = (count >= 2.0).then(|| (dot(&sum, &sum) - count) / (count * (count - 1.0)));
        normalise(&mut sum);
        for vector in self.rejected.iter().filter_map(|&name| self.lexicon.vector(name)) {
            add_scaled(&mut sum, -0.3 / self.rejected.len() as f32, vector);
        }
        normalise(&mut sum);
        (sum, cohesion)
    }

    /// `weights` are those of group evidence, vector likeness, class and fame, and then the power of a group's size.
    fn suggest(&self, top: usize, weights: &[f32]) -> Vec<Suggestion> {
        let parts = &self.lexicon.parts;
        let refused: FxHashMap<usize, usize> = self.groups_with(&self.rejected).into_iter().collect();
        let mut candidates: FxHashMap<u32, [f32; 4]> = FxHashMap::default();
        let mut widest = 0.0;
        for (group, held) in self.groups_with(&self.seeds) {
            let share = held as f32 / self.seeds.len() as f32;
            if held < 2 || share < 0.2 {
                continue;
            }
            widest = share.max(widest);
            let members = &parts.groups[group];
            let doubt = 0.3f32.powi(refused.get(&group).map_or(0, |&count| count.min(4) as i32));
            let evidence = doubt * share.powi(6) * (members.len() as f32 + 10.0).powf(-weights[4]);
            for &member in members {
                let features = candidates.entry(member).or_default();
                features[0] += evidence;
                if group < parts.classes.len() {
                    features[2] = features[2].max(share * share);
                }
            }
        }
        let (direction, cohesion) = self.direction();
        if cohesion.is_some_and(|cohesion| cohesion < UNRELATED) && widest < 0.7 {
            return Vec::new();
        }
        let cohesion = cohesion.unwrap_or(0.0);
        if cohesion >= LEAST_COHESION {
            let cosines = parts.embedded.iter().copied().zip(parts.vectors.dot(&ndarray::aview1(&direction)));
            top_k(cosines, NEIGHBOURS).into_iter().for_each(|(name, _)| _ = candidates.entry(name).or_default());
        }
        candidates.retain(|name, _| !self.left_out.contains(name));

        let strongest = candidates.values().map(|features| features[0]).fold(TELLING_SIZE.powf(-weights[4]), f32::max);
        let scores = candidates.into_iter().map(|(name, mut features)| {
            features[0] = (features[0] / strongest).sqrt();
            // A name with no vector is taken to be as near as the seeds are to each other, or a little less.
            features[1] = self.lexicon.vector(name).map_or(0.8 * cohesion, |vector| dot(vector, &direction)).max(0.0);
            features[3] = f32::from(parts.entries[name as usize].fame) / 15.0;
            (name, dot(&features, weights) / weights[..4].iter().sum::<f32>())
        });
        let are_words = self.seeds.iter().all(|&seed| parts.entries[seed as usize].is_word);
        let suggestion = |(name, score): (u32, f32)| {
            let entry = &parts.entries[name as usize];
            Suggestion {
                name: if are_words && entry.is_word { entry.label.to_lowercase() } else { entry.label.clone() },
                score,
            }
        };
        top_k(scores, top).into_iter().map(suggestion).collect()
    }
}

//! Trains the pack that classifies columns.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use candle_core::{Device, Tensor};
use crossmatch::math::{Rng, Sampler, seeded};
use crossmatch::nn::Weights;
use crossmatch::sets::training::*;
use ndarray::aview1;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashSet;

use super::knowledge::{Entity, Knowledge};
use super::short_forms::ShortForms;
use super::tables::WebTable;
use crate::training::Training;

const STEPS: usize = 2500;
const BATCH: usize = 2048;

/// Draws names: evenly across classes, and by popularity within one.
pub struct Examples<'a> {
    knowledge: &'a Knowledge,
    members: Vec<(Vec<&'a Entity>, Option<Sampler>)>,
    short_forms: ShortForms,
    /// Words that name nothing in any class, with how common they are.
    everyday: Vec<(String, f32)>,
}

impl<'a> Examples<'a> {
    pub fn new(knowledge: &'a Knowledge) -> Self {
        let with_sampler = |members: Vec<&'a Entity>| {
            let sampler = Sampler::new(members.iter().map(|member| member.weight()));
            (members, sampler)
        };
        let classed: FxHashSet<&str> =
            knowledge.entities[knowledge.dbpedia_count..].iter().map(|entity| entity.label.as_str()).collect();
        let senses = knowledge.wordnet.synsets.iter().flat_map(|synset| synset.lemmas.iter().zip(&synset.uses));
        let is_everyday = |lemma: &str| lemma.starts_with(char::is_lowercase) && !classed.contains(lemma);
        let calendar =
            ["calendar month", "day of the week"].into_iter().filter_map(|head| knowledge.wordnet.find(head));
        let calendar = calendar
            .flat_map(|head| knowledge.wordnet.descendants(head))
            .flat_map(|day| &knowledge.wordnet.synsets[day].lemmas);
        let everyday = senses
            .filter(|(lemma, _)| is_everyday(lemma))
            .map(|(lemma, &uses)| (name_key(lemma), (1.0 + uses as f32).powf(0.7)));
        Self {
            members: knowledge.members().into_iter().map(with_sampler).collect(),
            short_forms: ShortForms::new(knowledge),
            everyday: everyday.chain(calendar.map(|day| (name_key(day), 50.0))).collect(),
            knowledge,
        }
    }

    /// One of the class's own members, if it has any.
    pub fn member(&self, class: usize, rng: &mut Rng) -> Option<&'a Entity> {
        let (members, sampler) = &self.members[class];
        Some(members[sampler.as_ref()?.draw(rng) as usize])
    }

    /// A name as a column of this class might spell it.
    fn mention(&self, class: usize, rng: &mut Rng) -> Option<String> {
        let classes = &self.knowledge.classes;
        if classes.name(class) == NO_CLASS {
            return Some(self.non_name(rng));
        }
        let entity = self.member(class, rng)?;
        let (first, last) = entity.key.split_once(' ').unwrap_or((&entity.key, ""));
        Some(match (rng.random_range(0..20), &entity.region) {
            (0..2, _) => self.short_forms.of(&entity.key, class).unwrap_or(&entity.key).to_owned(),
            (2..6, Some(region)) => format!("{} {}", entity.key, name_key(region)),
            (2, None) if self.short_forms.is_person(class) && !last.is_empty() => format!("{last} {first}"),
            (3..6, None) if classes.name(class) == "Person" => first.to_owned(),
            _ => entity.key.clone(),
        })
    }

    /// A word, a scrap of a sentence or a code.
    fn non_name(&self, rng: &mut Rng) -> String {
        let word = |rng: &mut Rng| self.everyday.choose(rng).map_or("", |(word, _)| word);
        match rng.random_range(0..10) {
            0..4 => word(rng).to_owned(),
            4 => format!("{} {}", word(rng), word(rng)),
            5..9 => {
                let gloss = name_key(self.knowledge.wordnet.synsets.choose(rng).map_or("", |synset| &synset.gloss));
                let words: Vec<&str> = gloss.split(' ').collect();
                words[rng.random_range(0..words.len())..]
                    .iter()
                    .take(rng.random_range(1..9))
                    .copied()
                    .collect::<Vec<_>>()
                    .join(" ")
            }
            _ => (0..rng.random_range(1..9))
                .filter_map(|_| b"abcdefghijklmnopqrstuvwxyz0000000000  ".choose(rng))
                .map(|&byte| char::from(byte))
                .collect(),
        }
    }

    /// Every name with its classes, but for the facts that `leave_out` picks.
    pub fn fingerprints(&self, leave_out: impl Fn(&Entity, u8) -> bool) -> Fingerprints {
        let mut entries: Vec<(&str, u8, f32)> = Vec::new();
        for entity in self.knowledge.entities.iter().filter(|entity| !entity.key.is_empty()) {
            for &class in entity.classes.iter().filter(|&&class| !leave_out(entity, class)) {
                entries.push((&entity.key, class, entity.weight()));
                // Only the famous go by a surname alone.
                let least = if self.short_forms.is_person(class.into()) { 3.0 } else { 1.0 };
                let short = self.short_forms.of(&entity.key, class.into()).filter(|_| entity.popularity >= least);
                entries.extend(short.map(|short| (short, class, entity.weight() * 0.4)));
            }
        }
        let no_class = self.knowledge.classes.count() as u8 - 1;
        let words =
            self.everyday.iter().filter(|(word, weight)| *weight > 1.0 || (word.len() < 9 && !word.contains(' ')));
        entries.extend(words.map(|(word, weight)| (word.as_str(), no_class, *weight)));
        Fingerprints::new(entries)
    }

    pub fn train_network(&self) -> Result<Weights> {
        let (training, mut rng, count) = (Training::new(1), seeded(1), self.members.len());
        // Small classes are soon learned by heart, and words that are no names are the most varied of all.
        let share = |(members, _): &(Vec<&Entity>, _)| (members.len() as f32 / 1000.0).min(1.0).sqrt();
        let classes = Sampler::new(self.members[..count - 1].iter().map(share).chain([4.0])).context("no classes")?;
        let loss = training.minimise(STEPS, 0.03, || {
            let examples = std::iter::repeat_with(|| {
                let class = classes.draw(&mut rng);
                Some((self.mention(class as usize, &mut rng)?, class))
            });
            let (keys, labels): (Vec<String>, Vec<u32>) = examples.flatten().take(BATCH).unzip();
            let logits = spelling_network(&training, &spelling_features(keys.iter().map(String::as_str)), count);
            Ok(candle_nn::loss::cross_entropy(&logits, &Tensor::new(labels, &Device::Cpu)?)?)
        })?;
        eprintln!("spelling network: loss {loss:.3}");
        training.weights()
    }

    /// A member of the class, or of one below it.
    fn mention_within(&self, class: usize, rng: &mut Rng) -> Option<String> {
        let nodes = &self.knowledge.classes.nodes;
        let children: Vec<usize> = (0..nodes.len()).filter(|&child| nodes[child].parent == Some(class)).collect();
        if rng.random::<f32>() < nodes[class].own_share {
            self.mention(class, rng)
        } else {
            self.mention_within(*children.choose(rng)?, rng)
        }
    }

    pub fn recogniser(&self, network: Weights, tables: &[WebTable]) -> Result<Recogniser> {
        let mut recogniser = Recogniser::new(self.knowledge.classes.clone(), self.fingerprints(|_, _| false), network);
        let mut rng = seeded(2);
        for class in 0..self.members.len() {
            let mentions: Vec<String> = (0..300).filter_map(|_| self.mention_within(class, &mut rng)).collect();
            let vector = recogniser.embed(&mentions.iter().map(|mention| Name::new(mention)).collect::<Vec<_>>())?;
            recogniser.references.row_mut(class).assign(&aview1(&vector));
        }
        learn_headers(&mut recogniser, self.knowledge, tables)?;
        Ok(recogniser)
    }
}

/// The class that clearly lists most of the names, if one does.
fn clear_class(recogniser: &Recogniser, names: &[Name]) -> Result<Option<usize>> {
    if names.len() < 4 {
        return Ok(None);
    }
    let evidence = recogniser.evidence(names, &[], &[])?;
    let best = crossmatch::math::top_k((0..).zip(evidence.fit.iter().copied()), 2);
    let class = best[0].0 as usize;
    Ok((best[0].1 - best[1].1 > 0.3 && evidence.support[class] >= 0.5).then_some(class))
}

/// Learns which header words go with which class, from unlabelled columns whose cells leave no doubt, from the names of
/// DBpedia's properties, and from WordNet's synonyms.
fn learn_headers(recogniser: &mut Recogniser, knowledge: &Knowledge, tables: &[WebTable]) -> Result<()> {
    // Each holds the pages on which the thing was seen, since one page may repeat a table many times.
    let mut own: BTreeMap<(String, usize), BTreeSet<u64>> = BTreeMap::new();
    let mut near = own.clone();
    let mut pages = vec![BTreeSet::new(); recogniser.classes.count()];
    for table in tables {
        let profiles = table.profiles();
        let first_named = profiles.iter().position(|profile| !profile.names.is_empty());
        for (column, profile) in profiles.iter().enumerate() {
            let Some(class) = clear_class(recogniser, &profile.names)? else { continue };
            pages[class].insert(table.source);
            profile
                .header
                .iter()
                .for_each(|word| _ = own.entry((header_key(word), class)).or_default().insert(table.source));
            for word in neighbour_words(&profiles, column).iter().filter(|_| first_named == Some(column)) {
                near.entry((neighbour_key(word), class)).or_default().insert(table.source);
            }
        }
    }
    let seen_twice = |seen: BTreeMap<(String, usize), BTreeSet<u64>>| {
        seen.into_iter()
            .filter(|(_, pages)| pages.len() > 1)
            .map(|((key, class), pages)| (key, class, pages.len() as f32))
    };
    let mut entries: Vec<(String, usize, f32)> =
        seen_twice(own).map(|(key, class, count)| (key, class, count.sqrt())).collect();
    entries.extend(
        seen_twice(near).map(|(key, class, count)| (key, class, 8.0 * count / (pages[class].len() as f32 + 10.0))),
    );

    let mut properties: BTreeMap<(&str, &str), Vec<&str>> = BTreeMap::new();
    knowledge.sets.iter().for_each(|set| properties.entry((&set.class, &set.property)).or_default().push(&set.value));
    for ((owner, property), values) in properties.into_iter().filter(|(_, values)| values.len() > 3) {
        let words = header_words(property);
        entries.extend(
            recogniser
                .classes
                .find(owner)
                .into_iter()
                .flat_map(|class| words.iter().map(move |word| (neighbour_key(word), class, 1.0))),
        );
        if let Some((class, word)) = clear_class(recogniser, &sample_names(values, SAMPLE))?.zip(words.last()) {
            entries.push((header_key(word), class, 1.0));
        }
    }
    for (class, node) in recogniser.classes.nodes.iter_mut().enumerate() {
        node.frequency = pages[class].len() as f32;
        let name = header_words(&node.name).join(" ");
        let synsets = knowledge
            .wordnet
            .synsets
            .iter()
            .filter(|synset| synset.is_noun && synset.is_first_sense && synset.lemmas.contains(&name));
        let synonyms = synsets.flat_map(|synset| &synset.lemmas).filter(|lemma| !lemma.contains(' '));
        entries.extend(synonyms.map(|lemma| (header_key(lemma), class, 2.0)));
    }
    recogniser.headers = Fingerprints::new(entries.into_iter().map(|(key, class, weight)| (key, class as u8, weight)));
    Ok(())
}

//! Chooses the names that the built-in pack can suggest.

use std::collections::{BTreeMap, BTreeSet};

use crossmatch::sets::training::{LexiconEntry, name_key};
use rustc_hash::FxHashMap;

use super::knowledge::Knowledge;
use super::short_forms::ShortForms;
use super::tables::WebTable;
use super::teacher::Teacher;

/// The renown that earns a name its place. One incoming link in DBpedia is worth 1.
const LEAST_RENOWN: f32 = 3.0;
/// WordNet's files of concrete things: animals, artefacts, the body, food, plants and substances.
const CONCRETE_FILES: [u8; 6] = [5, 6, 8, 13, 20, 27];

/// The keys of a column of names, and the page that it is from.
pub struct Column {
    pub source: u64,
    pub keys: Vec<String>,
}

#[derive(Default)]
struct Candidate {
    label: String,
    /// The renown of the entity whose spelling `label` is.
    label_renown: f32,
    renown: f32,
    is_word: bool,
}

#[derive(Default)]
struct Candidates(BTreeMap<String, Candidate>);

impl Candidates {
    fn add(&mut self, label: &str, renown: f32) -> &mut Candidate {
        let candidate = self.0.entry(name_key(label)).or_default();
        candidate.renown += renown;
        if renown > candidate.label_renown || candidate.label.is_empty() {
            (candidate.label, candidate.label_renown) = (label.to_owned(), renown);
        }
        candidate
    }
}

pub struct Names {
    pub entries: Vec<LexiconEntry>,
    pub renown: Vec<f32>,
    label_renown: Vec<f32>,
    pub aliases: Vec<(String, u32)>,
    ids: FxHashMap<String, u32>,
}

impl Names {
    /// Also gives the tables' columns of names.
    pub fn choose(knowledge: &Knowledge, tables: &[WebTable], teacher: &Teacher) -> (Self, Vec<Column>) {
        let mut candidates = Candidates::default();
        for entity in &knowledge.entities {
            // Towns and counties are asked for by region, however few links they have.
            let is_listed_place = entity.region.is_some()
                && entity
                    .classes
                    .iter()
                    .any(|&class| ["City", "AdministrativeRegion"].contains(&knowledge.classes.name(class.into())));
            candidates.add(&entity.label, entity.popularity + if is_listed_place { LEAST_RENOWN } else { 0.0 });
        }
        for synset in knowledge.wordnet.synsets.iter().filter(|synset| synset.is_noun) {
            let label = synset.label();
            let is_word = label.starts_with(char::is_lowercase);
            let is_plain = is_word && CONCRETE_FILES.contains(&synset.file) && !label.contains(' ');
            let is_instance = synset.related(&["@i"]).next().is_some();
            let renown = if is_plain || is_instance { 5.0 } else { 1.0 } + 2.0 * (synset.uses[0] as f32).sqrt();
            candidates.add(label, renown).is_word |= is_word && synset.is_first_sense;
        }

        let (mut columns, mut seen) = (Vec::new(), BTreeMap::<String, (BTreeSet<u64>, Option<&str>)>::new());
        for table in tables {
            for profile in table.profiles().into_iter().filter(|profile| profile.names.len() >= 4) {
                let names = profile
                    .names
                    .iter()
                    .filter(|name| name.key.len() > 2 && !name.key.contains(|c: char| c.is_ascii_digit()));
                for name in names.clone() {
                    let (pages, label) = seen.entry(name.key.clone()).or_default();
                    pages.insert(table.source);
                    let is_clean = name.text.starts_with(char::is_uppercase) && name.text.len() <= name.key.len() + 1;
                    *label = label.or(is_clean.then_some(name.text));
                }
                columns.push(Column { source: table.source, keys: names.map(|name| name.key.clone()).collect() });
            }
        }
        for (key, (pages, label)) in seen {
            let renown = 2.5 * (pages.len() as f32).powf(0.7);
            match (candidates.0.get_mut(&key), label) {
                (Some(candidate), _) => candidate.renown += renown,
                (None, Some(label)) => _ = candidates.add(label, renown),
                _ => {}
            }
        }
        // Links within DBpedia miss how often people speak of a thing; the teacher's vocabulary does not.
        for (_, candidate) in candidates.0.iter_mut().filter(|(key, _)| key.len() > 2 && teacher.knows(key)) {
            candidate.renown += if candidate.is_word { 12.0 } else { 36.0 };
        }

        let mut chosen: Vec<_> = candidates
            .0
            .into_iter()
            .filter(|(key, candidate)| key.len() > 1 && candidate.renown >= LEAST_RENOWN)
            .collect();
        chosen.sort_by(|a, b| a.1.label.cmp(&b.1.label));
        let entry = |Candidate { label, renown, is_word, .. }: &Candidate| LexiconEntry {
            label: label.clone(),
            fame: ((1.5 * (renown / LEAST_RENOWN).log2()) as u8).min(15),
            is_word: *is_word,
        };
        let mut names = Self {
            entries: chosen.iter().map(|(_, candidate)| entry(candidate)).collect(),
            renown: chosen.iter().map(|(_, candidate)| candidate.renown).collect(),
            label_renown: chosen.iter().map(|(_, candidate)| candidate.label_renown).collect(),
            ids: chosen.into_iter().map(|(key, _)| key).zip(0..).collect(),
            aliases: Vec::new(),
        };
        names.add_aliases(knowledge);
        (names, columns)
    }

    /// WordNet's synonyms of proper names, and the short forms of well-known entities.
    fn add_aliases(&mut self, knowledge: &Knowledge) {
        let short_forms = ShortForms::new(knowledge);
        let mut pairs: Vec<(String, u32)> = Vec::new();
        for synset in knowledge.wordnet.synsets.iter().filter(|synset| synset.related(&["@i"]).next().is_some()) {
            let Some(name) = self.find(synset.label()) else { continue };
            pairs.extend(
                synset
                    .lemmas
                    .iter()
                    .filter(|lemma| synset.file != 18 || !lemma.contains(' '))
                    .map(|lemma| (name_key(lemma), name)),
            );
        }
        for entity in knowledge.entities.iter().filter(|entity| entity.popularity >= 20.0) {
            let short = entity.classes.first().and_then(|&class| short_forms.of(&entity.key, class.into()));
            pairs.extend(short.map(str::to_owned).zip(self.id(&entity.key)));
        }
        pairs.sort_by(|a, b| a.0.cmp(&b.0).then(self.renown[b.1 as usize].total_cmp(&self.renown[a.1 as usize])));
        pairs.dedup_by(|a, b| a.0 == b.0);
        for (alias, name) in pairs {
            // "USA" and "Mozart" are names of obscure things too, but must count as the far better known ones.
            let gives_way = |own: u32| {
                let is_obscure = self.label_renown[own as usize] < LEAST_RENOWN;
                !self.entries[own as usize].is_word
                    && (is_obscure || self.renown[name as usize] > 100.0 * self.renown[own as usize])
            };
            if self.id(&alias).is_none_or(gives_way) {
                self.ids.insert(alias.clone(), name);
                self.aliases.push((alias, name));
            }
        }
    }

    pub fn id(&self, key: &str) -> Option<u32> {
        self.ids.get(key).copied()
    }

    pub fn find(&self, label: &str) -> Option<u32> {
        self.id(&name_key(label))
    }
}

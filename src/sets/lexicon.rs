//! The names that a pack can suggest: their spelling, how well known they are, the groups in which they stand together,
//! and a vector for the better known ones.

use ndarray::Array2;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashMap;

use super::names::{Name, name_key, other_keys};
use super::packing::{add_up, gaps, read_bytes, read_coarse, read_numbers, read_texts};
use super::packing::{write_bytes, write_coarse, write_numbers, write_texts};
use crate::math::{Sampler, normalise};
use crate::model_file::{ModelReader, ModelWriter, ensure};
use crate::nn::{EmbeddingOptions, train_embeddings};
use crate::table::limits;
use crate::text::SparseRows;
use crate::{Progress, Result};

pub(super) const VECTOR_WIDTH: usize = 48;

#[derive(Clone, Debug, Default)]
pub struct LexiconEntry {
    /// On one line.
    pub label: String,
    /// From 0 to 15; each step is about twice as well known.
    pub fame: u8,
    /// Also an everyday word, to be shown in lower case among others of its sort.
    pub is_word: bool,
}

/// Names are numbered by their place in `entries`, which is best sorted by label.
#[derive(Clone, Debug, Default)]
pub struct LexiconParts {
    pub entries: Vec<LexiconEntry>,
    /// The keys of other spellings. They take precedence over the keys of labels.
    pub aliases: Vec<(String, u32)>,
    /// The names of the first groups, which are classes.
    pub classes: Vec<String>,
    /// Each ascending.
    pub groups: Vec<Vec<u32>>,
    /// The names that have a vector, ascending, and those vectors.
    pub embedded: Vec<u32>,
    pub vectors: Array2<f32>,
}

impl LexiconParts {
    /// Trains skip-gram vectors for the names in `embedded`, with the members of a set as each other's context.
    pub fn learn_vectors(&mut self, embedded: Vec<u32>, sets: &[Vec<u32>], examples: usize, progress: Progress) {
        let slots =
            |set: &Vec<u32>| set.iter().filter_map(|name| Some(embedded.binary_search(name).ok()? as u32)).collect();
        let sets: Vec<Vec<u32>> = sets.iter().map(slots).filter(|set: &Vec<u32>| set.len() > 1).collect();
        // A large set says less about each of its pairs.
        let weight = |set: &Vec<u32>| (set.len() as f32).sqrt();
        let Some(sampler) = Sampler::new(sets.iter().map(weight)) else { return };
        let mut counts = vec![0.0; embedded.len()];
        sets.iter().for_each(|set| set.iter().for_each(|&name| counts[name as usize] += weight(set).recip()));
        let options = EmbeddingOptions { examples, ..EmbeddingOptions::default() };
        self.vectors = train_embeddings::<VECTOR_WIDTH>(embedded.len(), &counts, &options, progress, |rng, inputs| {
            let set = &sets[sampler.draw(rng) as usize];
            let mut member = || *set.choose(rng).expect("a set has members");
            inputs.push(member());
            member()
        });
        self.embedded = embedded;
    }
}

#[derive(Clone, Debug)]
pub struct Lexicon {
    pub(super) parts: LexiconParts,
    ids: FxHashMap<String, u32>,
    /// For each name, its groups.
    pub(super) groups_of: SparseRows,
}

impl Lexicon {
    pub fn new(mut parts: LexiconParts) -> Self {
        let keys = parts.entries.iter().map(|entry| name_key(&entry.label)).zip(0..);
        let ids = keys.chain(parts.aliases.iter().cloned()).collect();
        let mut members = SparseRows::new(parts.entries.len());
        parts.groups.iter().for_each(|group| members.push(group.iter().map(|&name| (name, 1.0))));
        for mut vector in parts.vectors.rows_mut() {
            normalise(vector.as_slice_mut().expect("vectors are stored row by row"));
        }
        Self { parts, ids, groups_of: members.transposed() }
    }

    pub(super) fn find(&self, name: &Name) -> Option<u32> {
        self.ids.get(&name.key).or_else(|| other_keys(name.text).find_map(|key| self.ids.get(&key))).copied()
    }

    pub(super) fn vector(&self, name: u32) -> Option<&[f32]> {
        self.parts.vectors.row(self.parts.embedded.binary_search(&name).ok()?).to_slice()
    }

    /// Each class, with the labels of its members.
    pub fn classes(&self) -> impl Iterator<Item = (&str, impl ExactSizeIterator<Item = &str>)> {
        let LexiconParts { entries, classes, groups, .. } = &self.parts;
        let classes = classes.iter().zip(groups);
        classes.map(|(class, group)| (class.as_str(), group.iter().map(|&name| entries[name as usize].label.as_str())))
    }

    pub(super) fn write(&self, file: &mut ModelWriter) {
        let LexiconParts { entries, aliases, classes, groups, embedded, vectors } = &self.parts;
        file.json("lexicon", classes);
        write_texts(file, "labels", entries.iter().map(|entry| entry.label.as_str()));
        write_bytes(
            file,
            "fame",
            &entries.iter().map(|entry| entry.fame << 1 | u8::from(entry.is_word)).collect::<Vec<_>>(),
        );
        write_texts(file, "aliases", aliases.iter().map(|(key, _)| key.as_str()));
        write_numbers(file, "aliased", aliases.iter().map(|&(_, name)| name));
        write_numbers(file, "sizes", groups.iter().map(|group| group.len() as u32));
        write_numbers(file, "members", groups.iter().flat_map(|group| gaps(group)));
        write_numbers(file, "embedded", gaps(embedded));
        write_coarse(file, "vectors", vectors);
    }

    pub(super) fn read(file: &ModelReader) -> Result<Self> {
        let labels = read_texts(file, "labels")?;
        let fame = read_bytes(file, "fame", labels.len())?;
        ensure(labels.len() == fame.len(), "fame")?;
        let entry = |(label, fame): (String, u8)| LexiconEntry { label, fame: fame >> 1, is_word: fame & 1 == 1 };
        let entries: Vec<LexiconEntry> = labels.into_iter().zip(fame).map(entry).collect();
        let are_names = |names: &[u32]| names.iter().all(|&name| (name as usize) < entries.len());

        let aliases = read_texts(file, "aliases")?;
        let aliased = read_numbers(file, "aliased", aliases.len())?;
        ensure(aliases.len() == aliased.len() && are_names(&aliased), "aliases")?;
        let sizes = read_numbers(file, "sizes", limits::ROWS.most)?;
        let total = sizes.iter().fold(0, |total: usize, &size| total.saturating_add(size as usize));
        let members = read_numbers(file, "members", total.min(limits::CELLS.most))?;
        ensure(!sizes.contains(&0) && total == members.len(), "sizes")?;
        let mut members = members.into_iter();
        let mut groups: Vec<Vec<u32>> =
            sizes.iter().map(|&size| members.by_ref().take(size as usize).collect()).collect();
        groups.iter_mut().for_each(|group| add_up(group));
        let classes: Vec<String> = file.json("lexicon")?;
        ensure(classes.len() <= groups.len() && groups.iter().all(|group| are_names(group)), "members")?;
        let mut embedded = read_numbers(file, "embedded", entries.len())?;
        let vectors = read_coarse(file, "vectors", (embedded.len(), VECTOR_WIDTH))?.to_matrix();
        add_up(&mut embedded);
        ensure(are_names(&embedded), "vectors")?;
        let aliases = aliases.into_iter().zip(aliased).collect();
        Ok(Self::new(LexiconParts { entries, aliases, classes, groups, embedded, vectors }))
    }
}

//! A table from names to weighted classes that stores a short hash of each name and not its text.

use super::names::stable_hash;
use super::packing::{add_up, gaps, read_bytes, read_numbers, write_bytes, write_numbers};
use crate::Result;
use crate::model_file::{ModelReader, ModelWriter, ensure};
use crate::table::limits;

/// With a million and a half entries, about one unknown name in 400 is mistaken for a known one.
const HASH_BITS: u32 = 29;
const LEADING_BITS: u32 = 16;
/// Weights are stored as powers of two, from 1/16 up.
const LOWEST_POWER: i32 = -4;
const LEVELS: u8 = 24;

#[derive(Clone, Debug, Default)]
pub struct Fingerprints {
    /// Ascending.
    hashes: Vec<u32>,
    classes: Vec<u8>,
    levels: Vec<u8>,
    /// Where the hashes with each value of the leading bits start. A search of all would miss the cache at every step.
    starts: Vec<u32>,
}

fn fingerprint(key: &str) -> u32 {
    (stable_hash(key.bytes()) >> (64 - HASH_BITS)) as u32
}

fn leading(hash: u32) -> usize {
    (hash >> (HASH_BITS - LEADING_BITS)) as usize
}

fn weight(level: u8) -> f32 {
    (1u32 << level) as f32 / (1 << -LOWEST_POWER) as f32
}

impl Fingerprints {
    /// From `(key, class, weight)`. The weights of a repeated key and class are added.
    pub fn new(entries: impl IntoIterator<Item = (impl AsRef<str>, u8, f32)>) -> Self {
        let mut entries: Vec<_> =
            entries.into_iter().map(|(key, class, weight)| (fingerprint(key.as_ref()), class, weight)).collect();
        entries.sort_by_key(|&(hash, class, _)| (hash, class));
        let mut table = Self::default();
        for run in entries.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let power = run.iter().map(|entry| entry.2).sum::<f32>().log2().round();
            table.hashes.push(run[0].0);
            table.classes.push(run[0].1);
            table.levels.push(((power - LOWEST_POWER as f32) as u8).min(LEVELS - 1));
        }
        table.indexed()
    }

    fn indexed(mut self) -> Self {
        self.starts = vec![0; (1 << LEADING_BITS) + 1];
        self.hashes.iter().for_each(|&hash| self.starts[leading(hash) + 1] += 1);
        add_up(&mut self.starts);
        self
    }

    /// The classes of a name, each with the name's weight in it.
    pub fn get(&self, key: &str) -> impl ExactSizeIterator<Item = (usize, f32)> + Clone + use<'_> {
        let hash = fingerprint(key);
        let first = self.starts.get(leading(hash)).map_or(0, |&first| first as usize);
        let start = first + self.hashes[first..].iter().take_while(|&&other| other < hash).count();
        let count = self.hashes[start..].iter().take_while(|&&other| other == hash).count();
        (start..start + count).map(|entry| (self.classes[entry].into(), weight(self.levels[entry])))
    }

    /// The total weight in each class.
    pub(super) fn totals(&self, classes: usize) -> Vec<f32> {
        let mut totals = vec![0.0; classes];
        self.classes.iter().zip(&self.levels).for_each(|(&class, &level)| totals[usize::from(class)] += weight(level));
        totals
    }

    pub(super) fn write(&self, file: &mut ModelWriter, name: &str) {
        write_numbers(file, &format!("{name}.hashes"), gaps(&self.hashes));
        write_bytes(file, &format!("{name}.classes"), &self.classes);
        write_bytes(file, &format!("{name}.weights"), &self.levels);
    }

    pub(super) fn read(file: &ModelReader, name: &str, class_count: usize) -> Result<Self> {
        let mut hashes = read_numbers(file, &format!("{name}.hashes"), limits::ROWS.most)?;
        add_up(&mut hashes);
        let classes = read_bytes(file, &format!("{name}.classes"), hashes.len())?;
        let levels = read_bytes(file, &format!("{name}.weights"), hashes.len())?;
        ensure(classes.len() == hashes.len() && levels.len() == hashes.len(), name)?;
        ensure(
            classes.iter().all(|&class| usize::from(class) < class_count) && levels.iter().all(|&level| level < LEVELS),
            name,
        )?;
        ensure(hashes.last().is_none_or(|last| last >> HASH_BITS == 0), name)?;
        Ok(Self { hashes, classes, levels, starts: Vec::new() }.indexed())
    }
}

//! What a pack knows about classes, and the evidence that it finds in a column: which names it lists, what the others
//! are spelt like, and what the headers say.

use ndarray::{Array2, Axis};

use super::fingerprints::Fingerprints;
use super::hierarchy::Hierarchy;
use super::names::{Name, other_keys};
use super::packing::{read_coarse, write_coarse};
use super::spelling::{self, spelling_features, spelling_network, spelling_vectors};
use super::values::header_words;
use crate::Result;
use crate::math::{add_scaled, normalise, softmax};
use crate::model_file::{ModelReader, ModelWriter, damaged, ensure};
use crate::nn::{CoarseTable, Weights};

/// The columns of [`Evidence::features`].
pub const CLASS_FEATURES: usize = 11;
/// Keeps one odd cell from ruling a class out.
const FLOOR: f32 = 1e-3;
/// The product of this many floored likelihoods still fits in an `f32`, so one logarithm serves them all.
const CELLS_A_LOGARITHM: usize = 10;
const LAYER: [&str; 2] = ["classes.weight", "classes.bias"];

#[derive(Clone, Debug)]
pub struct Recogniser {
    pub classes: Hierarchy,
    pub network: Weights,
    /// Header words to classes, under the keys of [`header_key`] and [`neighbour_key`].
    pub headers: Fingerprints,
    /// For each class, [`Recogniser::embed`] of a sample of its members.
    pub references: Array2<f32>,
    names: Fingerprints,
    totals: Vec<f32>,
    class_words: Vec<Vec<String>>,
}

/// A word of the column's own header.
pub fn header_key(word: &str) -> String {
    format!("own {}", singular(word))
}

/// A word of another header of the same table.
pub fn neighbour_key(word: &str) -> String {
    format!("near {}", singular(word))
}

fn singular(word: &str) -> String {
    word.strip_suffix("ies").map_or_else(|| word.trim_end_matches('s').to_owned(), |stem| format!("{stem}y"))
}

/// What each of some names says by itself. Rows are names, and columns classes.
pub struct Opinions {
    /// The probability of each class, given only the spelling.
    pub spelt: Array2<f32>,
    /// The classes that list each name, with their probabilities. Empty for an unknown name.
    pub listed: Vec<Vec<(usize, f32)>>,
}

impl Opinions {
    /// Both opinions of a name together.
    pub fn combined(&self, name: usize) -> Vec<f32> {
        let share = if self.listed[name].is_empty() { 1.0 } else { 0.3 };
        let mut combined: Vec<f32> = self.spelt.row(name).iter().map(|spelt| share * spelt).collect();
        self.listed[name].iter().for_each(|&(class, listed)| combined[class] += (1.0 - share) * listed);
        combined
    }
}

pub struct Evidence {
    /// A row for each class, to be mixed into its score.
    pub features: Array2<f32>,
    /// For each class, the share of the names that it or a class below it lists.
    pub support: Vec<f32>,
    /// For each class, the names' mean probability of being in it or below it.
    pub mass: Vec<f32>,
    /// For each class, the mean logarithm of the names' likelihood in it.
    pub fit: Vec<f32>,
    /// For each class, how strongly the header names it, from 0 to 1.
    pub named: Vec<f32>,
    /// For each class, how strongly the header has gone with it in other tables.
    pub usual: Vec<f32>,
    pub name_count: usize,
    /// The share of the names that hold a digit.
    pub with_digits: f32,
}

impl Recogniser {
    /// A recogniser that knows no header words and has no reference vectors yet.
    pub fn new(classes: Hierarchy, names: Fingerprints, network: Weights) -> Self {
        let words = |name: &str| header_words(name).iter().map(|word| singular(word)).collect();
        Self {
            totals: names.totals(classes.count()).into_iter().map(|total| total.max(1.0)).collect(),
            class_words: classes.nodes.iter().map(|node| words(&node.name)).collect(),
            references: Array2::zeros((classes.count(), classes.count() + spelling::WIDTH)),
            headers: Fingerprints::default(),
            classes,
            names,
            network,
        }
    }

    pub fn opinions(&self, names: &[Name]) -> Result<Opinions> {
        Ok(Opinions { spelt: self.spelt(names)?, listed: names.iter().map(|name| self.look_up(name)).collect() })
    }

    /// For each name, the probability of each class given only its spelling.
    pub(super) fn spelt<'a>(&self, names: impl IntoIterator<Item = &'a Name<'a>>) -> Result<Array2<f32>> {
        let features = spelling_features(names.into_iter().map(|name| name.key.as_str()));
        let logits = self.network.run(|ops| spelling_network(ops, &features, self.classes.count()))?;
        let mut spelt = if logits.is_standard_layout() { logits } else { logits.as_standard_layout().into_owned() };
        for mut row in spelt.rows_mut() {
            softmax(row.as_slice_mut().expect("standard layout is contiguous"));
        }
        Ok(spelt)
    }

    pub(super) fn look_up(&self, name: &Name) -> Vec<(usize, f32)> {
        let find = |key: &str| Some(self.names.get(key)).filter(|entries| entries.len() > 0);
        let Some(entries) = find(&name.key).or_else(|| other_keys(name.text).find_map(|key| find(&key))) else {
            return Vec::new();
        };
        let likelihoods = entries.map(|(class, weight)| (class, weight / self.totals[class]));
        let total: f32 = likelihoods.clone().map(|(_, likelihood)| likelihood).sum();
        likelihoods.map(|(class, likelihood)| (class, likelihood / total)).collect()
    }

    /// `names` must not be empty. `neighbours` are the words of the table's other headers.
    pub fn evidence(&self, names: &[Name], header: &[String], neighbours: &[String]) -> Result<Evidence> {
        let (count, share) = (self.classes.count(), (names.len() as f32).recip());
        let opinions = self.opinions(names)?;
        let [mut spelt_fit, mut fit, mut mean, mut support] = [(); 4].map(|()| vec![0.0; count]);
        let mut last_supporter = vec![usize::MAX; count];
        for start in (0..names.len()).step_by(CELLS_A_LOGARITHM) {
            let [mut spelt_product, mut product] = [(); 2].map(|()| vec![1.0f32; count]);
            for name in start..names.len().min(start + CELLS_A_LOGARITHM) {
                let (mut spelt, mut combined) = (opinions.spelt.row(name).to_vec(), opinions.combined(name));
                add_scaled(&mut mean, share, &combined);
                for (product, likelihoods) in [(&mut spelt_product, &mut spelt), (&mut product, &mut combined)] {
                    self.classes.blend(likelihoods);
                    product
                        .iter_mut()
                        .zip(likelihoods)
                        .for_each(|(product, likelihood)| *product *= *likelihood + FLOOR);
                }
                for class in opinions.listed[name].iter().flat_map(|&(class, _)| self.classes.lineage(class)) {
                    support[class] += share * f32::from(std::mem::replace(&mut last_supporter[class], name) != name);
                }
            }
            for (sums, product) in [(&mut spelt_fit, spelt_product), (&mut fit, product)] {
                sums.iter_mut().zip(product).for_each(|(sum, product)| *sum += share * product.ln());
            }
        }

        let named = self.named_by(header);
        let learned = self.header_scores(header.iter().map(|word| header_key(word)));
        let context = self.header_scores(neighbours.iter().map(|word| neighbour_key(word)));
        // A few cells say less than many, but far less than in proportion: a column's cells are not independent.
        let trust = names.len() as f32 / (names.len() as f32 + 3.0);
        let mass = self.classes.accumulate(&mean);
        let gains = self.classes.gains(&mass);
        self.classes.blend(&mut mean);
        let rows = self.classes.nodes.iter().enumerate().map(|(class, node)| -> [f32; CLASS_FEATURES] {
            [
                trust * spelt_fit[class],
                trust * fit[class],
                trust * mean[class].sqrt(),
                trust * support[class],
                named[class],
                learned[class],
                context[class],
                (node.frequency + 1.0).ln() / 4.0,
                self.totals[class].ln() / 4.0,
                f32::from(node.own_share < 0.05),
                trust * gains[class],
            ]
        });
        let features = Array2::from(rows.collect::<Vec<_>>());
        let with_digits =
            names.iter().filter(|name| name.key.bytes().any(|byte| byte.is_ascii_digit())).count() as f32 * share;
        Ok(Evidence { features, support, mass, fit, named, usual: learned, name_count: names.len(), with_digits })
    }

    /// 1 where the header has all the words of the class's name, and less where it has some.
    fn named_by(&self, header: &[String]) -> Vec<f32> {
        let header: Vec<String> = header.iter().map(|word| singular(word)).collect();
        let share = |words: &Vec<String>| {
            words.iter().filter(|word| header.contains(word)).count() as f32 / words.len().max(1) as f32
        };
        self.class_words.iter().map(share).collect()
    }

    fn header_scores(&self, keys: impl Iterator<Item = String>) -> Vec<f32> {
        let mut scores = vec![0.0f32; self.classes.count()];
        for key in keys {
            let entries = self.headers.get(&key);
            let total: f32 = entries.clone().map(|(_, weight)| weight).sum();
            entries.for_each(|(class, weight)| scores[class] += weight / (total + 1.0));
        }
        scores.iter().map(|score| score.min(1.0).sqrt()).collect()
    }

    /// One unit vector for a set: the root of its names' mean class probabilities, then their mean spelling vector.
    pub fn embed(&self, names: &[Name]) -> Result<Vec<f32>> {
        let opinions = self.opinions(names)?;
        let mut vector = vec![0.0; self.classes.count()];
        (0..names.len()).for_each(|name| add_scaled(&mut vector, 1.0, &opinions.combined(name)));
        vector = self.classes.accumulate(&vector).into_iter().map(f32::sqrt).collect();
        let features = spelling_features(names.iter().map(|name| name.key.as_str()));
        let mut spelling = self.network.run(|ops| spelling_vectors(ops, &features))?.sum_axis(Axis(0)).to_vec();
        normalise(&mut vector);
        normalise(&mut spelling);
        vector.extend(spelling.iter().map(|value| value * 0.6));
        normalise(&mut vector);
        Ok(vector)
    }

    pub(super) fn write(&self, file: &mut ModelWriter) {
        let weight = |name: &str| self.network.get(name).expect("a recogniser has a trained network").to_owned();
        file.json("classes", &self.classes.nodes);
        self.names.write(file, "names");
        self.headers.write(file, "headers");
        let table = self.network.table(spelling::TABLE).map_or_else(|| weight(spelling::TABLE), CoarseTable::to_matrix);
        write_coarse(file, spelling::TABLE, &table);
        LAYER.iter().for_each(|name| file.matrix(name, &weight(name)));
        file.matrix("references", &self.references.mapv(half::f16::from_f32));
    }

    pub(super) fn read(file: &ModelReader) -> Result<Self> {
        let classes = Hierarchy::new(file.json("classes")?).ok_or_else(|| damaged("classes"))?;
        let count = classes.count();
        let mut network = Weights::default();
        network
            .insert_table(spelling::TABLE, read_coarse(file, spelling::TABLE, (spelling::BUCKETS, spelling::WIDTH))?);
        for name in LAYER {
            let layer = file.matrix::<f32>(name)?;
            ensure(layer.iter().all(|value| value.abs() < 1e4), name)?;
            network.insert(name, layer);
        }
        let mut recogniser = Self::new(classes, Fingerprints::read(file, "names", count)?, network);
        recogniser.headers = Fingerprints::read(file, "headers", count)?;
        let references = file.matrix("references")?.mapv(half::f16::to_f32);
        ensure(references.dim() == recogniser.references.dim(), "references")?;
        recogniser.references = references;
        Ok(recogniser)
    }
}

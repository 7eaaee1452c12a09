//! The methods of Winston and Gitman, "Vector Representations of Entity Sets in Web Tables": embed a column as one
//! vector, and give it the class of the nearest reference column.
//!
//! We depart in two ways. An entity without a vector of its own takes the mean of its words', and recurrent networks read
//! a set in an order fixed by its content, so that shuffling rows changes nothing.

pub mod networks;
#[cfg(test)]
mod tests;

use std::fmt;

use half::f16;
use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};

use self::networks::{ENTITY_WIDTH, READ_LENGTH};
use super::classify::{ClassGuess, ClassKind, ColumnClass};
use super::names::Name;
use super::packing::{read_texts, write_texts};
use crate::Result;
use crate::math::{add_scaled, normalise};
use crate::model_file::{ModelReader, ModelWriter, ensure};
use crate::nn::Weights;
use crate::text::{SparseRows, Vocabulary};

/// A published way to turn a set of names into one vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum SetMethod {
    /// Counts of its words.
    BagOfWords,
    /// Counts of its words, weighted by their rarity.
    TfIdf,
    /// The sum of a random vector for each word.
    Random,
    /// The weighted mean of its entities' word2vec vectors.
    Word2vec,
    /// The state of an LSTM that was trained to repeat the set.
    Seq2seq,
    /// The same with attention, which ignores order.
    Set2set,
    /// An LSTM trained to tell which entities and classes go with the set.
    UniversalSchema,
    /// Universal Schema with set2set as its encoder.
    UniversalSchemaSet2set,
    /// A learned, attention-weighted sum of its entities' vectors.
    LearnedAggregation,
}

impl SetMethod {
    /// Every method.
    pub const ALL: [Self; 9] = [
        Self::BagOfWords,
        Self::TfIdf,
        Self::Random,
        Self::Word2vec,
        Self::Seq2seq,
        Self::Set2set,
        Self::UniversalSchema,
        Self::UniversalSchemaSet2set,
        Self::LearnedAggregation,
    ];
}

impl fmt::Display for SetMethod {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

impl std::str::FromStr for SetMethod {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(serde::de::value::StrDeserializer::new(name))
    }
}

/// The token of a whole entity, which no word can be mistaken for.
pub fn entity_token(key: &str) -> String {
    format!("={key}")
}

#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct SetEncoder {
    pub method: SetMethod,
    /// Words, and for the methods built on word2vec also entities.
    pub tokens: Vocabulary,
    /// For each token: 1, its inverse document frequency, or its PageRank weight.
    pub token_weights: Vec<f32>,
    /// For each token. The two methods that count words have none.
    pub vectors: Array2<f32>,
    pub network: Weights,
}

impl SetEncoder {
    /// The entity's own token, or else those of its words.
    pub fn tokens_of(&self, key: &str) -> Vec<u32> {
        let words = || key.split(' ').filter_map(|word| self.tokens.id(word)).collect();
        self.tokens.id(&entity_token(key)).map_or_else(words, |entity| vec![entity])
    }

    /// A unit vector for each entity, given as its tokens.
    pub fn entity_vectors(&self, entities: &[impl AsRef<[u32]>]) -> Array2<f32> {
        let mut vectors = Array2::zeros((entities.len(), self.vectors.ncols()));
        for (mut vector, tokens) in vectors.rows_mut().into_iter().zip(entities) {
            tokens.as_ref().iter().for_each(|&token| vector += &self.vectors.row(token as usize));
            normalise(vector.as_slice_mut().expect("a new array is stored row by row"));
        }
        vectors
    }

    /// A unit vector, or zeros if no word is known.
    pub fn embed(&self, names: &[Name]) -> Result<Vec<f32>> {
        use SetMethod::*;
        let mut entities: Vec<Vec<u32>> =
            names.iter().map(|name| self.tokens_of(&name.key)).filter(|tokens| !tokens.is_empty()).collect();
        let mut vector = vec![0.0; self.width()];
        match self.method {
            _ if entities.is_empty() => {}
            BagOfWords | TfIdf => {
                entities.iter().flatten().for_each(|&word| vector[word as usize] += self.token_weights[word as usize])
            }
            Random => vector = self.entity_vectors(&[entities.concat()]).remove_axis(Axis(0)).to_vec(),
            Word2vec => {
                for (entity, tokens) in self.entity_vectors(&entities).rows().into_iter().zip(&entities) {
                    add_scaled(&mut vector, self.token_weights[tokens[0] as usize], &entity.to_vec());
                }
            }
            method => {
                if matches!(method, Seq2seq | UniversalSchema) {
                    entities.truncate(READ_LENGTH);
                }
                let sets = [self.entity_vectors(&entities)];
                vector = self
                    .network
                    .run(|ops| networks::encode(ops, method, &networks::batch(ops, &sets)))?
                    .row(0)
                    .to_vec();
            }
        }
        normalise(&mut vector);
        Ok(vector)
    }

    pub fn width(&self) -> usize {
        if self.counts_words() { self.tokens.len() } else { ENTITY_WIDTH }
    }

    fn counts_words(&self) -> bool {
        matches!(self.method, SetMethod::BagOfWords | SetMethod::TfIdf)
    }
}

#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Study {
    pub encoder: SetEncoder,
    /// The vector of each reference column, and its class.
    pub references: SparseRows,
    pub classes: Vec<String>,
    /// The cosine below which a table has no class.
    pub threshold: f32,
}

impl Study {
    /// The nearest reference's class. Its `probability` is the cosine.
    pub fn classify(&self, names: &[Name]) -> Result<ColumnClass> {
        let vector = self.encoder.embed(names)?;
        let cosines = (0..self.classes.len()).map(|row| (row as u32, self.references.dot_dense(row, &vector).min(1.0)));
        let mut column = ColumnClass::default();
        for (row, probability) in crate::math::top_k(cosines, 50).into_iter().filter(|&(_, cosine)| cosine > 0.0) {
            let class = self.classes[row as usize].clone();
            if column.class.is_none() {
                (column.kind, column.class, column.probability) = (ClassKind::Entity, Some(class), probability);
            } else if column.runners_up.len() < 3
                && column
                    .class
                    .iter()
                    .chain(column.runners_up.iter().map(|guess| &guess.class))
                    .all(|seen| *seen != class)
            {
                column.runners_up.push(ClassGuess { class, probability });
            }
        }
        Ok(column)
    }

    pub(super) fn write(&self, file: &mut ModelWriter) {
        let SetEncoder { method, tokens, token_weights, vectors, network } = &self.encoder;
        file.json("study", &(method, &self.classes, self.threshold));
        write_texts(file, "tokens", tokens.words());
        file.vector("token_weights", token_weights);
        file.matrix("vectors", &vectors.mapv(f16::from_f32));
        network.write(file);
        let (rows, columns, values): (Vec<u32>, Vec<u32>, Vec<f32>) = self.references.entries().collect();
        file.vector("references.rows", &rows);
        file.vector("references.columns", &columns);
        file.vector("references.values", &values);
    }

    pub(super) fn read(file: &ModelReader) -> Result<Self> {
        let (method, classes, threshold): (SetMethod, Vec<String>, f32) = file.json("study")?;
        let encoder = SetEncoder {
            method,
            tokens: read_texts(file, "tokens")?.iter().collect(),
            token_weights: file.vector("token_weights")?,
            vectors: file.matrix("vectors")?.mapv(f16::to_f32),
            network: Weights::read(file)?,
        };
        let (count, width) = (encoder.tokens.len(), encoder.width());
        ensure(encoder.token_weights.len() == count, "token_weights")?;
        ensure(encoder.counts_words() || encoder.vectors.dim() == (count, width), "vectors")?;
        let (rows, columns) = (file.vector::<u32>("references.rows")?, file.vector::<u32>("references.columns")?);
        let values = file.vector::<f32>("references.values")?;
        let are_below = |indices: &[u32], end: usize| {
            indices.len() == values.len() && indices.iter().all(|&index| (index as usize) < end)
        };
        ensure(are_below(&rows, classes.len()) && are_below(&columns, width), "references")?;
        let entries = rows.into_iter().zip(columns).zip(values).map(|((row, column), value)| (row, column, value));
        Ok(Self { references: SparseRows::from_entries(classes.len(), width, entries), encoder, classes, threshold })
    }
}

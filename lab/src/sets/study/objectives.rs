//! Trains the set networks on top of word2vec's entity vectors.

use anyhow::Result;
use candle_core::{Device, Tensor};
use crossmatch::math::{Rng, seeded, top_k};
use crossmatch::nn::{Lstm, LstmState, Ops, Sequences, Weights, linear};
use crossmatch::sets::SetMethod;
use crossmatch::sets::training::networks::{ENTITY_WIDTH as WIDTH, READ_LENGTH, batch, encode};
use crossmatch::sets::training::{SetEncoder, name_key};
use crossmatch::text::{SparseRows, Vocabulary};
use ndarray::{Array2, Axis, s};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::corpus::Corpus;
use crate::sets::measure::share;
use crate::training::{Training, to_array};

const STEPS: usize = 1000;
const BATCH: usize = 96;
/// How many of the entities that were read a decoder writes back.
const WRITTEN: usize = 6;
/// The commonest entities have a factor of their own, added to what their word2vec vector gives.
const FREE_ENTITIES: usize = 4000;
const GLOSS_WORDS: usize = 4000;
const GLOSS_LENGTH: usize = 8;

pub struct Trainer<'a> {
    corpus: &'a Corpus<'a>,
    encoder: &'a SetEncoder,
    method: SetMethod,
    ops: Training,
}

/// Sets to read, and for each a further member and the class.
struct Batch {
    sets: Sequences<Tensor>,
    members: Vec<Vec<u32>>,
    classes: Tensor,
}

/// Each row's right answer is the candidate in the same row; the rest of the batch are its negatives.
fn ranking_loss(queries: &Tensor, candidates: &Tensor) -> Result<Tensor> {
    let right = Tensor::arange(0, queries.dim(0)? as u32, &Device::Cpu)?;
    Ok(candle_nn::loss::cross_entropy(&queries.matmul(&candidates.t()?)?, &right)?)
}

impl<'a> Trainer<'a> {
    pub fn new(corpus: &'a Corpus, encoder: &'a SetEncoder, method: SetMethod) -> Self {
        Self { corpus, encoder, method, ops: Training::new(7) }
    }

    pub fn train(&self) -> Result<Weights> {
        let (mut rng, mentions) = (seeded(7), self.mentions());
        let loss = self.ops.minimise(STEPS, 0.01, || {
            let batch = self.draw(&mut rng)?;
            let vectors = encode(&self.ops, self.method, &batch.sets);
            match self.method {
                SetMethod::Seq2seq | SetMethod::Set2set => self.write_back(vectors, &batch.sets),
                SetMethod::LearnedAggregation => {
                    Ok(candle_nn::loss::cross_entropy(&self.class_scores(&vectors), &batch.classes)?)
                }
                _ => self.factorise(&vectors, &batch, &mentions, &mut rng),
            }
        })?;
        eprintln!("{}: loss {loss:.3}", self.method);
        self.ops.weights()
    }

    fn draw(&self, rng: &mut Rng) -> Result<Batch> {
        let length = rng.random_range(WRITTEN..=READ_LENGTH);
        let (mut sets, mut members, mut classes) = (Vec::new(), Vec::new(), Vec::new());
        while sets.len() < BATCH {
            let (keys, class) = self.corpus.any_set(length + 4, rng);
            let mut entities: Vec<_> =
                keys.iter().map(|key| self.encoder.tokens_of(key)).filter(|tokens| !tokens.is_empty()).collect();
            if entities.len() > length {
                members.extend(entities.pop());
                sets.push(self.encoder.entity_vectors(&entities[..length]));
                classes.push(class as u32);
            }
        }
        Ok(Batch { sets: batch(&self.ops, &sets), members, classes: Tensor::new(classes, &Device::Cpu)? })
    }

    /// The autoencoder's second half: from the set's vector and the entity before, pick the next among the batch's.
    fn write_back(&self, vectors: Tensor, sets: &Sequences<Tensor>) -> Result<Tensor> {
        let decoder = Lstm { name: "decoder", inputs: WIDTH, width: WIDTH };
        let (mut previous, mut losses) = (vectors.zeros_like()?, Vec::new());
        let mut state = LstmState { hidden: vectors.clone(), cell: vectors };
        for entities in &sets.steps[..WRITTEN] {
            state = decoder.step(&self.ops, &previous, &state);
            losses.push(ranking_loss(&(linear(&self.ops, "written", &state.hidden, (WIDTH, WIDTH)) * 8.0)?, entities)?);
            previous = entities.clone();
        }
        Ok(Tensor::stack(&losses, 0)?.mean_all()?)
    }

    fn class_scores(&self, vectors: &Tensor) -> Tensor {
        linear(&self.ops, "classes", vectors, (WIDTH, self.corpus.knowledge.classes.count()))
    }

    /// The rows of Universal Schema's matrix.
    fn entity_factors(&self, entities: &[Vec<u32>]) -> Tensor {
        let mut own = SparseRows::new(FREE_ENTITIES);
        entities.iter().for_each(|tokens| {
            own.push(tokens.first().filter(|&&token| (token as usize) < FREE_ENTITIES).map(|&token| (token, 1.0)))
        });
        let vectors = self.ops.input(self.encoder.entity_vectors(entities) * 4.0);
        let free = self.ops.sparse_matmul(&own, &self.ops.weight("entities", (FREE_ENTITIES, WIDTH), 0.0));
        self.ops.add(&linear(&self.ops, "factors", &vectors, (WIDTH, WIDTH)), &free)
    }

    /// Universal Schema (Riedel et al., 2013; Verga et al., 2016). The matrix has three kinds of column: classes, with a
    /// vector each; sets, encoded from their members; and textual mentions, encoded from their words.
    fn factorise(
        &self,
        sets: &Tensor,
        batch: &Batch,
        mentions: &[(Vec<u32>, Vec<u32>)],
        rng: &mut Rng,
    ) -> Result<Tensor> {
        let factors = self.entity_factors(&batch.members);
        let of_classes = candle_nn::loss::cross_entropy(&self.class_scores(&factors), &batch.classes)?;
        let (entities, glosses): (Vec<Vec<u32>>, Vec<Vec<u32>>) = mentions.sample(rng, BATCH / 2).cloned().unzip();
        let table = self.ops.weight("words", (GLOSS_WORDS, WIDTH), 0.1);
        let step = |position: usize| {
            let mut words = SparseRows::new(GLOSS_WORDS);
            glosses.iter().for_each(|gloss| words.push(gloss.get(position).map(|&word| (word, 1.0))));
            self.ops.sparse_matmul(&words, &table)
        };
        let texts =
            Sequences { steps: (0..GLOSS_LENGTH).map(step).collect(), lengths: glosses.iter().map(Vec::len).collect() };
        let texts = Lstm { name: "mentions", inputs: WIDTH, width: WIDTH }.read(&self.ops, &texts).hidden;
        Ok((ranking_loss(sets, &factors)?
            + of_classes
            + (ranking_loss(&texts, &self.entity_factors(&entities))? * 0.5)?)?)
    }

    /// The entities that WordNet defines, each with the first words of its gloss.
    fn mentions(&self) -> Vec<(Vec<u32>, Vec<u32>)> {
        let defined = self.corpus.knowledge.wordnet.synsets.iter().filter_map(|synset| {
            let entity =
                self.encoder.tokens.id(&crossmatch::sets::training::entity_token(&name_key(synset.label())))?;
            (synset.is_noun && synset.is_first_sense).then(|| (entity, name_key(&synset.gloss)))
        });
        let defined: Vec<(u32, String)> = defined.collect();
        let (mut all, mut counts) = (Vocabulary::default(), Vec::new());
        for word in defined.iter().flat_map(|(_, gloss)| gloss.split(' ')) {
            let word = all.intern(word) as usize;
            counts.resize(all.len(), 0.0);
            counts[word] += 1.0;
        }
        let words: Vocabulary =
            top_k((0..).zip(counts), GLOSS_WORDS).into_iter().map(|(word, _)| all.word(word)).collect();
        defined
            .iter()
            .map(|(entity, gloss)| {
                (vec![*entity], gloss.split(' ').filter_map(|word| words.id(word)).take(GLOSS_LENGTH).collect())
            })
            .collect()
    }

    /// For a trained Universal Schema: how often a held-out class is among an entity's three highest empty cells.
    pub fn completion(&self) -> Result<f32> {
        let knowledge = self.corpus.knowledge;
        let entities = knowledge.entities[..knowledge.dbpedia_count].iter();
        let facts = entities.flat_map(|entity| {
            entity.classes.iter().filter(|&&class| entity.is_held_out(class)).map(move |&class| (entity, class))
        });
        let tokens: Vec<Vec<u32>> = facts.clone().map(|(entity, _)| self.encoder.tokens_of(&entity.key)).collect();
        // Training drew classes evenly, so their sizes are added back.
        let sizes: Vec<f32> = knowledge.members().iter().map(|members| (members.len() as f32).ln_1p()).collect();
        let scores: Array2<f32> =
            to_array(&self.class_scores(&self.entity_factors(&tokens)))? + ndarray::aview1(&sizes).insert_axis(Axis(0));
        Ok(share(
            facts
                .enumerate()
                .map(|(row, (entity, class))| entity.ranks_in_top_3(class, scores.slice(s![row, ..]).iter().copied())),
        ))
    }
}

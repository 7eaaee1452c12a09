//! What the published methods learn from: sets of entities, their words, and word2vec trained on both.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use crossmatch::Progress;
use crossmatch::math::{Rng, Sampler, seeded, top_k};
use crossmatch::nn::{EmbeddingOptions, Weights, train_embeddings};
use crossmatch::sets::SetMethod;
use crossmatch::sets::training::networks::ENTITY_WIDTH;
use crossmatch::sets::training::{SetEncoder, entity_token, name_key};
use crossmatch::text::Vocabulary;
use ndarray::Array2;
use rand::RngExt;
use rand::seq::IndexedRandom;
use rustc_hash::FxHashMap;

use crate::sets::classes::Examples;
use crate::sets::knowledge::Knowledge;

const WORDS: usize = 100_000;
const ENTITIES: usize = 200_000;
const EXAMPLES: usize = 40_000_000;

pub struct Corpus<'a> {
    pub knowledge: &'a Knowledge,
    examples: Examples<'a>,
    /// The classes that have members of their own.
    pub classes: Vec<usize>,
}

/// PageRank with damping 0.85, scaled so that a page with no incoming links has about 1.
fn page_rank(count: usize, links: &[(usize, usize)]) -> Vec<f32> {
    let mut degrees = vec![0.0; count];
    links.iter().for_each(|&(from, _)| degrees[from] += 1.0);
    (0..20).fold(vec![1.0; count], |ranks: Vec<f32>, _| {
        let mut next = vec![1.0; count];
        links.iter().for_each(|&(from, to)| next[to] += 0.85 * ranks[from] / degrees[from]);
        next
    })
}

impl<'a> Corpus<'a> {
    pub fn new(knowledge: &'a Knowledge) -> Self {
        let examples = Examples::new(knowledge);
        let classes =
            (0..knowledge.classes.count()).filter(|&class| examples.member(class, &mut seeded(0)).is_some()).collect();
        Self { knowledge, examples, classes }
    }

    /// The keys of members of a class, drawn by popularity.
    pub fn column(&self, class: usize, length: usize, rng: &mut Rng) -> Vec<&'a str> {
        (0..length).filter_map(|_| self.examples.member(class, rng)).map(|entity| entity.key.as_str()).collect()
    }

    /// Members of a class or, one time in three, of a set that shares a fact; with the class.
    pub fn any_set(&self, length: usize, rng: &mut Rng) -> (Vec<&'a str>, usize) {
        let Knowledge { sets, entities, classes, .. } = self.knowledge;
        let facts = sets.choose(rng).filter(|_| rng.random_ratio(1, 3));
        if let Some((set, class)) = facts.and_then(|set| Some((set, classes.find(&set.class)?))) {
            let members = set.members.sample(rng, length).map(|&member| &entities[member as usize]);
            return (
                members.filter(|entity| !entity.is_held_out(class as u8)).map(|entity| entity.key.as_str()).collect(),
                class,
            );
        }
        let class = self.classes[rng.random_range(0..self.classes.len())];
        (self.column(class, length, rng), class)
    }

    /// The commonest words, each with the number of classes that have it.
    pub fn words(&self) -> Vec<(&'a str, usize)> {
        let mut counts: BTreeMap<&str, (f32, usize, usize)> = BTreeMap::new();
        for (class, members) in self.knowledge.members().into_iter().enumerate() {
            for (word, weight) in
                members.iter().flat_map(|&member| member.key.split(' ').map(move |word| (word, member.weight())))
            {
                let (total, classes, last) = counts.entry(word).or_insert((0.0, 0, usize::MAX));
                *total += weight / (members.len() as f32).sqrt();
                *classes += usize::from(std::mem::replace(last, class) != class);
            }
        }
        let counts: Vec<_> = counts.into_iter().collect();
        let commonest = top_k((0..).zip(counts.iter().map(|(_, count)| count.0)), WORDS);
        commonest.into_iter().map(|(index, _)| (counts[index as usize].0, counts[index as usize].1.1)).collect()
    }

    /// Skip-gram, where a sentence is a set and an entity stands now for itself and now for its words.
    pub fn word2vec(&self) -> Result<SetEncoder> {
        let entities = &self.knowledge.entities;
        let members = self.knowledge.members();
        let shares = members.iter().flat_map(|members| {
            members.iter().map(|&member| (member, member.weight() / (members.len() as f32).sqrt()))
        });
        let shares: Vec<_> = shares.collect();
        let chosen = top_k((0..).zip(shares.iter().map(|share| share.1)), ENTITIES)
            .into_iter()
            .map(|(index, _)| entity_token(&shares[index as usize].0.key));
        let tokens: Vocabulary = chosen.chain(self.words().into_iter().map(|(word, _)| word.to_owned())).collect();

        // The links are those from each member of a set to the entity that is their shared value.
        let by_key: FxHashMap<&str, usize> = entities.iter().map(|entity| entity.key.as_str()).zip(0..).collect();
        let targets =
            self.knowledge.sets.iter().filter_map(|set| Some((set, *by_key.get(name_key(&set.value).as_str())?)));
        let links: Vec<_> = targets
            .flat_map(|(set, target)| set.members.iter().map(move |&member| (member as usize, target)))
            .collect();
        let mut token_weights = vec![1.0f32; tokens.len()];
        for (entity, rank) in entities.iter().zip(page_rank(entities.len(), &links)) {
            // Ranks span five orders of magnitude; without the logarithm one cell would speak for its column.
            tokens
                .id(&entity_token(&entity.key))
                .into_iter()
                .for_each(|token| token_weights[token as usize] += rank.ln());
        }

        // Looking up tokens costs more than learning from them, so sentences are drawn once and reused.
        let mut rng = seeded(6);
        let tokens_of = |key: &str| {
            (tokens.id(&entity_token(key)), key.split(' ').filter_map(|word| tokens.id(word)).collect::<Vec<u32>>())
        };
        let sentence = |_| {
            self.any_set(24, &mut rng)
                .0
                .into_iter()
                .map(tokens_of)
                .filter(|(own, words)| own.is_some() || !words.is_empty())
                .collect()
        };
        let sentences: Vec<Vec<(Option<u32>, Vec<u32>)>> =
            (0..200_000).map(sentence).filter(|sentence: &Vec<_>| sentence.len() > 1).collect();
        let mut counts = vec![0.0; tokens.len()];
        sentences.iter().flatten().for_each(|(own, words)| counts[own.unwrap_or_else(|| words[0]) as usize] += 1.0);
        let sampler = Sampler::new(sentences.iter().map(|sentence| sentence.len() as f32)).context("no sentences")?;
        let options = EmbeddingOptions { examples: EXAMPLES, rate: 0.08, ..EmbeddingOptions::default() };
        let vectors: Array2<f32> =
            train_embeddings::<ENTITY_WIDTH>(tokens.len(), &counts, &options, Progress::silent(), |rng, inputs| {
                let sentence = &sentences[sampler.draw(rng) as usize];
                let [(own, words), context] = [(); 2].map(|()| &sentence[rng.random_range(0..sentence.len())]);
                match own {
                    Some(own) if words.is_empty() || rng.random_ratio(2, 3) => inputs.push(*own),
                    _ => inputs.extend(words),
                }
                context.0.unwrap_or_else(|| context.1[0])
            });
        Ok(SetEncoder { method: SetMethod::Word2vec, tokens, token_weights, vectors, network: Weights::default() })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn page_rank_solves_its_equations() {
        let ranks = super::page_rank(3, &[(0, 1), (0, 2), (1, 2)]);
        assert!(ranks.iter().zip([1.0, 1.425, 1.425 * 1.85]).all(|(rank, expected)| (rank - expected).abs() < 1e-5));
    }
}

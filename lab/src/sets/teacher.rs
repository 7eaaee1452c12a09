//! all-MiniLM-L6-v2, which says at training time which names are alike. It is only run, and never shipped.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result};
use candle_core::{Device, Module, Tensor};
use candle_nn::{LayerNorm, Linear};
use crossmatch::text::{Vocabulary, fold, words};
use ndarray::Array2;

use crate::paths::repository;
use crate::training::to_array;

const WIDTH: usize = 384;
const HEADS: usize = 12;
const LAYERS: usize = 6;
const BATCH: usize = 128;

pub struct Teacher {
    pieces: Vocabulary,
    weights: HashMap<String, Tensor>,
}

impl Teacher {
    pub fn read(folder: &Path) -> Result<Self> {
        let pieces = std::fs::read_to_string(folder.join("vocab.txt"))
            .with_context(|| format!("no vocab.txt in {}", folder.display()))?;
        Ok(Self {
            pieces: pieces.lines().collect(),
            weights: candle_core::safetensors::load(folder.join("model.safetensors"), &Device::Cpu)?,
        })
    }

    /// Whether the word is common enough in English text to be one of the model's own tokens.
    pub fn knows(&self, word: &str) -> bool {
        self.pieces.id(word).is_some()
    }

    /// WordPiece: the longest known start of each word, again and again. Punctuation is dropped.
    fn tokens(&self, name: &str) -> Vec<u32> {
        let (folded, mut tokens) = (fold(name), Vec::from_iter(self.pieces.id("[CLS]")));
        for range in words(&folded).take(8) {
            let (mut rest, mut mark) = (&folded[range], "");
            while let Some((end, piece)) = (1..=rest.len())
                .rev()
                .find_map(|end| Some((end, self.pieces.id(&format!("{mark}{}", rest.get(..end)?))?)))
            {
                tokens.push(piece);
                (rest, mark) = (&rest[end..], "##");
            }
        }
        tokens.extend(self.pieces.id("[SEP]"));
        tokens
    }

    /// A unit vector for each name. They take minutes, so they are kept in the build folder.
    pub fn embed(&self, names: &[&str]) -> Result<Array2<f32>> {
        let path = repository("target/teacher.safetensors");
        let mut cache =
            if path.exists() { candle_core::safetensors::load(&path, &Device::Cpu)? } else { HashMap::new() };
        let mut by_length: BTreeMap<usize, Vec<(&str, Vec<u32>)>> = BTreeMap::new();
        for &name in names.iter().filter(|&&name| !cache.contains_key(name)) {
            let tokens = self.tokens(name);
            by_length.entry(tokens.len()).or_default().push((name, tokens));
        }
        for batch in by_length.values().flat_map(|names| names.chunks(BATCH)) {
            let vectors = self.forward(&Tensor::new(
                batch.iter().map(|(_, tokens)| tokens.clone()).collect::<Vec<_>>(),
                &Device::Cpu,
            )?)?;
            for (row, (name, _)) in batch.iter().enumerate() {
                cache.insert((*name).to_owned(), vectors.get(row)?);
            }
        }
        candle_core::safetensors::save(&cache, path)?;
        to_array(&Tensor::stack(&names.iter().map(|&name| &cache[name]).collect::<Vec<_>>(), 0)?)
    }

    /// BERT's encoder and mean pooling, on sequences of one length.
    fn forward(&self, tokens: &Tensor) -> candle_core::Result<Tensor> {
        let (batch, length) = tokens.dims2()?;
        let part = |name: &str, kind: &str| self.weights[&format!("{name}.{kind}")].clone();
        let dense =
            |name: &str, input: &Tensor| Linear::new(part(name, "weight"), Some(part(name, "bias"))).forward(input);
        let norm =
            |name: &str, input: &Tensor| LayerNorm::new(part(name, "weight"), part(name, "bias"), 1e-12).forward(input);
        let table = |name: &str| part(&format!("embeddings.{name}_embeddings"), "weight");
        let places = table("position").narrow(0, 0, length)?.broadcast_add(&table("token_type").narrow(0, 0, 1)?)?;
        let embedded = table("word")
            .index_select(&tokens.flatten_all()?, 0)?
            .reshape((batch, length, WIDTH))?
            .broadcast_add(&places)?;
        let mut state = norm("embeddings.LayerNorm", &embedded.reshape((batch * length, WIDTH))?)?;
        for layer in 0..LAYERS {
            let name = |rest: &str| format!("encoder.layer.{layer}.{rest}");
            let heads = |role: &str| {
                dense(&name(&format!("attention.self.{role}")), &state)?
                    .reshape((batch, length, HEADS, ()))?
                    .transpose(1, 2)?
                    .contiguous()
            };
            let scores = (heads("query")?.matmul(&heads("key")?.t()?)? / ((WIDTH / HEADS) as f64).sqrt())?;
            let read = candle_nn::ops::softmax_last_dim(&scores)?
                .matmul(&heads("value")?)?
                .transpose(1, 2)?
                .reshape(state.shape())?;
            state =
                norm(&name("attention.output.LayerNorm"), &(dense(&name("attention.output.dense"), &read)? + state)?)?;
            let inner = dense(&name("intermediate.dense"), &state)?.gelu_erf()?;
            state = norm(&name("output.LayerNorm"), &(dense(&name("output.dense"), &inner)? + state)?)?;
        }
        let pooled = state.reshape((batch, length, WIDTH))?.sum(1)?;
        pooled.broadcast_div(&pooled.sqr()?.sum_keepdim(1)?.sqrt()?)
    }
}

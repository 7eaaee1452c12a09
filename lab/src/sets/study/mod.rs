//! Trains every method of the published study into a pack, and reproduces the study's two tables.

mod corpus;
mod objectives;

use anyhow::Result;
use crossmatch::Progress;
use crossmatch::math::{add_scaled, normalise, seeded};
use crossmatch::nn::Weights;
use crossmatch::sets::SetMethod::{self, *};
use crossmatch::sets::training::networks::{ENTITY_WIDTH, READ_LENGTH};
use crossmatch::sets::training::{Name, SetEncoder, Study};
use crossmatch::sets::{ClassifyOptions, Pack, Packs, classify_columns};
use crossmatch::text::SparseRows;
use ndarray::Array2;
use rand::RngExt;

use super::fit::{best_threshold, f1};
use super::knowledge::Knowledge;
use super::measure::{FOLDS, share};
use super::tables::{self, WebTable};
use corpus::Corpus;
use objectives::Trainer;

/// The length of a reference column. A network reads it in pieces, and the pieces' vectors are averaged.
const REFERENCE_LENGTH: usize = 4096;

fn path(method: SetMethod) -> String {
    format!("target/study/{method}.xmatch")
}

/// With no `methods`, trains them all. The networks build on the word2vec pack, which must be trained first.
pub fn run(knowledge: &Knowledge, methods: &[SetMethod]) -> Result<()> {
    let corpus = Corpus::new(knowledge);
    let (web, wikipedia) = (tables::read("t2dv2-dev")?, tables::read("efthymiou")?);
    for &method in if methods.is_empty() { &SetMethod::ALL } else { methods } {
        let mut study = with_references(train(&corpus, method)?, &corpus)?;
        let (accuracy, answers) = measure(&study, &web)?;
        // Each fold's threshold is chosen on the others.
        let expected = |is_in: &dyn Fn(u64) -> bool| {
            web.iter().filter(|table| table.class.is_some() && is_in(table.source % FOLDS)).count()
        };
        let threshold = |is_in: &dyn Fn(u64) -> bool| {
            best_threshold(
                &answers.iter().filter(|answer| is_in(answer.0)).map(|answer| answer.1).collect::<Vec<_>>(),
                expected(is_in),
            )
        };
        let thresholds: Vec<f32> = (0..FOLDS).map(|fold| threshold(&|other| other != fold)).collect();
        let given = answers.iter().filter(|&&(fold, (cosine, _))| cosine >= thresholds[fold as usize]);
        let score = f1(given.map(|answer| answer.1.1), expected(&|_| true));
        println!(
            "{method}: mappable accuracy {accuracy:.3}, all tables F1 {score:.3}, efthymiou {:.3}",
            measure(&study, &wikipedia)?.0
        );
        study.threshold = threshold(&|_| true);
        super::save(&path(method), &Pack::Study(study.into()))?;
    }
    Ok(())
}

fn train(corpus: &Corpus, method: SetMethod) -> Result<SetEncoder> {
    match method {
        BagOfWords | TfIdf | Random => {
            let (words, mut rng) = (corpus.words(), seeded(8));
            let weight = |classes: usize| {
                if method == TfIdf { (corpus.classes.len() as f32 / classes as f32).ln() } else { 1.0 }
            };
            let shape = if method == Random { (words.len(), ENTITY_WIDTH) } else { (0, 0) };
            Ok(SetEncoder {
                method,
                tokens: words.iter().map(|&(word, _)| word).collect(),
                token_weights: words.iter().map(|&(_, classes)| weight(classes)).collect(),
                vectors: Array2::from_shape_simple_fn(shape, || rng.random_range(-1.0..1.0)),
                network: Weights::default(),
            })
        }
        Word2vec => corpus.word2vec(),
        _ => {
            let Pack::Study(base) = super::load(&path(Word2vec))? else { anyhow::bail!("train word2vec first") };
            let trainer = Trainer::new(corpus, &base.encoder, method);
            let network = trainer.train()?;
            if matches!(method, UniversalSchema | UniversalSchemaSet2set) {
                println!("{method}: completion, top 3, name alone {:.3}", trainer.completion()?);
            }
            Ok(SetEncoder { method, network, ..base.encoder.clone() })
        }
    }
}

fn with_references(encoder: SetEncoder, corpus: &Corpus) -> Result<Study> {
    let (mut references, mut rng) = (SparseRows::new(encoder.width()), seeded(9));
    let is_network = !matches!(encoder.method, BagOfWords | TfIdf | Random | Word2vec);
    let (length, piece) =
        if is_network { (REFERENCE_LENGTH / 8, READ_LENGTH) } else { (REFERENCE_LENGTH, REFERENCE_LENGTH) };
    for &class in &corpus.classes {
        let names: Vec<Name> = corpus.column(class, length, &mut rng).into_iter().map(Name::new).collect();
        let mut vector = vec![0.0; encoder.width()];
        for names in names.chunks(piece) {
            add_scaled(&mut vector, 1.0, &encoder.embed(names)?);
        }
        normalise(&mut vector);
        references.push((0..).zip(vector).filter(|&(_, value)| value != 0.0));
    }
    let classes = corpus.classes.iter().map(|&class| corpus.knowledge.classes.name(class).to_owned()).collect();
    Ok(Study { encoder, references, classes, threshold: 0.0 })
}

/// A table's fold, and the cosine and rightness of the class that it is given.
type Answer = (u64, (f32, bool));

/// The accuracy on the gold key columns, and the answer for each table's own key column.
fn measure(study: &Study, tables: &[WebTable]) -> Result<(f32, Vec<Answer>)> {
    let packs = [Pack::Study(study.clone().into())];
    let options = ClassifyOptions { method: Some(study.encoder.method), ..ClassifyOptions::default() };
    let (mut outcomes, mut answers) = (Vec::new(), Vec::new());
    for table in tables {
        let result = classify_columns(&table.table, Packs(&packs), &options, Progress::silent())?;
        outcomes.extend(table.gold().map(|(key, gold)| result.columns[key].class.as_deref() == Some(gold)));
        if let Some(key) = result.key_column.filter(|_| result.class.is_some()) {
            answers.push((table.source % FOLDS, (result.columns[key].probability, result.class == table.class)));
        }
    }
    Ok((share(outcomes), answers))
}

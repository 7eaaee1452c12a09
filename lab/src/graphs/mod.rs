//! Academic graphs: trains the three networks, and measures them on labelled pairs.

mod evaluate;
mod sets;
mod train;

use anyhow::Result;
use crossmatch::links::graphs::{GraphModel, NodeType};

use crate::paths;

const MODEL: &str = "models/graphs.xmatch";
/// For each stage, whether the shipped network also sees Links' pair features. Chosen on the validation pairs.
const USES_LINKS: [bool; 3] = [true, true, false];

#[derive(clap::Subcommand)]
pub enum Command {
    /// Train each network with and without Links' pair features, measure both, and write the default to models/
    Train {
        /// Measure on validation pairs, never reading the test pairs, and write nothing. Use this to tune
        #[arg(long)]
        validate: bool,
        /// Only these stages
        #[arg(long, value_parser = ["venue", "paper", "author"], requires = "validate")]
        only: Vec<String>,
    },
    /// Measure the committed model, the hash candidates and the hash-only path on the test pairs
    Evaluate {
        /// Measure on validation pairs instead. Use this to tune
        #[arg(long)]
        validate: bool,
    },
}

pub fn run(command: Command) -> Result<()> {
    let committed = || anyhow::Ok(GraphModel::from_bytes(&std::fs::read(paths::repository(MODEL))?)?);
    println!("| Set | Model | Precision | Recall | F1 |\n|---|---|---|---|---|");
    match command {
        Command::Train { validate, only } => {
            let mut model = if only.is_empty() { GraphModel::default() } else { committed()? };
            for kind in
                NodeType::ALL.into_iter().filter(|kind| only.is_empty() || only.iter().any(|name| name == kind.name()))
            {
                let variants = train::both_variants(kind, &model, validate)?;
                for (weights, name) in variants.iter().zip(["network alone", "with Links' features"]) {
                    model.networks[kind as usize] = weights.clone();
                    evaluate::stage(kind, name, &model, validate)?;
                }
                model.networks[kind as usize] = variants[usize::from(USES_LINKS[kind as usize])].clone();
            }
            if !validate {
                std::fs::write(paths::repository(MODEL), model.to_bytes())?;
            }
            Ok(())
        }
        Command::Evaluate { validate } => {
            let model = committed()?;
            NodeType::ALL.into_iter().try_for_each(|kind| evaluate::stage(kind, "default", &model, validate))?;
            evaluate::hashing(&model, validate)
        }
    }
}

//! Topics: the patent example, the published comparisons, and the ranking and decision tables.

mod baselines;
mod deciders;
mod example;
mod ranking;
mod shortlists;
mod splits;

use anyhow::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Fit the patent example and write it to models/
    Train,
    /// Measure the default ranker and CST
    Rank(Selection),
    /// Measure the published baselines: LDA, the Relational Topic Model, and random walks
    Baselines(Selection),
    /// Measure the one-to-one deciders on the English-Chinese sets
    Decide(Selection),
    /// Compare ranking through an index with scoring every pair
    Shortlists(Selection),
}

#[derive(clap::Args)]
pub struct Selection {
    /// The sets to measure; all by default
    sets: Vec<String>,
    /// Hold out part of the known matches and measure on those, never reading the test matches. Use this to tune
    #[arg(long)]
    validate: bool,
    /// Only the method of this name; may be repeated
    #[arg(long)]
    method: Vec<String>,
}

impl Selection {
    fn wants(&self, method: &str) -> bool {
        self.method.is_empty() || self.method.iter().any(|wanted| wanted == method)
    }
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Train => example::train(),
        Command::Rank(selection) => ranking::report(&selection, ranking::PRODUCT_METHODS),
        Command::Baselines(selection) => ranking::report(&selection, baselines::METHODS),
        Command::Shortlists(selection) => shortlists::report(&selection),
        Command::Decide(selection) => deciders::report(&selection),
    }
}

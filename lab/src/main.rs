//! Training, published baselines, evaluation and benchmarks. Run it as `cargo lab`.

mod fuzz;
mod graphs;
mod links;
mod paths;
mod sets;
mod topics;
mod training;

use clap::Parser;

/// Trains and measures Crossmatch's models on the data sets in the folder that CROSSMATCH_DATA names.
#[derive(Parser)]
enum Job {
    #[command(subcommand)]
    Topics(topics::Command),
    #[command(subcommand)]
    Links(links::Command),
    #[command(subcommand)]
    Graphs(graphs::Command),
    #[command(subcommand)]
    Sets(sets::Command),
    /// Feed the readers and the model loader mutated files
    Fuzz(fuzz::Command),
}

fn main() -> anyhow::Result<()> {
    match Job::parse() {
        Job::Topics(command) => topics::run(command),
        Job::Links(command) => links::run(command),
        Job::Graphs(command) => graphs::run(command),
        Job::Sets(command) => sets::run(command),
        Job::Fuzz(command) => fuzz::run(command),
    }
}

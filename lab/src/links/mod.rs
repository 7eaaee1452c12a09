//! Trains the link scorers and measures them.

mod baseline;
mod case;
mod damage;
mod evaluate;
mod noise;
mod sources;
mod synthetic;
mod train;

use anyhow::Result;

use crate::paths;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Trains on every family and writes models/links.xmatch.
    Train {
        /// Also train the held-out scorers, for `evaluate --reuse`.
        #[arg(long)]
        held_out: bool,
    },
    /// Measures each set with scorers that saw nothing of its family. Fails if a job falls below the name-only floor.
    Evaluate {
        /// Use the held-out scorers of the last run, from target/links, instead of training them.
        #[arg(long)]
        reuse: bool,
        /// Run only these parts.
        #[arg(long, value_delimiter = ',')]
        only: Vec<evaluate::Part>,
    },
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Train { held_out } => {
            let examples = train::examples()?;
            if held_out {
                evaluate::train_held_out(&examples)?;
            }
            let scorer = train::train(&examples, &[])?;
            Ok(std::fs::write(paths::repository("models/links.xmatch"), scorer.to_bytes())?)
        }
        Command::Evaluate { reuse, only } => evaluate::run(reuse, &only),
    }
}

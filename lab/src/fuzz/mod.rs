//! Seeded mutation fuzzing of what reads users' files. Whatever opens is then used, since a file that is accepted
//! must also work.

mod models;
mod mutate;
mod tables;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use crossmatch::math::{Rng, seeded};
use rand::seq::IndexedRandom;

use crate::paths;

/// Every input is a few kilobytes, so this is a sign of work that grows out of all proportion.
const SLOW: Duration = Duration::from_secs(5);
const MOST_FAILURES: usize = 5;

#[derive(clap::Args)]
pub struct Command {
    /// delimited, json, html, workbook, topics or pack; all by default
    targets: Vec<String>,
    /// Inputs for each target
    #[arg(long, default_value_t = 100_000)]
    rounds: u64,
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

struct Target {
    name: &'static str,
    samples: fn() -> Result<Vec<Vec<u8>>>,
    mutate: fn(&[u8], &mut Rng) -> Vec<u8>,
    /// Says whether the input was accepted, and panics on a fault.
    exercise: fn(&[u8]) -> bool,
}

pub fn run(command: Command) -> Result<()> {
    let mut failures = 0;
    let targets = tables::TARGETS.iter().chain(&models::TARGETS);
    for target in targets.filter(|target| command.targets.is_empty() || command.targets.contains(&target.name.into())) {
        let (samples, mut rng, mut accepted, mut failed) = ((target.samples)()?, seeded(command.seed), 0, 0);
        for round in 0..command.rounds {
            let input = (target.mutate)(samples.choose(&mut rng).expect("there are samples"), &mut rng);
            let start = Instant::now();
            match catch_unwind(AssertUnwindSafe(|| (target.exercise)(&input))) {
                Ok(is_accepted) if start.elapsed() < SLOW => accepted += u64::from(is_accepted),
                outcome => {
                    let path = paths::repository(&format!("target/fuzz-{}-{round}", target.name));
                    std::fs::write(&path, input)?;
                    println!("{}: {}", if outcome.is_ok() { "slow" } else { "panic" }, path.display());
                    failed += 1;
                }
            }
            if failed == MOST_FAILURES {
                break;
            }
        }
        println!("{}: {accepted} accepted, {failed} failed", target.name);
        failures += failed;
    }
    ensure!(failures == 0, "{failures} inputs failed");
    Ok(())
}

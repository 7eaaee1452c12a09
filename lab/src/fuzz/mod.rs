//! Seeded mutation fuzzing of what reads users' files. Whatever opens is then used, since a file that is accepted
//! must also work.

mod links;
mod models;
mod mutate;
mod tables;

use std::panic::catch_unwind;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use crossmatch::math::{Rng, seeded};
use rand::seq::IndexedRandom;

use crate::paths;

/// Every input is a few kilobytes, so this is a sign of work that grows out of all proportion.
const SLOW: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Command {
    /// delimited, json, html, workbook, topics, pack, graph, link-scorer, link-learning, graph-linker or graph-links;
    /// all by default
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

/// The input that is being tried, where to save it, and since when.
type Trial = Mutex<Option<(Vec<u8>, PathBuf, Instant)>>;

fn save(trial: &Trial, fault: &str) {
    if let Some((input, path, _)) = trial.lock().expect("no panic while locked").take() {
        std::fs::write(&path, input).expect("target/ can be written to");
        println!("{fault}: {}", path.display());
    }
}

/// A loop that never ends cannot be caught, so this ends the process.
fn watch(trial: &Trial) {
    while trial.lock().expect("no panic while locked").as_ref().is_none_or(|(.., start)| start.elapsed() <= SLOW) {
        std::thread::sleep(SLOW / 10);
    }
    save(trial, "slow");
    std::process::exit(1);
}

pub fn run(command: Command) -> Result<()> {
    static TRIAL: Trial = Mutex::new(None);
    std::thread::spawn(|| watch(&TRIAL));
    let targets = tables::TARGETS.iter().chain(&models::TARGETS).chain(&links::TARGETS);
    for target in targets.filter(|target| command.targets.is_empty() || command.targets.contains(&target.name.into())) {
        let (samples, mut rng, mut accepted) = ((target.samples)()?, seeded(command.seed), 0);
        for round in 0..command.rounds {
            let input = (target.mutate)(samples.choose(&mut rng).expect("there are samples"), &mut rng);
            let path = paths::repository(&format!("target/fuzz-{}-{round}", target.name));
            *TRIAL.lock().expect("no panic while locked") = Some((input.clone(), path, Instant::now()));
            let Ok(is_accepted) = catch_unwind(|| (target.exercise)(&input)) else {
                save(&TRIAL, "panic");
                bail!("{} failed", target.name);
            };
            accepted += u64::from(is_accepted);
        }
        println!("{}: {accepted} of {} inputs opened, and none failed", target.name, command.rounds);
    }
    Ok(())
}

//! The `crossmatch` command line. Bad input exits with 1, and bad usage with 2.

mod input;
mod link;
mod link_graphs;
mod output;
mod read;
mod report;
mod sets;
mod topics;

use std::process::ExitCode;

use clap::Parser;

/// Finds what two data sources have in common.
///
/// Inputs are CSV, TSV, JSON, JSON Lines, HTML or workbook files, gzipped or not. Results go to standard output as
/// CSV; notes and progress go to standard error.
#[derive(Parser)]
#[command(version)]
enum Command {
    /// Show a file as the other commands read it
    Read(read::Read),
    /// Find the rows of two tables that are the same thing
    Link(link::Link),
    /// Group the rows of one table that are the same thing
    Dedupe(link::Dedupe),
    /// Link two bibliographies' venues, papers and authors
    LinkGraphs(link_graphs::LinkGraphs),
    /// Rank each left document's matches among the right ones
    Match(Box<topics::Match>),
    /// List a saved model's topics
    Topics(topics::Topics),
    /// Give the topics of new documents
    Infer(Box<topics::Infer>),
    /// Give the figures of a radar chart of some groups
    Compare(topics::Compare),
    /// Say what each column holds, and which is the key
    Columns(sets::Columns),
    /// Suggest more names of the same kind
    Expand(sets::Expand),
    /// List the entities in a table that the packs lack
    Complete(sets::Complete),
    /// Compile your own classes into a pack
    Pack(sets::Compile),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Read(command) => command.run(),
        Command::Link(command) => command.run(),
        Command::Dedupe(command) => command.run(),
        Command::LinkGraphs(command) => command.run(),
        Command::Match(command) => command.run(),
        Command::Topics(command) => command.run(),
        Command::Infer(command) => command.run(),
        Command::Compare(command) => command.run(),
        Command::Columns(command) => command.run(),
        Command::Expand(command) => command.run(),
        Command::Complete(command) => command.run(),
        Command::Pack(command) => command.run(),
    };
    report::clear_progress();
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report::error(&error);
            ExitCode::from(if error.code == crossmatch::ErrorCode::InvalidOption { 2 } else { 1 })
        }
    }
}

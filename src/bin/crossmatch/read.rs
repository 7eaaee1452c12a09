//! `crossmatch read`

use std::path::PathBuf;

use crossmatch::Result;

use crate::input::Input;
use crate::output::Output;

#[derive(clap::Args)]
pub struct Read {
    file: PathBuf,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    output: Output,
}

impl Read {
    pub fn run(self) -> Result<()> {
        let table = self.input.table(&self.file)?;
        if self.output.is_json() { self.output.json_lines([&table]) } else { self.output.table(&table) }
    }
}

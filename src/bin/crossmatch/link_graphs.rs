//! `crossmatch link-graphs`

use std::path::PathBuf;

use crossmatch::links::graphs::{GraphAnswer, GraphLinkOptions, GraphLinkage, GraphMethod};
use crossmatch::{Result, built_in};
use serde_json::json;

use crate::input::{self, Input};
use crate::output::{Output, figure};
use crate::report;

#[derive(clap::Args)]
pub struct LinkGraphs {
    /// Nodes (id, type, and so on), or a list of papers (title, authors, venue, year)
    left: PathBuf,
    right: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    method: GraphMethod,
    /// The lowest probability that is accepted [default: 0.5]
    #[arg(long)]
    threshold: Option<f32>,
    /// Final answers: type, left_id, right_id, and optionally label (1, or 0 for "not these two")
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    output: Output,
}

impl LinkGraphs {
    pub fn run(self) -> Result<()> {
        let (left, right) = (self.input.table(&self.left)?, self.input.table(&self.right)?);
        let answers = self.labels.map(|path| GraphAnswer::from_table(&input::side_table(&path)?)).transpose()?;
        let options = GraphLinkOptions {
            method: Some(self.method),
            threshold: self.threshold,
            answers: answers.unwrap_or_default(),
        };
        let result =
            GraphLinkage::new([&left, &right], &built_in::graph_model(), &options, report::progress())?.result();
        report::notes(result.notes);
        let rows = result
            .links
            .into_iter()
            .map(|link| [json!(link.kind), json!(link.left_id), json!(link.right_id), figure(link.probability)]);
        self.output.records(&["type", "left_id", "right_id", "probability"], rows)
    }
}

//! `crossmatch link` and `crossmatch dedupe`

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use crossmatch::links::{
    Cardinality, ColumnPair, Learned, LinkDecisions, LinkExport, LinkOptions, Linkage, answers_from_labels,
};
use crossmatch::table::Table;
use crossmatch::{Result, built_in};
use serde_json::Value;

use crate::input::{self, Input};
use crate::output::{self, Output, figure};
use crate::report;

#[derive(clap::Args)]
pub struct Link {
    left: PathBuf,
    right: PathBuf,
    /// How many left rows may link to how many right rows [default: inferred]
    #[arg(long)]
    cardinality: Option<Cardinality>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(clap::Args)]
pub struct Dedupe {
    file: PathBuf,
    #[command(flatten)]
    settings: Settings,
}

#[derive(clap::Args)]
struct Settings {
    /// Compare only these columns: NAME, LEFT=RIGHT, or FIRST+LAST=NAME. Repeat for each pair [default: proposed]
    #[arg(long = "compare", value_name = "COLUMNS")]
    columns: Vec<String>,
    /// The lowest probability that is accepted [default: 0.5]
    #[arg(long)]
    threshold: Option<f32>,
    /// Your answers, which are final and teach the rest: left_id, right_id and, optionally, label (1 or 0)
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,
    /// Apply what an earlier run saved
    #[arg(long, value_name = "FILE")]
    learned: Option<PathBuf>,
    /// Save the column pairs, the settings and what the labels taught
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Write every column of every row, unmatched rows too
    #[arg(long, conflicts_with_all = ["explain", "questions"])]
    joined: bool,
    /// Write each link with what counted for and against it
    #[arg(long, conflicts_with = "questions")]
    explain: bool,
    /// Write this many of the least certain pairs, with an empty label to fill in for --labels
    #[arg(long, value_name = "COUNT")]
    questions: Option<usize>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    output: Output,
}

impl Link {
    pub fn run(self) -> Result<()> {
        self.settings.run(&[self.left, self.right], self.cardinality)
    }
}

impl Dedupe {
    pub fn run(self) -> Result<()> {
        self.settings.run(&[self.file], None)
    }
}

/// A column's own name may hold "=" or "+", so whole names are tried first.
fn column_pair(text: &str, tables: &[Table]) -> ColumnPair {
    let is_one_name = tables[0].find_column(text).is_some();
    let (left, right) = text.split_once('=').filter(|_| !is_one_name).unwrap_or((text, text));
    let names = |text: &str, table: &Table| match table.find_column(text) {
        Some(_) => vec![text.to_owned()],
        None => text.split('+').map(|name| name.trim().to_owned()).collect(),
    };
    ColumnPair { left: names(left, &tables[0]), right: names(right, &tables[tables.len() - 1]) }
}

impl Settings {
    fn run(&self, files: &[PathBuf], cardinality: Option<Cardinality>) -> Result<()> {
        let tables = files.iter().map(|file| self.input.table(file)).collect::<Result<Vec<_>>>()?;
        let answers = self.labels.iter().map(|file| answers_from_labels(&input::side_table(file)?, &tables));
        let answers = answers.collect::<Result<Vec<_>>>()?.concat();
        let read = |file: &PathBuf| {
            Learned::from_bytes(&input::bytes(file)?).map_err(|error| error.in_file(&file.to_string_lossy()))
        };
        let learned = self.learned.as_ref().map(read).transpose()?;
        let columns: Vec<ColumnPair> = self.columns.iter().map(|text| column_pair(text, &tables)).collect();
        let decisions = LinkDecisions { threshold: self.threshold, cardinality, answers };
        let options = LinkOptions { columns: Some(columns).filter(|columns| !columns.is_empty()), decisions };
        let linkage = Linkage::new(tables, &built_in::link_scorer(), options, learned, report::progress())?;

        let summary = linkage.summary();
        let compared: Vec<String> = summary.columns.iter().map(ColumnPair::to_string).collect();
        report::notes(summary.notes.iter().chain([&format!("Compared {}.", compared.join("; "))]));
        if files.len() == 2 {
            report::notes([format!(
                "Links: {}, {}. Expect about {:.0} wrong and {:.0} missed.",
                summary.linked, summary.cardinality, summary.expected_wrong, summary.expected_missed
            )]);
        }
        if let Some(file) = &self.save {
            output::write_file(file, &linkage.learned().to_bytes())?;
        }
        // The program ends here, and freeing a large job piece by piece would take seconds.
        self.write(&ManuallyDrop::new(linkage), files.len() == 1)
    }

    fn write(&self, linkage: &Linkage, is_dedupe: bool) -> Result<()> {
        if let Some(count) = self.questions {
            return self.output.table(&linkage.questions(count));
        }
        if self.joined {
            return self.output.table(&linkage.export(LinkExport::Joined));
        }
        if is_dedupe && !self.explain {
            let rows =
                linkage.clusters().rows.into_iter().map(|row| [row.row.into(), row.id.into(), row.cluster.into()]);
            return self.output.records(&["row", "id", "cluster"], rows);
        }
        let links = linkage.links().links;
        let mut reasons = Vec::new();
        if self.explain {
            let explainer = linkage.explainer();
            for link in &links {
                let explanation = explainer.explain([link.left_row, link.right_row])?;
                reasons.push([true, false].map(|supports| explanation.in_words(supports)));
            }
        }
        let mut reasons = reasons.into_iter();
        let mut columns = vec!["left_row", "right_row", "left_id", "right_id", "probability"];
        columns.extend(["for", "against"].iter().filter(|_| self.explain));
        let rows = links.into_iter().map(|link| {
            let (rows, ids) = ([link.left_row, link.right_row].map(Value::from), [link.left_id, link.right_id]);
            let reasons = reasons.next().into_iter().flatten().map(Value::from);
            rows.into_iter().chain(ids.map(Value::from)).chain([figure(link.probability)]).chain(reasons)
        });
        self.output.records(&columns, rows)
    }
}

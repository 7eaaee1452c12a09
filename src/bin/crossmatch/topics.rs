//! `crossmatch match`, `topics`, `infer` and `compare`

use std::path::{Path, PathBuf};

use crossmatch::Result;
use crossmatch::table::{self, Table};
use crossmatch::topics::{
    CompareOptions, DocumentColumns, Matches, Method, Seed, Side, TopicInput, TopicModel, TopicOptions, match_documents,
};
use serde_json::{Value, json};

use crate::input::{self, Input};
use crate::output::{self, Output, figure};
use crate::report;

#[derive(clap::Args)]
#[command(next_help_heading = "Columns (guessed unless given; NAME, or LEFT,RIGHT where the two files differ)")]
struct Columns {
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    id_column: Vec<String>,
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    title_column: Vec<String>,
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    text_column: Vec<String>,
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    group_column: Vec<String>,
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    year_column: Vec<String>,
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    links_column: Vec<String>,
}

impl Columns {
    fn of(&self, side: Side) -> DocumentColumns {
        let name = |names: &[String]| if side == Side::Left { names.first() } else { names.last() }.cloned();
        DocumentColumns {
            id: name(&self.id_column),
            title: name(&self.title_column),
            text: name(&self.text_column),
            group: name(&self.group_column),
            year: name(&self.year_column),
            links: name(&self.links_column),
        }
    }
}

/// A table of documents, or a folder in which each file is one.
fn documents(input: &Input, path: &Path) -> Result<Table> {
    if !path.is_dir() {
        return input.table(path);
    }
    let listing = std::fs::read_dir(path).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let mut files = Vec::new();
    for entry in listing.map_err(|cause| input::file_error(path, "read", &cause))? {
        let name = entry.file_name().to_string_lossy().into_owned();
        if entry.path().is_file() && !name.starts_with('.') {
            files.push((name, input::table_bytes(&entry.path())?));
        }
    }
    files.sort();
    let mut table =
        table::read_texts(files.iter().map(|(name, bytes)| (name.as_str(), bytes.as_slice())), &input.options())?;
    table.name = path.to_string_lossy().into_owned();
    report::notes(&table.notes);
    Ok(table)
}

fn open(path: &Path) -> Result<TopicModel> {
    TopicModel::from_bytes(&input::bytes(path)?).map_err(|error| error.in_file(&path.to_string_lossy()))
}

#[derive(clap::Args)]
pub struct Match {
    /// A table of documents, or a folder of text files
    left: PathBuf,
    /// The same; without it, the left documents are matched with each other
    right: Option<PathBuf>,
    /// Matches to learn from: left_id, right_id, and optionally label (1, or 0 for "not these two")
    #[arg(long, value_name = "FILE")]
    known: Option<PathBuf>,
    /// How many matches to list for each left document
    #[arg(long, value_name = "K", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    top: u32,
    #[arg(long, value_enum, default_value_t)]
    method: Method,
    /// Each document has at most one match: rank only free documents, and add the column `accepted`
    #[arg(long)]
    one_to_one: bool,
    /// Also fit topics, and save the model for `topics`, `infer`, `compare` and the page
    #[arg(long, value_name = "MODEL")]
    save: Option<PathBuf>,
    /// How many topics to look for; by default it follows the number of documents
    #[arg(long, value_name = "COUNT")]
    topics: Option<usize>,
    /// More words to ignore, with commas between them
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    stop_words: Vec<String>,
    /// A row for each group, with facts to show beside it
    #[arg(long, value_name = "FILE", requires = "save")]
    facts: Option<PathBuf>,
    /// A number, or `fresh` for a different run each time
    #[arg(long)]
    seed: Option<String>,
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    output: Output,
}

impl Match {
    pub fn run(self) -> Result<()> {
        let left = documents(&self.input, &self.left)?;
        let right = self.right.as_deref().map(|path| documents(&self.input, path)).transpose()?;
        let [known, facts] = [&self.known, &self.facts].map(|path| path.as_deref().map(input::side_table).transpose());
        let (known, facts) = (known?, facts?);
        let input = TopicInput { left: &left, right: right.as_ref(), known: known.as_ref(), facts: facts.as_ref() };
        let options = TopicOptions {
            method: Some(self.method),
            topics: self.topics,
            one_to_one: Some(self.one_to_one),
            stop_words: Some(self.stop_words),
            seed: self.seed.map(Seed::Word),
            left_columns: Some(self.columns.of(Side::Left)),
            right_columns: Some(self.columns.of(Side::Right)),
        };
        let (top, progress) = (self.top as usize, report::progress());
        let Matches { matches, notes } = match &self.save {
            None => match_documents(input, &options, top, progress)?,
            Some(path) => {
                let model = TopicModel::fit(input, &options, progress.part(0.0, 0.7))?;
                output::write_file(path, &model.to_bytes())?;
                model.match_all(top, progress.part(0.7, 1.0))?
            }
        };
        report::notes(notes);
        let columns = ["left_id", "right_id", "rank", "score", "accepted"];
        let rows = matches.into_iter().map(|found| {
            let cells = [json!(found.left_id), json!(found.right_id), json!(found.rank), figure(found.score)];
            cells.into_iter().chain(found.accepted.map(|accepted| json!(u8::from(accepted))))
        });
        self.output.records(&columns[..4 + usize::from(self.one_to_one)], rows)
    }
}

#[derive(clap::Args)]
pub struct Topics {
    model: PathBuf,
    #[command(flatten)]
    output: Output,
}

impl Topics {
    pub fn run(self) -> Result<()> {
        let terms = |terms: Vec<String>| if self.output.is_json() { json!(terms) } else { json!(terms.join(" ")) };
        let rows = open(&self.model)?.overview().topics.into_iter().map(|topic| {
            [
                json!(topic.id),
                json!(topic.title),
                figure(topic.share),
                terms(topic.left_terms),
                terms(topic.right_terms),
            ]
        });
        self.output.records(&["topic", "title", "share", "left_terms", "right_terms"], rows)
    }
}

#[derive(clap::Args)]
pub struct Infer {
    model: PathBuf,
    /// A table of documents, or a folder of text files
    file: PathBuf,
    /// They are written like the model's right documents, not its left
    #[arg(long)]
    right: bool,
    #[command(flatten)]
    columns: Columns,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    output: Output,
}

impl Infer {
    pub fn run(self) -> Result<()> {
        let side = if self.right { Side::Right } else { Side::Left };
        let inferred =
            open(&self.model)?.infer_table(&documents(&self.input, &self.file)?, &self.columns.of(side), side)?;
        report::notes(inferred.notes);
        let rows = inferred.documents.iter().flat_map(|document| {
            document
                .topics
                .iter()
                .map(|topic| [json!(document.id), json!(topic.id), json!(topic.title), figure(topic.share)])
        });
        self.output.records(&["id", "topic", "title", "share"], rows)
    }
}

#[derive(clap::Args)]
pub struct Compare {
    model: PathBuf,
    #[arg(required = true, value_name = "GROUP")]
    groups: Vec<String>,
    /// How many topics to choose as axes [default: 8]
    #[arg(long, value_name = "COUNT", conflicts_with = "topics")]
    axes: Option<usize>,
    /// The ids of the topics to use as axes, with commas between them
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    topics: Option<Vec<usize>>,
    #[command(flatten)]
    output: Output,
}

impl Compare {
    pub fn run(self) -> Result<()> {
        let comparison =
            open(&self.model)?.compare(&self.groups, &CompareOptions { axes: self.axes, topics: self.topics })?;
        if self.output.is_json() {
            return self.output.json_lines([comparison]);
        }
        let rows = comparison.groups.iter().flat_map(|profile| {
            comparison.axes.iter().enumerate().map(|(at, axis)| -> [Value; 5] {
                [
                    json!(profile.group.name),
                    json!(axis.id),
                    json!(axis.title),
                    figure(profile.shares[at]),
                    json!(profile.counts[at]),
                ]
            })
        });
        self.output.records(&["group", "topic", "title", "share", "count"], rows)
    }
}

//! `crossmatch columns`, `expand`, `complete` and `pack`

use std::path::PathBuf;

use crossmatch::sets::{self, Classification, ClassifyOptions, ExpandOptions, Pack, Packs, SetMethod};
use crossmatch::{Error, ErrorCode, Result, built_in};
use serde_json::{Value, json};

use crate::input::{self, Input};
use crate::output::{Output, figure, write_file};
use crate::report;

#[derive(clap::Args)]
struct PackChoice {
    /// A pack of your own classes, or of a published method; may be repeated
    #[arg(long = "pack", value_name = "PACK")]
    packs: Vec<PathBuf>,
    /// Use only those packs
    #[arg(long, requires = "packs")]
    no_built_in: bool,
}

impl PackChoice {
    fn load(&self, built_in: fn() -> Pack) -> Result<Vec<Pack>> {
        let own = self.packs.iter().map(|path| Pack::load(&path.to_string_lossy(), &input::bytes(path)?));
        own.chain((!self.no_built_in).then(|| Ok(built_in()))).collect()
    }
}

#[derive(clap::Args)]
pub struct Columns {
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    packs: PackChoice,
    /// A published method, such as word2vec; give its pack with --pack
    #[arg(long, requires = "packs")]
    method: Option<SetMethod>,
    /// Also write CSV on the Web metadata for the one file given
    #[arg(long, value_name = "FILE")]
    csvw: Option<PathBuf>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    output: Output,
}

impl Columns {
    pub fn run(self) -> Result<()> {
        if self.csvw.is_some() && self.files.len() > 1 {
            return Err(Error::new(ErrorCode::InvalidOption, "--csvw describes one file; give only one"));
        }
        let packs = self.packs.load(built_in::class_pack)?;
        let options = ClassifyOptions { method: self.method, ..ClassifyOptions::default() };
        let (mut results, mut failure) = (Vec::new(), None);
        for file in &self.files {
            let table = self.input.table(file);
            match table.and_then(|table| sets::classify_columns(&table, Packs(&packs), &options, report::progress())) {
                Ok(result) => {
                    report::notes(result.notes.iter().map(|note| format!("{}: {note}", file.display())));
                    if let Some(path) = &self.csvw {
                        write_file(
                            path,
                            result.to_csvw(&file.file_name().unwrap_or_default().to_string_lossy()).as_bytes(),
                        )?;
                    }
                    results.push((file.to_string_lossy(), result));
                }
                Err(error) if error.code == ErrorCode::InvalidOption && self.files.len() == 1 => return Err(error),
                // The last failure is reported on the way out.
                Err(error) => failure.replace(error).iter().for_each(report::error),
            }
        }
        if !results.is_empty() && self.output.is_json() {
            self.output.json_lines(results.iter().map(|(file, result)| json_line(file, result)))?;
        } else if !results.is_empty() {
            let rows = results.iter().flat_map(|(file, result)| {
                result.columns.iter().map(move |column| {
                    let is_key = result.key_column == Some(column.index);
                    [
                        json!(file),
                        json!(column.index),
                        json!(column.name),
                        json!(column.class),
                        figure(column.probability),
                        json!(is_key),
                    ]
                })
            });
            self.output.records(&["file", "index", "name", "class", "probability", "key"], rows)?;
        }
        failure.map_or(Ok(()), Err)
    }
}

fn json_line(file: &str, result: &Classification) -> Value {
    let columns = result.columns.iter().map(|column| {
        let guesses = column
            .runners_up
            .iter()
            .map(|guess| json!({ "class": guess.class, "probability": figure(guess.probability) }));
        json!({
            "index": column.index,
            "name": column.name,
            "class": column.class,
            "probability": figure(column.probability),
            "kind": column.kind,
            "runners_up": guesses.collect::<Value>(),
            "misfits": column.misfits,
        })
    });
    json!({ "file": file, "key_column": result.key_column, "class": result.class, "columns": columns.collect::<Value>() })
}

#[derive(clap::Args)]
pub struct Expand {
    /// Two or more names of one kind
    #[arg(required = true)]
    names: Vec<String>,
    /// How many names to suggest
    #[arg(long, value_name = "K", default_value_t = ExpandOptions::default().top)]
    top: usize,
    /// A name that does not belong; may be repeated
    #[arg(long = "reject", value_name = "NAME")]
    rejected: Vec<String>,
    #[command(flatten)]
    packs: PackChoice,
    #[command(flatten)]
    output: Output,
}

impl Expand {
    pub fn run(self) -> Result<()> {
        // One argument can only be meant as a list.
        let names: Vec<&str> = match &self.names[..] {
            [list] => list.split(',').collect(),
            names => names.iter().map(|name| name.trim_end_matches(',')).collect(),
        };
        let options = ExpandOptions { top: self.top, rejected: self.rejected };
        let expansion = sets::expand_set(&names, Packs(&self.packs.load(built_in::name_pack)?), &options)?;
        report::notes(&expansion.notes);
        let rows =
            expansion.suggestions.into_iter().map(|suggestion| [suggestion.name.into(), figure(suggestion.score)]);
        self.output.records(&["name", "score"], rows)
    }
}

#[derive(clap::Args)]
pub struct Complete {
    file: PathBuf,
    #[command(flatten)]
    packs: PackChoice,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    output: Output,
}

impl Complete {
    pub fn run(self) -> Result<()> {
        let (table, packs) = (self.input.table(&self.file)?, self.packs.load(built_in::class_pack)?);
        let completion = sets::complete_pack(&table, Packs(&packs), &ClassifyOptions::default(), report::progress())?;
        report::notes(&completion.notes);
        let rows = completion.facts.into_iter().map(|fact| {
            [
                json!(fact.name),
                json!(fact.class),
                figure(fact.probability),
                json!(fact.listed_as.join("; ")),
                json!(fact.row),
                json!(fact.column),
            ]
        });
        self.output.records(&["name", "class", "probability", "listed_as", "row", "column"], rows)
    }
}

#[derive(clap::Args)]
pub struct Compile {
    /// Lists with the columns name and class, or tables whose columns are lists
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// Where to write the pack
    #[arg(long, value_name = "PACK")]
    out: PathBuf,
    #[command(flatten)]
    input: Input,
}

impl Compile {
    pub fn run(self) -> Result<()> {
        let tables = self.files.iter().map(|file| self.input.table(file)).collect::<Result<Vec<_>>>()?;
        let (pack, notes) = sets::compile_pack(&tables, None, report::progress())?;
        report::notes(notes);
        write_file(&self.out, &pack.save())
    }
}

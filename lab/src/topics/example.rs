//! Fits the patent example, and writes it without any of its documents' text.

use anyhow::{Context, Result, ensure};
use crossmatch::Progress;
use crossmatch::table::{self, ReadOptions};
use crossmatch::topics::{DocumentColumns, TopicInput, TopicModel, TopicOptions};

use super::splits::read_table;
use crate::paths;

/// Fewer than the default, so that each is a whole area of technology.
const TOPICS: usize = 60;

fn own_table(name: &str) -> Result<table::Table> {
    let bytes = std::fs::read(paths::repository(&format!("lab/patents/{name}")))?;
    Ok(table::read(name, &bytes, &ReadOptions::default())?.table)
}

pub fn train() -> Result<()> {
    let [left, right, known] =
        ["left.jsonl.gz", "right.jsonl.gz", "matches.tsv"].map(|file| read_table("product-patent", file));
    let (left, right, known, facts) = (left?, right?, known?, own_table("companies.csv")?);
    let input = TopicInput { left: &left, right: Some(&right), known: Some(&known), facts: Some(&facts) };
    let stop_words = std::fs::read_to_string(paths::repository("lab/patents/stop-words.txt"))?;
    let stop_words = Some(stop_words.split_whitespace().map(str::to_owned).collect());
    // The products' own groups are their makers and authors, who are not among the rivals.
    let left_columns =
        Some(DocumentColumns { group: Some(String::new()), year: Some(String::new()), ..Default::default() });
    let options = TopicOptions { left_columns, topics: Some(TOPICS), stop_words, ..Default::default() };
    let mut model = TopicModel::fit(input, &options, Progress::silent())?.without_text(Progress::silent())?;
    model.name_collections(["Products", "Patents"]);
    for topic in model.overview().topics {
        println!(
            "{}\t{:.3}\t{}\t{}\t{}",
            topic.id,
            topic.share,
            topic.title,
            topic.right_terms.join(" "),
            topic.left_terms.join(" ")
        );
    }
    retitle(&mut model)?;
    std::fs::write(paths::repository("models/patents.xmatch"), model.summary_bytes())?;
    Ok(std::fs::write(paths::repository("models/patents.documents.xmatch"), model.document_bytes()?)?)
}

/// Each row of titles.csv names a topic by the title that the fit gave it, so that a changed fit cannot be mislabelled.
fn retitle(model: &mut TopicModel) -> Result<()> {
    let (titles, topics) = (own_table("titles.csv")?, model.overview().topics);
    ensure!(titles.row_count() == topics.len(), "lab/patents/titles.csv needs a row for each of the topics above");
    for row in 0..titles.row_count() {
        let [fitted, title, kind] = [0, 1, 2].map(|column| titles.cell(row, column));
        let topic = topics
            .get(row)
            .filter(|topic| topic.title == fitted)
            .with_context(|| format!("topic {row} is no longer \"{fitted}\""))?;
        model.rename_topic(topic.id, title)?;
        if kind == "general" {
            model.mark_general(topic.id)?;
        }
    }
    Ok(())
}

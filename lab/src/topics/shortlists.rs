//! What ranking through an index loses against scoring every pair. The sets are too small to be ranked that way, so
//! both their sides are padded with patents.

use std::time::Instant;

use anyhow::Result;
use crossmatch::Progress;
use crossmatch::table::Table;
use crossmatch::topics::{Match, Method, TopicInput, TopicOptions, match_documents};
use rustc_hash::FxHashSet;

use super::ranking::{mean_measures, outcome};
use super::{Selection, splits};

const TOP: usize = 20;
/// A ranking this long scores every pair.
const EXACT_TOP: usize = 101;
const LEFT_PADDING: usize = 1100;
const METHODS: [(&str, Method, bool); 3] =
    [("text", Method::Blend, false), ("default", Method::Blend, true), ("cst", Method::Cst, true)];

fn padded(table: &Table, patents: &Table, rows: std::ops::Range<usize>) -> Table {
    let mut padded = table.clone();
    for row in rows {
        padded.push_row(table.columns().iter().map(|name| match (name.as_str(), patents.find_column(name)) {
            ("id", _) => format!("padding{row}"),
            ("title" | "text", Some(column)) => patents.cell(row, column).to_owned(),
            _ => String::new(),
        }));
    }
    padded
}

fn first_ten(matches: &[Match]) -> FxHashSet<(&str, &str)> {
    matches.iter().filter(|found| found.rank <= 10).map(|found| (&*found.left_id, &*found.right_id)).collect()
}

pub fn report(selection: &Selection) -> Result<()> {
    let patents = splits::read_table("product-patent", "right.jsonl.gz")?;
    let other_patents = splits::read_table("patents-facebook-cpc", "right.jsonl.gz")?;
    println!(
        "| Set | Method | MAP@20, every pair | MAP@20, index | First ten in common | Seconds |\n|---|---|---|---|---|---|"
    );
    for set in splits::selected(selection) {
        let set = set?;
        let (split, given) = (&set.splits[0], set.input(&set.splits[0]));
        let Some(right) = given.right else { continue };
        let left = padded(given.left, &other_patents, 0..LEFT_PADDING);
        let right = padded(right, &patents, 0..patents.row_count().saturating_sub(right.row_count()));
        for (name, method, learns) in METHODS.into_iter().filter(|method| selection.wants(method.0)) {
            let input = TopicInput { left: &left, right: Some(&right), known: given.known.filter(|_| learns), ..given };
            let options = TopicOptions { method: Some(method), ..Default::default() };
            let rank = |top| -> Result<_> {
                let start = Instant::now();
                let mut matches = match_documents(input, &options, top, Progress::silent())?.matches;
                matches.retain(|found| found.rank <= TOP);
                Ok((mean_measures(&outcome(split, &matches))[2], start.elapsed().as_secs_f32(), matches))
            };
            let (exact, indexed) = (rank(EXACT_TOP)?, rank(TOP)?);
            let common = first_ten(&exact.2).intersection(&first_ten(&indexed.2)).count();
            let share = common as f64 / first_ten(&exact.2).len() as f64;
            println!(
                "| {} | {name} | {:.3} | {:.3} | {share:.3} | {:.1}; {:.1} |",
                set.name, exact.0, indexed.0, exact.1, indexed.1
            );
        }
    }
    Ok(())
}

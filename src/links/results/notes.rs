//! What the user should know about how their tables were used.

use crate::links::job::Job;
use crate::table::Table;

/// How a table is called in a sentence.
pub fn table_name(tables: &[Table], side: usize) -> &str {
    match (tables[side].name.as_str(), tables.len()) {
        ("", 1) => "The table",
        ("", _) => ["The left table", "The right table"][side],
        (name, _) => name,
    }
}

pub fn about_input(
    tables: &[Table],
    id_notes: Vec<Vec<String>>,
    job: &Job,
    record_of: &[Vec<Option<u32>>],
) -> Vec<String> {
    let mut notes = id_notes.concat();
    for side in 0..tables.len() {
        let mut own = Vec::new();
        let is_blank = |index, is_id: bool| !is_id || tables[side].column(index).all(crate::sets::is_placeholder);
        let (mut empty, mut counters, mut unpaired) = (Vec::new(), Vec::new(), Vec::new());
        for (index, column) in job.corpus.side(side).columns.iter().enumerate() {
            let is_paired = job.fields.iter().any(|field| field.columns[side].contains(&index));
            match () {
                () if column.mean_tokens == 0.0 && is_blank(index, column.is_id) => {
                    empty.push(format!("\"{}\"", column.name))
                }
                () if is_paired || tables[side].find_column("id") == Some(index) => {}
                () if column.is_id => counters.push(format!("\"{}\"", column.name)),
                () => unpaired.push(format!("\"{}\"", column.name)),
            }
        }
        for (columns, reason) in
            [(empty, "Empty, and ignored"), (counters, "Taken for row ids, and ignored"), (unpaired, "Not compared")]
        {
            own.extend((!columns.is_empty()).then(|| format!("{reason}: {}.", columns.join(", "))));
        }
        match record_of[side].iter().filter(|record| record.is_none()).count() {
            0 => {}
            1 => own.push("1 row is blank in the compared columns, and is left unlinked.".into()),
            blank => own.push(format!("{blank} rows are blank in the compared columns, and are left unlinked.")),
        }
        notes.extend(own.iter().map(|note| format!("{}: {note}", table_name(tables, side))));
    }
    notes
}

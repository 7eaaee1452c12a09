//! Reads answers from a table of `left_id`, `right_id` and, optionally, `label`.

use rustc_hash::FxHashMap;

use crate::links::Answer;
use crate::table::Table;
use crate::{Error, ErrorCode, Result};

/// `tables` holds left and right, or the one table being de-duplicated. A label is 1 or 0, and 1 if there is no column.
/// A row with an empty label is skipped. Columns `left_row` and `right_row` serve instead of ids, and tell apart rows that share an id.
pub fn answers_from_labels(labels: &Table, tables: &[Table]) -> Result<Vec<Answer>> {
    let invalid = |message: String| Error::new(ErrorCode::InvalidInput, message).in_file(&labels.name);
    let rows_of = |side: &str, table: &Table| {
        let by_row = labels.find_column(&format!("{side}_row"));
        let id_column = labels.find_column(&format!("{side}_id"));
        let column = id_column
            .or(by_row)
            .ok_or_else(|| invalid(format!("labels need a column \"{side}_id\" or \"{side}_row\"")))?;
        let ids = if id_column.is_some() {
            table.ids().0
        } else {
            (1..=table.row_count()).map(|row| row.to_string()).collect()
        };
        let mut rows: FxHashMap<&str, Vec<u32>> = FxHashMap::default();
        (1..).zip(&ids).for_each(|(row, id)| rows.entry(id.trim()).or_default().push(row));
        let find = |(line, id): (usize, &str)| {
            let stated = by_row.and_then(|column| labels.cell(line, column).trim().parse().ok());
            match rows.get(id.trim()).map(Vec::as_slice) {
                Some(&[row]) => Ok(row),
                Some(rows) => stated.filter(|row| rows.contains(row)).ok_or_else(|| {
                    invalid(format!(
                        "row {}: several {side} rows have the id \"{id}\"; say which in a column \"{side}_row\"",
                        line + 1
                    ))
                }),
                None => Err(invalid(format!("row {}: no {side} row has the id \"{id}\"", line + 1))),
            }
        };
        labels.column(column).enumerate().map(find).collect::<Result<Vec<u32>>>()
    };
    let (left, right) = (rows_of("left", &tables[0])?, rows_of("right", &tables[tables.len() - 1])?);
    let answer =
        |line: usize| Ok(labels.label(line)?.map(|same| Answer { left_row: left[line], right_row: right[line], same }));
    (0..labels.row_count()).map(answer).filter_map(Result::transpose).collect()
}

//! Turns a table into documents, guessing which column is which.

use serde::{Deserialize, Serialize};

use crate::table::{Table, some_of};
use crate::text::{fold, words, year_in};
use crate::{Error, ErrorCode, Result};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(default)]
pub struct Document {
    // The order of these fields is the order of documents: content first.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub title: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub group: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub year: Option<u16>,
    /// Unique within its collection.
    pub id: String,
    /// The ids of related documents of the same collection.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<String>,
}

/// Which column holds what. A role that is left out is guessed; an empty name means that there is no such column.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(default, deny_unknown_fields)]
pub struct DocumentColumns {
    /// Names each document.
    pub id: Option<String>,
    /// Its title.
    pub title: Option<String>,
    /// Its text.
    pub text: Option<String>,
    /// Who it belongs to.
    pub group: Option<String>,
    /// A date with a four-digit year.
    pub year: Option<String>,
    /// The ids of related documents of the same collection.
    pub links: Option<String>,
}

/// Each role, and the words that headers use for it, likeliest first.
const ROLES: [(&str, &[&str]); 6] = [
    ("id", &["id", "identifier", "doi", "sku"]),
    ("title", &["title", "name", "headline", "heading", "subject", "titel", "titre", "titulo", "标题", "名称"]),
    ("text", &["text", "abstract", "description", "summary", "body", "content", "beschreibung", "摘要", "内容"]),
    (
        "group",
        &[
            "group",
            "company",
            "assignee",
            "applicant",
            "owner",
            "organisation",
            "organization",
            "vendor",
            "manufacturer",
            "brand",
            "lab",
            "firma",
            "公司",
        ],
    ),
    ("year", &["year", "date", "published", "filed", "jahr", "annee", "年份"]),
    ("links", &["links", "citations", "references", "cites"]),
];
const ID: usize = 0;
const TITLE: usize = 1;
const TEXT: usize = 2;
const GROUP: usize = 3;
const YEAR: usize = 4;
const LINKS: usize = 5;

impl DocumentColumns {
    /// These choices with every open role guessed.
    pub fn completed(&self, table: &Table) -> Result<Self> {
        let [id, title, text, group, year, links] = self
            .locate(table, &mut Vec::new())?
            .map(|column| Some(column.map_or(String::new(), |column| table.columns()[column].clone())));
        Ok(Self { id, title, text, group, year, links })
    }

    fn locate(&self, table: &Table, notes: &mut Vec<String>) -> Result<[Option<usize>; 6]> {
        let chosen = [&self.id, &self.title, &self.text, &self.group, &self.year, &self.links];
        let mut found = [None; 6];
        for (role, name) in chosen.iter().enumerate() {
            let Some(name) = name.as_deref().filter(|name| !name.is_empty()) else { continue };
            found[role] = Some(table.find_column(name).ok_or_else(|| {
                let message = format!("there is no column \"{name}\"; its columns are {}", some_of(table.columns()));
                Error::new(ErrorCode::InvalidOption, message).in_file(&table.name)
            })?);
        }
        let open = |role: &usize| chosen[*role].is_none();
        for role in (0..ROLES.len()).filter(open) {
            found[role] = table.find_column(ROLES[role].0).filter(|column| !found.contains(&Some(*column)));
        }
        let mut guesses = Vec::new();
        // Group comes before title so that "company name" is not taken for a title.
        for role in [ID, TEXT, GROUP, TITLE, YEAR, LINKS].into_iter().filter(open) {
            if found[role].is_none() {
                found[role] = guess(table, role, &found);
                guesses.extend(found[role].map(|column| (role, column)));
            }
        }
        if open(&TEXT) && found[TEXT].is_none() {
            found[TEXT] = wordiest(table, &found);
            guesses.extend(found[TEXT].map(|column| (TEXT, column)));
        }
        if !guesses.is_empty() {
            let guesses: Vec<_> = guesses
                .iter()
                .map(|&(role, at)| format!("\"{}\" as the {}", table.columns()[at], ROLES[role].0))
                .collect();
            notes.push(format!("{}: took {}.", table.name, guesses.join(", ")));
        }
        Ok(found)
    }
}

fn guess(table: &Table, role: usize, taken: &[Option<usize>]) -> Option<usize> {
    let fits = |column: usize| match role {
        ID => table.column(column).collect::<rustc_hash::FxHashSet<_>>().len() == table.row_count(),
        YEAR => table.column(column).any(|cell| year_in(cell).is_some()),
        _ => table.column(column).any(|cell| cell.chars().any(char::is_alphabetic)),
    };
    ROLES[role].1.iter().find_map(|&synonym| {
        (0..table.columns().len()).find(|&column| {
            let header = fold(&table.columns()[column]);
            !taken.contains(&Some(column)) && words(&header).any(|word| &header[word] == synonym) && fits(column)
        })
    })
}

/// The unused column with the most words. Beside a title, it must read like prose and not like a code or category.
fn wordiest(table: &Table, taken: &[Option<usize>; 6]) -> Option<usize> {
    let least = if taken[TITLE].is_some() { 4 * table.row_count() } else { 1 };
    let word_count = |column| -> usize {
        let is_word = |cell: &str, word: std::ops::Range<usize>| cell[word].starts_with(char::is_alphabetic);
        table.column(column).map(|cell| words(cell).filter(|word| is_word(cell, word.clone())).count()).sum()
    };
    let free = (0..table.columns().len()).filter(|&column| !taken.contains(&Some(column)));
    free.map(|column| (word_count(column), column)).filter(|&(count, _)| count >= least).max().map(|(_, column)| column)
}

/// The ids of a JSON array, or of a list with `;`, `,` or `|` between them.
fn ids_in(cell: &str) -> Vec<String> {
    match cell.starts_with('[').then(|| serde_json::from_str::<Vec<serde_json::Value>>(cell)) {
        Some(Ok(ids)) => ids.iter().map(|id| id.as_str().map_or_else(|| id.to_string(), str::to_owned)).collect(),
        _ => cell.split([';', ',', '|']).map(str::trim).filter(|id| !id.is_empty()).map(str::to_owned).collect(),
    }
}

/// One collection of documents, as the user gave it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Source {
    pub name: String,
    pub documents: Vec<Document>,
    /// Each document's row in the user's table, from 0.
    pub rows: Vec<u32>,
}

impl Source {
    pub fn from_table(table: &Table, columns: &DocumentColumns, notes: &mut Vec<String>) -> Result<Self> {
        let found = columns.locate(table, notes)?;
        if table.row_count() == 0 || (found[TITLE].is_none() && found[TEXT].is_none()) {
            let message = "there are no documents: each needs a row with a title or a text";
            return Err(Error::new(ErrorCode::EmptyInput, message).in_file(&table.name));
        }
        let document = |row| {
            let cell = |role: usize| found[role].map_or("", |column| table.cell(row, column).trim());
            Document {
                id: if found[ID].is_some() { cell(ID).to_owned() } else { (row + 1).to_string() },
                title: cell(TITLE).to_owned(),
                text: cell(TEXT).to_owned(),
                group: cell(GROUP).to_owned(),
                year: year_in(cell(YEAR)),
                links: ids_in(cell(LINKS)),
            }
        };
        let mut documents: Vec<_> = (0..table.row_count()).map(document).collect();
        let renamed = crate::table::make_ids_unique(documents.iter_mut().map(|document| &mut document.id).collect());
        if !renamed.is_empty() {
            notes.push(format!(
                "{}: ids are repeated or missing, so these stand in: {}.",
                table.name,
                some_of(&renamed)
            ));
        }
        Ok(Self { name: table.name.clone(), rows: (0..documents.len() as u32).collect(), documents })
    }

    pub(super) fn sort_by_content(&mut self) {
        let mut numbered: Vec<_> = self.documents.drain(..).zip(self.rows.drain(..)).collect();
        numbered.sort_unstable();
        (self.documents, self.rows) = numbered.into_iter().unzip();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_guessed_from_headers_and_cells() {
        let table = Table::from_rows(
            ["Patent ID", "Company name", "Invention title", "Filing date", "Remarks"],
            [["P1", "Acme", "Kettle", "3 May 2011", "Boils water and then switches itself off"]],
        );
        let mut notes = Vec::new();
        let source = Source::from_table(&table, &DocumentColumns::default(), &mut notes).unwrap();
        let Document { id, group, title, year, text, .. } = &source.documents[0];
        assert_eq!((&**id, &**group, &**title, *year), ("P1", "Acme", "Kettle", Some(2011)));
        assert!(text.starts_with("Boils") && notes[0].contains("\"Remarks\" as the text"));
    }

    #[test]
    fn a_chosen_column_must_exist_and_an_empty_choice_stops_the_guess() {
        let table = Table::from_rows(["text", "company"], [["a kettle", "Acme"]]);
        let columns = |group: &str| DocumentColumns { group: Some(group.into()), ..Default::default() };
        assert_eq!(columns("").completed(&table).unwrap().group.unwrap(), "");
        assert!(columns("firm").completed(&table).unwrap_err().message.contains("no column \"firm\""));
    }

    #[test]
    fn repeated_and_missing_ids_are_told_apart() {
        let table = Table::from_rows(["id", "text"], [["7", "a"], ["7", "b"], ["", "c"], ["07", "d"]]);
        let source = Source::from_table(&table, &DocumentColumns::default(), &mut Vec::new()).unwrap();
        let ids: Vec<_> = source.documents.iter().map(|document| &*document.id).collect();
        assert_eq!(ids, ["7 (row 1)", "7 (row 2)", "(row 3)", "07"]);
    }

    #[test]
    fn years_and_links_are_read_in_their_usual_spellings() {
        for cell in ["2014", "2014.0", "01/03/2014", "2014-03-01T10:00", "20140301"] {
            assert_eq!(year_in(cell), Some(2014), "{cell}");
        }
        assert_eq!(year_in("12345"), None);
        assert_eq!(ids_in(r#"["a,b", 7]"#), ["a,b", "7"]);
        assert_eq!(ids_in("a; b"), ["a", "b"]);
    }
}

//! Annotations as CSV on the Web metadata (W3C, "Metadata Vocabulary for Tabular Data", 2015).

use serde_json::{Value, json};

use super::{ClassKind, Classification, ColumnClass};

impl Classification {
    /// Describes the table as the CSV file `file_name`.
    ///
    /// Every column's datatype is `string`, since cells keep their own spelling and a validator would reject most
    /// spellings of numbers and dates. The class is in `dc:type`.
    pub fn to_csvw(&self, file_name: &str) -> String {
        let mut schema = json!({ "columns": self.columns.iter().map(describe).collect::<Vec<_>>() });
        // The key column names each row's subject but may repeat, so it cannot be the primary key.
        if let Some(key) = self.key_column {
            schema["rowTitles"] = column_name(key).into();
        }
        let mut metadata =
            json!({ "@context": "http://www.w3.org/ns/csvw", "url": escape(file_name), "tableSchema": schema });
        if let Some(key) = self.key_column.filter(|_| self.class.is_some()).and_then(|key| self.columns.get(key)) {
            metadata["dc:subject"] = class_of(key);
        }
        format!("{metadata:#}\n")
    }
}

/// Names must be valid in a URI template, so the header goes in `titles`.
fn column_name(index: usize) -> String {
    format!("column{}", index + 1)
}

fn describe(column: &ColumnClass) -> Value {
    let mut description = json!({ "name": column_name(column.index), "titles": column.name, "datatype": "string" });
    if column.class.is_some() {
        description["dc:type"] = class_of(column);
    }
    description
}

fn class_of(column: &ColumnClass) -> Value {
    match (&column.class, column.kind) {
        (Some(class), ClassKind::Entity) => json!({ "@id": format!("http://dbpedia.org/ontology/{}", escape(class)) }),
        (class, _) => json!(class),
    }
}

fn escape(text: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte);
    text.bytes().map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") }).collect()
}

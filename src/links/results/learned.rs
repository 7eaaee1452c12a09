//! What a review taught, saved so that it applies to later files with the same columns.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use ndarray::{Array1, s};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::linkage::Linkage;
use crate::links::job::Job;
use crate::links::prepare::corpus::Digest;
use crate::links::prepare::records::fingerprint;
use crate::links::scoring::adapt::correction_size;
use crate::links::scoring::scorer::LARGEST;
use crate::links::{Cardinality, ColumnPair};
use crate::model_file::{Format, ModelReader, ModelWriter, damaged};
use crate::table::Table;
use crate::{Error, ErrorCode, Result};

const FORMAT: Format = Format { kind: "link-learning", version: 1 };

/// Column pairs, settings, the correction to the scores, and the answers. It holds no cell: an answer's rows are
/// recognised by a hash of their content.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Learned {
    tables: usize,
    columns: Vec<ColumnPair>,
    threshold: f32,
    cardinality: Option<Cardinality>,
    answers: Vec<([u64; 2], bool)>,
    #[serde(skip)]
    correction: Vec<f32>,
}

/// A hash of each row's compared cells, in file order. It does not depend on the order of the columns.
fn fingerprints(job: &Job, side: usize) -> Vec<u64> {
    let table = job.corpus.side(side);
    let mut columns: Vec<usize> = job.fields.iter().flat_map(|field| field.columns[side].clone()).collect();
    columns.sort_by_key(|&column| &table.columns[column].name);
    let mut hashes = vec![0; table.row_count()];
    for row in 0..table.row_count() {
        hashes[table.file_row(row) as usize] = fingerprint(&job.corpus, table, row, columns.iter().copied());
    }
    hashes
}

/// Equal for tables with the same columns and cells in the same order, to which the same answers apply.
pub fn table_fingerprint(table: &Table) -> String {
    let mut digest = Digest::default();
    let cells = (0..table.row_count()).flat_map(|row| table.row(row));
    table.columns().iter().map(String::as_str).chain(cells).for_each(|cell| cell.hash(&mut digest));
    format!("{:016x}", digest.finish())
}

impl Learned {
    /// Opens a file of the kind `link-learning`.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let file = ModelReader::open(bytes, FORMAT)?;
        let learned = Self { correction: file.vector("correction")?, ..file.json("settings")? };
        let fits = learned.correction.len() == correction_size(learned.columns.len())
            && learned.correction.iter().all(|weight| weight.abs() < LARGEST)
            && (1..=2).contains(&learned.tables);
        if fits && learned.threshold > 0.0 && learned.threshold <= 1.0 { Ok(learned) } else { Err(damaged("settings")) }
    }

    /// The file that [`Self::from_bytes`] opens.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = ModelWriter::default();
        file.json("settings", self);
        file.vector("correction", &self.correction);
        file.finish(FORMAT)
    }

    pub(super) fn columns(&self) -> &[ColumnPair] {
        &self.columns
    }

    pub(super) fn threshold(&self) -> f32 {
        self.threshold
    }

    pub(super) fn cardinality(&self) -> Option<Cardinality> {
        self.cardinality
    }

    pub(super) fn check_suits(&self, tables: usize) -> Result<()> {
        let job = |tables: usize| if tables == 1 { "de-duplicating one table" } else { "linking two tables" };
        let message = format!("this was learned from {}, and cannot be applied to {}", job(self.tables), job(tables));
        if self.tables == tables { Ok(()) } else { Err(Error::new(ErrorCode::InvalidModel, message)) }
    }

    /// The correction, with each field's weights moved to where this job has that field.
    pub(super) fn correction_for(&self, job: &Job) -> Array1<f32> {
        let saved = ndarray::aview1(&self.correction);
        let mut correction = Array1::zeros(correction_size(job.fields.len()));
        let shared = s![..correction_size(0)];
        correction.slice_mut(shared).assign(&saved.slice(shared));
        let span = |field: usize| correction_size(field)..correction_size(field + 1);
        for (field, columns) in job.columns().iter().enumerate() {
            let old = self.columns.iter().position(|other| other == columns).map(span);
            if let Some(old) = old.filter(|old| old.len() == span(field).len()) {
                correction.slice_mut(s![span(field)]).assign(&saved.slice(s![old]));
            }
        }
        correction
    }

    /// The answers whose two rows are in this job too.
    pub(super) fn answers_for(&self, job: &Job) -> BTreeMap<[u32; 2], bool> {
        let rows: [FxHashMap<u64, u32>; 2] = [0, 1].map(|side| {
            fingerprints(job, side).into_iter().enumerate().rev().map(|(row, hash)| (hash, row as u32)).collect()
        });
        let find = |(hashes, same): &([u64; 2], bool)| {
            let (a, b) = (*rows[0].get(&hashes[0])?, *rows[1].get(&hashes[1])?);
            if job.corpus.is_single() {
                (a != b).then_some(([a.min(b), a.max(b)], *same))
            } else {
                Some(([a, b], *same))
            }
        };
        let mut found = BTreeMap::new();
        found.extend(self.answers.iter().filter_map(find));
        found
    }
}

impl Linkage {
    /// What this job has taught, on top of what it was given.
    pub fn learned(&self) -> Learned {
        let hashes = [0, 1].map(|side| fingerprints(&self.job, side));
        let mut answers = BTreeMap::new();
        answers.extend(self.learned.iter().flat_map(|old| old.answers.iter().copied()));
        // Blank rows all hash alike, so an answer about one could not be traced back.
        let traceable = self.answers.iter().filter(|answer| self.records_of(*answer.0).is_some());
        answers.extend(traceable.map(|(rows, &same)| ([0, 1].map(|side| hashes[side][rows[side] as usize]), same)));
        Learned {
            tables: self.tables.len(),
            columns: self.job.columns(),
            threshold: self.threshold,
            cardinality: self.chosen,
            answers: answers.into_iter().collect(),
            correction: self.correction.to_vec(),
        }
    }
}

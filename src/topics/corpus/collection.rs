//! One collection, indexed for ranking.

use std::sync::OnceLock;

use super::{Document, Source, Terms};
use crate::text::{SparseRows, Vocabulary, fold};

#[derive(Clone)]
pub struct Collection {
    pub name: String,
    pub documents: Vec<Document>,
    /// Each document's row in the user's table, from 0.
    pub(crate) rows: Vec<u32>,
    /// How often each term is in each document, title included.
    pub(crate) counts: SparseRows,
    pub(crate) title_counts: SparseRows,
    pub(crate) vectors: SparseRows,
    pub(crate) titles: SparseRows,
    /// Links between its own documents, both ways.
    pub links: SparseRows,
    /// Each document's group as a number below `group_count`. Those with no group share one.
    pub(crate) groups: Vec<u32>,
    pub(crate) group_count: usize,
    ids: Vocabulary,
    postings: OnceLock<[SparseRows; 2]>,
}

impl Collection {
    pub(crate) fn new(source: Source, counts: SparseRows, title_counts: SparseRows, terms: &Terms) -> Self {
        let Source { name, documents, rows } = source;
        let ids: Vocabulary = documents.iter().map(|document| &document.id).collect();
        let edges = documents.iter().zip(0..).flat_map(|(document, from)| {
            let targets = document.links.iter().filter_map(|id| ids.id(id)).filter(move |&to| to != from);
            targets.flat_map(move |to| [(from, to, 1.0), (to, from, 1.0)])
        });
        let mut links = SparseRows::from_entries(documents.len(), documents.len(), edges);
        links.map_values(|_, _| 1.0);
        let mut groups = Vocabulary::default();
        Self {
            groups: documents.iter().map(|document| groups.intern(&fold(&document.group))).collect(),
            group_count: groups.len(),
            vectors: terms.weigh(&counts),
            titles: terms.weigh(&title_counts),
            postings: OnceLock::new(),
            name,
            documents,
            rows,
            counts,
            title_counts,
            links,
            ids,
        }
    }

    pub(crate) fn to_source(&self) -> Source {
        Source { name: self.name.clone(), documents: self.documents.clone(), rows: self.rows.clone() }
    }

    pub fn len(&self) -> usize {
        self.documents.len()
    }

    pub fn is_empty(&self) -> bool {
        self.documents.is_empty()
    }

    pub fn find(&self, id: &str) -> Option<u32> {
        self.ids.id(id)
    }

    pub fn id(&self, document: u32) -> &str {
        &self.documents[document as usize].id
    }

    pub fn has_text(&self, document: u32) -> bool {
        !self.counts.columns(document as usize).is_empty()
    }

    /// The TF-IDF vector of each title.
    pub fn titles(&self) -> &SparseRows {
        &self.titles
    }

    /// The documents in the order of the user's table.
    pub fn in_given_order(&self) -> Vec<u32> {
        let mut order: Vec<u32> = (0..self.len() as u32).collect();
        order.sort_unstable_by_key(|&document| self.rows[document as usize]);
        order
    }

    pub(crate) fn empty_ids(&self) -> Vec<&str> {
        self.in_given_order()
            .into_iter()
            .filter(|&document| !self.has_text(document))
            .map(|empty| self.id(empty))
            .collect()
    }

    /// For each term, the documents that have it, and the titles that have it.
    pub(crate) fn postings(&self) -> &[SparseRows; 2] {
        self.postings.get_or_init(|| [self.vectors.transposed(), self.titles.transposed()])
    }
}

//! A fitted topic model: how it is made, and the ways in which it can be changed.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::corpus::{Collection, Corpus, DocumentColumns, KnownMatch, Side, Source};
use super::fit::{Problem, word_weight};
use super::lexicon::Lexicon;
use super::matching::{Matcher, Matches, Ranking};
use super::options::{TopicInput, TopicOptions};
use super::report::{self, CollectionSummary, Group, GroupTotals, Topic, TopicOverview};
use crate::math::top_k;
use crate::table::Table;
use crate::text::SparseRows;
use crate::{Error, ErrorCode, Progress, Result};

/// What a model without its text keeps of each document.
const KEPT_TERMS: usize = 40;
const LEAST_KEPT_SHARE: f32 = 0.02;

/// Topics aligned across two collections, totals for each group, and a ranker of matches.
///
/// Charts and [`Self::infer`] need only the model's first part. Whatever names documents needs the second too.
pub struct TopicModel {
    pub(super) summary: Summary,
    pub(super) totals: Arc<GroupTotals>,
    pub(super) lexicon: Arc<Lexicon>,
    pub(super) matcher: Matcher,
    pub(super) documents: Option<Arc<Documents>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Summary {
    pub collections: Vec<CollectionSummary>,
    pub topics: Vec<Topic>,
    pub groups: Vec<Group>,
    pub notes: Vec<String>,
    /// Ties the two parts of a model to each other.
    pub fingerprint: u32,
}

pub(super) struct Documents {
    pub corpus: Corpus,
    /// Each document's share of each topic, by position.
    pub shares: SparseRows,
}

impl Documents {
    fn fingerprint(&self) -> u32 {
        let mut sum = crc32fast::Hasher::new();
        self.corpus.documents().for_each(|(side, document)| sum.update(self.corpus.side(side).id(document).as_bytes()));
        self.shares.entries().for_each(|(_, topic, share)| sum.update(&(topic ^ share.to_bits()).to_le_bytes()));
        sum.finalize()
    }
}

impl Clone for TopicModel {
    fn clone(&self) -> Self {
        Self {
            summary: self.summary.clone(),
            totals: self.totals.clone(),
            lexicon: self.lexicon.clone(),
            matcher: Matcher::new(self.matcher.ranking.clone()),
            documents: self.documents.clone(),
        }
    }
}

impl TopicModel {
    /// Finds topics, adds them up for each group, and learns to rank from the known matches.
    pub fn fit(input: TopicInput, options: &TopicOptions, progress: Progress) -> Result<Self> {
        let mut notes = Vec::new();
        let (corpus, sequences, pairs) = input.read(options, &mut notes, progress.part(0.0, 0.1))?;
        let (problem, terms) = Problem::new(&corpus, &pairs);
        let mut ranking = Ranking::new(pairs, options)?;
        let fit = ranking.fit(&problem, options.topic_count(&corpus)?, progress.part(0.1, 0.7))?;
        let (fit, topics) = report::describe_topics(&corpus, &sequences, &terms, &fit);
        if topics.is_empty() {
            let message = "the documents have too few words in common to form a topic; choose a column with more text";
            return Err(Error::new(ErrorCode::EmptyInput, message).in_file(&input.left.name));
        }
        ranking.learn(&corpus, corpus.sides(), progress.part(0.7, 1.0));

        let stems = terms.iter().map(|&term| corpus.terms.stems.word(term)).collect();
        let weights = terms.iter().map(|&term| word_weight(&corpus, term)).collect();
        let lexicon = Lexicon::of_fit(corpus.terms.analyzer.clone(), stems, weights, &fit);
        let documents = Documents { shares: fit.shares(), corpus };
        let (groups, totals) = GroupTotals::new(&documents.corpus, &documents.shares, input.facts, &mut notes);
        let collections = documents.corpus.collections.iter().map(CollectionSummary::new).collect();
        Ok(Self {
            summary: Summary { collections, topics, groups, notes, fingerprint: documents.fingerprint() },
            totals: Arc::new(totals),
            lexicon: Arc::new(lexicon),
            matcher: Matcher::new(ranking),
            documents: Some(Arc::new(documents)),
        })
    }

    /// The collections, topics and groups.
    pub fn overview(&self) -> TopicOverview {
        let Summary { collections, topics, groups, mut notes, .. } = self.summary.clone();
        let ranking = &self.matcher.ranking;
        notes.extend(ranking.note());
        TopicOverview {
            collections,
            topics,
            groups,
            known_count: ranking.pairs.known.len(),
            rejected_count: ranking.pairs.rejected.len(),
            has_documents: self.documents.is_some(),
            notes,
        }
    }

    pub(super) fn documents(&self) -> Result<&Documents> {
        self.documents.as_deref().ok_or_else(|| {
            Error::new(
                ErrorCode::InvalidModel,
                "this needs the model's documents, which are in a second file (NAME.documents.xmatch)",
            )
        })
    }

    pub(super) fn topic(&self, id: usize) -> Result<&Topic> {
        let topics = &self.summary.topics;
        topics.get(id).ok_or_else(|| {
            Error::new(ErrorCode::NotFound, format!("there is no topic {id}; ids run from 0 to {}", topics.len() - 1))
        })
    }

    /// The `top` matches of each left document, known pairs left out.
    pub fn match_all(&self, top: usize, progress: Progress) -> Result<Matches> {
        let Documents { corpus, shares } = self.documents()?;
        Ok(Matches { matches: self.matcher.match_all(corpus, shares, top, progress)?, notes: self.overview().notes })
    }

    /// Gives a topic another title.
    pub fn rename_topic(&mut self, id: usize, title: &str) -> Result<()> {
        self.topic(id)?;
        if title.trim().is_empty() {
            return Err(Error::new(ErrorCode::InvalidOption, "a topic's title cannot be empty"));
        }
        title.trim().clone_into(&mut self.summary.topics[id].title);
        Ok(())
    }

    /// Marks a topic as common phrasing rather than a subject, so that charts do not pick it.
    pub fn mark_general(&mut self, id: usize) -> Result<()> {
        self.topic(id)?;
        self.summary.topics[id].is_general = true;
        Ok(())
    }

    /// Confirms or rejects matches, and learns the ranking again. The topics stay as they are.
    pub fn answer(&mut self, answers: &[KnownMatch], progress: Progress) -> Result<()> {
        let corpus = &self.documents()?.corpus;
        let mut ranking = self.matcher.ranking.clone();
        let mut notes = Vec::new();
        ranking.pairs = ranking.pairs.with(corpus, answers, &mut notes)?;
        if let Some(strangers) = notes.pop() {
            return Err(Error::new(ErrorCode::NotFound, strangers));
        }
        ranking.learn(corpus, corpus.sides(), progress);
        self.matcher = Matcher::new(ranking);
        Ok(())
    }

    /// A model fit to publish. Of each document it keeps the id, group, year, topics and 40 weightiest terms.
    pub fn without_text(&self, progress: Progress) -> Result<Self> {
        let Documents { corpus, shares } = self.documents()?;
        let (kept, terms) = kept_terms(corpus);
        let collections = corpus.collections.iter().zip(kept).map(|(collection, counts)| {
            let mut source = collection.to_source();
            for document in &mut source.documents {
                (document.title, document.text, document.links) = Default::default();
            }
            let no_titles = SparseRows::from_entries(collection.len(), terms.len(), []);
            Collection::new(source, counts, no_titles, &terms)
        });
        let mut larger_shares = SparseRows::new(shares.width());
        (0..shares.row_count())
            .for_each(|row| larger_shares.push(shares.row(row).filter(|entry| entry.1 >= LEAST_KEPT_SHARE)));
        let documents =
            Documents { corpus: Corpus { collections: collections.collect(), terms }, shares: larger_shares };

        let mut model = self.clone();
        model.summary.fingerprint = documents.fingerprint();
        // The notes quote file names and headers, and say nothing to a reader of the published model.
        model.summary.notes.clear();
        model.documents = Some(Arc::new(documents));
        model.answer(&[], progress)?;
        Ok(model)
    }

    /// Gives documents their titles and texts back, by id, for display. Rankings do not change.
    pub fn attach_text(&mut self, side: Side, table: &Table) -> Result<()> {
        let texts = Source::from_table(table, &DocumentColumns::default(), &mut Vec::new())?;
        let Documents { corpus, shares } = self.documents()?;
        let mut corpus = corpus.clone();
        let last = corpus.collections.len() - 1;
        let collection = &mut corpus.collections[last.min(side as usize)];
        for given in texts.documents {
            if let Some(index) = collection.find(&given.id) {
                let document = &mut collection.documents[index as usize];
                (document.title, document.text) = (given.title, given.text);
            }
        }
        self.documents = Some(Arc::new(Documents { corpus, shares: shares.clone() }));
        Ok(())
    }

    /// Names the collections, for display.
    pub fn name_collections(&mut self, names: [&str; 2]) {
        self.summary
            .collections
            .iter_mut()
            .zip(names)
            .for_each(|(collection, name)| name.clone_into(&mut collection.name));
    }
}

/// Each collection's counts of its documents' weightiest terms, over a vocabulary of those terms alone.
fn kept_terms(corpus: &Corpus) -> (Vec<SparseRows>, super::corpus::Terms) {
    let weightiest = |collection: &Collection| {
        let kept = (0..collection.len()).flat_map(|document| {
            let terms = top_k(collection.vectors.row(document), KEPT_TERMS);
            let counts =
                collection.counts.row(document).filter(move |(term, _)| terms.iter().any(|kept| kept.0 == *term));
            counts.map(move |(term, count)| (document as u32, term, count))
        });
        kept.collect::<Vec<_>>()
    };
    let entries: Vec<_> = corpus.collections.iter().map(weightiest).collect();
    let mut used: Vec<u32> = entries.iter().flatten().map(|&(_, term, _)| term).collect();
    used.sort_unstable();
    used.dedup();
    let renumbered = |&(document, term, count): &(u32, u32, f32)| {
        (document, used.partition_point(|&other| other < term) as u32, count)
    };
    let counts = corpus.collections.iter().zip(&entries).map(|(collection, entries)| {
        SparseRows::from_entries(collection.len(), used.len(), entries.iter().map(renumbered))
    });
    (counts.collect(), corpus.terms.only(&used))
}

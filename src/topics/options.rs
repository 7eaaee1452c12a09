//! What a fit is given, and how it can be steered.

use serde::{Deserialize, Serialize};

use super::corpus::{Corpus, DocumentColumns, KnownMatch, Pairs, Sequences, Source};
use super::fit::MOST_TOPICS;
use crate::table::Table;
use crate::{Error, ErrorCode, Progress, Result};

/// The tables that a fit is given.
#[derive(Clone, Copy)]
pub struct TopicInput<'a> {
    /// A row for each document.
    pub left: &'a Table,
    /// Without it, the left documents are matched with each other.
    pub right: Option<&'a Table>,
    /// `left_id`, `right_id` and optionally `label`.
    pub known: Option<&'a Table>,
    /// A row for each group: its name, then anything to show beside it.
    pub facts: Option<&'a Table>,
}

/// How matches are ranked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// Text, links and known matches, with weights learned from the known matches
    #[default]
    Blend,
    /// By the topics of the Cross-Source Topic model alone, with the recommended fit
    Cst,
    /// The same with the published fit, variational EM
    CstVem,
}

/// A number gives the same result every time. The word `fresh` gives another each time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum Seed {
    /// A fixed seed.
    Number(u32),
    /// `fresh`, or a number as text.
    Word(String),
}

/// How topics are fitted and matches are ranked. Every option has a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", default)]
pub struct TopicOptions {
    /// The default is `blend`.
    pub method: Option<Method>,
    /// How many topics to look for. By default it follows the number of documents.
    pub topics: Option<usize>,
    /// Each document has at most one match.
    pub one_to_one: Option<bool>,
    /// Words to ignore, beside the usual ones.
    pub stop_words: Option<Vec<String>>,
    /// The default is 0.
    pub seed: Option<Seed>,
    /// Which column of the left table holds what. Those left out are guessed.
    pub left_columns: Option<DocumentColumns>,
    /// The same for the right table.
    pub right_columns: Option<DocumentColumns>,
}

fn invalid(message: String) -> Error {
    Error::new(ErrorCode::InvalidOption, message)
}

impl TopicOptions {
    pub(super) fn seed(&self) -> Result<u32> {
        match &self.seed {
            None => Ok(0),
            Some(Seed::Number(seed)) => Ok(*seed),
            Some(Seed::Word(word)) if word == "fresh" => crate::math::fresh_seed(),
            Some(Seed::Word(word)) => {
                word.parse().map_err(|_| invalid(format!("the seed \"{word}\" is not a number or \"fresh\"")))
            }
        }
    }

    /// Ranking by topics wants many narrow ones; people who read them want fewer.
    pub(super) fn topic_count(&self, corpus: &Corpus) -> Result<usize> {
        let documents = corpus.documents().filter(|&(side, document)| corpus.side(side).has_text(document)).count();
        let readable = ((documents as f32 / 2.0).sqrt().round() as usize).max((documents / 2).min(6)).clamp(2, 80);
        match (self.topics, self.method.unwrap_or_default()) {
            (Some(count @ 1..=MOST_TOPICS), _) => Ok(count),
            (Some(count), _) => {
                Err(invalid(format!("the number of topics must be from 1 to {MOST_TOPICS}, not {count}")))
            }
            (None, Method::Blend | Method::CstVem) => Ok(readable),
            (None, Method::Cst) => Ok((documents / 4).clamp(readable, 400)),
        }
    }
}

impl TopicInput<'_> {
    /// The documents and the known matches. What was guessed or left out goes into `notes`.
    #[doc(hidden)]
    pub fn read(
        self,
        options: &TopicOptions,
        notes: &mut Vec<String>,
        progress: Progress,
    ) -> Result<(Corpus, Sequences, Pairs)> {
        let tables = [(Some(self.left), &options.left_columns), (self.right, &options.right_columns)];
        let sources = tables.into_iter().filter_map(|(table, columns)| {
            Some(Source::from_table(table?, &columns.clone().unwrap_or_default(), notes))
        });
        let sources = sources.collect::<Result<_>>()?;
        let (corpus, sequences) =
            Corpus::new(sources, options.stop_words.as_deref().unwrap_or_default(), notes, progress)?;
        let mut pairs = Pairs::default();
        if let Some(table) = self.known {
            pairs = pairs
                .with(&corpus, &KnownMatch::from_table(table)?, notes)
                .map_err(|error| error.in_file(&table.name))?;
        }
        Ok((corpus, sequences, pairs))
    }
}

//! Documents as people see them, and ways to look them up.

use serde::{Deserialize, Serialize};

use super::groups::{ABOUT, group_names};
use crate::Result;
use crate::math::top_k;
use crate::text::{fold, words};
use crate::topics::corpus::{Corpus, Side};
use crate::topics::model::{Documents, TopicModel};

const EXCERPT_BYTES: usize = 1500;
const KEY_TERMS: usize = 12;
const DEFAULT_TOP: usize = 20;

/// A run of text, marked if it is one of the words that tell.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Span {
    /// Plain text, never markup.
    pub text: String,
    /// Whether to highlight it.
    pub is_marked: bool,
}

/// A document, ready to show.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct DocumentCard {
    /// The collection that it is in.
    pub side: Side,
    /// Empty for new text.
    pub id: String,
    /// Empty if it has none.
    pub title: String,
    /// Empty if it has none.
    pub group: String,
    /// Absent if it has none.
    pub year: Option<u16>,
    /// The text, or of a long one an excerpt. Empty in a model that was published without text.
    pub text: Vec<Span>,
    /// Its weightiest words.
    pub key_terms: Vec<Span>,
}

/// Which documents to list. Those that pass every part are listed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", default)]
pub struct DocumentFilter {
    /// Only documents of this side.
    pub side: Option<Side>,
    /// Only documents of this group.
    pub group: Option<String>,
    /// Only documents that are about the topic with this id, most so first.
    pub topic: Option<usize>,
    /// Only documents whose id or title contains this.
    pub search: Option<String>,
    /// How many to return. The default is 20.
    pub top: Option<usize>,
}

/// The documents that pass a filter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct DocumentList {
    /// The first few.
    pub documents: Vec<DocumentCard>,
    /// How many pass the filter.
    pub total: usize,
}

/// How names are compared. Ids often have underscores for spaces.
pub(super) fn name_key(name: &str) -> String {
    fold(name.trim()).replace('_', " ")
}

impl DocumentCard {
    pub(super) fn new(corpus: &Corpus, side: Side, index: u32, marked: &[u32]) -> Self {
        let collection = corpus.side(side);
        let document = &collection.documents[index as usize];
        // Marked terms are always among those shown.
        let weights = collection
            .vectors
            .row(index as usize)
            .map(|(term, weight)| (term, weight + f32::from(marked.contains(&term))));
        let span = |(term, _): (u32, f32)| Span {
            text: corpus.terms.spellings[term as usize].clone(),
            is_marked: marked.contains(&term),
        };
        Self {
            side,
            id: document.id.clone(),
            title: document.title.clone(),
            group: document.group.clone(),
            year: document.year,
            text: mark(corpus, &document.text, marked),
            key_terms: top_k(weights, KEY_TERMS).into_iter().map(span).collect(),
        }
    }
}

/// Splits a text around the words whose terms are `marked`. A long one is cut to a stretch that has some.
pub(super) fn mark(corpus: &Corpus, text: &str, marked: &[u32]) -> Vec<Span> {
    let terms = &corpus.terms;
    let is_marked = |word: &std::ops::Range<usize>| {
        terms
            .analyzer
            .stem(&text[word.clone()])
            .and_then(|stem| terms.stems.id(&stem))
            .is_some_and(|term| marked.contains(&term))
    };
    let mut marks =
        words(text).take(if marked.is_empty() { 0 } else { 20 * EXCERPT_BYTES }).filter(is_marked).peekable();
    let start = marks
        .peek()
        .filter(|first| first.end > EXCERPT_BYTES)
        .map_or(0, |first| text.floor_char_boundary(first.start.saturating_sub(80)));
    let end = text.floor_char_boundary(start + EXCERPT_BYTES);

    let mut spans: Vec<Span> = Vec::new();
    let mut push = |text: &str, is_marked: bool| match spans.last_mut() {
        _ if text.is_empty() => {}
        Some(last) if last.is_marked == is_marked => last.text.push_str(text),
        _ => spans.push(Span { text: text.to_owned(), is_marked }),
    };
    push(if start > 0 { "…" } else { "" }, false);
    let mut done = start;
    for word in marks.take_while(|word| word.end <= end) {
        // Pairs of Chinese characters overlap.
        let from = word.start.max(done);
        push(&text[done..from], false);
        push(&text[from..word.end], true);
        done = word.end;
    }
    push(&text[done..end], false);
    push(if end < text.len() { "…" } else { "" }, false);
    spans
}

impl TopicModel {
    /// Documents by side, group, topic or name.
    pub fn list_documents(&self, filter: &DocumentFilter) -> Result<DocumentList> {
        let Documents { corpus, shares } = self.documents()?;
        let group = filter.group.as_deref().map(|name| self.find_group(name)).transpose()?;
        let group = group.map(|group| (fold(&self.summary.groups[group].name), group_names(corpus)));
        let topic = filter.topic.map(|id| self.topic(id)).transpose()?;
        let search = filter.search.as_deref().map(name_key);

        let all: Vec<(Side, u32)> = corpus.documents().collect();
        let merit = |position: usize| {
            let (side, index) = all[position];
            let is_wanted = (corpus.is_single() || filter.side.is_none_or(|wanted| wanted == side))
                && group.as_ref().is_none_or(|(wanted, names)| fold(&names[position]) == *wanted);
            let mut merit = is_wanted.then_some(0.0)?;
            if let Some(topic) = topic {
                merit += shares.row(position).find(|&(id, share)| id as usize == topic.id && share >= ABOUT)?.1;
            }
            if let Some(search) = &search {
                let document = &corpus.side(side).documents[index as usize];
                let names = [&document.title, &document.id].map(|name| name_key(name));
                let closeness =
                    |name: &String| Some((1 + search.len()) as f32 / (1 + name.len() + 4 * name.find(search)?) as f32);
                merit += names.iter().filter_map(closeness).reduce(f32::max)?;
            }
            Some((position as u32, merit))
        };
        let passing: Vec<_> = (0..all.len()).filter_map(merit).collect();
        let spellings = topic.iter().flat_map(|topic| topic.left_terms.iter().chain(&topic.right_terms));
        let marked: Vec<u32> =
            spellings.filter_map(|word| corpus.terms.stems.id(&corpus.terms.analyzer.stem(word)?)).collect();
        let card = |(position, _): (u32, f32)| {
            DocumentCard::new(corpus, all[position as usize].0, all[position as usize].1, &marked)
        };
        Ok(DocumentList {
            total: passing.len(),
            documents: top_k(passing, filter.top.unwrap_or(DEFAULT_TOP)).into_iter().map(card).collect(),
        })
    }
}

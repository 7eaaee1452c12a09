//! A topic model as bytes: one file, or two for publishing, of which a chart needs only the small one.

use std::sync::Arc;

use half::f16;
use serde::{Deserialize, Serialize};

use super::corpus::{Analyzer, Collection, Corpus, Side, Source, Terms};
use super::fit::MOST_TOPICS;
use super::lexicon::Lexicon;
use super::matching::{Matcher, Ranking};
use super::model::{Documents, Summary, TopicModel};
use super::rank::Blend;
use super::report::GroupTotals;
use crate::model_file::{Format, ModelReader, ModelWriter, ensure};
use crate::text::{SparseRows, Vocabulary};
use crate::{Error, ErrorCode, Result};

const FORMAT: Format = Format { kind: "topics", version: 1 };
/// No count or share comes near this, and sums of smaller values stay finite.
const LARGEST_VALUE: f32 = 1e9;

#[derive(Serialize, Deserialize)]
struct StoredTerms {
    fingerprint: u32,
    stems: Vec<String>,
    spellings: Vec<String>,
}

impl TopicModel {
    /// The whole model in one file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = ModelWriter::default();
        self.write_summary(&mut file);
        self.documents.iter().for_each(|documents| self.write_documents(documents, &mut file));
        file.finish(FORMAT)
    }

    /// The first part: topics, group totals, and what ranking has learned.
    pub fn summary_bytes(&self) -> Vec<u8> {
        let mut file = ModelWriter::default();
        self.write_summary(&mut file);
        file.finish(FORMAT)
    }

    /// The second part.
    pub fn document_bytes(&self) -> Result<Vec<u8>> {
        let mut file = ModelWriter::default();
        self.write_documents(self.documents()?, &mut file);
        Ok(file.finish(FORMAT))
    }

    /// Opens a whole model, or the first part of one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let file = ModelReader::open(bytes, FORMAT)?;
        if !file.has("summary") {
            let message = "this is a model's second file, with only its documents; open the one without \".documents\"";
            return Err(Error::new(ErrorCode::InvalidModel, message));
        }
        let summary: Summary = file.json("summary")?;
        let topics = summary.topics.len();
        let is_sound = summary.topics.iter().enumerate().all(|(id, topic)| topic.id == id && topic.share.is_finite());
        ensure(
            (1..=MOST_TOPICS).contains(&topics) && is_sound && (1..=2).contains(&summary.collections.len()),
            "summary",
        )?;

        let periods: Vec<super::report::Period> = file.json("periods")?;
        ensure(periods.iter().all(|period| period.group < summary.groups.len()), "periods")?;
        let totals = GroupTotals {
            shares: read_rows::<f32>(&file, "periods.shares", periods.len(), topics)?,
            counts: read_rows::<f32>(&file, "periods.counts", periods.len(), topics)?,
            periods,
        };
        let stems = distinct(&file.json::<Vec<String>>("words")?, "words")?;
        let [left, right] =
            Side::BOTH.map(|side| read_rows::<f16>(&file, &format!("words.{}", side.name()), stems.len(), topics));
        let weights: Vec<f32> = file.vector("words.weights")?;
        ensure(
            weights.len() == stems.len() && weights.iter().all(|weight| (0.0..=1.0).contains(weight)),
            "words.weights",
        )?;
        let ranking: Ranking = file.json("ranking")?;
        ensure(ranking.blends.iter().all(Blend::is_sound), "ranking")?;
        let mut model = Self {
            summary,
            totals: Arc::new(totals),
            lexicon: Arc::new(Lexicon::new(file.json::<Analyzer>("stop_words")?, stems, weights, [left?, right?])),
            matcher: Matcher::new(ranking),
            documents: None,
        };
        if file.has("documents") {
            model.read_documents(&file)?;
        }
        Ok(model)
    }

    /// Adds the second part, from its own file or from a whole model.
    pub fn load_documents(&mut self, bytes: &[u8]) -> Result<()> {
        self.read_documents(&ModelReader::open(bytes, FORMAT)?)
    }

    fn write_summary(&self, file: &mut ModelWriter) {
        file.json("summary", &self.summary);
        file.json("ranking", &self.matcher.ranking);
        file.json("periods", &self.totals.periods);
        write_rows(file, "periods.shares", &self.totals.shares, |share| share);
        write_rows(file, "periods.counts", &self.totals.counts, |count| count);
        file.json("stop_words", &self.lexicon.analyzer);
        file.json("words", &self.lexicon.stems.words().collect::<Vec<_>>());
        file.vector("words.weights", &self.lexicon.weights);
        for side in Side::BOTH {
            write_rows(file, &format!("words.{}", side.name()), &self.lexicon.counts[side], f16::from_f32);
        }
    }

    fn write_documents(&self, Documents { corpus, shares }: &Documents, file: &mut ModelWriter) {
        let Terms { stems, spellings, idf, .. } = &corpus.terms;
        let stems = stems.words().map(str::to_owned).collect();
        file.json("terms", &StoredTerms { fingerprint: self.summary.fingerprint, stems, spellings: spellings.clone() });
        file.vector("terms.idf", idf);
        file.json("documents", &corpus.collections.iter().map(Collection::to_source).collect::<Vec<_>>());
        write_rows(file, "documents.topics", shares, f16::from_f32);
        for (collection, side) in corpus.collections.iter().zip(Side::BOTH) {
            write_rows(file, &format!("{}.terms", side.name()), &collection.counts, f16::from_f32);
            write_rows(file, &format!("{}.title_terms", side.name()), &collection.title_counts, f16::from_f32);
        }
    }

    fn read_documents(&mut self, file: &ModelReader) -> Result<()> {
        let StoredTerms { fingerprint, stems, spellings } = file.json("terms")?;
        if fingerprint != self.summary.fingerprint {
            let message = "these documents belong to another model; publish both of a model's files together";
            return Err(Error::new(ErrorCode::InvalidModel, message));
        }
        let analyzer = self.lexicon.analyzer.clone();
        let terms = Terms { analyzer, stems: distinct(&stems, "terms")?, spellings, idf: file.vector("terms.idf")? };
        let is_sane = |idf: &f32| (1.0..100.0).contains(idf);
        ensure(
            terms.spellings.len() == terms.len() && terms.idf.len() == terms.len() && terms.idf.iter().all(is_sane),
            "terms",
        )?;

        let sources: Vec<Source> = file.json("documents")?;
        ensure(sources.len() == self.summary.collections.len(), "documents")?;
        let collection = |(source, side): (Source, Side)| {
            let count = source.documents.len();
            distinct(source.documents.iter().map(|document| &document.id), "documents")?;
            ensure(count > 0 && source.rows.len() == count, "documents")?;
            let read = |part| read_rows::<f16>(file, &format!("{}.{part}", side.name()), count, terms.len());
            Ok(Collection::new(source, read("terms")?, read("title_terms")?, &terms))
        };
        let collections = sources.into_iter().zip(Side::BOTH).map(collection).collect::<Result<_>>()?;
        let corpus = Corpus { collections, terms };
        let shares = read_rows::<f16>(file, "documents.topics", corpus.document_count(), self.summary.topics.len())?;

        let pairs = &self.matcher.ranking.pairs;
        let [lefts, rights] = Side::BOTH.map(|side| corpus.side(side).len() as u32);
        ensure(
            pairs.known.iter().chain(&pairs.rejected).all(|&(left, right)| left < lefts && right < rights),
            "ranking",
        )?;
        self.documents = Some(Arc::new(Documents { corpus, shares }));
        self.matcher = Matcher::new(self.matcher.ranking.clone());
        Ok(())
    }
}

fn distinct<'a>(
    words: impl IntoIterator<Item = &'a String, IntoIter: ExactSizeIterator>,
    part: &str,
) -> Result<Vocabulary> {
    let words = words.into_iter();
    let count = words.len();
    let vocabulary: Vocabulary = words.collect();
    ensure(vocabulary.len() == count, part).map(|()| vocabulary)
}

/// Columns take two bytes wherever they fit.
fn is_narrow(width: usize) -> bool {
    width <= 1 << 16
}

fn write_rows<T: crate::model_file::Element>(
    file: &mut ModelWriter,
    name: &str,
    rows: &SparseRows,
    store: fn(f32) -> T,
) {
    let lengths: Vec<u32> = (0..rows.row_count()).map(|row| rows.columns(row).len() as u32).collect();
    let (columns, values): (Vec<u32>, Vec<T>) = rows.entries().map(|(_, column, value)| (column, store(value))).unzip();
    file.vector(&format!("{name}.lengths"), &lengths);
    file.vector(&format!("{name}.values"), &values);
    if is_narrow(rows.width()) {
        file.vector(&format!("{name}.columns"), &columns.iter().map(|&column| column as u16).collect::<Vec<_>>());
    } else {
        file.vector(&format!("{name}.columns"), &columns);
    }
}

fn read_rows<T: crate::model_file::Element + Into<f32>>(
    file: &ModelReader,
    name: &str,
    count: usize,
    width: usize,
) -> Result<SparseRows> {
    let lengths: Vec<u32> = file.vector(&format!("{name}.lengths"))?;
    let values: Vec<T> = file.vector(&format!("{name}.values"))?;
    let columns: Vec<u32> = match is_narrow(width) {
        true => file.vector::<u16>(&format!("{name}.columns"))?.into_iter().map(u32::from).collect(),
        false => file.vector(&format!("{name}.columns"))?,
    };
    let total: u64 = lengths.iter().copied().map(u64::from).sum();
    ensure(lengths.len() == count && total == values.len() as u64 && columns.len() == values.len(), name)?;
    let mut entries = columns.into_iter().zip(values.into_iter().map(Into::into));
    let mut rows = SparseRows::new(width);
    for (row, length) in lengths.into_iter().enumerate() {
        rows.push(entries.by_ref().take(length as usize));
        let is_ordered = rows.columns(row).is_sorted_by(|a, b| a < b)
            && rows.columns(row).last().is_none_or(|&last| (last as usize) < width);
        ensure(is_ordered && rows.values(row).iter().all(|&value| value > 0.0 && value < LARGEST_VALUE), name)?;
    }
    Ok(rows)
}

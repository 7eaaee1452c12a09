//! Why two rows were linked or not: their cells aligned and marked, and what counted for and against.

use serde::{Deserialize, Serialize};

use super::linkage::{Linkage, RowPair, check_rows};
use crate::Result;
use crate::links::ColumnPair;
use crate::links::evidence::cells::{Agreement, CellComparer, MATCHED};
use crate::links::evidence::graph::Graph;
use crate::links::prepare::tokens::Splitter;
use crate::links::scoring::habits::LevelCounts;
use crate::table::Table;
use crate::text::is_unspaced;

/// How a piece of a cell fares in the other row's cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Mark {
    /// The other cell has it too.
    Same,
    /// The other cell has a typo or an abbreviation of it.
    Similar,
    /// The other cell lacks it.
    Different,
}

/// A piece of a cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct MarkedText {
    /// In the cell's own spelling.
    pub text: String,
    /// How it fares in the other row's cell.
    pub mark: Mark,
}

/// How two rows compare in one pair of columns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct FieldExplanation {
    /// The columns.
    pub columns: ColumnPair,
    /// The left row's text, piece by piece.
    pub left: Vec<MarkedText>,
    /// The right row's text, piece by piece.
    pub right: Vec<MarkedText>,
    /// How far the two agree.
    pub agreement: Agreement,
    /// How much more often this job's links agree so than its near misses do, in bits. Below 0 counts against.
    pub weight: f32,
}

/// Something else that counts for or against a link.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct LinkReason {
    /// A sentence.
    pub text: String,
    /// For the link, or against it.
    pub supports: bool,
}

/// Why two rows were linked, or were not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct LinkExplanation {
    /// The left row, counted from 1.
    pub left_row: u32,
    /// The right row, counted from 1.
    pub right_row: u32,
    /// Zero if the search did not propose the pair.
    pub probability: f32,
    /// Whether the rows are linked or, within one table, in one cluster.
    pub accepted: bool,
    /// The user's answer on this pair, if there is one.
    pub answer: Option<bool>,
    /// The compared columns, the most telling first.
    pub fields: Vec<FieldExplanation>,
    /// Conflicting numbers, rare words, rivals and answers.
    pub reasons: Vec<LinkReason>,
}

impl LinkExplanation {
    /// The fields, with their weights in bits, and the reasons that count for the link, or those against it.
    pub fn in_words(&self, supports: bool) -> String {
        let fields = self.fields.iter().filter(|field| field.weight.abs() >= 0.05 && (field.weight > 0.0) == supports);
        let fields =
            fields.map(|field| format!("{}: {} ({:+.1}).", field.columns, field.agreement.in_words(), field.weight));
        let reasons =
            self.reasons.iter().filter(|reason| reason.supports == supports).map(|reason| reason.text.clone());
        fields.chain(reasons).collect::<Vec<_>>().join(" ")
    }
}

/// What explaining needs, gathered once for any number of pairs.
pub struct Explainer<'a> {
    linkage: &'a Linkage,
    counts: &'a LevelCounts,
    places: &'a [Vec<usize>; 2],
    /// The scored pairs of each row. Right rows are numbered after left ones.
    graph: Graph,
    right_start: u32,
}

impl Linkage {
    /// Prepares to explain pairs of rows, under the present decisions.
    pub fn explainer(&self) -> Explainer<'_> {
        let (counts, places) = self.for_explaining.get_or_init(|| {
            let mut is_link = vec![false; self.job.evidence.pairs.len()];
            self.scores.kept.iter().zip(&self.scores.logits).for_each(|(&pair, &logit)| is_link[pair] = logit > 0.0);
            let weights = is_link.iter().map(|&is_link| [is_link, !is_link].map(f32::from));
            (LevelCounts::new(&self.job, weights.enumerate()), [0, 1].map(|side| self.job.corpus.side(side).places()))
        });
        let right_start = if self.is_single() { 0 } else { self.tables[0].row_count() as u32 };
        let ends: Vec<[u32; 2]> = self.pairs.iter().map(|pair| [pair.rows[0], right_start + pair.rows[1]]).collect();
        Explainer {
            linkage: self,
            counts,
            places,
            graph: Graph::new(self.tables.iter().map(Table::row_count).sum(), &ends),
            right_start,
        }
    }
}

impl Explainer<'_> {
    /// Explains any two rows, counted from 1.
    pub fn explain(&self, rows: [u32; 2]) -> Result<LinkExplanation> {
        let Self { linkage, counts, .. } = self;
        let (job, rows) = (&linkage.job, check_rows(&linkage.tables, rows)?);
        let places = [0, 1].map(|side| self.places[side][rows[side] as usize]);
        let texts = [0, 1].map(|side| linkage.compared_cells(side, rows[side]));
        let mut comparer = CellComparer::new(&job.corpus, Some(&job.records.rarity));
        let (mut fields, mut reasons) = (Vec::new(), Vec::new());
        for (index, (field, columns)) in job.fields.iter().zip(job.columns()).enumerate() {
            let cells = comparer.compare(field, places);
            let scored = |side: usize| {
                comparer.tokens[side].iter().copied().zip(comparer.alignment.scores[side].iter().copied())
            };
            let [left, right] = [0, 1].map(|side| {
                let (text, other) = (&texts[side][index], &texts[1 - side][index]);
                match cells.level {
                    Agreement::Blank | Agreement::Equal => vec![MarkedText { text: text.clone(), mark: Mark::Same }],
                    Agreement::Close | Agreement::Similar if cells.gap > 0.0 => {
                        vec![MarkedText { text: text.clone(), mark: Mark::Similar }]
                    }
                    _ => self.marked(text, other, &scored(side).collect::<Vec<_>>()),
                }
            });
            let lexicon = &job.corpus.lexicon;
            if cells.codes_conflict && field.agree_rate > 0.6 {
                let stray = |side: usize| {
                    scored(side).find(|&(token, score)| score < MATCHED && lexicon.kind(token).identifies())
                };
                let [a, b] = [0, 1].map(|side| stray(side).map_or("", |stray| lexicon.word(stray.0)));
                reasons
                    .push(reason(false, format!("The numbers in {} differ: {a} and {b}.", columns.left.join(" + "))));
            }
            let weight = counts.weigh(index, cells.level, 0.0).0 / std::f32::consts::LN_2;
            fields.push(FieldExplanation { columns, left, right, agreement: cells.level, weight });
        }

        let records = linkage.records_of(rows);
        let exact = self.pairs_of(0, rows[0]).find(|pair| pair.rows == linkage.ordered(rows));
        let pair = exact.or_else(|| {
            linkage.pairs.iter().find(|pair| records.is_some() && linkage.records_of(pair.rows) == records)
        });
        let probability = pair.map_or(0.0, |pair| pair.probability);
        let answer = linkage.answers.get(&linkage.ordered(rows)).copied();
        reasons.extend(answer.map(|same| {
            reason(same, format!("You said that these are {}.", if same { "the same" } else { "different" }))
        }));
        reasons.extend(records.and_then(|records| self.rare_words(records)));
        reasons.extend(self.rivals(rows, probability));
        let accepted = match &linkage.clusters[..] {
            [] => exact.is_some_and(|pair| pair.is_linked),
            clusters => clusters[rows[0] as usize] == clusters[rows[1] as usize],
        };
        Ok(LinkExplanation {
            left_row: rows[0] + 1,
            right_row: rows[1] + 1,
            probability,
            accepted,
            answer,
            fields,
            reasons,
        })
    }

    fn pairs_of(&self, side: usize, row: u32) -> impl Iterator<Item = &RowPair> {
        self.graph.pairs_of(side as u32 * self.right_start + row).map(|pair| &self.linkage.pairs[pair])
    }

    /// Cuts a cell into words, in its own spelling, and marks each by the scores of its tokens.
    fn marked(&self, text: &str, other: &str, scores: &[(u32, f32)]) -> Vec<MarkedText> {
        let mut splitter = Splitter::default();
        let mut marked: Vec<MarkedText> = Vec::new();
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let ends = |letter: char| is_unspaced(letter) || letter.is_whitespace() != first.is_whitespace();
            let (piece, after) = rest.split_at(rest.find(ends).unwrap_or(rest.len()).max(first.len_utf8()));
            rest = after;
            let mut lowest = 1.0f32;
            if is_unspaced(first) {
                lowest = f32::from(other.contains(first));
            } else {
                splitter.split(piece, None, &mut |word| {
                    let token = self.linkage.job.corpus.lexicon.id(word);
                    let score = scores.iter().find(|scored| Some(scored.0) == token).map(|scored| scored.1);
                    // Dates, and the end of a long cell, are not split into words when compared.
                    lowest = lowest.min(score.unwrap_or_else(|| f32::from(other.contains(piece))));
                });
            }
            let mark = match lowest {
                0.95.. => Mark::Same,
                MATCHED.. => Mark::Similar,
                _ => Mark::Different,
            };
            match marked.last_mut().filter(|last| last.mark == mark) {
                Some(last) => last.text.push_str(piece),
                None => marked.push(MarkedText { text: piece.to_owned(), mark }),
            }
        }
        marked
    }

    fn rare_words(&self, [a, b]: [u32; 2]) -> Option<LinkReason> {
        let records = &self.linkage.job.records;
        let rare = records
            .tokens(a)
            .iter()
            .filter(|&&token| records.frequency(token) <= 2 && records.tokens(b).contains(&token));
        let words: Vec<String> =
            rare.take(3).map(|&token| format!("\"{}\"", self.linkage.job.corpus.lexicon.word(token))).collect();
        (!words.is_empty()).then(|| reason(true, format!("No other row has {}.", words.join(" or "))))
    }

    /// Names each row's strongest other partner, if that is at least as likely.
    fn rivals(&self, rows: [u32; 2], probability: f32) -> Vec<LinkReason> {
        if self.linkage.is_single() {
            return Vec::new();
        }
        let strongest = [0, 1].map(|side| {
            let others = self.pairs_of(side, rows[side]).filter(|pair| pair.rows != rows);
            others.max_by(|a, b| a.probability.total_cmp(&b.probability)).filter(|rival| rival.probability > 0.1)
        });
        if strongest.iter().all(Option::is_none) && probability > 0.1 {
            return vec![reason(true, "Neither row has another likely partner.".into())];
        }
        let describe = |side: usize| {
            let rival = strongest[side].filter(|rival| rival.probability >= probability)?;
            let (own, other) = (["left", "right"][side], ["right", "left"][side]);
            let (row, percent) = (rival.rows[1 - side] + 1, rival.probability * 100.0);
            Some(reason(false, format!("The {own} row fits {other} row {row} at least as well ({percent:.0}%).")))
        };
        (0..2).filter_map(describe).collect()
    }
}

fn reason(supports: bool, text: String) -> LinkReason {
    LinkReason { text, supports }
}

//! Gives each topic of a fit its terms, its title and its id.

use ndarray::Axis;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::math::top_k;
use crate::text::is_unspaced;
use crate::topics::corpus::{BREAK, Corpus, Sequences, Side};
use crate::topics::fit::Fit;

const TERMS: usize = 10;
/// A word must have been given to the topic about once to be one of its terms.
const LEAST_COUNT: f32 = 0.4;
/// Terms are ranked by count / total count ^ this, which favours those that other topics lack (Sievert and Shirley).
const EXCLUSIVITY: f32 = 0.35;
/// Two terms make a phrase if the rarer one has the other beside it this often.
const PHRASE_SHARE: f32 = 0.3;

/// A subject, in the words of both sides.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Topic {
    /// Its place among the topics, from 0.
    pub id: usize,
    /// Made of its leading words, until it is renamed.
    pub title: String,
    /// Its share of all words.
    pub share: f32,
    /// Its most telling words on each side. A side that does not write about it has none.
    pub left_terms: Vec<String>,
    /// The same on the right.
    pub right_terms: Vec<String>,
    /// Common phrasing rather than a subject. Charts do not pick it.
    pub is_general: bool,
}

/// The fit without its wordless topics, largest first, and those topics. `terms` is the term that each word is.
pub(in crate::topics) fn describe_topics(
    corpus: &Corpus,
    sequences: &Sequences,
    terms: &[u32],
    fit: &Fit,
) -> (Fit, Vec<Topic>) {
    let spelling = |term: u32| corpus.terms.spellings[term as usize].as_str();
    let is_readable: Vec<bool> = terms.iter().map(|&term| spelling(term).contains(char::is_alphabetic)).collect();
    let pooled = &fit.word_topics[Side::Left] + &fit.word_topics[Side::Right];
    let [left, right, both] = [&fit.word_topics[Side::Left], &fit.word_topics[Side::Right], &pooled].map(|counts| {
        let mut merits = vec![Vec::new(); counts.ncols()];
        for ((counts, &term), _) in counts.rows().into_iter().zip(terms).zip(&is_readable).filter(|word| *word.1) {
            let discount = libm::powf(counts.sum(), -EXCLUSIVITY);
            let given = merits.iter_mut().zip(counts).filter(|(_, count)| **count >= LEAST_COUNT);
            given.for_each(|(merits, count)| merits.push((term, count * discount)));
        }
        let best = |merits| top_k(merits, TERMS).into_iter().map(|(term, _)| term).collect::<Vec<u32>>();
        merits.into_iter().map(best).collect::<Vec<_>>()
    });
    let sizes = pooled.sum_axis(Axis(0));
    let worded = (0..).zip(sizes.iter().copied()).filter(|&(topic, _)| !both[topic as usize].is_empty());
    let order = top_k(worded, usize::MAX);
    let phrases = phrases(sequences, fit, &both);

    let spelled = |terms: &[u32]| terms.iter().map(|&term| spelling(term).to_owned()).collect();
    let total = sizes.sum();
    let describe = |(id, &(topic, size)): (usize, &(u32, f32))| Topic {
        id,
        title: title(&both[topic as usize], phrases[topic as usize], spelling),
        share: size / total,
        left_terms: spelled(&left[topic as usize]),
        right_terms: spelled(&right[topic as usize]),
        is_general: false,
    };
    let topics = order.iter().enumerate().map(describe).collect();
    (fit.select(&order.iter().map(|&(topic, _)| topic as usize).collect::<Vec<_>>()), topics)
}

/// For each topic, two of its leading terms that its documents write next to each other.
fn phrases(sequences: &Sequences, fit: &Fit, terms: &[Vec<u32>]) -> Vec<Option<[u32; 2]>> {
    const LEADING: usize = 6;
    // Uses of each term alone (its partner is BREAK), and of each pair.
    let mut uses = vec![FxHashMap::<[u32; 2], u32>::default(); terms.len()];
    for (sequence, counts) in sequences.0.iter().zip(fit.document_topics.rows()) {
        for (topic, _) in top_k((0..).zip(counts.iter().copied()), 2) {
            let leading = &terms[topic as usize][..LEADING.min(terms[topic as usize].len())];
            for pair in sequence.windows(2).filter(|pair| leading.contains(&pair[0])) {
                *uses[topic as usize].entry([pair[0], BREAK]).or_default() += 1;
                if pair[0] != pair[1] && leading.contains(&pair[1]) {
                    *uses[topic as usize].entry([pair[0], pair[1]]).or_default() += 1;
                }
            }
        }
    }
    let best = |uses: &FxHashMap<[u32; 2], u32>| {
        let alone = |term: u32| uses.get(&[term, BREAK]).copied().unwrap_or(0);
        let is_phrase = |&(&[a, b], &count): &(&[u32; 2], &u32)| {
            b != BREAK && count >= 2 && count as f32 >= PHRASE_SHARE * alone(a).min(alone(b)) as f32
        };
        uses.iter().filter(is_phrase).map(|(&pair, &count)| (count, pair)).max().map(|(_, pair)| pair)
    };
    uses.iter().map(best).collect()
}

/// "Virtual machine, host", or without a phrase "Image, pixel, colour".
fn title<'a>(terms: &[u32], phrase: Option<[u32; 2]>, spelling: impl Fn(u32) -> &'a str) -> String {
    let written = phrase.map(|pair| match pair.map(&spelling) {
        // Neighbouring pairs of characters overlap.
        [first, second] if first.starts_with(is_unspaced) && second.starts_with(is_unspaced) => {
            first.chars().chain(second.chars().skip(1)).collect()
        }
        words => words.join(" "),
    });
    let singles = terms
        .iter()
        .filter(|term| !phrase.is_some_and(|pair| pair.contains(term)))
        .map(|&term| spelling(term).to_owned());
    let title =
        written.into_iter().chain(singles).take(if phrase.is_some() { 2 } else { 3 }).collect::<Vec<_>>().join(", ");
    let mut letters = title.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

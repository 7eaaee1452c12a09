//! Venues: equal names first, then twin two-layer LSTMs over the two names' words and over the words that they share.
//!
//! Unlike the original, words are hashed so that none is unknown, each also says how well the other name matches it,
//! an abbreviation counts as shared, and the layers after the LSTMs have an activation.

use ndarray::Array2;
use rustc_hash::FxHashMap;

use super::stage::{Stage, nearest_both_ways, picks, stack};
use super::titles::is_one_edit;
use super::{Bibliography, NodePair, NodeType};
use crate::links::order::{falling, sort_by_number};
use crate::nn::{Lstm, Ops, Sequences};
use crate::table::Table;
use crate::text::{SparseRows, Vocabulary, fold, words};

const MOST_WORDS: usize = 14;
const KEYWORDS: usize = 8;
const BUCKETS: usize = 1024;
const EMBEDDING: usize = 8;
const TRAITS: usize = 6;
const STATE: usize = 16;
const SCALARS: usize = 13;
const CANDIDATES: usize = 8;

const FUNCTION_WORDS: [&str; 16] =
    ["the", "of", "and", "on", "for", "in", "at", "to", "de", "la", "et", "des", "der", "und", "fur", "di"];
/// What is put around a venue's name for one of its editions.
const EDITION_WORDS: [&str; 19] = [
    "proceedings",
    "proc",
    "annual",
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
    "twentieth",
    "twenty",
    "thirtieth",
    "thirty",
];

#[derive(Clone)]
struct Word {
    text: String,
    /// From 0 for a word of every name to 1 for a word of one.
    rarity: f32,
    is_edition: bool,
}

/// The venue stage of two graphs.
pub struct Venues<'a> {
    graphs: &'a [Bibliography; 2],
    /// Each name's words, less the function words.
    names: [Vec<Vec<Word>>; 2],
}

pub struct VenueExample {
    /// For each name, each word's bucket and traits.
    words: [Vec<(u32, [f32; TRAITS])>; 2],
    /// For each name, the shared words in its order, each as its rank in the other.
    keywords: [Vec<u32>; 2],
    scalars: [f32; SCALARS],
}

fn is_edition(word: &str) -> bool {
    let number = word.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let is_count = !number.is_empty()
        && number.bytes().all(|byte| byte.is_ascii_digit())
        && ["", "st", "nd", "rd", "th"].contains(&&word[number.len()..]);
    is_count || word.ends_with("teenth") || EDITION_WORDS.contains(&word)
}

/// 1 for the same word, less for an abbreviation ("inf", "natl") or a slip, else 0.
fn likeness(a: &str, b: &str) -> f32 {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let mut letters = long.chars();
    match () {
        () if a == b => 1.0,
        () if short.chars().next() != long.chars().next()
            || short.starts_with(|first: char| first.is_ascii_digit()) =>
        {
            0.0
        }
        () if long.starts_with(short) => {
            if short.len() > 1 {
                0.8
            } else {
                0.5
            }
        }
        () if short.len() > 4 && is_one_edit(a, b) => 0.7,
        () if (3..=5).contains(&short.len()) && short.chars().all(|letter| letters.any(|other| other == letter)) => 0.5,
        () => 0.0,
    }
}

impl<'a> Venues<'a> {
    /// Splits the names into words, and weighs those.
    pub fn new(graphs: &'a [Bibliography; 2]) -> Self {
        let split = |name: &str| -> Vec<String> {
            let folded = fold(&html_escape::decode_html_entities(name));
            words(&folded)
                .map(|word| folded[word].to_owned())
                .filter(|word| !FUNCTION_WORDS.contains(&word.as_str()))
                .collect()
        };
        let texts = graphs
            .each_ref()
            .map(|graph| graph.nodes(NodeType::Venue).iter().map(|venue| split(&venue.name)).collect::<Vec<_>>());
        let mut uses = FxHashMap::<&str, f32>::default();
        texts.iter().flatten().flatten().for_each(|word| *uses.entry(word).or_default() += 1.0);
        let total = (texts[0].len() + texts[1].len()) as f32 + 2.0;
        let word = |text: &String| Word {
            rarity: (1.0 - uses[text.as_str()].ln() / total.ln()).max(0.0),
            is_edition: is_edition(text),
            text: text.clone(),
        };
        Self {
            graphs,
            names: texts.each_ref().map(|names| names.iter().map(|name| name.iter().map(word).collect()).collect()),
        }
    }

    /// Whether each name has a word that the other lacks. Editions of one venue do not, and may all link to it.
    pub(super) fn conflict(&self, pair: NodePair) -> bool {
        let names = [0, 1]
            .map(|side| &self.names[side][pair[side] as usize])
            .map(|name| &name[..name.len().min(2 * MOST_WORDS)]);
        (0..2).all(|side| {
            names[side]
                .iter()
                .zip(align(names[side], names[1 - side]))
                .any(|(word, partner)| partner.is_none() && !word.is_edition)
        })
    }

    /// The pairs whose names are the same but for case, punctuation and function words. They need no network.
    pub fn equal_names(&self) -> Vec<NodePair> {
        let key = |name: &[Word]| name.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ");
        let mut rights = FxHashMap::<String, Vec<u32>>::default();
        (0..)
            .zip(&self.names[1])
            .filter(|(_, name)| !name.is_empty())
            .for_each(|(right, name)| rights.entry(key(name)).or_default().push(right));
        let partners = |(left, name): (u32, &Vec<Word>)| {
            rights.get(&key(name)).into_iter().flatten().take(CANDIDATES).map(move |&right| [left, right])
        };
        (0..).zip(&self.names[0]).flat_map(partners).collect()
    }
}

/// The initials of a name's words, its edition aside.
fn acronym(name: &[Word]) -> String {
    name.iter().filter(|word| !word.is_edition).filter_map(|word| word.text.chars().next()).collect()
}

/// Pairs each word of `own` with its likest free word of `other`, the likest first.
fn align(own: &[Word], other: &[Word]) -> Vec<Option<(usize, f32)>> {
    let all = own.iter().enumerate().flat_map(|(a, word)| {
        other.iter().enumerate().map(move |(b, partner)| (a, b, likeness(&word.text, &partner.text)))
    });
    let mut options: Vec<_> = all.filter(|option| option.2 > 0.0).collect();
    sort_by_number(&mut options, |option| falling(option.2));
    let (mut aligned, mut taken) = (vec![None; own.len()], vec![false; other.len()]);
    for (a, b, likeness) in options {
        if aligned[a].is_none() && !std::mem::replace(&mut taken[b], true) {
            aligned[a] = Some((b, likeness));
        }
    }
    aligned
}

impl Stage for Venues<'_> {
    const TYPE: NodeType = NodeType::Venue;
    const WIDTH: usize = 2 * 2 * STATE + SCALARS;
    type Example = VenueExample;

    /// Names that share the beginnings of their words, or of which one is the other's acronym.
    fn candidates(&self) -> Vec<NodePair> {
        let mut stems = Vocabulary::default();
        let entries = self.names.each_ref().map(|names| {
            let of_name = |(venue, name): (u32, &Vec<Word>)| {
                let parts = name
                    .iter()
                    .filter(|word| !word.is_edition)
                    .map(|word| (word.text.chars().take(4).collect(), word.rarity + 0.05));
                parts
                    .chain([(acronym(name), 0.5)])
                    .map(|(stem, weight): (String, f32)| (venue, stems.intern(&stem), weight))
                    .collect::<Vec<_>>()
            };
            (0..).zip(names).flat_map(of_name).collect::<Vec<_>>()
        });
        let vectors = [0, 1].map(|side| {
            let mut vectors =
                SparseRows::from_entries(self.names[side].len(), stems.len(), entries[side].iter().copied());
            vectors.normalise_rows();
            vectors
        });
        nearest_both_ways(&vectors, CANDIDATES).filter(|&(_, cosine)| cosine > 0.25).map(|(pair, _)| pair).collect()
    }

    fn tables(&self) -> [Table; 2] {
        self.graphs
            .each_ref()
            .map(|graph| Table::from_rows(["name"], graph.nodes(NodeType::Venue).iter().map(|venue| [&venue.name])))
    }

    fn example(&self, pair: NodePair) -> VenueExample {
        let mut names = [0, 1]
            .map(|side| self.names[side][pair[side] as usize].as_slice())
            .map(|name| &name[..name.len().min(2 * MOST_WORDS)]);
        // The shorter name comes first, so that it does not matter which graph is left.
        let key = |name: &[Word]| (name.len(), name.iter().map(|word| word.text.as_str()).collect::<String>());
        if key(names[0]) > key(names[1]) {
            names.reverse();
        }
        let aligned = [align(names[0], names[1]), align(names[1], names[0])];
        let acronyms = names.map(acronym);
        let is_acronym = |side: usize, word: &Word| word.text.len() > 2 && acronyms[1 - side].contains(&word.text);

        let words = [0, 1].map(|side| {
            let describe = |(word, aligned): (&Word, &Option<(usize, f32)>)| {
                let likeness = aligned.map_or(0.0, |aligned| aligned.1);
                let bucket =
                    word.text.bytes().take(6).fold(7u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()))
                        % BUCKETS as u32;
                let missing = f32::from(aligned.is_none() && !word.is_edition);
                (
                    bucket,
                    [
                        likeness,
                        missing,
                        missing * word.rarity,
                        word.rarity,
                        f32::from(word.is_edition),
                        f32::from(is_acronym(side, word)),
                    ],
                )
            };
            names[side].iter().zip(&aligned[side]).map(describe).take(MOST_WORDS).collect()
        });
        let keywords = aligned.each_ref().map(|aligned| {
            let places: Vec<usize> = aligned.iter().flatten().map(|aligned| aligned.0).take(KEYWORDS).collect();
            places.iter().map(|place| places.iter().filter(|other| *other < place).count() as u32).collect::<Vec<_>>()
        });
        // The rarity of the unshared words before the first shared one, among them, and after the last.
        let strays = |side: usize| {
            let (first, last) =
                (aligned[side].iter().position(Option::is_some), aligned[side].iter().rposition(Option::is_some));
            let mut strays = [0.0; 3];
            for (at, word) in
                names[side].iter().enumerate().filter(|&(at, word)| aligned[side][at].is_none() && !word.is_edition)
            {
                strays[usize::from(first.is_some_and(|first| at > first))
                    + usize::from(last.is_some_and(|last| at > last))] += word.rarity + 0.2;
            }
            strays.map(f32::ln_1p)
        };
        let shared = aligned[0].iter().flatten().count() as f32;
        let summary = [
            shared / ((names[0].len() + names[1].len()) as f32 - shared).max(1.0),
            (keywords[0].windows(2).filter(|pair| pair[0] > pair[1]).count() as f32).ln_1p(),
            names[0]
                .iter()
                .zip(&aligned[0])
                .map(|(word, aligned)| aligned.map_or(0.0, |aligned| aligned.1 * word.rarity))
                .sum::<f32>()
                .ln_1p(),
            aligned[0].iter().flatten().filter(|aligned| aligned.1 < 1.0).count() as f32 / shared.max(1.0),
            (names[0].len() as f32).ln_1p(),
            f32::from(names[0].iter().any(|word| is_acronym(0, word))),
            f32::from(names[1].iter().any(|word| word.is_edition)),
        ];
        let scalars = [&strays(0)[..], &strays(1), &summary].concat().try_into().expect("every scalar is given");
        VenueExample { words, keywords, scalars }
    }

    fn encode<O: Ops>(ops: &O, examples: &[&VenueExample]) -> O::Value {
        // Both names of every pair are one batch, the first names on top.
        let both = || (0..2).flat_map(|side| examples.iter().map(move |example| (*example, side)));
        let embed = |name: &str, size: usize, spread: f32, ids: Vec<Option<u32>>| {
            let mut picks = SparseRows::new(size);
            ids.into_iter().for_each(|id| picks.push(id.map(|id| (id, 1.0))));
            ops.sparse_matmul(&picks, &ops.weight(name, (size, EMBEDDING), spread))
        };
        let word_step = |step: usize| {
            let word = |(example, side): (&VenueExample, usize)| example.words[side].get(step).copied();
            let traits: Array2<f32> =
                both().map(|name| word(name).map_or([0.0; TRAITS], |word| word.1)).collect::<Vec<_>>().into();
            ops.concat(&[
                embed("venue.words", BUCKETS, 0.01, both().map(|name| Some(word(name)?.0)).collect()),
                ops.input(traits),
            ])
        };
        let keyword_step = |step: usize| {
            embed(
                "venue.ranks",
                KEYWORDS,
                0.5,
                both().map(|(example, side)| example.keywords[side].get(step).copied()).collect(),
            )
        };
        let branches = [
            two_layers(
                ops,
                "venue.words",
                EMBEDDING + TRAITS,
                both().map(|(example, side)| example.words[side].len()).collect(),
                &word_step,
            ),
            two_layers(
                ops,
                "venue.keywords",
                EMBEDDING,
                both().map(|(example, side)| example.keywords[side].len()).collect(),
                &keyword_step,
            ),
        ];
        let half = |side: usize| picks(2 * examples.len(), side * examples.len()..(side + 1) * examples.len());
        let mut parts: Vec<_> =
            branches.iter().flat_map(|states| [0, 1].map(|side| ops.sparse_matmul(&half(side), states))).collect();
        parts.push(ops.input(stack(examples.iter().map(|example| &example.scalars))));
        ops.concat(&parts)
    }
}

/// The upper layer's state after each sequence's last step.
fn two_layers<O: Ops>(
    ops: &O,
    name: &str,
    inputs: usize,
    lengths: Vec<usize>,
    input: &dyn Fn(usize) -> O::Value,
) -> O::Value {
    let (lower, upper) = (format!("{name}.lower"), format!("{name}.upper"));
    let lower = Lstm { name: &lower, inputs, width: STATE };
    let steps =
        (0..lengths.iter().copied().max().unwrap_or(0).max(1)).scan(lower.start(ops, lengths.len()), |state, step| {
            *state = lower.step(ops, &input(step), state);
            Some(state.hidden.clone())
        });
    Lstm { name: &upper, inputs: STATE, width: STATE }.read(ops, &Sequences { steps: steps.collect(), lengths }).hidden
}

//! A dictionary between the two sides' title words, learned from the titles of known matches.

use crate::math::top_k;
use crate::text::SparseRows;
use crate::topics::corpus::{Corpus, Side};

const TRANSLATIONS: usize = 4;

pub struct TitleDictionary {
    /// Each left title, in the words of the right.
    translated: SparseRows,
}

impl TitleDictionary {
    pub fn learn(corpus: &Corpus, known: &[(u32, u32)]) -> Self {
        let [left, right] = Side::BOTH.map(|side| corpus.side(side).titles());
        let width = left.width();
        let (mut uses, mut meetings) = ([vec![0.0; width], vec![0.0; width]], Vec::new());
        for &(a, b) in known {
            let titles = [left.columns(a as usize), right.columns(b as usize)];
            uses.iter_mut()
                .zip(titles)
                .for_each(|(uses, title)| title.iter().for_each(|&term| uses[term as usize] += 1.0f32));
            // A title of a hundred words is a text, and would only add noise and work.
            if titles[0].len() * titles[1].len() <= 400 {
                meetings.extend(titles[0].iter().flat_map(|&from| titles[1].iter().map(move |&to| (from, to, 1.0))));
            }
        }
        let meetings = SparseRows::from_entries(width, width, meetings);
        // Dice's coefficient, damped for words met once; names and numbers also stand for themselves.
        let translations = |from: u32| {
            let dice =
                |(to, both): (u32, f32)| (to, 2.0 * both / (uses[0][from as usize] + uses[1][to as usize] + 1.0));
            top_k(meetings.row(from as usize).map(dice), TRANSLATIONS).into_iter().chain([(from, 0.5)])
        };
        let mut translated = SparseRows::new(width);
        for title in 0..left.row_count() {
            let words = left
                .row(title)
                .flat_map(|(from, weight)| translations(from).map(move |(to, dice)| (to, weight * dice)));
            translated.push_unsorted(&mut words.collect::<Vec<_>>());
        }
        translated.normalise_rows();
        Self { translated }
    }

    /// The cosine of a left title, translated, with a right title.
    pub fn similarity(&self, corpus: &Corpus, left: u32, right: u32) -> f32 {
        corpus.side(Side::Right).titles().dot_row(right as usize, &self.translated, left as usize)
    }
}

//! Words that say nothing about what a document is about.

use rustc_hash::FxHashSet;

use super::Source;
use crate::text::{fold, words};

/// English is always dropped. One more of these is, for each collection that is written in it.
const LANGUAGES: [&str; 12] = ["da", "de", "es", "fi", "fr", "hu", "it", "nl", "no", "pt", "ru", "sv"];
/// In running text, a language's own stop words are a third or more of all words.
const LEAST_COVERAGE: f32 = 0.2;
const SAMPLED_DOCUMENTS: usize = 100;

/// The stems of the phrasing of patents, abstracts and manuals. Ranking may use them; topics leave them out.
const BOILERPLATE: &str = "abl accord accordingli addit allow also although among anoth apparatus approach aspect associ \
    avail base call caus certain common compris configur consist contain correspond could current describ determin differ \
    disclos disclosur eg either embodi enabl etc even exampl exemplari facilit first follow fourth further general get given \
    herein howev ie implement includ indic invent involv known least like made make mani manner may method might much \
    multipl must need new non obtain often one particular per perform plural portion possibl predetermin present provid \
    receiv refer relat respect result said second see select set sever similar specif specifi system take techniqu therebi \
    therefor therein thereof third three thus two typic upon us use usual util various via way well wherebi wherein whether \
    within without would";
/// Chinese function words. With no spaces to split on, they turn up inside pairs of characters.
const PARTICLES: &str = "的了是在和与及或这那该其将被把也就都而但等以于为中并";

pub(crate) fn is_boilerplate(stem: &str) -> bool {
    static STEMS: std::sync::LazyLock<FxHashSet<&str>> = std::sync::LazyLock::new(|| BOILERPLATE.split(' ').collect());
    STEMS.contains(stem) || stem == "一种" || (!stem.is_ascii() && stem.contains(|letter| PARTICLES.contains(letter)))
}

/// The folded stop words for these collections, the user's own among them, sorted.
pub(super) fn for_sources(sources: &[Source], extra: &[String]) -> Vec<String> {
    let lists = std::iter::once("en").chain(sources.iter().filter_map(language_of)).filter_map(stop_words::lookup);
    let mut all: Vec<_> = lists.flatten().flat_map(|word| folded_words(word)).collect();
    all.extend(extra.iter().flat_map(|word| folded_words(word)));
    all.sort_unstable();
    all.dedup();
    all
}

fn folded_words(text: &str) -> Vec<String> {
    words(text).map(|word| fold(&text[word])).collect()
}

fn language_of(source: &Source) -> Option<&'static str> {
    let sample = source.documents.iter().step_by(source.documents.len().div_ceil(SAMPLED_DOCUMENTS).max(1));
    let sample: Vec<String> = sample
        .flat_map(|document| [&document.title, &document.text])
        .flat_map(|text| words(text).take(60).map(|word| text[word].to_lowercase()))
        .collect();
    let coverage = |language: &str| {
        let list: FxHashSet<&str> = stop_words::lookup(language).unwrap_or_default().iter().copied().collect();
        sample.iter().filter(|word| list.contains(word.as_str())).count()
    };
    let least = coverage("en").max((sample.len() as f32 * LEAST_COVERAGE) as usize);
    LANGUAGES
        .iter()
        .map(|&language| (coverage(language), language))
        .max()
        .filter(|best| best.0 > least)
        .map(|best| best.1)
}

#[cfg(test)]
mod tests {
    use super::super::Document;
    use super::*;

    fn stop_words_of(text: &str) -> Vec<String> {
        let documents = vec![Document { text: text.into(), ..Default::default() }];
        for_sources(&[Source { documents, ..Default::default() }], &["Café".into()])
    }

    #[test]
    fn another_language_is_dropped_only_where_it_is_spoken() {
        let has = |words: &[String], word: &str| words.iter().any(|found| found == word);
        let german = stop_words_of("Die Welle war mit einem Lager für den Motor verbunden");
        let english = stop_words_of("The die was cast before the war and then the hat fell");
        assert!(has(&german, "die") && has(&german, "fur") && has(&german, "the") && has(&german, "cafe"));
        assert!(!has(&english, "die") && !has(&english, "war"));
    }
}

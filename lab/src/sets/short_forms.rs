//! The shorter names by which tables mention entities: a surname, a lake without "Lake", a firm without "Inc.".

use rustc_hash::{FxHashMap, FxHashSet};

use super::knowledge::{Entity, Knowledge};

/// A first or last word that this share of a class's names have only repeats the class.
const GENERIC_SHARE: f32 = 0.08;
const LEGAL_FORMS: [&str; 12] =
    ["inc", "corporation", "company", "ltd", "limited", "plc", "group", "co", "ag", "sa", "holdings", "motor"];

pub struct ShortForms {
    generic: Vec<FxHashSet<String>>,
    is_person: Vec<bool>,
}

impl ShortForms {
    pub fn new(knowledge: &Knowledge) -> Self {
        let generic = |(class, members): (usize, &Vec<&Entity>)| {
            let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
            for (first, rest) in members.iter().filter_map(|member| member.key.split_once(' ')) {
                [first, rest.rsplit(' ').next().unwrap_or(rest)]
                    .into_iter()
                    .for_each(|word| *counts.entry(word).or_default() += 1);
            }
            let common = counts
                .into_iter()
                .filter(|&(_, count)| count > 10 && count as f32 >= GENERIC_SHARE * members.len() as f32);
            let legal = LEGAL_FORMS.into_iter().filter(|_| knowledge.is_within(class, "Company"));
            common.map(|(word, _)| word).chain(legal).map(str::to_owned).collect()
        };
        Self {
            generic: knowledge.members().iter().enumerate().map(generic).collect(),
            is_person: (0..knowledge.classes.count()).map(|class| knowledge.is_within(class, "Person")).collect(),
        }
    }

    pub fn is_person(&self, class: usize) -> bool {
        self.is_person[class]
    }

    pub fn of<'a>(&self, key: &'a str, class: usize) -> Option<&'a str> {
        let mut short = key;
        if self.is_person[class] {
            // "Henry II of Varn" is "Henry II", and "Jo Fenn" is "Fenn".
            short = key.split_once(" of ").map(|(name, _)| name).or_else(|| key.rsplit(' ').next())?;
        } else {
            let is_generic = |word: &str| self.generic[class].contains(word);
            while let Some((rest, _)) = short.rsplit_once(' ').filter(|&(_, last)| is_generic(last)) {
                short = rest;
            }
            if let Some((_, rest)) = short.split_once(' ').filter(|&(first, _)| is_generic(first)) {
                short = rest.trim_start_matches("of ");
            }
        }
        (short.len() > 3 && short.len() < key.len()).then_some(short)
    }
}

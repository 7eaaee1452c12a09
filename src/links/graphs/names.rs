//! People's names in the spellings that bibliographies use: "Jing Zhang", "J. Zhang", "Zhang, J." and "Zhang J".

use super::titles::is_one_edit;
use crate::text::fold;

/// Names that are less alike than this belong to different people.
pub(super) const COMPATIBLE: f32 = 0.45;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Name {
    family: String,
    given: Vec<String>,
}

fn is_initials(word: &str) -> bool {
    let letters = word.chars().filter(|letter| letter.is_alphabetic());
    (1..=3).contains(&letters.clone().count())
        && (letters.clone().all(char::is_uppercase) || letters.count() == 1)
        && word.is_ascii()
}

impl Name {
    pub fn parse(written: &str) -> Self {
        let parts = |text: &str| -> Vec<String> {
            let folded = fold(&html_escape::decode_html_entities(text)).replace('\'', "");
            let parts = folded.split(|letter: char| !letter.is_alphabetic());
            parts.filter(|part| !["", "jr", "sr", "ii", "iii"].contains(part)).map(str::to_owned).collect()
        };
        let reversed = written.split_once(',').or_else(|| {
            let (family, last) = written.trim().rsplit_once(' ')?;
            (is_initials(last) && (family.contains(char::is_lowercase) || last.len() == 1) && !is_initials(family))
                .then_some((family, last))
        });
        let mut all = reversed.map_or_else(|| parts(written), |(family, given)| [parts(given), parts(family)].concat());
        Self { family: all.pop().unwrap_or_default(), given: all }
    }

    /// What all spellings of the name have in common.
    pub fn key(&self) -> String {
        format!("{} {}", self.family, self.given.first().and_then(|given| given.chars().next()).unwrap_or(' '))
    }

    /// The whole name, whichever part was written first.
    pub fn whole(&self) -> String {
        let given = self.given.concat();
        format!("{} {}", (&self.family).min(&given), (&self.family).max(&given))
    }

    fn given_letters(&self) -> impl Iterator<Item = u8> {
        self.given.iter().flat_map(|part| part.bytes())
    }

    pub fn is_abbreviated(&self) -> bool {
        self.given.first().is_none_or(|first| first.len() == 1)
    }

    /// From 1 for the same spelling down to 0.
    pub fn similarity(&self, other: &Self) -> f32 {
        let family = match (&self.family, &other.family) {
            (a, _) if a.is_empty() => return 0.0,
            (a, b) if a == b => 1.0,
            (a, b) if a.len() > 5 && a.as_bytes().first() == b.as_bytes().first() && is_one_edit(a, b) => 0.8,
            (a, b) if self.given == [b.as_str()] && other.given == [a.as_str()] => return 0.9,
            _ => return 0.0,
        };
        let (Some(a), Some(b)) = (self.given.first(), other.given.first()) else {
            return family * if self.given == other.given { 1.0 } else { 0.5 };
        };
        // "jc" may be two initials, where the other side has "j", "c".
        let spells = |initials: &str, name: &Self| {
            name.given.len() > 1 && name.given.iter().filter_map(|part| part.chars().next()).eq(initials.chars())
        };
        let clash =
            self.given.iter().zip(&other.given).any(|(a, b)| !a.starts_with(b.as_str()) && !b.starts_with(a.as_str()));
        let is_initialled = |initials: &str, word: &str| {
            initials.len() == 2
                && !initials.contains(['a', 'e', 'i', 'o', 'u'])
                && initials.chars().next() == word.chars().next()
        };
        family
            * match () {
                () if self.given_letters().eq(other.given_letters()) => 1.0,
                () if !clash && a == b && a.len() > 1 => 0.9,
                () if (!clash && a.len().min(b.len()) == 1) || spells(a, other) || spells(b, self) => 0.7,
                () if is_initialled(a, b) || is_initialled(b, a) => 0.6,
                () if a.chars().next() == b.chars().next() => 0.3,
                () => 0.15,
            }
    }
}

/// The names, or ids, in a JSON array or in a list as people write it.
pub(super) fn split_authors(cell: &str) -> Vec<String> {
    if cell.starts_with('[')
        && let Ok(items) = serde_json::from_str::<Vec<serde_json::Value>>(cell)
    {
        return items.iter().map(|item| item.as_str().map_or_else(|| item.to_string(), str::to_owned)).collect();
    }
    let cell = html_escape::decode_html_entities(cell).replace(" and ", ";").replace(" & ", ";");
    let mut names: Vec<String> = Vec::new();
    for stretch in cell.split([';', '|']) {
        let parts: Vec<&str> = stretch.split(',').map(str::trim).filter(|part| !part.is_empty()).collect();
        let mut awaits_given = false;
        for &part in &parts {
            // "Zhang, J." and "Zhang, Jing" are one name; "Jing Zhang, Jie Tang" are two.
            let is_family_alone = |name: &str| !name.contains(' ') || (parts.len() == 2 && !part.contains(' '));
            match names.last_mut() {
                Some(last) if ["Jr", "Jr.", "II", "III"].contains(&part) => last.extend([" ", part]),
                Some(last)
                    if awaits_given
                        && (is_family_alone(last)
                            || part.split([' ', '.', '-']).all(|word| word.chars().count() <= 1)) =>
                {
                    last.extend([", ", part]);
                    awaits_given = false;
                }
                _ => {
                    names.push(part.to_owned());
                    awaits_given = true;
                }
            }
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_name_are_compatible_and_other_names_are_not() {
        let similarity = |a: &str, b: &str| Name::parse(a).similarity(&Name::parse(b));
        for spelling in [
            "J. Quillon",
            "Quillon, J.",
            "Quillon J",
            "QUILLON, Jörn",
            "Quillon Jorn",
            "Jorn K. Quillon 0002",
            "jk quillon",
        ] {
            assert!(similarity("Jörn Quillon", spelling) >= COMPATIBLE, "{spelling}");
            assert_eq!(similarity("Jörn Quillon", spelling), similarity(spelling, "Jörn Quillon"));
        }
        for other in ["Jana Quillon", "K. Quillon", "Jörn Tessel", "Jo Quillon", ""] {
            assert!(similarity("Jörn Quillon", other) < COMPATIBLE, "{other}");
        }
        assert_eq!(similarity("Xiao-Lin Varn", "Varn, Xiaolin"), 1.0);
    }

    #[test]
    fn lists_are_split_between_people_and_not_inside_a_name() {
        let cases: [(&str, &[&str]); 6] = [
            ("Ann Varn, Bo Keld and Cy Orlow", &["Ann Varn", "Bo Keld", "Cy Orlow"]),
            ("Varn, A., van Keld, B. C., Orlow, C.", &["Varn, A.", "van Keld, B. C.", "Orlow, C."]),
            ("Varn, Ann and van Keld, Bo", &["Varn, Ann", "van Keld, Bo"]),
            ("Varn A; Keld BC", &["Varn A", "Keld BC"]),
            (r#"["a1", 7]"#, &["a1", "7"]),
            ("", &[]),
        ];
        for (cell, names) in cases {
            assert_eq!(split_authors(cell), names);
        }
    }
}

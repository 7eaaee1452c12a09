//! Builds the pack that expands sets: the groups in which names stand together, and the names' vectors.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use crossmatch::Progress;
use crossmatch::math::top_k;
use crossmatch::sets::training::{Lexicon, LexiconParts, name_key};
use ndarray::Axis;
use rustc_hash::{FxHashMap, FxHashSet};

use super::knowledge::Knowledge;
use super::tables::WebTable;
use super::teacher::Teacher;
use super::vocabulary::{Column, Names};
use super::wordnet::KINDS_AND_INSTANCES;

const FEWEST_MEMBERS: usize = 4;
/// How many memberships the sets of DBpedia may take up.
const FACT_BUDGET: usize = 170_000;
const EMBEDDED_NAMES: usize = 36_000;
const TEACHER_NEIGHBOURS: usize = 20;
/// The best-known names keep their neighbourhood as a group: small vectors blur what the teacher tells apart.
const NEIGHBOURHOOD_GROUPS: usize = 12_000;
const EXAMPLES: usize = 20_000_000;

type Group = Vec<u32>;

fn group(names: impl IntoIterator<Item = u32>) -> Group {
    names.into_iter().collect::<BTreeSet<u32>>().into_iter().collect()
}

pub fn build(knowledge: &Knowledge, tables: &[WebTable], teacher: &Teacher) -> Result<Lexicon> {
    let (names, columns) = Names::choose(knowledge, tables, teacher);
    let (classes, mut groups): (Vec<String>, Vec<Group>) = class_groups(knowledge, &names).into_iter().unzip();
    let columns: Vec<(u64, Group)> = columns
        .iter()
        .map(|Column { source, keys }| (*source, group(keys.iter().filter_map(|key| names.id(key)))))
        .collect();
    let sources = [
        ("WordNet", wordnet_groups(knowledge, &names)),
        ("regions", region_groups(knowledge, &names)),
        ("facts", fact_groups(knowledge, &names, &groups)),
        ("tables", merged_columns(&columns)),
    ];
    let mut seen = FxHashSet::default();
    for (source, mut found) in sources {
        found.retain(|group| group.len() >= FEWEST_MEMBERS && seen.insert(group.clone()));
        eprintln!("{source}: {} groups, {} members", found.len(), found.iter().map(Vec::len).sum::<usize>());
        groups.extend(found);
    }
    eprintln!("{} names, {} aliases", names.entries.len(), names.aliases.len());

    let embedded =
        group(top_k((0..).zip(names.renown.iter().copied()), EMBEDDED_NAMES).into_iter().map(|(name, _)| name));
    let mut contexts = neighbourhoods(&names, &embedded, &groups[..classes.len()], teacher)?;
    let renown = contexts.iter().filter_map(|around| around.last()).map(|&centre| names.renown[centre as usize]);
    let best_known = top_k((0..).zip(renown), NEIGHBOURHOOD_GROUPS).into_iter();
    let kept: Vec<Group> = best_known.map(|(index, _)| group(contexts[index as usize].iter().copied())).collect();
    contexts.extend(groups[classes.len()..].iter().cloned().chain(columns.into_iter().map(|(_, column)| column)));
    groups.extend(kept.into_iter().filter(|group| seen.insert(group.clone())));
    let mut parts =
        LexiconParts { entries: names.entries, aliases: names.aliases, classes, groups, ..LexiconParts::default() };
    parts.learn_vectors(embedded, &contexts, EXAMPLES, Progress::silent());
    // Skip-gram vectors share one large direction, which would use up their few bits.
    let mean = parts.vectors.mean_axis(Axis(0)).context("no names have vectors")?;
    parts.vectors -= &mean;
    Ok(Lexicon::new(parts))
}

/// DBpedia's classes, and WordNet's coarse kinds for everyday words.
fn class_groups(knowledge: &Knowledge, names: &Names) -> BTreeMap<String, Group> {
    let mut members: BTreeMap<String, Vec<u32>> = BTreeMap::new();
    let words: FxHashSet<&str> =
        knowledge.wordnet.synsets.iter().flat_map(|synset| &synset.lemmas).map(String::as_str).collect();
    let mut best: FxHashMap<&str, f32> = FxHashMap::default();
    for entity in &knowledge.entities {
        best.entry(&entity.key).and_modify(|best| *best = best.max(entity.popularity)).or_insert(entity.popularity);
    }
    for (index, entity) in knowledge.entities.iter().enumerate() {
        // An obscure film that is named after a city does not make the city a film.
        let is_main_sense = index >= knowledge.dbpedia_count || 5.0 * entity.popularity >= best[entity.key.as_str()];
        let Some(name) = names.id(&entity.key).filter(|_| is_main_sense && !entity.is_guessed) else { continue };
        for class in entity.classes.iter().map(|&class| usize::from(class)) {
            // DBpedia types many products as their makers: "mobile phone" is no company.
            let is_product = entity.popularity > 100.0 && words.contains(entity.label.to_lowercase().as_str());
            if !(is_product && knowledge.is_within(class, "Company")) {
                members.entry(knowledge.classes.name(class).into()).or_default().push(name);
            }
        }
    }
    // A parent's few own members are odds and ends, which have nothing in common.
    knowledge.classes.nodes.iter().filter(|node| node.own_share < 0.3).for_each(|node| _ = members.remove(&node.name));
    for synset in knowledge.wordnet.synsets.iter().filter(|synset| synset.is_noun && synset.is_first_sense) {
        members.entry(format!("WordNet {}", synset.file)).or_default().extend(names.find(synset.label()));
    }
    members.into_iter().map(|(class, names)| (class, group(names))).filter(|(_, group)| !group.is_empty()).collect()
}

/// The kinds of each thing, all that is below it, and its parts of one kind: the states of a country, say.
fn wordnet_groups(knowledge: &Knowledge, names: &Names) -> Vec<Group> {
    let synsets = &knowledge.wordnet.synsets;
    let named = |members: &[usize]| group(members.iter().filter_map(|&member| names.find(synsets[member].label())));
    let mut groups = Vec::new();
    for (index, synset) in synsets.iter().enumerate().filter(|(_, synset)| synset.is_noun) {
        let children = named(&synset.related(&KINDS_AND_INSTANCES).collect::<Vec<_>>());
        let descendants = named(&knowledge.wordnet.descendants(index));
        if descendants.len() <= 300 && descendants.len() >= 2 * children.len() {
            groups.push(descendants);
        }
        groups.push(children);
        let mut parts: BTreeMap<Option<usize>, Vec<usize>> = BTreeMap::new();
        for part in synset.related(&["%p", "%m"]) {
            parts.entry(synsets[part].related(&["@i"]).next()).or_default().push(part);
        }
        groups.extend(parts.values().map(|parts| named(parts)));
    }
    groups
}

/// Places of one class whose titles end in the same region.
fn region_groups(knowledge: &Knowledge, names: &Names) -> Vec<Group> {
    let mut regions: BTreeMap<(&str, u8, bool), Vec<u32>> = BTreeMap::new();
    for entity in &knowledge.entities {
        let Some((region, name)) = entity.region.as_deref().zip(names.id(&entity.key)) else { continue };
        let is_county = entity.label.ends_with(" County");
        entity.classes.iter().for_each(|&class| regions.entry((region, class, is_county)).or_default().push(name));
    }
    regions.into_values().map(group).collect()
}

/// The best-known entities that share a fact, and the values that one property takes.
fn fact_groups(knowledge: &Knowledge, names: &Names, classes: &[Group]) -> Vec<Group> {
    let mut values: BTreeMap<(&str, &str), Vec<(u32, f32)>> = BTreeMap::new();
    let mut scored = Vec::new();
    for set in &knowledge.sets {
        values
            .entry((&set.class, &set.property))
            .or_default()
            .extend(names.find(&set.value).map(|name| (name, set.members.len() as f32)));
        let entities = set.members.iter().map(|&member| &knowledge.entities[member as usize]);
        let known = entities.filter(|entity| entity.popularity > 0.0 || entity.region.is_some());
        let members = group(known.clone().filter_map(|entity| names.id(&entity.key)));
        let fame = known.map(|entity| entity.popularity.min(200.0).ln_1p()).sum::<f32>() / set.members.len() as f32;
        if (6..=400).contains(&members.len()) {
            scored.push((fame * (members.len() as f32).ln(), members));
        }
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut kept = Clusters::default();
    let mut budget = FACT_BUDGET;
    for (_, members) in scored {
        if members.len() <= budget && kept.nearest(&members, 0.6).is_none() {
            budget -= members.len();
            kept.add(members);
        }
    }
    let commonest = values
        .into_values()
        .filter(|values| values.len() >= 10)
        .map(|values| group(top_k(values, 60).into_iter().map(|(name, _)| name)));
    // A property's values are often of many kinds, of which only the commonest is kept.
    let of_one_class = commonest.filter_map(|values| {
        let within = |class: &Group| values.iter().copied().filter(|name| class.binary_search(name).is_ok()).collect();
        classes.iter().map(within).max_by_key(Group::len).filter(|within| 2 * within.len() >= values.len())
    });
    kept.founders.into_iter().chain(of_one_class).collect()
}

/// Clusters columns that overlap, and keeps of each cluster the names on which two pages agree.
fn merged_columns(columns: &[(u64, Group)]) -> Vec<Group> {
    let mut columns: Vec<_> = columns.iter().filter(|(_, names)| names.len() >= FEWEST_MEMBERS).collect();
    columns.sort_by_key(|(_, names)| std::cmp::Reverse(names.len()));
    let (mut clusters, mut pages) = (Clusters::default(), Vec::<BTreeMap<u32, BTreeSet<u64>>>::new());
    for (source, names) in columns {
        let cluster = clusters.nearest(names, 0.2).unwrap_or_else(|| clusters.add(names.clone()));
        pages.resize(clusters.founders.len(), BTreeMap::new());
        names.iter().for_each(|&name| _ = pages[cluster].entry(name).or_default().insert(*source));
    }
    pages
        .into_iter()
        .map(|names| names.into_iter().filter(|(_, pages)| pages.len() > 1).map(|(name, _)| name).collect())
        .collect()
}

#[derive(Default)]
struct Clusters {
    founders: Vec<Group>,
    holding: FxHashMap<u32, Vec<u32>>,
}

impl Clusters {
    /// The cluster whose founder has the largest Jaccard index with `names`, if that is at least `least`.
    fn nearest(&self, names: &[u32], least: f32) -> Option<usize> {
        let mut shared: FxHashMap<u32, f32> = FxHashMap::default();
        names
            .iter()
            .filter_map(|name| self.holding.get(name))
            .flatten()
            .for_each(|&cluster| *shared.entry(cluster).or_default() += 1.0);
        let jaccard = |(cluster, shared): (u32, f32)| {
            (cluster, shared / ((names.len() + self.founders[cluster as usize].len()) as f32 - shared))
        };
        top_k(shared.into_iter().map(jaccard), 1).first().filter(|best| best.1 >= least).map(|best| best.0 as usize)
    }

    fn add(&mut self, names: Group) -> usize {
        names.iter().for_each(|&name| self.holding.entry(name).or_default().push(self.founders.len() as u32));
        self.founders.push(names);
        self.founders.len() - 1
    }
}

/// The names of its class that the teacher finds nearest to each name, then that name.
/// Names that are only spelt alike do not count.
fn neighbourhoods(names: &Names, embedded: &[u32], classes: &[Group], teacher: &Teacher) -> Result<Vec<Group>> {
    let labels: Vec<&str> = embedded.iter().map(|&name| names.entries[name as usize].label.as_str()).collect();
    let vectors = teacher.embed(&labels)?;
    let starts: Vec<String> = labels.iter().map(|label| name_key(label).chars().take(3).collect()).collect();
    // The teacher knows what a household name means, and only how a rare one is spelt.
    let is_household_name = |&name: &u32| {
        let entry = &names.entries[name as usize];
        !entry.is_word && teacher.knows(&name_key(&entry.label))
    };
    let is_familiar: Vec<bool> = embedded.iter().map(is_household_name).collect();
    let mut found = Vec::new();
    for class in classes {
        let rows: Vec<usize> = class.iter().filter_map(|name| embedded.binary_search(name).ok()).collect();
        let members = vectors.select(Axis(0), &rows);
        for (&row, cosines) in rows.iter().zip(members.dot(&members.t()).rows()) {
            let others = rows.iter().zip(cosines).filter(|&(&other, _)| starts[other] != starts[row]);
            let nearest = top_k(
                others.map(|(&other, &cosine)| {
                    (embedded[other], cosine + if is_familiar[row] && is_familiar[other] { 0.2 } else { 0.0 })
                }),
                TEACHER_NEIGHBOURS,
            );
            found.push(nearest.into_iter().map(|(name, _)| name).chain([embedded[row]]).collect());
        }
    }
    Ok(found)
}

//! The knowledge bases as one list of entities in one tree of classes.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use crossmatch::math::top_k;
use crossmatch::sets::training::{ClassNode, Hierarchy, NO_CLASS, name_key, stable_hash};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::wordnet::WordNet;
use crate::paths::read_data;

/// Classes with fewer names are folded into their parent, unless a package lists all of them.
const FEWEST_NAMES: usize = 100;
/// Everyday classes that the knowledge bases lack, each with the WordNet noun that heads it.
const WORDNET_CLASSES: [(&str, &str); 4] =
    [("Colour", "chromatic color"), ("AnatomicalStructure", "body part"), ("Mineral", "mineral"), ("Deity", "deity")];

pub struct Entity {
    /// Without a bracketed remark, or the region after a place's name.
    pub label: String,
    /// That region.
    pub region: Option<String>,
    pub key: String,
    pub classes: Vec<u8>,
    /// Incoming links, or an estimate of them.
    pub popularity: f32,
    /// Its class is only the declared range of a property that points to it, which is often wrong.
    pub is_guessed: bool,
}

impl Entity {
    pub fn weight(&self) -> f32 {
        (1.0 + self.popularity).powf(0.7)
    }

    /// One fact in 200 is kept from every network, so that completion can be measured on it.
    pub fn is_held_out(&self, class: u8) -> bool {
        (stable_hash(self.key.bytes().chain([class])) >> 32).is_multiple_of(200)
    }

    /// Whether a held-out class has one of the three best scores among the classes that the entity is not known to have.
    pub fn ranks_in_top_3(&self, held_out: u8, scores: impl Iterator<Item = f32>) -> bool {
        let open = (0..)
            .zip(scores)
            .filter(|&(class, _)| class == u32::from(held_out) || !self.classes.contains(&(class as u8)));
        top_k(open, 3).iter().any(|&(class, _)| class == u32::from(held_out))
    }
}

/// Entities of one class that share a property's value.
#[derive(Deserialize)]
pub struct FactSet {
    pub class: String,
    pub property: String,
    pub value: String,
    pub members: Vec<u32>,
}

pub struct Knowledge {
    pub classes: Hierarchy,
    /// DBpedia's come first, in the order that `sets` counts in.
    pub entities: Vec<Entity>,
    pub dbpedia_count: usize,
    pub sets: Vec<FactSet>,
    pub wordnet: WordNet,
}

fn fields(text: &str) -> impl Iterator<Item = Vec<&str>> {
    text.lines().skip(1).map(|line| line.split('\t').collect())
}

impl Knowledge {
    pub fn read(wordnet: WordNet) -> Result<Self> {
        let (dbpedia, packages) =
            (read_data("tables/kb-dbpedia/entities.tsv.gz")?, read_data("tables/kb-packages/entities.tsv.gz")?);
        let sets = read_data("tables/kb-dbpedia/sets.jsonl.gz")?;
        let sets: Vec<FactSet> = sets.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
        let mut rows: Vec<(&str, &str, f32)> =
            fields(&dbpedia).map(|row| Ok((row[0], row[1], row[2].parse()?))).collect::<Result<_>>()?;
        let dbpedia_count = rows.len();

        let cities: FxHashSet<&str> =
            fields(&packages).filter(|row| row[1] == "City" && row[3] == "wordnet").map(|row| row[0]).collect();
        // WordNet files capitals under their countries.
        for row in
            fields(&packages).filter(|row| !(row[1] == "Country" && row[3] == "wordnet" && cities.contains(row[0])))
        {
            let popularity = match (row[3], row[1]) {
                ("pycountry" | "geonames", "Country" | "Currency" | "Language") => 30.0,
                ("geonames" | "vega", _) => (row[2].parse::<f32>()? / 30_000.0).min(100.0),
                _ => 1.0,
            };
            rows.push((row[0], row[1], popularity));
        }
        for (class, head) in WORDNET_CLASSES {
            let members =
                wordnet.descendants(wordnet.find(head).with_context(|| format!("WordNet has no \"{head}\""))?);
            let senses = members
                .into_iter()
                .flat_map(|member| wordnet.synsets[member].lemmas.iter().zip(&wordnet.synsets[member].uses));
            rows.extend(senses.map(|(lemma, &uses)| (lemma.as_str(), class, uses as f32)));
        }
        // The range of these properties is Genre, of which DBpedia's own types give only the musical ones.
        let genres = sets.iter().filter(|set| {
            set.property.to_lowercase().ends_with("genre") && set.class != "Band" && set.class != "RecordLabel"
        });
        rows.extend(genres.map(|set| (set.value.as_str(), "Genre", set.members.len() as f32 / 5.0)));

        let tree = read_data("tables/kb-dbpedia/classes.tsv.gz")?;
        let parents =
            fields(&tree).filter(|row| !["", "Agent"].contains(&row[1])).map(|row| (row[0], row[1])).collect();
        let (classes, homes) = fold_classes(&rows, dbpedia_count, &parents)?;
        let has_regions = ["Place", "Person"].map(|name| classes.find(name));
        let entity = |&(title, names, popularity): &(&str, &str, f32)| {
            let own: BTreeSet<u8> = names.split('|').filter_map(|name| homes.get(name).copied()).collect();
            let title = title.rsplit_once(" (").filter(|_| title.ends_with(')')).map_or(title, |(label, _)| label);
            let is_placed =
                own.iter().any(|&class| classes.lineage(class.into()).any(|above| has_regions.contains(&Some(above))));
            let region = title.rsplit_once(", ").filter(|_| is_placed).map(|(_, region)| region.to_owned());
            let label = title.split(", ").next().filter(|_| is_placed).unwrap_or(title);
            Entity {
                key: name_key(label),
                label: label.to_owned(),
                region,
                classes: own.into_iter().collect(),
                popularity,
                is_guessed: false,
            }
        };
        let mut entities: Vec<Entity> = rows.iter().map(entity).collect();
        entities.iter_mut().zip(fields(&dbpedia)).for_each(|(entity, row)| entity.is_guessed = row[3] == "range");
        Ok(Self { entities, classes, dbpedia_count, sets, wordnet })
    }

    /// For each class, its own members but for the held-out ones.
    pub fn members(&self) -> Vec<Vec<&Entity>> {
        let mut members = vec![Vec::new(); self.classes.count()];
        for entity in self.entities.iter().filter(|entity| !entity.key.is_empty()) {
            let classes = entity.classes.iter().filter(|&&class| !entity.is_held_out(class));
            classes.for_each(|&class| members[usize::from(class)].push(entity));
        }
        members
    }

    pub fn is_within(&self, class: usize, ancestor: &str) -> bool {
        self.classes.lineage(class).any(|above| self.classes.name(above) == ancestor)
    }
}

/// The tree of classes that are kept, and the kept class that stands for each of the original ones.
fn fold_classes<'a>(
    rows: &[(&str, &'a str, f32)],
    dbpedia_count: usize,
    parents: &FxHashMap<&'a str, &'a str>,
) -> Result<(Hierarchy, FxHashMap<&'a str, u8>)> {
    let lineage = |class: &'a str| std::iter::successors(Some(class), |class| parents.get(class).copied());
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    rows.iter().flat_map(|row| row.1.split('|')).for_each(|class| *counts.entry(class).or_default() += 1);
    counts.remove("Agent");
    let listed: BTreeSet<&str> = rows[dbpedia_count..].iter().map(|row| row.1).collect();
    let mut order: Vec<&str> =
        counts.keys().flat_map(|&class| lineage(class)).collect::<BTreeSet<_>>().into_iter().collect();
    order.sort_by_key(|&class| std::cmp::Reverse(lineage(class).count()));

    // From the leaves up: a class stays if it has enough names, or joins two kept classes.
    let (mut kept, mut children) = (Vec::new(), BTreeMap::<&str, usize>::new());
    for &class in &order {
        let (count, branches) = (counts.get(class).copied().unwrap_or(0), children.get(class).copied().unwrap_or(0));
        let stays = count >= FEWEST_NAMES || listed.contains(class) || branches > 1;
        if stays {
            let own_share = if branches == 0 { 1.0 } else { (count as f32 / 2000.0).min(0.7) };
            kept.push((class, own_share));
        }
        if let Some(&parent) = parents.get(class) {
            *children.entry(parent).or_default() += if stays { 1 } else { branches };
            *counts.entry(parent).or_default() += if stays { 0 } else { count };
        }
    }
    kept.push((NO_CLASS, 1.0));
    let home = |class: &'a str| lineage(class).find_map(|above| kept.iter().position(|&(name, _)| name == above));
    let node = |&(name, own_share): &(&'a str, f32)| ClassNode {
        name: name.to_owned(),
        parent: parents.get(name).and_then(|&parent| home(parent)),
        own_share,
        frequency: 0.0,
    };
    let hierarchy = Hierarchy::new(kept.iter().map(node).collect()).context("there are more than 256 classes")?;
    Ok((hierarchy, order.iter().filter_map(|&class| Some((class, home(class)? as u8))).collect()))
}

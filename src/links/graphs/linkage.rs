//! Runs the three stages, and holds their result for listing, explaining and saving.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use ndarray::Array2;
use serde::{Deserialize, Serialize};

use super::decisions::{Judged, LEAST_KEPT, SUREST, accepted, decide, venues_by_papers};
use super::joined::{Joined, STRUCTURE_WIDTH};
use super::profiles::Profiles;
use super::types::*;
use super::{
    Authors, Bibliography, GraphExplanation, GraphModel, NodePair, NodeType, Papers, TitleCodes, Titles, Venues,
    explain,
};
use crate::links::order::{rising, sort_by_number};
use crate::model_file::{Format, ModelReader, ModelWriter, ensure};
use crate::table::Table;
use crate::{Error, ErrorCode, Progress, Result};

const FORMAT: Format = Format { kind: "graph-links", version: 1 };
const UNSURE: std::ops::Range<f32> = 0.15..0.85;
/// Measured on graphs of 100,000 papers.
const BYTES_PER_NODE: u64 = 2900;

#[derive(Serialize, Deserialize)]
struct Outcome {
    graphs: [Bibliography; 2],
    /// For each stage, the likeliest first.
    judged: [Vec<Judged>; 3],
    notes: Vec<String>,
    /// The right graph came first by content, and was taken for the left one while the vectors were learned.
    #[serde(default)]
    is_swapped: bool,
}

/// The links between two graphs, open to review.
pub struct GraphLinkage {
    outcome: Outcome,
    /// What was learned from the graphs, which explanations need.
    title_vectors: Array2<f32>,
    structure: Array2<f32>,
    /// Built again for the first explanation of two authors.
    profiles: OnceLock<Result<Profiles>>,
}

impl GraphLinkage {
    /// Links the venues, papers and authors of a left and a right table, each of nodes or a list of papers.
    pub fn new(
        tables: [&Table; 2],
        model: &GraphModel,
        options: &GraphLinkOptions,
        progress: Progress,
    ) -> Result<Self> {
        let mut notes = Vec::new();
        progress.report("Reading the graphs", 0.0);
        let graphs =
            [Bibliography::from_table(tables[0], &mut notes)?, Bibliography::from_table(tables[1], &mut notes)?];
        Self::of_graphs(graphs, true, notes, model, options, progress)
    }

    /// Without authors, it stops after the papers.
    #[doc(hidden)]
    pub fn of_graphs(
        mut graphs: [Bibliography; 2],
        with_authors: bool,
        notes: Vec<String>,
        model: &GraphModel,
        options: &GraphLinkOptions,
        progress: Progress,
    ) -> Result<Self> {
        let threshold = options.threshold.unwrap_or(0.5);
        if !(LEAST_KEPT..=1.0).contains(&threshold) {
            return Err(Error::new(
                ErrorCode::InvalidOption,
                format!("the threshold must be from {LEAST_KEPT} to 1, not {threshold}"),
            ));
        }
        let nodes: usize = graphs.iter().flat_map(|graph| NodeType::ALL.map(|kind| graph.nodes(kind).len())).sum();
        crate::memory::check(nodes as u64 * BYTES_PER_NODE, "split the graphs by year")?;
        let is_swapped = graphs[0].follows(&graphs[1]);
        let [venue_answers, paper_answers, author_answers] = answers_of(&graphs, &options.answers, is_swapped)?;
        if is_swapped {
            graphs.reverse();
        }
        // Each stage's steps are reported under its name.
        let listeners = [("Linking venues", 0.02, 0.1), ("Linking papers", 0.1, 0.6), ("Linking authors", 0.6, 1.0)]
            .map(|(stage, start, end)| move |_: &str, done: f32| progress.part(start, end).report(stage, done));
        let [on_venues, on_papers, on_authors] = listeners.each_ref().map(|listener| Progress::new(listener));

        let names = Venues::new(&graphs);
        let mut venue_probabilities = model.judge(&names, on_venues)?;
        venue_probabilities.extend(names.equal_names().into_iter().map(|pair| (pair, SUREST)));
        let venues = decide(venue_probabilities.clone(), &venue_answers, threshold, |pair| names.conflict(pair));

        let mut titles = Titles::new(&graphs);
        titles.learn_vectors(on_papers.part(0.0, 0.3));
        let papers = match options.method.unwrap_or_default() {
            GraphMethod::Networks => decide(
                model.judge(&Papers::new(&graphs, &titles, &accepted(&venues)), on_papers.part(0.3, 1.0))?,
                &paper_answers,
                threshold,
                |_| false,
            ),
            GraphMethod::Hashing => decide(TitleCodes::new(&titles).judge(), &paper_answers, threshold, |_| true),
        };
        venue_probabilities.extend(venues_by_papers(&graphs, &accepted(&papers)));
        sort_by_number(&mut venue_probabilities, |judged| rising(judged.1));
        let venues = decide(venue_probabilities, &venue_answers, threshold, |pair| names.conflict(pair));

        let (mut authors, mut structure) = (Vec::new(), Array2::zeros((0, 0)));
        if with_authors {
            // An author who is only a spelling may be several people, or one of a person's several spellings.
            let are_people = |pair: NodePair| {
                (0..2)
                    .map(|side| &graphs[side].nodes(NodeType::Author)[pair[side] as usize])
                    .all(|author| author.id != author.name)
            };
            let people =
                Authors::new(&graphs, &titles, [&accepted(&venues), &accepted(&papers)], on_authors.part(0.0, 0.2));
            authors = decide(model.judge(&people, on_authors.part(0.2, 1.0))?, &author_answers, threshold, are_people);
            structure = people.profiles.joined.structure;
        }
        let mut judged = [venues, papers, authors];
        if is_swapped {
            graphs.reverse();
            judged.iter_mut().flatten().for_each(|judged| judged.pair.reverse());
        }
        let outcome = Outcome { graphs, judged, notes, is_swapped };
        Ok(Self { outcome, title_vectors: titles.vectors, structure, profiles: OnceLock::new() })
    }

    /// The accepted pairs of one stage, the likeliest first.
    #[doc(hidden)]
    pub fn accepted(&self, kind: NodeType) -> Vec<NodePair> {
        accepted(&self.outcome.judged[kind as usize])
    }

    fn link(&self, kind: NodeType, judged: &Judged) -> GraphLink {
        let [left_id, right_id] =
            [0, 1].map(|side| self.outcome.graphs[side].nodes(kind)[judged.pair[side] as usize].id.clone());
        GraphLink { kind, left_id, right_id, probability: judged.probability }
    }

    fn listed(&self, kind: NodeType, tab: GraphTab) -> Vec<&Judged> {
        let all = self.outcome.judged[kind as usize].iter();
        let mut listed: Vec<_> = all
            .filter(
                |judged| if tab == GraphTab::Linked { judged.is_linked } else { UNSURE.contains(&judged.probability) },
            )
            .collect();
        if tab == GraphTab::Unsure {
            sort_by_number(&mut listed, |judged| rising((judged.probability - 0.5).abs()));
        }
        listed
    }

    /// The accepted links, and the totals of each stage.
    pub fn result(&self) -> GraphLinkResult {
        let counts = |kind| StageCounts {
            kind,
            nodes: self.outcome.graphs.each_ref().map(|graph| graph.nodes(kind).len()),
            links: self.listed(kind, GraphTab::Linked).len(),
            unsure: self.listed(kind, GraphTab::Unsure).len(),
        };
        let links = NodeType::ALL.into_iter().flat_map(|kind| {
            self.listed(kind, GraphTab::Linked).into_iter().map(move |judged| self.link(kind, judged))
        });
        GraphLinkResult {
            links: links.collect(),
            stages: NodeType::ALL.map(counts).to_vec(),
            notes: self.outcome.notes.clone(),
        }
    }

    /// A part of one stage's linked or doubtful pairs.
    pub fn page(&self, &GraphQuery { kind, tab, offset, count }: &GraphQuery) -> GraphPage {
        let describe = |side: usize, index: u32| {
            let graph = &self.outcome.graphs[side];
            let node = &graph.nodes(kind)[index as usize];
            let is_own = |paper: &&super::bibliography::Node| {
                if kind == NodeType::Author { paper.authors.contains(&index) } else { paper.venue == Some(index) }
            };
            let details = match kind {
                NodeType::Paper => vec![
                    graph.author_names(node).take(8).collect::<Vec<_>>().join("; "),
                    graph.venue_name(node).into(),
                    node.year.map(|year| year.to_string()).unwrap_or_default(),
                ],
                _ => std::iter::once(node.affiliation.clone())
                    .chain(graph.papers().iter().filter(is_own).take(2).map(|paper| paper.name.clone()))
                    .collect(),
            };
            [node.name.clone(), details.into_iter().filter(|detail| !detail.is_empty()).collect::<Vec<_>>().join(" · ")]
        };
        let listed = self.listed(kind, tab);
        let pair = |judged: &&Judged| GraphPair {
            link: self.link(kind, judged),
            is_linked: judged.is_linked,
            descriptions: [0, 1].map(|side| describe(side, judged.pair[side])),
        };
        GraphPage { pairs: listed.iter().skip(offset).take(count).map(pair).collect(), total: listed.len() }
    }

    /// What the network saw of a left and a right node, given by their ids.
    pub fn explain(&self, model: &GraphModel, kind: NodeType, ids: [&str; 2]) -> Result<GraphExplanation> {
        let graphs = &self.outcome.graphs;
        let place =
            |side: usize, id: &str| (0..).zip(graphs[side].nodes(kind)).find(|node| node.1.id == id).map(|node| node.0);
        let pair = find(kind, ids, place)?;
        match kind {
            NodeType::Venue => Ok(GraphExplanation::default()),
            NodeType::Paper => Ok(explain::of_papers(graphs, pair)),
            NodeType::Author => {
                let profiles = self.profiles.get_or_init(|| self.rebuild_profiles()).as_ref().map_err(Error::clone)?;
                explain::of_authors(graphs, (profiles, self.outcome.is_swapped), model, pair)
            }
        }
    }

    /// As the author stage had them.
    fn rebuild_profiles(&self) -> Result<Profiles> {
        let mut graphs = self.outcome.graphs.clone();
        let mut links = [NodeType::Venue, NodeType::Paper].map(|kind| self.accepted(kind));
        if self.outcome.is_swapped {
            graphs.reverse();
            links.iter_mut().flatten().for_each(|pair| pair.reverse());
        }
        let mut titles = Titles::new(&graphs);
        ensure(self.title_vectors.dim() == (titles.distinct_count(), super::titles::WIDTH), "titles")?;
        titles.vectors = self.title_vectors.clone();
        let mut joined = Joined::new(&graphs, &titles, [&links[0], &links[1]]);
        ensure(self.structure.dim() == (joined.origins.len(), STRUCTURE_WIDTH), "structure")?;
        joined.structure = self.structure.clone();
        Ok(Profiles::new(&graphs, &titles, joined))
    }

    /// Both graphs and their links, as a file that [`Self::from_bytes`] opens.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = ModelWriter::default();
        file.json("links", &self.outcome);
        file.matrix("titles", &self.title_vectors);
        file.matrix("structure", &self.structure);
        file.finish(FORMAT)
    }

    /// Opens a file of the kind `graph-links`.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let file = ModelReader::open(bytes, FORMAT)?;
        let outcome: Outcome = file.json("links")?;
        let exists = |kind: NodeType, judged: &Judged| {
            (0..2).all(|side| (judged.pair[side] as usize) < outcome.graphs[side].nodes(kind).len())
                && (0.0..=1.0).contains(&judged.probability)
        };
        let are_sound = NodeType::ALL
            .into_iter()
            .all(|kind| outcome.judged[kind as usize].iter().all(|judged| exists(kind, judged)));
        ensure(are_sound && outcome.graphs.iter().all(Bibliography::is_sound), "links")?;
        let unit_vectors = |name: &str| {
            let vectors: Array2<f32> = file.matrix(name)?;
            ensure(vectors.iter().all(|value| value.abs() < 1.01), name).map(|()| vectors)
        };
        let (title_vectors, structure) = (unit_vectors("titles")?, unit_vectors("structure")?);
        Ok(Self { outcome, title_vectors, structure, profiles: OnceLock::new() })
    }
}

/// `place` looks up an id on one side.
fn find(kind: NodeType, ids: [&str; 2], place: impl Fn(usize, &str) -> Option<u32>) -> Result<NodePair> {
    let node = |side: usize| {
        let missing = || format!("no {} {} has the id \"{}\"", ["left", "right"][side], kind.name(), ids[side]);
        place(side, ids[side]).ok_or_else(|| Error::new(ErrorCode::NotFound, missing()))
    };
    Ok([node(0)?, node(1)?])
}

/// The answers of each stage, with the right node first if `is_swapped`.
fn answers_of(
    graphs: &[Bibliography; 2],
    answers: &[GraphAnswer],
    is_swapped: bool,
) -> Result<[BTreeMap<NodePair, bool>; 3]> {
    let (mut indexes, mut by_stage) = ([None, None, None], <[BTreeMap<_, _>; 3]>::default());
    for &GraphAnswer { kind, ref left_id, ref right_id, same } in answers {
        let indexes = indexes[kind as usize].get_or_insert_with(|| graphs.each_ref().map(|graph| graph.index(kind)));
        let [left, right] = find(kind, [left_id, right_id], |side, id| indexes[side].get(id).copied())?;
        by_stage[kind as usize].insert(if is_swapped { [right, left] } else { [left, right] }, same);
    }
    Ok(by_stage)
}

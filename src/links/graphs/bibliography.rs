//! One academic graph, read from a table of nodes or from a plain list of papers.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::names::{Name, split_authors};
use crate::table::{Table, some_of};
use crate::text::{Vocabulary, year_in};
use crate::{Error, ErrorCode, Result};

/// What a node of an academic graph is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum NodeType {
    /// A journal or a conference.
    Venue,
    /// A publication.
    Paper,
    /// A person.
    Author,
}

impl NodeType {
    /// In the order of the stages.
    pub const ALL: [Self; 3] = [Self::Venue, Self::Paper, Self::Author];

    /// As in the column `type`.
    pub fn name(self) -> &'static str {
        ["venue", "paper", "author"][self as usize]
    }

    pub(super) fn parse(cell: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| cell.trim().eq_ignore_ascii_case(kind.name()))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Node {
    pub id: String,
    /// Of a paper, its title.
    pub name: String,
    /// Only an author has one.
    pub affiliation: String,
    /// Only a paper has these.
    pub year: Option<u16>,
    pub venue: Option<u32>,
    pub authors: Vec<u32>,
}

/// Nodes are in order of their content, so that neither ids nor the order of the file can change a link.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bibliography {
    /// The file that it came from, for messages.
    pub name: String,
    nodes: [Vec<Node>; 3],
    #[serde(skip)]
    parsed_names: OnceLock<Arc<[Name]>>,
}

fn column(table: &Table, names: &[&str]) -> Option<usize> {
    names.iter().find_map(|name| table.find_column(name))
}

/// The cells of a table by the roles that its headers give them.
struct Rows<'a> {
    table: &'a Table,
    columns: [Option<usize>; 6],
}

impl<'a> Rows<'a> {
    fn new(table: &'a Table) -> Self {
        let roles: [&[&str]; 6] = [
            &["name"],
            &["title", "article title", "document title"],
            &["affiliation"],
            &["year", "publication year", "date"],
            &["venue", "journal", "booktitle", "source title", "publication title", "publication", "conference"],
            &["authors", "author", "author full names"],
        ];
        Self { table, columns: roles.map(|names| column(table, names)) }
    }

    /// The node without its references, then its venue cell and its authors.
    fn read(&self, row: usize, id: String) -> (Node, &'a str, Vec<String>) {
        let [name, title, affiliation, year, venue, authors] =
            self.columns.map(|column| column.map_or("", |column| self.table.cell(row, column).trim()));
        let name = if title.is_empty() { name } else { title }.to_owned();
        (
            Node { id, name, affiliation: affiliation.to_owned(), year: year_in(year), ..Node::default() },
            venue,
            split_authors(authors),
        )
    }
}

impl Bibliography {
    /// Reads a table of nodes or a list of papers, and adds what the user should know to `notes`.
    pub fn from_table(table: &Table, notes: &mut Vec<String>) -> Result<Self> {
        // A list of papers may have a column `type` too, with values such as "article".
        let types = table
            .find_column("type")
            .filter(|&types| 2 * table.column(types).filter_map(NodeType::parse).count() > table.row_count());
        let mut graph = Self { name: table.name.clone(), ..Self::default() };
        let outcome = match types {
            Some(types) => {
                graph.read_nodes(table, &table.column(types).map(NodeType::parse).collect::<Vec<_>>(), notes)
            }
            None => graph.read_papers(table, notes),
        };
        outcome.map_err(|error| error.in_file(&table.name))?;
        graph.sort_by_content();
        Ok(graph)
    }

    /// The nodes of one type.
    pub fn nodes(&self, kind: NodeType) -> &[Node] {
        &self.nodes[kind as usize]
    }

    /// The nodes that are papers.
    pub fn papers(&self) -> &[Node] {
        self.nodes(NodeType::Paper)
    }

    /// Empty for a paper without a venue.
    pub fn venue_name(&self, paper: &Node) -> &str {
        paper.venue.map_or("", |venue| &self.nodes(NodeType::Venue)[venue as usize].name)
    }

    /// In the paper's order.
    pub fn author_names<'a>(&'a self, paper: &'a Node) -> impl Iterator<Item = &'a str> {
        paper.authors.iter().map(|&author| self.nodes(NodeType::Author)[author as usize].name.as_str())
    }

    /// The name of each author.
    pub(super) fn parsed_names(&self) -> Arc<[Name]> {
        let parse = || self.nodes(NodeType::Author).iter().map(|author| Name::parse(&author.name)).collect();
        self.parsed_names.get_or_init(parse).clone()
    }

    /// Whether this graph comes after `other` in an order that depends on content alone: the smaller one first.
    pub(super) fn follows(&self, other: &Self) -> bool {
        let sizes = |graph: &Self| (graph.papers().len(), graph.nodes.each_ref().map(Vec::len));
        let [own, others] = [self, other].map(|graph| {
            graph
                .nodes
                .iter()
                .flatten()
                .map(|node| (&node.name, &node.affiliation, node.year, node.venue, &node.authors))
        });
        sizes(self).cmp(&sizes(other)).then_with(|| own.cmp(others)).is_gt()
    }

    /// The index of each node of a type, by its id.
    pub fn index(&self, kind: NodeType) -> FxHashMap<&str, u32> {
        self.nodes(kind).iter().map(|node| node.id.as_str()).zip(0..).collect()
    }

    /// Whether every reference is to a node that exists. A loaded file may be damaged.
    pub(super) fn is_sound(&self) -> bool {
        let exists = |kind, node: &u32| (*node as usize) < self.nodes(kind).len();
        self.nodes.iter().flatten().all(|node| {
            node.venue.iter().all(|venue| exists(NodeType::Venue, venue))
                && node.authors.iter().all(|author| exists(NodeType::Author, author))
        })
    }

    fn read_nodes(&mut self, table: &Table, types: &[Option<NodeType>], notes: &mut Vec<String>) -> Result<()> {
        let invalid = |message: String| Error::new(ErrorCode::InvalidInput, message);
        let ids = table.find_column("id").ok_or_else(|| invalid("nodes need a column \"id\"".into()))?;
        let rows = Rows::new(table);
        let mut places: [FxHashMap<&str, u32>; 3] = Default::default();
        let mut references = Vec::new();
        for (row, kind) in types.iter().enumerate() {
            let kind =
                kind.ok_or_else(|| invalid(format!("row {}: the type must be venue, paper or author", row + 1)))?;
            let (id, nodes) = (table.cell(row, ids).trim(), &mut self.nodes[kind as usize]);
            if id.is_empty() || places[kind as usize].insert(id, nodes.len() as u32).is_some() {
                return Err(invalid(format!(
                    "row {}: each {} needs an id of its own, and \"{id}\" is not",
                    row + 1,
                    kind.name()
                )));
            }
            let (node, venue, authors) = rows.read(row, id.to_owned());
            nodes.push(node);
            references.extend((kind == NodeType::Paper).then_some((venue, authors)));
        }
        let mut strangers = Vec::new();
        for (paper, (venue, authors)) in self.nodes[NodeType::Paper as usize].iter_mut().zip(references) {
            let mut find = |kind: NodeType, id: &str| {
                let found = places[kind as usize].get(id).copied();
                strangers.extend((found.is_none() && !id.is_empty()).then(|| id.to_owned()));
                found
            };
            paper.venue = find(NodeType::Venue, venue);
            paper.authors = authors.iter().filter_map(|id| find(NodeType::Author, id)).collect();
        }
        if !strangers.is_empty() {
            notes.push(format!(
                "{}: papers name venues or authors that have no node: {}.",
                table.name,
                some_of(&strangers)
            ));
        }
        Ok(())
    }

    /// Each distinct spelling of a venue or an author is one node, and is its own id.
    fn read_papers(&mut self, table: &Table, notes: &mut Vec<String>) -> Result<()> {
        let rows = Rows::new(table);
        if rows.columns[1].is_none() || table.row_count() == 0 {
            let message = "expected papers with the columns title, authors, venue and year, or nodes with the columns id and type";
            return Err(Error::new(
                if table.row_count() == 0 { ErrorCode::EmptyInput } else { ErrorCode::InvalidInput },
                message,
            ));
        }
        let (mut ids, id_notes) = table.ids();
        notes.extend(id_notes.iter().map(|note| format!("{}: {note}", table.name)));
        crate::table::make_ids_unique(ids.iter_mut().collect());
        let (mut venues, mut authors) = (Vocabulary::default(), Vocabulary::default());
        let paper = |(row, id): (usize, String)| {
            let (paper, venue, names) = rows.read(row, id);
            Node {
                venue: (!venue.is_empty()).then(|| venues.intern(venue)),
                authors: names.iter().map(|name| authors.intern(name)).collect(),
                ..paper
            }
        };
        let papers = ids.into_iter().enumerate().map(paper).collect();
        let named = |names: Vocabulary| {
            names.words().map(|name| Node { id: name.into(), name: name.into(), ..Node::default() }).collect()
        };
        if !authors.is_empty() {
            notes.push(format!(
                "{}: authors have no ids here, so people who share a spelling count as one.",
                table.name
            ));
        }
        self.nodes = [named(venues), papers, named(authors)];
        Ok(())
    }

    fn sort_by_content(&mut self) {
        let papers = self.papers();
        let content = |paper: &Node| {
            (
                paper.name.clone(),
                paper.year,
                self.venue_name(paper).to_owned(),
                self.author_names(paper).collect::<String>(),
            )
        };
        let paper_places = places(papers.len(), |paper| (content(&papers[paper]), &papers[paper].id));
        // Namesakes are told apart by where they first appear.
        let mut firsts = self.nodes.each_ref().map(|nodes| vec![(u32::MAX, 0); nodes.len()]);
        for (paper, &place) in papers.iter().zip(&paper_places) {
            let venue = paper.venue.map(|venue| (NodeType::Venue, venue));
            for (position, (kind, node)) in
                paper.authors.iter().map(|&author| (NodeType::Author, author)).chain(venue).enumerate()
            {
                let first = &mut firsts[kind as usize][node as usize];
                *first = (*first).min((place, position));
            }
        }
        let [venue_places, author_places] = [NodeType::Venue, NodeType::Author].map(|kind| {
            let nodes = self.nodes(kind);
            places(nodes.len(), |node| {
                (&nodes[node].name, &nodes[node].affiliation, firsts[kind as usize][node], &nodes[node].id)
            })
        });
        for paper in &mut self.nodes[NodeType::Paper as usize] {
            paper.venue = paper.venue.map(|venue| venue_places[venue as usize]);
            paper.authors.iter_mut().for_each(|author| *author = author_places[*author as usize]);
        }
        for (nodes, places) in self.nodes.iter_mut().zip([venue_places, paper_places, author_places]) {
            let unsorted = std::mem::replace(nodes, vec![Node::default(); places.len()]);
            unsorted.into_iter().zip(places).for_each(|(node, place)| nodes[place as usize] = node);
        }
    }
}

/// Where each of `count` items goes when they are sorted by `key`.
fn places<Key: Ord>(count: usize, key: impl Fn(usize) -> Key) -> Vec<u32> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by_cached_key(|&item| key(item));
    let mut places = vec![0; count];
    (0..).zip(order).for_each(|(place, item)| places[item] = place);
    places
}

//! The paired subgraph behind an author link: a candidate on each side, and what they share between them.

use crossmatch::links::graphs::{AttentionEdge, AttentionNode, NodeType};
use leptos::prelude::*;

use crate::charts::{series_class, shortened};
use crate::components::{FigureTable, Figures};
use crate::format;

const WIDTH: f32 = 900.0;
const ROW: f32 = 24.0;
/// The left candidate's own neighbours, what both have, and the right candidate's own.
const LANES: [f32; 3] = [215.0, 450.0, 685.0];
const ENDS: [f32; 2] = [300.0, 600.0];
const LETTERS: usize = 30;

fn type_name(kind: NodeType) -> &'static str {
    ["Venue", "Paper", "Author"][kind as usize]
}

/// Sorting by it puts a coauthor's two spellings next to each other.
fn family(name: &str) -> Option<&str> {
    name.split(',').next()?.split(' ').next_back()
}

#[component]
pub fn Subgraph(nodes: Vec<AttentionNode>, edges: Vec<AttentionEdge>) -> impl IntoView {
    let (near, far): (Vec<&AttentionEdge>, Vec<_>) = edges.iter().partition(|edge| edge.from < 2);
    let mut lanes: [Vec<usize>; 3] = Default::default();
    for edge in &near {
        let lane = &mut lanes[if nodes[edge.to].is_shared { 1 } else { 2 * edge.from }];
        if !lane.contains(&edge.to) {
            lane.push(edge.to);
        }
    }
    lanes.iter_mut().for_each(|lane| lane.sort_by_key(|&node| (nodes[node].kind, family(&nodes[node].name))));
    let spacing = [ROW, 1.5 * ROW, ROW];
    let height = (0..3).map(|lane| lanes[lane].len() as f32 * spacing[lane]).fold(ROW, f32::max) + 2.5 * ROW;
    let middle = (height + ROW) / 2.0;
    let place = |node: usize| {
        let in_lane = |lane: usize| Some((lane, lanes[lane].iter().position(|&other| other == node)?));
        let at = |(lane, row): (usize, usize)| {
            (LANES[lane], middle + (row as f32 - (lanes[lane].len() - 1) as f32 / 2.0) * spacing[lane])
        };
        ENDS.get(node).map(|&x| (x, middle)).or_else(|| (0..3).find_map(in_lane).map(at))
    };
    let line = |edge: &AttentionEdge| {
        let ((x1, y1), (x2, y2)) = (place(edge.from)?, place(edge.to)?);
        let class = if edge.from < 2 { "attention" } else { "second-hop" };
        Some(
            view! { <line class=class x1=x1 y1=y1 x2=x2 y2=y2 stroke-width=if edge.from < 2 { 0.6 + 12.0 * edge.attention } else { 0.6 } /> },
        )
    };
    let dot = |(index, node): (usize, &AttentionNode)| {
        let (x, y) = place(index)?;
        let (anchor, label_x, label_y) = match () {
            () if index < 2 => ("middle", x, 16.0),
            () if node.is_shared => ("middle", x, y - 10.0),
            () if x < WIDTH / 2.0 => ("end", x - 10.0, y + 4.0),
            () => ("start", x + 10.0, y + 4.0),
        };
        Some(view! {
            <g class=series_class(node.kind as usize)>
                <circle cx=x cy=y r=if index < 2 { 10 } else { 5 } fill="currentColor">{leptos::svg::title().child(node.name.clone())}</circle>
                <text class="ink" x=label_x y=label_y text-anchor=anchor font-weight=if index < 2 { 600 } else { 400 }>{shortened(&node.name, LETTERS)}</text>
            </g>
        })
    };
    let row = |edge: &&AttentionEdge| {
        let AttentionNode { kind, name, is_shared } = &nodes[edge.to];
        vec![
            format!("{} → {name}", nodes[edge.from].name),
            type_name(*kind).into(),
            if *is_shared { "Yes" } else { "No" }.into(),
            format::percent(edge.attention),
        ]
    };
    let figures = Figures {
        columns: ["Connection", "Type", "Shared", "Attention"].map(str::to_owned).to_vec(),
        rows: near.iter().chain(&far).map(row).collect(),
    };
    let key = NodeType::ALL.map(|kind| view! { <span><span class=format!("swatch {}", series_class(kind as usize))></span>{type_name(kind)}</span> });
    view! {
        <p class="row hint">"What both have is in the middle. A thicker line got more of the model's attention." {key}</p>
        <div class="scroll chart subgraph" tabindex="0" role="group" aria-label="What the two authors share">
            <svg data-chart="subgraph" aria-hidden="true" viewBox=format!("0 0 {WIDTH} {height}")>
                {far.iter().chain(&near).filter_map(|edge| line(edge)).collect_view()}
                {nodes.iter().enumerate().filter_map(dot).collect_view()}
            </svg>
        </div>
        <FigureTable figures />
    }
}

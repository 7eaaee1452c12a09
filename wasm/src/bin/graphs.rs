//! Academic graphs. Linking gives bytes, which the other calls open.

#![no_main]

use crossmatch::links::graphs::{
    GraphExplanation, GraphLinkOptions, GraphLinkResult, GraphLinkage, GraphModel, GraphPage, GraphQuery, NodeType,
};
use crossmatch_wasm::{Result, from_js, progress, table_from_js, to_js};
use tsify::Ts;
use wasm_bindgen::prelude::*;

fn link(left: &str, right: &str, model: &[u8], options: &Ts<GraphLinkOptions>) -> Result<GraphLinkage> {
    let (left, right) = (table_from_js("left", left)?, table_from_js("right", right)?);
    Ok(GraphLinkage::new([&left, &right], &GraphModel::from_bytes(model)?, &from_js(options)?, progress())?)
}

#[wasm_bindgen(js_name = linkGraphs)]
pub fn link_graphs(
    left: &str,
    right: &str,
    model: &[u8],
    options: Ts<GraphLinkOptions>,
) -> Result<Ts<GraphLinkResult>> {
    to_js(&link(left, right, model, &options)?.result())
}

#[wasm_bindgen(js_name = linkGraphsForReview)]
pub fn link_graphs_for_review(left: &str, right: &str, model: &[u8], options: Ts<GraphLinkOptions>) -> Result<Vec<u8>> {
    Ok(link(left, right, model, &options)?.to_bytes())
}

#[wasm_bindgen]
pub struct OpenGraphs(GraphLinkage, GraphModel);

#[wasm_bindgen]
impl OpenGraphs {
    #[wasm_bindgen(constructor)]
    pub fn new(linkage: &[u8], model: &[u8]) -> Result<Self> {
        Ok(Self(GraphLinkage::from_bytes(linkage)?, GraphModel::from_bytes(model)?))
    }
}

#[wasm_bindgen(js_name = graphResult)]
pub fn graph_result(graphs: &OpenGraphs) -> Result<Ts<GraphLinkResult>> {
    to_js(&graphs.0.result())
}

#[wasm_bindgen(js_name = graphPage)]
pub fn graph_page(graphs: &OpenGraphs, query: Ts<GraphQuery>) -> Result<Ts<GraphPage>> {
    to_js(&graphs.0.page(&from_js(&query)?))
}

#[wasm_bindgen(js_name = graphExplanation)]
pub fn graph_explanation(
    graphs: &OpenGraphs,
    kind: Ts<NodeType>,
    left_id: &str,
    right_id: &str,
) -> Result<Ts<GraphExplanation>> {
    to_js(&graphs.0.explain(&graphs.1, from_js(&kind)?, [left_id, right_id])?)
}

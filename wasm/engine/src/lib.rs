//! The three jobs as a wasm module. It converts arguments and results, and decides nothing.

mod graphs;
mod links;
mod sets;
mod tables;
mod topics;

//! The Crossmatch page. It computes nothing itself: every job goes through the published JavaScript API.

mod api;
mod app;
mod charts;
mod components;
mod format;
mod graphs;
mod links;
mod route;
mod sets;
mod store;
mod topics;

fn main() {
    leptos::mount::mount_to_body(app::App);
}

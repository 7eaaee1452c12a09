//! The views, as our page and as widgets. They compute nothing: every job goes through the published JavaScript API.

mod api;
mod app;
mod charts;
mod components;
mod format;
mod graphs;
mod handoff;
mod links;
mod place;
mod route;
mod sets;
mod store;
mod topics;
mod widget;

pub use app::App;
pub use widget::Widget;

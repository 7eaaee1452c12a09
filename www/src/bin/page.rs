//! The page's wasm module.

fn main() {
    leptos::mount::mount_to_body(crossmatch_www::App);
}

//! The user's own classes: taught by examples or from a file, kept in the browser, and saved as a pack.

use crossmatch::sets::OwnClassSummary;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::{File, SubmitEvent};

use super::clipped;
use super::state::{Sets, table_js, typed_names};
use crate::api::{self, Failure};
use crate::components::{FileButton, JobStatus, Notes, Run};
use crate::format;

const SHOWN: usize = 200;

/// Adds a table's classes to the pack.
async fn add(sets: Sets, run: &Run, table: &JsValue) -> api::Result<()> {
    let options = run.options(&());
    sets.pack.get_untracked().iter().for_each(|pack| api::set(&options, "base", &pack.js));
    sets.use_pack(api::call("compilePack", &[&js_sys::Array::of1(table), &options]).await?).await
}

#[component]
pub fn OwnClasses(sets: Sets) -> impl IntoView {
    let (job, class, examples) = (sets.pack_job, RwSignal::new(String::new()), RwSignal::new(String::new()));
    let teach = move |event: SubmitEvent| {
        event.prevent_default();
        let (name, names) = (class.get_untracked(), typed_names(&examples.get_untracked()));
        job.run("Learning the class", move |run| async move {
            add(sets, &run, &table_js(["name", "class"], names.into_iter().map(|example| [example, name.clone()])))
                .await?;
            [class, examples].into_iter().for_each(|field| _ = field.try_set(String::new()));
            Ok(())
        });
    };
    let has_classes = Memo::new(move |_| sets.has_own_classes());
    let open = move |file: File| {
        let is_pack = file.name().to_lowercase().ends_with(".xmatch");
        if is_pack
            && has_classes.get_untracked()
            && window().confirm_with_message("Replace your classes with those in this pack?") != Ok(true)
        {
            return;
        }
        job.run("Reading the file", move |run| async move {
            let opened = api::call(if is_pack { "loadPack" } else { "readTable" }, &[&file, &run.options(&())]).await?;
            if !is_pack {
                add(sets, &run, &opened).await
            } else if js_sys::Array::from(&api::get(&opened, "classes")).length() == 0 {
                Err(Failure::new(format!("{}: this pack has no classes of a user's own.", file.name())))
            } else {
                sets.use_pack(opened).await
            }
        });
    };
    let item = move |OwnClassSummary { name, size, examples }: OwnClassSummary| {
        let detail = format!(
            "{}: {}{}",
            format::counted(size, "name"),
            clipped(&examples.join(", ")),
            if size > examples.len() { ", …" } else { "" }
        );
        let (title, label) = (clipped(&name), format!("Remove {name}"));
        let remove = move |_| {
            let (Some(pack), name) = (sets.pack.get(), JsValue::from(&name)) else { return };
            job.run("Removing the class", move |run| async move {
                sets.use_pack(api::method(&pack.js, "without", &[&name, &run.options(&())]).await?).await
            });
        };
        view! {
            <li>
                <span><strong>{title}</strong><br /><span class="hint">{detail}</span></span>
                <button type="button" class="small quiet" aria-label=label disabled=move || job.is_running() on:click=remove>"Remove"</button>
            </li>
        }
    };
    let notes = Signal::derive(move || {
        let Some(pack) = sets.pack.get() else { return Vec::new() };
        let cut = (pack.classes.len() > SHOWN)
            .then(|| format!("Showing {SHOWN} of {} classes.", format::count(pack.classes.len())));
        pack.notes.iter().cloned().chain(cut).collect()
    });
    view! {
        <div class="pair">
            <form class="card" aria-label="Teach a class" on:submit=teach>
                <h2>"Teach a class"</h2>
                <label class="field"><span>"Name of the class"</span><input type="text" required placeholder="Part number" bind:value=class /></label>
                <label class="field">
                    <span>"A few examples, between commas or one to a line"</span>
                    <textarea rows="4" required placeholder="KX-2041-B, KX-7730-A, KT-1185-C" bind:value=examples></textarea>
                </label>
                <div class="row">
                    <button type="submit" class="primary" disabled=move || job.is_running()>"Add the class"</button>
                    <FileButton text="Add from a file" on_file=open />
                </div>
                <p class="hint">"A file needs the columns “name” and “class”, or is a pack that you saved."</p>
                <JobStatus job />
            </form>
            <section class="card" aria-label="Your classes">
                <div class="row apart">
                    <h2>"Your classes"</h2>
                    <button type="button" class="small" hidden=move || !has_classes.get() on:click=move |_| sets.download_pack()>"Save as a pack"</button>
                </div>
                <p class="empty" hidden=has_classes>"Classes that you teach are recognised in your tables, and can be expanded."</p>
                <ul class="suggestions">{move || sets.pack.get().map(|pack| pack.classes.iter().take(SHOWN).cloned().map(item).collect_view())}</ul>
                <Notes notes />
                <label class="row" hidden=move || !has_classes.get()><input type="checkbox" bind:checked=sets.only_own />"Use these in place of the built-in classes"</label>
            </section>
        </div>
    }
}

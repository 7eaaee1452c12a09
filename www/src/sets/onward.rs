//! What can be done with a classified table: download it, or hand it on to another job.

use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::state::{Sets, download_csv};
use crate::components::{Job, JobStatus, LoadedTable};
use crate::handoff::Handoff;
use crate::route::Route;
use crate::{api, links, topics};

#[component]
pub fn NextJobs(sets: Sets) -> impl IntoView {
    let (route, handoff): (Route, Handoff) = (expect_context(), expect_context());
    let button = move |text: &'static str, view: &'static str, selection: (&'static str, Option<&'static str>)| {
        let send = move |_| {
            sets.slot.table.get_untracked().into_iter().for_each(|table| handoff.send(view, table));
            route.open(view, &[selection]);
        };
        view! { <button type="button" class="small" on:click=send>{text}</button> }
    };
    view! {
        <div class="row" role="group" aria-label="Use this table">
            <span class="hint">"Next"</span>
            {button("Link it with another table", links::VIEW, ("mode", None))}
            {button("Find its topics", topics::VIEW, ("source", Some("own")))}
        </div>
    }
}

#[component]
pub fn Exports(sets: Sets) -> impl IntoView {
    let job = Job::new();
    let stem = |table: &LoadedTable| {
        table.name.split('.').next().filter(|stem| !stem.is_empty()).unwrap_or("table").to_owned()
    };
    let json = move |_| {
        let Some(classified) = sets.classified.get() else { return };
        let text = js_sys::JSON::stringify_with_replacer_and_space(&classified.js, &JsValue::NULL, &2.into());
        api::save_file(
            &format!("{}-classes.json", stem(&classified.table)),
            &text.map(JsValue::from).unwrap_or_default(),
        );
    };
    let csv = move |_| {
        let Some(classified) = sets.classified.get() else { return };
        download_csv(job, stem(&classified.table), (*classified.table.js).clone());
    };
    let csvw = move |_| {
        let Some(classified) = sets.classified.get() else { return };
        job.run("Writing the file", move |run| async move {
            let name = format!("{}.csv", stem(&classified.table));
            let text = api::call("toCsvw", &[&classified.js, &name.as_str().into(), &run.options(&())]).await?;
            api::save_file(&format!("{name}-metadata.json"), &text);
            Ok(())
        });
    };
    view! {
        <div class="row" role="group" aria-label="Download">
            <span class="hint">"Download"</span>
            <button type="button" class="small" on:click=json>"Classes as JSON"</button>
            <button type="button" class="small" on:click=csvw>"CSV on the Web metadata"</button>
            <button type="button" class="small" on:click=csv>"Table as CSV"</button>
            <JobStatus job />
        </div>
    }
}

//! Grows a list of names, one accepted or rejected suggestion at a time.

use crossmatch::sets::{ExpandOptions, Expansion};
use leptos::prelude::*;
use web_sys::SubmitEvent;

use super::clipped;
use super::state::{GrowingSet, Sets, download_csv, table_js, typed_names};
use crate::components::{Job, JobStatus, Notes};
use crate::{api, format};

const EXAMPLES: [&str; 3] = ["France, China, USA", "Google, Facebook, Twitter", "apple, banana, orange"];

fn as_typed(names: &[String]) -> String {
    let fits_a_line = names.len() <= 8 && !names.iter().any(|name| name.contains([',', ';']));
    names.join(if fits_a_line { ", " } else { "\n" })
}

#[component]
pub fn Expand(sets: Sets) -> impl IntoView {
    let (job, export, growing) = (Job::new(), Job::new(), sets.growing);
    let (text, expansion) = (RwSignal::new(String::new()), RwSignal::new(Expansion::default()));
    let seeds = Memo::new(move |_| growing.read().seeds.clone());
    Effect::new(move || text.set(as_typed(&seeds.read())));
    Effect::new(move || {
        sets.track_packs();
        let GrowingSet { seeds, accepted, rejected } = growing.get();
        if seeds.is_empty() {
            job.cancel();
            return expansion.set(Expansion::default());
        }
        let has_answers = !accepted.is_empty() || !rejected.is_empty();
        let settings = ExpandOptions { rejected, ..ExpandOptions::default() };
        job.run("Looking for more", move |run| async move {
            let names = api::to_js(&[seeds, accepted].concat());
            let mut found: Expansion =
                api::from_js(api::call("expandSet", &[&names, &sets.options(&run, &settings)]).await?)?;
            expansion.try_update(|shown| {
                // After an answer, names that stay keep their order, so that little moves under the pointer.
                let place = |name: &str| shown.suggestions.iter().position(|earlier| earlier.name == name);
                if has_answers {
                    found.suggestions.sort_by_key(|suggestion| place(&suggestion.name).unwrap_or(usize::MAX));
                }
                *shown = found;
            });
            Ok(())
        });
    });
    let start = move |typed: &str| {
        let names = typed_names(typed);
        // Answers stay for as long as some of the names that they were given for do.
        let is_new = !names.iter().any(|name| seeds.read_untracked().contains(name));
        let earlier = if is_new { GrowingSet::default() } else { growing.get_untracked() };
        growing.set(GrowingSet { seeds: names, ..earlier });
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        start(&text.get_untracked());
    };
    let example = move |names: &'static str| view! { <button type="button" class="small" on:click=move |_| start(names)>{names}</button> };
    // Keyed by place, so that the focus stays on the same button as the next name moves up.
    let suggestion = move |place: usize| {
        let name = move || {
            expansion.read().suggestions.get(place).map(|suggestion| suggestion.name.clone()).unwrap_or_default()
        };
        let answer = move |list: fn(&mut GrowingSet) -> &mut Vec<String>| {
            let name = name();
            expansion.write().suggestions.retain(|suggestion| suggestion.name != name);
            list(&mut growing.write()).push(name);
        };
        view! {
            <li>
                <span>{move || clipped(&name())}</span>
                <button type="button" class="small" aria-label=move || format!("Accept {}", name()) on:click=move |_| answer(|set| &mut set.accepted)>"Accept"</button>
                <button type="button" class="small quiet" aria-label=move || format!("Reject {}", name()) on:click=move |_| answer(|set| &mut set.rejected)>"Reject"</button>
            </li>
        }
    };
    let answered = move |label: &'static str, list: fn(&mut GrowingSet) -> &mut Vec<String>| {
        let chip = move |name: String| {
            let (text, undo) = (clipped(&name), format!("Undo {name}"));
            view! { <button type="button" class="small" aria-label=undo on:click=move |_| list(&mut growing.write()).retain(|other| *other != name)>{text}" ×"</button> }
        };
        move || {
            let names = std::mem::take(list(&mut growing.get()));
            (!names.is_empty()).then(|| view! { <div class="row" role="group" aria-label=label><span class="hint">{label}</span>{names.into_iter().map(chip).collect_view()}</div> })
        }
    };
    let download = move |_| {
        let GrowingSet { seeds, accepted, .. } = growing.get();
        download_csv(export, "names".into(), table_js(["name"], seeds.into_iter().chain(accepted).map(|name| [name])));
    };
    let size = move || growing.with(|set| set.seeds.len() + set.accepted.len());
    view! {
        <div class="pair">
            <form class="card" aria-label="Your names" on:submit=submit>
                <h2>"Your names"</h2>
                <label class="field">
                    <span>"Two or more of one kind, between commas or one to a line"</span>
                    <textarea rows="4" bind:value=text></textarea>
                </label>
                <div class="row">
                    <button type="submit" class="primary">"Suggest more"</button>
                    <button type="button" hidden=move || size() == 0 on:click=download>{move || format!("Download {}", format::counted(size(), "name"))}</button>
                </div>
                <div class="row"><span class="hint">"Try"</span>{EXAMPLES.map(example)}</div>
                {answered("Accepted", |set| &mut set.accepted)}
                {answered("Rejected", |set| &mut set.rejected)}
                <JobStatus job=export />
            </form>
            <section class="card" aria-label="Suggestions">
                <h2>"Suggestions"</h2>
                <JobStatus job />
                <Notes notes=Signal::derive(move || expansion.read().notes.clone()) />
                <p class="empty" hidden=move || !seeds.read().is_empty()>"Each name that you accept or reject sharpens the rest."</p>
                <ol class="suggestions">
                    <For each=move || 0..expansion.read().suggestions.len() key=|&place| place children=suggestion />
                </ol>
            </section>
        </div>
    }
}

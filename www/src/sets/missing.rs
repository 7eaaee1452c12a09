//! The names in the table that the packs lack.

use crossmatch::sets::MissingFact;
use leptos::prelude::*;
use send_wrapper::SendWrapper;

use super::state::{Sets, download_csv};
use super::{class_label, clipped};
use crate::api::{self, Js};
use crate::components::{Job, JobStatus, Notes};
use crate::format;

const SHOWN: u32 = 200;

#[derive(Clone)]
struct Found {
    /// Every fact, left in JavaScript.
    all: Js,
    count: usize,
    first: Vec<MissingFact>,
    notes: Vec<String>,
}

#[component]
pub fn MissingNames(sets: Sets) -> impl IntoView {
    let (job, found) = (Job::new(), RwSignal::new(None::<Found>));
    Effect::new(move || {
        let Some(classified) = sets.classified.get() else {
            job.cancel();
            return found.set(None);
        };
        let settings = untrack(|| sets.settings(&classified.table));
        job.run("Looking for new names", move |run| async move {
            let completion = api::call("completePack", &[&classified.table.js, &sets.options(&run, &settings)]).await?;
            let all = js_sys::Array::from(&api::get(&completion, "facts"));
            let (first, notes) = (api::from_js(all.slice(0, SHOWN).into())?, api::field(&completion, "notes")?);
            found.try_set(Some(Found {
                count: all.length() as usize,
                all: SendWrapper::new(all.into()),
                first,
                notes,
            }));
            Ok(())
        });
    });
    let row = |fact: &MissingFact| {
        let listed: Vec<String> = fact.listed_as.iter().take(3).map(|class| class_label(class)).collect();
        view! {
            <tr>
                <th scope="row">{clipped(&fact.name)}</th>
                <td>{class_label(&fact.class)}</td>
                <td class="muted">{if listed.is_empty() { "Not known".to_owned() } else { listed.join(", ") }}</td>
                <td class="number">{format::percent(fact.probability.min(0.99))}</td>
            </tr>
        }
    };
    let card = move |Found { all, count, first, mut notes }| {
        notes.extend(
            (count > first.len()).then(|| format!("Showing the likeliest {SHOWN}. The download has them all.")),
        );
        view! {
            <section class="card" aria-label="New names">
                <div class="row apart">
                    <h2>{format::counted(count, "new name")}</h2>
                    <button type="button" class="small" hidden=count == 0 on:click=move |_| download_csv(job, "new-names".into(), (*all).clone())>"Download as CSV"</button>
                </div>
                <p class="hint">"Names in your table that Crossmatch does not know, or knows only as something else. You can add the download under Your classes."</p>
                <Notes notes />
                <div class="scroll" tabindex="0" role="group" aria-label="The new names" hidden=count == 0>
                    <table>
                        <thead><tr><th>"Name"</th><th>"Seems to be"</th><th>"Known as"</th><th class="number">"Confidence"</th></tr></thead>
                        <tbody>{first.iter().map(row).collect_view()}</tbody>
                    </table>
                </div>
            </section>
        }
    };
    view! { <JobStatus job />{move || found.get().map(card)} }
}

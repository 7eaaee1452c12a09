//! The pairs of columns being compared, to edit.

use crossmatch::links::ColumnPair;
use leptos::prelude::*;

use super::session::Session;

fn side_of(pair: &mut ColumnPair, side: usize) -> &mut Vec<String> {
    if side == 0 { &mut pair.left } else { &mut pair.right }
}

#[component]
pub fn Columns(session: Session) -> impl IntoView {
    let in_use = session.part(|summary| summary.columns.clone());
    let draft = RwSignal::new(in_use.get_untracked());
    Effect::new(move || draft.set(in_use.get()));
    let is_complete = |pair: &ColumnPair| !pair.left.is_empty() && !pair.right.is_empty();
    let complete = Memo::new(move |_| draft.get().into_iter().filter(is_complete).collect::<Vec<_>>());
    let pair = move |index: usize| {
        let remove = move |_| drop(draft.write().remove(index));
        view! {
            <li>
                <Group session draft index side=0 />
                {(!session.is_dedupe()).then(|| view! { <span class="muted" aria-hidden="true">"↔"</span> <Group session draft index side=1 /> })}
                <button type="button" class="quiet small" aria-label=format!("Remove pair {}", index + 1) on:click=remove>"✕"</button>
            </li>
        }
    };
    let add = move |_| draft.write().push(ColumnPair { left: Vec::new(), right: Vec::new() });
    view! {
        <section class="card" part="card" aria-label="Compared columns">
            <h2 part="heading">"Compared columns"</h2>
            <ul class="column-pairs" class:single=session.is_dedupe()>
                <For each=move || 0..draft.read().len() key=|&index| index children=pair />
            </ul>
            <div class="row">
                <button type="button" class="small" on:click=add>{if session.is_dedupe() { "Add a column" } else { "Add a pair" }}</button>
                <Show when=move || complete.get() != in_use.get()>
                    <button type="button" class="small primary" disabled=move || complete.read().is_empty() on:click=move |_| session.set_columns(Some(complete.get()))>
                        "Apply"
                    </button>
                </Show>
                <Show when=move || session.work.read().columns.is_some()>
                    <button type="button" class="small quiet" on:click=move |_| session.set_columns(None)>"Use the proposed columns"</button>
                </Show>
            </div>
        </section>
    }
}

/// One side of a pair: a list for each of its columns, and one to add another.
#[component]
fn Group(session: Session, draft: RwSignal<Vec<ColumnPair>>, index: usize, side: usize) -> impl IntoView {
    let table = session.slots.read_value()[side].table;
    let names =
        Memo::new(move |_| draft.get().get_mut(index).map(|pair| side_of(pair, side).clone()).unwrap_or_default());
    let choose = move |place: usize, name: String| {
        let pair = &mut draft.write()[index];
        let names = side_of(pair, side);
        names.splice(place..names.len().min(place + 1), Some(name).filter(|name| !name.is_empty()));
        if session.is_dedupe() {
            pair.right = pair.left.clone();
        }
    };
    let list = move |place: usize| {
        let is_spare = move || place > 0 && place == names.read().len();
        let option = move |(value, text): (String, String)| {
            let own = value.clone();
            view! { <option value=value prop:selected=move || names.read().get(place).map_or("", String::as_str) == own>{text}</option> }
        };
        let options = move || {
            let columns = table.read().as_ref().map(|table| table.columns.clone()).unwrap_or_default();
            let none = (String::new(), if is_spare() { "+" } else { "(none)" }.to_owned());
            [none].into_iter().chain(columns.into_iter().map(|name| (name.clone(), name))).map(option).collect_view()
        };
        let label = format!("Pair {}, {} column {}", index + 1, ["left", "right"][side], place + 1);
        view! {
            <select aria-label=label class:spare=is_spare title=move || is_spare().then_some("Read another column together with this one") on:change=move |event| choose(place, event_target_value(&event))>
                {options}
            </select>
        }
    };
    view! { <span class="column-group"><For each=move || 0..=names.read().len() key=|&place| place children=list /></span> }
}

//! Every topic, with its words on each side and each group's share of it.

use crossmatch::topics::{Side, Topic};
use leptos::html::Input;
use leptos::prelude::*;

use super::selection::Selection;
use super::session::Session;
use crate::charts::series_class;
use crate::components::{Figures, Job, JobStatus, Select};
use crate::format;
use crate::place::Place;
use crate::store::Store;

const FIRST_ROWS: usize = 8;
const SHOWN_TERMS: usize = 6;

#[component]
pub fn TopicTable(session: Session, selection: Selection) -> impl IntoView {
    let (comparison, job) = (selection.comparison, Job::new());
    let order = RwSignal::new("difference".to_owned());
    let shows_all = RwSignal::new(false);
    let names = Memo::new(move |_| {
        comparison.read().groups.iter().map(|profile| profile.group.name.clone()).collect::<Vec<_>>()
    });
    let shares = move |topic: usize| {
        comparison.read().groups.iter().map(|profile| profile.topic_shares[topic]).collect::<Vec<f32>>()
    };
    let sorted = Memo::new(move |_| {
        let merit = |topic: &Topic| {
            let shares = shares(topic.id);
            let (highest, lowest) =
                (shares.iter().copied().fold(0.0, f32::max), shares.iter().copied().fold(1.0, f32::min));
            let merit = match order.read().parse::<usize>() {
                Ok(leader) if leader < shares.len() => {
                    shares[leader] - (shares.iter().sum::<f32>() - shares[leader]) / (shares.len() - 1).max(1) as f32
                }
                _ if *order.read() == "difference" && shares.len() > 1 => highest - lowest,
                _ => topic.share,
            };
            (topic.id, merit - f32::from(topic.is_general))
        };
        let mut merits: Vec<_> = session.overview.read().topics.iter().map(merit).collect();
        merits.sort_by(|a, b| b.1.total_cmp(&a.1));
        merits.into_iter().map(|(id, _)| id).collect::<Vec<_>>()
    });
    let orders = Signal::derive(move || {
        let leads =
            names.get().into_iter().enumerate().map(|(group, name)| (group.to_string(), format!("Where {name} leads")));
        [("difference", "Largest difference"), ("size", "Largest overall")]
            .map(|(id, name)| (id.to_owned(), name.to_owned()))
            .into_iter()
            .chain(leads)
            .collect::<Vec<_>>()
    });
    let sides = if session.is_single() { &Side::BOTH[..1] } else { &Side::BOTH[..] };
    let words_heading = move |side: Side| {
        if session.is_single() { "Words".to_owned() } else { format!("Words in {}", session.collection_name(side)) }
    };
    let terms = |topic: &Topic, side: Side| [&topic.left_terms, &topic.right_terms][side as usize].clone();
    let highest = Memo::new(move |_| {
        comparison.read().groups.iter().flat_map(|profile| &profile.topic_shares).copied().fold(1e-6, f32::max)
    });

    let row = move |id: usize| {
        let words = sides.iter().map(|&side| {
            let words = terms(&session.overview.read_untracked().topics[id], side).into_iter().take(SHOWN_TERMS).collect::<Vec<_>>().join(", ");
            view! { <td class="words" data-label=words_heading(side)>{if words.is_empty() { "–".to_owned() } else { words }}</td> }
        });
        let bar = move |((group, share), name): ((usize, f32), String)| {
            view! {
                <td class="share" data-label=name>
                    <span class="number">{format::percent(share)}</span>
                    <span class=format!("bar {}", series_class(group)) style:width=format!("{}%", 100.0 * share / highest.get())></span>
                </td>
            }
        };
        view! {
            <tr>
                <th><TopicTitle session selection id job /></th>
                {words.collect_view()}
                {move || shares(id).into_iter().enumerate().zip(names.get()).map(bar).collect_view()}
            </tr>
        }
    };
    let download = move |_| {
        let topics = &session.overview.read_untracked().topics;
        let row = |&id: &usize| {
            let words = sides.iter().map(|&side| terms(&topics[id], side).join(", "));
            [id.to_string(), topics[id].title.clone()]
                .into_iter()
                .chain(words)
                .chain(shares(id).iter().map(f32::to_string))
                .collect()
        };
        let columns = ["Id".to_owned(), "Topic".to_owned()]
            .into_iter()
            .chain(sides.iter().map(|&side| words_heading(side)))
            .chain(names.get())
            .collect();
        let figures = Figures { columns, rows: sorted.read().iter().map(row).collect() };
        job.run("Saving", move |run| async move { figures.download("topics", &run).await });
    };
    let shown = move || sorted.get().into_iter().take(if shows_all.get() { usize::MAX } else { FIRST_ROWS });
    view! {
        <section class="card" part="card" aria-label="Topics side by side">
            <div class="row apart">
                <div>
                    <h2 part="heading">"Topics side by side"</h2>
                    <p class="hint">"Each topic's most telling words, and how much of each one's writing it takes."</p>
                </div>
                <Select label="Sort by" choices=orders value=order on_change={move |choice: String| order.set(choice)} />
            </div>
            <div class="scroll">
                <table class="topic-table" part="table">
                    <thead>
                        <tr>
                            <th>"Topic"</th>
                            {sides.iter().map(|&side| view! { <th>{words_heading(side)}</th> }).collect_view()}
                            {move || names.get().into_iter().map(|name| view! { <th>{name}</th> }).collect_view()}
                        </tr>
                    </thead>
                    <tbody><For each=shown key=|&id| id children=row /></tbody>
                </table>
            </div>
            <JobStatus job />
            <div class="row">
                <button hidden=move || sorted.read().len() <= FIRST_ROWS on:click=move |_| shows_all.update(|all| *all = !*all)>
                    {move || if shows_all.get() { "Show fewer".to_owned() } else { format!("Show all {} topics", sorted.read().len()) }}
                </button>
                <button hidden=!Place::here().has_controls() on:click=download>"Download topics"</button>
            </div>
        </section>
    }
}

#[component]
fn TopicTitle(session: Session, selection: Selection, id: usize, job: Job) -> impl IntoView {
    let store: Store = expect_context();
    let title = Memo::new(move |_| session.overview.read().topics[id].title.clone());
    let is_page = Place::here().is_page;
    let is_editing = RwSignal::new(false);
    let field = NodeRef::<Input>::new();
    Effect::new(move || field.get().into_iter().for_each(|field| (_, ()) = (field.focus(), field.select())));
    let rename = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        let new = field.get_untracked().map(|field| field.value()).unwrap_or_default();
        is_editing.set(false);
        // With no signal: a second rename must not cancel this one.
        job.run("Renaming", move |_| async move { session.change("rename", &[&id.into(), &new.into()], store).await });
    };
    move || {
        match is_editing.get() {
        true => view! {
            <form class="row" on:submit=rename>
                <input aria-label="Topic title" required value=title.get_untracked() node_ref=field on:keydown=move |event| if event.key() == "Escape" { is_editing.set(false) } />
                <button class="small">"Save"</button>
            </form>
        }
        .into_any(),
        false => view! {
            <button class="link" on:click=move |_| selection.show_topic(Some(id))>{title}</button>
            <button class="link rename" hidden=!is_page aria-label=move || format!("Rename {}", title.get()) on:click=move |_| is_editing.set(true)>"Rename"</button>
        }
        .into_any(),
    }
    }
}

//! The basic facts about each group that is being compared.

use crossmatch::topics::{GroupProfile, Rival};
use leptos::prelude::*;

use super::selection::Selection;
use super::session::Session;
use crate::charts::series_class;
use crate::format;

#[component]
pub fn GroupFacts(session: Session, selection: Selection) -> impl IntoView {
    let rival = move |Rival { name, overlap }: Rival| {
        let group = session.overview.read_untracked().groups.iter().position(|group| group.name == name);
        let add = move |_| {
            group
                .filter(|group| !selection.groups.read_untracked().contains(group))
                .into_iter()
                .for_each(|group| selection.toggle_group(group))
        };
        view! {
            <button class="chip" title="Add to the chart. The figure is how much of their topics the two share." on:click=add>
                {name} <span class="muted">{format::percent(overlap)}</span>
            </button>
        }
    };
    let card = move |(index, profile): (usize, GroupProfile)| {
        let GroupProfile { group, main_areas, rivals, .. } = profile;
        let years = group.first_year.zip(group.last_year).map(|(first, last)| {
            ("Years active".to_owned(), if first == last { first.to_string() } else { format!("{first}–{last}") })
        });
        let areas = main_areas.iter().map(|area| area.title.as_str()).collect::<Vec<_>>().join(" · ");
        let facts = [("Documents".to_owned(), format::count(group.documents))].into_iter().chain(years);
        let facts = facts
            .chain(group.facts.into_iter().map(|fact| (fact.name, fact.value)))
            .chain([("Main areas".to_owned(), areas)]);
        let rivals = (!rivals.is_empty()).then(
            || view! { <dt>"Nearest rivals"</dt><dd class="row">{rivals.into_iter().map(rival).collect_view()}</dd> },
        );
        view! {
            <section class="card" aria-label=format!("About {}", group.name)>
                <h3><span class=format!("swatch {}", series_class(index))></span>{group.name.clone()}</h3>
                <dl class="facts">{facts.map(|(name, value)| view! { <dt>{name}</dt><dd>{value}</dd> }).collect_view()} {rivals}</dl>
            </section>
        }
    };
    view! { <div class="column group-facts">{move || selection.comparison.get().groups.into_iter().enumerate().map(card).collect_view()}</div> }
}

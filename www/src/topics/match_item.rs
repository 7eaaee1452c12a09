//! One ranked match, with its reasons.

use crossmatch::topics::{ExplainedMatch, Signal as Reason, SignalShare, TopicShare};
use leptos::prelude::*;

use super::cards::{DocumentView, MarkedText, name_of};
use super::session::Source;

/// Smaller contributions would show as 0.00.
const LEAST_SHOWN: f32 = 0.005;

fn in_words(reason: Reason) -> &'static str {
    match reason {
        Reason::Text => "Words in common",
        Reason::QueryTitle => "Mentions the title that you searched",
        Reason::CandidateTitle => "Its title is in your text",
        Reason::Translation => "Related words, learned from known matches",
        Reason::Neighbours => "Its known matches are like your text",
        Reason::KnownMatches => "Like the confirmed matches",
        Reason::Popularity => "Often matched",
        Reason::Unclaimed => "Has no match yet",
        Reason::Walk => "Connected through links and known matches",
        Reason::CommonNeighbours => "Their linked documents match",
        Reason::Group => "A likely group",
        Reason::LinkedPrecedent => "Linked to likely matches",
    }
}

#[component]
pub fn TopicBadges(label: &'static str, topics: Vec<TopicShare>) -> impl IntoView {
    (!topics.is_empty()).then(|| {
        let badges = topics.into_iter().map(|topic| view! { <span class="badge accent">{topic.title}</span> });
        view! { <p class="row badges"><span class="hint">{label}</span> {badges.collect_view()}</p> }
    })
}

/// `on_answer` is given true for a match and false for none. Without it there are no buttons.
#[component]
pub fn MatchItem(found: ExplainedMatch, source: Source, on_answer: Option<Callback<bool>>) -> impl IntoView {
    let ExplainedMatch { rank, score, signals, topics, document, query, .. } = found;
    let largest = signals.iter().map(|signal| signal.contribution.abs()).fold(1e-6, f32::max);
    let signal = |SignalShare { signal, contribution }: SignalShare| {
        view! {
            <tr>
                <th>{in_words(signal)}</th>
                <td class="number">{format!("{contribution:+.2}")}</td>
                <td><span class="bar" class:against=contribution < 0.0 style:width=format!("{}%", 100.0 * contribution.abs() / largest)></span></td>
            </tr>
        }
    };
    let signals =
        signals.into_iter().filter(|signal| signal.contribution.abs() >= LEAST_SHOWN).map(signal).collect_view();
    let name = name_of(&document);
    let buttons = on_answer.map(|answer| {
        view! {
            <button class="small" aria-label=format!("Confirm {name}") on:click=move |_| answer.run(true)>"Confirm"</button>
            <button class="small" aria-label=format!("Reject {name}") on:click=move |_| answer.run(false)>"Reject"</button>
        }
    });
    view! {
        <li class="match">
            <span class="rank">{rank}</span>
            <div class="stack">
                <DocumentView card=document source />
                <TopicBadges label="Shared topics" topics />
                <details>
                    <summary>"Why this match?"</summary>
                    <div class="pair">
                        <table class="signals"><tbody>{signals}</tbody></table>
                        <div><p class="hint">"What you searched for"</p><MarkedText card=query /></div>
                    </div>
                </details>
            </div>
            <div class="row verdict"><span class="hint number">{format!("Score {score:.2}")}</span> {buttons}</div>
        </li>
    }
}

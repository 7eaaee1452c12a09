//! The totals, the histogram of probabilities with its threshold, and the cardinality.

use crossmatch::links::Cardinality;
use leptos::prelude::*;

use super::session::Session;
use crate::components::{FigureTable, Figures, Select};
use crate::format;

const CARDINALITIES: [(Cardinality, &str); 4] = [
    (Cardinality::OneToOne, "Each row has at most one partner"),
    (Cardinality::OneToMany, "A left row may have several"),
    (Cardinality::ManyToOne, "A right row may have several"),
    (Cardinality::ManyToMany, "Any row may have several"),
];
const WIDTH: f32 = 400.0;
const HEIGHT: f32 = 90.0;

#[component]
pub fn Overview(session: Session) -> impl IntoView {
    let linked = session.part(|summary| summary.linked);
    let noun = if session.is_dedupe() { "duplicate row" } else { "link" };
    let unmatched = session.part(|summary| summary.unmatched_left);
    let in_words = move || {
        let rows = session.slots.read_value()[0].table.get()?.row_count;
        let (shared, rows) = (rows.saturating_sub(unmatched.get()), format::counted(rows, "row"));
        let (verb, name) = (if shared == 1 { ["is", "has"] } else { ["are", "have"] }, session.table_name(0));
        Some(match session.is_dedupe() {
            true => format!("{} of the {rows} of {name} {} a twin.", format::count(shared), verb[1]),
            false => format!(
                "{} of the {rows} of {name} {} also in {}.",
                format::count(shared),
                verb[0],
                session.table_name(1)
            ),
        })
    };
    view! {
        <section class="card" part="card" aria-label="Result">
            <div role="status">
                <h2 class="link-total" part="heading">{move || format::counted(linked.get(), noun)}</h2>
                <p class="file-name" part="summary">{in_words}</p>
            </div>
            {move || session.problem.get().map(|problem| view! { <p class="error" part="error" role="alert">{problem}</p> })}
            <Histogram session />
            {(!session.is_dedupe() && session.place.has_controls()).then(|| view! { <Partners session /> })}
        </section>
    }
}

fn bin_name(bin: usize, bins: usize) -> String {
    format!("{} to {}%", 100 * bin / bins, 100 * (bin + 1) / bins)
}

#[component]
fn Histogram(session: Session) -> impl IntoView {
    let (counts, applied) =
        (session.part(|summary| summary.histogram.clone()), session.part(|summary| summary.threshold));
    let threshold = Memo::new(move |_| session.work.read().decisions.threshold.unwrap_or(applied.get()));
    let bars = move || {
        let counts = counts.get();
        let (width, tallest) = (WIDTH / counts.len() as f32, counts.iter().copied().fold(1, u32::max) as f32);
        let bar = |(bin, count): (usize, &u32)| {
            // The root keeps the few doubtful pairs visible beside the many sure ones.
            let height = if *count == 0 { 0.0 } else { (HEIGHT * (*count as f32 / tallest).sqrt()).max(2.0) };
            let [low, high] = [bin, bin + 1].map(|edge| edge as f32 / counts.len() as f32);
            let title = format!("{}: {}", bin_name(bin, counts.len()), format::counted(*count as usize, "pair"));
            let is_accepted = move || (low + high) / 2.0 > threshold.get();
            view! {
                <rect x=low * WIDTH + 1.0 y=HEIGHT - height width=width - 2.0 height=height class:accepted=is_accepted>
                    <title>{title}</title>
                </rect>
            }
        };
        counts.iter().enumerate().map(bar).collect_view()
    };
    let moved = move |event| {
        let percent: f32 = event_target_value(&event).parse().unwrap_or(50.0);
        session.decide(|decisions| decisions.threshold = Some(percent.max(1.0) / 100.0));
    };
    let figures = Signal::derive(move || {
        let counts = counts.read();
        let row = |(bin, &count): (usize, &u32)| vec![bin_name(bin, counts.len()), format::count(count as usize)];
        Figures {
            columns: vec!["Probability".into(), "Pairs".into()],
            rows: counts.iter().enumerate().rev().map(row).collect(),
        }
    });
    let place = move || threshold.get() * WIDTH;
    view! {
        <figure class="histogram" part="chart">
            <svg data-chart="histogram" viewBox=format!("0 0 {WIDTH} {HEIGHT}") preserveAspectRatio="none" role="img" aria-label="Pairs by probability">
                {bars}
                <line x1=place x2=place y1="0" y2=HEIGHT></line>
            </svg>
            <input type="range" min="0" max="100" aria-label="Threshold" prop:value=move || (threshold.get() * 100.0).round() on:input=moved />
            <figcaption class="row apart hint">
                <span>"Unlikely"</span>
                <strong>{move || format!("Accept from {:.0}%", threshold.get() * 100.0)}</strong>
                <span>"Certain"</span>
            </figcaption>
        </figure>
        <FigureTable figures />
    }
}

#[component]
fn Partners(session: Session) -> impl IntoView {
    let found = session.part(|summary| Some(summary.cardinality));
    let chosen = Memo::new(move |_| session.work.read().decisions.cardinality);
    let choices = Signal::derive(move || {
        let shown = CARDINALITIES.iter().find(|entry| chosen.get().is_none() && Some(entry.0) == found.get());
        let automatic = shown.map_or("Automatic".to_owned(), |entry| format!("Automatic: {}", entry.0));
        let fixed = CARDINALITIES
            .iter()
            .map(|(cardinality, text)| (cardinality.to_string(), format!("{text} ({cardinality})")));
        [(String::new(), automatic)].into_iter().chain(fixed).collect::<Vec<_>>()
    });
    let value = Signal::derive(move || chosen.get().map(|chosen| chosen.to_string()).unwrap_or_default());
    let choose = move |value: String| {
        let cardinality =
            CARDINALITIES.iter().map(|entry| entry.0).find(|cardinality| cardinality.to_string() == value);
        session.decide(|decisions| decisions.cardinality = cardinality);
    };
    view! { <Select label="Partners" choices value on_change=choose /> }
}

//! One topic over the years, for each group.

use crossmatch::topics::{GroupProfile, YearProfile};
use leptos::prelude::*;

use super::selection::Selection;
use crate::charts::{LineChart, Series, Unit};
use crate::components::{FigureTable, Figures, Select};

/// A share of fewer documents is noise, so such a year is left out, unless the group is small throughout.
const LEAST_DOCUMENTS: usize = 8;

#[component]
pub fn Timeline(selection: Selection) -> impl IntoView {
    let comparison = selection.comparison;
    let picked = RwSignal::new(None);
    Effect::new(move || selection.topic.get().into_iter().for_each(|topic| picked.set(Some(topic))));
    let axis =
        Memo::new(move |_| selection.axis_ids().into_iter().position(|id| Some(id) == picked.get()).unwrap_or(0));
    let series = Memo::new(move |_| {
        let series = |profile: &GroupProfile| {
            let least = LEAST_DOCUMENTS.min(profile.group.documents / 30);
            let point = |year: &YearProfile| match selection.unit.get() {
                Unit::Share => Some((year.year, *year.shares.get(axis.get()).filter(|_| year.documents >= least)?)),
                Unit::Count => Some((year.year, *year.counts.get(axis.get())? as f32)),
            };
            Series { name: profile.group.name.clone(), points: profile.years.iter().filter_map(point).collect() }
        };
        comparison.read().groups.iter().map(series).collect::<Vec<_>>()
    });
    let figures = Signal::derive(move || {
        let series = series.read();
        let years: std::collections::BTreeSet<u16> =
            series.iter().flat_map(|series| &series.points).map(|point| point.0).collect();
        let value = |series: &Series<(u16, f32)>, year| {
            series
                .points
                .iter()
                .find(|point| point.0 == year)
                .map_or("–".to_owned(), |point| selection.unit.get().text(point.1))
        };
        Figures {
            columns: std::iter::once("Year".to_owned())
                .chain(series.iter().map(|series| series.name.clone()))
                .collect(),
            rows: years
                .into_iter()
                .map(|year| {
                    std::iter::once(year.to_string()).chain(series.iter().map(|series| value(series, year))).collect()
                })
                .collect(),
        }
    });
    let choices = Signal::derive(move || {
        comparison.read().axes.iter().map(|axis| (axis.id.to_string(), axis.title.clone())).collect::<Vec<_>>()
    });
    let current = move || choices.read().get(axis.get()).cloned().unwrap_or_default();
    view! {
        <section class="card" aria-label="Over time" hidden=move || series.read().iter().all(|series| series.points.len() < 2)>
            <div class="row apart">
                <div>
                    <h2>"Over time"</h2>
                    <p class="hint">{move || if selection.unit.get() == Unit::Share { "The topic's share of each year. Years with very few documents are left out." } else { "Documents about the topic in each year." }}</p>
                </div>
                <Select label="Topic" choices value=Signal::derive(move || current().0) on_change={move |id: String| picked.set(id.parse().ok())} />
            </div>
            <LineChart title=Signal::derive(move || format!("{} over time", current().1)) series unit=selection.unit />
            <FigureTable figures />
        </section>
    }
}

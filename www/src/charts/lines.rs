//! A line chart over years.

use leptos::prelude::*;

use super::{FAINT_INK, GRID, Series, Unit, frame, legend, path, trace, width_of};

const PLOT_HEIGHT: f32 = 200.0;
const LEFT: f32 = 46.0;
const RIGHT: f32 = 20.0;
const TOP: f32 = 12.0;
const YEAR_LABEL_WIDTH: f32 = 48.0;

/// Each point is a year and its value, in order of year.
#[component]
pub fn LineChart(
    #[prop(into)] title: Signal<String>,
    #[prop(into)] series: Signal<Vec<Series<(u16, f32)>>>,
    #[prop(into)] unit: Signal<Unit>,
) -> impl IntoView {
    let holder = NodeRef::new();
    let width = width_of(holder);
    let chart = move || {
        let (width, series, unit) = (width.get()?, series.get(), unit.get());
        let points = || series.iter().flat_map(|series| &series.points);
        let (first, last) = (points().map(|point| point.0).min()?, points().map(|point| point.0).max()?);
        let ticks = unit.ticks(points().map(|point| point.1).fold(0.0, f32::max));
        let (year_width, highest) = ((width - LEFT - RIGHT) / f32::from(last - first + 1), ticks.last()?.0);
        let x = |year: u16| LEFT + (f32::from(year - first) + 0.5) * year_width;
        let y = |value: f32| TOP + PLOT_HEIGHT * (1.0 - value / highest);

        let levels = || std::iter::once((0.0, "0".to_owned())).chain(ticks.iter().cloned());
        let grid: String =
            levels().map(|(value, _)| path([(LEFT, y(value)), (width - RIGHT, y(value))], false)).collect();
        let level_labels = levels().map(|(value, text)| (LEFT - 8.0, y(value) + 4.0, "end", text));
        let years = (first..=last).step_by(((YEAR_LABEL_WIDTH / year_width).ceil() as usize).max(1));
        let year_labels = years.map(|year| (x(year), y(0.0) + 18.0, "middle", year.to_string()));
        let label = |(x, y, anchor, text): (f32, f32, &'static str, String)| {
            view! { <text class="faint-ink" x=x y=y font-size="12" text-anchor=anchor fill=FAINT_INK>{text}</text> }
        };
        let traces = series.iter().enumerate().map(|(index, Series { name, points })| {
            let point =
                |&(year, value): &(u16, f32)| ((x(year), y(value)), format!("{name}, {year}: {}", unit.text(value)));
            trace(index, points.iter().map(point).collect(), false)
        });
        let names: Vec<&str> = series.iter().map(|series| series.name.as_str()).collect();
        let (legend, legend_height) = legend(&names, width, y(0.0) + 28.0);
        let contents = view! {
            <path class="grid" d=grid stroke=GRID />
            {level_labels.chain(year_labels).map(label).collect_view()}
            {traces.collect_view()}
            {legend}
        };
        Some(frame("lines", title.get(), (width, y(0.0) + 28.0 + legend_height), contents.into_any()))
    };
    view! { <div class="chart" part="chart" node_ref=holder>{chart}</div> }
}

//! A radar chart.

use std::f32::consts::TAU;

use leptos::prelude::*;

use super::{
    FAINT_INK, GRID, INK, LETTER_WIDTH, Series, Unit, frame, legend, path, shortened, text_width, trace, width_of,
};

const LABEL_LINES: usize = 3;
const LABEL_GAP: f32 = 10.0;

/// Each series has a value for each of `axes`. Choosing an axis calls `on_axis` with its index.
#[component]
pub fn RadarChart(
    #[prop(into)] axes: Signal<Vec<String>>,
    #[prop(into)] series: Signal<Vec<Series<f32>>>,
    #[prop(into)] unit: Signal<Unit>,
    #[prop(into)] chosen: Signal<Option<usize>>,
    on_axis: Callback<usize>,
) -> impl IntoView {
    let holder = NodeRef::new();
    let width = width_of(holder);
    let chart = move || {
        let (width, axes, series, unit) = (width.get()?, axes.get(), series.get(), unit.get());
        let font_size = if width < 480.0 { 10.5 } else { 13.0 };
        let margin = (width * 0.245).min(150.0);
        let radius = (width / 2.0 - margin - LABEL_GAP).min(190.0);
        let label_room = LABEL_LINES as f32 * font_size * 1.2 + LABEL_GAP;
        let centre = (width / 2.0, label_room + radius);
        let direction = |axis: usize| (TAU * axis as f32 / axes.len() as f32).sin_cos();
        let at = |axis: usize, distance: f32| {
            (centre.0 + direction(axis).0 * distance, centre.1 - direction(axis).1 * distance)
        };

        let ticks = unit.ticks(series.iter().flat_map(|series| &series.points).copied().fold(0.0, f32::max));
        let scale = radius / ticks.last()?.0;
        let rings = ticks.iter().map(|(value, _)| path((0..axes.len()).map(|axis| at(axis, value * scale)), true));
        let spokes = (0..axes.len()).map(|axis| path([centre, at(axis, radius)], false));
        let grid: String = rings.chain(spokes).collect();
        // Between two spokes, where no point can cover them.
        let tick_label = |(value, text): (f32, String)| {
            let (a, b) = (at(0, value * scale), at(axes.len() - 1, value * scale));
            view! { <text class="faint-ink halo" x=(a.0 + b.0) / 2.0 y=(a.1 + b.1) / 2.0 + 3.0 font-size=font_size - 2.0 text-anchor="middle" fill=FAINT_INK stroke="#fff" stroke-width="3" paint-order="stroke" pointer-events="none">{text}</text> }
        };
        let traces = series.iter().enumerate().map(|(index, Series { name, points })| {
            let point = |((axis, value), title): ((usize, &f32), &String)| {
                (at(axis, value * scale), format!("{name}, {title}: {}", unit.text(*value)))
            };
            trace(index, points.iter().enumerate().zip(&axes).map(point).collect(), true)
        });
        let label = |(axis, title): (usize, &String)| {
            let ((across, up), (x, y)) = (direction(axis), at(axis, radius + LABEL_GAP));
            let anchor = if across.abs() < 0.1 {
                "middle"
            } else if across > 0.0 {
                "start"
            } else {
                "end"
            };
            let room = if anchor == "middle" {
                (TAU * radius / axes.len() as f32 * 1.8).min(margin * 1.3)
            } else {
                (width - x).min(x).min(margin * 1.15) - 2.0
            };
            let lines = wrap(title, (room / (font_size * LETTER_WIDTH)) as usize);
            let line_height = font_size * 1.2;
            let top = y - lines.len() as f32 * line_height * (1.0 + (up * 1.1).clamp(-1.0, 1.0).powi(3)) / 2.0;
            // The unseen space keeps words apart for a screen reader.
            let line = |(number, text): (usize, String)| view! { <tspan x=x y=top + (number as f32 + 0.78) * line_height>{text}</tspan><tspan font-size="0">" "</tspan> };
            let on_key = move |event: web_sys::KeyboardEvent| {
                if matches!(event.key().as_str(), "Enter" | " ") {
                    event.prevent_default();
                    on_axis.run(axis);
                }
            };
            view! {
                <text
                    class="ink axis"
                    role="button"
                    tabindex="0"
                    aria-label=title.clone()
                    aria-pressed=move || (chosen.get() == Some(axis)).to_string()
                    font-size=font_size
                    text-anchor=anchor
                    fill=INK
                    on:click=move |_| on_axis.run(axis)
                    on:keydown=on_key
                >
                    {lines.into_iter().enumerate().map(line).collect_view()}
                </text>
            }
        };
        let names: Vec<&str> = series.iter().map(|series| series.name.as_str()).collect();
        let (legend, legend_height) = legend(&names, width, 2.0 * centre.1);
        let contents = view! {
            <path class="grid" d=grid fill="none" stroke=GRID />
            {traces.collect_view()}
            {ticks.into_iter().rev().step_by(if radius < 110.0 { 2 } else { 1 }).map(tick_label).collect_view()}
            {axes.iter().enumerate().map(label).collect_view()}
            {legend}
        };
        Some(frame(
            "radar",
            format!("Radar chart of {}", names.join(", ")),
            (width, (2.0 * centre.1 + legend_height).ceil()),
            contents.into_any(),
        ))
    };
    view! { <div class="chart" part="chart" node_ref=holder>{move || (!axes.read().is_empty()).then(chart)}</div> }
}

/// Lines of at most `letters`, broken between words.
fn wrap(title: &str, letters: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in title.split_whitespace() {
        let is_full = lines.len() == LABEL_LINES;
        match lines.last_mut() {
            Some(line) if is_full || text_width(line) + 1 + text_width(word) <= letters => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines.iter().map(|line| shortened(line, letters)).collect()
}

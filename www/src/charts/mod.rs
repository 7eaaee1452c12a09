//! SVG charts. Each carries its colours and legend as attributes, so that it looks right when saved as a file.

mod lines;
mod radar;

use leptos::html::Div;
use leptos::prelude::*;
pub use lines::LineChart;
pub use radar::RadarChart;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "host")]
extern "C" {
    #[wasm_bindgen(js_name = watchWidth)]
    fn watch_width(element: &web_sys::Element, listener: JsValue);

    /// `format` is `svg` or `png`.
    #[wasm_bindgen(js_name = saveChart, catch)]
    pub async fn save_chart(holder: &web_sys::Element, name: &str, format: &str) -> Result<JsValue, JsValue>;
}

const FONT: &str = "Inter, system-ui, 'Segoe UI', Arial, sans-serif";
const INK: &str = "#1a202b";
const FAINT_INK: &str = "#586274";
const GRID: &str = "#dfe3e9";
/// The light theme's `--series-*`. Dashes tell the series apart where colour cannot.
const SERIES: [(&str, &str); 5] =
    [("#0072b2", "none"), ("#d55e00", "7 3"), ("#009e73", "2 3"), ("#b5578d", "10 3 2 3"), ("#4d4d4d", "4 5")];
/// The mean width of a letter, as a share of the font size.
const LETTER_WIDTH: f32 = 0.56;

pub const MOST_SERIES: usize = SERIES.len();

#[derive(Clone, PartialEq)]
pub struct Series<Point> {
    pub name: String,
    pub points: Vec<Point>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Share,
    Count,
}

impl Unit {
    pub fn text(self, value: f32) -> String {
        match self {
            Self::Share => crate::format::percent(value),
            Self::Count => crate::format::count(value as usize),
        }
    }

    /// Round values from above zero to at least `highest`, with their text.
    fn ticks(self, highest: f32) -> Vec<(f32, String)> {
        let rough = highest.max(if self == Self::Share { 0.004 } else { 4.0 }) / 4.0;
        let magnitude = 10f32.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .into_iter()
            .map(|lead| lead * magnitude)
            .find(|&step| step >= rough * 0.7)
            .unwrap_or(10.0 * magnitude);
        let values = (1..=((highest / step).ceil() as usize).max(1)).map(|tick| tick as f32 * step);
        values.map(|value| (value, self.text(value).replace(".0%", "%"))).collect()
    }
}

/// The class that gives an element the colour of a series.
pub fn series_class(index: usize) -> String {
    format!("series-{}", index % MOST_SERIES + 1)
}

/// The width of a chart's holder, once it is known. Charts are drawn at that size, so that text is never scaled.
fn width_of(holder: NodeRef<Div>) -> Memo<Option<f32>> {
    let width = RwSignal::new(None);
    holder.on_load(move |element| {
        watch_width(
            &element,
            Closure::<dyn Fn(f32)>::new(move |pixels| _ = width.try_set(Some(pixels))).into_js_value(),
        );
    });
    Memo::new(move |_| width.get())
}

/// In letters. Chinese ones are twice as wide as Latin ones.
fn text_width(text: &str) -> usize {
    text.chars().map(|letter| if letter >= '\u{2e80}' { 2 } else { 1 }).sum()
}

pub fn shortened(text: &str, letters: usize) -> String {
    let mut kept = text.to_owned();
    if text_width(text) > letters {
        while !kept.is_empty() && text_width(&kept) >= letters {
            kept.pop();
        }
        kept.push('…');
    }
    kept
}

/// Centred rows of swatches and names from `top` down, and the height that they take.
fn legend(names: &[&str], width: f32, top: f32) -> (AnyView, f32) {
    const SIZE: f32 = 13.0;
    const ROW: f32 = 22.0;
    const SWATCH: f32 = 34.0;
    let mut rows: Vec<Vec<(usize, String, f32)>> = vec![Vec::new()];
    let length = |row: &[(usize, String, f32)]| row.iter().map(|entry| entry.2).sum::<f32>();
    for (index, name) in names.iter().enumerate() {
        let name = shortened(name, 32);
        let room = SWATCH + text_width(&name) as f32 * SIZE * LETTER_WIDTH + 22.0;
        if rows.last().is_some_and(|row| !row.is_empty() && length(row) + room > width) {
            rows.push(Vec::new());
        }
        rows.last_mut().expect("there is a first row").push((index, name, room));
    }
    let mut entries = Vec::new();
    for (line, row) in rows.iter().enumerate() {
        let (mut x, y) = ((width - length(row)) / 2.0 + 10.0, top + (line as f32 + 0.5) * ROW);
        for (index, name, room) in row {
            let (colour, dashes) = SERIES[index % MOST_SERIES];
            entries.push(view! {
                <g class=series_class(*index) color=colour>
                    <path d=format!("M{x},{y}h26") stroke="currentColor" stroke-width="3" stroke-dasharray=dashes />
                </g>
                <text class="ink" x=x + SWATCH y=y + 4.5 font-size=SIZE font-weight="600" fill=INK>{name.clone()}</text>
            });
            x += room;
        }
    }
    (entries.into_any(), rows.len() as f32 * ROW)
}

/// One series as a line through `points`, each with a tooltip.
fn trace(index: usize, points: Vec<((f32, f32), String)>, is_closed: bool) -> AnyView {
    let (colour, dashes) = SERIES[index % MOST_SERIES];
    let outline = path(points.iter().map(|point| point.0), is_closed);
    let dot = |((x, y), tip): ((f32, f32), String)| {
        view! { <circle cx=x cy=y r="3.5" fill="currentColor">{leptos::svg::title().child(tip)}</circle> }
    };
    view! {
        <g class=series_class(index) color=colour>
            <path
                d=outline
                fill=if is_closed { "currentColor" } else { "none" }
                fill-opacity="0.13"
                stroke="currentColor"
                stroke-width="2"
                stroke-dasharray=dashes
                stroke-linejoin="round"
                pointer-events="none"
            />
            {points.into_iter().map(dot).collect_view()}
        </g>
    }
    .into_any()
}

fn path(points: impl IntoIterator<Item = (f32, f32)>, is_closed: bool) -> String {
    let corners: Vec<_> = points.into_iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
    if corners.is_empty() {
        String::new()
    } else {
        format!("M{}{}", corners.join("L"), if is_closed { "Z" } else { "" })
    }
}

fn frame(kind: &'static str, label: String, (width, height): (f32, f32), contents: AnyView) -> AnyView {
    view! {
        <svg data-chart=kind role="group" aria-label=label width=width height=height viewBox=format!("0 0 {width} {height}") font-family=FONT>
            <rect class="paper" width=width height=height fill="#fff" />
            {contents}
        </svg>
    }
    .into_any()
}

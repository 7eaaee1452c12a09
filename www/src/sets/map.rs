//! The table's columns on a map of classes.

use crossmatch::sets::MapPoint;
use leptos::prelude::*;

use super::class_label;
use super::state::Sets;
use crate::api;
use crate::components::{FigureTable, Figures, Job, JobStatus};

const SIZE: [f32; 2] = [860.0, 500.0];
const MARGIN: [f32; 2] = [90.0, 36.0];
const LETTER_WIDTH: f32 = 7.4;
const LINE_HEIGHT: f32 = 16.0;

#[component]
pub fn ClassMap(sets: Sets) -> impl IntoView {
    let (job, points) = (Job::new(), RwSignal::new(None::<Vec<MapPoint>>));
    Effect::new(move || {
        let Some(classified) = sets.classified.get() else {
            job.cancel();
            return points.set(None);
        };
        job.run("Drawing the map", move |run| async move {
            // The map is made of the built-in classes, whichever packs classify.
            points.try_set(Some(api::from_js(
                api::call("mapColumns", &[&classified.table.js, &run.options(&())]).await?,
            )?));
            Ok(())
        });
    });
    let card = |points: Vec<MapPoint>| {
        let drawing = if points.is_empty() {
            view! { <p class="empty">"No column of this table holds names."</p> }.into_any()
        } else {
            drawing(&points)
        };
        view! {
            <section class="card" aria-label="Map">
                <h2>"Your columns among the known classes"</h2>
                <p class="hint">"Blue squares are columns of names, and grey dots are classes. The nearer two are, the more alike their names."</p>
                {drawing}
            </section>
        }
    };
    view! { <JobStatus job />{move || points.get().map(card)} }
}

/// Left, top, right and bottom.
type Bounds = [f32; 4];

fn overlap(a: &Bounds, b: &Bounds) -> f32 {
    (a[2].min(b[2]) - a[0].max(b[0])).max(0.0) * (a[3].min(b[3]) - a[1].max(b[1])).max(0.0)
}

/// The place around a point where a label covers the least of what is already drawn.
fn place_label([x, y]: [f32; 2], width: f32, taken: &[Bounds]) -> Bounds {
    let (left, middle, level) = (-9.0 - width, -width / 2.0, -LINE_HEIGHT / 2.0);
    let (above, below) = (-6.0 - LINE_HEIGHT, 6.0);
    let offsets = [
        (9.0, level),
        (left, level),
        (middle, above),
        (middle, below),
        (5.0, above),
        (5.0, below),
        (left, above),
        (left, below),
    ];
    let places = offsets.map(|(right, down)| [x + right, y + down, x + right + width, y + down + LINE_HEIGHT]);
    let cost = |place: &Bounds| {
        let outside = width * LINE_HEIGHT - overlap(place, &[0.0, 0.0, SIZE[0], SIZE[1]]);
        (outside + taken.iter().map(|other| overlap(place, other)).sum::<f32>()).round() as u32
    };
    places.into_iter().min_by_key(cost).unwrap_or(places[0])
}

fn drawing(points: &[MapPoint]) -> AnyView {
    let centre = |point: &MapPoint| {
        [0, 1].map(|axis| MARGIN[axis] + [point.x, point.y][axis] * (SIZE[axis] - 2.0 * MARGIN[axis]))
    };
    let mut taken: Vec<Bounds> = points.iter().map(centre).map(|[x, y]| [x - 6.0, y - 6.0, x + 6.0, y + 6.0]).collect();
    let marks = points.iter().map(|point| {
        let [x, y] = centre(point);
        let label: String =
            if point.column.is_some() { point.label.chars().take(28).collect() } else { class_label(&point.label) };
        let [left, top, right, bottom] = place_label([x, y], label.chars().count() as f32 * LETTER_WIDTH, &taken);
        taken.push([left, top, right, bottom]);
        // Anchored on the side of the point, since the width is only an estimate.
        let (anchor, at) = if left > x {
            ("start", left)
        } else if right < x {
            ("end", right)
        } else {
            ("middle", x)
        };
        let (size, rounding, look) = if point.column.is_some() { (11.0, 2.0, "column") } else { (7.0, 4.0, "class") };
        view! {
            <g class=look>
                <rect x=x - size / 2.0 y=y - size / 2.0 width=size height=size rx=rounding />
                <text x=at y=bottom - 4.0 text-anchor=anchor>{label}</text>
            </g>
        }
    });
    let marks = marks.collect_view();
    let row = |point: &MapPoint| {
        let (name, kind) = if point.column.is_some() {
            (point.label.clone(), "Your column")
        } else {
            (class_label(&point.label), "Class")
        };
        vec![name, kind.to_owned(), format!("{:.2}", point.x), format!("{:.2}", point.y)]
    };
    let figures = Figures {
        columns: ["Name", "Kind", "Across", "Down"].map(str::to_owned).to_vec(),
        rows: points.iter().map(row).collect(),
    };
    view! {
        <div class="class-map scroll" tabindex="0" role="group" aria-label="Map of columns and classes">
            <svg data-chart="map" viewBox=format!("0 0 {} {}", SIZE[0], SIZE[1])>{marks}</svg>
        </div>
        <FigureTable figures />
    }
    .into_any()
}

//! The radar chart, and the choice of its groups and axes.

use leptos::html::Div;
use leptos::prelude::*;

use super::selection::{AXES, Selection};
use super::session::{Session, Source};
use crate::charts::{self, RadarChart, Series, Unit, series_class};
use crate::components::{FigureTable, Figures, Job, JobStatus, Select, Tabs};
use crate::place::Place;

/// The largest groups have a button each; the rest are in a list.
const BUTTONS: usize = 20;
/// The topics that are named for each group under the heading.
const LEADS: usize = 3;

#[component]
pub fn GroupPicker(session: Session, selection: Selection) -> impl IntoView {
    let names: Vec<String> = session.overview.read_untracked().groups.iter().map(|group| group.name.clone()).collect();
    let count = names.len();
    let name = move |group: usize| session.overview.read_untracked().groups[group].name.clone();
    let shown = move || {
        let mut shown: Vec<usize> = (0..count.min(BUTTONS))
            .chain(selection.groups.get().into_iter().filter(|&group| group >= BUTTONS))
            .collect();
        shown.sort_by_cached_key(|&group| name(group).to_lowercase());
        shown
    };
    let button = move |group: usize| {
        let place = move || selection.groups.read().iter().position(|&chosen| chosen == group);
        view! {
            <button
                class=move || format!("chip {}", place().map(series_class).unwrap_or_default())
                aria-pressed=move || place().is_some().to_string()
                on:click=move |_| selection.toggle_group(group)
            >
                {name(group)}
            </button>
        }
    };
    let others = (count > BUTTONS).then(|| {
        let rest = names.into_iter().enumerate().skip(BUTTONS).map(|(group, name)| (group.to_string(), name));
        let choices: Vec<_> = std::iter::once((String::new(), "Choose…".to_owned())).chain(rest).collect();
        let add = move |group: String| group.parse().into_iter().for_each(|group| selection.toggle_group(group));
        view! { <Select label="Other groups" choices value=String::new() on_change=add /> }
    });
    let label = if session.source == Source::Patents { "Companies" } else { "Groups" };
    view! {
        <div class="row picker" role="group" aria-label=label hidden=count < 3>
            <For each=shown key=|&group| group children=button />
            <span class="hint">"Up to five"</span>
            {others}
        </div>
    }
}

/// `children` stand beside the buttons that save the chart.
#[component]
pub fn Competitors(
    session: Session,
    selection: Selection,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let comparison = selection.comparison;
    let holder = NodeRef::<Div>::new();
    let saving = Job::new();
    let titles = Memo::new(move |_| comparison.read().axes.iter().map(|axis| axis.title.clone()).collect::<Vec<_>>());
    let series = Memo::new(move |_| {
        let series = |profile| Series { points: selection.values(profile), name: profile.group.name.clone() };
        comparison.read().groups.iter().map(series).collect::<Vec<_>>()
    });
    let figures = move |text: &dyn Fn(f32) -> String| {
        let series = series.read();
        let row = |(axis, title): (usize, String)| {
            std::iter::once(title).chain(series.iter().map(|series| text(series.points[axis]))).collect()
        };
        let columns =
            std::iter::once("Topic".to_owned()).chain(series.iter().map(|series| series.name.clone())).collect();
        Figures { columns, rows: titles.get().into_iter().enumerate().map(row).collect() }
    };
    let save = move |format: &'static str| {
        let (exact, chart) = (figures(&|value| value.to_string()), holder.get_untracked());
        saving.run("Saving", move |run| async move {
            match chart.filter(|_| format != "csv") {
                Some(chart) => Ok(charts::save_chart(&chart, "radar", format).await.map(drop)?),
                None => exact.download("radar", &run).await,
            }
        });
    };
    let save_button = move |format: &'static str| {
        let name = format.to_uppercase();
        view! { <button class="small" aria-label=format!("Save as {name}") on:click=move |_| save(format)>{name.clone()}</button> }
    };
    let has_controls = Place::here().has_controls();
    let leads = move || {
        let (series, titles) = (series.read(), titles.read());
        let lead = |(group, own): (usize, &Series<f32>)| {
            let topics: Vec<_> =
                leading_axes(&series, group).into_iter().take(LEADS).map(|axis| titles[axis].as_str()).collect();
            (!topics.is_empty()).then(|| view! {
                <li><span class=format!("swatch {}", series_class(group))></span><strong>{own.name.clone()}</strong>" leads in "{topics.join(" · ")}</li>
            })
        };
        series.iter().enumerate().filter_map(lead).collect_view()
    };
    let heading = move || series.read().iter().map(|series| series.name.as_str()).collect::<Vec<_>>().join(" vs ");
    let explanation = move || match selection.unit.get() {
        Unit::Share => "How much of each one's writing is about each topic. Click a topic to see its documents.",
        Unit::Count => "How many of each one's documents are about each topic. Click a topic to see them.",
    };
    view! {
        <section class="card" part="card" aria-label="Radar chart">
            <div class="row apart">
                <h2 part="heading">{heading}</h2>
                <Tabs
                    compact=true
                    label="Measure"
                    tabs=vec![("share", "Share".to_owned()), ("count", "Count".to_owned())]
                    current=Signal::derive(move || if selection.unit.get() == Unit::Share { "share" } else { "count" }.to_owned())
                    on_select=move |measure| selection.set_measure(measure)
                />
            </div>
            <ul class="leads" part="summary" aria-label="Who leads where">{leads}</ul>
            <JobStatus job=selection.job />
            <div node_ref=holder>
                <RadarChart
                    axes=titles
                    series
                    unit=selection.unit
                    chosen=Signal::derive(move || selection.axis_ids().into_iter().position(|id| Some(id) == selection.topic.get()))
                    on_axis=Callback::new(move |axis: usize| selection.show_topic(Some(comparison.read_untracked().axes[axis].id)))
                />
            </div>
            <p class="hint">{explanation}</p>
            {has_controls.then(|| view! { <AxisChoices session selection /> })}
            <FigureTable figures=Signal::derive(move || figures(&|value| selection.unit.get().text(value))) />
            <div class="row apart" hidden=!has_controls>
                <div class="row"><span class="hint">"Save as"</span> {["svg", "png", "csv"].map(save_button)}</div>
                {children.map(|children| children())}
            </div>
            <JobStatus job=saving />
        </section>
    }
}

/// The axes on which `group` is ahead of every other, widest lead first.
fn leading_axes(series: &[Series<f32>], group: usize) -> Vec<usize> {
    let lead = |(axis, own): (usize, &f32)| {
        let others = series.iter().enumerate().filter(|other| other.0 != group);
        Some((axis, own - others.map(|(_, other)| other.points[axis]).reduce(f32::max)?)).filter(|lead| lead.1 > 0.0)
    };
    let mut leads: Vec<_> = series[group].points.iter().enumerate().filter_map(lead).collect();
    leads.sort_by(|a, b| b.1.total_cmp(&a.1));
    leads.into_iter().map(|(axis, _)| axis).collect()
}

#[component]
fn AxisChoices(session: Session, selection: Selection) -> impl IntoView {
    let counts: Vec<_> = AXES.map(|count| (count.to_string(), count.to_string())).collect();
    let addable = Signal::derive(move || {
        let (overview, axes) = (session.overview.read(), selection.axis_ids());
        let topics = overview.topics.iter().filter(|topic| !axes.contains(&topic.id) && axes.len() < *AXES.end());
        let mut choices: Vec<_> = topics.map(|topic| (topic.id.to_string(), topic.title.clone())).collect();
        choices.sort_by(|a, b| a.1.cmp(&b.1));
        let prompt = if axes.len() < *AXES.end() { "Choose…" } else { "Remove one first" };
        [vec![(String::new(), prompt.to_owned())], choices].concat()
    });
    let removable = move || {
        let chip = |axis: &crossmatch::topics::TopicShare| {
            let (id, title) = (axis.id, axis.title.clone());
            view! {
                <button class="chip" aria-label=format!("Remove {title}") disabled=!selection.can_toggle_axis(id) on:click=move |_| selection.toggle_axis(id)>
                    {title.clone()} " ×"
                </button>
            }
        };
        selection.comparison.read().axes.iter().map(chip).collect_view()
    };
    view! {
        <details>
            <summary>"Choose the topics"</summary>
            <div class="stack">
                <div class="row">{removable}</div>
                <div class="fields">
                    <Select label="Add a topic" choices=addable value=String::new() on_change={move |id: String| id.parse().into_iter().for_each(|id| selection.toggle_axis(id))} />
                    <Select
                        label="Number of topics"
                        choices=counts
                        value=Signal::derive(move || selection.axis_ids().len().to_string())
                        on_change={move |count: String| selection.choose_axes(Some(&count))}
                    />
                </div>
                <p hidden=move || !selection.has_own_axes.get()>
                    <button class="quiet small" on:click=move |_| selection.choose_axes(None)>"Choose them for me"</button>
                </p>
            </div>
        </details>
    }
}

//! What is being compared: groups, axes and measure. They live in the address, so Back and links work.

use crossmatch::topics::{CompareOptions, Comparison, GroupProfile};
use leptos::prelude::*;

use super::VIEW;
use super::session::{Session, Source};
use crate::api;
use crate::charts::{MOST_SERIES, Unit};
use crate::components::Job;
use crate::route::Route;

pub const PARAMETERS: [&str; 5] = ["groups", "axes", "count", "measure", "topic"];
pub const AXES: std::ops::RangeInclusive<usize> = 5..=12;

#[derive(Clone, Copy)]
pub struct Selection {
    route: Route,
    session: Session,
    /// Indices into the model's groups.
    pub groups: Memo<Vec<usize>>,
    pub unit: Memo<Unit>,
    /// The topic whose documents are listed.
    pub topic: Memo<Option<usize>>,
    pub has_own_axes: Memo<bool>,
    pub comparison: RwSignal<Comparison>,
    pub job: Job,
}

impl Selection {
    pub fn new(session: Session) -> Self {
        let route: Route = expect_context();
        let [groups, axes, count, measure, topic] = PARAMETERS.map(|name| route.parameter(VIEW, name));
        let topic_id =
            move |text: &str| text.parse().ok().filter(|&id| id < session.overview.read_untracked().topics.len());
        let groups = Memo::new(move |_| {
            let find = |tokens: &str| -> Vec<usize> {
                let all = 0..session.overview.read_untracked().groups.len();
                tokens
                    .split(',')
                    .filter_map(|wanted| all.clone().find(|&group| token(session, group) == wanted))
                    .take(MOST_SERIES)
                    .collect()
            };
            let usual = if session.source == Source::Patents { "Apple,Samsung" } else { "0,1" };
            groups.get().map(|tokens| find(&tokens)).filter(|found| !found.is_empty()).unwrap_or_else(|| find(usual))
        });
        let options = Memo::new(move |_| CompareOptions {
            axes: count.get().and_then(|count| count.parse().ok()).filter(|count| AXES.contains(count)),
            topics: axes
                .get()
                .map(|ids| ids.split(',').filter_map(topic_id).take(*AXES.end()).collect())
                .filter(|ids: &Vec<_>| !ids.is_empty()),
        });
        let selection = Self {
            route,
            session,
            groups,
            unit: Memo::new(
                move |_| if measure.read().as_deref() == Some("count") { Unit::Count } else { Unit::Share },
            ),
            topic: Memo::new(move |_| topic_id(&topic.get()?)),
            has_own_axes: Memo::new(move |_| options.read().topics.is_some()),
            comparison: RwSignal::new(Comparison { axes: Vec::new(), groups: Vec::new() }),
            job: Job::new(),
        };
        Effect::new(move || {
            let overview = session.overview.read();
            let names: Vec<_> = groups.read().iter().map(|&group| overview.groups[group].name.clone()).collect();
            let options = options.get();
            selection.job.run("Comparing", move |run| async move {
                let comparison = session.call("compare", &[&api::to_js(&names), &run.options(&options)]).await?;
                selection.comparison.try_set(api::from_js(comparison)?);
                Ok(())
            });
        });
        selection
    }

    /// Adds a group or takes it away. One too many replaces the last.
    pub fn toggle_group(self, group: usize) {
        let mut groups = self.groups.get_untracked();
        match groups.iter().position(|&chosen| chosen == group) {
            Some(_) if groups.len() == 1 => return,
            Some(at) => _ = groups.remove(at),
            None => {
                groups.truncate(MOST_SERIES - 1);
                groups.push(group);
            }
        }
        let tokens: Vec<_> = groups.into_iter().map(|group| token(self.session, group)).collect();
        self.route.select(VIEW, &[("groups", Some(&tokens.join(",")))]);
    }

    pub fn axis_ids(self) -> Vec<usize> {
        self.comparison.read().axes.iter().map(|axis| axis.id).collect()
    }

    pub fn can_toggle_axis(self, topic: usize) -> bool {
        let axes = self.axis_ids();
        if axes.contains(&topic) { axes.len() > *AXES.start() } else { axes.len() < *AXES.end() }
    }

    pub fn toggle_axis(self, topic: usize) {
        let axes = untrack(|| self.axis_ids());
        let kept = axes.iter().copied().filter(|&axis| axis != topic).chain((!axes.contains(&topic)).then_some(topic));
        self.route.select(
            VIEW,
            &[("axes", Some(&kept.map(|id| id.to_string()).collect::<Vec<_>>().join(","))), ("count", None)],
        );
    }

    /// Has that many axes chosen for the groups.
    pub fn choose_axes(self, count: Option<&str>) {
        self.route.select(VIEW, &[("count", count), ("axes", None)]);
    }

    pub fn set_measure(self, measure: &str) {
        self.route.select(VIEW, &[("measure", Some(measure))]);
    }

    pub fn show_topic(self, topic: Option<usize>) {
        self.route.select(VIEW, &[("topic", topic.map(|id| id.to_string()).as_deref())]);
    }

    /// A group's value on each axis, in the chosen measure.
    pub fn values(self, profile: &GroupProfile) -> Vec<f32> {
        match self.unit.get() {
            Unit::Share => profile.shares.clone(),
            Unit::Count => profile.counts.iter().map(|&count| count as f32).collect(),
        }
    }
}

/// How a group is written in the address. The names in a user's own data never go there.
fn token(session: Session, group: usize) -> String {
    match session.source {
        Source::Patents => session.overview.read_untracked().groups[group].name.clone(),
        _ => group.to_string(),
    }
}

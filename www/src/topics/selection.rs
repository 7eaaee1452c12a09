//! What is being compared: groups, axes and measure. They live in the address, so Back and links work.

use crossmatch::topics::{CompareOptions, Comparison, GroupProfile};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use super::VIEW;
use super::session::{Session, Source};
use crate::api::{self, Failure};
use crate::charts::{MOST_SERIES, Unit};
use crate::components::Job;
use crate::place::Place;
use crate::route::Route;

pub const PARAMETERS: [&str; 6] = ["groups", "axes", "count", "measure", "topic", "side"];
pub const AXES: std::ops::RangeInclusive<usize> = 5..=12;

#[derive(Clone, Copy)]
pub struct Selection {
    route: Route,
    session: Session,
    /// Whether groups are written by name. The names in a user's own data never go into the page's address.
    has_public_names: bool,
    /// Indices into the model's groups.
    pub groups: Memo<Vec<usize>>,
    pub unit: Memo<Unit>,
    /// The topic whose documents are listed.
    pub topic: Memo<Option<usize>>,
    /// Whether the user chose `topic` just now. One that comes from the address or an attribute takes no focus.
    pub was_topic_picked: StoredValue<bool>,
    pub has_own_axes: Memo<bool>,
    pub comparison: RwSignal<Comparison>,
    pub job: Job,
}

impl Selection {
    pub fn new(session: Session) -> Self {
        let route: Route = expect_context();
        let [groups, axes, count, measure, topic, _] = PARAMETERS.map(|name| route.parameter(VIEW, name));
        let topic_id =
            move |text: &str| text.parse().ok().filter(|&id| id < session.overview.read_untracked().topics.len());
        let place = Place::here();
        let has_public_names = !place.is_page || session.source == Source::Patents;
        let wanted = Memo::new(move |_| {
            let usual = (session.source == Source::Patents).then(|| "Apple,Samsung".to_owned());
            groups.get().or(usual).map(|list| split_list(&list)).unwrap_or_default()
        });
        let find = move |token: &String| {
            let all = &session.overview.read_untracked().groups;
            match has_public_names {
                true => all.iter().position(|group| group.name == *token),
                false => token.parse().ok().filter(|&group| group < all.len()),
            }
        };
        let groups = Memo::new(move |_| {
            let found: Vec<usize> = wanted.read().iter().filter_map(find).take(MOST_SERIES).collect();
            if found.is_empty() { (0..session.overview.read_untracked().groups.len().min(2)).collect() } else { found }
        });
        let options = Memo::new(move |_| CompareOptions {
            axes: count.get().and_then(|count| count.parse().ok()).filter(|count| AXES.contains(count)),
            topics: axes
                .get()
                .map(|ids| split_list(&ids).iter().filter_map(|id| topic_id(id)).take(*AXES.end()).collect())
                .filter(|ids: &Vec<_>| !ids.is_empty()),
        });
        let selection = Self {
            route,
            session,
            has_public_names,
            groups,
            was_topic_picked: StoredValue::new(false),
            unit: Memo::new(
                move |_| if measure.read().as_deref() == Some("count") { Unit::Count } else { Unit::Share },
            ),
            topic: Memo::new(move |_| topic_id(&topic.get()?)),
            has_own_axes: Memo::new(move |_| options.read().topics.is_some()),
            comparison: RwSignal::new(Comparison { axes: Vec::new(), groups: Vec::new() }),
            job: Job::new(),
        };
        Effect::new(move || {
            session.overview.track();
            let (names, options) = (selection.group_names(), options.get());
            // An old address may name other groups, but a wrong attribute is for its author to mend.
            let unknown = wanted.read().iter().find(|token| !place.is_page && find(token).is_none()).cloned();
            selection.job.run("Comparing", move |run| async move {
                if let Some(name) = unknown {
                    selection.comparison.try_set(Comparison { axes: Vec::new(), groups: Vec::new() });
                    return Err(no_such_group(session, &name));
                }
                let comparison = session.call("compare", &[&api::to_js(&names), &run.options(&options)]).await?;
                place.tell("report", &comparison);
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
        let all = &self.session.overview.read_untracked().groups;
        let token = |group: usize| if self.has_public_names { all[group].name.clone() } else { group.to_string() };
        self.route.select(VIEW, &[("groups", Some(&join_list(groups.into_iter().map(token).collect())))]);
    }

    pub fn group_names(self) -> Vec<String> {
        let all = &self.session.overview.read_untracked().groups;
        self.groups.read().iter().map(|&group| all[group].name.clone()).collect()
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
        self.was_topic_picked.set_value(topic != self.topic.get_untracked());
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

fn no_such_group(session: Session, name: &str) -> Failure {
    let known: Vec<_> =
        session.overview.read_untracked().groups.iter().take(12).map(|group| group.name.clone()).collect();
    Failure::new(format!("The model has no group “{name}”. Its largest are {}.", known.join(", ")))
}

#[wasm_bindgen(module = "host")]
extern "C" {
    #[wasm_bindgen(js_name = splitList)]
    fn split_list(text: &str) -> Vec<String>;

    /// A list as it is written in an address or an attribute.
    #[wasm_bindgen(js_name = joinList)]
    pub fn join_list(items: Vec<String>) -> String;
}

//! Groups side by side: the figures of a radar chart, rivals, and topics over time.

use serde::{Deserialize, Serialize};

use super::{Group, TopicShare};
use crate::math::top_k;
use crate::table::some_of;
use crate::text::fold;
use crate::topics::model::TopicModel;
use crate::{Error, ErrorCode, Result};

const DEFAULT_AXES: usize = 8;
const MAIN_AREAS: usize = 3;
const RIVALS: usize = 3;
/// In choosing axes, this much of the other groups' share counts against a topic.
const CONTRAST: f32 = 0.6;

/// Which topics become the axes of a comparison.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", default)]
pub struct CompareOptions {
    /// How many axes to choose. The default is 8.
    pub axes: Option<usize>,
    /// The ids of the topics to use as axes, in place of a choice.
    pub topics: Option<Vec<usize>>,
}

/// The figures of a radar chart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Comparison {
    /// Each with its share of all words.
    pub axes: Vec<TopicShare>,
    /// In the order asked for.
    pub groups: Vec<GroupProfile>,
}

/// One group's figures.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct GroupProfile {
    /// Its name, size and facts.
    #[serde(flatten)]
    pub group: Group,
    /// For each axis, the topic's mean share of the group's documents.
    pub shares: Vec<f32>,
    /// For each axis, how many of its documents give the topic 15% of their words or more.
    pub counts: Vec<u32>,
    /// Its share of every topic, by id.
    pub topic_shares: Vec<f32>,
    /// Its largest topics.
    pub main_areas: Vec<TopicShare>,
    /// The groups whose topics are most like its own.
    pub rivals: Vec<Rival>,
    /// Earliest first.
    pub years: Vec<YearProfile>,
}

/// A group that writes about the same topics.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct Rival {
    /// The group's name.
    pub name: String,
    /// How much of the two groups' topic shares coincide, from 0 to 1.
    pub overlap: f32,
}

/// As the fields of the same names in a group's profile, for one year.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify))]
pub struct YearProfile {
    /// The year.
    pub year: u16,
    /// How many documents the group has of that year.
    pub documents: usize,
    /// For each axis, the topic's mean share of those.
    pub shares: Vec<f32>,
    /// For each axis, how many of those are about the topic.
    pub counts: Vec<u32>,
}

impl TopicModel {
    /// Compares the groups of these names, by default on the topics that most set them apart.
    pub fn compare(&self, names: &[impl AsRef<str>], options: &CompareOptions) -> Result<Comparison> {
        if names.is_empty() || options.axes == Some(0) {
            return Err(Error::new(ErrorCode::InvalidOption, "a comparison needs at least one group and one axis"));
        }
        let groups = names.iter().map(|name| self.find_group(name.as_ref())).collect::<Result<Vec<_>>>()?;
        let shares = self.group_shares();
        let chosen: Vec<&[f32]> = groups.iter().map(|&group| shares[group].as_slice()).collect();
        let axes =
            options.topics.clone().unwrap_or_else(|| self.choose_axes(&chosen, options.axes.unwrap_or(DEFAULT_AXES)));
        let describe =
            |&id: &usize| self.topic(id).map(|topic| TopicShare { id, title: topic.title.clone(), share: topic.share });
        Ok(Comparison {
            axes: axes.iter().map(describe).collect::<Result<_>>()?,
            groups: groups.iter().map(|&group| self.profile(group, &axes, &shares)).collect(),
        })
    }

    pub(super) fn find_group(&self, name: &str) -> Result<usize> {
        let (groups, wanted) = (&self.summary.groups, fold(name.trim()));
        groups.iter().position(|group| fold(&group.name) == wanted).ok_or_else(|| {
            let names: Vec<_> = groups.iter().map(|group| &group.name).collect();
            Error::new(ErrorCode::NotFound, format!("there is no group \"{name}\"; there are {}", some_of(&names)))
        })
    }

    /// Each group's mean share of each topic.
    fn group_shares(&self) -> Vec<Vec<f32>> {
        let mut shares = vec![vec![0.0; self.summary.topics.len()]; self.summary.groups.len()];
        for (row, period) in self.totals.periods.iter().enumerate() {
            let each = (self.summary.groups[period.group].documents.max(1) as f32).recip();
            self.totals.shares.add_row_to(row, each, &mut shares[period.group]);
        }
        shares
    }

    /// The groups take turns to pick the topic that most sets them apart. Each one's picks end up side by side.
    fn choose_axes(&self, groups: &[&[f32]], count: usize) -> Vec<usize> {
        let mut free: Vec<usize> =
            self.summary.topics.iter().filter(|topic| !topic.is_general).map(|topic| topic.id).collect();
        let mut picks = vec![Vec::new(); groups.len()];
        for turn in (0..groups.len()).cycle().take(count.min(free.len())) {
            let merit = |&topic: &usize| {
                let others = groups.iter().map(|shares| shares[topic]).sum::<f32>() - groups[turn][topic];
                groups[turn][topic] - CONTRAST * others / (groups.len() - 1).max(1) as f32
            };
            picks[turn].push(free.remove(top_k((0..).zip(free.iter().map(merit)), 1)[0].0 as usize));
        }
        picks.concat()
    }

    fn profile(&self, group: usize, axes: &[usize], all_shares: &[Vec<f32>]) -> GroupProfile {
        let (totals, shares) = (&self.totals, &all_shares[group]);
        let on_axes = |rows: &crate::text::SparseRows, row: usize| -> Vec<f32> {
            let mut dense = vec![0.0; shares.len()];
            rows.add_row_to(row, 1.0, &mut dense);
            axes.iter().map(|&topic| dense[topic]).collect()
        };
        let (mut counts, mut years) = (vec![0u32; axes.len()], Vec::new());
        for (row, period) in totals.periods.iter().enumerate().filter(|(_, period)| period.group == group) {
            let own: Vec<u32> = on_axes(&totals.counts, row).into_iter().map(|count| count as u32).collect();
            counts.iter_mut().zip(&own).for_each(|(count, own)| *count = count.saturating_add(*own));
            years.extend(period.year.map(|year| YearProfile {
                year,
                documents: period.documents,
                shares: on_axes(&totals.shares, row).iter().map(|sum| sum / period.documents.max(1) as f32).collect(),
                counts: own,
            }));
        }
        let overlap = |other: &Vec<f32>| shares.iter().zip(other).map(|(a, b)| a.min(*b)).sum::<f32>();
        let others = (0..)
            .zip(all_shares.iter().map(overlap))
            .filter(|&(other, overlap)| other as usize != group && overlap > 0.0);
        let rival =
            |(other, overlap): (u32, f32)| Rival { name: self.summary.groups[other as usize].name.clone(), overlap };
        GroupProfile {
            group: self.summary.groups[group].clone(),
            shares: axes.iter().map(|&topic| shares[topic]).collect(),
            counts,
            topic_shares: shares.clone(),
            main_areas: self.largest_subjects(shares, MAIN_AREAS),
            rivals: top_k(others, RIVALS).into_iter().map(rival).collect(),
            years,
        }
    }
}

//! How alike two rows of this job can be by chance.
//!
//! A table's rows are mostly different things, so their likeness to their own nearest neighbours is chance. If the
//! tables did not overlap, the other table's rows would come no nearer than that. What comes nearer is links.

use super::corpus::Corpus;
use super::records::Records;
use crate::links::evidence::align::Alignment;
use crate::links::evidence::cells::MATCHED;
use crate::links::order::sort_values;

/// A record, and its nearest in the table being searched, counted from that table's start, with their cosines.
type Neighbours<'a> = (usize, &'a [(u32, f32)]);

/// For one measure of likeness: how near the nearest record of a table comes to records of the other table, and to
/// its own. Both lists ascend.
#[derive(Clone, Default)]
pub struct Chance {
    across: Vec<f32>,
    within: Vec<f32>,
    /// What `within` was multiplied by, because the rows of one table also share its way of writing.
    pub scale: f32,
}

/// The weighted share of a record's tokens that have a counterpart, for the record that fares worse. Unlike the
/// cosine, it hardly suffers from abbreviations and typos. `alignment` must be that of the two records.
pub fn matched_share(records: &Records, pair: [u32; 2], alignment: &Alignment) -> f32 {
    let [a, b] = [0, 1].map(|side| {
        let tokens = records.tokens(pair[side]).iter().zip(records.weights(pair[side])).zip(&alignment.scores[side]);
        tokens.fold([0.0, 1e-9], |[matched, total], ((&token, weight), &score)| {
            let value = weight * records.rarity[token as usize];
            [matched + value * f32::from(score >= MATCHED), total + value]
        })
    });
    (a[0] / a[1]).min(b[0] / b[1])
}

impl Chance {
    /// By cosine and by matched share, from samples across and within the table whose first record is `start`.
    pub fn measure(corpus: &Corpus, records: &Records, start: usize, samples: [Vec<Neighbours>; 2]) -> [Self; 2] {
        let mut alignment = Alignment::default();
        let mut share = |record: usize, (other, _): (u32, f32)| {
            let pair = [record as u32, start as u32 + other];
            alignment.align(&corpus.lexicon, pair.map(|record| records.tokens(record)));
            matched_share(records, pair, &alignment)
        };
        [Self::new(&samples, |_, (_, cosine)| cosine), Self::new(&samples, &mut share)]
    }

    fn new(samples: &[Vec<Neighbours>; 2], mut likeness: impl FnMut(usize, (u32, f32)) -> f32) -> Self {
        // The fourth nearest is hardly ever a link, so it shows what the way of writing alone is worth.
        let [(across, across_fourth), (within, within_fourth)] = samples.each_ref().map(|sample| {
            let (mut best, mut fourth) = (Vec::new(), 0.0);
            for &(record, list) in sample {
                best.push(list.iter().take(2).map(|&other| likeness(record, other)).fold(0.0, f32::max));
                fourth += list.get(3).map_or(0.0, |&other| likeness(record, other)) / sample.len() as f32;
            }
            sort_values(&mut best);
            (best, fourth + 0.05)
        });
        let scale = (across_fourth / within_fourth).min(1.0);
        Self { across, within: within.iter().map(|likeness| likeness * scale).collect(), scale }
    }

    /// The log ratio of the shares within and across that are at least this alike, and that are about this alike.
    pub fn log_ratios(&self, likeness: f32) -> [f32; 2] {
        [(likeness - 0.02, 2.0), (likeness - 0.1, likeness + 0.1)].map(|(low, high)| {
            let share = |sorted: &[f32]| {
                let count =
                    sorted.partition_point(|&other| other <= high) - sorted.partition_point(|&other| other < low);
                (count as f32 + 0.5) / (sorted.len() as f32 + 1.0)
            };
            (share(&self.within) / share(&self.across)).ln()
        })
    }

    /// The largest share of records that have a nearer neighbour across than chance explains, less sampling error.
    pub fn excess(&self) -> f32 {
        let excess_above = |cut: f32| {
            let [(across, across_variance), (within, within_variance)] = [&self.across, &self.within].map(|sorted| {
                let count = sorted.len().max(1) as f32;
                let share = (sorted.len() - sorted.partition_point(|&likeness| likeness < cut)) as f32 / count;
                (share, share * (1.0 - share) / count)
            });
            across - within - 2.0 * (across_variance + within_variance).sqrt()
        };
        (4..20).map(|cut| excess_above(cut as f32 / 20.0)).fold(0.0, f32::max)
    }
}

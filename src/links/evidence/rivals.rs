//! Compares every candidate pair, then sets each against its rivals: the first scorer's input.

use ndarray::Array2;

use super::cells::Agreement;
use super::graph::{Graph, leaders, other_end};
use super::pair::{PAIR_FEATURES, PairComparer, Strays, Writer, measure};
use crate::links::prepare::candidates::Candidates;
use crate::links::prepare::chance::Chance;
use crate::links::prepare::corpus::Corpus;
use crate::links::prepare::fields::Field;
use crate::links::prepare::records::Records;
use crate::{Progress, parallel};

const PER_RECORD: usize = measure::COUNT + 6;
pub const FIRST_FEATURES: usize = PAIR_FEATURES + 2 * PER_RECORD + 2;
const PAIRS_PER_TASK: usize = 512;
const PAIRS_PER_REPORT: usize = 32 * PAIRS_PER_TASK;

pub struct Evidence {
    pub pairs: Vec<[u32; 2]>,
    /// A row for each pair.
    pub features: Array2<f32>,
    /// A row for each pair, a column for each field.
    pub levels: Array2<Agreement>,
    pub strays: Vec<Strays>,
    pub chance: [[Chance; 2]; 2],
}

impl Evidence {
    pub fn gather(
        corpus: &Corpus,
        records: &Records,
        fields: &[Field],
        candidates: Candidates,
        progress: Progress,
    ) -> Self {
        let count = candidates.pairs.len();
        let mut features = Vec::with_capacity(count * FIRST_FEATURES);
        let (mut levels, mut strays) = (Vec::with_capacity(count * fields.len()), Vec::with_capacity(count));
        for block in candidates.pairs.chunks(PAIRS_PER_REPORT) {
            progress.report("Comparing rows", 0.9 * strays.len() as f32 / count as f32);
            let tasks: Vec<_> = block.chunks(PAIRS_PER_TASK).collect();
            let comparer = || PairComparer::new(corpus, records, fields);
            let done = parallel::map_with(0..tasks.len(), comparer, |comparer, task| {
                let (mut rows, mut levels) = (vec![0.0; tasks[task].len() * FIRST_FEATURES], Vec::new());
                let compare = |(&pair, row): (&[u32; 2], &mut [f32])| {
                    comparer.compare(pair, candidates.cosine(records, pair), &mut row[..PAIR_FEATURES], &mut levels)
                };
                let strays: Vec<Strays> =
                    tasks[task].iter().zip(rows.chunks_mut(FIRST_FEATURES)).map(compare).collect();
                (rows, levels, strays)
            });
            for task in done {
                features.extend(task.0);
                levels.extend(task.1);
                strays.extend(task.2);
            }
        }
        add_rivals(corpus, records, &candidates, &mut features);
        Self {
            pairs: candidates.pairs,
            features: Array2::from_shape_vec((count, FIRST_FEATURES), features).expect("a row for each pair"),
            levels: Array2::from_shape_vec((count, fields.len()), levels).expect("a row for each pair"),
            strays,
            chance: candidates.chance,
        }
    }
}

fn add_rivals(corpus: &Corpus, records: &Records, candidates: &Candidates, features: &mut [f32]) {
    let pairs = &candidates.pairs;
    let measures: Vec<[f32; measure::COUNT]> =
        features.chunks(FIRST_FEATURES).map(|row| std::array::from_fn(|measure| row[measure])).collect();
    let by_base = leaders(records.count(), pairs, |pair| measures[pair][measure::BASE]);
    let graph = Graph::new(records.count(), pairs);
    // For each record: the two highest values of each measure, and its four highest of the first.
    let tops = parallel::map(0..records.count(), |record| {
        let mut tops = [[0.0f32; 4]; measure::COUNT];
        for pair in graph.pairs_of(record as u32) {
            for (top, &(mut value)) in tops.iter_mut().zip(&measures[pair]) {
                top.iter_mut().for_each(|place| (*place, value) = (place.max(value), place.min(value)));
            }
        }
        (tops.map(|top| [top[0], top[1]]), tops[measure::BASE])
    });
    let against_rivals = |pair: usize, record: u32| {
        let (own, (top_two, top_bases)) = (&measures[pair], &tops[record as usize]);
        let nearest = candidates.nearest[record as usize];
        let margin = |own: f32, top: &[f32]| own - if own >= top[0] - 1e-5 { top[1] } else { top[0] };
        let rival = by_base[record as usize].rival_of(pair).map(|rival| other_end(pairs[rival.0], record));
        // A rival that is much like this pair's other record may be its duplicate rather than its competitor.
        let likeness = rival.map_or(0.0, |rival| candidates.cosine(records, [rival, other_end(pairs[pair], record)]));
        let mut block = [0.0; PER_RECORD];
        let mut writer = Writer::new(&mut block);
        writer.put(&std::array::from_fn::<_, { measure::COUNT }, _>(|measure| margin(own[measure], &top_two[measure])));
        let cosine = own[measure::COSINE];
        let rank = top_bases.iter().filter(|&&base| base > own[measure::BASE]).count() as f32;
        writer.put(&[rank.ln_1p(), margin(cosine, &nearest), cosine - nearest[3], likeness, likeness - cosine]);
        writer.put(&[(records.members(record).len() as f32).ln().min(2.0)]);
        writer.finish();
        block
    };
    let smaller = (0..corpus.sides.len()).map(|side| records.of_side(side).len()).fold(1000, usize::min);
    for (index, rows) in features.chunks_mut(PAIRS_PER_REPORT * FIRST_FEATURES).enumerate() {
        let first = index * PAIRS_PER_REPORT;
        let range = first..first + rows.len() / FIRST_FEATURES;
        let blocks = parallel::map(range, |pair| pairs[pair].map(|record| against_rivals(pair, record)));
        for (row, [a, b]) in rows.chunks_mut(FIRST_FEATURES).zip(blocks) {
            let mut writer = Writer::new(&mut row[PAIR_FEATURES..]);
            (if a <= b { [a, b] } else { [b, a] }).iter().for_each(|block| writer.put(block));
            writer.put(&[(smaller as f32).ln(), f32::from(corpus.is_single())]);
            writer.finish();
        }
    }
}

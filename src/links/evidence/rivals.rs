//! Compares every candidate pair, then sets each against its rivals: the first scorer's input.

use ndarray::Array2;

use super::cells::Agreement;
use super::graph::{Graph, Leaders, leaders, other_end};
use super::pair::{PAIR_FEATURES, PairComparer, Strays, Writer, measure};
use crate::links::prepare::candidates::Candidates;
use crate::links::prepare::chance::Chance;
use crate::links::prepare::corpus::Corpus;
use crate::links::prepare::fields::Field;
use crate::links::prepare::records::Records;
use crate::text::Probe;
use crate::{Progress, parallel};

const PER_RECORD: usize = measure::COUNT + 6;
pub const FIRST_FEATURES: usize = PAIR_FEATURES + 2 * PER_RECORD + 2;
const PAIRS_PER_TASK: usize = 64;
const PAIRS_PER_REPORT: usize = 256 * PAIRS_PER_TASK;

pub struct Evidence {
    pub pairs: Vec<[u32; 2]>,
    /// A row for each pair.
    pub features: Array2<f32>,
    /// The leading features again, close together for the many passes that read no others.
    pub measures: Vec<[f32; measure::COUNT]>,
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
        let mut features = vec![0.0; count * FIRST_FEATURES];
        let (mut levels, mut strays) = (Vec::with_capacity(count * fields.len()), Vec::with_capacity(count));
        let mut measures: Vec<[f32; measure::COUNT]> = Vec::with_capacity(count);
        for block in features.chunks_mut(PAIRS_PER_REPORT * FIRST_FEATURES) {
            let first = strays.len();
            progress.report("Comparing rows", 0.9 * first as f32 / count as f32);
            let comparer = || PairComparer::new(corpus, records, fields);
            let done =
                parallel::map_chunks(block, PAIRS_PER_TASK * FIRST_FEATURES, comparer, |comparer, task, rows| {
                    let (mut levels, mut strays, mut measures) = (Vec::new(), Vec::new(), Vec::new());
                    let start = first + task * PAIRS_PER_TASK;
                    comparer.fetch(&candidates.pairs[start..][..rows.len() / FIRST_FEATURES]);
                    for (pair, row) in (start..).zip(rows.chunks_mut(FIRST_FEATURES)) {
                        let (ends, cosine) = (candidates.pairs[pair], candidates.cosines[pair]);
                        strays.push(comparer.compare(ends, cosine, &mut row[..PAIR_FEATURES], &mut levels));
                        measures.push(std::array::from_fn(|measure| row[measure]));
                    }
                    (levels, strays, measures)
                });
            for task in done {
                levels.extend(task.0);
                strays.extend(task.1);
                measures.extend(task.2);
            }
        }
        add_rivals(corpus, records, &candidates, &measures, &mut features);
        Self {
            pairs: candidates.pairs,
            features: Array2::from_shape_vec((count, FIRST_FEATURES), features).expect("a row for each pair"),
            levels: Array2::from_shape_vec((count, fields.len()), levels).expect("a row for each pair"),
            measures,
            strays,
            chance: candidates.chance,
        }
    }
}

/// What one record's pairs have to beat.
struct Tops {
    /// The two highest values of each measure.
    two: [[f32; 2]; measure::COUNT],
    /// The four highest of the first.
    bases: [f32; 4],
}

fn add_rivals(
    corpus: &Corpus,
    records: &Records,
    candidates: &Candidates,
    measures: &[[f32; measure::COUNT]],
    features: &mut [f32],
) {
    let pairs = &candidates.pairs;
    let (by_base, graph) = parallel::join(
        || leaders(records.count(), pairs, |pair| measures[pair][measure::BASE]),
        || Graph::new(records.count(), pairs),
    );
    let tops = parallel::map(0..records.count(), |record| {
        let mut tops = [[0.0f32; 4]; measure::COUNT];
        for pair in graph.pairs_of(record as u32) {
            for (top, &(mut value)) in tops.iter_mut().zip(&measures[pair]) {
                for place in top {
                    (*place, value) = if value > *place { (value, *place) } else { (*place, value) };
                }
            }
        }
        Tops { two: tops.map(|top| [top[0], top[1]]), bases: tops[measure::BASE] }
    });
    let likenesses = likenesses(records, candidates, &graph, &by_base);
    let against_rivals = |pair: usize, end: usize| {
        let record = pairs[pair][end];
        let (own, tops, nearest) = (&measures[pair], &tops[record as usize], candidates.nearest[record as usize]);
        let margin = |own: f32, top: &[f32]| own - if own >= top[0] - 1e-5 { top[1] } else { top[0] };
        let (cosine, likeness) = (own[measure::COSINE], likenesses[pair][end]);
        let mut block = [0.0; PER_RECORD];
        let mut writer = Writer::new(&mut block);
        writer
            .put(&std::array::from_fn::<_, { measure::COUNT }, _>(|measure| margin(own[measure], &tops.two[measure])));
        let rank = tops.bases.iter().filter(|&&base| base > own[measure::BASE]).count() as f32;
        writer.put(&[rank.ln_1p(), margin(cosine, &nearest), cosine - nearest[3], likeness, likeness - cosine]);
        writer.put(&[(records.members(record).len() as f32).ln().min(2.0)]);
        writer.finish();
        block
    };
    let smaller = (0..corpus.sides.len()).map(|side| records.of_side(side).len()).fold(1000, usize::min);
    let of_job = [(smaller as f32).ln(), f32::from(corpus.is_single())];
    parallel::map_chunks(
        features,
        PAIRS_PER_TASK * FIRST_FEATURES,
        || (),
        |(), task, rows| {
            for (pair, row) in (task * PAIRS_PER_TASK..).zip(rows.chunks_mut(FIRST_FEATURES)) {
                let [a, b] = [0, 1].map(|end| against_rivals(pair, end));
                let mut writer = Writer::new(&mut row[PAIR_FEATURES..]);
                (if a <= b { [a, b] } else { [b, a] }).iter().for_each(|block| writer.put(block));
                writer.put(&of_job);
                writer.finish();
            }
        },
    );
}

/// For each end of each pair, the cosine of the other end with this end's best other partner. A rival that is much like
/// the pair's other record may be its duplicate rather than its competitor.
fn likenesses(records: &Records, candidates: &Candidates, graph: &Graph, leaders: &[Leaders]) -> Vec<[f32; 2]> {
    let pairs = &candidates.pairs;
    let blocks = parallel::map_blocks(records.count(), 256, Probe::default, |probe, block| {
        let mut found = Vec::new();
        for record in block.start as u32..block.end as u32 {
            let Some(((best, _), (second, _))) = leaders[record as usize].best().zip(leaders[record as usize].second())
            else {
                continue;
            };
            let partner = |pair: usize| candidates.vector(records, other_end(pairs[pair], record));
            probe.load(partner(best));
            for pair in graph.pairs_of(record).filter(|&pair| pair != best) {
                let likeness = probe.dot(partner(pair));
                let entry = |pair: usize| (pair as u32, pairs[pair][1] == record, likeness);
                found.push(entry(pair));
                found.extend((pair == second).then(|| entry(best)));
            }
        }
        found
    });
    let mut likenesses = vec![[0.0; 2]; pairs.len()];
    for (pair, end, likeness) in blocks.into_iter().flatten() {
        likenesses[pair as usize][usize::from(end)] = likeness;
    }
    likenesses
}

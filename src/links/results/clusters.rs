//! Groups records by average linkage: two groups merge only if their members are, on the whole, likely to be the
//! same. So one good pair between two groups does not chain them together.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

/// A pair that was never scored is probably no link, but the search also misses pairs within large groups.
const UNSCORED_WEIGHT: f32 = 0.25;
/// About how many partners the search can find for one record.
const REACH: f32 = 12.0;

/// All scored pairs between two groups.
#[derive(Clone, Copy)]
struct Bond {
    sum: f32,
    count: f32,
    /// The likeliest pair and its probability.
    best: (u32, f32),
    is_refused: bool,
}

impl Bond {
    fn strength(&self, sizes: [f32; 2]) -> f32 {
        let possible = (sizes[0] * sizes[1]).min(REACH * sizes[0].min(sizes[1]));
        match () {
            () if self.best.1 == 1.0 => 1.0,
            () if self.is_refused => 0.0,
            () => self.sum / (self.count + UNSCORED_WEIGHT * (possible - self.count).max(0.0)),
        }
    }
}

/// Each record's group, named by one of its records, and the pair that carried each merge.
/// Probabilities of exactly 1 and 0 are the user's answers: the groups must merge, or must not.
pub fn cluster(records: usize, pairs: &[[u32; 2]], probabilities: &[f32], threshold: f32) -> (Vec<u32>, Vec<usize>) {
    let mut degrees = vec![0; records];
    pairs.iter().flatten().for_each(|&record| degrees[record as usize] += 1);
    // The order of these maps reaches only the queue, which has an order of its own.
    let with_room = |degree| FxHashMap::with_capacity_and_hasher(degree, Default::default());
    let mut bonds: Vec<FxHashMap<u32, Bond>> = degrees.into_iter().map(with_room).collect();
    let mut queue = BinaryHeap::new();
    for (pair, (&[a, b], &probability)) in pairs.iter().zip(probabilities).enumerate() {
        let bond =
            Bond { sum: probability, count: 1.0, best: (pair as u32, probability), is_refused: probability == 0.0 };
        bonds[a as usize].insert(b, bond);
        bonds[b as usize].insert(a, bond);
        if probability >= threshold {
            queue.push((probability.to_bits(), Reverse([a, b])));
        }
    }
    let mut parents: Vec<u32> = (0..records as u32).collect();
    let mut sizes = vec![1.0; records];
    let mut merges = Vec::new();
    while let Some((queued, Reverse(mut ends))) = queue.pop() {
        if bonds[ends[0] as usize].len() < bonds[ends[1] as usize].len() {
            ends.reverse();
        }
        let [kept, gone] = ends;
        let Some(&bond) = bonds[kept as usize].get(&gone) else { continue };
        // Groups grow while a merge waits, which can only weaken it.
        let strength = bond.strength(ends.map(|end| sizes[end as usize]));
        if strength.to_bits() < queued {
            queue.extend((strength >= threshold).then_some((strength.to_bits(), Reverse(ends))));
            continue;
        }
        merges.push(bond.best.0 as usize);
        parents[gone as usize] = kept;
        sizes[kept as usize] += sizes[gone as usize];
        for (other, mut bond) in std::mem::take(&mut bonds[gone as usize]) {
            bonds[other as usize].remove(&gone);
            if other == kept {
                continue;
            }
            if let Some(old) = bonds[kept as usize].get(&other) {
                let best = if old.best.1 >= bond.best.1 { old.best } else { bond.best };
                let is_refused = old.is_refused || bond.is_refused;
                bond = Bond { sum: old.sum + bond.sum, count: old.count + bond.count, best, is_refused };
            }
            bonds[kept as usize].insert(other, bond);
            bonds[other as usize].insert(kept, bond);
            let strength = bond.strength([sizes[kept as usize], sizes[other as usize]]);
            queue.extend((strength >= threshold).then_some((strength.to_bits(), Reverse([kept, other]))));
        }
    }
    let root = |mut record: u32| {
        while parents[record as usize] != record {
            record = parents[record as usize];
        }
        record
    };
    ((0..records as u32).map(root).collect(), merges)
}

#[cfg(test)]
mod tests {
    use super::cluster;

    const TWO_TRIANGLES_AND_A_BRIDGE: [[u32; 2]; 7] = [[0, 1], [0, 2], [1, 2], [3, 4], [3, 5], [4, 5], [2, 3]];

    fn groups(probabilities: [f32; 7]) -> Vec<usize> {
        let (roots, _) = cluster(6, &TWO_TRIANGLES_AND_A_BRIDGE, &probabilities, 0.5);
        roots.iter().map(|root| roots.iter().position(|other| other == root).unwrap()).collect()
    }

    #[test]
    fn one_likely_pair_does_not_chain_two_groups() {
        assert_eq!(groups([0.9, 0.9, 0.9, 0.9, 0.9, 0.9, 0.8]), [0, 0, 0, 3, 3, 3]);
    }

    #[test]
    fn answers_join_and_part_groups() {
        let joined = groups([0.9, 0.9, 0.9, 0.9, 0.9, 0.9, 1.0]);
        assert_eq!(joined[2], joined[3]);
        assert_eq!(groups([0.99, 0.0, 0.98, 0.9, 0.9, 0.9, 0.1]), [0, 0, 2, 3, 3, 3]);
    }
}

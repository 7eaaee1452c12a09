//! Pairs as a graph over records, to look up a pair's rivals: the other pairs that share one of its records.

pub struct Graph {
    starts: Vec<u32>,
    edges: Vec<u32>,
}

/// A record's highest value and the pair that has it, and its second highest.
#[derive(Clone, Copy)]
pub struct Leaders([Option<(usize, f32)>; 2]);

impl Leaders {
    /// The best pair other than `pair`, with its value.
    pub fn rival_of(self, pair: usize) -> Option<(usize, f32)> {
        self.0[usize::from(self.is_led_by(pair))]
    }

    pub fn is_led_by(self, pair: usize) -> bool {
        self.0[0].is_some_and(|best| best.0 == pair)
    }

    pub fn best(self) -> Option<(usize, f32)> {
        self.0[0]
    }

    pub fn second(self) -> Option<(usize, f32)> {
        self.0[1]
    }
}

/// The leaders of each record. Ties go to the earlier pair.
pub fn leaders(records: usize, pairs: &[[u32; 2]], value: impl Fn(usize) -> f32) -> Vec<Leaders> {
    let mut leaders = vec![Leaders([None; 2]); records];
    for (pair, ends) in pairs.iter().enumerate() {
        let value = value(pair);
        for &record in ends {
            let Leaders([best, second]) = &mut leaders[record as usize];
            if best.is_none_or(|best| value > best.1) {
                *second = best.replace((pair, value));
            } else if second.is_none_or(|second| value > second.1) {
                *second = Some((pair, value));
            }
        }
    }
    leaders
}

/// The record that `ends` pairs with `record`.
pub fn other_end(ends: [u32; 2], record: u32) -> u32 {
    ends[usize::from(ends[0] == record)]
}

impl Graph {
    pub fn new(records: usize, pairs: &[[u32; 2]]) -> Self {
        let mut starts = vec![0; records + 1];
        pairs.iter().flatten().for_each(|&record| starts[record as usize + 1] += 1);
        (0..records).for_each(|record| starts[record + 1] += starts[record]);
        let mut next = starts.clone();
        let mut edges = vec![0; 2 * pairs.len()];
        for (pair, ends) in (0..).zip(pairs) {
            for &record in ends {
                edges[next[record as usize] as usize] = pair;
                next[record as usize] += 1;
            }
        }
        Self { starts, edges }
    }

    pub fn pairs_of(&self, record: u32) -> impl ExactSizeIterator<Item = usize> + Clone + '_ {
        let span = self.starts[record as usize] as usize..self.starts[record as usize + 1] as usize;
        self.edges[span].iter().map(|&pair| pair as usize)
    }
}

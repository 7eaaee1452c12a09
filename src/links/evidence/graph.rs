//! Pairs as a graph over records, to look up a pair's rivals: the other pairs that share one of its records.

pub struct Graph {
    starts: Vec<u32>,
    edges: Vec<u32>,
}

/// A record's highest value and the pair that has it, and its second highest.
#[derive(Clone, Copy)]
pub struct Leaders([(u32, f32); 2]);

const NO_PAIR: u32 = u32::MAX;

impl Leaders {
    fn at(self, rank: usize) -> Option<(usize, f32)> {
        let (pair, value) = self.0[rank];
        (pair != NO_PAIR).then_some((pair as usize, value))
    }

    /// The best pair other than `pair`, with its value.
    pub fn rival_of(self, pair: usize) -> Option<(usize, f32)> {
        self.at(usize::from(self.is_led_by(pair)))
    }

    pub fn is_led_by(self, pair: usize) -> bool {
        self.0[0].0 as usize == pair
    }

    pub fn best(self) -> Option<(usize, f32)> {
        self.at(0)
    }

    pub fn second(self) -> Option<(usize, f32)> {
        self.at(1)
    }
}

/// The leaders of each record. Ties go to the earlier pair.
pub fn leaders(records: usize, pairs: &[[u32; 2]], value: impl Fn(usize) -> f32) -> Vec<Leaders> {
    let mut leaders = vec![Leaders([(NO_PAIR, f32::NEG_INFINITY); 2]); records];
    for (pair, ends) in (0..).zip(pairs) {
        let value = value(pair as usize);
        for &record in ends {
            let Leaders([best, second]) = &mut leaders[record as usize];
            if value > best.1 {
                *second = std::mem::replace(best, (pair, value));
            } else if value > second.1 {
                *second = (pair, value);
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

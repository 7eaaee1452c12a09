//! Infers whether the rows of each side have one partner or several, and holds them to it.

use crate::links::evidence::graph::leaders;

/// Below this many links the rate of extra partners says nothing.
const FEWEST_LINKS: f32 = 20.0;
/// A side with fewer extra partners than this for each link is taken to have none.
pub const EXTRA_PARTNERS: f32 = 0.06;
/// A pair that loses to a rival stays visible, but at most this likely.
const LOSER: f32 = 0.12;

/// Whether left records, and right ones, have at most one partner.
pub fn infer(records: usize, pairs: &[[u32; 2]], probabilities: &[f32]) -> [bool; 2] {
    let leaders = leaders(records, pairs, |pair| probabilities[pair]);
    let (mut linked, mut extra) = (0.0, [0.0; 2]);
    for (pair, &probability) in probabilities.iter().enumerate().filter(|pair| *pair.1 > 0.3) {
        match pairs[pair].map(|record| leaders[record as usize].is_led_by(pair)) {
            [true, true] => linked += probability,
            [false, false] => {}
            [leads_left, _] => extra[usize::from(leads_left)] += probability,
        }
    }
    extra.map(|extra| extra < EXTRA_PARTNERS * linked || (linked < FEWEST_LINKS && extra == 0.0))
}

/// Goes from the likeliest pair down, and demotes each whose record on a single-partner side is taken.
/// A probability of exactly 1 is the user's answer, which stands. Returns the pairs that lost.
pub fn enforce(ends: usize, pairs: &[[u32; 2]], probabilities: &mut [f32], is_single: [bool; 2]) -> Vec<usize> {
    let mut order: Vec<u64> =
        (0..).zip(&*probabilities).map(|(pair, chance)| u64::from(!chance.to_bits()) << 32 | pair).collect();
    order.sort_unstable();
    // For each end, the probability of the pair that took it.
    let mut taken = vec![0.0f32; ends];
    let mut losers = Vec::new();
    for pair in order.into_iter().map(|key| key as u32 as usize) {
        let winner =
            (0..2).filter(|&side| is_single[side]).map(|side| taken[pairs[pair][side] as usize]).fold(0.0, f32::max);
        if winner > 0.0 && probabilities[pair] < 1.0 {
            // Two pairs that both look certain are a toss-up, so the doubt in the winner is set against the loser's.
            let own = probabilities[pair];
            probabilities[pair] = (own * (1.0 - winner) / (1.0 - own * winner)).min(LOSER);
            losers.push(pair);
        } else {
            pairs[pair].iter().for_each(|&end| taken[end as usize] = taken[end as usize].max(probabilities[pair]));
        }
    }
    losers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_side_with_many_second_partners_is_not_single() {
        let mut pairs: Vec<[u32; 2]> = (0..30).map(|left| [left, 100 + left]).collect();
        assert_eq!(infer(200, &pairs, &[0.9; 30]), [true, true]);
        pairs.extend((0..10).map(|left| [left, 150 + left]));
        assert_eq!(infer(200, &pairs, &[0.9; 40]), [false, true]);
    }

    #[test]
    fn a_loser_takes_nothing_from_the_next_pair() {
        let mut probabilities = [0.9, 0.8, 0.7];
        assert_eq!(enforce(4, &[[0, 2], [1, 2], [1, 3]], &mut probabilities, [true, true]), [1]);
        assert_eq!(probabilities, [0.9, LOSER, 0.7]);
    }
}

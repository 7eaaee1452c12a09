//! Draws indices in proportion to their weights, in constant time (Vose's alias method).

use rand::{Rng, RngExt};

#[derive(Clone, Debug)]
pub struct Sampler {
    /// For each slot, the chance of keeping it and the index to give otherwise.
    slots: Vec<(f32, u32)>,
}

impl Sampler {
    /// `None` if no weight is positive.
    pub fn new(weights: impl IntoIterator<Item = f32>) -> Option<Self> {
        let mut shares: Vec<f64> = weights.into_iter().map(f64::from).collect();
        let mean = Some(shares.iter().sum::<f64>() / shares.len() as f64).filter(|&mean| mean > 0.0)?;
        shares.iter_mut().for_each(|share| *share /= mean);
        let mut slots: Vec<(f32, u32)> = (0..shares.len() as u32).map(|index| (1.0, index)).collect();
        let (mut small, mut large): (Vec<usize>, Vec<usize>) = (0..shares.len()).partition(|&slot| shares[slot] < 1.0);
        while let (Some(slot), Some(&donor)) = (small.pop(), large.last()) {
            slots[slot] = (shares[slot] as f32, donor as u32);
            shares[donor] -= 1.0 - shares[slot];
            if shares[donor] < 1.0 {
                small.extend(large.pop());
            }
        }
        Some(Self { slots })
    }

    pub fn draw(&self, rng: &mut impl Rng) -> u32 {
        let slot = rng.random_range(0..self.slots.len() as u32);
        let (keep, other) = self.slots[slot as usize];
        if rng.random::<f32>() < keep { slot } else { other }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_follow_the_weights() {
        let weights = [1.0, 0.0, 6.0, 3.0];
        let (sampler, mut rng, mut counts) = (Sampler::new(weights).unwrap(), crate::math::seeded(1), [0f32; 4]);
        (0..20_000).for_each(|_| counts[sampler.draw(&mut rng) as usize] += 1.0);
        assert!(counts.iter().zip(weights).all(|(count, weight)| (count / 2000.0 - weight).abs() < 0.1), "{counts:?}");
        assert!(Sampler::new([0.0]).is_none() && Sampler::new([]).is_none());
    }
}

//! Picks the best few of many.

/// The `k` entries with the highest scores, best first. Ties go to the lower index.
pub fn top_k(scores: impl IntoIterator<Item = (u32, f32)>, k: usize) -> Vec<(u32, f32)> {
    // One integer for each entry, smallest for the best: it compares far faster than a float and then an index.
    let flip = |bits: u32| bits ^ (((bits as i32 >> 31) as u32) >> 1);
    let key = |(index, score): (u32, f32)| u64::from(flip(score.to_bits()) ^ 0x7fff_ffff) << 32 | u64::from(index);
    let entry = |key: u64| (key as u32, f32::from_bits(flip((key >> 32) as u32 ^ 0x7fff_ffff)));
    let (mut kept, mut floor, room) = (Vec::new(), f32::NEG_INFINITY, k.saturating_mul(2).max(32));
    for scored in scores {
        if scored.1 < floor {
            continue;
        }
        kept.push(key(scored));
        if kept.len() > room {
            floor = entry(*kept.select_nth_unstable(k).1).1;
            kept.truncate(k);
        }
    }
    kept.sort_unstable();
    kept.truncate(k);
    kept.into_iter().map(entry).collect()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::top_k;

    #[test]
    fn agrees_with_a_full_sort() {
        let mut rng = crate::math::seeded(1);
        let scores: Vec<(u32, f32)> = (0..500).map(|index| (index, rng.random_range(-20..20) as f32)).collect();
        let mut sorted = scores.clone();
        sorted.sort_by(|a, b| b.1.total_cmp(&a.1));
        for k in [0, 1, 7, 100, 500, usize::MAX] {
            assert_eq!(top_k(scores.iter().rev().copied(), k), sorted[..k.min(500)]);
        }
    }
}

//! Picks the best few of many.

/// The `k` entries with the highest scores, best first. Ties go to the lower index.
pub fn top_k(scores: impl IntoIterator<Item = (u32, f32)>, k: usize) -> Vec<(u32, f32)> {
    let best_first = |a: &(u32, f32), b: &(u32, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    let mut kept = Vec::new();
    let mut floor = f32::NEG_INFINITY;
    for entry in scores {
        if entry.1 < floor {
            continue;
        }
        kept.push(entry);
        if kept.len() > k.saturating_mul(2).max(32) {
            floor = kept.select_nth_unstable_by(k, best_first).1.1;
            kept.truncate(k);
        }
    }
    kept.sort_unstable_by(best_first);
    kept.truncate(k);
    kept
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::top_k;

    #[test]
    fn agrees_with_a_full_sort() {
        let mut rng = crate::math::seeded(1);
        let scores: Vec<(u32, f32)> = (0..500).map(|index| (index, rng.random_range(0..40) as f32)).collect();
        let mut sorted = scores.clone();
        sorted.sort_by(|a, b| b.1.total_cmp(&a.1));
        for k in [0, 1, 7, 100, 500, usize::MAX] {
            assert_eq!(top_k(scores.iter().rev().copied(), k), sorted[..k.min(500)]);
        }
    }
}

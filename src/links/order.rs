//! Sorting by whole numbers. Every other kind of sort would add kilobytes of its own to the wasm module.

/// Sorts by `key`, which is called once for each item. Equal items keep their order.
pub fn sort_by_number<T: Clone>(items: &mut [T], key: impl Fn(&T) -> u64) {
    if items.len() > 1 {
        let mut keys: Vec<u128> = (0..).zip(&*items).map(|(place, item)| u128::from(key(item)) << 64 | place).collect();
        crate::parallel::sort(&mut keys);
        let unsorted = items.to_vec();
        items.iter_mut().zip(keys).for_each(|(item, key)| *item = unsorted[key as usize].clone());
    }
}

/// A key that puts low values first.
pub fn rising(value: f32) -> u64 {
    let bits = value.to_bits();
    (if value.is_sign_negative() { !bits } else { bits | 1 << 31 }).into()
}

/// A key that puts high values first.
pub fn falling(value: f32) -> u64 {
    rising(-value)
}

/// A key that orders pairs by their first number, then by their second.
pub fn pair_key([first, second]: [u32; 2]) -> u64 {
    u64::from(first) << 32 | u64::from(second)
}

pub fn sort_values(values: &mut [f32]) {
    values.sort_unstable_by(f32::total_cmp);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_order_numbers_of_either_sign_and_ties_keep_their_order() {
        let mut items = [(0.5, 'a'), (-2.0, 'b'), (3.0, 'c'), (0.5, 'd'), (-0.25, 'e')];
        sort_by_number(&mut items, |item| falling(item.0));
        assert_eq!(String::from_iter(items.map(|item| item.1)), "cadeb");
        sort_by_number(&mut items, |item| rising(item.0));
        assert_eq!(String::from_iter(items.map(|item| item.1)), "beadc");
    }
}

//! Row-wise work, on threads where the `threads` feature is on. Results never depend on the number of threads.

use std::ops::Range;

/// Browsers optimise a wasm function for its next call, never in mid-call. Work that was inlined into one long loop
/// would stay unoptimised to the end.
#[inline(never)]
fn apart<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Maps each index of `range`, in order. `scratch` makes working memory that `work` may reuse but not rely on.
pub(crate) fn map_with<S, T: Send>(
    range: Range<usize>,
    scratch: impl Fn() -> S + Sync + Send,
    work: impl Fn(&mut S, usize) -> T + Sync + Send,
) -> Vec<T> {
    let work = |scratch: &mut S, index| apart(|| work(scratch, index));
    #[cfg(feature = "threads")]
    {
        use rayon::prelude::*;
        range.into_par_iter().map_init(scratch, work).collect()
    }
    #[cfg(not(feature = "threads"))]
    {
        let mut scratch = scratch();
        range.map(|index| work(&mut scratch, index)).collect()
    }
}

/// Maps each index of `range`, in order.
pub(crate) fn map<T: Send>(range: Range<usize>, work: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
    map_with(range, || (), |(), index| work(index))
}

/// Does the same work for a left and a right side.
pub(crate) fn both<T: Send>(work: impl Fn(usize) -> T + Sync + Send) -> [T; 2] {
    map(0..2, work).try_into().ok().expect("one result for each side")
}

/// Does two different pieces of work.
pub(crate) fn join<A: Send, B: Send>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B + Send) -> (A, B) {
    #[cfg(feature = "threads")]
    return rayon::join(first, second);
    #[cfg(not(feature = "threads"))]
    (apart(first), apart(second))
}

/// Sorts numbers.
pub(crate) fn sort(numbers: &mut [u128]) {
    #[cfg(feature = "threads")]
    rayon::slice::ParallelSliceMut::par_sort_unstable(numbers);
    #[cfg(not(feature = "threads"))]
    numbers.sort_unstable();
}

/// Maps the blocks of at most `length` indices that make up `0..count`, in order.
pub(crate) fn map_blocks<S, T: Send>(
    count: usize,
    length: usize,
    scratch: impl Fn() -> S + Sync + Send,
    work: impl Fn(&mut S, Range<usize>) -> T + Sync + Send,
) -> Vec<T> {
    let block = |index: usize| index * length..count.min((index + 1) * length);
    map_with(0..count.div_ceil(length), scratch, |scratch, index| work(scratch, block(index)))
}

/// Lets `work` change each chunk of `items`, given the chunk's number, and gives its results in order.
pub(crate) fn map_chunks<I: Send, S, T: Send>(
    items: &mut [I],
    length: usize,
    scratch: impl Fn() -> S + Sync + Send,
    work: impl Fn(&mut S, usize, &mut [I]) -> T + Sync + Send,
) -> Vec<T> {
    let work = |scratch: &mut S, (index, chunk): (usize, &mut [I])| apart(|| work(scratch, index, chunk));
    #[cfg(feature = "threads")]
    {
        use rayon::prelude::*;
        items.par_chunks_mut(length).enumerate().map_init(scratch, work).collect()
    }
    #[cfg(not(feature = "threads"))]
    {
        let mut scratch = scratch();
        items.chunks_mut(length).enumerate().map(|chunk| work(&mut scratch, chunk)).collect()
    }
}

//! Row-wise work, on threads where the `threads` feature is on. Results never depend on the number of threads.

use std::ops::Range;

/// Maps each index of `range`, in order. `scratch` makes working memory that `work` may reuse but not rely on.
pub(crate) fn map_with<S, T: Send>(
    range: Range<usize>,
    scratch: impl Fn() -> S + Sync + Send,
    work: impl Fn(&mut S, usize) -> T + Sync + Send,
) -> Vec<T> {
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

/// How many threads [`map`] runs on.
pub(crate) fn thread_count() -> usize {
    #[cfg(feature = "threads")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "threads"))]
    1
}

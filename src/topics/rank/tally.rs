//! Adds up sparse vectors in time that follows their entries and not their width.

pub struct Tally {
    sums: Vec<f32>,
    /// The first `count` are the columns that were zero when they were added to.
    touched: Vec<u32>,
    count: usize,
}

impl Tally {
    pub fn new(width: usize) -> Self {
        Self { sums: vec![0.0; width], touched: Vec::new(), count: 0 }
    }

    #[inline]
    pub fn add(&mut self, column: u32, value: f32) {
        if self.count == self.touched.len() {
            self.touched.resize(2 * self.count + 64, 0);
        }
        let sum = &mut self.sums[column as usize];
        // Written without a branch, which would be mispredicted half of the time.
        self.touched[self.count] = column;
        self.count += usize::from(*sum == 0.0);
        *sum += value;
    }

    /// The sums that are not zero, in the order in which they were first added to. The tally is then empty again.
    pub fn take(&mut self) -> Vec<(u32, f32)> {
        let touched = &self.touched[..std::mem::take(&mut self.count)];
        let mut sums: Vec<_> = touched.iter().map(|&at| (at, std::mem::take(&mut self.sums[at as usize]))).collect();
        sums.retain(|&(_, sum)| sum != 0.0);
        sums
    }
}

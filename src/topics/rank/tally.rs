//! Adds up sparse vectors in time that follows their entries and not their width.

pub struct Tally {
    sums: Vec<f32>,
    touched: Vec<u32>,
}

impl Tally {
    pub fn new(width: usize) -> Self {
        Self { sums: vec![0.0; width], touched: Vec::new() }
    }

    #[inline]
    pub fn add(&mut self, column: u32, value: f32) {
        let sum = &mut self.sums[column as usize];
        if *sum == 0.0 {
            self.touched.push(column);
        }
        *sum += value;
    }

    /// The sums that are not zero, in the order in which they were first added to. The tally is then empty again.
    pub fn take(&mut self) -> Vec<(u32, f32)> {
        let sums = self.touched.drain(..).map(|column| (column, std::mem::take(&mut self.sums[column as usize])));
        sums.filter(|&(_, sum)| sum != 0.0).collect()
    }
}

//! Spherical k-means over documents, as the start of a fit.
//!
//! From a random start, topics form around whichever common words happen to meet and stay mixed for hundreds of
//! sweeps. Clusters of whole documents give them subjects from the first sweep on.

use rand::RngExt;

use crate::Progress;
use crate::math::{add_scaled, seeded};
use crate::text::SparseRows;

const ROUNDS: usize = 6;

/// Each document's cluster. Documents move one at a time, to wherever they add most to the length of the sum.
pub(super) fn cluster(counts: &SparseRows, clusters: usize, seed: u64, progress: Progress) -> Vec<usize> {
    let documents = counts.row_count();
    let idf: Vec<f32> =
        counts.column_counts().iter().map(|&holders| libm::logf((1 + documents) as f32 / holders as f32)).collect();
    let mut vectors = counts.clone();
    vectors.map_values(|word, count| count.sqrt() * idf[word as usize]);
    vectors.normalise_rows();

    let mut rng = seeded(seed);
    let mut assigned: Vec<usize> = (0..documents).map(|_| rng.random_range(0..clusters as u32) as usize).collect();
    let mut sums = Sums::new(&vectors, &assigned, clusters);
    for round in 0..ROUNDS {
        progress.report("Finding topics", round as f32 / ROUNDS as f32);
        for document in (0..documents).filter(|&document| !vectors.columns(document).is_empty()) {
            assigned[document] = sums.rehome(&vectors, document, assigned[document]);
        }
    }
    assigned
}

struct Sums {
    /// The sum of each cluster's vectors, a row for each word, and the square of its length.
    sums: Vec<f32>,
    squares: Vec<f32>,
    /// Scratch, a value for each cluster.
    products: Vec<f32>,
    gains: Vec<f32>,
}

impl Sums {
    fn new(vectors: &SparseRows, assigned: &[usize], clusters: usize) -> Self {
        let (mut sums, mut squares) = (vec![0.0f32; vectors.width() * clusters], vec![0.0f32; clusters]);
        for (document, word, weight) in vectors.entries() {
            sums[word as usize * clusters + assigned[document as usize]] += weight;
        }
        for row in sums.chunks_exact(clusters) {
            squares.iter_mut().zip(row).for_each(|(square, sum)| *square += sum * sum);
        }
        Self { sums, squares, products: vec![0.0; clusters], gains: vec![0.0; clusters] }
    }

    /// Moves a document from `home` to its best cluster, and returns that.
    #[inline(never)]
    fn rehome(&mut self, vectors: &SparseRows, document: usize, home: usize) -> usize {
        let Self { sums, squares, products, gains } = self;
        let clusters = squares.len();
        products.fill(0.0);
        for (word, weight) in vectors.row(document) {
            add_scaled(products, weight, &sums[word as usize * clusters..][..clusters]);
        }
        products[home] -= 1.0;
        squares[home] = (squares[home] - 2.0 * products[home] - 1.0).max(0.0);
        for ((gain, square), product) in gains.iter_mut().zip(&*squares).zip(&*products) {
            let joined = square + 2.0 * product + 1.0;
            *gain = if joined > 0.0 { joined.sqrt() } else { 0.0 } - square.sqrt();
        }
        let best = (0..clusters).fold(0, |best, cluster| if gains[cluster] > gains[best] { cluster } else { best });
        squares[best] = (squares[best] + 2.0 * products[best] + 1.0).max(0.0);
        if best != home {
            for (word, weight) in vectors.row(document) {
                sums[word as usize * clusters + home] -= weight;
                sums[word as usize * clusters + best] += weight;
            }
        }
        best
    }
}

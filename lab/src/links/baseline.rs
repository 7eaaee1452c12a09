//! The floor that linking must never fall below: TF-IDF cosine of the names' 3-grams, mutual best, cut at 0.5.

use crossmatch::Progress;
use crossmatch::text::{Index, SparseRows, Vocabulary, fold, words};

use super::case::Case;

/// `names` is how many leading columns hold the name.
pub fn name_only(case: &Case, names: usize) -> Vec<[u32; 2]> {
    let mut vocabulary = Vocabulary::default();
    let entries = [0, 1].map(|side| {
        let mut entries = Vec::new();
        for (row, cells) in (0..).zip(&case.sheets[side].rows) {
            let name = fold(&cells[..names].join(" "));
            for word in words(&name) {
                let padded: Vec<char> = format!(" {} ", &name[word]).chars().collect();
                entries.extend(padded.windows(3).map(|gram| (row, vocabulary.intern(&String::from_iter(gram)), 1.0)));
            }
        }
        entries
    });
    let mut vectors = [0, 1]
        .map(|side| SparseRows::from_entries(case.sheets[side].rows.len(), vocabulary.len(), entries[side].clone()));
    let counts = vectors.each_ref().map(SparseRows::column_counts);
    let rows = (vectors[0].row_count() + vectors[1].row_count()) as f32;
    for side in &mut vectors {
        side.map_values(|gram, count| {
            count * (1.0 + ((rows + 1.0) / (counts[0][gram as usize] + counts[1][gram as usize] + 1) as f32).ln())
        });
        side.normalise_rows();
    }
    let best =
        [0, 1].map(|side| Index::new(&vectors[1 - side]).nearest(&vectors[side], 1, usize::MAX, Progress::silent()));
    let mutual = |(left, found): (u32, &Vec<(u32, f32)>)| {
        found
            .first()
            .filter(|&&(right, cosine)| cosine >= 0.5 && best[1][right as usize][0].0 == left)
            .map(|right| [left, right.0])
    };
    (0..).zip(&best[0]).filter_map(mutual).collect()
}

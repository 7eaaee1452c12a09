//! Ridge logistic regression with an offset, by Newton's method with a line search.

use ndarray::{Array1, Array2, Axis};

use crate::math::sigmoid;

/// The weights that minimise the log loss of `offsets + inputs · weights`, plus `penalties · weights² / 2`.
pub fn fit(inputs: &Array2<f32>, offsets: &Array1<f32>, labels: &Array1<f32>, penalties: &Array1<f32>) -> Array1<f32> {
    let loss = |weights: &Array1<f32>| {
        let logits = inputs.dot(weights) + offsets;
        let losses = logits
            .iter()
            .zip(labels)
            .map(|(logit, label)| logit.max(0.0) - logit * label + (-logit.abs()).exp().ln_1p());
        losses.sum::<f32>() + (weights * weights).dot(penalties) / 2.0
    };
    let mut weights = Array1::zeros(penalties.len());
    let mut current = loss(&weights);
    for _ in 0..20 {
        let probabilities = (inputs.dot(&weights) + offsets).mapv(sigmoid);
        let gradient = (&probabilities - labels).dot(inputs) + penalties * &weights;
        let curvature = probabilities.mapv(|probability| probability * (1.0 - probability));
        let hessian = inputs.t().dot(&(inputs * &curvature.insert_axis(Axis(1)))) + Array2::from_diag(penalties);
        let step = solve(hessian, gradient.clone());
        // Judged by what the step promises, since one that overshoots may gain little while far from the minimum.
        let has_settled = step.dot(&gradient) < 0.02 * current;
        let mut tried =
            (0..10).map(|halvings| &weights - &step * 0.5f32.powi(halvings)).map(|next| (loss(&next), next));
        let Some((lower, next)) = tried.find(|tried| tried.0 < current) else { break };
        (current, weights) = (lower, next);
        if has_settled {
            break;
        }
    }
    weights
}

/// Solves a positive definite system by Cholesky decomposition.
fn solve(matrix: Array2<f32>, mut vector: Array1<f32>) -> Array1<f32> {
    let size = vector.len();
    let mut lower = vec![0.0; size * size];
    for row in 0..size {
        for column in 0..=row {
            let rest =
                matrix[(row, column)] - crate::math::dot(&lower[row * size..][..column], &lower[column * size..]);
            lower[row * size + column] =
                if row == column { rest.max(1e-3).sqrt() } else { rest / lower[column * (size + 1)] };
        }
        let known: f32 = (0..row).map(|column| lower[row * size + column] * vector[column]).sum();
        vector[row] = (vector[row] - known) / lower[row * (size + 1)];
    }
    for row in (0..size).rev() {
        let known: f32 = (row + 1..size).map(|below| lower[below * size + row] * vector[below]).sum();
        vector[row] = (vector[row] - known) / lower[row * (size + 1)];
    }
    vector
}

#[cfg(test)]
mod tests {
    use ndarray::array;
    use rand::RngExt;

    use super::*;

    #[test]
    fn recovers_planted_weights_despite_an_offset() {
        let mut rng = crate::math::seeded(2);
        let planted = array![1.5, -2.0, 0.0];
        let inputs = Array2::from_shape_simple_fn((8000, 3), || rng.random_range(-1.5..1.5));
        let offsets = Array1::from_shape_simple_fn(8000, || rng.random_range(-3.0..1.0));
        let labels = (inputs.dot(&planted) + &offsets).mapv(|logit| f32::from(rng.random::<f32>() < sigmoid(logit)));
        let weights = fit(&inputs, &offsets, &labels, &Array1::ones(3));
        assert!((&weights - &planted).iter().all(|error| error.abs() < 0.15), "{weights}");
    }
}

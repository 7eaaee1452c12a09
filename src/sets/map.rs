//! A flat map of a table's columns among the classes nearest to them, by stress majorisation (de Leeuw, 1977).

use serde::{Deserialize, Serialize};

use super::ClassKind;
use super::classify::{ClassifyOptions, classify_columns};
use super::hierarchy::NO_CLASS;
use super::pack::Packs;
use super::profile::Profile;
use crate::math::{dot, top_k};
use crate::table::Table;
use crate::{Progress, Result};

const MOST_COLUMNS: usize = 12;
/// Always shown, so that even one column has surroundings.
const LANDMARKS: [&str; 10] =
    ["Country", "City", "River", "Building", "Company", "SportsTeam", "Person", "Film", "Plant", "Animal"];
const NEAR_CLASSES: usize = 16;

/// A column or a class on the map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct MapPoint {
    /// A column's name, or a class's.
    pub label: String,
    /// The column's index; absent for a class.
    pub column: Option<usize>,
    /// From 0 to 1.
    pub x: f32,
    /// From 0 to 1.
    pub y: f32,
}

/// Maps the first columns that hold names. Gives no points if there are none.
pub fn map_columns(table: &Table, packs: Packs) -> Result<Vec<MapPoint>> {
    let recogniser = packs.need_recogniser()?;
    let classified = classify_columns(table, packs, &ClassifyOptions::default(), Progress::silent())?.columns;
    let (mut points, mut vectors) = (Vec::new(), Vec::new());
    let mut classes: Vec<usize> = Vec::new();
    for column in classified {
        let profile = Profile::new(table, column.index);
        let holds_names = column.kind != ClassKind::Value || profile.value_type().is_none_or(|kind| kind.is_wording());
        if holds_names && !profile.names.is_empty() && points.len() < MOST_COLUMNS {
            classes.extend(column.class.and_then(|class| recogniser.classes.find(&class)));
            vectors.push(recogniser.embed(&profile.names)?);
            points.push(MapPoint { label: column.name, column: Some(column.index), x: 0.0, y: 0.0 });
        }
    }
    if points.is_empty() {
        return Ok(points);
    }
    for vector in &vectors {
        let nearest = top_k(
            (0..).zip(recogniser.references.dot(&ndarray::aview1(vector))),
            (NEAR_CLASSES / vectors.len()).min(5),
        );
        classes.extend(nearest.iter().map(|&(class, _)| class as usize));
    }
    classes.extend(LANDMARKS.iter().filter_map(|name| recogniser.classes.find(name)));
    classes.sort_unstable();
    classes.dedup();
    for class in classes.into_iter().filter(|&class| recogniser.classes.name(class) != NO_CLASS) {
        vectors.push(recogniser.references.row(class).to_vec());
        points.push(MapPoint { label: recogniser.classes.name(class).to_owned(), column: None, x: 0.0, y: 0.0 });
    }
    // The constant keeps near twins far enough apart to be labelled.
    let distances = |a: &Vec<f32>| vectors.iter().map(|b| (1.0 - dot(a, b)).max(0.0) + 0.08).collect();
    for (point, [x, y]) in points.iter_mut().zip(lay_out(&vectors.iter().map(distances).collect::<Vec<_>>())) {
        (point.x, point.y) = (x, y);
    }
    Ok(points)
}

/// Places points in the unit square so that their distances, the short ones above all, are in proportion to those given.
fn lay_out(distances: &[Vec<f32>]) -> Vec<[f32; 2]> {
    let count = distances.len();
    let start = |point: usize| std::f32::consts::TAU * point as f32 / count as f32;
    let mut places: Vec<[f32; 2]> = (0..count).map(|point| [start(point).cos(), start(point).sin()]).collect();
    for _ in 0..300 {
        for point in 0..count {
            let (mut sum, mut total) = ([0.0; 2], 0.0);
            for other in (0..count).filter(|&other| other != point) {
                let offset = [0, 1].map(|axis| places[point][axis] - places[other][axis]);
                let (wanted, actual) = (distances[point][other], offset[0].hypot(offset[1]).max(1e-6));
                let weight = wanted.powi(-2);
                sum = [0, 1].map(|axis| sum[axis] + weight * (places[other][axis] + offset[axis] * wanted / actual));
                total += weight;
            }
            places[point] = sum.map(|sum| sum / f32::max(total, 1e-6));
        }
    }
    let bounds = |axis: usize| {
        places.iter().fold((f32::MAX, f32::MIN), |(low, high), place| (low.min(place[axis]), high.max(place[axis])))
    };
    let bounds = [0, 1].map(bounds);
    let scale = |value: f32, (low, high): (f32, f32)| (value - low) / (high - low).max(1e-6);
    places.iter().map(|place| [0, 1].map(|axis| scale(place[axis], bounds[axis]))).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn two_planted_clusters_stay_apart() {
        let distances: Vec<Vec<f32>> =
            (0..8).map(|a| (0..8).map(|b| if a % 2 == b % 2 { 0.1 } else { 1.0 }).collect()).collect();
        let places = super::lay_out(&distances);
        let apart = |a: usize, b: usize| (places[a][0] - places[b][0]).hypot(places[a][1] - places[b][1]);
        assert!((0..6).all(|point| apart(point, point + 2) < apart(point, point + 1)), "{places:?}");
    }
}

//! The uncertainty of fitted strengths: the inverse of the Fisher information, scaled for the draws.

use rayon::prelude::*;

use super::fit::{Fit, Model, add_multiple, dot};

/// The exact inverse takes time in the cube of the number of players, so beyond this many the opponents'
/// strengths are taken as known.
pub const MOST_PLAYERS_FOR_EXACT_MARGINS: usize = 5000;

/// A vector for each player, such that the covariance of two strengths is the dot product of their vectors.
/// Each is stored from its first place that may not be 0, and a fixed player's is empty.
pub struct Covariance {
    vectors: Vec<(usize, Vec<f64>)>,
    dispersion: f64,
}

impl Covariance {
    pub fn of(model: &Model, fit: &Fit) -> Self {
        let mut size = 0;
        let mut next_row = |is_free: bool| is_free.then(|| (size, size += 1).0);
        let rows: Vec<_> = model.fixed.iter().map(|fixed| next_row(fixed.is_none())).collect();
        let advantage_row = next_row(fit.advantage_variance.is_some());
        let terms = model.encounters.iter().zip(&fit.information).map(|(encounter, &weight)| {
            let [first, second] = encounter.players.map(|player| rows[player]);
            let signed = [(first, 1.0), (second, -1.0), (advantage_row, 1.0)];
            (signed.into_iter().filter_map(|(row, sign)| Some((row?, sign))), weight)
        });
        let column: Box<dyn Fn(usize) -> Vec<f64> + Sync> = if size > MOST_PLAYERS_FOR_EXACT_MARGINS {
            let mut diagonal = vec![0.0; size];
            terms.for_each(|(rows, weight)| rows.for_each(|(row, _)| diagonal[row] += weight));
            Box::new(move |row| vec![diagonal[row].sqrt().recip()])
        } else {
            let mut triangle: Vec<_> = (1..=size).map(|length| vec![0.0; length]).collect();
            for (rows, weight) in terms {
                for (row, sign) in rows.clone() {
                    for (column, other_sign) in rows.clone().filter(|&(column, _)| column <= row) {
                        triangle[row][column] += sign * other_sign * weight;
                    }
                }
            }
            cholesky(&mut triangle);
            Box::new(move |row| column_of_inverse(&triangle, row))
        };
        let vectors = rows.par_iter().map(|row| row.map_or((0, Vec::new()), |row| (row, column(row))));
        Self { vectors: vectors.collect(), dispersion: fit.dispersion }
    }

    /// Gives the variance of a player's strength less the mean of the `others`, who may be none.
    pub fn relative_to(&self, others: &[usize]) -> impl Fn(usize) -> f64 {
        let vectors = others.iter().map(|&player| &self.vectors[player]);
        let mut mean =
            vec![0.0; vectors.clone().map(|(start, values)| start + values.len()).max().unwrap_or(0)];
        vectors
            .for_each(|(start, values)| add_multiple(&mut mean[*start..], 1.0 / others.len() as f64, values));
        let variance_of_mean = dot(&mean, &mean);
        move |player| {
            let (start, values) = &self.vectors[player];
            let shared = dot(values, mean.get(*start..).unwrap_or_default());
            self.dispersion * (dot(values, values) - 2.0 * shared + variance_of_mean).max(0.0)
        }
    }
}

/// Replaces the lower triangle of a positive definite matrix by L, where the matrix is L Lᵀ.
fn cholesky(triangle: &mut [Vec<f64>]) {
    for index in 0..triangle.len() {
        let (done, rest) = triangle.split_at_mut(index);
        let row = &mut rest[0];
        for (column, earlier) in done.iter().enumerate() {
            row[column] = (row[column] - dot(&row[..column], earlier)) / earlier[column];
        }
        row[index] = (row[index] - dot(&row[..index], row)).max(1e-12).sqrt();
    }
}

/// From the diagonal down, by forward substitution.
fn column_of_inverse(triangle: &[Vec<f64>], column: usize) -> Vec<f64> {
    let mut values = Vec::with_capacity(triangle.len() - column);
    for (index, row) in triangle.iter().enumerate().skip(column) {
        values.push((f64::from(index == column) - dot(&row[column..], &values)) / row[index]);
    }
    values
}

//! The Bradley-Terry model, with a draw as half a win, fitted by Newton's method.
//!
//! Strengths are in log-odds. A vector of parameters has one for each player, and then the first mover's
//! advantage. Each Newton step is solved by conjugate gradients, which need only passes over the games.

use super::{ELO, VAGUEST_ADVANTAGE};

/// Keeps the advantage finite when the games cannot tell it. It weighs as much as a hundredth of a game.
const ADVANTAGE_PRIOR: f64 = 0.0025;
const NEWTON_STEPS: usize = 200;
/// No step changes the odds in an encounter by more than this, so that none overshoots.
const LONGEST_STEP: f64 = 1.0;
const TOLERANCE: f64 = 1e-7;

/// All the games in which one player moved first against another.
#[derive(Clone, Copy, Debug)]
pub struct Encounter {
    pub players: [usize; 2],
    pub games: f64,
    /// The first mover's.
    pub points: f64,
    pub draws: f64,
    /// A part of the first mover's lead that is already known.
    pub handicap: f64,
}

impl Encounter {
    fn difference(&self, parameters: &[f64]) -> f64 {
        parameters[self.players[0]] - parameters[self.players[1]] + parameters[parameters.len() - 1]
    }

    /// The transpose of [`Self::difference`].
    fn spread(&self, amount: f64, parameters: &mut [f64]) {
        parameters[self.players[0]] += amount;
        parameters[self.players[1]] -= amount;
        parameters[parameters.len() - 1] += amount;
    }
}

pub struct Model {
    pub encounters: Vec<Encounter>,
    /// By player, the strength that is given and not fitted.
    pub fixed: Vec<Option<f64>>,
}

pub struct Fit {
    pub strengths: Vec<f64>,
    pub advantage: f64,
    /// Before [`Self::dispersion`]. `None` if the advantage was not fitted.
    pub advantage_variance: Option<f64>,
    /// What each encounter tells of its difference: its games times p (1 − p).
    pub information: Vec<f64>,
    /// How much the results vary, as a share of what they would with no draws.
    pub dispersion: f64,
}

impl Fit {
    /// The first mover's, in log-odds.
    pub fn lead(&self, encounter: &Encounter) -> f64 {
        let [first, second] = encounter.players.map(|player| self.strengths[player]);
        first - second + self.advantage + encounter.handicap
    }
}

impl Model {
    pub fn new(encounters: Vec<Encounter>, fixed: Vec<Option<f64>>) -> Self {
        Self { encounters, fixed }
    }

    /// With the first mover's advantage, if the games can tell it from the players' strengths.
    pub fn fit(&self) -> Fit {
        let fit = self.maximise(true);
        let is_known = |variance: f64| ELO * variance.sqrt() <= VAGUEST_ADVANTAGE;
        if fit.advantage_variance.is_some_and(is_known) { fit } else { self.fit_without_advantage() }
    }

    pub fn fit_without_advantage(&self) -> Fit {
        self.maximise(false)
    }

    fn maximise(&self, fits_advantage: bool) -> Fit {
        let players = self.fixed.len();
        let is_free: Vec<_> = self.fixed.iter().map(Option::is_none).chain([fits_advantage]).collect();
        let mut parameters: Vec<_> = self.starting_strengths().chain([0.0]).collect();
        let mut hessian =
            Hessian { encounters: &self.encounters, information: Vec::new(), is_free: &is_free };
        let mut squared_errors = 0.0;
        for _ in 0..NEWTON_STEPS {
            let mut gradient = vec![0.0; players + 1];
            gradient[players] = -ADVANTAGE_PRIOR * parameters[players];
            hessian.information.clear();
            squared_errors = 0.0;
            for encounter @ &Encounter { games, points, draws, handicap, .. } in &self.encounters {
                let lead = (encounter.difference(&parameters) + handicap).clamp(-30.0, 30.0);
                let expected = 1.0 / (1.0 + (-lead).exp());
                encounter.spread(points - games * expected, &mut gradient);
                hessian.information.push(games * expected * (1.0 - expected));
                squared_errors +=
                    points - draws / 4.0 - 2.0 * points * expected + games * expected * expected;
            }
            let step = hessian.solve(gradient);
            let length = self.encounters.iter().map(|it| it.difference(&step).abs()).fold(0.0, f64::max);
            add_multiple(&mut parameters, (LONGEST_STEP / length).min(1.0), &step);
            if length < TOLERANCE {
                break;
            }
        }
        let advantage_variance = fits_advantage.then(|| {
            let unit = (0..=players).map(|index| f64::from(index == players)).collect();
            hessian.solve(unit)[players]
        });
        let games: f64 = self.encounters.iter().map(|encounter| encounter.games).sum();
        let freedom = (games - is_free.iter().filter(|&&is_free| is_free).count() as f64).max(1.0);
        // One decisive game is added, so that a run of draws does not pass for certainty.
        let information: f64 = hessian.information.iter().sum();
        let dispersion = ((squared_errors * games / freedom + 0.25) / (information + 0.25)).min(1.0);
        let (advantage, information) = (parameters.pop().unwrap_or_default(), hessian.information);
        Fit { strengths: parameters, advantage, advantage_variance, information, dispersion }
    }

    /// Players start level with a fixed one that their games lead to, wherever on the scale that is.
    fn starting_strengths(&self) -> impl Iterator<Item = f64> {
        let (mut strengths, mut is_spreading) = (self.fixed.clone(), true);
        while std::mem::take(&mut is_spreading) {
            for &Encounter { players: [first, second], .. } in &self.encounters {
                if let (Some(strength), None) | (None, Some(strength)) = (strengths[first], strengths[second])
                {
                    (strengths[first], strengths[second], is_spreading) =
                        (Some(strength), Some(strength), true);
                }
            }
        }
        strengths.into_iter().map(Option::unwrap_or_default)
    }
}

/// The curvature of the log-likelihood in the free parameters.
struct Hessian<'a> {
    encounters: &'a [Encounter],
    information: Vec<f64>,
    is_free: &'a [bool],
}

impl Hessian<'_> {
    fn times(&self, vector: &[f64]) -> Vec<f64> {
        let (mut product, last) = (vec![0.0; vector.len()], vector.len() - 1);
        product[last] = ADVANTAGE_PRIOR * vector[last];
        for (encounter, weight) in self.encounters.iter().zip(&self.information) {
            encounter.spread(weight * encounter.difference(vector), &mut product);
        }
        product
    }

    /// By conjugate gradients, with the diagonal as the preconditioner. What is not free stays 0.
    fn solve(&self, mut residual: Vec<f64>) -> Vec<f64> {
        let (size, last) = (residual.len(), residual.len() - 1);
        let mut diagonal = vec![0.0; size];
        diagonal[last] = ADVANTAGE_PRIOR;
        for (&Encounter { players: [first, second], .. }, weight) in
            self.encounters.iter().zip(&self.information)
        {
            [first, second, last].into_iter().for_each(|index| diagonal[index] += weight);
        }
        let precondition = |residual: &[f64]| -> Vec<f64> {
            let scaled =
                |index: usize| if self.is_free[index] { residual[index] / diagonal[index] } else { 0.0 };
            (0..size).map(scaled).collect()
        };
        let (mut solution, mut direction) = (vec![0.0; size], precondition(&residual));
        let mut error = dot(&residual, &direction);
        let small_enough = (1e-10 * error).max(1e-24);
        for _ in 0..2 * size + 20 {
            if error <= small_enough {
                break;
            }
            let product = self.times(&direction);
            let length = error / dot(&direction, &product);
            add_multiple(&mut solution, length, &direction);
            add_multiple(&mut residual, -length, &product);
            let mut next = precondition(&residual);
            let next_error = dot(&residual, &next);
            add_multiple(&mut next, next_error / error, &direction);
            (direction, error) = (next, next_error);
        }
        solution
    }
}

pub fn add_multiple(sum: &mut [f64], factor: f64, vector: &[f64]) {
    sum.iter_mut().zip(vector).for_each(|(sum, value)| *sum += factor * value);
}

/// Over the length of the shorter one. Eight running sums let the compiler use SIMD.
pub fn dot(one: &[f64], other: &[f64]) -> f64 {
    let length = one.len().min(other.len());
    let ((ones, one_rest), (others, other_rest)) =
        (one[..length].as_chunks::<8>(), other[..length].as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (ones, others) in ones.iter().zip(others) {
        for lane in 0..8 {
            sums[lane] += ones[lane] * others[lane];
        }
    }
    sums.into_iter().chain(one_rest.iter().zip(other_rest).map(|(a, b)| a * b)).sum()
}

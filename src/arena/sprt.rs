//! The sequential probability ratio test.

use serde::Serialize;

use super::Tally;
use super::statistics::{NELO_SCALE, Sample, expected_score};

/// What the bounds of a test are measured in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    Normalized,
    Logistic,
    /// BayesElo, on single games.
    Bayesian,
    /// BayesElo's draw model with bounds in logistic Elo, on single games.
    Cutechess,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Hypothesis {
    H0,
    H1,
}

#[derive(Clone, Copy, Debug)]
pub struct Sprt {
    /// The first player's advantage under H0 and under H1.
    pub elo: [f64; 2],
    pub alpha: f64,
    pub beta: f64,
    pub model: Model,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct SprtState {
    /// The log-likelihood ratio, which is tested against the two bounds.
    pub llr: f64,
    pub lower: f64,
    pub upper: f64,
    pub accepted: Option<Hypothesis>,
}

impl Sprt {
    pub fn state(&self, tally: &Tally, is_paired: bool) -> SprtState {
        let (lower, upper) = ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln());
        let llr = self.llr(tally, is_paired);
        let accepted = (llr <= lower).then_some(Hypothesis::H0).or((llr >= upper).then_some(Hypothesis::H1));
        SprtState { llr, lower, upper, accepted }
    }

    fn llr(&self, tally: &Tally, is_paired: bool) -> f64 {
        let has_draw_model = matches!(self.model, Model::Bayesian | Model::Cutechess);
        let mut sample = tally.sample(is_paired && !has_draw_model);
        if sample.size() == 0.0 {
            return 0.0;
        }
        // No outcome may be impossible.
        for count in &mut sample.0 {
            *count = if has_draw_model { *count + 0.5 } else { count.max(1e-3) };
        }
        let [null, alternative] = self.elo.map(|elo| match self.model {
            Model::Normalized => likeliest_normalized(&sample, elo),
            Model::Logistic => likeliest(&sample, |value| value - expected_score(elo)),
            Model::Bayesian | Model::Cutechess => bayes_elo(&sample, elo, self.model == Model::Cutechess),
        });
        let ratios =
            alternative.outcomes().zip(null.outcomes()).map(|((_, one), (_, zero))| (one / zero).ln());
        sample.0.iter().zip(ratios).map(|(count, ratio)| count * ratio).sum()
    }
}

/// The distribution that best explains `sample` among those in which `excess` has a mean of zero.
fn likeliest(sample: &Sample, excess: impl Fn(f64) -> f64) -> Sample {
    let terms: Vec<_> = sample.outcomes().map(|(value, chance)| (excess(value), chance)).collect();
    // Extreme hypotheses can put every excess on one side of zero. The nearest fit serves then.
    let (least, most) =
        terms.iter().fold((-1e-9_f64, 1e-9_f64), |(least, most), &(f, _)| (least.min(f), most.max(f)));
    // The Lagrange multiplier is the root of a decreasing function between these poles.
    let (mut low, mut high) = (-1.0 / most, -1.0 / least);
    for _ in 0..50 {
        let middle = (low + high) / 2.0;
        let mean: f64 = terms.iter().map(|(f, chance)| chance * f / (1.0 + middle * f)).sum();
        *(if mean > 0.0 { &mut low } else { &mut high }) = middle;
    }
    Sample(terms.iter().map(|(f, chance)| chance / (1.0 + (low + high) / 2.0 * f)).collect())
}

/// The constraint depends on the deviation of the answer, so it is refined until that settles.
fn likeliest_normalized(sample: &Sample, nelo: f64) -> Sample {
    let t = nelo * sample.games_per_outcome().sqrt() / NELO_SCALE;
    let mut fit = Sample(vec![1.0; sample.0.len()]);
    for _ in 0..50 {
        let (mean, deviation) = fit.mean_and_deviation();
        fit = likeliest(sample, |value| {
            value - 0.5 - t * deviation / 2.0 * (1.0 + ((value - mean) / deviation).powi(2))
        });
        if (fit.mean_and_deviation().1 - deviation).abs() < 1e-10 {
            break;
        }
    }
    fit
}

/// The chances of loss, draw and win at an advantage of `elo`, with the sample's own drawishness.
fn bayes_elo(sample: &Sample, elo: f64, is_logistic: bool) -> Sample {
    let odds_against = |index: usize| sample.size() / sample.0[index] - 1.0;
    let draw_elo = 200.0 * (odds_against(0) * odds_against(2)).log10();
    let slope = 4.0 * expected_score(draw_elo) * expected_score(-draw_elo);
    let elo = if is_logistic { elo / slope } else { elo };
    let (loss, win) = (expected_score(-elo - draw_elo), expected_score(elo - draw_elo));
    Sample([loss, 1.0 - loss - win, win].map(|chance| chance.max(f64::EPSILON)).into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn state(counts: &[u64], model: Model, elo: [f64; 2], beta: f64) -> SprtState {
        let tally = Tally {
            games: counts.try_into().unwrap_or_default(),
            pairs: counts.try_into().unwrap_or_default(),
            ..Tally::default()
        };
        Sprt { elo, alpha: 0.05, beta, model }.state(&tally, counts.len() == 5)
    }

    #[test]
    fn ratios_equal_the_published_values() {
        use Hypothesis::*;
        use Model::*;
        let rows: [(&[u64], _, _, _, _); 9] = [
            (&[5, 20, 45, 24, 6], Normalized, [0.0, 5.0], "0.1094", None),
            (&[5, 20, 45, 24, 6], Logistic, [0.0, 5.0], "0.1491", None),
            (&[835, 6884, 13116, 7201, 852], Normalized, [0.0, 3.0], "2.8932", None),
            (&[127, 4883, 10712, 5150, 104], Normalized, [-1.75, 0.25], "3.0102", Some(H1)),
            (&[223, 9863, 21279, 10037, 246], Logistic, [0.5, 2.5], "-3.0741", Some(H0)),
            (&[0, 0, 0, 0, 5550], Normalized, [0.0, 5.0], "111.80", Some(H1)),
            (&[36027, 68692, 36433], Normalized, [0.0, 2.0], "0.9233", None),
            (&[21184, 40708, 21404], Logistic, [0.5, 2.5], "-1.5719", None),
            (&[21184, 40708, 21404], Cutechess, [0.5, 2.5], "-1.5720", None),
        ];
        for (counts, model, elo, llr, accepted) in rows {
            let state = state(counts, model, elo, 0.05);
            let digits = llr.len() - llr.find('.').unwrap() - 1;
            assert_eq!((format!("{:.digits$}", state.llr).as_str(), state.accepted), (llr, accepted));
        }
    }

    #[test]
    fn bounds_follow_from_the_error_rates() {
        for (beta, expected) in [(0.05, "-2.9444 2.9444"), (0.1, "-2.2513 2.8904")] {
            let SprtState { lower, upper, .. } = state(&[], Model::Normalized, [0.0, 5.0], beta);
            assert_eq!(format!("{lower:.4} {upper:.4}"), expected);
        }
    }

    #[test]
    fn one_pair_decides_nothing_and_no_count_gives_nonsense() {
        let mut rng = fastrand::Rng::with_seed(4);
        for model in [Model::Normalized, Model::Logistic, Model::Bayesian, Model::Cutechess] {
            assert_eq!(state(&[0, 0, 0, 0, 1], model, [0.0, 5.0], 0.05).accepted, None);
            for _ in 0..300 {
                let counts: Vec<_> =
                    (0..[3, 5][rng.usize(..2)]).map(|_| rng.u64(..2) * rng.u64(..5000)).collect();
                let elo = [-f64::from(rng.u8(..=200)), f64::from(rng.u8(1..=200))];
                assert!(state(&counts, model, elo, 0.05).llr.is_finite(), "{model:?} {counts:?} {elo:?}");
            }
        }
    }
}

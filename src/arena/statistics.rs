//! Elo and its uncertainty from counts of results.

use std::f64::consts::{LN_10, SQRT_2};
use std::ops::AddAssign;

/// The normal quantile of a two-sided 95% interval.
pub const Z: f64 = 1.959_964;
/// Normalized Elo for one standard deviation a game.
pub const NELO_SCALE: f64 = 800.0 / LN_10;

/// One player's results, each array from the worst outcome to the best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub games: [u64; 3],
    /// One opening with both colours. Pairs cancel the opening's bias, which single games take for noise.
    pub pairs: [u64; 5],
    /// Those of the level pairs that were two draws.
    pub drawn_pairs: u64,
}

impl Tally {
    pub fn sample(&self, is_paired: bool) -> Sample {
        let counts: &[u64] = if is_paired { &self.pairs } else { &self.games };
        Sample(counts.iter().map(|&count| count as f64).collect())
    }

    /// The opponent's.
    pub fn reversed(mut self) -> Self {
        self.games.reverse();
        self.pairs.reverse();
        self
    }

    pub fn game_count(&self) -> u64 {
        self.games.iter().sum()
    }

    pub fn points(&self) -> f64 {
        self.games[2] as f64 + self.games[1] as f64 / 2.0
    }

    /// The likelihood of superiority from wins and losses alone, as cutechess-cli gives it.
    pub fn decisive_los(&self) -> Option<f64> {
        let [losses, _, wins] = self.games.map(|count| count as f64);
        finite(normal_cdf((wins - losses) / (wins + losses).sqrt()))
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        let counts = self.games.iter_mut().chain(&mut self.pairs);
        counts.zip(other.games.iter().chain(&other.pairs)).for_each(|(count, more)| *count += more);
        self.drawn_pairs += other.drawn_pairs;
    }
}

/// The weights of outcomes that are evenly spaced from 0 to 1: three for games, five for pairs.
#[derive(Clone, Debug)]
pub struct Sample(pub Vec<f64>);

/// What a sample says about strength. A clean sweep, or results that are all alike, leave parts undefined.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Estimate {
    pub elo: Option<f64>,
    /// Half the 95% interval, as is the other margin.
    pub elo_margin: Option<f64>,
    pub nelo: Option<f64>,
    pub nelo_margin: Option<f64>,
    /// The likelihood of superiority, from 0 to 1.
    pub los: Option<f64>,
}

impl Sample {
    pub fn size(&self) -> f64 {
        self.0.iter().sum()
    }

    pub fn games_per_outcome(&self) -> f64 {
        (self.0.len() / 2) as f64
    }

    /// Each outcome's value and probability.
    pub fn outcomes(&self) -> impl Iterator<Item = (f64, f64)> {
        let (size, steps) = (self.size(), (self.0.len() - 1) as f64);
        self.0.iter().enumerate().map(move |(index, weight)| (index as f64 / steps, weight / size))
    }

    pub fn mean_and_deviation(&self) -> (f64, f64) {
        let mean: f64 = self.outcomes().map(|(value, chance)| chance * value).sum();
        let variance: f64 = self.outcomes().map(|(value, chance)| chance * (value - mean).powi(2)).sum();
        (mean, variance.sqrt())
    }

    pub fn estimate(&self) -> Estimate {
        let (mean, deviation) = self.mean_and_deviation();
        let mut estimate = Estimate { elo: finite(elo(mean)), ..Estimate::default() };
        if deviation > 0.0 {
            let (error, games) = (deviation / self.size().sqrt(), self.games_per_outcome());
            estimate.elo_margin = finite((elo(mean + Z * error) - elo(mean - Z * error)) / 2.0);
            estimate.nelo = Some(NELO_SCALE * (mean - 0.5) / (games.sqrt() * deviation));
            estimate.nelo_margin = Some(Z * NELO_SCALE / (games * self.size()).sqrt());
            estimate.los = Some(normal_cdf((mean - 0.5) / error));
        }
        estimate
    }
}

fn elo(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

pub fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

pub fn normal_cdf(x: f64) -> f64 {
    libm::erfc(-x / SQRT_2) / 2.0
}

fn finite(value: f64) -> Option<f64> {
    value.is_finite().then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(counts: &[u32]) -> Sample {
        Sample(counts.iter().map(|&count| count.into()).collect())
    }

    #[test]
    fn estimates_equal_the_published_values() {
        let rows: [(&[u32], _); 4] = [
            (&[96, 111, 136], "0.55831 40.70 30.43 49.77 36.77 99.60"),
            (&[5, 20, 45, 24, 6], "0.51500 10.43 31.99 15.75 48.15 73.92"),
            (&[34, 54, 63, 64, 75], "0.57931 55.58 27.65 57.94 28.28 100.00"),
            (&[835, 6884, 13116, 7201, 852], "0.50304 2.11 1.70 3.52 2.83 99.25"),
        ];
        for (counts, expected) in rows {
            let Estimate { elo, elo_margin, nelo, nelo_margin, los } = sample(counts).estimate();
            let values = [elo, elo_margin, nelo, nelo_margin, los.map(|los| los * 100.0)];
            let values = values.map(|value| format!("{:.2}", value.unwrap())).join(" ");
            assert_eq!(format!("{:.5} {values}", sample(counts).mean_and_deviation().0), expected);
        }
        let tally = Tally { games: [96, 111, 136], ..Tally::default() };
        assert_eq!(format!("{:.4}", tally.decisive_los().unwrap()), "0.9957");
    }

    #[test]
    fn what_is_undefined_is_absent() {
        assert_eq!(sample(&[0, 0, 0]).estimate(), Estimate::default());
        assert_eq!(sample(&[0, 0, 0, 0, 7]).estimate(), Estimate::default());
        assert_eq!(sample(&[0, 9, 0]).estimate(), Estimate { elo: Some(0.0), ..Estimate::default() });
        assert_eq!(sample(&[0, 1, 1]).estimate().elo_margin, None);
    }
}

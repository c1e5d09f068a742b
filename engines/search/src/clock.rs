//! Time management: how long one move may take.

use std::fmt;
use std::time::Duration;

use crate::limits::{Clock, Limits};
use crate::signals::Signals;
use crate::tuning::Tuning;

/// However hard the move, this much of the clock is the most that it gets.
const MOST_OF_CLOCK: f64 = 0.65;
const MOST_OF_AVERAGE: f64 = 2.5;

/// Seconds, infinite where there is no limit.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// No iteration starts after this, scaled by [`Confidence`] and [`Stakes`].
    soft: f64,
    /// The search is cut off here.
    hard: f64,
}

/// How sure the iterations so far are of their move.
#[derive(Clone, Copy, Debug)]
pub struct Confidence {
    /// The best move's share of all nodes.
    pub node_share: f64,
    /// The iterations for which it has stayed best, undisputed by the other threads.
    pub steady_iterations: u32,
    /// How far the score is below its recent average.
    pub score_fall: i32,
    /// And how far below that of the mover's last search.
    pub fall_since_last_search: i32,
}

/// How much a move can still change the result.
#[derive(Clone, Copy, Debug)]
pub struct Stakes {
    /// How far either side is ahead, now or on recent average.
    pub lead: i32,
    /// As [`crate::Game::material_phase`] gives it.
    pub material_phase: i32,
}

fn share(tunable: i32) -> f64 {
    f64::from(tunable) / 256.0
}

impl Budget {
    pub fn new<M>(limits: &Limits<M>, tuning: &Tuning) -> Self {
        let mut budget = Self { soft: f64::INFINITY, hard: f64::INFINITY };
        let mut tighten = |allowance: f64, hard: f64| {
            budget.soft = budget.soft.min(allowance * share(tuning.time_soft_share));
            budget.hard = budget.hard.min(hard);
        };
        if let Some(time) = limits.exact_time {
            tighten(f64::INFINITY, (time - limits.overhead.min(time / 2)).as_secs_f64());
        }
        if let Some(time) = limits.average_time {
            tighten(time.as_secs_f64(), time.as_secs_f64() * MOST_OF_AVERAGE);
        }
        if let Some(clock) = limits.clock {
            let (allowance, hard) = Self::from_clock(clock, limits.overhead, tuning);
            tighten(allowance, hard);
        }
        budget
    }

    fn from_clock(clock: Clock, overhead: Duration, tuning: &Tuning) -> (f64, f64) {
        let left = clock.left.saturating_sub(overhead).as_secs_f64();
        let horizon = f64::from(tuning.time_horizon);
        let moves = clock.moves_to_go.map_or(horizon, |moves| (f64::from(moves) + 0.5).min(1.2 * horizon));
        // Every later move pays the overhead too, so it comes off the increment, even below zero.
        let income = clock.increment.as_secs_f64() - overhead.as_secs_f64();
        let allowance = (left / moves + share(tuning.time_increment_share) * income).max(left / moves / 4.0);
        let hard = allowance * f64::from(tuning.time_hard_tenths) / 10.0;
        (allowance.min(left * MOST_OF_CLOCK), hard.min(left * MOST_OF_CLOCK))
    }

    pub fn must_stop(&self, signals: &Signals) -> bool {
        signals.is_stopped() || self.is_used_up(signals)
    }

    pub fn is_half_spent(&self, signals: &Signals) -> bool {
        signals.elapsed().as_secs_f64() > self.soft.min(self.hard) / 2.0
    }

    pub fn is_used_up(&self, signals: &Signals) -> bool {
        signals.charged().is_some_and(|charged| charged.as_secs_f64() >= self.hard)
    }

    /// Whether another iteration is not worth starting, with the soft limit multiplied by `scale`.
    pub fn is_enough(&self, elapsed: Duration, scale: f64) -> bool {
        let is_enough = elapsed.as_secs_f64() >= self.soft * scale;
        if self.soft.is_finite() {
            let decision = if is_enough { "stop" } else { "go deeper" };
            log::debug!("clock: {elapsed:.3?} used of {:.3}s x {scale:.2}, so {decision}", self.soft);
        }
        is_enough
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.soft.is_finite() {
            write!(formatter, "soft limit {:.3}s, ", self.soft)?;
        }
        write!(formatter, "hard limit {:.3}s", self.hard)
    }
}

impl Confidence {
    pub fn time_scale(self, tuning: &Tuning) -> f64 {
        let effort = share(tuning.time_effort_base) - share(tuning.time_effort_slope) * self.node_share;
        let settled = share(tuning.time_settled);
        let fading = share(tuning.time_settling).powi(self.steady_iterations as i32);
        let stability = settled + (share(tuning.time_unsettled) - settled) * fading;
        let trend = (1.0 + f64::from(self.score_fall) / f64::from(tuning.time_fall)).clamp(0.85, 1.6);
        let setback =
            share(tuning.time_fall_since_last_search) * f64::from(self.fall_since_last_search) / 128.0;
        effort * stability * trend * (1.0 + setback).clamp(0.72, 1.4)
    }
}

impl Stakes {
    pub fn time_scale(self, tuning: &Tuning) -> f64 {
        let level = share(tuning.time_level_share);
        let imbalance = (f64::from(self.lead) / f64::from(tuning.time_level_margin)).min(1.0);
        let material = (share(tuning.time_material) * share(self.material_phase)).exp();
        (level + (1.0 - level) * imbalance) * material
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn budget(left: u64, increment: u64, moves_to_go: Option<u32>) -> Budget {
        let clock = Clock {
            left: Duration::from_millis(left),
            increment: Duration::from_millis(increment),
            moves_to_go,
        };
        let limits =
            Limits::<()> { clock: Some(clock), overhead: Duration::from_millis(10), ..Limits::default() };
        Budget::new(&limits, &Tuning::DEFAULT)
    }

    #[test]
    fn the_increment_is_not_spent_before_it_arrives() {
        assert!(budget(300, 5000, None).hard < 0.2);
        assert!(budget(1000, 1000, Some(1)).hard < 0.7);
        assert_eq!(budget(0, 80, None).hard, 0.0);
        assert_eq!(budget(1, 2000, None).hard, 0.0);
    }

    #[test]
    fn the_worst_case_on_every_move_never_loses_on_time_with_an_increment() {
        let mut left = 2000;
        for _ in 0..500 {
            let used = (budget(left, 20, None).hard * 1000.0) as u64 + 10;
            assert!(used < left);
            left = left - used + 20;
        }
    }

    #[test]
    fn doubt_earns_time() {
        let sure =
            Confidence { node_share: 0.95, steady_iterations: 9, score_fall: 0, fall_since_last_search: 0 };
        let scale = |confidence: Confidence| confidence.time_scale(&Tuning::DEFAULT);
        assert!(scale(Confidence { node_share: 0.4, ..sure }) > scale(sure));
        assert!(scale(Confidence { steady_iterations: 0, ..sure }) > scale(sure));
        assert!(scale(Confidence { score_fall: 50, ..sure }) > scale(sure));
        assert!(scale(Confidence { fall_since_last_search: 30, ..sure }) > scale(sure));
    }

    #[test]
    fn time_goes_to_a_full_board_with_a_lead_only_in_a_game_that_asks_for_it() {
        let tuning = Tuning { time_level_share: 64, time_material: 177, ..Tuning::DEFAULT };
        let indifferent = Tuning { time_level_share: 256, time_material: 0, ..Tuning::DEFAULT };
        for (lead, material_phase, expected) in
            [(0, 0, 0.25), (34, 0, 0.625), (30_000, 0, 1.0), (68, 256, 2.0), (0, -256, 0.125)]
        {
            let stakes = Stakes { lead, material_phase };
            assert!((stakes.time_scale(&tuning) - expected).abs() < 0.01, "{stakes:?}");
            assert_eq!(stakes.time_scale(&indifferent), 1.0);
        }
    }
}

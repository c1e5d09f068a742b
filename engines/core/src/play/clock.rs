//! Time controls, and a player's clock.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, ensure};

/// Engines take a fixed move time as the moment to stop, so they answer just after it.
const PER_MOVE_MARGIN: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeControl {
    PerMove(Duration),
    /// `base` is given again after every `moves` moves.
    Clock {
        moves: Option<u32>,
        base: Duration,
        increment: Duration,
    },
}

/// Reads `90`, `0.5`, `0.5s` or `1:30`.
pub fn parse_seconds(text: &str) -> anyhow::Result<Duration> {
    let (minutes, seconds) = text.split_once(':').unwrap_or(("0", text));
    let number = |text: &str| text.parse::<f64>().ok().filter(|number| *number >= 0.0);
    let total = number(minutes).zip(number(seconds.trim_end_matches('s'))).map(|(m, s)| m * 60.0 + s);
    let total = total.filter(|&total| total <= 1e7);
    let total = total.with_context(|| format!("'{text}' is not a time in seconds, from 0 to 10000000"))?;
    Ok(Duration::from_micros((total * 1e6).round() as u64))
}

impl FromStr for TimeControl {
    type Err = anyhow::Error;

    /// Reads `[moves/]time[+increment]`.
    fn from_str(text: &str) -> anyhow::Result<Self> {
        let (moves, times) = text.split_once('/').map_or((None, text), |(moves, times)| (Some(moves), times));
        let count =
            |moves: &str| moves.parse().with_context(|| format!("'{moves}' is not a number of moves"));
        let moves = moves
            .filter(|moves| !moves.starts_with("inf"))
            .map(count)
            .transpose()?
            .filter(|&moves| moves > 0);
        let (base, increment) = times.split_once('+').unwrap_or((times, "0"));
        let (base, increment) = (parse_seconds(base)?, parse_seconds(increment)?);
        ensure!((base + increment).as_millis() > 0, "that is no time at all");
        Ok(Self::Clock { moves, base, increment })
    }
}

/// As in the `TimeControl` tag.
impl fmt::Display for TimeControl {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let seconds = |time: Duration| time.as_micros() as f64 / 1e6;
        match *self {
            Self::PerMove(time) => write!(formatter, "{}/move", seconds(time)),
            Self::Clock { moves, base, increment } => {
                if let Some(moves) = moves {
                    write!(formatter, "{moves}/")?;
                }
                write!(formatter, "{}", seconds(base))?;
                if increment.is_zero() { Ok(()) } else { write!(formatter, "+{}", seconds(increment)) }
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub control: TimeControl,
    margin: Duration,
    pub left: Duration,
    moves_made: u32,
}

impl Clock {
    pub fn new(control: TimeControl, margin: Option<Duration>) -> Self {
        let (left, default_margin) = match control {
            TimeControl::PerMove(time) => (time, PER_MOVE_MARGIN),
            TimeControl::Clock { base, increment, .. } => (base + increment, Duration::ZERO),
        };
        Self { control, margin: margin.unwrap_or(default_margin), left, moves_made: 0 }
    }

    /// The longest that the next move may take.
    pub fn allowance(&self) -> Duration {
        self.left + self.margin
    }

    /// Until the clock is refilled, counting the next move.
    pub fn moves_to_go(&self) -> Option<u32> {
        match self.control {
            TimeControl::Clock { moves, .. } => moves.map(|moves| moves - self.moves_made % moves),
            TimeControl::PerMove(_) => None,
        }
    }

    /// Charges a move that was within the allowance. An overrun inside the margin leaves no debt.
    pub fn charge(&mut self, elapsed: Duration) {
        if let TimeControl::Clock { base, increment, .. } = self.control {
            let refill = if self.moves_to_go() == Some(1) { base } else { Duration::ZERO };
            self.left = self.left.saturating_sub(elapsed) + increment + refill;
            self.moves_made += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    #[test]
    fn time_controls_are_read_and_written() {
        for (given, tag) in [("8+0.08", "8+0.08"), ("40/2:30+1", "40/150+1"), ("0+1s", "0+1"), ("0/60", "60")]
        {
            assert_eq!(given.parse::<TimeControl>().unwrap().to_string(), tag);
        }
        for bad in ["", "0", "-1", "x/60", "1e300", "nan", "10+", "40/60:20/30"] {
            assert!(bad.parse::<TimeControl>().is_err(), "{bad}");
        }
    }

    #[test]
    fn a_clock_gains_its_increment_and_its_refills() {
        let mut clock = Clock::new("2/8+0.08".parse().unwrap(), Some(ms(50)));
        assert_eq!((clock.left, clock.allowance(), clock.moves_to_go()), (ms(8080), ms(8130), Some(2)));
        clock.charge(ms(8100));
        assert_eq!((clock.left, clock.moves_to_go()), (ms(80), Some(1)));
        clock.charge(ms(30));
        assert_eq!((clock.left, clock.moves_to_go()), (ms(8130), Some(2)));
    }
}

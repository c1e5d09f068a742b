//! The time limits packed into the arguments of `getmove`.

use std::ffi::c_int;
use std::time::Duration;

use diarch_checkers::Move;
use diarch_search::{Clock, Limits};

/// The bits of `info`.
pub const RESET_BIT: c_int = 1;
pub const EXACT_BIT: c_int = 2;
const UNIT_SHIFT: u32 = 2;
/// The milliseconds in a tick of the clock, by the two bits of `info` that say so. 0 means no clock.
const UNITS: [u64; 4] = [0, 1, 10, 100];

/// Whether the host says that this position does not follow from the last.
pub fn is_reset(info: c_int) -> bool {
    info & RESET_BIT != 0
}

pub fn limits(max_time: f64, info: c_int, more_info: c_int) -> Limits<Move> {
    let time = Duration::try_from_secs_f64(max_time.max(0.0)).unwrap_or(Duration::MAX);
    let tick =
        Some(Duration::from_millis(UNITS[(info >> UNIT_SHIFT & 3) as usize])).filter(|tick| !tick.is_zero());
    let ticks = more_info.cast_unsigned();
    let clock = tick.map(|tick| Clock {
        left: tick * (ticks >> 16),
        increment: tick * (ticks & 0xffff),
        moves_to_go: None,
    });
    let is_exact = info & EXACT_BIT != 0;
    // Beside a clock, `max_time` is only the host's suggestion.
    let is_average = !is_exact && clock.is_none();
    Limits {
        clock,
        exact_time: is_exact.then_some(time),
        average_time: is_average.then_some(time),
        ..Limits::default()
    }
}

/// The bits for `info`, and `more_info`: both times in the finest unit that holds them in 16 bits.
pub fn pack(Clock { left, increment, .. }: Clock) -> (c_int, c_int) {
    let ticks = |time: Duration, unit: usize| (time.as_secs_f64() * 1000.0 / UNITS[unit] as f64).round();
    let unit = (1..3).find(|&unit| ticks(left.max(increment), unit) <= u16::MAX.into()).unwrap_or(3);
    let [left, increment] = [left, increment].map(|time| u32::from(ticks(time, unit) as u16));
    ((unit as c_int) << UNIT_SHIFT, (left << 16 | increment).cast_signed())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clocks_are_unsigned_and_come_in_three_units() {
        for (info, more_info, left, increment) in [
            (4, 0x07d0_0064_u32, 2_000, 100),
            (8, 0x7530_0064, 300_000, 1_000),
            (12, 0xffff_8000, 6_553_500, 3_276_800),
            (4 | 1 | 32, 0x0005_0000, 5, 0),
        ] {
            let [left, increment] = [left, increment].map(Duration::from_millis);
            let clock = Some(Clock { left, increment, moves_to_go: None });
            assert_eq!(limits(0.5, info, more_info.cast_signed()), Limits { clock, ..Limits::default() });
            assert_eq!(clock.map(pack), Some((info & 12, more_info.cast_signed())));
        }
    }

    #[test]
    fn without_a_clock_the_time_is_an_average_unless_it_is_exact() {
        let time = Some(Duration::from_millis(250));
        assert_eq!(limits(0.25, 2, 0), Limits { exact_time: time, ..Limits::default() });
        // pydraughts sets bit 4 where it means bit 2.
        assert_eq!(limits(0.25, 16, 0x07d0_0064), Limits { average_time: time, ..Limits::default() });
    }

    #[test]
    fn a_senseless_time_is_the_nearest_that_makes_sense() {
        let times = [-1.0, f64::NAN, f64::INFINITY].map(|time| limits(time, 0, 0).average_time);
        assert_eq!(times, [Duration::ZERO, Duration::ZERO, Duration::MAX].map(Some));
    }
}

//! The points ladder: in each game one player gains what the other loses.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::PathBuf;

use diarch_search::Side;

use super::Roster;
use crate::game_files::{Skipped, Visitor};
use crate::record::{GameKind, Outcome, Record, Recordable};

const POINTS_PER_LEVEL: i64 = 100;
const LOWEST_LEVEL: i64 = 30;
const PROVISIONAL_GAMES: u64 = 50;

/// Where a player stands.
#[derive(Clone, Copy, Debug, Default)]
pub struct LadderEntry {
    pub points: i64,
    /// Losses, draws and wins.
    pub record: [u64; 3],
}

impl LadderEntry {
    pub fn games(&self) -> u64 {
        self.record.iter().sum()
    }

    pub fn is_provisional(&self) -> bool {
        self.games() < PROVISIONAL_GAMES
    }

    /// 30 is the lowest and 1 the highest.
    pub fn level(&self) -> Option<i64> {
        (self.points >= POINTS_PER_LEVEL).then(|| (LOWEST_LEVEL + 1 - self.points / POINTS_PER_LEVEL).max(1))
    }

    /// The next level, and the points that are missing for it.
    pub fn next_level(&self) -> Option<(i64, i64)> {
        let next = self.level().map_or(LOWEST_LEVEL, |level| level - 1);
        (next >= 1).then(|| (next, (LOWEST_LEVEL + 1 - next) * POINTS_PER_LEVEL - self.points))
    }
}

pub struct Ladder {
    roster: Roster,
    /// By the roster's numbers.
    entries: Vec<LadderEntry>,
    /// The lower number first.
    meetings: HashSet<[usize; 2]>,
}

impl Ladder {
    /// The oldest games come first.
    pub fn of_files(
        files: &[PathBuf],
        presumed: Option<GameKind>,
        roster: Roster,
        skipped: &mut Skipped,
    ) -> anyhow::Result<Self> {
        let mut ladder = Self { roster, entries: Vec::new(), meetings: HashSet::new() };
        files.iter().try_for_each(|file| skipped.read(file, presumed, &mut ladder))?;
        Ok(ladder)
    }

    /// `players` go by side.
    fn add(&mut self, players: [usize; 2], outcome: Outcome) {
        self.entries.resize_with(self.roster.names.len(), LadderEntry::default);
        self.meetings.insert([players[0].min(players[1]), players[0].max(players[1])]);
        let points = players.map(|player| self.entries[player].points);
        let lower = if points[0] <= points[1] { Side::First } else { Side::Second };
        let gain = gain_of_lower((points[0] - points[1]).abs(), outcome.half_points(lower));
        for side in Side::BOTH {
            let entry = &mut self.entries[players[side.index()]];
            entry.points += if side == lower { gain } else { -gain };
            entry.record[outcome.half_points(side)] += 1;
        }
    }

    /// Best first, and by name among equals.
    pub fn ranking(&self) -> Vec<(String, LadderEntry)> {
        let mut ranking: Vec<_> =
            self.roster.names.iter().cloned().zip(self.entries.iter().copied()).collect();
        ranking.sort_by_cached_key(|(name, entry)| (Reverse(entry.points), name.clone()));
        ranking
    }

    pub fn look_alikes(&self) -> Vec<[&str; 2]> {
        self.roster.look_alikes(|one, other| self.meetings.contains(&[one, other]))
    }
}

impl Visitor for Ladder {
    fn visit<G: Recordable>(&mut self, record: &Record<G>) -> anyhow::Result<bool> {
        let Some((names, outcome)) = record.players().zip(record.outcome) else { return Ok(false) };
        Ok(self.roster.enter(names).map(|players| self.add(players, outcome)).is_some())
    }
}

/// What the player who is `gap` points behind gains by scoring `half_points`.
fn gain_of_lower(gap: i64, half_points: usize) -> i64 {
    let rounded = |numerator: i64, denominator: i64| (2 * numerator + denominator) / (2 * denominator);
    match (half_points, gap) {
        (1, ..10) => 0,
        (1, 10..100) => rounded(100 + gap, 20),
        (1, _) => rounded(gap, 4),
        (2, ..10) => 10,
        (2, 10..100) => rounded(100 + gap, 10),
        (2, _) => rounded(gap, 2),
        (_, ..10) => -10,
        (_, 10..100) => -rounded(250 - 2 * gap, 25),
        (_, 100..200) => -2,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stakes_at_the_edges_of_each_band() {
        // The lower player's gain from a loss, a draw and a win.
        for (gap, gains) in [
            (0, [-10, 0, 10]),
            (9, [-10, 0, 10]),
            (10, [-9, 6, 11]),
            (15, [-9, 6, 12]),
            (99, [-2, 10, 20]),
            (100, [-2, 25, 50]),
            (102, [-2, 26, 51]),
            (199, [-2, 50, 100]),
            (200, [0, 50, 100]),
            (301, [0, 75, 151]),
        ] {
            assert_eq!([0, 1, 2].map(|half_points| gain_of_lower(gap, half_points)), gains, "gap {gap}");
        }
    }

    #[test]
    fn levels_run_from_30_to_1() {
        for (points, level, next) in [
            (-40, None, Some((30, 140))),
            (99, None, Some((30, 1))),
            (100, Some(30), Some((29, 100))),
            (2999, Some(2), Some((1, 1))),
            (3000, Some(1), None),
            (9000, Some(1), None),
        ] {
            let entry = LadderEntry { points, record: [0; 3] };
            assert_eq!((entry.level(), entry.next_level()), (level, next));
        }
    }

    #[test]
    fn the_fiftieth_game_ends_the_provisional_mark() {
        assert_eq!(
            [49, 50].map(|games| LadderEntry { points: 0, record: [0, games, 0] }.is_provisional()),
            [true, false]
        );
    }
}

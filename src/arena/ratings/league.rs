//! Who scored what against whom.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::Result;
use diarch_search::Side;

use super::fit::Encounter;
use crate::arena::Roster;
use crate::game_files::Skipped;
use crate::record::GameKind;

/// Players are numbered from 0.
#[derive(Default)]
pub struct League {
    /// By the first mover and the second: the first's losses, draws and wins.
    results: HashMap<[u32; 2], [u64; 3]>,
    pub(super) players: usize,
}

impl League {
    /// The `roster` numbers the players.
    pub fn of_files(
        files: &[PathBuf],
        presumed: Option<GameKind>,
        roster: &mut Roster,
        skipped: &mut Skipped,
    ) -> Result<Self> {
        let mut league = Self::default();
        for file in files {
            skipped.read_results(file, presumed, |names, outcome| {
                let mut results = [0; 3];
                results[outcome.half_points(Side::First)] = 1;
                roster.enter(names).map(|players| league.add(players, results)).is_some()
            })?;
        }
        Ok(league)
    }

    /// `players` go by side, and `results` are the first mover's losses, draws and wins.
    pub fn add(&mut self, players: [usize; 2], results: [u64; 3]) {
        self.players = self.players.max(players[0].max(players[1]) + 1);
        let totals = self.results.entry(players.map(|player| player as u32)).or_default();
        totals.iter_mut().zip(results).for_each(|(total, count)| *total += count);
    }

    pub fn have_met(&self, one: usize, other: usize) -> bool {
        let (one, other) = (one as u32, other as u32);
        self.results.contains_key(&[one, other]) || self.results.contains_key(&[other, one])
    }

    /// In a fixed order, so that the same games give the same ratings to the last bit.
    pub(super) fn encounters(&self) -> Vec<Encounter> {
        let encounter = |(players, results): (&[u32; 2], &[u64; 3])| {
            let [losses, draws, wins] = results.map(|count| count as f64);
            let (games, points) = (losses + draws + wins, wins + draws / 2.0);
            Encounter { players: players.map(|player| player as usize), games, points, draws, handicap: 0.0 }
        };
        let mut encounters: Vec<_> = self.results.iter().map(encounter).filter(|it| it.games > 0.0).collect();
        encounters.sort_unstable_by_key(|encounter| encounter.players);
        encounters
    }
}

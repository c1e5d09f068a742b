//! A knockout tournament, whose pairings follow from its results.
//!
//! Games are planned in batches, each when the one before is complete. So a game's number does not depend
//! on the order in which games finish, and a resumed tournament comes to the same pairings.

use diarch_search::Side;

use super::{Fixture, Schedule};
use crate::record::Outcome;

/// After so many tie-breaks the higher seed goes through, since two engines may draw for ever.
const MOST_TIE_BREAKS: u64 = 10;

/// Two players, the higher seed first.
#[derive(Clone, Copy, Debug)]
pub struct Tie {
    pub players: [usize; 2],
    pub half_points: [u64; 2],
    games: u64,
}

impl Tie {
    pub fn leader(&self) -> usize {
        self.players[usize::from(self.half_points[1] > self.half_points[0])]
    }
}

pub struct Knockout {
    /// Its games, repeats and colours are those of each tie.
    schedule: Schedule,
    /// By place in the bracket. `None` is a bye.
    bracket: Vec<Option<usize>>,
    pub rounds: Vec<Vec<Tie>>,
    pub fixtures: Vec<Fixture>,
    finished: usize,
}

impl Knockout {
    pub fn new(players: usize, schedule: &Schedule) -> Self {
        // Each doubling puts the weakest seed beside the strongest, so that the best two meet last.
        let mut seeds = vec![0];
        while seeds.len() < players {
            seeds = seeds.iter().flat_map(|&seed| [seed, 2 * seeds.len() - 1 - seed]).collect();
        }
        let bracket = seeds.into_iter().map(|seed| (seed < players).then_some(seed)).collect();
        let mut knockout = Self {
            schedule: schedule.clone(),
            bracket,
            rounds: Vec::new(),
            fixtures: Vec::new(),
            finished: 0,
        };
        knockout.plan_batch();
        knockout
    }

    pub fn winner(&self) -> Option<usize> {
        self.bracket[0].filter(|_| self.bracket.len() == 1)
    }

    pub fn record(&mut self, fixture: Fixture, outcome: Outcome) {
        for tie in self.rounds.last_mut().into_iter().flatten() {
            for side in Side::BOTH {
                let place = tie.players.iter().position(|&player| player == fixture.players[side.index()]);
                place.inspect(|&place| tie.half_points[place] += outcome.half_points(side) as u64);
            }
        }
        self.finished += 1;
        if self.finished == self.fixtures.len() {
            self.plan_batch();
        }
    }

    fn plan_batch(&mut self) {
        let games = self.schedule.games;
        // A tie-break is fair if it has both colours, unless the user asked for an odd number anyway.
        let tie_break = 2 - games % 2;
        self.add_games(tie_break, |tie| {
            tie.half_points[0] == tie.half_points[1] && tie.games < games + MOST_TIE_BREAKS * tie_break
        });
        if self.fixtures.len() > self.finished {
            return;
        }
        if let Some(ties) = self.rounds.last() {
            let through =
                |player| ties.iter().all(|tie| !tie.players.contains(&player) || tie.leader() == player);
            let survivor = |pair: &[Option<usize>]| pair.iter().flatten().copied().find(|&it| through(it));
            self.bracket = self.bracket.chunks(2).map(survivor).collect();
        }
        if self.bracket.len() > 1 {
            let tie = |pair: &[Option<usize>]| {
                let (one, other) = pair[0].zip(pair[1])?;
                Some(Tie { players: [one.min(other), one.max(other)], half_points: [0; 2], games: 0 })
            };
            self.rounds.push(self.bracket.chunks(2).filter_map(tie).collect());
            self.add_games(games, |_| true);
        }
    }

    fn add_games(&mut self, count: u64, needs_them: impl Fn(&Tie) -> bool) {
        let round = self.rounds.len() as u64;
        for tie in self.rounds.last_mut().into_iter().flatten().filter(|tie| needs_them(tie)) {
            let next_opening = self.fixtures.last().map_or(0, |last| last.opening + 1);
            for game in 0..count {
                let number = self.fixtures.len() as u64 + 1;
                let players = self.schedule.seating(tie.players, tie.games + game);
                let opening = next_opening + game / self.schedule.repeats;
                let pair = self.schedule.is_paired().then_some(number - game % 2);
                self.fixtures.push(Fixture { number, round, players, opening, pair });
            }
            tie.games += count;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each game's players, and the winner of all.
    fn play(players: usize, games: u64, result: impl Fn(Fixture) -> Outcome) -> (String, usize) {
        let schedule = Schedule { games, repeats: games, swaps_colours: true, ..Schedule::default() };
        let (mut knockout, mut listing) = (Knockout::new(players, &schedule), Vec::new());
        while let Some(&fixture) = knockout.fixtures.get(listing.len()) {
            listing.push(format!("{}{}", fixture.players[0], fixture.players[1]));
            knockout.record(fixture, result(fixture));
        }
        (listing.join(" "), knockout.winner().unwrap())
    }

    #[test]
    fn the_best_seeds_get_the_byes_and_meet_last() {
        let seed_wins =
            |it: Fixture| Outcome::win_for(Side::BOTH[usize::from(it.players[1] < it.players[0])]);
        assert_eq!(play(6, 1, seed_wins), ("34 25 03 12 01".to_owned(), 0));
        assert_eq!(play(3, 1, |_| Outcome::win_for(Side::Second)), ("12 02".to_owned(), 2));
    }

    #[test]
    fn a_level_tie_gets_more_pairs_but_not_for_ever() {
        let late_win = |it: Fixture| if it.number == 4 { Outcome::FirstWins } else { Outcome::Draw };
        assert_eq!(play(2, 2, late_win), ("01 10 01 10".to_owned(), 1));
        assert_eq!(play(2, 2, |_| Outcome::Draw), (["01 10"; 11].join(" "), 0));
    }
}

//! Which game is which. A game's number alone decides its players and its opening.

/// When the next opening is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Policy {
    /// For other players, and after the repeats.
    #[default]
    Repeats,
    /// For other players, or another round.
    Encounter,
    Round,
}

#[derive(Clone, Debug, Default)]
pub struct Schedule {
    pub rounds: u64,
    /// Games between the same two players in one round.
    pub games: u64,
    /// Games between the same two players with one opening.
    pub repeats: u64,
    pub policy: Policy,
    pub swaps_colours: bool,
    pub is_reversed: bool,
    pub meetings: Vec<[usize; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixture {
    /// From 1, as is the round.
    pub number: u64,
    pub round: u64,
    /// Indices of the entrants, by side.
    pub players: [usize; 2],
    pub opening: u64,
    /// Shared by the two games that play one opening with both colours.
    pub pair: Option<u64>,
}

impl Schedule {
    /// Each of the first `seeds` players meets everyone after it. With all as seeds, it is a round robin.
    pub fn seat(players: usize, seeds: usize) -> Vec<[usize; 2]> {
        (0..seeds).flat_map(|first| (first + 1..players).map(move |second| [first, second])).collect()
    }

    pub fn total(&self) -> u64 {
        self.rounds.saturating_mul(self.games).saturating_mul(self.meetings.len() as u64)
    }

    pub fn openings_needed(&self) -> u64 {
        let meetings = self.meetings.len() as u64;
        match self.policy {
            Policy::Repeats => {
                self.rounds.saturating_mul(self.games).div_ceil(self.repeats).saturating_mul(meetings)
            }
            Policy::Encounter => self.rounds.saturating_mul(meetings),
            Policy::Round => self.rounds,
        }
    }

    pub fn is_paired(&self) -> bool {
        let games = if self.policy == Policy::Repeats { self.repeats } else { self.games };
        self.swaps_colours && games.is_multiple_of(2)
    }

    /// The players by side, when they have `played` so many games with each other.
    pub fn seating(&self, [first, second]: [usize; 2], played: u64) -> [usize; 2] {
        let is_swapped = (self.swaps_colours && played % 2 == 1) != self.is_reversed;
        if is_swapped { [second, first] } else { [first, second] }
    }

    pub fn fixture(&self, number: u64) -> Fixture {
        let meetings = self.meetings.len() as u64;
        let (slot, game) = ((number - 1) / self.games, (number - 1) % self.games);
        let (round, meeting) = (slot / meetings, slot % meetings);
        // How many games these two have played before.
        let played = round * self.games + game;
        let players = self.seating(self.meetings[meeting as usize], played);
        let opening = match self.policy {
            Policy::Repeats => played / self.repeats * meetings + meeting,
            Policy::Encounter => slot,
            Policy::Round => round,
        };
        let pair = self.is_paired().then_some(played / 2 * meetings + meeting);
        Fixture { number, round: round + 1, players, opening, pair }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listing(rounds: u64, games: u64, repeats: u64, meetings: Vec<[usize; 2]>) -> String {
        list(&Schedule { rounds, games, repeats, swaps_colours: true, meetings, ..Schedule::default() })
    }

    fn list(schedule: &Schedule) -> String {
        let fixtures: Vec<_> = (1..=schedule.total()).map(|number| schedule.fixture(number)).collect();
        assert_eq!(
            fixtures.iter().map(|fixture| fixture.opening + 1).max(),
            Some(schedule.openings_needed())
        );
        let show = |game: &Fixture| format!("{}{}@{}", game.players[0], game.players[1], game.opening);
        fixtures.iter().map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn each_opening_is_played_with_both_colours() {
        assert_eq!(listing(1, 2, 2, Schedule::seat(3, 3)), "01@0 10@0 02@1 20@1 12@2 21@2");
        assert_eq!(listing(2, 2, 2, Schedule::seat(3, 1)), "01@0 10@0 02@1 20@1 01@2 10@2 02@3 20@3");
        for (rounds, games) in [(2, 2), (1, 4), (4, 1)] {
            assert_eq!(listing(rounds, games, 2, Schedule::seat(2, 2)), "01@0 10@0 01@1 10@1");
        }
    }

    #[test]
    fn a_policy_keeps_an_opening_for_an_encounter_or_a_round() {
        let meetings = Schedule::seat(3, 1);
        let schedule = Schedule { rounds: 2, games: 2, repeats: 1, meetings, ..Schedule::default() };
        let with = |policy| list(&Schedule { policy, ..schedule.clone() });
        assert_eq!(with(Policy::Encounter), "01@0 01@0 02@1 02@1 01@2 01@2 02@3 02@3");
        assert_eq!(with(Policy::Round), "01@0 01@0 02@0 02@0 01@1 01@1 02@1 02@1");
    }

    #[test]
    fn single_games_still_alternate_colours() {
        assert_eq!(listing(2, 1, 1, Schedule::seat(3, 1)), "01@0 02@1 10@2 20@3");
    }
}

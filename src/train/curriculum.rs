//! What training needs to know of each game: where its games start, and what material is worth.

use diarch_checkers::Position as Checkers;
use diarch_checkers::endgame::Databases;
use diarch_chess::Position as Chess;
use diarch_nnue::Inputs;
use diarch_search::{Game, Notation, Rules, Side, Verdict};
use fastrand::Rng;

use super::sample::Sample;

pub trait Curriculum: Game + Notation {
    /// By kind. They label the first data, before there is any network.
    const PIECE_VALUES: &'static [i32];

    /// A start for a game, varied enough that no two games are alike.
    fn random_opening(random: &mut Rng) -> Self;

    /// This opening, or now and then one with fewer pieces, in a game whose play seldom reaches them.
    fn at_times_thinned(self, _random: &mut Rng) -> Self {
        self
    }

    /// The result with best play and a fresh counter, if the tables tell it cheaply.
    fn known_result(&self, _tables: &Self::Tablebases) -> Option<Verdict> {
        None
    }

    fn material(&self) -> i32 {
        let sign = |piece: u8| if usize::from(piece % 2) == self.mover() { 1 } else { -1 };
        Sample::new(self, 0)
            .pieces()
            .map(|(piece, _)| sign(piece) * Self::PIECE_VALUES[usize::from(piece / 2)])
            .sum()
    }

    /// A random move, if possible one that does not simply give material away.
    fn sensible_move(&self, random: &mut Rng) -> Option<Self::Move> {
        let mut moves = self.legal_moves();
        random.shuffle(&mut moves);
        moves.iter().find(|&&mv| self.see_at_least(mv, 0, &Self::TUNING)).or(moves.first()).copied()
    }

    fn after_random_moves(mut self, plies: usize, random: &mut Rng) -> Self {
        for _ in 0..plies {
            let Some(mv) = self.sensible_move(random) else { break };
            self.apply(mv);
        }
        self
    }
}

impl Curriculum for Chess {
    const PIECE_VALUES: &'static [i32] = &[250, 800, 850, 1300, 2500, 0];

    fn random_opening(random: &mut Rng) -> Self {
        let shuffled = random.u32(..8) == 0;
        let start =
            if shuffled { Self::shuffled_start(true, |rank| random.shuffle(rank)) } else { Self::start() };
        start.after_random_moves(random.usize(2..=9), random)
    }

    fn at_times_thinned(self, random: &mut Rng) -> Self {
        if random.u32(..5) != 0 {
            return self;
        }
        let developed = self.after_random_moves(random.usize(2..16), random);
        (0..8).find_map(|_| thinned(&developed, random.usize(6..=24), random)).unwrap_or(self)
    }
}

/// `position` with about `men` left, unless that uncovers a check on the side that has just moved.
pub fn thinned(position: &Chess, men: usize, random: &mut Rng) -> Option<Chess> {
    const KINGS: u8 = 10;
    let mut pieces: Vec<_> = Sample::new(position, 0).pieces().collect();
    random.shuffle(&mut pieces);
    while pieces.len() > men {
        let (piece, _) = pieces.remove(pieces.iter().position(|&(piece, _)| piece < KINGS)?);
        // One time in six any enemy piece goes with it, for unequal material.
        let exact = random.u32(..6) != 0;
        let is_partner =
            |other: u8| if exact { other == piece ^ 1 } else { other < KINGS && other % 2 != piece % 2 };
        if let Some(partner) = pieces.iter().rposition(|&(other, _)| is_partner(other)) {
            pieces.remove(partner);
        }
    }
    let mut ranks = [['1'; 8]; 8];
    for (piece, square) in pieces {
        ranks[usize::from(7 - square / 8)][usize::from(square % 8)] =
            char::from(b"PpNnBbRrQqKk"[usize::from(piece)]);
    }
    let board = ranks.map(String::from_iter).join("/");
    Chess::from_fen(&format!("{board} {}", ["w", "b"][position.mover()])).ok()
}

impl Curriculum for Checkers {
    const PIECE_VALUES: &'static [i32] = &[600, 800];

    /// As in ballots: random plies from the start, at times with a man less on each side.
    fn random_opening(random: &mut Rng) -> Self {
        let start = Self::start();
        let missing = u32::from(random.u32(..4) == 0);
        let black = start.pieces(Side::First) & !(missing << random.u32(..12));
        let white = start.pieces(Side::Second) & !(missing << random.u32(20..32));
        let start = Self::from_boards(black, white, 0, Side::First).expect("a start less two men is valid");
        start.after_random_moves(random.usize(3..=9), random)
    }

    fn known_result(&self, databases: &Databases) -> Option<Verdict> {
        (self.piece_count() <= databases.max_pieces()).then(|| result_within(self, databases, 2))?
    }

    /// There is no exchange evaluation in this game, so the captures are played out.
    fn sensible_move(&self, random: &mut Rng) -> Option<Self::Move> {
        let mut moves = self.legal_moves();
        random.shuffle(&mut moves);
        let keeps_material = |&&mv: &&Self::Move| -settled_material(&self.after(mv)) >= self.material();
        moves.iter().find(keeps_material).or(moves.first()).copied()
    }
}

/// The databases leave out positions in which either side could capture, so those are searched.
fn result_within(position: &Checkers, databases: &Databases, plies: u32) -> Option<Verdict> {
    if let Some(verdict) = databases.quiet_value(position) {
        return Some(verdict);
    }
    let plies = plies.checked_sub(u32::from(!position.is_forced()))?;
    let mut best = Verdict::Loss;
    for mv in position.legal_moves() {
        best = best.max(-result_within(&position.after(mv), databases, plies)?);
    }
    Some(best)
}

/// The mover's material once all the captures that are due have been made.
fn settled_material(position: &Checkers) -> i32 {
    let mut best = None;
    position.noisy_moves(|jump| best = best.max(Some(-settled_material(&position.after(jump)))));
    best.unwrap_or_else(|| position.material())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_results_equal_the_solutions_also_where_a_capture_is_in_the_air() {
        let (databases, mut random) = (Databases::built_in(), Rng::with_seed(6));
        let mut threatened = 0;
        for _ in 0..2000 {
            let mut two_squares = || 1 << random.u32(..32) | 1 << random.u32(..32);
            let (black, white) = (two_squares(), two_squares());
            let kings = (black | white) & random.u32(..);
            let Ok(position) = Checkers::crowning(black, white, kings, Side::First) else { continue };
            if let Some(result) = position.known_result(&databases) {
                assert_eq!(result, databases.exact(&position).unwrap().value, "{position:?}");
                threatened += usize::from(position.is_threatened());
            }
        }
        assert!(threatened > 100, "{threatened}");
        assert_eq!(Checkers::start().known_result(&databases), None);
    }
}

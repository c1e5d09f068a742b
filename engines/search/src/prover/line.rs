//! Reads the main line of a proof out of the proof table.

use super::dfpn::{Dfpn, Status, win_at_once};
use super::proof_table::Win;
use crate::game::Game;

impl<G: Game> Dfpn<'_, G> {
    /// Wins further down may have been shortened since those above them were stored. So the lengths along
    /// the line are put right until it is exactly as long as the longest defence. There is no line if a
    /// win in it was replaced by one that needs more of the draw counter.
    pub(super) fn winning_line(&self, root: &G) -> Option<Vec<G::Move>> {
        let first_move = self.first_move.filter(|_| root.side_to_move() == self.claim.winner);
        loop {
            let (mut positions, mut moves) = (vec![*root], Vec::new());
            let mut next = first_move.or_else(|| Some(self.longest_defence(root)?.0));
            while let Some(mv) = next.filter(|_| moves.len() < self.claim.horizon().into()) {
                let position = positions[moves.len()].after(mv);
                next = if self.win(&position)?.plies == 0 { None } else { Some(self.best_move(&position)?) };
                positions.push(position);
                moves.push(mv);
            }
            let mut was_exact = true;
            for position in positions[..moves.len()].iter().skip(1).rev() {
                was_exact &= !self.shorten(position)?;
            }
            if was_exact {
                return next.is_none().then_some(moves);
            }
        }
    }

    fn win(&self, position: &G) -> Option<Win> {
        match self.by_rule(position, u16::MAX) {
            Some(Status::Won { plies, idle }) => Some(Win { plies, idle, mv: 0 }),
            Some(_) => None,
            None => self.unstored_win(position).or_else(|| {
                self.prover.proof_table.get(self.key(position))?.win.filter(|win| win.is_in_time(position))
            }),
        }
    }

    /// The last two positions of a win may never have been visited.
    fn unstored_win(&self, position: &G) -> Option<Win> {
        if position.side_to_move() == self.claim.winner {
            return win_at_once(position);
        }
        let has_lost = position.loses_without_moves() && position.count_moves() == 0;
        has_lost.then_some(Win { plies: 0, idle: 0, mv: 0 })
    }

    fn best_move(&self, position: &G) -> Option<G::Move> {
        if position.side_to_move() == self.claim.winner {
            position.unpack(self.win(position)?.mv)
        } else {
            Some(self.longest_defence(position)?.0)
        }
    }

    fn longest_defence(&self, position: &G) -> Option<(G::Move, u16)> {
        let length = |&mv| Some((mv, self.win(&position.after(mv))?.plies));
        let defences: Option<Vec<_>> = position.legal_moves().iter().map(length).collect();
        defences?.into_iter().max_by_key(|&(_, plies)| plies)
    }

    /// Whether the stored length was too great.
    fn shorten(&self, position: &G) -> Option<bool> {
        let plies = 1 + self.win(&position.after(self.best_move(position)?))?.plies;
        let is_shorter = plies < self.win(position)?.plies;
        if is_shorter {
            let shorten = |win: Win| Win { plies, ..win };
            self.prover.proof_table.update(self.key(position), |entry| entry.win = entry.win.map(shorten));
        }
        Some(is_shorter)
    }
}

//! A position together with the past that the draw rules look at.

use crate::rules::Rules;

/// Positions further back are forgotten: long before, every game is drawn for lack of progress.
const REMEMBERED_PLIES: usize = 256;

/// Why the rules end a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The side to move has lost. Every other ending is a draw.
    Loss,
    Stalemate,
    Repetition,
    /// [`Rules::REVERSIBLE_LIMIT`] was reached.
    NoProgress,
    DeadMaterial,
}

/// A game in progress.
#[derive(Clone, Debug)]
pub struct Playthrough<G> {
    position: G,
    /// Keys of the earlier positions that could still recur, oldest first.
    earlier_keys: Vec<u64>,
}

impl<G: Rules> Playthrough<G> {
    pub fn new(position: G) -> Self {
        Self { position, earlier_keys: Vec::new() }
    }

    pub fn position(&self) -> &G {
        &self.position
    }

    /// The same past, before a position that differs only in its move counter.
    pub fn with_position(&self, position: G) -> Self {
        Self { position, earlier_keys: self.earlier_keys.clone() }
    }

    pub fn earlier_keys(&self) -> &[u64] {
        &self.earlier_keys
    }

    /// Plays a legal move. A draw that nobody claimed does not stop play.
    pub fn play(&mut self, mv: G::Move) {
        self.earlier_keys.push(self.position.key());
        self.position.apply(mv);
        if self.position.reversible_plies() == 0 {
            self.earlier_keys.clear();
        } else if self.earlier_keys.len() == 2 * REMEMBERED_PLIES {
            self.earlier_keys.drain(..REMEMBERED_PLIES);
        }
    }

    /// The game one legal move later.
    pub fn after(&self, mv: G::Move) -> Self {
        let mut game = self.clone();
        game.play(mv);
        game
    }

    /// Whether some position has come twice since the move counter last restarted.
    pub fn has_repeated(&self) -> bool {
        let keys = &self.earlier_keys;
        keys.contains(&self.position.key())
            || (1..keys.len()).any(|place| keys[..place].contains(&keys[place]))
    }

    /// How the rules end the game in the current position, if they do.
    pub fn ending(&self) -> Option<Ending> {
        let position = &self.position;
        if position.count_moves() == 0 {
            Some(if position.loses_without_moves() { Ending::Loss } else { Ending::Stalemate })
        } else if position.is_dead() {
            Some(Ending::DeadMaterial)
        } else if self.earlier_keys.iter().filter(|&&key| key == position.key()).count() >= 2 {
            Some(Ending::Repetition)
        } else if position.reversible_plies() >= G::REVERSIBLE_LIMIT {
            Some(Ending::NoProgress)
        } else {
            None
        }
    }
}

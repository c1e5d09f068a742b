//! How much each move cost, by the formulas that Lichess has published.

use diarch_search::Side;

use super::Review;
use crate::adviser::Advised;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// The winning chances that it throws away, at least.
    fn loss(self) -> f64 {
        [0.05, 0.10, 0.15][self as usize]
    }

    pub fn glyph(self) -> u8 {
        [6, 2, 4][self as usize]
    }

    pub fn symbol(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }
}

impl<G: Advised> Review<G> {
    pub(super) fn chances(&self, ply: usize, side: Side) -> f64 {
        G::SCALE.winning_chances(self.score(ply, side))
    }

    /// None for a null move. The engine's own choice costs nothing, whatever the next search found.
    fn loss(&self, ply: usize) -> Option<f64> {
        let (side, played) = (self.mover(ply), self.record.line.plies[ply].mv?);
        let is_best = self.opinions[ply].1.best_move() == Some(played);
        Some(if is_best { 0.0 } else { (self.chances(ply, side) - self.chances(ply + 1, side)).max(0.0) })
    }

    pub(super) fn mark(&self, ply: usize) -> Option<Mark> {
        let loss = self.loss(ply)?;
        Mark::ALL.into_iter().rfind(|mark| loss >= mark.loss())
    }

    fn plies_of(&self, side: Side) -> impl Iterator<Item = usize> {
        (0..self.record.line.plies.len()).filter(move |&ply| self.mover(ply) == side)
    }

    pub fn count(&self, side: Side, mark: Mark) -> usize {
        self.plies_of(side).filter(|&ply| self.mark(ply) == Some(mark)).count()
    }

    /// From 0 to 100, if `side` has moved: halfway between the plain mean of its moves' accuracies and the
    /// harmonic one, in which a single blunder shows.
    pub fn accuracy(&self, side: Side) -> Option<f64> {
        let moves: Vec<_> = self.plies_of(side).filter_map(|ply| self.loss(ply)).map(move_accuracy).collect();
        let count = Some(moves.len() as f64).filter(|&count| count > 0.0)?;
        let harmonic = count / moves.iter().map(|accuracy| accuracy.recip()).sum::<f64>();
        Some(harmonic.midpoint(moves.iter().sum::<f64>() / count))
    }
}

fn move_accuracy(loss: f64) -> f64 {
    (103.1668 * (-4.354 * loss).exp() - 3.1668).clamp(1.0, 100.0)
}

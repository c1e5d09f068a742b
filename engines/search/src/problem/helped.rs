//! Play without a defence: help and series. Solutions have exactly the plies that are left.

use super::memo::MOST_COUNTED;
use super::walker::Walker;
use super::{Genre, MovesLeft, Solvable, Stipulation, Unfinished};
use crate::rules::{MoveList, Side};

pub const ANY_ENDING: u64 = u64::MAX;

impl Stipulation {
    /// The position from which the solution goes on, unless the rules of a series forbid the move that
    /// led to `next`, which was made with `plies` to go.
    #[inline(always)]
    pub(super) fn continued<G: Solvable>(&self, next: G, plies: u32) -> Option<G> {
        if self.moves_again(plies) { next.after_pass() } else { Some(next) }
    }

    #[inline(always)]
    fn moves_left(&self, mover: Side, plies: u32) -> MovesLeft {
        let (finisher, finisher_moves, other_moves) = match self.genre {
            Genre::Series => (mover, plies, 0),
            Genre::SeriesHelp => (!mover, 1, plies - 1),
            Genre::SeriesSelf => (!mover, 1, plies),
            _ => (if plies % 2 == 1 { mover } else { !mover }, plies.div_ceil(2), plies / 2),
        };
        MovesLeft { goal: self.goal, finisher, finisher_moves, other_moves }
    }
}

impl<G: Solvable> Walker<'_, G> {
    /// `endings` are those that the positions before this one have left open.
    #[inline(always)]
    pub fn count(&mut self, position: &G, plies: u32, endings: u64) -> Result<u64, Unfinished> {
        if plies > 1 {
            return self.count_longer(position, plies, endings);
        }
        let mut count = 0;
        self.find_last_move(position, |_| {
            count += 1;
            false
        });
        Ok(count)
    }

    fn count_longer(&mut self, position: &G, plies: u32, endings: u64) -> Result<u64, Unfinished> {
        self.keep_to_limits()?;
        // Most positions are hopeless, and it takes less time to see that than to read the table.
        let left = self.stipulation.moves_left(position.side_to_move(), plies);
        let endings = position.reachable_endings(&mut self.notes.pruner, left, endings);
        if endings == 0 {
            return Ok(0);
        }
        if let Some(known) = self.probe(position, plies) {
            return Ok(known);
        }
        let mut moves = MoveList::new();
        let mut count = 0;
        position.push_moves(&mut moves);
        for &mv in &moves {
            let next = self.play(position, mv);
            if let Some(next) = self.stipulation.continued(next, plies) {
                count = MOST_COUNTED.min(count + self.count(&next, plies - 1, endings)?);
            }
        }
        self.store(position, plies, count);
        Ok(count)
    }

    /// Gives `takes` each solution, appended to `line`, for as long as it returns true.
    pub fn list(
        &mut self,
        position: &G,
        plies: u32,
        line: &mut Vec<G::Move>,
        takes: &mut impl FnMut(Vec<G::Move>) -> bool,
    ) -> Result<bool, Unfinished> {
        if plies == 1 {
            return Ok(!self.find_last_move(position, |mv| !takes([line, &[mv][..]].concat())));
        }
        for mv in position.legal_moves() {
            let Some(next) = self.stipulation.continued(position.after(mv), plies) else { continue };
            if self.count(&next, plies - 1, ANY_ENDING)? > 0 {
                line.push(mv);
                let wants_more = self.list(&next, plies - 1, line, takes)?;
                line.pop();
                if !wants_more {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}

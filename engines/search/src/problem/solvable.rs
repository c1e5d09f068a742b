//! What the problem solver asks of a game beyond its rules. All of it only saves time, but for the pass.

use super::Goal;
use crate::rules::{MoveList, Rules, Side};

/// The moves that are left for reaching a goal.
#[derive(Clone, Copy, Debug)]
pub struct MovesLeft {
    pub goal: Goal,
    /// The side that makes the last move.
    pub finisher: Side,
    pub finisher_moves: u32,
    pub other_moves: u32,
}

pub trait Solvable: Rules {
    /// A thread's cache for [`Self::reachable_endings`].
    type Pruner: Default + Send;

    /// The position with the other side to move, unless the mover is in check.
    fn after_pass(&self) -> Option<Self>;

    fn has_moves(&self) -> bool;

    /// Whether a move from any other position is legal in this one.
    fn allows(&self, mv: Self::Move) -> bool;

    /// Tells moves apart well enough to order them by their past success. It is below 4096.
    fn move_index(mv: Self::Move) -> usize;

    /// Appends legal moves, among them all that reach `goal`.
    fn push_goal_candidates(&self, goal: Goal, moves: &mut MoveList<Self::Move>);

    /// Appends legal moves, among them all after which every reply reaches `goal`.
    fn push_compelling_candidates(&self, goal: Goal, moves: &mut MoveList<Self::Move>);

    /// Whether the mover has a move that plainly does not reach `goal`. A doubt gives false.
    fn can_plainly_avoid(&self, goal: Goal) -> bool;

    /// Appends each legal move with its promise, in a fight over a mate of the second mover's king if
    /// `is_attacker`, and of the mover's own otherwise.
    fn rate_moves(&self, is_attacker: bool, rated: &mut MoveList<(i32, Self::Move)>);

    /// The game divides the ways to end into 64 classes, of which `endings` are still open. This removes
    /// some that can't be reached even if both sides help. With none left, the position is hopeless.
    fn reachable_endings(&self, pruner: &mut Self::Pruner, left: MovesLeft, endings: u64) -> u64;

    #[inline(always)]
    fn is_goal(&self, goal: Goal) -> bool {
        self.loses_without_moves() == (goal == Goal::Mate) && !self.has_moves()
    }
}

//! Thread voting: how the threads compare their results, while they search and at the end.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI32, AtomicU16};

use super::Depth;
use crate::report::Line;
use crate::score::{Bound, Score};

/// What the finished iterations have found.
pub(super) struct ThreadResults {
    deepest: AtomicI32,
    /// Each thread's best move, packed; 0 while it has none.
    choices: Vec<AtomicU16>,
}

impl ThreadResults {
    pub fn new(threads: usize) -> Self {
        Self { deepest: AtomicI32::new(0), choices: (0..threads).map(|_| AtomicU16::new(0)).collect() }
    }

    pub fn post(&self, thread: usize, depth: Depth, packed_move: u16) {
        self.deepest.fetch_max(depth, Relaxed);
        self.choices[thread].store(packed_move, Relaxed);
    }

    pub fn deepest(&self) -> Depth {
        self.deepest.load(Relaxed)
    }

    /// Whether at least half of the threads prefer some other move.
    pub fn disputes(&self, packed_move: u16) -> bool {
        let against = self.choices.iter().filter(|choice| ![0, packed_move].contains(&choice.load(Relaxed)));
        2 * against.count() >= self.choices.len()
    }
}

/// The thread whose line is the answer. A forced win comes first, then the move that most threads
/// chose, then the deepest line.
pub fn vote<M: Copy + Eq>(findings: &[Vec<Line<M>>]) -> usize {
    let ballots = || {
        let best_lines =
            findings.iter().enumerate().filter_map(|(thread, lines)| Some((thread, lines.first()?)));
        best_lines.filter(|(thread, line)| *thread == 0 || line.depth > 0 && line.bound != Bound::Upper)
    };
    let votes = |mv: M| ballots().filter(|(_, line)| line.moves[0] == mv).count();
    let rank = |line: &Line<M>| {
        let certainty = if line.score.is_decisive() { line.score } else { Score::DRAW };
        (certainty, votes(line.moves[0]), line.depth, line.score)
    };
    // Reversed, so that the first thread wins a tie.
    ballots().rev().max_by_key(|(_, line)| rank(line)).map_or(0, |(thread, _)| thread)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finding(mv: char, depth: u32, score: Score) -> Vec<Line<char>> {
        vec![Line {
            depth,
            selective_depth: depth,
            score,
            bound: Bound::Exact,
            moves: vec![mv],
            tablebase: None,
        }]
    }

    #[test]
    fn threads_that_agree_outvote_one_but_never_a_forced_win() {
        let level = Score::from_evaluation(20);
        let mut findings =
            vec![finding('a', 12, level + 2), finding('b', 12, level), finding('b', 11, level)];
        assert_eq!(vote(&findings), 1);
        findings.push(finding('c', 3, Score::win_in(9)));
        findings.push(finding('d', 2, Score::win_in(7)));
        assert_eq!(vote(&findings), 4);
    }

    #[test]
    fn a_tied_vote_goes_to_the_deeper_line_and_then_to_the_better_score() {
        let level = Score::from_evaluation(20);
        assert_eq!(vote(&[finding('a', 12, level + 50), finding('b', 13, level)]), 1);
        assert_eq!(vote(&[finding('a', 12, level), finding('b', 12, level + 1)]), 1);
    }

    #[test]
    fn it_takes_half_of_the_threads_to_dispute_a_move() {
        let thread_results = ThreadResults::new(4);
        thread_results.post(0, 9, 1);
        thread_results.post(1, 8, 2);
        assert!(!thread_results.disputes(1));
        thread_results.post(2, 7, 3);
        assert!(thread_results.disputes(1));
        assert_eq!(thread_results.deepest(), 9);
    }
}

//! The status line. A narrow window shows only its start, so the move and its value come first.

use diarch_checkers::Move;
use diarch_core::checkerboard::player::{shown_moves, shown_score};
use diarch_search::{Effort, Line};

/// A status bar has no room for more.
const SHOWN_PLIES: usize = 16;

/// The labels are Cake's, which CheckerBoard's reference recommends.
pub fn of_search(lines: &[Line<Move>], effort: Effort, all_scores: bool) -> String {
    let best = &lines[0];
    let moves = if all_scores {
        let scored = lines.iter().map(|line| format!("{} {}", line.moves[0], shown_score(line.score)));
        scored.collect::<Vec<_>>().join(", ")
    } else {
        format!("pv {}", shown_moves(&best.moves[..best.moves.len().min(SHOWN_PLIES)]))
    };
    format!(
        "{}  value={}  depth {}/{}  time {:.2}s  nodes {}  {}kN/s  {moves}",
        best.moves[0],
        shown_score(best.score),
        best.depth,
        best.selective_depth,
        effort.elapsed.as_secs_f64(),
        effort.nodes,
        effort.nodes_per_second() / 1000,
    )
}

pub fn of_book(lines: &[Line<Move>]) -> String {
    let shown =
        |line: &Line<Move>| format!(" {} v{} d{}", line.moves[0], shown_score(line.score), line.depth);
    format!("book{}", lines.iter().map(shown).collect::<String>())
}

//! What the engine says about a search.

use diarch_chess::{Move, Position};
use diarch_search::{Bound, Effort, Game, Line, Notation, Outcome, Playthrough, Progress, Rules, Score};

use crate::protocol::one_line;

pub const NO_MOVE: &str = "bestmove (none)";

pub fn string(text: &str) -> String {
    one_line("info string", text)
}

pub fn progress(game: &Playthrough<Position>, progress: Progress<Move>, shows_wdl: bool) -> String {
    match progress {
        Progress::Lines(lines, effort) => {
            let texts: Vec<_> =
                (1..).zip(lines).map(|(rank, line)| line_info(game, rank, line, effort, shows_wdl)).collect();
            texts.join("\n")
        }
        Progress::RootMove { depth, mv, number } => {
            format!(
                "info depth {depth} currmove {} currmovenumber {number}",
                game.position().protocol_move(mv)
            )
        }
        Progress::Heartbeat(effort) => format!("info {}", counts(effort)),
    }
}

pub fn answer(game: &Playthrough<Position>, outcome: &Outcome<Move>) -> String {
    let position = game.position();
    let Some(best) = outcome.lines.first() else {
        let score = if position.in_check() && position.count_moves() == 0 { "mate 0" } else { "cp 0" };
        return format!("info depth 0 score {score}\n{NO_MOVE}");
    };
    let expected = &best.moves[..best.moves.len().min(2)];
    format!("bestmove {}", position.write_line(expected, Position::protocol_move).join(" ponder "))
}

fn line_info(
    game: &Playthrough<Position>,
    rank: usize,
    line: &Line<Move>,
    effort: Effort,
    shows_wdl: bool,
) -> String {
    let bound = match line.bound {
        Bound::Exact => "",
        Bound::Lower => " lowerbound",
        Bound::Upper => " upperbound",
    };
    let Line { depth, selective_depth, .. } = line;
    let (score, counts) = (score(line.score), counts(effort));
    let [win, draw, loss] = diarch_chess::wdl_chances(game.position(), line);
    let wdl = if shows_wdl { format!(" wdl {win} {draw} {loss}") } else { String::new() };
    let moves = game.position().write_line(&line.moves, Position::protocol_move).join(" ");
    format!(
        "info depth {depth} seldepth {selective_depth} multipv {rank} score {score}{bound}{wdl} {counts} pv {moves}"
    )
}

fn score(score: Score) -> String {
    match score.moves_to_end() {
        Some(moves) => format!("mate {moves}"),
        None => format!("cp {}", score.hundredths(Position::UNIT)),
    }
}

fn counts(effort: Effort) -> String {
    let Effort { nodes, hash_full, tablebase_hits, elapsed } = effort;
    let (speed, time) = (effort.nodes_per_second(), elapsed.as_millis());
    format!("nodes {nodes} nps {speed} hashfull {hash_full} tbhits {tablebase_hits} time {time}")
}

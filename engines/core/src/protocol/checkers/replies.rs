//! The wording of the replies.

use diarch_checkers::{Move, Position};
use diarch_search::{Effort, Ending, Line, Notation, Playthrough, Rules, Side};

use crate::checkerboard::player::{Answer, shown_moves, shown_score};
use crate::protocol::one_line;

pub const HELP: &str = "commands: name, about, get KEY, set KEY VALUE, ping, newgame, \
    position start|fen FEN [moves M...], moves, islegal M, result, board, \
    getmove [time S] [exact S] [clock S] [inc S] [depth D] [nodes N] [infinite], playnow, quit";

pub fn moves(position: &Position) -> String {
    let mut moves = position.legal_moves();
    moves.sort_by_cached_key(|mv| mv.squares());
    format!("moves {}", shown_moves(&moves)).trim_end().into()
}

pub fn legality(position: &Position, text: &str) -> String {
    position
        .parse_move(text)
        .map_or_else(|cause| one_line("illegal", &cause.for_player()), |mv| format!("legal {mv}"))
}

pub fn result(game: &Playthrough<Position>) -> String {
    let mover = game.position().side_to_move();
    let win = |side: Side| format!("result {} wins", Position::COLOURS[side.index()]);
    match game.ending() {
        // Only a set-up leaves the move with a side that has already won.
        _ if game.position().pieces(!mover) == 0 => win(mover),
        Some(Ending::Loss) => win(!mover),
        Some(Ending::Repetition) => "result draw repetition".into(),
        Some(_) => "result draw 40-move rule".into(),
        None => "result ongoing".into(),
    }
}

pub fn board(position: &Position) -> String {
    format!("{}\nfen {}", position.diagram(), position.fen())
}

/// `rank` counts from 1, and is given only when every move is scored.
pub fn status(line: &Line<Move>, effort: Effort, rank: Option<usize>) -> String {
    format!(
        "status depth {} score {} nodes {} nps {} time {}{} pv {}",
        line.depth,
        shown_score(line.score),
        effort.nodes,
        effort.nodes_per_second(),
        effort.elapsed.as_millis(),
        rank.map(|rank| format!(" rank {rank}")).unwrap_or_default(),
        shown_moves(&line.moves),
    )
}

pub fn answer(Answer { mv, claim }: Answer) -> String {
    let claim = claim.map_or("unknown".into(), |claim| claim.to_string());
    format!("move {} result {claim}", mv.map_or("none".into(), |mv| mv.to_string()))
}

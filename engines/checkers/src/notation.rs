//! Moves in numeric notation, and the diagram.

use diarch_search::{MoveError, Notation, NotationError, Rules};

use crate::board::Square;
use crate::fen;
use crate::moves::Move;
use crate::piece::Piece;
use crate::position::Position;

impl Notation for Position {
    fn from_fen(text: &str) -> Result<Self, NotationError> {
        fen::parse(&text.replace(['–', '—', '−'], "-"))
            .map_err(|cause| NotationError(format!("bad FEN: {cause}")))
    }

    fn fen(&self) -> String {
        fen::write(self)
    }

    /// Goes by the squares alone, because real files use `x` and `-` at random.
    fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        let (squares, text) = (parse_squares(text.trim()), || text.trim().to_owned());
        let squares =
            squares.map_err(|reason| MoveError::Unreadable { text: text(), reason: Some(reason) })?;
        let legal = self.legal_moves();
        if let Some(&mv) = legal.iter().find(|mv| mv.squares() == squares) {
            return Ok(mv);
        }
        let fitting: Vec<_> = legal.iter().copied().filter(|&mv| abbreviates(&squares, mv)).collect();
        match fitting.first() {
            // A loop taken either way round leaves the same position, so there is nothing to choose.
            Some(&mv) if fitting.iter().all(|other| other.captured() == mv.captured()) => Ok(mv),
            Some(_) => Err(MoveError::Ambiguous { text: text(), candidates: full_paths(&fitting) }),
            None => Err(MoveError::Illegal {
                text: text(),
                fen: self.fen(),
                reason: self.objection(&squares, &legal),
            }),
        }
    }

    fn protocol_move(&self, mv: Move) -> String {
        mv.to_string()
    }

    /// PDN gives a capture by its ends, unless another one shares them.
    fn record_move(&self, mv: Move) -> String {
        let ends = |mv: Move| (mv.from(), mv.to());
        let is_unique = self.legal_moves().iter().all(|&other| other == mv || ends(other) != ends(mv));
        if mv.is_capture() && is_unique { format!("{}x{}", mv.from(), mv.to()) } else { mv.to_string() }
    }

    /// The board from White's side, with kings in capitals, beside a key to the square numbers.
    fn diagram(&self) -> String {
        let mut rows = [[None; 8]; 8];
        for square in (0..32).map(Square::from_index) {
            rows[square.row()][square.column()] = Some(square);
        }
        let symbol = |square| self.piece(square).map_or('.', Piece::letter);
        let lines = rows.map(|row| {
            let pieces = row.map(|cell| format!("{} ", cell.map_or(' ', symbol)));
            let numbers = row.map(|cell| cell.map_or("  ".into(), |square| format!("{square:2}")));
            format!("{}    {}", pieces.concat(), numbers.concat()).trim_end().to_owned()
        });
        lines.join("\n")
    }
}

impl Position {
    /// Why `squares` is none of the `legal` moves.
    fn objection(&self, squares: &[Square], legal: &[Move]) -> String {
        let colour = Self::COLOURS[self.side.index()];
        let (from, to) = (squares[0], squares[squares.len() - 1]);
        let longer: Vec<_> = legal.iter().copied().filter(|mv| mv.squares().starts_with(squares)).collect();
        if legal.is_empty() {
            format!("{colour} has no move and has lost")
        } else if self.ours & from.bit() == 0 {
            format!("{colour} is to move and has no piece on {from}")
        } else if !longer.is_empty() {
            format!("the jump must be finished: {}", full_paths(&longer).join(" or "))
        } else if self.can_capture(self.side) {
            format!("a capture is compulsory: {}", full_paths(legal).join(" or "))
        } else if self.occupied() & to.bit() != 0 {
            format!("square {to} is occupied")
        } else {
            format!("the piece on {from} cannot move that way")
        }
    }
}

/// The two or more squares of a move's text, less any marks of quality.
fn parse_squares(text: &str) -> Result<Vec<Square>, String> {
    let is_separator = |c: char| "-xX:×–—−".contains(c) || c.is_whitespace();
    let bare = text.trim_end_matches(['!', '?', '*', '(', ')']);
    let numbers: Vec<_> = bare.split(is_separator).filter(|number| !number.is_empty()).collect();
    let dangles = bare.starts_with(is_separator) || bare.trim_end().ends_with(is_separator);
    if numbers.len() < 2 || dangles || !numbers.iter().all(|number| fen::is_number(number)) {
        return Err("moves look like 11-15 or 9x18x27".to_owned());
    }
    numbers.into_iter().map(fen::parse_square).collect()
}

/// Whether `squares` is the path of `mv` with some of the squares between its ends left out.
fn abbreviates(squares: &[Square], mv: Move) -> bool {
    let path = mv.squares();
    let mut rest = path.iter();
    squares.first() == path.first()
        && squares.last() == path.last()
        && squares.iter().all(|square| rest.any(|landing| landing == square))
}

fn full_paths(moves: &[Move]) -> Vec<String> {
    let mut moves = moves.to_vec();
    moves.sort_by_cached_key(|mv| mv.squares());
    moves.iter().map(Move::to_string).collect()
}

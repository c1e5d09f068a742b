//! Moves in numeric notation, and the diagram.

use diarch_search::{Notation, NotationError, Rules};

use crate::board::{BLACK, Square, WHITE};
use crate::fen;
use crate::moves::Move;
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
    fn parse_move(&self, text: &str) -> Result<Move, NotationError> {
        let text = text.trim();
        let squares = parse_squares(text).map_err(NotationError)?;
        let legal = self.legal_moves();
        if let Some(&mv) = legal.iter().find(|mv| mv.squares() == squares) {
            return Ok(mv);
        }
        let fitting: Vec<_> = legal.iter().copied().filter(|&mv| abbreviates(&squares, mv)).collect();
        match fitting.first() {
            // A loop taken either way round leaves the same position, so there is nothing to choose.
            Some(&mv) if fitting.iter().all(|other| other.captured() == mv.captured()) => Ok(mv),
            Some(_) => Err(NotationError(format!("{text} is ambiguous: {}", alternatives(&fitting)))),
            None => Err(NotationError(format!("{text} is not legal: {}", self.objection(&squares, &legal)))),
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
        let lines = rows.map(|row| {
            let pieces = row.map(|cell| format!("{} ", cell.map_or(' ', |square| self.symbol(square))));
            let numbers = row.map(|cell| cell.map_or("  ".into(), |square| format!("{square:2}")));
            format!("{}    {}", pieces.concat(), numbers.concat()).trim_end().to_owned()
        });
        lines.join("\n")
    }
}

impl Position {
    fn symbol(&self, square: Square) -> char {
        let is_on = |set: u32| set & square.bit() != 0;
        match (is_on(self.pieces(BLACK)), is_on(self.pieces(WHITE)), is_on(self.kings())) {
            (true, _, false) => 'b',
            (true, _, true) => 'B',
            (_, true, false) => 'w',
            (_, true, true) => 'W',
            _ => '.',
        }
    }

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
            format!("the jump must be finished: {}", alternatives(&longer))
        } else if self.can_capture(self.side) {
            format!("a capture is compulsory: {}", alternatives(legal))
        } else if self.occupied() & to.bit() != 0 {
            format!("square {to} is occupied")
        } else {
            format!("the piece on {from} cannot move that way")
        }
    }
}

/// The two or more squares of a move's text, less any marks of quality.
fn parse_squares(text: &str) -> Result<Vec<Square>, String> {
    let is_separator = |c: char| "-xX:×–—".contains(c) || c.is_whitespace();
    let bare = text.trim_end_matches(['!', '?', '*', '(', ')']);
    let numbers: Vec<_> = bare.split(is_separator).filter(|number| !number.is_empty()).collect();
    let dangles = bare.starts_with(is_separator) || bare.trim_end().ends_with(is_separator);
    if numbers.len() < 2 || dangles || !numbers.iter().all(|number| fen::is_number(number)) {
        return Err(format!("'{text}' is not a move such as 11-15 or 9x18x27"));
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

fn alternatives(moves: &[Move]) -> String {
    let mut moves = moves.to_vec();
    moves.sort_by_cached_key(|mv| mv.squares());
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" or ")
}

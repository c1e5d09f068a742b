//! Moves and boards as text: UCI coordinates, SAN and diagrams.

use diarch_search::{MoveError, Notation, NotationError, Rules};

use crate::attacks;
use crate::bitboard::{Bitboard, Square, forward};
use crate::moves::Move;
use crate::piece::{Kind, Piece};
use crate::position::Position;

impl Notation for Position {
    fn from_fen(fen: &str) -> Result<Self, NotationError> {
        Self::from_fen_of_variant(fen, None)
    }

    fn fen(&self) -> String {
        self.write_fen()
    }

    fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        let is_foreign = has_foreign_letter(text.trim());
        let (patterns, text) = (Pattern::readings(text), || text.trim().to_owned());
        let Some(likeliest) = patterns.first().filter(|_| !is_foreign) else {
            let reason = is_foreign.then(|| {
                "its piece letter is of another language, and only K, Q, R, B and N are read".to_owned()
            });
            return Err(MoveError::Unreadable { text: text(), reason });
        };
        let legal = self.legal_moves();
        for pattern in &patterns {
            let matches: Vec<_> = legal.iter().copied().filter(|&mv| pattern.matches(self, mv)).collect();
            match matches[..] {
                [] => {}
                [only] => return Ok(only),
                _ => {
                    let candidates = matches.iter().map(|&mv| self.record_move(mv)).collect();
                    return Err(MoveError::Ambiguous { text: text(), candidates });
                }
            }
        }
        Err(MoveError::Illegal { text: text(), fen: self.fen(), reason: likeliest.objection(self) })
    }

    fn protocol_move(&self, mv: Move) -> String {
        let mut text = format!("{}{}", mv.from(), self.written_target(mv));
        text.extend(mv.promotion().map(|kind| kind.letter().to_ascii_lowercase()));
        text
    }

    fn record_move(&self, mv: Move) -> String {
        let mut san = match (mv.is_castle(), mv.castles_short()) {
            (true, true) => "O-O".to_owned(),
            (true, false) => "O-O-O".to_owned(),
            (false, _) => {
                let capture = if mv.is_capture() { "x" } else { "" };
                format!("{}{capture}{}", self.san_origin(mv), mv.to())
            }
        };
        if let Some(kind) = mv.promotion() {
            san.extend(['=', kind.letter()]);
        }
        let next = self.after(mv);
        if next.in_check() {
            san.push(if next.count_moves() == 0 { '#' } else { '+' });
        }
        san
    }

    fn diagram(&self) -> String {
        let mut text = String::new();
        for (rank, row) in self.squares.chunks(8).enumerate().rev() {
            let cells: String = row.iter().flat_map(|cell| [' ', cell.map_or('.', Piece::letter)]).collect();
            text += &format!("{} {cells}\n", rank + 1);
        }
        text + "   a b c d e f g h"
    }
}

impl Position {
    /// Where a move is said to go. Castling goes to the king's new square, but in Chess960 to the rook.
    pub fn written_target(&self, mv: Move) -> Square {
        if mv.is_castle() && !self.chess960 { mv.castling_destinations().0 } else { mv.to() }
    }

    /// The piece's letter, and as much of its square as tells it from others that could make the move.
    fn san_origin(&self, mv: Move) -> String {
        let (from, piece) = (mv.from(), self.piece_at(mv.from()));
        if piece.kind() == Kind::Pawn {
            return if mv.is_capture() { from.file_letter().to_string() } else { String::new() };
        }
        let rivals: Vec<_> = (self.legal_moves().iter())
            .filter(|other| {
                other.to() == mv.to() && other.from() != from && self.piece_at(other.from()) == piece
            })
            .map(|other| other.from())
            .collect();
        let letter = piece.kind().letter();
        if rivals.is_empty() {
            letter.to_string()
        } else if rivals.iter().all(|rival| rival.file() != from.file()) {
            format!("{letter}{}", from.file_letter())
        } else if rivals.iter().all(|rival| rival.rank() != from.rank()) {
            format!("{letter}{}", from.rank() + 1)
        } else {
            format!("{letter}{from}")
        }
    }
}

/// What a piece of text says about a move.
enum Pattern {
    Castle { short: bool },
    Travel { kind: Option<Kind>, file: Option<u8>, rank: Option<u8>, to: Square, promotion: Option<Kind> },
}

impl Pattern {
    /// The ways to read `text`, the likeliest first: `bc4` is a pawn's move before it is a bishop's.
    fn readings(text: &str) -> Vec<Self> {
        let marks = ['+', '#', '!', '?', ' '];
        let text = text.trim().trim_end_matches(marks).trim_end_matches("e.p.").trim_end_matches("ep");
        let letters = text.trim_end_matches(marks).chars().filter(|c| !"xX×:-–—−‑=()/".contains(*c));
        let letters: String = letters.map(plain_letter).collect();
        match letters.to_ascii_uppercase().replace('0', "O").as_str() {
            "OO" => return vec![Self::Castle { short: true }],
            "OOO" => return vec![Self::Castle { short: false }],
            _ => {}
        }
        let mut rest = letters.chars();
        let kind = rest.next().and_then(Kind::from_letter);
        let named = kind.and_then(|kind| Self::travel(Some(kind), rest.as_str()));
        let unnamed = Self::travel(None, &letters);
        let readings =
            if letters.starts_with(char::is_uppercase) { [named, unnamed] } else { [unnamed, named] };
        readings.into_iter().flatten().collect()
    }

    fn travel(kind: Option<Kind>, text: &str) -> Option<Self> {
        let promotion = text.chars().next_back().and_then(Kind::from_letter);
        let text = text.to_ascii_lowercase();
        let squares = &text.as_bytes()[..text.len() - usize::from(promotion.is_some())];
        let (origin, to) = squares.split_last_chunk::<2>()?;
        let (file, rank) = match *origin {
            [] => (None, None),
            [file @ b'a'..=b'h'] => (Some(file - b'a'), None),
            [rank @ b'1'..=b'8'] => (None, Some(rank - b'1')),
            _ => Square::parse(origin).map(|from| (Some(from.file()), Some(from.rank())))?,
        };
        // Only a whole origin square lets a piece go unnamed.
        let kind = kind.or((origin.len() < 2).then_some(Kind::Pawn));
        let to = Square::parse(to)?;
        let file = file.or((kind == Some(Kind::Pawn)).then_some(to.file()));
        Some(Self::Travel { kind, file, rank, to, promotion })
    }

    /// Why no legal move fits.
    fn objection(&self, position: &Position) -> String {
        let Self::Travel { kind, file, rank, to, .. } = *self else {
            return "castling needs an unmoved king and rook, nothing between them, and no check on the king's way"
                .to_owned();
        };
        let (mover, occupied) = (position.mover, position.occupied());
        let kind_on = |square| position.piece_at(square).kind();
        let fits = |from: &Square| {
            kind.is_none_or(|kind| kind == kind_on(*from))
                && file.is_none_or(|file| file == from.file())
                && rank.is_none_or(|rank| rank == from.rank())
        };
        let reach = |from: Square| {
            let attacked = attacks::of(mover, kind_on(from), from, occupied);
            let step = |pawns: Bitboard| pawns.shifted(forward(mover)) & !occupied;
            let double_step = step(step(from.bit()) & Bitboard::rank_from(mover, 2));
            if kind_on(from) == Kind::Pawn {
                attacked & occupied | step(from.bit()) | double_step
            } else {
                attacked
            }
        };
        let pieces: Vec<_> = position.side(mover).into_iter().filter(fits).collect();
        let colour = Position::COLOURS[mover.index()];
        match pieces.iter().find(|&&from| reach(from).contains(to)) {
            _ if pieces.is_empty() => format!("{colour} is to move and has no such piece"),
            _ if position.side(mover).contains(to) => format!("{colour}'s own piece is on {to}"),
            None => format!("no such piece can reach {to}"),
            Some(&from) if kind_on(from) == Kind::King => format!("the king would be in check on {to}"),
            Some(_) if position.in_check() => "the king is in check".to_owned(),
            Some(&from) if position.pinned.contains(from) => format!("the piece on {from} is pinned"),
            Some(_) => "only a pawn on its last step is promoted, to Q, R, B or N".to_owned(),
        }
    }

    fn matches(&self, position: &Position, mv: Move) -> bool {
        match *self {
            Self::Castle { short } => mv.is_castle() && mv.castles_short() == short,
            Self::Travel { kind, file, rank, to, promotion } => {
                (to == mv.to() || to == position.written_target(mv))
                    && kind.is_none_or(|kind| kind == position.piece_at(mv.from()).kind())
                    && file.is_none_or(|file| file == mv.from().file())
                    && rank.is_none_or(|rank| rank == mv.from().rank())
                    && promotion.is_none_or(|kind| mv.promotion() == Some(kind))
            }
        }
    }
}

/// As in German `Sf3` or French `Cxd4`, which must not be taken for the pawn's move `cxd4`.
fn has_foreign_letter(text: &str) -> bool {
    // `D2d4` starts with a square.
    let is_square_first = matches!(text.as_bytes(), [b'A'..=b'H', b'1'..=b'8', ..]);
    text.starts_with(|first: char| first.is_uppercase() && !"KQRBNPOE".contains(first))
        && text.as_bytes().windows(2).any(|pair| matches!(pair, [b'a'..=b'h', b'1'..=b'8']))
        && !is_square_first
}

/// Turns a figurine into its letter.
fn plain_letter(symbol: char) -> char {
    let figurine = "♙♘♗♖♕♔♟♞♝♜♛♚".chars().position(|figurine| figurine == symbol);
    figurine.map_or(symbol, |index| Kind::ALL[index % 6].letter())
}

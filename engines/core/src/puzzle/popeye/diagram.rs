//! A board that is being set up, and the changes that make its twins.

use diarch_chess::{BLACK, Kind, Piece, Square, WHITE};
use diarch_search::{Notation, Side};

use super::words::Language;
use crate::record::Chess;

#[derive(Clone, Copy)]
pub struct Diagram([Option<Piece>; 64]);

impl Default for Diagram {
    fn default() -> Self {
        Self([None; 64])
    }
}

/// Squares written together, as in `a2b2`.
pub fn squares(word: &str) -> Option<Vec<Square>> {
    word.to_lowercase()
        .as_bytes()
        .chunks(2)
        .map(Square::parse)
        .collect::<Option<_>>()
        .filter(|_| !word.is_empty())
}

impl Diagram {
    pub fn game_array() -> Self {
        let start: Chess = diarch_search::Rules::start();
        Self(std::array::from_fn(|index| start.piece(Square::from_index(index))))
    }

    /// Like a FEN's board, but in the language's letters, and the slashes may be left out.
    pub fn of_forsyth(text: &str, language: Language) -> Result<Self, String> {
        let (mut cells, mut letters) = (Vec::new(), text.chars().filter(|&c| c != '/'));
        while let Some(letter) = letters.next() {
            match letter {
                '0'..='8' => cells.extend(vec![None; letter as usize - '0' as usize]),
                '=' => {
                    return Err(
                        "a neutral piece is a fairy piece, and only orthodox problems are solved".to_owned()
                    );
                }
                '.' => return language.kind(&letters.take(2).collect::<String>()).map(|_| Self::default()),
                _ => {
                    let side = if letter.is_uppercase() { WHITE } else { BLACK };
                    cells.push(Some(Piece::new(side, language.kind(&letter.to_string())?)));
                }
            }
        }
        if cells.len() != 64 {
            return Err(format!("the Forsyth notation has {} squares, not 64", cells.len()));
        }
        Ok(Self(std::array::from_fn(|index| cells[index ^ 56])))
    }

    pub fn put(&mut self, square: Square, piece: Piece) {
        self.0[square.index()] = Some(piece);
    }

    pub fn lift(&mut self, square: Square) -> Result<Piece, String> {
        self.0[square.index()].take().ok_or_else(|| format!("there is no piece on {square}"))
    }

    pub fn replace(&mut self, replacement: impl Fn(Piece) -> Piece) {
        self.0 = self.0.map(|cell| cell.map(&replacement));
    }

    /// Moves every piece to the file and rank that `destination` gives for its own.
    pub fn transform(&mut self, destination: impl Fn(i32, i32) -> (i32, i32)) -> Result<(), String> {
        let mut changed = Self::default();
        for (from, piece) in (0..64).map(Square::from_index).filter_map(|at| Some((at, self.0[at.index()]?)))
        {
            match destination(from.file().into(), from.rank().into()) {
                (file @ 0..8, rank @ 0..8) => changed.put(Square::new(file as u8, rank as u8), piece),
                _ => return Err(format!("the piece on {from} would leave the board")),
            }
        }
        *self = changed;
        Ok(())
    }

    /// King and rook may castle if they are at home and not among those that `have_moved`.
    pub fn position(
        &self,
        mover: Side,
        have_moved: &[Square],
        en_passant: Option<Square>,
    ) -> Result<Chess, String> {
        let letter = |cell: &Option<Piece>| cell.map_or('1', Piece::letter);
        let ranks: Vec<String> =
            self.0.chunks(8).rev().map(|rank| rank.iter().map(letter).collect()).collect();
        let may_castle = |&(_, side, file): &(char, Side, u8)| {
            [(4, Kind::King), (file, Kind::Rook)].into_iter().all(|(file, kind)| {
                let home = Square::new(file, 7 * side.index() as u8);
                self.0[home.index()] == Some(Piece::new(side, kind)) && !have_moved.contains(&home)
            })
        };
        let rights = [('K', WHITE, 7), ('Q', WHITE, 0), ('k', BLACK, 7), ('q', BLACK, 0)];
        let castling: String = rights.into_iter().filter(may_castle).map(|(letter, ..)| letter).collect();
        let en_passant = en_passant.map_or("-".to_owned(), |square| square.to_string());
        let fen = format!("{} {} -{castling} {en_passant}", ranks.join("/"), ["w", "b"][mover.index()]);
        Chess::from_fen(&fen).map_err(|error| error.0)
    }
}

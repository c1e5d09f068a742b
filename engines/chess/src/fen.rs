//! Reading and writing FEN.

use diarch_search::{NotationError, Rules, Side};

use crate::bitboard::{Bitboard, Square, forward};
use crate::piece::{BLACK, Kind, Piece, WHITE, in_case_of, side_by_case};
use crate::position::Position;
use crate::zobrist;

/// The network's inputs and the move lists are sized for this many.
const MAX_PIECES: usize = 32;

impl Position {
    /// Reads a FEN, of which only the board and the side to move are required.
    ///
    /// `chess960` says how to take `KQkq` when king or rook is off its standard square. When that is
    /// not known, it means Chess960 if every right has its rook, and is otherwise a careless FEN.
    /// Rights given as file letters always hold.
    pub fn from_fen_of_variant(fen: &str, chess960: Option<bool>) -> Result<Self, NotationError> {
        let fen = fen.trim();
        let tagged = fen.strip_prefix("[FEN").and_then(|tag| tag.strip_suffix(']'));
        let fen = tagged.map_or(fen, |value| value.trim().trim_matches('"'));
        // Word processors and web pages turn hyphens into dashes.
        Self::read_fields(&fen.replace(['–', '—', '−'], "-"), chess960).map_err(NotationError)
    }

    fn read_fields(fen: &str, chess960: Option<bool>) -> Result<Self, String> {
        let mut fields = fen.split_whitespace();
        let mut position = Self::EMPTY;
        position.read_board(fields.next().ok_or("the FEN is empty")?)?;
        match fields.next().ok_or("the side to move is missing")? {
            "w" | "W" => {}
            "b" | "B" => (position.mover, position.key) = (BLACK, position.key ^ zobrist::SIDE),
            other => return Err(format!("the side to move is '{other}', not w or b")),
        }
        position.check_playable()?;
        position.survey();
        position.read_castling(fields.next().unwrap_or("-"), chess960)?;
        position.read_en_passant(fields.next().unwrap_or("-"))?;
        position.halfmoves = read_counter(fields.next(), "half-move clock")?;
        position.move_number = read_counter(fields.next(), "move number")?.max(1);
        match fields.next() {
            Some(extra) => Err(format!("unexpected '{extra}' after the move number")),
            None => Ok(position),
        }
    }

    fn read_board(&mut self, board: &str) -> Result<(), String> {
        let rows: Vec<_> = board.split('/').collect();
        if rows.len() != 8 {
            return Err(format!("the board has {} ranks, not 8", rows.len()));
        }
        for (rank, row) in (0..8).rev().zip(rows) {
            let mut squares = 0_usize;
            for letter in row.chars() {
                if let Some(run @ 1..) = letter.to_digit(10) {
                    squares += run as usize;
                    continue;
                }
                let piece = Piece::from_letter(letter)
                    .ok_or_else(|| format!("rank {} has '{letter}', which is no piece", rank + 1))?;
                if squares < 8 {
                    self.put(piece, Square::new(squares as u8, rank));
                }
                squares += 1;
            }
            if squares != 8 {
                return Err(format!("rank {} has {squares} squares", rank + 1));
            }
        }
        Ok(())
    }

    fn check_playable(&self) -> Result<(), String> {
        let colour = |side: Side| Self::COLOURS[side.index()];
        if self.occupied().len() > MAX_PIECES {
            return Err(format!("there are {} pieces, and the limit is {MAX_PIECES}", self.occupied().len()));
        }
        for side in Side::BOTH {
            match self.pieces(side, Kind::King).len() {
                0 => return Err(format!("{} has no king", colour(side))),
                1 => {}
                kings => return Err(format!("{} has {kings} kings", colour(side))),
            }
        }
        if let Some(square) = (self.kind(Kind::Pawn) & Bitboard::BACK_RANKS).next() {
            return Err(format!("the pawn on {square} stands on a back rank"));
        }
        if (self.attackers(self.king(!self.mover), self.occupied()) & self.side(self.mover)).any() {
            return Err(format!("{} is in check but not to move", colour(!self.mover)));
        }
        Ok(())
    }

    fn read_castling(&mut self, field: &str, chess960: Option<bool>) -> Result<(), String> {
        let (mut by_file, mut all_found) = (false, true);
        for letter in field.chars().filter(|&letter| letter != '-') {
            let side = side_by_case(letter);
            let rook = match letter.to_ascii_lowercase() {
                'k' => self.outermost_rook(side, true),
                'q' => self.outermost_rook(side, false),
                file @ 'a'..='h' => {
                    by_file = true;
                    self.home_rooks(side).find(|rook| rook.file_letter() == file)
                }
                _ => return Err(format!("'{letter}' is no castling right")),
            };
            match rook {
                Some(rook) => self.castling |= rook.bit(),
                None => all_found = false,
            }
        }
        self.key ^= zobrist::castling(self.castling);
        let unusual = (self.castling & !self.standard_castling_rooks()).any();
        let implied = unusual && (by_file || all_found && chess960.is_none());
        *self = self.with_chess960(chess960 == Some(true) || implied);
        Ok(())
    }

    /// A square behind no double step, or one that cannot be captured on, is dropped.
    fn read_en_passant(&mut self, field: &str) -> Result<(), String> {
        if field == "-" {
            return Ok(());
        }
        let square = Square::parse(field.to_ascii_lowercase().as_bytes())
            .ok_or_else(|| format!("'{field}' is no en passant square"))?;
        let us = self.mover;
        if (Bitboard::rank_from(us, 5) & !self.occupied()).contains(square)
            && self.pieces(!us, Kind::Pawn).contains(square.offset(-forward(us)))
        {
            self.offer_en_passant(square);
        }
        Ok(())
    }

    /// The rooks that share `side`'s back rank with its king.
    fn home_rooks(&self, side: Side) -> Bitboard {
        let home = Bitboard::rank_from(side, 0);
        if home.contains(self.king(side)) { self.pieces(side, Kind::Rook) & home } else { Bitboard::EMPTY }
    }

    fn outermost_rook(&self, side: Side, short: bool) -> Option<Square> {
        let wing = self.home_rooks(side).filter(|&rook| (rook > self.king(side)) == short);
        if short { wing.max() } else { wing.min() }
    }

    pub(crate) fn write_fen(&self) -> String {
        format!("{} {} {}", self.fen_without_counters(), self.halfmoves, self.move_number)
    }

    pub fn fen_without_counters(&self) -> String {
        let rows: Vec<_> = (0..8).rev().map(|rank| self.write_rank(rank)).collect();
        let mover = if self.mover == WHITE { 'w' } else { 'b' };
        let en_passant = self.en_passant.map_or("-".to_owned(), |square| square.to_string());
        let (board, castling) = (rows.join("/"), self.write_castling());
        format!("{board} {mover} {castling} {en_passant}")
    }

    fn write_rank(&self, rank: usize) -> String {
        let runs = self.squares[8 * rank..][..8].chunk_by(|left, right| left.is_none() && right.is_none());
        runs.map(|run| run[0].map_or(char::from(b'0' + run.len() as u8), Piece::letter)).collect()
    }

    /// X-FEN: a file letter only where `K` or `Q` would mean another rook.
    fn write_castling(&self) -> String {
        let mut field = String::new();
        for side in Side::BOTH {
            let rooks: Vec<_> = (self.castling & self.side(side)).collect();
            for &rook in rooks.iter().rev() {
                let short = rook > self.king(side);
                let wing = if short { 'k' } else { 'q' };
                let letter =
                    if self.outermost_rook(side, short) == Some(rook) { wing } else { rook.file_letter() };
                field.push(in_case_of(side, letter));
            }
        }
        if field.is_empty() { "-".to_owned() } else { field }
    }
}

fn read_counter(field: Option<&str>, name: &str) -> Result<u32, String> {
    match field {
        None | Some("-") => Ok(0),
        Some(text) => text.parse().map_err(|_| format!("the {name} '{text}' is not a count")),
    }
}

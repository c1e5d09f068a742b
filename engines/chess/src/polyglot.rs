//! Polyglot opening books: 16-byte entries, sorted by the key of their position.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use diarch_search::{Playthrough, Rules};
use shakmaty::zobrist::{Zobrist64, ZobristValue};
use shakmaty::{EnPassantMode, Position as _};

use crate::attacks;
use crate::bitboard::{Bitboard, Square, forward};
use crate::moves::Move;
use crate::piece::Kind;
use crate::position::Position;

const ENTRY_BYTES: u64 = 16;
/// So many entries, spread over the file, must be in order for it to pass as a book.
const ENTRIES_CHECKED: u64 = 200;

/// A book can be larger than memory, so it is searched where it lies.
pub struct PolyglotBook {
    file: File,
    entries: u64,
}

struct Entry {
    key: u64,
    mv: u16,
    weight: u16,
}

impl PolyglotBook {
    pub fn open(path: &Path) -> io::Result<Self> {
        let refuse = |cause: &str| Err(io::Error::other(format!("it is not a whole Polyglot book: {cause}")));
        let file = File::open(path)?;
        let bytes = file.metadata()?.len();
        if bytes == 0 || !bytes.is_multiple_of(ENTRY_BYTES) {
            return refuse("its size is not that of some 16-byte entries");
        }
        let book = Self { file, entries: bytes / ENTRY_BYTES };
        let sample = (0..book.entries).step_by(book.entries.div_ceil(ENTRIES_CHECKED) as usize);
        let keys = sample.map(|index| Ok(book.entry(index)?.key)).collect::<io::Result<Vec<_>>>()?;
        if keys.is_sorted() { Ok(book) } else { refuse("its keys are out of order") }
    }

    /// One of the book's legal moves, drawn by their weights. A weight of 0 bars a move, and so does a
    /// return to an earlier position, since a book's lines may go round in a circle.
    pub fn choose(
        &self,
        game: &Playthrough<Position>,
        random: &mut fastrand::Rng,
    ) -> io::Result<Option<Move>> {
        let position = game.position();
        let mut moves = self.moves(position)?;
        moves.retain(|&(mv, _)| !game.earlier_keys().contains(&position.after(mv).key()));
        let (mut chosen, mut total) = (None, 0);
        for (mv, weight) in moves {
            total += u64::from(weight);
            chosen = if random.u64(..total) < weight.into() { Some(mv) } else { chosen };
        }
        Ok(chosen)
    }

    /// The book's legal moves, with their weights, which are above 0.
    pub fn moves(&self, position: &Position) -> io::Result<Vec<(Move, u16)>> {
        let (legal, mut moves) = (position.legal_moves(), Vec::new());
        for key in position.polyglot_keys() {
            for entry in self.entries_with(key)?.into_iter().filter(|entry| entry.weight > 0) {
                moves
                    .extend(legal.iter().find(|&&mv| is_written(mv, entry.mv)).map(|&mv| (mv, entry.weight)));
            }
        }
        Ok(moves)
    }

    fn entries_with(&self, key: u64) -> io::Result<Vec<Entry>> {
        let entries = (self.first_with(key)?..self.entries).map(|index| self.entry(index));
        entries.take_while(|entry| !entry.as_ref().is_ok_and(|entry| entry.key != key)).collect()
    }

    fn first_with(&self, key: u64) -> io::Result<u64> {
        let (mut low, mut high) = (0, self.entries);
        while low < high {
            let middle = low.midpoint(high);
            (low, high) = if self.entry(middle)?.key < key { (middle + 1, high) } else { (low, middle) };
        }
        Ok(low)
    }

    fn entry(&self, index: u64) -> io::Result<Entry> {
        let (mut file, mut bytes) = (&self.file, [0; ENTRY_BYTES as usize]);
        file.seek(SeekFrom::Start(index * ENTRY_BYTES))?;
        file.read_exact(&mut bytes)?;
        let bits = u128::from_be_bytes(bytes);
        Ok(Entry { key: (bits >> 64) as u64, mv: (bits >> 48) as u16, weight: (bits >> 32) as u16 })
    }
}

/// Polyglot too has the king castle by taking its rook, but some books give where the king lands.
fn is_written(mv: Move, bits: u16) -> bool {
    let promotion = mv.promotion().map_or(0, |kind| kind.index());
    let goes_to = |to: Square| to.index() | mv.from().index() << 6 | promotion << 12 == bits.into();
    goes_to(mv.to()) || mv.is_castle() && goes_to(mv.castling_destinations().0)
}

impl Position {
    pub fn polyglot_key(&self) -> Option<u64> {
        Some(self.to_shakmaty()?.zobrist_hash::<Zobrist64>(EnPassantMode::PseudoLegal).0)
    }

    /// Polyglot's key counts an en passant capture even if it is illegal, which a position does not remember.
    /// It makes no difference to the play, so a book may have the position under any of these keys.
    fn polyglot_keys(&self) -> Vec<u64> {
        let Some(key) = self.polyglot_key() else { return Vec::new() };
        let (us, step) = (self.mover, forward(self.mover));
        let passed = self.pieces(!us, Kind::Pawn) & Bitboard::rank_from(us, 4);
        let targets = passed.shifted(step) & attacks::pawns(us, self.pieces(us, Kind::Pawn));
        let illegal = targets.filter(|&target| self.en_passant_capturers(target).is_empty());
        let of_file = |target: Square| {
            Zobrist64::zobrist_for_en_passant_file(shakmaty::File::new(target.file().into()))
        };
        illegal.map(|target| key ^ of_file(target).0).chain([key]).collect()
    }
}

//! The position, and how a move changes it.

use diarch_search::{MoveList, Notation, Rules, Side};

use crate::bitboard::{Bitboard, Square, forward};
use crate::movegen::{Counter, Each};
use crate::moves::{Move, flag};
use crate::piece::{BLACK, Kind, Piece, WHITE};
use crate::{attacks, zobrist};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// A chess position. It is copied for each move, so nothing is ever unmade.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Position {
    pub(crate) by_kind: [Bitboard; 6],
    pub(crate) by_side: [Bitboard; 2],
    pub(crate) squares: [Option<Piece>; 64],
    pub(crate) key: u64,
    /// See [`zobrist::structure_lanes`].
    pub(crate) structure: u64,
    /// What the waiting side attacks, seeing through the mover's king.
    pub(crate) threats: Bitboard,
    pub(crate) checkers: Bitboard,
    /// The mover's pieces that shield its king.
    pub(crate) pinned: Bitboard,
    /// The rooks that may still castle.
    pub(crate) castling: Bitboard,
    pub(crate) halfmoves: u32,
    pub(crate) move_number: u32,
    /// Set only when the capture is legal, as the repetition rule asks.
    pub(crate) en_passant: Option<Square>,
    pub(crate) mover: Side,
    /// Decides only how castling is written.
    pub(crate) chess960: bool,
}

impl Position {
    pub(crate) const EMPTY: Self = Self {
        by_kind: [Bitboard::EMPTY; 6],
        by_side: [Bitboard::EMPTY; 2],
        squares: [None; 64],
        key: 0,
        structure: 0,
        threats: Bitboard::EMPTY,
        checkers: Bitboard::EMPTY,
        pinned: Bitboard::EMPTY,
        castling: Bitboard::EMPTY,
        halfmoves: 0,
        move_number: 1,
        en_passant: None,
        mover: WHITE,
        chess960: false,
    };

    pub fn is_chess960(&self) -> bool {
        self.chess960
    }

    /// Switches the variant. Standard chess drops the castling rights that it cannot have.
    pub fn with_chess960(mut self, chess960: bool) -> Self {
        self.chess960 = chess960;
        if !chess960 {
            self.drop_castling(!self.standard_castling_rooks());
        }
        self
    }

    /// Starts at 1 and goes up after Black's move.
    pub fn move_number(&self) -> u32 {
        self.move_number
    }

    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    pub fn piece(&self, square: Square) -> Option<Piece> {
        self.squares[square.index()]
    }

    /// The squares of the pieces that give check.
    pub fn checkers(&self) -> impl Iterator<Item = Square> + use<> {
        self.checkers
    }

    /// The same position with the colours swapped and the board upside down.
    pub fn flipped(&self) -> Self {
        let flip = |square: Square| Square::new(square.file(), 7 - square.rank());
        let Self { halfmoves, move_number, chess960, .. } = *self;
        let (mover, castling) = (!self.mover, Bitboard(self.castling.0.swap_bytes()));
        let key = zobrist::castling(castling) ^ if mover == BLACK { zobrist::SIDE } else { 0 };
        let mut flipped = Self { key, castling, halfmoves, move_number, mover, chess960, ..Self::EMPTY };
        for square in self.occupied() {
            let piece = self.piece_at(square);
            flipped.put(Piece::new(!piece.side(), piece.kind()), flip(square));
        }
        flipped.survey();
        if let Some(square) = self.en_passant {
            flipped.offer_en_passant(flip(square));
        }
        flipped
    }

    /// Gives the move to the opponent. The mover must not be in check.
    #[inline(always)]
    pub fn pass(&mut self) {
        self.halfmoves = self.halfmoves.saturating_add(1);
        self.end_turn();
    }

    #[inline(always)]
    pub(crate) fn side(&self, side: Side) -> Bitboard {
        self.by_side[side.index()]
    }

    #[inline(always)]
    pub(crate) fn kind(&self, kind: Kind) -> Bitboard {
        self.by_kind[kind.index()]
    }

    #[inline(always)]
    pub(crate) fn pieces(&self, side: Side, kind: Kind) -> Bitboard {
        self.side(side) & self.kind(kind)
    }

    #[inline(always)]
    pub(crate) fn occupied(&self) -> Bitboard {
        self.side(WHITE) | self.side(BLACK)
    }

    #[inline(always)]
    pub(crate) fn diagonal_sliders(&self) -> Bitboard {
        self.kind(Kind::Bishop) | self.kind(Kind::Queen)
    }

    #[inline(always)]
    pub(crate) fn straight_sliders(&self) -> Bitboard {
        self.kind(Kind::Rook) | self.kind(Kind::Queen)
    }

    #[inline(always)]
    pub(crate) fn king(&self, side: Side) -> Square {
        self.pieces(side, Kind::King).first()
    }

    /// The piece on an occupied square.
    #[inline(always)]
    pub(crate) fn piece_at(&self, square: Square) -> Piece {
        debug_assert!(self.squares[square.index()].is_some());
        self.squares[square.index()].unwrap_or(Piece::WhitePawn)
    }

    /// The pieces of both sides that attack `square`, were `occupied` the blockers.
    #[inline(always)]
    pub(crate) fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        attacks::pawn(WHITE, square) & self.pieces(BLACK, Kind::Pawn)
            | attacks::pawn(BLACK, square) & self.pieces(WHITE, Kind::Pawn)
            | attacks::knight(square) & self.kind(Kind::Knight)
            | attacks::bishop(square, occupied) & self.diagonal_sliders()
            | attacks::rook(square, occupied) & self.straight_sliders()
            | attacks::king(square) & self.kind(Kind::King)
    }

    /// The corners from which standard chess could castle with the kings where they stand.
    pub(crate) fn standard_castling_rooks(&self) -> Bitboard {
        let at_home = Side::BOTH.into_iter().filter(|&side| self.king(side).file() == 4);
        let ranks = at_home.fold(Bitboard::EMPTY, |ranks, side| ranks | Bitboard::rank_from(side, 0));
        ranks & (Bitboard::FILE_A | Bitboard::FILE_H)
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, piece: Piece, square: Square) {
        self.toggle(piece, square);
        self.squares[square.index()] = Some(piece);
    }

    #[inline(always)]
    pub(crate) fn lift(&mut self, square: Square) -> Piece {
        let piece = self.piece_at(square);
        self.toggle(piece, square);
        self.squares[square.index()] = None;
        piece
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Piece, square: Square) {
        self.by_kind[piece.kind().index()] ^= square.bit();
        self.by_side[piece.side().index()] ^= square.bit();
        let key = zobrist::piece(piece, square);
        self.key ^= key;
        self.structure ^= key & zobrist::structure_lanes(piece);
    }

    #[inline(always)]
    pub(crate) fn drop_castling(&mut self, rooks: Bitboard) {
        self.key ^= zobrist::castling(self.castling & rooks);
        self.castling &= !rooks;
    }

    /// Records the square behind a double step, if the mover can legally capture on it.
    #[inline(always)]
    pub(crate) fn offer_en_passant(&mut self, square: Square) {
        if self.en_passant_capturers(square).any() {
            self.en_passant = Some(square);
            self.key ^= zobrist::en_passant(square);
        }
    }

    #[inline(always)]
    fn end_turn(&mut self) {
        if let Some(square) = self.en_passant.take() {
            self.key ^= zobrist::en_passant(square);
        }
        self.move_number = self.move_number.saturating_add(self.mover.index() as u32);
        self.mover = !self.mover;
        self.key ^= zobrist::SIDE;
        self.survey();
    }

    /// Works out the threats, checks and pins that the mover faces.
    #[inline(always)]
    pub(crate) fn survey(&mut self) {
        let (us, them) = (self.mover, !self.mover);
        let king = self.king(us);
        let blockers = self.occupied() ^ king.bit();
        let pawns = self.pieces(them, Kind::Pawn);
        let knights = self.pieces(them, Kind::Knight);
        let diagonal = self.diagonal_sliders() & self.side(them);
        let straight = self.straight_sliders() & self.side(them);

        let mut threats = attacks::pawns(them, pawns) | attacks::king(self.king(them));
        for knight in knights {
            threats |= attacks::knight(knight);
        }
        for slider in diagonal {
            threats |= attacks::bishop(slider, blockers);
        }
        for slider in straight {
            threats |= attacks::rook(slider, blockers);
        }
        self.threats = threats;

        self.checkers = attacks::pawn(us, king) & pawns | attacks::knight(king) & knights;
        self.pinned = Bitboard::EMPTY;
        let enemies = self.side(them);
        for slider in attacks::bishop(king, enemies) & diagonal | attacks::rook(king, enemies) & straight {
            let shields = attacks::between(king, slider) & blockers;
            if shields.is_empty() {
                self.checkers |= slider.bit();
            } else if !shields.has_several() {
                self.pinned |= shields;
            }
        }
    }
}

impl Rules for Position {
    type Move = Move;

    const NAME: &'static str = "chess";
    const COLOURS: [&'static str; 2] = ["white", "black"];
    const REVERSIBLE_LIMIT: u32 = 100;

    fn start() -> Self {
        Self::from_fen(START).expect("the start position is valid")
    }

    #[inline(always)]
    fn side_to_move(&self) -> Side {
        self.mover
    }

    #[inline(always)]
    fn key(&self) -> u64 {
        self.key
    }

    #[inline(always)]
    fn push_moves(&self, moves: &mut MoveList<Move>) {
        self.generate::<true, true>(&mut Each(|mv| moves.push(mv)));
    }

    #[inline(always)]
    fn count_moves(&self) -> usize {
        let mut counter = Counter(0);
        self.generate::<true, true>(&mut counter);
        counter.0
    }

    #[inline(always)]
    fn apply(&mut self, mv: Move) {
        let (from, to, us) = (mv.from(), mv.to(), self.mover);
        let piece = self.lift(from);
        let resets = piece.kind() == Kind::Pawn || mv.is_capture();
        self.halfmoves = if resets { 0 } else { self.halfmoves.saturating_add(1) };

        if mv.is_castle() {
            let rook = self.lift(to);
            let (king_to, rook_to) = mv.castling_destinations();
            self.put(piece, king_to);
            self.put(rook, rook_to);
        } else {
            if mv.is_capture() {
                self.lift(mv.victim_square());
            }
            self.put(mv.promotion().map_or(piece, |kind| Piece::new(us, kind)), to);
        }

        let left = if piece.kind() == Kind::King { Bitboard::rank_from(us, 0) } else { from.bit() };
        self.drop_castling(left | to.bit());
        self.end_turn();
        if mv.flags() == flag::DOUBLE_STEP {
            self.offer_en_passant(from.offset(forward(us)));
        }
    }

    #[inline(always)]
    fn reversible_plies(&self) -> u32 {
        self.halfmoves
    }

    fn with_counter_reset(&self) -> Self {
        Self { halfmoves: 0, ..*self }
    }

    #[inline(always)]
    fn loses_without_moves(&self) -> bool {
        self.in_check()
    }

    #[inline(always)]
    fn can_win(&self, side: Side) -> bool {
        let own = self.side(side);
        if (own & (self.kind(Kind::Pawn) | self.straight_sliders())).any() {
            return true;
        }
        if (own & self.kind(Kind::Knight)).any() {
            // A lone knight needs an enemy piece to hem the king in, and a queen could always take it.
            let helpers = self.side(!side) & !self.kind(Kind::King) & !self.kind(Kind::Queen);
            return own.len() > 2 || helpers.any();
        }
        // Bishops of one colour need something that can block the squares of the other.
        let bishops = self.kind(Kind::Bishop);
        let both_colours = (bishops & Bitboard::LIGHT).any() && (bishops & !Bitboard::LIGHT).any();
        (own & bishops).any() && (both_colours || (self.kind(Kind::Pawn) | self.kind(Kind::Knight)).any())
    }

    #[inline(always)]
    fn is_dead(&self) -> bool {
        (self.kind(Kind::Pawn) | self.straight_sliders()).is_empty()
            && !self.can_win(WHITE)
            && !self.can_win(BLACK)
    }
}

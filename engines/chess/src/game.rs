//! Chess as the search sees it.

use diarch_search::{Game, MoveKeys, Side, TablebaseResult, Tuning, Verdict};

use crate::movegen::Each;
use crate::moves::{Move, flag};
use crate::piece::Kind;
use crate::position::Position;
use crate::syzygy::Tablebases;
use crate::{attacks, zobrist};

impl Game for Position {
    type Tablebases = Tablebases;

    const TUNING: Tuning = Tuning::DEFAULT;
    const HAS_SEE: bool = true;
    const HAS_MANY_MOVES: bool = true;
    const HAS_ATTACK_SCORE: bool = true;
    /// The search then finds natural play, where the least DTZ would throw a queen away to make a capture
    /// come sooner.
    const WINNER_SLACK: u32 = 30;
    const LOSER_SLACK: u32 = 30;
    /// It is not refitted with the WDL model, since the levels and the reviews of games count in it.
    const UNIT: i32 = 290;

    #[inline(never)]
    fn network() -> &'static [u8] {
        include_bytes!(env!("NETWORK_FILE"))
    }

    #[inline(always)]
    fn is_forced(&self) -> bool {
        self.in_check()
    }

    /// A piece is attacked. Pawns are so too often to tell much.
    #[inline(always)]
    fn is_threatened(&self) -> bool {
        (self.threats & self.side(self.mover) & !self.kind(Kind::Pawn)).any()
    }

    #[inline(always)]
    fn noisy_moves(&self, visit: impl FnMut(Move)) {
        self.generate::<true, false>(&mut Each(visit));
    }

    #[inline(always)]
    fn quiet_moves(&self, visit: impl FnMut(Move)) {
        self.generate::<false, true>(&mut Each(visit));
    }

    #[inline(always)]
    fn is_noisy(mv: Move) -> bool {
        mv.is_capture() || mv.flags() == flag::QUEEN_PROMOTION
    }

    #[inline(always)]
    fn pack(mv: Move) -> u16 {
        mv.0
    }

    #[inline(always)]
    fn unpack(&self, packed: u16) -> Option<Move> {
        self.is_legal(Move(packed)).then_some(Move(packed))
    }

    #[inline(always)]
    fn likely_key_after(&self, mv: Move) -> u64 {
        let piece = self.piece_at(mv.from());
        let victim = self.squares[mv.to().index()].map_or(0, |victim| zobrist::piece(victim, mv.to()));
        self.key ^ zobrist::SIDE ^ zobrist::piece(piece, mv.from()) ^ zobrist::piece(piece, mv.to()) ^ victim
    }

    /// A move out of or into an attack is a different move from the same one made in peace.
    #[inline(always)]
    fn move_keys(&self, mv: Move) -> MoveKeys {
        let (from, to) = (mv.from(), mv.to());
        let (flees, dares) = (u16::from(self.threats.contains(from)), u16::from(self.threats.contains(to)));
        let victim = self.squares[to.index()].map_or(Kind::King, |victim| victim.kind());
        let (side, kind) = (self.mover.index() as u16, self.piece_at(from).kind().index() as u16);
        // With the target in the low bits, a piece's moves share a few cache lines.
        let (origin, target) = (from.index() as u16, to.index() as u16);
        MoveKeys {
            piece_to: 64 * (6 * side + kind) + target,
            from_to: side << 14 | flees << 13 | dares << 12 | origin << 6 | target,
            victim: 2 * victim as u8 + dares as u8,
        }
    }

    #[inline(always)]
    fn structure_keys(&self) -> [u16; 4] {
        let key = |lane: u32| (self.structure >> (16 * lane)) as u16;
        [key(0), key(1), key(2), key(3)]
    }

    #[inline(always)]
    fn gain(&self, mv: Move, tuning: &Tuning) -> i32 {
        self.material_gain(mv, tuning)
    }

    #[inline(always)]
    fn see_at_least(&self, mv: Move, margin: i32, tuning: &Tuning) -> bool {
        self.exchange_reaches(mv, margin, tuning)
    }

    /// Misses discovered checks.
    #[inline(always)]
    fn is_forcing(&self, mv: Move) -> bool {
        let kind = mv.promotion().unwrap_or(self.piece_at(mv.from()).kind());
        let blockers = Position::occupied(self) ^ mv.from().bit();
        attacks::of(self.mover, kind, mv.to(), blockers).contains(self.king(!self.mover))
    }

    #[inline(always)]
    fn is_recapture(&self, mv: Move, before: &Self) -> bool {
        (self.side(!self.mover) & !before.side(!self.mover)).contains(mv.to())
    }

    #[inline(always)]
    fn quiet_priors(&self, tuning: &Tuning) -> impl Fn(Move) -> i32 {
        self.quiet_move_priors(tuning)
    }

    #[inline(always)]
    fn material_phase(&self) -> i32 {
        let minors = (self.kind(Kind::Knight) | self.kind(Kind::Bishop)).len();
        (25 * minors + 40 * self.kind(Kind::Rook).len() + 76 * self.kind(Kind::Queen).len()) as i32 - 256
    }

    #[inline(always)]
    fn mop_up(&self) -> Option<i32> {
        self.mop_up_score()
    }

    #[inline(always)]
    fn attack_score(&self, attacker: Side) -> i32 {
        self.king_hunt_score(attacker)
    }

    #[inline(always)]
    fn winning_move(&self) -> Option<Move> {
        self.mate_in_one()
    }

    /// Zugzwang is common with only king and pawns, and with one piece beside a king that cannot move.
    #[inline(always)]
    fn allows_null_move(&self) -> bool {
        let own = self.side(self.mover);
        let pieces = own & !self.kind(Kind::Pawn) & !self.kind(Kind::King);
        pieces.has_several()
            || pieces.any() && (attacks::king(self.king(self.mover)) & !own & !self.threats).any()
    }

    #[inline(always)]
    fn make_null_move(&mut self) {
        Position::pass(self);
    }

    #[inline(always)]
    fn can_return_to(&self, earlier: &Self) -> bool {
        let moved = self.side(self.mover) ^ earlier.side(self.mover);
        if self.side(!self.mover) != earlier.side(!self.mover) || moved.len() != 2 {
            return false;
        }
        let (from, to) = (moved & self.side(self.mover), moved & earlier.side(self.mover));
        let mv = Move::new(from.first(), to.first(), flag::QUIET);
        self.is_legal(mv) && self.likely_key_after(mv) == earlier.key
    }

    /// Only after a capture or a pawn's move does the result not depend on the 50-move counter.
    #[inline(always)]
    fn probe(&self, tablebases: &Tablebases) -> Option<Verdict> {
        if self.halfmoves == 0 && tablebases.cover(self) { tablebases.verdict(self) } else { None }
    }

    fn probe_root(&self, tablebases: &Tablebases) -> Option<TablebaseResult> {
        tablebases.probe_root(self)
    }
}

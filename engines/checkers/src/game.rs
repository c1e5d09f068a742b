//! Checkers as the search and the network see it.

use diarch_nnue::{BucketRule, Geometry, Inputs, Planes};
use diarch_search::{Game, MoveKeys, Rules, TablebaseResult, Tuning, Verdict, Wdl};

use crate::board::{BLACK, Square, WHITE};
use crate::endgame::Databases;
use crate::hints;
use crate::moves::Move;
use crate::position::Position;
use crate::tuning::TUNING;

/// The tables assume a fresh 40-move counter. With more than this on it, a win may come too late.
const FRESH_PLIES: u16 = 6;

const PACKED_JUMP: u16 = 1 << 15;

impl Inputs for Position {
    const GEOMETRY: Geometry = Geometry {
        game: "checkers",
        squares: 32,
        kinds: 2,
        pieces: 24,
        turn: 31,
        bucket_rule: BucketRule::BackRow,
        hints: hints::COUNT,
        threat_sets: &[],
    };

    #[inline(always)]
    fn fingerprint(&self) -> u64 {
        self.key()
    }

    #[inline(always)]
    fn mover(&self) -> usize {
        self.side.index()
    }

    #[inline(always)]
    fn occupied(&self) -> u64 {
        Position::occupied(self).into()
    }

    #[inline(always)]
    fn piece_on(&self, square: u8) -> u8 {
        (2 * (self.kings >> square & 1) + (self.pieces(WHITE) >> square & 1)) as u8
    }

    #[inline(always)]
    fn differences(&self, other: &Self) -> u64 {
        let moved = |side| self.pieces(side) ^ other.pieces(side);
        (moved(BLACK) | moved(WHITE) | self.kings ^ other.kings).into()
    }

    #[inline(always)]
    fn bucket_key(&self, side: usize) -> u8 {
        const TURNED: [u8; 16] = [0, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15];
        let home_rows = [self.pieces(BLACK) as u8 & 15, TURNED[(self.pieces(WHITE) >> 28) as usize]];
        home_rows[side] | u8::from(self.kings != 0) << 4
    }

    #[inline(always)]
    fn planes(&self) -> Planes {
        let mut planes = [0; 16];
        for side in [BLACK, WHITE] {
            planes[side.index()] = self.men(side).into();
            planes[2 + side.index()] = (self.pieces(side) & self.kings).into();
        }
        planes
    }

    #[inline(always)]
    fn hints(planes: &Planes, mover: usize, visit: impl FnMut(usize)) {
        hints::visit_all(planes, mover, visit);
    }
}

impl Game for Position {
    type Tablebases = Databases;

    const TUNING: Tuning = TUNING;
    /// The distance falls with each of a winner's moves, so it cannot shuffle.
    const WINNER_SLACK: u32 = 0;
    /// A loser that can run the 40-move counter past this may yet be saved by a slip, so every ply matters.
    /// Short of it, delay for its own sake is poor defence: it gives up a king sooner than move a man.
    const LOSER_SLACK: u32 = 59;
    const PLANS_DEFENCE: bool = true;
    /// About a man in the middle game.
    const UNIT: i32 = 650;

    #[inline(never)]
    fn network() -> &'static [u8] {
        include_bytes!("../network.nnue")
    }

    /// A capture is due, or the game is lost.
    #[inline(always)]
    fn is_forced(&self) -> bool {
        self.can_capture(self.side) || self.step_targets(self.ours) == 0
    }

    #[inline(always)]
    fn is_threatened(&self) -> bool {
        self.can_capture(!self.side)
    }

    #[inline(always)]
    fn noisy_moves(&self, mut visit: impl FnMut(Move)) {
        self.each_jump(&mut visit);
    }

    #[inline(always)]
    fn quiet_moves(&self, mut visit: impl FnMut(Move)) {
        if !self.can_capture(self.side) {
            self.each_step(&mut visit);
        }
    }

    #[inline(always)]
    fn is_noisy(mv: Move) -> bool {
        mv.is_capture()
    }

    /// The first leaps tell apart jumps with the same ends.
    #[inline(always)]
    fn pack(mv: Move) -> u16 {
        let ends = (mv.from().index() | mv.to().index() << 5) as u16;
        if mv.is_capture() { ends | (mv.route() as u16 & 31) << 10 | PACKED_JUMP } else { ends }
    }

    #[inline(always)]
    fn unpack(&self, packed: u16) -> Option<Move> {
        if packed & PACKED_JUMP != 0 {
            let mut found = None;
            self.each_jump(&mut |jump| found = found.or((Self::pack(jump) == packed).then_some(jump)));
            return found;
        }
        let (from, to) = (Square::from_index(packed.into()), Square::from_index(u32::from(packed) >> 5));
        (self.can_step(from, to) && !self.can_capture(self.side)).then_some(Move::step(from, to))
    }

    #[inline(always)]
    fn likely_key_after(&self, mv: Move) -> u64 {
        self.after(mv).key()
    }

    /// Steps that share a target differ a lot, so an arrival includes the side that it comes from.
    #[inline(always)]
    fn move_keys(&self, mv: Move) -> MoveKeys {
        let (from, to) = (mv.from(), mv.to());
        let piece = u16::from(self.piece_on(from.index() as u8));
        let heading = 2 * u16::from(to.index() > from.index()) + u16::from(to.column() > from.column());
        let piece_to = (4 * piece + heading) * 32 + to.index() as u16;
        MoveKeys {
            piece_to,
            from_to: 2 * piece_to + u16::from(self.is_forcing(mv)),
            victim: (2 * mv.captured().count_ones().min(7) + u32::from(mv.captured() & self.kings != 0))
                as u8,
        }
    }

    /// The men on the back rows and all men, then each side's pieces.
    #[inline(always)]
    fn structure_keys(&self) -> [u16; 4] {
        const BACK_ROWS: u64 = 0xff00_0000_0000_00ff;
        let both = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
        let men = both(self.men(BLACK), self.men(WHITE));
        let of = |side| both(self.pieces(side), self.pieces(side) & self.kings);
        let hash = |part: u64| (part.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 50) as u16;
        [hash(men & BACK_ROWS), hash(men), hash(of(BLACK)), hash(of(WHITE))]
    }

    #[inline(always)]
    fn gain(&self, mv: Move, tuning: &Tuning) -> i32 {
        let count = |set: u32| (mv.captured() & set).count_ones() as i32;
        tuning.piece_value_1 * count(!self.kings) + tuning.piece_value_2 * count(self.kings)
    }

    #[inline(always)]
    fn is_forcing(&self, mv: Move) -> bool {
        self.after(mv).can_capture(!self.side)
    }

    /// Six pieces count as none.
    #[inline(always)]
    fn material_phase(&self) -> i32 {
        (self.piece_count().clamp(6, 24) as i32 - 15) * 256 / 9
    }

    /// Only kings have moved since `earlier`.
    #[inline(always)]
    fn can_return_to(&self, earlier: &Self) -> bool {
        let (from, to) = (self.ours & !earlier.theirs, earlier.theirs & !self.ours);
        self.theirs == earlier.ours
            && from.is_power_of_two()
            && self.step_targets(from) & to != 0
            && !self.can_capture(self.side)
    }

    /// Two kings take about 30 plies to hunt one down, and a man can only run.
    fn staying_power(&self) -> u32 {
        30 * (self.ours & self.kings).count_ones() + 10 * (self.ours & !self.kings).count_ones()
    }

    #[inline(always)]
    fn probe(&self, databases: &Databases) -> Option<Verdict> {
        if self.piece_count() > databases.max_pieces() {
            return None;
        }
        let verdict = databases.quiet_value(self)?;
        (verdict == Verdict::Draw || self.reversible_plies <= FRESH_PLIES).then_some(verdict)
    }

    fn probe_root(&self, databases: &Databases) -> Option<TablebaseResult> {
        let solution = databases.exact(self);
        let win = match solution {
            Some(solution) if solution.with_counter(self.reversible_plies()) == solution => Wdl::Win,
            Some(_) => Wdl::CursedWin,
            None if self.reversible_plies <= FRESH_PLIES => Wdl::Win,
            None => Wdl::MaybeWin,
        };
        let distance = solution.map(|solution| solution.plies);
        Some(match solution.map(|solution| solution.value).or_else(|| databases.verdict(self))? {
            Verdict::Win => TablebaseResult { wdl: win, distance },
            Verdict::Draw => TablebaseResult::DRAW,
            Verdict::Loss => TablebaseResult { wdl: -win, distance },
        })
    }
}

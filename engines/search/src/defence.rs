//! The longest defence of an ending that the tablebases give as lost.
//!
//! Their distances run only to the next move that restarts the move counter, so the loser who delays that
//! most may lose soonest. Here the game is followed until the loser's next piece is taken, and what is left
//! then is estimated. The winner always restarts the counter as soon as it can, so no position comes twice.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::game::Game;
use crate::tablebase::Wdl;

/// What one question may cost.
pub(crate) const MOST_PROBES: u64 = 60_000;
const PROBES_BETWEEN_POLLS: u64 = 16;

pub(crate) struct Defence<'a, G: Game> {
    tablebases: &'a G::Tablebases,
    must_stop: &'a dyn Fn() -> bool,
    probes_left: u64,
    /// By the key of a position with the loser to move, and by [`Self::is_thorough`]: the plies that are left.
    lengths: HashMap<(u64, bool), u32>,
    /// Whether every move is tried. Otherwise each side plays its likeliest one, which costs far less.
    is_thorough: bool,
}

impl<'a, G: Game> Defence<'a, G> {
    pub fn new(tablebases: &'a G::Tablebases, probes: u64, must_stop: &'a dyn Fn() -> bool) -> Self {
        Self { tablebases, must_stop, probes_left: probes, lengths: HashMap::new(), is_thorough: false }
    }

    /// Those of `moves` that resist longest, and of these the ones that leave the fewest replies that win.
    /// There are none if the probes or the time run out too soon.
    pub fn longest(&mut self, lost: &G, moves: &[G::Move]) -> Vec<G::Move> {
        let merits = self.at_best(|this| {
            let merit = |&mv| {
                let won = lost.after(mv);
                Some((this.plies_to_win(&won)?, Reverse(this.winning_moves(&won)?.len())))
            };
            moves.iter().map(merit).collect::<Option<Vec<_>>>()
        });
        let merits = merits.unwrap_or_default();
        let best = merits.iter().max();
        moves.iter().zip(&merits).filter(|&(_, merit)| Some(merit) == best).map(|(&mv, _)| mv).collect()
    }

    /// The play from a won or lost position to the end of the game.
    pub fn line(&mut self, start: &G, is_lost: bool) -> Option<Vec<G::Move>> {
        self.at_best(|this| {
            let (mut position, mut line) = (*start, Vec::new());
            while position.count_moves() > 0 {
                let is_losers_turn = is_lost == (line.len() % 2 == 0);
                let (_, mv) = if is_losers_turn { this.defend(&position)? } else { this.attack(&position)? };
                line.push(mv);
                position.apply(mv);
            }
            Some(line)
        })
    }

    /// The thorough answer if it can be had, or else the quick one.
    fn at_best<T>(&mut self, ask: impl Fn(&mut Self) -> Option<T>) -> Option<T> {
        self.is_thorough = false;
        let quick = ask(self)?;
        self.is_thorough = true;
        ask(self).or(Some(quick))
    }

    fn plies_to_lose(&mut self, lost: &G) -> Option<u32> {
        let key = (lost.key(), self.is_thorough);
        if let Some(&plies) = self.lengths.get(&key) {
            return Some(plies);
        }
        let plies = if lost.count_moves() == 0 { 0 } else { self.defend(lost)?.0 };
        self.lengths.insert(key, plies);
        Some(plies)
    }

    fn plies_to_win(&mut self, won: &G) -> Option<u32> {
        Some(self.attack(won)?.0)
    }

    /// The plies that are left, and the loser's move.
    fn defend(&mut self, lost: &G) -> Option<(u32, G::Move)> {
        let mut moves = moves_of(lost);
        if !self.is_thorough {
            let stubbornness = |mv| Some(((!lost.is_forcing(mv), self.probe(&lost.after(mv))?.1), mv));
            let rated: Vec<_> = moves.into_iter().map(stubbornness).collect::<Option<_>>()?;
            moves = vec![rated.into_iter().max_by_key(|&(rating, _)| rating)?.1];
        }
        let length = |mv| Some((1 + self.plies_to_win(&lost.after(mv))?, mv));
        moves.into_iter().map(length).collect::<Option<Vec<_>>>()?.into_iter().max_by_key(|&(plies, _)| plies)
    }

    /// The plies that are left, and the winner's move.
    fn attack(&mut self, won: &G) -> Option<(u32, G::Move)> {
        let mut moves = self.winning_moves(won)?;
        moves.sort_by_key(|&(distances, _)| distances);
        let [quickest, _] = moves.first()?.0;
        moves.truncate(if self.is_thorough { moves.partition_point(|(it, _)| it[0] == quickest) } else { 1 });
        let length = |([_, distance], mv): ([u32; 2], G::Move)| {
            let lost = won.after(mv);
            let rest =
                if G::is_noisy(mv) { distance + lost.staying_power() } else { self.plies_to_lose(&lost)? };
            Some((1 + rest, mv))
        };
        moves.into_iter().map(length).collect::<Option<Vec<_>>>()?.into_iter().min_by_key(|&(plies, _)| plies)
    }

    /// Each with the plies that follow it until the counter restarts, and the distance of the position that it
    /// leads to.
    fn winning_moves(&mut self, won: &G) -> Option<Vec<([u32; 2], G::Move)>> {
        let mut winning = Vec::new();
        for mv in moves_of(won) {
            let next = won.after(mv);
            if let (Wdl::Loss, distance) = self.probe(&next)? {
                winning.push(([if next.reversible_plies() == 0 { 0 } else { distance }, distance], mv));
            }
        }
        Some(winning)
    }

    fn probe(&mut self, position: &G) -> Option<(Wdl, u32)> {
        self.probes_left = self.probes_left.checked_sub(1)?;
        if self.probes_left.is_multiple_of(PROBES_BETWEEN_POLLS) && (self.must_stop)() {
            self.probes_left = 0;
        }
        let result = position.with_counter_reset().probe_root(self.tablebases)?;
        Some((result.wdl, result.distance?))
    }
}

/// Out of line, since a move list is too large for every frame of a deep recursion.
#[inline(never)]
fn moves_of<G: Game>(position: &G) -> Vec<G::Move> {
    position.legal_moves().to_vec()
}

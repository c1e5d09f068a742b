//! Playing by endgame tablebases: what each move of a known position leads to, and lines that follow them.

use std::cmp::{Ordering, Reverse};
use std::ops::Neg;

use crate::defence::{Defence, MOST_PROBES};
use crate::game::{Game, Verdict};
use crate::playthrough::{Ending, Playthrough};
use crate::score::{MAX_PLY, Score};

/// Win, draw or loss, given the move counter. The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wdl {
    Loss,
    /// A loss, unless the counter runs out first, which the tablebases at hand cannot tell.
    MaybeLoss,
    /// The counter runs out first.
    BlessedLoss,
    Draw,
    /// The counter runs out first.
    CursedWin,
    /// A win, unless the counter runs out first.
    MaybeWin,
    Win,
}

impl Wdl {
    /// The result of the game, if it is certain.
    pub fn verdict(self) -> Option<Verdict> {
        match self {
            Self::Loss => Some(Verdict::Loss),
            Self::BlessedLoss | Self::Draw | Self::CursedWin => Some(Verdict::Draw),
            Self::Win => Some(Verdict::Win),
            Self::MaybeLoss | Self::MaybeWin => None,
        }
    }
}

impl Neg for Wdl {
    type Output = Self;

    fn neg(self) -> Self {
        use Wdl::*;
        [Win, MaybeWin, CursedWin, Draw, BlessedLoss, MaybeLoss, Loss][self as usize]
    }
}

/// What the tablebases say of a position or of a move, for the mover. The greatest is the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TablebaseResult {
    pub wdl: Wdl,
    /// The plies until the move counter restarts or the game ends, with the winner hurrying and the loser
    /// delaying. It is 0 in a plain draw, and unknown if the files of distances are missing.
    pub distance: Option<u32>,
}

impl Ord for TablebaseResult {
    fn cmp(&self, other: &Self) -> Ordering {
        let delay = self.distance.unwrap_or(u32::MAX).cmp(&other.distance.unwrap_or(u32::MAX));
        self.wdl.cmp(&other.wdl).then(if self.wdl > Wdl::Draw { delay.reverse() } else { delay })
    }
}

impl PartialOrd for TablebaseResult {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl TablebaseResult {
    pub const DRAW: Self = Self { wdl: Wdl::Draw, distance: Some(0) };

    /// The score to show for a move with this result. Of the search's, only a mate says more.
    pub(crate) fn overrule<G: Game>(self, searched: Score) -> Score {
        let plies = self.distance.unwrap_or(G::REVERSIBLE_LIMIT) as usize;
        let win = Score::tablebase_win_in(plies.min(MAX_PLY));
        let mate = searched.plies_to_end().map(|_| searched);
        match self.wdl {
            Wdl::Win => mate.unwrap_or(win).max(win),
            Wdl::MaybeWin => searched.max(Score::DRAW),
            Wdl::CursedWin | Wdl::Draw | Wdl::BlessedLoss => Score::DRAW,
            Wdl::MaybeLoss => searched.min(Score::DRAW),
            Wdl::Loss => mate.unwrap_or(-win).min(-win),
        }
    }

    /// Whether `mv`, which has this result, may be played in `game`, where the best move has the result `best`.
    pub(crate) fn is_playable<G: Game>(self, mv: G::Move, best: Self, game: &Playthrough<G>) -> bool {
        match (self.wdl, best.wdl) {
            _ if self == best => true,
            (Wdl::Win, Wdl::Win) => self.restarts_by(G::WINNER_SLACK, game) && !game.after(mv).has_repeated(),
            (Wdl::Loss, Wdl::Loss) => best.restarts_by(G::LOSER_SLACK, game),
            _ => false,
        }
    }

    /// Whether the loser's moves are chosen by [`Defence`], where this is the best move's result.
    pub(crate) fn has_planned_defence<G: Game>(self, game: &Playthrough<G>) -> bool {
        G::PLANS_DEFENCE && matches!(self.wdl, Wdl::Win | Wdl::Loss) && self.restarts_by(G::LOSER_SLACK, game)
    }

    fn restarts_by<G: Game>(self, limit: u32, game: &Playthrough<G>) -> bool {
        let counter = game.position().reversible_plies();
        self.distance.is_some_and(|distance| counter.saturating_add(distance) <= limit)
    }
}

/// Every legal move with what it leads to, best first, if the tablebases know the game's position.
pub fn rank_moves<G: Game>(
    game: &Playthrough<G>,
    tablebases: &G::Tablebases,
) -> Option<Vec<(G::Move, TablebaseResult)>> {
    game.position().probe_root(tablebases)?;
    let probe = |mv| Some((mv, probe_move(game, tablebases, mv)?));
    let mut moves: Vec<_> = game.position().legal_moves().into_iter().map(probe).collect::<Option<_>>()?;
    moves.sort_by_key(|&(_, result)| Reverse(result));
    Some(moves)
}

/// The result of an unfinished game for its side to move, if the tablebases make it certain.
pub fn tablebase_verdict<G: Game>(game: &Playthrough<G>, tablebases: &G::Tablebases) -> Option<Verdict> {
    rank_moves(game, tablebases)?.first()?.1.wdl.verdict()
}

/// The tablebases know nothing of the game's past, so repetitions are looked for here.
fn probe_move<G: Game>(
    game: &Playthrough<G>,
    tablebases: &G::Tablebases,
    mv: G::Move,
) -> Option<TablebaseResult> {
    let game = game.after(mv);
    match game.ending() {
        Some(Ending::Loss) => return Some(TablebaseResult { wdl: Wdl::Win, distance: Some(0) }),
        Some(Ending::Stalemate | Ending::Repetition | Ending::DeadMaterial) => {
            return Some(TablebaseResult::DRAW);
        }
        Some(Ending::NoProgress) | None => {}
    }
    let position = game.position();
    let reply = position.probe_root(tablebases)?;
    let repeats = |mv| game.after(mv).ending() == Some(Ending::Repetition);
    let can_escape = || game.has_repeated() && position.legal_moves().into_iter().any(repeats);
    if reply.wdl == Wdl::Draw || reply.wdl < Wdl::Draw && can_escape() {
        return Some(TablebaseResult::DRAW);
    }
    let rest = if position.reversible_plies() == 0 { Some(0) } else { reply.distance };
    Some(TablebaseResult { wdl: -reply.wdl, distance: rest.map(|plies| plies + 1) })
}

/// Makes a line from `game` agree with the tablebases, and carries it on by them: a win to the end of the
/// game, and a draw for as long as it turns on one move. Its first move stays, and so do later ones up to
/// the first that is not playable.
pub fn play_out<G: Game>(
    game: &Playthrough<G>,
    tablebases: &G::Tablebases,
    line: &mut Vec<G::Move>,
    must_stop: impl Fn() -> bool,
) {
    if let Some(planned) = line.first().and_then(|&first| planned_line(game, tablebases, first, &must_stop)) {
        return *line = planned;
    }
    let mut game = game.clone();
    let mut ply = 0;
    while let Some(&mv) = line.get(ply) {
        game.play(mv);
        ply += 1;
        if game.ending().is_some() || ply == MAX_PLY {
            return line.truncate(ply);
        }
        let Some(ranked) = rank_moves(&game, tablebases) else { continue };
        let is_playable =
            |next| ranked.iter().any(|&(mv, it)| mv == next && it.is_playable(mv, ranked[0].1, &game));
        if must_stop() {
            line.truncate(ply);
        } else if !line.get(ply).copied().is_some_and(is_playable) {
            line.truncate(ply);
            line.extend(continuation(&game, tablebases, &ranked));
        }
    }
}

/// The line from `first` on against the longest defence, if the tablebases know `game` itself.
fn planned_line<G: Game>(
    game: &Playthrough<G>,
    tablebases: &G::Tablebases,
    first: G::Move,
    must_stop: &dyn Fn() -> bool,
) -> Option<Vec<G::Move>> {
    game.position().probe_root(tablebases).filter(|_| G::PLANS_DEFENCE)?;
    let result = probe_move(game, tablebases, first).filter(|result| result.has_planned_defence(game))?;
    let mut defence = Defence::new(tablebases, MOST_PROBES, must_stop);
    let line = [vec![first], defence.line(&game.position().after(first), result.wdl == Wdl::Win)?].concat();
    // The plan knows nothing of the game's past.
    let mut game = game.clone();
    let last = line.iter().position(|&mv| {
        game.play(mv);
        game.ending().is_some()
    });
    (last == Some(line.len() - 1) && line.len() <= MAX_PLY).then_some(line)
}

/// The next move of a line that is being played out, if the tablebases single one out.
fn continuation<G: Game>(
    game: &Playthrough<G>,
    tablebases: &G::Tablebases,
    ranked: &[(G::Move, TablebaseResult)],
) -> Option<G::Move> {
    let (first, best) = ranked[0];
    let mut equals = ranked.iter().take_while(|&&(_, result)| result == best).map(|&(mv, _)| mv);
    if equals.clone().count() == 1 {
        Some(first)
    } else if best.wdl == Wdl::Draw {
        equals.find(|&mv| game.after(mv).ending().is_some())
    } else if best.distance.is_none() {
        None
    } else if best.wdl > Wdl::Draw || best.distance != Some(2) {
        // Moves that restart the counter all have one distance, so the next one decides between them.
        equals.min_by_key(|&mv| game.position().after(mv).probe_root(tablebases))
    } else {
        // Of two ways to be lost on the next move, giving a piece away is the less instructive.
        equals.min_by_key(|&mv| cost(game, tablebases, mv))
    }
}

/// The material that the best reply to a move wins at once.
fn cost<G: Game>(game: &Playthrough<G>, tablebases: &G::Tablebases, mv: G::Move) -> Option<i32> {
    let game = game.after(mv);
    let (reply, _) = *rank_moves(&game, tablebases)?.first()?;
    Some(game.position().gain(reply, &G::TUNING))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_winner_hurries_and_the_loser_delays() {
        let worst_first = [
            (Wdl::Loss, Some(2)),
            (Wdl::Loss, Some(40)),
            (Wdl::Loss, None),
            (Wdl::BlessedLoss, Some(2)),
            (Wdl::Draw, Some(0)),
            (Wdl::CursedWin, Some(120)),
            (Wdl::CursedWin, Some(102)),
            (Wdl::Win, None),
            (Wdl::Win, Some(41)),
            (Wdl::Win, Some(1)),
        ];
        assert!(
            worst_first.map(|(wdl, distance)| TablebaseResult { wdl, distance }).is_sorted_by(|a, b| a < b)
        );
    }
}

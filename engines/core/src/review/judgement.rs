//! How much a move cost. The thresholds and the formula for accuracy are those that Lichess has published.

use diarch_search::Side;

use crate::analysis::{Analysable, Score};

/// A good player sees every mate up to this long.
const SHORT_MATE: u32 = 3;
/// Beyond this, a search too often finds a mate in one position and not in the next.
const MEDIUM_MATE: u32 = 5;
/// A short mate that is put off by no more moves than this is only an inaccuracy.
const SLIGHT_DELAY: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
}

impl Mark {
    pub const ALL: [Self; 3] = [Self::Inaccuracy, Self::Mistake, Self::Blunder];

    /// What a move deserves that scores `played` where `best` was to be had.
    pub fn of<G: Analysable>(position: &G, best: Score, played: Score) -> Option<Self> {
        Judgement::of(position, best, played).mark
    }

    /// The winning chances that it throws away, at least.
    fn loss(self) -> f64 {
        [0.05, 0.10, 0.15][self as usize]
    }

    pub fn glyph(self) -> u8 {
        [6, 2, 4][self as usize]
    }

    pub fn symbol(self) -> &'static str {
        ["?!", "?", "??"][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Inaccuracy", "Mistake", "Blunder"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Judgement {
    pub mark: Option<Mark>,
    /// Of winning chances, from 0 to 1.
    loss: f64,
}

impl Judgement {
    /// Both scores are for the side to move in `position`.
    pub fn of<G: Analysable>(position: &G, best: Score, played: Score) -> Self {
        let mover = position.side_to_move();
        if best <= Score::Cp(-hopeless_for(position, mover)) {
            return Self::default();
        }
        let loss = (G::SCALE.winning_chances(best) - G::SCALE.winning_chances(played)).max(0.0);
        let by_loss = Mark::ALL.into_iter().rfind(|mark| loss >= mark.loss());
        let worst = worst_mark(position, best, played);
        let loss = if by_loss > worst { worst.map_or(0.0, Mark::loss) } else { loss };
        let mark = by_loss.min(worst).max(missed_mate(best, played));
        Self { mark, loss: loss.max(mark.map_or(0.0, Mark::loss)) }
    }

    pub fn accuracy(self) -> f64 {
        (103.1668 * (-4.354 * self.loss).exp() - 3.1668).clamp(1.0, 100.0)
    }
}

/// The deficit at which `side` has nothing left to play for. A side that could never win is there sooner.
fn hopeless_for<G: Analysable>(position: &G, side: Side) -> i32 {
    if position.can_win(side) { G::SCALE.hopeless } else { G::SCALE.win }
}

/// A move that leaves the game won is no blunder. Nor is the step from a long forced win down to a
/// winning score a real loss: mostly the next search has just not found the end.
fn worst_mark<G: Analysable>(position: &G, best: Score, played: Score) -> Option<Mark> {
    let opponent = !position.side_to_move();
    match best {
        _ if played < Score::Cp(hopeless_for(position, opponent)) => Some(Mark::Blunder),
        _ if best.is_table_win() || !position.can_win(opponent) => None,
        Score::Mate(_) => Some(Mark::Inaccuracy),
        Score::Cp(_) => Some(Mark::Mistake),
    }
}

/// Winning chances hardly tell a mate in one from a won position, so a missed mate has rules of its own.
fn missed_mate(best: Score, played: Score) -> Option<Mark> {
    match (best.moves_to_win()?, played.moves_to_win()) {
        (quickest, Some(taken)) if taken <= quickest => None,
        (quickest @ 2..=SHORT_MATE, Some(taken)) if taken <= quickest + SLIGHT_DELAY => {
            Some(Mark::Inaccuracy)
        }
        (..=SHORT_MATE, _) => Some(Mark::Mistake),
        (..=MEDIUM_MATE, None) if !played.is_table_win() => Some(Mark::Inaccuracy),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use diarch_search::{Notation, Rules};

    use super::Mark::{Blunder, Inaccuracy, Mistake};
    use super::Score::{Cp, Mate};
    use super::*;
    use crate::record::Chess;

    #[test]
    fn a_move_is_marked_by_what_it_changes() {
        for (best, played, mark) in [
            (Cp(20), Cp(-10), None),
            (Cp(20), Cp(-40), Some(Inaccuracy)),
            (Cp(20), Cp(-100), Some(Mistake)),
            (Cp(-250), Mate(-1), Some(Blunder)),
            (Cp(-420), Mate(-1), None),
            (Mate(-9), Mate(-1), None),
            (Cp(1200), Cp(400), Some(Mistake)),
            (Cp(20_000), Cp(0), Some(Blunder)),
            (Cp(20_000), Cp(400), None),
            (Mate(1), Mate(1), None),
            (Mate(1), Mate(2), Some(Mistake)),
            (Mate(1), Cp(0), Some(Blunder)),
            (Mate(2), Mate(3), Some(Inaccuracy)),
            (Mate(3), Mate(9), Some(Mistake)),
            (Mate(3), Cp(1500), Some(Mistake)),
            (Mate(5), Cp(1500), Some(Inaccuracy)),
            (Mate(5), Mate(8), None),
            (Mate(12), Cp(1500), None),
            (Mate(12), Cp(400), Some(Inaccuracy)),
        ] {
            assert_eq!(Judgement::of(&Chess::start(), best, played).mark, mark, "{best} to {played}");
        }
    }

    #[test]
    fn against_a_bare_king_only_a_short_mate_or_the_win_can_be_missed() {
        let [attacker, king] = ["w", "b"].map(|side| format!("8/8/8/4k3/8/8/8/KBN5 {side}"));
        let mark = |fen: &str, best, played| Judgement::of(&Chess::from_fen(fen).unwrap(), best, played).mark;
        assert_eq!(mark(&king, Cp(-250), Mate(-9)), None);
        assert_eq!(mark(&attacker, Mate(9), Cp(250)), None);
        assert_eq!(mark(&attacker, Mate(1), Cp(250)), Some(Mistake));
        assert_eq!(mark(&attacker, Cp(250), Cp(0)), Some(Blunder));
    }
}

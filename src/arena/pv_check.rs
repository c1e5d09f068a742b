//! Checks the principal variations (PVs) and mate scores that a UCI engine reports.
//!
//! The complaints have fastchess's wording, which the scripts of engine projects look for.

use diarch_search::{Ending, Notation, Playthrough};

/// Something that an engine said and that cannot be right. It costs no game.
pub struct Doubt {
    pub complaint: String,
    /// The line that it said.
    pub info: String,
    /// How many plies the game had then.
    pub plies: usize,
}

/// Follows one search, and keeps the first fault in it.
pub struct PvCheck<'a, G: Notation> {
    game: &'a Playthrough<G>,
    checks_mates: bool,
    /// The complaint, without the engine's name, and the line that caused it.
    fault: Option<(String, String)>,
    /// The latest line about the best move.
    last: String,
}

/// The fields of an `info` line that has a PV.
struct Info<'a> {
    head: &'a str,
    pv: &'a str,
}

impl<'a> Info<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (head, pv) = line.strip_prefix("info")?.split_once(" pv ")?;
        (!head.contains(" string")).then_some(Self { head, pv })
    }

    /// Other fields may follow the PV.
    fn moves(&self) -> impl Iterator<Item = &'a str> {
        self.pv.split_ascii_whitespace().take_while(|word| word.contains(|c: char| c.is_ascii_digit()))
    }

    fn number(&self, field: &str) -> Option<i64> {
        self.head.split_once(field)?.1.split_ascii_whitespace().next()?.parse().ok()
    }

    fn is_bound(&self) -> bool {
        self.head.contains("bound")
    }
}

impl<'a, G: Notation> PvCheck<'a, G> {
    pub fn new(game: &'a Playthrough<G>, checks_mates: bool) -> Self {
        Self { game, checks_mates, fault: None, last: String::new() }
    }

    pub fn hear(&mut self, line: &str) {
        let Some(info) = Info::parse(line).filter(|_| self.fault.is_none()) else { return };
        self.fault = self.check(&info).err().map(|complaint| (complaint, line.to_owned()));
        if info.number(" multipv ").is_none_or(|rank| rank == 1) {
            line.clone_into(&mut self.last);
        }
    }

    fn check(&self, info: &Info) -> Result<(), String> {
        let (mut game, mut plies) = (self.game.clone(), 0);
        for text in info.moves() {
            let ending = match game.ending() {
                Some(Ending::Repetition) => Some("threefold repetition"),
                Some(Ending::NoProgress) => Some("fifty-move rule"),
                Some(Ending::Loss) => Some("checkmate"),
                Some(Ending::Stalemate) => Some("stalemate"),
                Some(Ending::DeadMaterial) | None => None,
            };
            if let Some(ending) = ending {
                return Err(format!("PV continues after {ending} - move {text}"));
            }
            game.play(
                game.position().parse_move(text).map_err(|_| format!("Illegal PV move - move {text}"))?,
            );
            plies += 1;
        }
        let Some(moves) = info.number(" mate ").filter(|_| self.checks_mates && !info.is_bound()) else {
            return Ok(());
        };
        let expected = moves.saturating_abs().saturating_mul(2) - i64::from(moves > 0);
        match expected.cmp(&plies) {
            std::cmp::Ordering::Greater => Err("Incomplete mating PV -".to_owned()),
            std::cmp::Ordering::Less => Err("Too long mating PV -".to_owned()),
            _ if game.ending() == Some(Ending::Loss) => Ok(()),
            _ => Err("Mating PV does not end with checkmate -".to_owned()),
        }
    }

    /// The complaint about the search that ended with `best_move`, and the line that caused it.
    pub fn conclude(self, best_move: &str) -> Option<(String, String)> {
        let differs = |info: Info| !info.is_bound() && info.moves().next().is_some_and(|it| it != best_move);
        let complaint = || format!("Bestmove does not match beginning of last PV - move {best_move}");
        self.fault.or_else(|| Info::parse(&self.last).is_some_and(differs).then(|| (complaint(), self.last)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Chess;

    fn complaint(info: &str) -> String {
        let game = Playthrough::new(Chess::from_fen("7k/8/6K1/8/8/8/8/R7 w - - 0 1").unwrap());
        let mut check = PvCheck::new(&game, true);
        check.hear(&format!("info depth 3 {info}"));
        check.conclude("a1a8").unwrap_or_default().0
    }

    #[test]
    fn each_fault_of_a_pv_is_named() {
        let shuffle = "a1a2 h8g8 a2a1 g8h8 ".repeat(2);
        for (info, expected) in [
            ("score mate 1 pv a1a8 hashfull 10", ""),
            ("score mate 9 lowerbound pv a1a2", ""),
            ("multipv 2 score cp 5 pv a1a2", ""),
            ("string pv nonsense1", ""),
            ("score cp 5 pv a1b2", "Illegal PV move - move a1b2"),
            ("score cp 5 pv a1a8 h8h7", "PV continues after checkmate - move h8h7"),
            (&format!("score cp 0 pv {shuffle}a1a8"), "PV continues after threefold repetition - move a1a8"),
            ("score mate 2 pv a1a8", "Incomplete mating PV -"),
            ("score mate 1 pv a1a2 h8g8 a2a8", "Too long mating PV -"),
            ("score mate -1 pv a1a2 h8g8", "Mating PV does not end with checkmate -"),
            ("score cp 5 pv a1a2", "Bestmove does not match beginning of last PV - move a1a8"),
        ] {
            assert_eq!(complaint(info), expected, "{info}");
        }
    }
}

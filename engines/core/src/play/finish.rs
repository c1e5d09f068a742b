//! The ways in which a game ends, and their names in records and tables.

use diarch_search::{Ending, Playthrough, Side};
use serde::{Deserialize, Serialize};

use crate::record::{GameKind, Outcome, Record, Recordable};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Finish {
    Checkmate,
    /// The loss in checkers.
    NoMoves,
    Resignation,
    TableLoss,
    Repetition,
    NoProgress,
    Stalemate,
    DeadMaterial,
    Agreement,
    MoveLimit,
    TableDraw,
    Time,
    IllegalMove,
    Crash,
    Stall,
    Flood,
    /// An engine claimed a result that the rules do not give.
    FalseClaim,
    /// A game from a file that does not say.
    Unknown,
}

/// The words by which a final comment tells what no replay can. Longer phrases come first.
const TELLING_WORDS: [(&str, Finish); 17] = [
    ("Invalid result claim", Finish::FalseClaim),
    ("flooding", Finish::Flood),
    ("disconnects", Finish::Crash),
    ("stall", Finish::Stall),
    ("illegal move", Finish::IllegalMove),
    ("on time", Finish::Time),
    ("timeout", Finish::Time),
    ("time forfeit", Finish::Time),
    ("maximal game length", Finish::MoveLimit),
    ("Draw by adjudication: SyzygyTB", Finish::TableDraw),
    ("Draw by adjudication: endgame", Finish::TableDraw),
    ("wins by adjudication: SyzygyTB", Finish::TableLoss),
    ("wins by adjudication: endgame", Finish::TableLoss),
    ("Draw by adjudication", Finish::Agreement),
    ("wins by adjudication", Finish::Resignation),
    ("Draw by agreement", Finish::Agreement),
    ("resigns", Finish::Resignation),
];

impl Finish {
    pub fn by_rule(ending: Ending, kind: GameKind) -> Self {
        match ending {
            Ending::Loss if kind == GameKind::Chess => Self::Checkmate,
            Ending::Loss => Self::NoMoves,
            Ending::Stalemate => Self::Stalemate,
            Ending::Repetition => Self::Repetition,
            Ending::NoProgress => Self::NoProgress,
            Ending::DeadMaterial => Self::DeadMaterial,
        }
    }

    /// What the moves show, or else what the last comment or the `Termination` tag says.
    pub fn of_record<G: Recordable>(record: &Record<G>) -> Self {
        let mut game = Playthrough::new(record.start);
        for (position, ply) in record.plies() {
            match ply.mv {
                Some(mv) => game.play(mv),
                None => game = Playthrough::new(ply.played_in(&position)),
            }
        }
        let is_draw = record.outcome == Some(Outcome::Draw);
        if let Some(ending) = game.ending().filter(|&ending| is_draw != (ending == Ending::Loss)) {
            return Self::by_rule(ending, G::KIND);
        }
        let comments = record.line.plies.last().map_or(&record.line.comments, |ply| &ply.comments);
        let termination = record.tags.get("Termination").unwrap_or_default().to_ascii_lowercase();
        let told = (comments.last().into_iter().chain([&termination]))
            .find_map(|text| TELLING_WORDS.iter().find(|(words, _)| text.contains(words)));
        match (told, termination.as_str()) {
            (Some(&(_, finish)), _) => finish,
            (None, "adjudication") if is_draw => Self::Agreement,
            (None, "adjudication") => Self::Resignation,
            _ => Self::Unknown,
        }
    }

    /// Whether the loser broke a rule, rather than being outplayed.
    pub fn is_forfeit(self) -> bool {
        matches!(
            self,
            Self::Time | Self::IllegalMove | Self::Crash | Self::Stall | Self::Flood | Self::FalseClaim
        )
    }

    /// The result when this happens to `side`. A flag fall is no loss if the opponent cannot win.
    pub fn outcome<G: Recordable>(self, side: Side, position: &G) -> Outcome {
        let is_loss = match self {
            Self::Time => position.can_win(!side),
            Self::Checkmate | Self::NoMoves | Self::Resignation | Self::TableLoss => true,
            _ => self.is_forfeit(),
        };
        if is_loss { Outcome::win_for(!side) } else { Outcome::Draw }
    }

    /// The reason in the wording of other match runners, which scripts look for.
    pub fn sentence<G: Recordable>(self, side: Side, outcome: Outcome) -> String {
        let (loser, winner) = (G::PLAYER_TAGS[side.index()], G::PLAYER_TAGS[(!side).index()]);
        let tables = if G::KIND == GameKind::Chess { "SyzygyTB" } else { "endgame database" };
        match self {
            Self::TableLoss => format!("{winner} wins by adjudication: {tables}"),
            Self::TableDraw => format!("Draw by adjudication: {tables}"),
            Self::Checkmate => format!("{winner} mates"),
            Self::NoMoves => format!("{loser} has no move"),
            Self::Resignation => format!("{winner} wins by adjudication"),
            Self::Repetition => "Draw by 3-fold repetition".into(),
            Self::NoProgress if G::KIND == GameKind::Chess => "Draw by fifty moves rule".into(),
            Self::NoProgress => "Draw by forty moves rule".into(),
            Self::Stalemate => "Draw by stalemate".into(),
            Self::DeadMaterial => "Draw by insufficient mating material".into(),
            Self::Agreement => "Draw by adjudication".into(),
            Self::MoveLimit => "Draw by adjudication: maximal game length".into(),
            Self::Time if outcome == Outcome::Draw => "Draw by timeout vs insufficient material".into(),
            Self::Time => format!("{loser} loses on time"),
            Self::IllegalMove => format!("{loser} makes an illegal move"),
            Self::Crash => format!("{loser} disconnects"),
            Self::Stall => format!("{loser}'s connection stalls"),
            Self::Flood => format!("{loser} is disconnected for flooding its output"),
            Self::FalseClaim => format!("{winner} wins by adjudication: Invalid result claim"),
            Self::Unknown => String::new(),
        }
    }

    /// The value of the `Termination` tag.
    pub fn termination(self) -> &'static str {
        match self {
            Self::Resignation | Self::Agreement | Self::MoveLimit | Self::TableLoss | Self::TableDraw => {
                "adjudication"
            }
            Self::Time => "time forfeit",
            Self::IllegalMove => "illegal move",
            Self::Crash | Self::Stall | Self::Flood => "abandoned",
            Self::FalseClaim => "rules infraction",
            _ => "normal",
        }
    }

    /// For a table.
    pub fn label(self) -> &'static str {
        match self {
            Self::Checkmate => "checkmate",
            Self::NoMoves => "no move left",
            Self::Resignation => "resignation",
            Self::TableLoss => "win by the tables",
            Self::TableDraw => "draw by the tables",
            Self::Repetition => "repetition",
            Self::NoProgress => "no progress",
            Self::Stalemate => "stalemate",
            Self::DeadMaterial => "no mating material",
            Self::Agreement => "draw by agreement",
            Self::MoveLimit => "move limit",
            Self::Time => "flag fall",
            Self::IllegalMove => "illegal move",
            Self::Crash => "crash",
            Self::Stall => "stall",
            Self::Flood => "flood of output",
            Self::FalseClaim => "false claim",
            Self::Unknown => "not recorded",
        }
    }
}

#[cfg(test)]
mod tests {
    use diarch_search::Notation;

    use super::*;
    use crate::record::Chess;

    #[test]
    fn a_flag_fall_loses_only_if_the_opponent_could_mate() {
        let black_flags = |fen| Finish::Time.outcome(Side::Second, &Chess::from_fen(fen).unwrap());
        assert_eq!(black_flags("8/8/3rk3/8/8/2K5/8/8 w - - 0 1"), Outcome::Draw);
        assert_eq!(black_flags("8/8/8/4k3/4p3/4N3/4K3/8 w - - 0 1"), Outcome::FirstWins);
    }
}

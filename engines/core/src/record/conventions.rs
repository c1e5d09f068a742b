//! Where the records of chess and checkers differ.

use diarch_search::{Notation, NotationError, Rules};
use serde::{Deserialize, Serialize};

use super::{Board, Tags};

pub type Chess = diarch_chess::Position;
pub type Checkers = diarch_checkers::Position;

/// Which game something belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GameKind {
    Chess,
    Checkers,
}

impl std::str::FromStr for GameKind {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name {
            "chess" => Ok(Self::Chess),
            "checkers" => Ok(Self::Checkers),
            _ => Err("the games are chess and checkers"),
        }
    }
}

impl GameKind {
    /// The game of the FEN that `text` starts with, going by its shape alone.
    pub fn of_fen(text: &str) -> Option<Self> {
        let text = text.trim_start().trim_start_matches('"');
        if text.split_whitespace().next()?.matches('/').count() >= 3 {
            return Some(Self::Chess);
        }
        let (turn, lists) = text.split_once(':')?;
        (turn.trim().len() == 1 && lists.contains(':')).then_some(Self::Checkers)
    }
}

/// A game that has a record format.
pub trait Recordable: Notation + Board {
    const KIND: GameKind;
    /// The tags that name the players, by side.
    const PLAYER_TAGS: [&'static str; 2];

    /// The position that a game with these tags starts from. Other variants are refused.
    fn set_up(tags: &Tags) -> Result<Self, NotationError>;

    /// The tags that [`Self::set_up`] needs to give this position.
    fn set_up_tags(&self) -> Vec<(&'static str, String)>;

    /// The start of an EPD line.
    fn epd(&self) -> String {
        self.fen()
    }

    /// The move with both its squares.
    fn long_move(&self, mv: Self::Move) -> String {
        self.protocol_move(mv)
    }

    /// The number of the next move, if a record starts here.
    fn first_move_number(&self) -> u32 {
        1
    }

    /// The position after a null move, where one can be made.
    fn passed(&self) -> Option<Self> {
        None
    }

    fn is_chess960(&self) -> bool {
        false
    }

    /// This position under the rules of Chess960, if it is one of chess.
    fn in_chess960(self) -> Self {
        self
    }
}

fn fen_tag(tags: &Tags) -> Option<&str> {
    tags.get("FEN").filter(|fen| !fen.is_empty())
}

fn tags_for(position: &impl Notation, is_implied: bool) -> Vec<(&'static str, String)> {
    if is_implied { Vec::new() } else { vec![("SetUp", "1".to_owned()), ("FEN", position.fen())] }
}

impl Recordable for Chess {
    const KIND: GameKind = GameKind::Chess;
    const PLAYER_TAGS: [&'static str; 2] = ["White", "Black"];

    fn set_up(tags: &Tags) -> Result<Self, NotationError> {
        let variant = tags.get("Variant").unwrap_or_default();
        let letters: String = variant.chars().filter(char::is_ascii_alphanumeric).collect();
        let chess960 = match letters.to_ascii_lowercase().as_str() {
            "" | "standard" | "chess" | "normal" | "classical" | "fromposition" => None,
            "odds" | "oddschess" | "thematic" | "setup" | "custom" => None,
            "wildfr" | "fischerrandomchess" | "freestylechess" => Some(true),
            "chess960" | "960" | "frc" | "dfrc" | "fischerandom" | "fischerrandom" | "freestyle" => {
                Some(true)
            }
            _ => return Err(NotationError(format!("the variant '{variant}' is not chess or Chess960"))),
        };
        match fen_tag(tags) {
            Some(fen) => Self::from_fen_of_variant(fen, chess960),
            None => Ok(Self::start().with_chess960(chess960.is_some())),
        }
    }

    fn set_up_tags(&self) -> Vec<(&'static str, String)> {
        let mut tags = tags_for(self, *self == Self::start());
        tags.extend(self.is_chess960().then(|| ("Variant", "Chess960".to_owned())));
        tags
    }

    fn epd(&self) -> String {
        format!(
            "{} hmvc {}; fmvn {};",
            self.fen_without_counters(),
            self.reversible_plies(),
            self.move_number()
        )
    }

    fn long_move(&self, mv: Self::Move) -> String {
        let san = self.record_move(mv);
        // The last digit is the rank of the destination. Castling has none.
        let Some(rank) = san.rfind(|c: char| c.is_ascii_digit()) else { return san };
        let piece = if san.starts_with(char::is_uppercase) { &san[..1] } else { "" };
        format!("{piece}{}{}{}", mv.from(), if mv.is_capture() { "x" } else { "" }, &san[rank - 1..])
    }

    fn first_move_number(&self) -> u32 {
        self.move_number()
    }

    fn passed(&self) -> Option<Self> {
        let mut next = *self;
        (!self.in_check()).then(|| {
            next.pass();
            next
        })
    }

    fn is_chess960(&self) -> bool {
        Chess::is_chess960(self)
    }

    fn in_chess960(self) -> Self {
        self.with_chess960(true)
    }
}

impl Recordable for Checkers {
    const KIND: GameKind = GameKind::Checkers;
    const PLAYER_TAGS: [&'static str; 2] = ["Black", "White"];

    fn set_up(tags: &Tags) -> Result<Self, NotationError> {
        let game_type = tags.get("GameType").and_then(|value| value.split(',').next()).unwrap_or_default();
        if !["", "21"].contains(&game_type.trim()) {
            return Err(NotationError(format!("GameType {game_type} is not English checkers (21)")));
        }
        fen_tag(tags).map_or_else(|| Ok(Self::start()), Self::from_fen)
    }

    fn set_up_tags(&self) -> Vec<(&'static str, String)> {
        let mut tags = tags_for(self, self.key() == Self::start().key());
        tags.push(("GameType", "21".to_owned()));
        tags
    }
}

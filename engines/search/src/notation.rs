//! How every game's positions and moves are read and written.

use crate::rules::Rules;

/// Why a position could not be read, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NotationError(pub String);

/// Why a text is no legal move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MoveError {
    /// It would be no move in any position.
    #[error("'{text}' is not a move{}", reason.iter().flat_map(|reason| [": ", reason]).collect::<String>())]
    Unreadable { text: String, reason: Option<String> },
    /// It fits each of the `candidates`, which are written so that they can be told apart.
    #[error("'{text}' is ambiguous: {}", candidates.join(" or "))]
    Ambiguous { text: String, candidates: Vec<String> },
    #[error("'{text}' is illegal in {fen}: {reason}")]
    Illegal { text: String, fen: String, reason: String },
}

impl MoveError {
    /// The message for somebody who has the board in front of them, and needs no FEN.
    pub fn for_player(&self) -> String {
        match self {
            Self::Unreadable { .. } => self.to_string(),
            Self::Ambiguous { text, candidates } => {
                format!("{text} is ambiguous: {}", candidates.join(" or "))
            }
            Self::Illegal { text, reason, .. } => format!("{text} is not legal: {reason}"),
        }
    }
}

/// How a game's positions and moves are read and written.
pub trait Notation: Rules {
    fn from_fen(fen: &str) -> Result<Self, NotationError>;

    fn fen(&self) -> String;

    /// Reads a legal move in any notation that people and programs use for this game.
    fn parse_move(&self, text: &str) -> Result<Self::Move, MoveError>;

    /// The move as the game's engine protocol writes it.
    fn protocol_move(&self, mv: Self::Move) -> String;

    /// The move as a game record writes it.
    fn record_move(&self, mv: Self::Move) -> String;

    /// The board in plain text, without a final newline.
    fn diagram(&self) -> String;

    /// Reads consecutive moves. Nothing after an error makes sense.
    fn read_line<'a>(
        &self,
        texts: impl IntoIterator<Item = &'a str>,
    ) -> impl Iterator<Item = Result<Self::Move, MoveError>> {
        let mut position = *self;
        texts.into_iter().map(move |text| position.parse_move(text).inspect(|&mv| position.apply(mv)))
    }

    /// Writes consecutive moves with `write`, which is one of the two methods above.
    fn write_line(&self, moves: &[Self::Move], write: fn(&Self, Self::Move) -> String) -> Vec<String> {
        let mut position = *self;
        let write_and_play = |&mv| {
            let text = write(&position, mv);
            position.apply(mv);
            text
        };
        moves.iter().map(write_and_play).collect()
    }
}

//! All that a page may ask.

use serde::Deserialize;

use super::games::SetUp;
use super::tree::Tree;
use super::view::Place;
use super::{analysis, files, play, practice, review};

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Request {
    Hello,
    Open(files::Open),
    Chess { question: Question },
    Checkers { question: Question },
}

/// About one of the two games.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Question {
    /// A game's text as a tree. An empty text is the start position.
    Read {
        text: String,
    },
    /// A tree as PGN or PDN.
    Write {
        tree: Tree,
    },
    SetUp(SetUp),
    /// The legal moves, with what the tables and the book say of them.
    Moves {
        place: Place,
    },
    /// A move that somebody typed.
    Parse {
        place: Place,
        text: String,
    },
    Analyse(analysis::Analyse),
    Prove(analysis::Prove),
    NewGame(play::NewGame),
    Play(play::Play),
    Review(review::ReviewGame),
    Practise(practice::Practise),
}

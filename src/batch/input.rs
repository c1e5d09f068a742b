//! The positions and files that a command line names. A file is opened only when its turn comes, since a
//! process may have only so many open.

use std::path::{Path, PathBuf};

use diarch_core::puzzle::{AnyPuzzle, Puzzles};
use diarch_search::Stipulation;

use crate::files::open_text;
use crate::record::{GameKind, Lines, ParseError};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// A FEN, perhaps with EPD operations.
    Position(String),
    /// `-` is standard input.
    File(PathBuf),
}

impl Input {
    /// Sorts the words of a command line, on which a FEN that was not quoted arrives in pieces.
    pub fn of_words(words: &[String]) -> Vec<Self> {
        let mut inputs = Vec::new();
        for word in words {
            let is_file = Path::new(word).is_file();
            match inputs.last_mut() {
                Some(Self::Position(fen)) if !is_file && continues_fen(fen, word) => {
                    *fen += &format!(" {word}")
                }
                _ if !is_file && starts_fen(word) => inputs.push(Self::Position(word.clone())),
                _ => inputs.push(Self::File(word.into())),
            }
        }
        inputs
    }

    pub fn file(&self) -> Option<PathBuf> {
        if let Self::File(path) = self { Some(path.clone()) } else { None }
    }

    /// Each file goes through `prepare` before it is read.
    pub fn puzzles(
        inputs: Vec<Self>,
        game: Option<GameKind>,
        stipulation: Option<Stipulation>,
        prepare: fn(Lines) -> Lines,
    ) -> impl Iterator<Item = Result<AnyPuzzle, ParseError>> + Send {
        inputs.into_iter().flat_map(move |input| {
            let puzzles = match input {
                Self::Position(text) => Ok(Puzzles::of_position(&text, game)),
                Self::File(path) => open(&path).map(|lines| Puzzles::new(prepare(lines), game, false)),
            };
            or_error(puzzles.map(|puzzles| puzzles.stipulated(stipulation)))
        })
    }
}

fn starts_fen(word: &str) -> bool {
    let board = word.split_whitespace().next().unwrap_or_default();
    let is_board = board.contains('/') && !board.starts_with('/') && !board.contains('.');
    let is_mistyped =
        board.matches('/').count() < 5 && !word.contains(' ') && board.contains(char::is_alphabetic);
    is_board && !is_mistyped || word.starts_with("[FEN") || GameKind::of_fen(word) == Some(GameKind::Checkers)
}

fn continues_fen(fen: &str, word: &str) -> bool {
    let is_all = |allowed: &str| word.chars().all(|c| allowed.contains(c));
    match fen.split_whitespace().count() {
        _ if fen.contains(':') => false,
        _ if word.parse::<Stipulation>().is_ok() => true,
        1 => is_all("wbWB"),
        2 => is_all("-KQkqABCDEFGHabcdefgh"),
        3 => is_all("-abcdefgh36"),
        4 | 5 => is_all("0123456789"),
        _ => false,
    }
}

/// All that `read` finds in each file.
pub fn one_at_a_time<T: Send, I: Iterator<Item = Result<T, ParseError>> + Send>(
    files: Vec<PathBuf>,
    read: impl Fn(Lines) -> I + Send,
) -> impl Iterator<Item = Result<T, ParseError>> + Send {
    files.into_iter().flat_map(move |path| or_error(open(&path).map(&read)))
}

fn open(path: &Path) -> Result<Lines, ParseError> {
    let file = path.display().to_string();
    open_text(path).map_err(|error| ParseError { file, line: 1, cause: error.root_cause().to_string() })
}

fn or_error<T>(
    items: Result<impl Iterator<Item = Result<T, ParseError>>, ParseError>,
) -> impl Iterator<Item = Result<T, ParseError>> {
    let error = items.as_ref().err().cloned();
    items.into_iter().flatten().chain(error.map(Err))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unquoted_fen_is_put_together_and_its_dashes_are_not_standard_input() {
        let words = "k7/8/8/8/8/8/8/K6R w - - 0 1 - a/b.epd W:W5:B9 sets/hard".split(' ').map(str::to_owned);
        let (position, file) =
            (|text: &str| Input::Position(text.into()), |text: &str| Input::File(text.into()));
        assert_eq!(
            Input::of_words(&words.collect::<Vec<_>>()),
            [
                position("k7/8/8/8/8/8/8/K6R w - - 0 1"),
                file("-"),
                file("a/b.epd"),
                position("W:W5:B9"),
                file("sets/hard")
            ]
        );
    }
}

//! Reads the game files named on a command line, and reports what is wrong in them.

use std::array::IntoIter;
use std::iter::Chain;
use std::path::Path;

use crate::files::open_text;
use crate::record::{
    Checkers, Chess, GameKind, Lines, Outcome, ParseError, RawGame, Reader, Record, Recordable,
};
use crate::stdout::notify;

/// Does something with each game, be it chess or checkers.
pub trait Visitor {
    /// False if the game does not count, for want of a result or of players.
    fn visit<G: Recordable>(&mut self, record: &Record<G>) -> anyhow::Result<bool>;
}

/// Each game of a file, or what is wrong with it. A file with none is an error too.
pub fn games_in(
    lines: Lines,
    presumed: Option<GameKind>,
) -> impl Iterator<Item = Result<RawGame, ParseError>> {
    at_least_one(lines, |lines| Reader::new(lines, presumed))
}

fn at_least_one(
    lines: Lines,
    read: impl FnOnce(Lines) -> Reader,
) -> Chain<IntoIter<Result<RawGame, ParseError>, 1>, Reader> {
    let nothing = lines.error(1, "no game was found in this file");
    let mut games = read(lines);
    [games.next().unwrap_or(Err(nothing))].into_iter().chain(games)
}

/// What was passed over while reading.
#[derive(Default)]
pub struct Skipped {
    broken: u64,
    uncounted: u64,
}

impl Skipped {
    pub fn complain(&mut self, error: &ParseError) {
        self.broken += 1;
        notify(&error.to_string());
    }

    /// Gives `visitor` each sound game of the file.
    pub fn read(
        &mut self,
        path: &Path,
        presumed: Option<GameKind>,
        visitor: &mut impl Visitor,
    ) -> anyhow::Result<()> {
        for game in games_in(open_text(path)?, presumed) {
            let visited = game.and_then(|game| match game.kind {
                GameKind::Chess => game.replay::<Chess>().map(|record| visitor.visit(&record)),
                GameKind::Checkers => game.replay::<Checkers>().map(|record| visitor.visit(&record)),
            });
            match visited {
                Ok(counts) => self.uncounted += u64::from(!counts?),
                Err(error) => self.complain(&error),
            }
        }
        Ok(())
    }

    /// Gives `count` the players, by side, and the outcome of each game, without playing through its moves.
    /// It returns false if the game does not count.
    pub fn read_results(
        &mut self,
        path: &Path,
        presumed: Option<GameKind>,
        mut count: impl FnMut([&str; 2], Outcome) -> bool,
    ) -> anyhow::Result<()> {
        for game in at_least_one(open_text(path)?, |lines| Reader::of_results(lines, presumed)) {
            let counted = game.and_then(|game| {
                Ok(game.outcome()?.zip(game.players()).is_some_and(|(outcome, names)| count(names, outcome)))
            });
            match counted {
                Ok(counts) => self.uncounted += u64::from(!counts),
                Err(error) => self.complain(&error),
            }
        }
        Ok(())
    }

    /// Sums up on standard error. False if anything was broken.
    pub fn sum_up(&self) -> bool {
        if self.uncounted > 0 {
            notify(&format!("Not counted, for want of a result or of two named players: {}", self.uncounted));
        }
        if self.broken > 0 {
            notify(&format!("Skipped as broken: {}", self.broken));
        }
        self.broken == 0
    }
}

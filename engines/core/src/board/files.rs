//! Streams the games or the puzzles of a file to the page, so that the first shows before the last is read.

use std::sync::{Arc, Mutex};

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::games::BoardGame;
use super::practice::Exercise;
use super::{Context, lock};
use crate::puzzle::{AnyPuzzle, Puzzles};
use crate::record::{Checkers, Chess, GameKind, Line, Lines, Outcome, ParseError, RawGame, Reader, Record};
use crate::record::{Spelling, Tags};

/// A page holds all that it is sent, so it is sent no more than this.
const MOST_GAMES: usize = 200_000;
const MOST_PUZZLES: usize = 20_000;
/// The first batch has one item, and each later one twice as many, up to this.
const LARGEST_BATCH: usize = 512;

#[derive(Deserialize)]
pub struct Open {
    name: String,
    puzzles: bool,
    /// The game to presume where the text does not tell.
    game: Option<GameKind>,
}

/// A game in a list.
#[derive(Serialize)]
pub struct Entry {
    game: GameKind,
    /// Alike for games with the same start and moves.
    key: String,
    /// By side.
    players: [String; 2],
    result: Option<Outcome>,
    event: String,
    date: String,
    /// The whole of it, as PGN or PDN.
    text: String,
}

impl Entry {
    pub fn of<G: BoardGame>(record: &Record<G>) -> Self {
        let tag = |name| record.tags.get(name).unwrap_or("?").to_owned();
        Self {
            game: G::KIND,
            key: format!("{:016x}", hash_moves(record)),
            players: G::PLAYER_TAGS.map(tag),
            result: record.outcome,
            event: tag("Event"),
            date: tag("Date"),
            text: record.write(Spelling::Standard),
        }
    }

    fn of_game(game: RawGame) -> Result<Self, ParseError> {
        match game.kind {
            GameKind::Chess => Ok(Self::of(&game.replay::<Chess>()?)),
            GameKind::Checkers => Ok(Self::of(&game.replay::<Checkers>()?)),
        }
    }

    fn of_fen<G: BoardGame>(fen: &str) -> Result<Self> {
        let start = G::from_fen(fen)?;
        Ok(Self::of(&Record { tags: Tags::default(), start, line: Line::default(), outcome: None }))
    }
}

/// FNV-1a. The page stores reviews under it, so it must not change as the search's keys may.
fn hash_moves<G: BoardGame>(record: &Record<G>) -> u64 {
    let moves =
        record.plies().map(|(position, ply)| ply.mv.map_or("--".to_owned(), |mv| position.protocol_move(mv)));
    let bytes = std::iter::once(record.start.fen()).chain(moves).flat_map(String::into_bytes);
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

impl Open {
    /// Without an upload, the name is one from the command line.
    pub fn answer(&self, upload: Option<&[u8]>, context: &Context) -> Result<Value> {
        let lines = match upload {
            Some(bytes) => context.host.decode(&self.name, bytes.to_vec())?,
            None => context.host.open(&self.name)?,
        };
        let complaints = Arc::new(Mutex::new(Vec::new()));
        let listener = complaints.clone();
        let lines = lines.on_warning(move |warning| lock(&listener).push(warning.to_string()));
        if self.puzzles {
            stream(Puzzles::new(lines, None, false).map(exercise), MOST_PUZZLES, &complaints, context)
        } else {
            stream(self.games(lines), MOST_GAMES, &complaints, context)
        }
    }

    /// A text that starts with a FEN is a list of positions, and each is a game without moves.
    fn games(&self, mut lines: Lines) -> Box<dyn Iterator<Item = Result<Value>>> {
        let kind_of = |line: &str| GameKind::of_fen(line).filter(|_| !line.contains(['[', '{']));
        let first = lines.find_ahead(|line| (!line.trim().is_empty()).then(|| kind_of(line)));
        let Some(kind) = first.flatten() else {
            return Box::new(Reader::new(lines, self.game).map(|game| Ok(json!(Entry::of_game(game?)?))));
        };
        let read = if kind == GameKind::Chess { Entry::of_fen::<Chess> } else { Entry::of_fen::<Checkers> };
        let source = lines.source().clone();
        let lines = lines.filter(|line| !line.as_ref().is_ok_and(|(_, text)| text.trim().is_empty()));
        Box::new(lines.map(move |line| {
            let (number, fen) = line?;
            Ok(json!(read(&fen).map_err(|cause| anyhow!(source.error(number, cause)))?))
        }))
    }
}

fn exercise(puzzle: Result<AnyPuzzle, ParseError>) -> Result<Value> {
    Ok(match puzzle? {
        AnyPuzzle::Chess(puzzle) => json!(Exercise::of(&puzzle)?),
        AnyPuzzle::Checkers(puzzle) => json!(Exercise::of(&puzzle)?),
    })
}

/// What cannot be read joins the `complaints`, which go along with each batch.
fn stream(
    mut items: impl Iterator<Item = Result<Value>>,
    most: usize,
    complaints: &Mutex<Vec<String>>,
    context: &Context,
) -> Result<Value> {
    let (mut count, mut unreadable) = (0, 0);
    while count < most {
        context.cancellation.check()?;
        let (size, mut batch) = (count.clamp(1, LARGEST_BATCH).min(most - count), Vec::new());
        let count_before = count;
        for item in items.by_ref().take(size) {
            count += 1;
            match item {
                Ok(item) => batch.push(item),
                Err(error) => {
                    unreadable += 1;
                    lock(complaints).push(error.to_string());
                }
            }
        }
        let mut message = json!({ "complaints": std::mem::take(&mut *lock(complaints)) });
        message["items"] = Value::Array(batch);
        (context.progress)(message);
        if count < count_before + size {
            break;
        }
    }
    Ok(json!({ "unreadable": unreadable, "cutAt": items.next().map(|_| most) }))
}

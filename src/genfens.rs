//! `genfens N seed S book FILE`: openings for OpenBench's data generation.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use diarch_chess::Position;
use diarch_core::protocol::Sink;
use diarch_search::{Engine, Game, Limits, Notation, Playthrough, Rules, Signals};
use fastrand::Rng;

use crate::book::book_positions;
use crate::train::Curriculum;

/// The random plies after the start position, and after an opening from a book. Half get one more.
const PLIES: usize = 8;
const PLIES_AFTER_BOOK: usize = 4;
/// An opening is level enough if a search of so many nodes scores it within so many pawns.
const NODES: u64 = 2000;
const PAWNS: i32 = 2;
/// After this many tries any opening will do, so that a book of won positions stalls nothing.
const TRIES: usize = 50;

pub fn genfens(arguments: &str, sink: &Sink) -> Result<()> {
    let number =
        |word: &str| word.parse::<u64>().with_context(|| format!("genfens: '{word}' is not a number"));
    let words: Vec<_> = arguments.split_whitespace().collect();
    let [count, "seed", seed, "book", book, ..] = words[..] else {
        bail!("genfens needs 'N seed S book FILE', with None for no file");
    };
    let (count, mut random) = (number(count)?, Rng::with_seed(number(seed)?));
    let (starts, plies) = match book {
        "None" => (vec![Position::start()], PLIES),
        _ => {
            // A path may have spaces, and other words may follow it.
            let mut paths = (5..=words.len()).map(|end| PathBuf::from(words[4..end].join(" ")));
            let file = paths.find(|path| path.is_file()).unwrap_or(book.into());
            (book_positions(&file, |error| log::warn!("{error}"))?, PLIES_AFTER_BOOK)
        }
    };
    let mut engine = Engine::<Position>::new()?;
    let limits = Limits { nodes: Some(NODES), ..Limits::default() };
    let mut is_level = |opening: &Position| {
        let lines = engine.search(&Playthrough::new(*opening), &limits, &Signals::start(), None).lines;
        lines.first().is_some_and(|best| best.score.units().abs() <= PAWNS * Position::UNIT)
    };
    for _ in 0..count {
        let start = starts[random.usize(..starts.len())];
        let tries = (0..TRIES).map(|_| start.after_random_moves(plies + random.usize(..2), &mut random));
        sink.send(format!("info string genfens {}", { tries }.find(&mut is_level).unwrap_or(start).fen()));
    }
    Ok(())
}

//! `genfens N seed S book FILE`: openings for OpenBench's data generation.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use diarch_chess::Position;
use diarch_core::openings::Order;
use diarch_core::protocol::Sink;
use diarch_core::record::GameKind;
use diarch_search::{Engine, Game, Limits, Notation, Playthrough, Rules, Signals};
use fastrand::Rng;

use crate::book::BookFile;
use crate::train::Curriculum;

/// The random plies after the start position, and after an opening from a book. Half get one more.
const PLIES: usize = 8;
const PLIES_AFTER_BOOK: usize = 4;
/// An opening is level enough if a search of so many nodes scores it within so many pawns.
const NODES: u64 = 2000;
const PAWNS: i32 = 2;
/// After this many tries any opening will do, so that a book of won positions stalls nothing.
const TRIES: usize = 50;
/// So many more are drawn from a book, in case some are broken.
const SPARE_OPENINGS: usize = 1000;

pub fn genfens(arguments: &str, sink: &Sink) -> Result<()> {
    let number =
        |word: &str| word.parse::<u64>().with_context(|| format!("genfens: '{word}' is not a number"));
    let words: Vec<_> = arguments.split_whitespace().collect();
    let [count, "seed", seed, "book", book, ..] = words[..] else {
        bail!("genfens needs 'N seed S book FILE', with None for no file");
    };
    let (count, seed) = (usize::try_from(number(count)?)?, number(seed)?);
    let mut random = Rng::with_seed(seed);
    let (starts, plies) = match book {
        "None" => (vec![Position::start()], PLIES),
        _ => {
            // A path may have spaces, and other words may follow it.
            let mut paths = (5..=words.len()).map(|end| PathBuf::from(words[4..end].join(" ")));
            let file = paths.find(|path| path.is_file()).unwrap_or(book.into());
            (draw_starts(&file, count, seed)?, PLIES_AFTER_BOOK)
        }
    };
    let mut engine = Engine::<Position>::new()?;
    let limits = Limits { nodes: Some(NODES), ..Limits::default() };
    let mut is_level = |opening: &Position| {
        let lines = engine.search(&Playthrough::new(*opening), &limits, &Signals::start(), None).lines;
        lines.first().is_some_and(|best| best.score.units().abs() <= PAWNS * Position::UNIT)
    };
    for &start in starts.iter().cycle().take(count) {
        let tries = (0..TRIES).map(|_| start.after_random_moves(plies + random.usize(..2), &mut random));
        sink.send(format!("info string genfens {}", { tries }.find(&mut is_level).unwrap_or(start).fen()));
    }
    Ok(())
}

/// Where `count` random openings of a book end, or all of them if it has fewer.
fn draw_starts(file: &Path, count: usize, seed: u64) -> Result<Vec<Position>> {
    let order = Order { seed: Some(seed), skipped: 0, wanted: count.saturating_add(SPARE_OPENINGS) };
    let drawn = BookFile::open(file, None, Some(GameKind::Chess))?.draw::<Position>(order, false, None)?;
    let sound = drawn.filter_map(|opening| opening.map_err(|error| log::warn!("{error}")).ok());
    let starts: Vec<_> = sound.take(count.max(1)).map(|opening| opening.end()).collect();
    ensure!(!starts.is_empty(), "{} has no opening that can be played", file.display());
    Ok(starts)
}

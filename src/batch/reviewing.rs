//! All that is done for each game of a batch.

use anyhow::Result;
use diarch_core::analysis::{Analysable, AnalysisError};
use diarch_core::review::{GamePuzzle, Review};
use diarch_search::Side;
use rayon::ThreadPool;

use super::Batch;
use super::pool::{Pool, Pooled, Pools};
use crate::record::{Checkers, Chess, GameKind, ParseError, RawGame};

pub struct Reviewer<'a> {
    /// Its first engine reviews.
    pub batch: Batch,
    pub makes_puzzles: bool,
    /// The one whose mistakes become puzzles, or else everybody.
    pub player: Option<&'a str>,
    /// Called for each position that has been analysed.
    pub progress: &'a (dyn Fn() + Sync),
}

pub struct Reviewed<G: Analysable> {
    pub review: Review<G>,
    pub has_player: bool,
    pub puzzles: Vec<GamePuzzle<G>>,
}

pub enum AnyReviewed {
    Chess(Box<Reviewed<Chess>>),
    Checkers(Box<Reviewed<Checkers>>),
    /// The record is broken, or an outside engine failed in it.
    Skipped(ParseError),
}

impl Reviewer<'_> {
    /// It fails only if an engine cannot be started, or `deliver` fails.
    pub fn run(
        &self,
        threads: &ThreadPool,
        games: impl Iterator<Item = Result<RawGame, ParseError>> + Send,
        deliver: impl FnMut(AnyReviewed) -> Result<()>,
    ) -> Result<()> {
        let work = |pools: &mut Pools, game: Result<RawGame, _>| match game {
            Ok(game) if game.kind == GameKind::Chess => {
                self.review(&mut pools.chess, game, AnyReviewed::Chess)
            }
            Ok(game) => self.review(&mut pools.checkers, game, AnyReviewed::Checkers),
            Err(error) => Ok(AnyReviewed::Skipped(error)),
        };
        self.batch.run(threads, games, work, deliver)
    }

    fn review<G: Pooled>(
        &self,
        pool: &mut Pool<G>,
        game: RawGame,
        wrap: fn(Box<Reviewed<G>>) -> AnyReviewed,
    ) -> Result<AnyReviewed> {
        let (batch, place) = (&self.batch, game.error(""));
        let record = match game.replay::<G>() {
            Ok(record) => record,
            Err(error) => return Ok(AnyReviewed::Skipped(error)),
        };
        let engine = pool.engine(batch, 0, &record.start)?;
        let review = match Review::of(record, engine, &batch.limits, |_, _| (self.progress)()) {
            Err(AnalysisError::Outside(cause)) => {
                return Ok(AnyReviewed::Skipped(ParseError { cause, ..place }));
            }
            review => review?,
        };
        let sides = self.player.map_or(Side::BOTH.to_vec(), |name| review.sides_of(name));
        let puzzles = match self.makes_puzzles {
            true => review.puzzles(&sides, pool.built_in(batch)?, &batch.limits)?,
            false => Vec::new(),
        };
        Ok(wrap(Box::new(Reviewed { review, has_player: !sides.is_empty(), puzzles })))
    }
}

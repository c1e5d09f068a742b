//! The openings that games start from.

use std::path::PathBuf;

use diarch_core::openings::Book;
pub use diarch_core::openings::Opening;

use super::generated::Generates;
use crate::record::{GameKind, ParseError, Recordable};

/// So many openings identify a book, however few of them a match needs.
const IDENTIFYING_OPENINGS: usize = 1000;

/// Which openings of a book are played.
#[derive(Clone, Debug, Default)]
pub struct BookChoice {
    pub file: PathBuf,
    pub is_random: bool,
    pub plies: Option<usize>,
    /// How many to pass over at the start.
    pub skipped: usize,
}

impl BookChoice {
    pub fn open(&self, presumed: Option<GameKind>) -> anyhow::Result<Book> {
        crate::book::open_book(&self.file, self.plies, presumed)
    }

    /// Reads as far as `needed` openings take. Broken ones are given to `complain` and left out.
    pub fn read<G: Recordable>(
        &self,
        book: Book,
        needed: u64,
        chess960: bool,
        complain: impl FnMut(ParseError),
    ) -> anyhow::Result<Openings<G>> {
        let Self { is_random, skipped, .. } = *self;
        let needed = usize::try_from(needed).unwrap_or(usize::MAX).saturating_add(skipped);
        let wanted = if is_random { usize::MAX } else { needed.max(IDENTIFYING_OPENINGS) };
        let mut list = book.read::<G>(wanted, chess960, complain)?;
        // An engine is set to one variant for the whole match.
        if chess960 || list.iter().any(|opening| opening.start.is_chess960()) {
            list.iter_mut().for_each(|opening| opening.start = opening.start.in_chess960());
        }
        Ok(Openings::Listed { list, is_random, skipped })
    }
}

/// The openings of a match, by number.
pub enum Openings<G: Recordable> {
    Listed {
        list: Vec<Opening<G>>,
        is_random: bool,
        skipped: usize,
    },
    /// Made up one at a time.
    Invented {
        invent: fn(&mut fastrand::Rng) -> Opening<G>,
        seed: u64,
    },
}

impl<G: Generates> Openings<G> {
    /// How many there are before they recur.
    pub fn count(&self) -> Option<u64> {
        match self {
            Self::Listed { list, .. } => Some(list.len() as u64),
            Self::Invented { .. } => None,
        }
    }

    /// Changes if the book does. Take it before [`Self::arrange`].
    pub fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        if let Self::Listed { list, .. } = self {
            for Opening { start, moves } in list.iter().take(IDENTIFYING_OPENINGS) {
                hasher.update((start.fen() + &start.write_line(moves, G::protocol_move).concat()).as_bytes());
            }
        }
        hasher.finalize()
    }

    /// Puts them in the order of play.
    pub fn arrange(&mut self, new_seed: u64) {
        match self {
            Self::Listed { list, is_random, skipped } => {
                if *is_random {
                    fastrand::Rng::with_seed(new_seed).shuffle(list);
                }
                let first = *skipped % list.len();
                list.rotate_left(first);
            }
            Self::Invented { seed, .. } => *seed = fastrand::Rng::with_seed(new_seed).u64(..),
        }
    }

    pub fn get(&self, number: u64) -> Opening<G> {
        match self {
            Self::Listed { list, .. } => list[(number % list.len() as u64) as usize].clone(),
            Self::Invented { invent, seed } => {
                invent(&mut fastrand::Rng::with_seed(seed.wrapping_add(number)))
            }
        }
    }
}

//! The openings that games start from.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use diarch_core::ballots::Deck;
pub use diarch_core::openings::Opening;
use diarch_core::openings::{Drawn, Order};

use super::generated::Generates;
use crate::book::BookFile;
use crate::record::{GameKind, ParseError, Recordable};

/// So many openings identify a book, however few of them a match needs.
const IDENTIFYING_OPENINGS: usize = 1000;

/// Which openings of a book are played.
#[derive(Clone, Debug, Default)]
pub struct BookChoice {
    /// With a deck, it is only a name.
    pub file: PathBuf,
    pub deck: Option<Deck>,
    pub is_random: bool,
    pub plies: Option<usize>,
    /// How many to pass over at the start.
    pub skipped: usize,
}

impl BookChoice {
    pub fn open(&self, presumed: Option<GameKind>) -> anyhow::Result<BookFile> {
        match self.deck {
            Some(deck) => Ok(BookFile::of_deck(deck, &self.file, self.plies)),
            None => BookFile::open(&self.file, self.plies, presumed),
        }
    }

    /// Reads the first openings. Broken ones are left out, and kept for [`Openings::take_complaints`].
    pub fn read<G: Recordable>(&self, book: BookFile, chess960: bool) -> anyhow::Result<Unordered<G>> {
        // Each reading of a Polyglot book makes all its walks, so one reading is to do.
        let wanted = if book.is_polyglot() { usize::MAX } else { IDENTIFYING_OPENINGS };
        let (first, complaints) = read_list(&book, wanted, chess960)?;
        Ok(Unordered::Book { book, choice: self.clone(), chess960, first, complaints })
    }

    /// Reads all that `needed` openings may come from, and shuffles as release 0.1.0 did, so that its matches and
    /// tuning runs go on with the same openings.
    pub fn read_whole<G: Recordable>(
        &self,
        book: &BookFile,
        needed: u64,
        chess960: bool,
    ) -> anyhow::Result<Unordered<G>> {
        let Self { is_random, skipped, .. } = *self;
        let needed = usize::try_from(needed).unwrap_or(usize::MAX).saturating_add(skipped);
        let wanted = if is_random { usize::MAX } else { needed.max(IDENTIFYING_OPENINGS) };
        let (list, complaints) = read_list(book, wanted, chess960)?;
        Ok(Unordered::Listed { list, is_random, skipped, complaints })
    }
}

fn read_list<G: Recordable>(
    book: &BookFile,
    wanted: usize,
    chess960: bool,
) -> anyhow::Result<(Vec<Opening<G>>, Vec<ParseError>)> {
    let mut complaints = Vec::new();
    let list = book.read()?.read::<G>(wanted, chess960, |error| complaints.push(error));
    let mut list = list.map_err(|error| with_causes(&error, &complaints))?;
    // An engine is set to one variant for the whole match.
    if chess960 || list.iter().any(|opening| opening.start.is_chess960()) {
        list.iter_mut().for_each(|opening| opening.start = opening.start.in_chess960());
    }
    Ok((list, complaints))
}

fn with_causes(error: impl Display, causes: &[ParseError]) -> anyhow::Error {
    let causes: String = causes.iter().map(|cause| format!("\n{cause}")).collect();
    anyhow::anyhow!("{error}{causes}")
}

/// The openings of a match, before its seed is known.
pub enum Unordered<G: Recordable> {
    Listed {
        list: Vec<Opening<G>>,
        is_random: bool,
        skipped: usize,
        complaints: Vec<ParseError>,
    },
    Book {
        book: BookFile,
        choice: BookChoice,
        chess960: bool,
        first: Vec<Opening<G>>,
        complaints: Vec<ParseError>,
    },
    Invented(fn(&mut fastrand::Rng) -> Opening<G>),
}

impl<G: Generates> Unordered<G> {
    /// A start position of the match's variant.
    pub fn sample(&self) -> G {
        match self {
            Self::Listed { list, .. } | Self::Book { first: list, .. } => list[0].start,
            Self::Invented(invent) => invent(&mut fastrand::Rng::with_seed(0)).start,
        }
    }

    /// Changes if the book does.
    pub fn checksum(&self) -> u32 {
        let mut hasher = crc32fast::Hasher::new();
        if let Self::Listed { list, .. } | Self::Book { first: list, .. } = self {
            for Opening { start, moves } in list.iter().take(IDENTIFYING_OPENINGS) {
                hasher.update((start.fen() + &start.write_line(moves, G::protocol_move).concat()).as_bytes());
            }
        }
        hasher.finalize()
    }

    /// Puts them in the order of play, as far as `needed` openings take.
    pub fn arrange(self, seed: u64, needed: u64) -> anyhow::Result<Openings<G>> {
        let (sample, mut random) = (self.sample(), fastrand::Rng::with_seed(seed));
        let (list, complaints, unread) = match self {
            Self::Invented(invent) => return Ok(Openings::Invented { invent, seed: random.u64(..) }),
            Self::Listed { mut list, is_random, skipped, complaints } => {
                if is_random {
                    random.shuffle(&mut list);
                }
                let first = skipped % list.len();
                list.rotate_left(first);
                (list, complaints, None)
            }
            Self::Book { book, choice, chess960, first, complaints } => {
                // The spare ones stand in for any that turn out to be broken.
                let wanted =
                    usize::try_from(needed).unwrap_or(usize::MAX).saturating_add(IDENTIFYING_OPENINGS);
                let order = Order { seed: choice.is_random.then_some(seed), skipped: choice.skipped, wanted };
                if book.is_polyglot() || first.len() < IDENTIFYING_OPENINGS {
                    let places = order.places(first.len());
                    (
                        places.into_iter().map(|place| first[place as usize].clone()).collect(),
                        complaints,
                        None,
                    )
                } else {
                    (Vec::new(), Vec::new(), Some(book.draw(order, chess960, Some(sample.is_chess960()))?))
                }
            }
        };
        let mut list = List { list, complaints, unread };
        list.read_up_to(0);
        if list.list.is_empty() {
            return Err(with_causes("none of the openings that were drawn can be played", &list.complaints));
        }
        Ok(Openings::Listed(Mutex::new(list)))
    }
}

/// The openings of a match, by number.
pub enum Openings<G: Recordable> {
    Listed(Mutex<List<G>>),
    /// Made up one at a time.
    Invented {
        invent: fn(&mut fastrand::Rng) -> Opening<G>,
        seed: u64,
    },
}

pub struct List<G: Recordable> {
    list: Vec<Opening<G>>,
    complaints: Vec<ParseError>,
    /// Those that are parsed only when a game needs them.
    unread: Option<Drawn<G>>,
}

impl<G: Recordable> List<G> {
    fn read_up_to(&mut self, number: u64) {
        while self.list.len() as u64 <= number
            && let Some(opening) = self.unread.as_mut().and_then(Iterator::next)
        {
            opening.map_or_else(|error| self.complaints.push(error), |opening| self.list.push(opening));
        }
    }
}

impl<G: Recordable> Openings<G> {
    /// How many there are, if opening `number` is one that has been used before.
    pub fn run_out_by(&self, number: u64) -> Option<u64> {
        let Self::Listed(list) = self else { return None };
        Some(read_up_to(list, number).list.len() as u64).filter(|&count| count <= number)
    }

    /// What was wrong with the openings that have been left out since the last call.
    pub fn take_complaints(&self) -> Vec<ParseError> {
        let Self::Listed(list) = self else { return Vec::new() };
        std::mem::take(&mut read_up_to(list, 0).complaints)
    }

    pub fn get(&self, number: u64) -> Opening<G> {
        match self {
            Self::Listed(list) => {
                let list = &read_up_to(list, number).list;
                list[(number % list.len() as u64) as usize].clone()
            }
            Self::Invented { invent, seed } => {
                invent(&mut fastrand::Rng::with_seed(seed.wrapping_add(number)))
            }
        }
    }
}

fn read_up_to<G: Recordable>(list: &Mutex<List<G>>, number: u64) -> MutexGuard<'_, List<G>> {
    let mut list = list.lock().unwrap_or_else(PoisonError::into_inner);
    list.read_up_to(number);
    list
}

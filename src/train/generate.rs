//! Data generation, a chunk at a time. A chunk follows from its seed and settings alone.

use std::iter::repeat_with;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use diarch_nnue::Network;
use diarch_search::Playthrough;
use fastrand::Rng;

use super::curriculum::Curriculum;
use super::dataset::{Chunk, EXTENSION, write_chunk};
use super::sample::Sample;
use crate::files;

/// One sample in this many is held out, by whole games.
const HELD_OUT_SHARE: usize = 200;

/// A way of playing games and labelling positions from them.
pub trait Labels<G: Curriculum>: Sync {
    /// Something that adds one game's samples to a list each time that it is called.
    fn player(&self, generator: &Generator<G>) -> Result<impl FnMut(&mut Rng, &mut Vec<Sample>)>;
}

pub struct Generator<G: Curriculum> {
    /// Plays the games. Without one, moves are random, which is how a first network is made.
    pub network: Option<Arc<Network>>,
    pub tables: Arc<G::Tablebases>,
    /// Positions from which most games start, if there are any.
    pub book: Vec<G>,
    /// No iteration of a move's search starts after this many nodes.
    pub nodes: u64,
    pub samples_per_chunk: usize,
}

impl<G: Curriculum> Generator<G> {
    pub fn opening(&self, random: &mut Rng) -> G {
        let from_book = random.choice(&self.book).filter(|_| random.u32(..4) != 0);
        let opened = match from_book {
            Some(position) => position.after_random_moves(random.usize(..=2), random),
            None => G::random_opening(random),
        };
        opened.at_times_thinned(random)
    }

    /// Makes the chunk of each seed that `folder` lacks, on all of rayon's threads. `done` hears of every
    /// chunk, with the time that it took if it is new.
    pub fn fill(
        &self,
        labels: &impl Labels<G>,
        folder: &Path,
        seeds: Range<u64>,
        done: impl Fn(&Path, Option<Duration>) + Sync,
    ) -> Result<()> {
        std::fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
        // Seeds are taken in order, so that an interrupted run leaves no gaps to speak of.
        let next_seed = AtomicU64::new(seeds.start);
        let work = |_: rayon::BroadcastContext| {
            for seed in repeat_with(|| next_seed.fetch_add(1, Relaxed)).take_while(|&seed| seed < seeds.end) {
                let (path, started) =
                    (folder.join(format!("{}-{seed:06}.{EXTENSION}", G::NAME)), Instant::now());
                let is_new = self.provide_chunk(labels, &path, seed)?;
                done(&path, is_new.then(|| started.elapsed()));
            }
            Ok(())
        };
        rayon::broadcast(work).into_iter().collect()
    }

    /// Whether the chunk had to be made. The held-out games come first and unshuffled, so playing
    /// only those tells whether a chunk that is there was made with the same options.
    fn provide_chunk(&self, labels: &impl Labels<G>, path: &Path, seed: u64) -> Result<bool> {
        let mut random = Rng::with_seed(seed);
        let mut play = labels.player(self)?;
        let mut samples = Vec::new();
        while samples.len() <= self.samples_per_chunk / HELD_OUT_SHARE {
            play(&mut random, &mut samples);
        }
        match path.exists().then(|| Chunk::open(path)) {
            Some(Ok(chunk)) => {
                let (held_out, rest) = chunk.samples();
                if held_out != samples || rest.len() != self.samples_per_chunk {
                    log::warn!("{} is kept, but other options or another release made it", path.display());
                }
                return Ok(false);
            }
            Some(Err(error)) => _ = files::set_aside(path, &format!("the chunk cannot be read ({error})"))?,
            None => {}
        }
        let held_out = samples.len();
        while samples.len() < held_out + self.samples_per_chunk {
            play(&mut random, &mut samples);
        }
        samples.truncate(held_out + self.samples_per_chunk);
        random.shuffle(&mut samples[held_out..]);
        write_chunk(path, G::GEOMETRY, held_out, &samples).map(|()| true)
    }
}

/// The calm positions of a game of random moves.
pub fn random_game<G: Curriculum>(start: G, random: &mut Rng) -> Vec<G> {
    const MAX_PLIES: usize = 80;
    let mut game = Playthrough::new(start);
    let mut positions = Vec::new();
    while positions.len() < MAX_PLIES && game.ending().is_none() {
        positions.push(*game.position());
        // Careless moves now and then show what lost material is worth.
        let careless = random.choice(game.position().legal_moves()).filter(|_| random.u32(..8) == 0);
        let Some(mv) = careless.or_else(|| game.position().sensible_move(random)) else { break };
        game.play(mv);
    }
    positions.retain(|position| !position.is_forced());
    positions
}

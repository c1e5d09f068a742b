//! Data generation, a chunk at a time. A chunk follows from its seed and settings alone.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use diarch_nnue::Network;
use diarch_search::Playthrough;
use fastrand::Rng;

use super::curriculum::Curriculum;
use super::dataset::{EXTENSION, write_chunk};
use super::sample::Sample;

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
    pub tables: Arc<G::Tables>,
    /// Positions from which most games start, if there are any.
    pub book: Vec<G>,
    /// No iteration of a move's search starts after this many nodes.
    pub nodes: u64,
    pub samples_per_chunk: usize,
}

impl<G: Curriculum> Generator<G> {
    pub fn chunk_path(folder: &Path, seed: u64) -> PathBuf {
        folder.join(format!("{}-{seed:06}.{EXTENSION}", G::NAME))
    }

    pub fn opening(&self, random: &mut Rng) -> G {
        let from_book = random.choice(&self.book).filter(|_| random.u32(..4) != 0);
        let opened = match from_book {
            Some(position) => position.after_random_moves(random.usize(..=2), random),
            None => G::random_opening(random),
        };
        opened.at_times_thinned(random)
    }

    pub fn write_chunk(&self, labels: &impl Labels<G>, folder: &Path, seed: u64) -> Result<()> {
        let mut random = Rng::with_seed(seed);
        let mut play = labels.player(self)?;
        let mut samples = Vec::new();
        while samples.len() <= self.samples_per_chunk / HELD_OUT_SHARE {
            play(&mut random, &mut samples);
        }
        let held_out = samples.len();
        while samples.len() < held_out + self.samples_per_chunk {
            play(&mut random, &mut samples);
        }
        samples.truncate(held_out + self.samples_per_chunk);
        random.shuffle(&mut samples[held_out..]);
        write_chunk(&Self::chunk_path(folder, seed), G::GEOMETRY, held_out, &samples)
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

//! The trainer's whole state in a file, to resume a fit or to start another from.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, cast_slice_mut, pod_read_unaligned};
use diarch_nnue::{Geometry, Shape};

use super::model::Model;
use super::optimiser::Optimiser;
use super::trainer::Trainer;
use crate::train::checksum;
use crate::whole_file::write_atomically;

const MAGIC: [u8; 8] = *b"diarchCP";
const VERSION: u32 = 2;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    game: [u8; 12],
    width: u32,
    heads: u32,
    buckets: [u8; 32],
    steps_taken: u64,
    samples_seen: u64,
    /// Version 1 has neither this nor the hints' weights.
    hints: u64,
}

const HEADER_OF_VERSION_1: usize = size_of::<Header>() - size_of::<u64>();

pub struct Checkpoint {
    pub model: Model,
    pub optimiser: Optimiser,
    pub steps_taken: usize,
    pub samples_seen: u64,
}

impl Checkpoint {
    pub fn save(path: &Path, trainer: &Trainer, samples_seen: u64) -> Result<()> {
        let Shape { geometry, width, buckets, heads, hints } = trainer.model.shape;
        let (width, heads, steps_taken) = (width as u32, heads as u32, trainer.steps_taken as u64);
        let (game, hints) = (geometry.tag(), hints as u64);
        let header = Header {
            magic: MAGIC,
            version: VERSION,
            game,
            width,
            heads,
            buckets,
            steps_taken,
            samples_seen,
            hints,
        };
        let mut parts = vec![bytes_of(&header)];
        for model in [&trainer.model, &trainer.optimiser.means, &trainer.optimiser.squares] {
            parts.extend(model.sections().map(cast_slice::<_, u8>));
        }
        let trailer = checksum(&parts).to_le_bytes();
        parts.push(&trailer);
        write_atomically(path, &parts)
    }

    pub fn load(path: &Path, geometry: Geometry) -> Result<Self> {
        let read = || Self::parse(&std::fs::read(path)?, geometry);
        read().with_context(|| path.display().to_string())
    }

    pub fn parse(bytes: &[u8], geometry: Geometry) -> Result<Self> {
        ensure!(
            bytes.len() > size_of::<Header>() + 4 && bytes.starts_with(&MAGIC),
            "it is not a diarch checkpoint"
        );
        let (content, trailer) = bytes.split_at(bytes.len() - 4);
        let mut header: Header = pod_read_unaligned(&content[..size_of::<Header>()]);
        let mut body = &content[size_of::<Header>()..];
        if header.version == 1 {
            (header.hints, body) = (0, &content[HEADER_OF_VERSION_1..]);
        }
        ensure!(
            (1..=VERSION).contains(&header.version),
            "it has format version {}, and this release reads up to {VERSION}",
            header.version
        );
        ensure!(checksum(&[content]).to_le_bytes() == trailer, "it is damaged or cut short");
        ensure!(header.game == geometry.tag(), "it is not for {}", geometry.game);
        let shape = Shape {
            geometry,
            width: header.width as usize,
            buckets: header.buckets,
            heads: header.heads as usize,
            hints: header.hints as usize,
        };
        let (mut model, mut optimiser) = (Model::zeroed(shape)?, Optimiser::new(shape)?);
        for part in [&mut model, &mut optimiser.means, &mut optimiser.squares] {
            for section in part.sections_mut() {
                std::io::Read::read_exact(&mut body, cast_slice_mut(section))?;
            }
        }
        Ok(Self {
            model,
            optimiser,
            steps_taken: header.steps_taken as usize,
            samples_seen: header.samples_seen,
        })
    }
}

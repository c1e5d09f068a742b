//! The trainer's whole state in a file, to resume a fit or to start another from.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable, bytes_of, bytes_of_mut, cast_slice, cast_slice_mut, pod_read_unaligned};
use diarch_nnue::{Geometry, Shape};

use super::model::Model;
use super::optimiser::Optimiser;
use super::trainer::Trainer;
use crate::files;
use crate::train::checksum;

const MAGIC: [u8; 8] = *b"diarchCP";
const VERSION: u32 = 3;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    game: [u8; 12],
    width: u32,
    stacks: u32,
    buckets: [u8; 32],
    steps_taken: u64,
    samples_seen: u64,
    /// From version 2.
    hints: u64,
    /// From version 3.
    threat_set: u64,
}

pub struct Checkpoint {
    pub model: Model,
    pub optimiser: Optimiser,
    pub steps_taken: usize,
    pub samples_seen: u64,
}

impl Checkpoint {
    pub fn save(path: &Path, trainer: &Trainer, samples_seen: u64) -> Result<()> {
        let Shape { geometry, width, buckets, stacks, hints, threats } = trainer.model.shape;
        let (width, stacks, steps_taken) = (width as u32, stacks as u32, trainer.steps_taken as u64);
        let (game, hints) = (geometry.tag(), hints as u64);
        let header = Header {
            magic: MAGIC,
            version: VERSION,
            game,
            width,
            stacks,
            buckets,
            steps_taken,
            samples_seen,
            hints,
            threat_set: threats.map_or(0, |set| set.id.into()),
        };
        let mut parts = vec![bytes_of(&header)];
        for model in [&trainer.model, &trainer.optimiser.means, &trainer.optimiser.squares] {
            parts.extend(model.sections().map(cast_slice::<_, u8>));
        }
        let trailer = checksum(&parts).to_le_bytes();
        parts.push(&trailer);
        files::replace(path, &parts)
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
        ensure!(
            (1..=VERSION).contains(&header.version),
            "it has format version {}, and this release reads up to {VERSION}",
            header.version
        );
        // Each version has added a field.
        let length = size_of::<Header>() - (VERSION - header.version) as usize * size_of::<u64>();
        bytes_of_mut(&mut header)[length..].fill(0);
        let mut body = &content[length..];
        ensure!(checksum(&[content]).to_le_bytes() == trailer, "it is damaged or cut short");
        ensure!(header.game == geometry.tag(), "it is not for {}", geometry.game);
        let shape = Shape {
            geometry,
            width: header.width as usize,
            buckets: header.buckets,
            stacks: header.stacks as usize,
            hints: header.hints as usize,
            threats: geometry.threat_set(header.threat_set.try_into()?)?,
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

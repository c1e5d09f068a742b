//! Files of samples: writing one, and drawing shuffled batches from many.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, pod_read_unaligned};
use diarch_nnue::Geometry;
use rayon::prelude::*;

use super::checksum;
use super::sample::Sample;
use crate::files;

pub const EXTENSION: &str = "samples";
const MAGIC: [u8; 8] = *b"diarchTD";
const VERSION: u32 = 1;
/// Files are shuffled when they are written, so this many neighbours can be drawn together.
pub const RUN: usize = 64;
/// Enough to measure a loss to three figures.
const MAX_HELD_OUT: usize = 200_000;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    game: [u8; 12],
    /// The first samples come from games of their own, and are never trained on.
    held_out: u32,
    checksum: u32,
}

pub fn write_chunk(path: &Path, geometry: Geometry, held_out: usize, samples: &[Sample]) -> Result<()> {
    let body = cast_slice(samples);
    let (game, held_out) = (geometry.tag(), held_out as u32);
    let header = Header { magic: MAGIC, version: VERSION, game, held_out, checksum: checksum(&[body]) };
    files::replace(path, &[bytes_of(&header), body])
}

pub struct Chunk {
    header: Header,
    bytes: Vec<u8>,
}

impl Chunk {
    pub fn open(path: &Path) -> Result<Self> {
        let bytes = std::fs::read(path)?;
        ensure!(
            bytes.len() >= size_of::<Header>() && bytes.starts_with(&MAGIC),
            "it is not diarch training data"
        );
        let (header, body) = bytes.split_at(size_of::<Header>());
        let header: Header = pod_read_unaligned(header);
        ensure!(
            header.version == VERSION,
            "it has format version {}, and this release reads up to {VERSION}",
            header.version
        );
        let whole = body.len().is_multiple_of(size_of::<Sample>())
            && header.held_out as usize <= body.len() / size_of::<Sample>();
        ensure!(whole && checksum(&[body]) == header.checksum, "it is damaged or cut short");
        Ok(Self { header, bytes })
    }

    /// The held-out samples, and the rest.
    pub fn samples(&self) -> (&[Sample], &[Sample]) {
        cast_slice(&self.bytes[size_of::<Header>()..]).split_at(self.header.held_out as usize)
    }
}

/// All of it is held in memory: batches are drawn from everywhere at once, which no disk keeps up with.
pub struct Dataset {
    pub files: Vec<PathBuf>,
    chunks: Vec<Chunk>,
    /// Every run, as its chunk and its place there, in the order of one pass.
    runs: Vec<(u32, u32)>,
    shuffled_for_pass: Option<usize>,
}

impl Dataset {
    /// Opens data files, and every one in the folders among `paths`.
    pub fn open(paths: &[PathBuf]) -> Result<Self> {
        let files = list_files(paths)?;
        let open = |file: &PathBuf| Chunk::open(file).with_context(|| file.display().to_string());
        let chunks = files.par_iter().map(open).collect::<Result<Vec<_>>>()?;
        let mut runs = Vec::new();
        for (number, (chunk, file)) in (0..).zip(chunks.iter().zip(&files)) {
            let same_game = chunk.header.game == chunks[0].header.game;
            ensure!(same_game, "{} is for another game than {}", file.display(), files[0].display());
            runs.extend((0..(chunk.samples().1.len() / RUN) as u32).map(|place| (number, place)));
        }
        ensure!(!runs.is_empty(), "there are too few samples to train on; `diarch train data` makes them");
        Ok(Self { files, chunks, runs, shuffled_for_pass: None })
    }

    pub fn is_for(&self, geometry: Geometry) -> bool {
        self.chunks[0].header.game == geometry.tag()
    }

    /// The samples in one pass.
    pub fn len(&self) -> usize {
        self.runs.len() * RUN
    }

    /// These lie in the order of their games, so a surplus is thinned evenly: the first few are all openings.
    pub fn held_out(&self) -> Vec<Sample> {
        let all = self.chunks.iter().flat_map(|chunk| chunk.samples().0);
        let stride = all.clone().count().div_ceil(MAX_HELD_OUT).max(1);
        all.step_by(stride).copied().collect()
    }

    /// Fills `batch` with `runs` runs. Which ones depends on `number` alone, so a fit can resume.
    pub fn draw(&mut self, number: usize, runs: usize, batch: &mut Vec<Sample>) {
        batch.clear();
        for drawn in number * runs..(number + 1) * runs {
            let pass = drawn / self.runs.len();
            if self.shuffled_for_pass.replace(pass) != Some(pass) {
                self.runs.sort_unstable();
                fastrand::Rng::with_seed(pass as u64).shuffle(&mut self.runs);
            }
            let (chunk, place) = self.runs[drawn % self.runs.len()];
            batch.extend_from_slice(&self.chunks[chunk as usize].samples().1[place as usize * RUN..][..RUN]);
        }
    }
}

fn list_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        for entry in path.read_dir().with_context(|| path.display().to_string())? {
            files.extend(
                Some(entry?.path()).filter(|file| file.extension().is_some_and(|found| found == EXTENSION)),
            );
        }
    }
    files.sort();
    Ok(files)
}

#[cfg(test)]
mod tests {
    use diarch_chess::Position;
    use diarch_nnue::Inputs;
    use diarch_search::Rules;

    use super::*;

    #[test]
    fn a_surplus_of_held_out_samples_is_thinned_evenly() {
        let [early, late, learnt] = [1, 2, 3].map(|score| Sample::new(&Position::start(), score));
        let samples = [vec![early; MAX_HELD_OUT], vec![late; MAX_HELD_OUT], vec![learnt; RUN]].concat();
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("chunk");
        write_chunk(&path, Position::GEOMETRY, 2 * MAX_HELD_OUT, &samples).unwrap();

        let held_out = Dataset::open(&[path]).unwrap().held_out();
        let count = |wanted| held_out.iter().filter(|&&sample| sample == wanted).count();
        assert_eq!([early, late, learnt].map(count), [MAX_HELD_OUT / 2, MAX_HELD_OUT / 2, 0]);
    }
}

//! Reading a teacher: the network of Stockfish 15.1 or the larger one of 18 (both CC0). It labels
//! training data and serves as a yardstick, and is never shipped.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bytemuck::{Pod, cast_slice_mut, must_cast};
use diarch_chess::Position;
use diarch_nnue::{
    GroupWeights, Inputs, Links, NARROW, Network, Pages, Shape, TEACHER_HEADS as HEADS,
    TEACHER_TILES as TILES, TILE, TeacherHead, TeacherLayers, Tile, squares,
};

const MAGIC: [u8; 4] = 0x7AF3_2F20_u32.to_le_bytes();
/// What the first layer starts with in each release's file.
const FIRST_LAYER_15: u32 = 0x7F23_44B8;
const FIRST_LAYER_18: u32 = 0x8F23_44B8;
const WIDTH: usize = TILES * TILE;
/// For each of 32 places of the king: ten kinds of piece and the kings, on each square.
const FEATURES: usize = 32 * 11 * 64;
const LINKS: usize = 79_856;
/// For each kind of piece, from pawn to king, the kinds to which its links count.
const LINKED_KINDS: [&[usize]; 6] =
    [&[0, 1, 3], &[0, 1, 2, 3, 4, 5], &[0, 1, 2, 3, 5], &[0, 1, 2, 3, 5], &[0, 1, 2, 3, 4, 5], &[0, 1, 2, 3]];

/// Whether a file starts as a teacher's does.
pub fn is_teacher(path: &Path) -> bool {
    let mut start = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == MAGIC
}

pub fn load_teacher(path: &Path) -> Result<Network> {
    let file = File::open(path).with_context(|| path.display().to_string())?;
    Source { file: BufReader::new(file), is_packed: false }.network().with_context(|| {
        format!("{} is not Stockfish 15.1's network, nor the larger one of 18", path.display())
    })
}

/// Our features for one of the teacher's, which counts the king's places from the far corner, mirrors
/// the board the other way, and has one plane for both kings.
fn our_features(feature: usize) -> impl Iterator<Item = usize> {
    let (place, plane, square) = (feature / 704, feature / 64 % 11, feature % 64);
    let bucket = 4 * (7 - place / 4) + place % 4;
    let planes = if plane == 10 { 10..12 } else { plane..plane + 1 };
    planes.map(move |plane| bucket * Position::GEOMETRY.features() + 64 * plane + (square ^ 7))
}

/// The file pairs a row's first half with its second, and we pair the halves of each tile.
fn tiled<T: Pod>(row: &[T; WIDTH]) -> [[T; TILE]; TILES] {
    let place =
        |tile: usize, lane: usize| lane / (TILE / 2) * (WIDTH / 2) + tile * (TILE / 2) + lane % (TILE / 2);
    std::array::from_fn(|tile| std::array::from_fn(|lane| row[place(tile, lane)]))
}

/// The file's links go by side and kind of piece, then by those of the other piece, and then by their squares.
fn numbered_links() -> Result<Links> {
    let (mut links, mut next_base) = (Links::zeroed(LINKS)?, 0);
    for (side, kind) in (0..12).map(|case| (case / 6, case % 6)) {
        let (piece, mut pairs) = (2 * kind + side, 0);
        for from in if kind == 0 { 8..56 } else { 0..64 } {
            for to in squares(Position::reach(piece as u8, from, 0)) {
                links.offsets[piece][usize::from(from)][usize::from(to)] = pairs;
                pairs += 1;
            }
        }
        for other_side in 0..2 {
            for &other_kind in LINKED_KINDS[kind] {
                // Two pieces that bear on each other alike count once, from the higher square.
                let is_mutual = kind == other_kind && (kind != 0 || side != other_side);
                links.bases[piece][2 * other_kind + other_side] =
                    [Some(next_base), (!is_mutual).then_some(next_base)];
                next_base += u32::from(pairs);
            }
        }
    }
    Ok(links)
}

struct Source<R> {
    file: BufReader<R>,
    /// Whether [`Self::numbers`] are in signed LEB128, as the first layer of 18 mostly is.
    is_packed: bool,
}

impl<R: Read + Seek> Source<R> {
    fn next<T: Pod>(&mut self) -> io::Result<T> {
        let mut value = [T::zeroed()];
        self.file.read_exact(cast_slice_mut(&mut value)).map(|()| value[0])
    }

    fn start_numbers(&mut self) -> Result<()> {
        if self.is_packed {
            ensure!(&self.next::<[u8; 17]>()? == b"COMPRESSED_LEB128", "its weights are packed differently");
            let _length: u32 = self.next()?;
        }
        Ok(())
    }

    fn numbers<T: Pod + TryFrom<i64>, const N: usize>(&mut self) -> Result<[T; N]> {
        if !self.is_packed {
            return Ok(self.next()?);
        }
        let mut numbers = [T::zeroed(); N];
        for number in &mut numbers {
            *number =
                self.unpack()?.and_then(|value| value.try_into().ok()).context("a weight is too large")?;
        }
        Ok(numbers)
    }

    /// Seven bits to a byte, the lowest first. None has more than five bytes.
    fn unpack(&mut self) -> io::Result<Option<i64>> {
        let mut value = 0;
        for shift in (0..35).step_by(7) {
            let byte: u8 = self.next()?;
            value |= i64::from(byte & 127) << shift;
            if byte < 128 {
                return Ok(Some(value - (i64::from(byte & 64) << (shift + 1))));
            }
        }
        Ok(None)
    }

    fn network(&mut self) -> Result<Network> {
        ensure!(self.next::<[u8; 4]>()? == MAGIC, "it starts differently");
        let [_hash, description]: [u32; 2] = self.next()?;
        self.file.seek_relative(description.into())?;
        let mut links = match self.next()? {
            FIRST_LAYER_15 => None,
            FIRST_LAYER_18 => Some(numbered_links()?),
            _ => bail!("its first layer has another shape"),
        };
        self.is_packed = links.is_some();
        let link_rows = links.as_mut().map_or(&mut [][..], |links| &mut links.rows);

        let buckets = std::array::from_fn(|place| place as u8);
        let shape = Shape { geometry: Position::GEOMETRY, width: WIDTH, buckets, heads: HEADS, hints: 0 };
        let mut network = Network::zeroed(shape)?;
        let rows: &mut [[Tile; TILES]] = cast_slice_mut(&mut network.rows);
        self.start_numbers()?;
        rows[shape.features()] = must_cast(tiled::<i16>(&self.numbers()?));
        for row in &mut *link_rows {
            row.weights = tiled(&self.next()?);
        }
        self.start_numbers()?;
        for feature in 0..FEATURES {
            let row = must_cast(tiled::<i16>(&self.numbers()?));
            our_features(feature).for_each(|ours| rows[ours] = row);
        }

        self.start_numbers()?;
        for row in link_rows {
            row.linear = self.numbers()?;
        }
        let mut linear = Pages::zeroed(HEADS * shape.features())?;
        for feature in 0..FEATURES {
            for (terms, term) in linear.chunks_mut(shape.features()).zip(self.numbers::<i32, HEADS>()?) {
                our_features(feature).for_each(|ours| terms[ours] = term);
            }
        }
        let mut heads = Pages::zeroed(HEADS)?;
        for (head, narrow_weights) in heads.iter_mut().zip(network.narrow_weights.chunks_mut(WIDTH / 4)) {
            self.head(head, narrow_weights)?;
        }
        ensure!(self.next::<u8>().is_err(), "it is too long");
        network.teacher = Some(TeacherLayers { heads, linear, links });
        Ok(network)
    }

    fn head(&mut self, head: &mut TeacherHead, narrow_weights: &mut [GroupWeights]) -> io::Result<()> {
        let _hash: u32 = self.next()?;
        head.narrow_biases = self.next()?;
        self.matrix(narrow_weights)?;
        head.wide_biases = self.next()?;
        head.wide_weights.iter_mut().try_for_each(|half| self.matrix(&mut half[..8]))?;
        head.output_bias = self.next()?;
        head.output_weights = self.next::<[[i8; NARROW]; 2]>()?.map(|half| half.map(i32::from));
        Ok(())
    }

    /// Reads a row of weights for each output, and files them by groups of four inputs.
    fn matrix(&mut self, groups: &mut [GroupWeights]) -> io::Result<()> {
        for output in 0..NARROW {
            for group in &mut *groups {
                group[output] = self.next()?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_belongs_to_one_link() {
        let (links, mut rows) = (numbered_links().unwrap(), Vec::new());
        for (piece, other) in (0..144).map(|case| (case / 12, case % 12)) {
            let Some(base) = links.bases[piece][other][0] else { continue };
            for from in (0..64).filter(|from| piece > 1 || (8..56).contains(from)) {
                let offsets = links.offsets[piece][usize::from(from)];
                let reached = squares(Position::reach(piece as u8, from, 0));
                rows.extend(reached.map(|to| base as usize + usize::from(offsets[usize::from(to)])));
            }
        }
        rows.sort_unstable();
        assert!(rows.into_iter().eq(0..LINKS));
    }

    #[test]
    fn packed_numbers_keep_their_signs_and_one_too_large_is_refused() {
        let packed =
            |bytes: &'static [u8]| Source { file: BufReader::new(io::Cursor::new(bytes)), is_packed: true };
        // The examples in the DWARF standard.
        let examples = &[2, 0x7E, 0xFF, 0, 0x81, 0x7F, 0x80, 1, 0x80, 0x7F, 0x81, 1, 0xFF, 0x7E];
        assert_eq!(packed(examples).numbers::<i16, 8>().unwrap(), [2, -2, 127, -127, 128, -128, 129, -129]);
        assert!(packed(&[0x80, 0x80, 2]).numbers::<i16, 1>().is_err());
        assert!(packed(&[0x80, 0x80, 0x80, 0x80, 0x80, 0]).numbers::<i32, 1>().is_err());
    }
}

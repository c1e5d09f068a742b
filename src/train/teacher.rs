//! Reading the teacher: Stockfish 15.1's network (CC0). It labels training data and serves as a
//! yardstick, and is never shipped.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, cast_slice_mut, must_cast};
use diarch_chess::Position;
use diarch_nnue::{
    GroupWeights, Inputs, NARROW, Network, Pages, Shape, TILE, TeacherHead, TeacherHeads, Tile,
};

const MAGIC: [u8; 4] = 0x7AF3_2F20_u32.to_le_bytes();
const WIDTH: usize = 1024;
const TILES: usize = WIDTH / TILE;
const HEADS: usize = 8;
/// For each of 32 places of the king: ten kinds of piece and the kings, on each square.
const FEATURES: usize = 32 * 11 * 64;

/// Whether a file starts as a teacher's does.
pub fn is_teacher(path: &Path) -> bool {
    let mut start = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == MAGIC
}

pub fn load_teacher(path: &Path) -> Result<Network> {
    let file = File::open(path).with_context(|| path.display().to_string())?;
    Source(BufReader::new(file))
        .network()
        .with_context(|| format!("{} is not Stockfish 15.1's network", path.display()))
}

/// Our features for one of the teacher's, which counts the king's places from the far corner, mirrors
/// the board the other way, and has one plane for both kings.
fn our_features(feature: usize) -> impl Iterator<Item = usize> {
    let (place, plane, square) = (feature / 704, feature / 64 % 11, feature % 64);
    let bucket = 4 * (7 - place / 4) + place % 4;
    let planes = if plane == 10 { 10..12 } else { plane..plane + 1 };
    planes.map(move |plane| bucket * Position::GEOMETRY.features() + 64 * plane + (square ^ 7))
}

struct Source(BufReader<File>);

impl Source {
    fn next<T: Pod>(&mut self) -> io::Result<T> {
        let mut value = [T::zeroed()];
        self.0.read_exact(cast_slice_mut(&mut value)).map(|()| value[0])
    }

    fn network(&mut self) -> Result<Network> {
        ensure!(self.next::<[u8; 4]>()? == MAGIC, "it starts differently");
        let [_hash, description]: [u32; 2] = self.next()?;
        self.0.seek_relative(i64::from(description) + 4)?;

        let buckets = std::array::from_fn(|place| place as u8);
        let shape = Shape { geometry: Position::GEOMETRY, width: WIDTH, buckets, heads: HEADS, hints: 0 };
        let mut network = Network::zeroed(shape)?;
        let rows: &mut [[Tile; TILES]] = cast_slice_mut(&mut network.rows);
        rows[shape.features()] = self.row()?;
        for feature in 0..FEATURES {
            let row = self.row()?;
            our_features(feature).for_each(|ours| rows[ours] = row);
        }
        let mut linear = Pages::zeroed(HEADS * shape.features())?;
        for feature in 0..FEATURES {
            for (terms, term) in linear.chunks_mut(shape.features()).zip(self.next::<[i32; HEADS]>()?) {
                our_features(feature).for_each(|ours| terms[ours] = term);
            }
        }
        let mut heads = Pages::zeroed(HEADS)?;
        for (head, narrow_weights) in heads.iter_mut().zip(network.narrow_weights.chunks_mut(WIDTH / 4)) {
            self.head(head, narrow_weights)?;
        }
        ensure!(self.next::<u8>().is_err(), "it is too long");
        network.teacher = Some(TeacherHeads { heads, linear });
        Ok(network)
    }

    /// The file pairs a row's first half with its second, and we pair the halves of each tile.
    fn row(&mut self) -> io::Result<[Tile; TILES]> {
        let [left, right]: [[[i16; TILE / 2]; TILES]; 2] = self.next()?;
        Ok(std::array::from_fn(|tile| must_cast([left[tile], right[tile]])))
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

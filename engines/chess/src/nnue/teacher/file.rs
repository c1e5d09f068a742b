//! Reading a teacher's file into our numbering of features.

use std::io::{self, BufRead, Read};

use bytemuck::{Pod, cast_slice_mut};
use diarch_nnue::{
    GroupWeights, Inputs, L1, Network, NetworkError, Pages, Shape, Simd, TILE, Threat, ThreatIndex,
};

use super::layers::{Dense, HIDDEN, Layers, Stack};
use super::{Release, STACKS, TILES, WIDTH, psqt_digits};
use crate::nnue::threat_sets::{FULL, FULL_THREAT_ROWS, STOCKFISH_18};
use crate::nnue::threats::PAIRED_PAWN;
use crate::position::Position;

const VERSIONS: [u32; 2] = [0x7AF3_2F20, 0x6A44_8AFA];
/// For each of 32 places of the king: ten kinds of piece and the kings, on each square.
const PIECE_FEATURES: usize = 32 * 11 * 64;

type Result<T> = std::result::Result<T, NetworkError>;
/// A row as we keep it: the tiles of weights, and then that of the PSQT digits.
type Row<T> = [[T; TILE]; TILES + 1];

const TOO_LARGE: NetworkError = NetworkError::Foreign("a weight is too large");

pub fn is_teacher(start: &[u8]) -> bool {
    VERSIONS.iter().any(|version| start.starts_with(&version.to_le_bytes()))
}

pub fn read(file: impl BufRead) -> Result<Network> {
    let mut source = Source { file, is_packed: false };
    let release = source.header()?;
    source.is_packed = release != Release::Fifteen;
    let threats = match release {
        Release::Fifteen => None,
        Release::Eighteen => Some(&STOCKFISH_18),
        Release::Nineteen => Some(&FULL),
    };
    let buckets = std::array::from_fn(|place| place as u8);
    let shape = Shape { buckets, stacks: STACKS, threats, ..Shape::plain(Position::GEOMETRY, WIDTH + TILE) };
    let mut network = Network::zeroed(shape)?;
    source.feature_transformer(release, &mut network)?;
    let stacks = (0..STACKS).map(|_| source.stack(release)).collect::<Result<_>>()?;
    if !source.file.fill_buf()?.is_empty() {
        return Err(NetworkError::Foreign("it goes on after its last layer"));
    }
    // A wrong `DIARCH_SIMD` is reported by whatever runs the network.
    let simd = Simd::chosen().unwrap_or_else(|_| Simd::available()[0]);
    network.foreign = Some(Box::new(Layers { release, stacks, simd }));
    Ok(network)
}

/// Our features for one of the teacher's, which counts the king's places from the far corner, mirrors
/// the board the other way, and has one plane for both kings.
fn our_features(feature: usize) -> impl Iterator<Item = usize> {
    let (place, plane, square) = (feature / 704, feature / 64 % 11, feature % 64);
    let bucket = 4 * (7 - place / 4) + place % 4;
    let planes = if plane == 10 { 10..12 } else { plane..plane + 1 };
    planes.map(move |plane| bucket * Position::GEOMETRY.features() + 64 * plane + (square ^ 7))
}

/// The file has a row for every two of 96 pawns. We have one where their files are near enough.
fn our_pair_rows(index: &ThreatIndex) -> Vec<Option<usize>> {
    let row = |high: u8, low: u8| {
        let (attacker, victim) = (PAIRED_PAWN + high / 48, low / 48);
        index.row(Threat { attacker, from: high % 48 + 8, victim, to: low % 48 + 8 })
    };
    (0..96).flat_map(|high| (0..high).map(move |low| row(high, low))).collect()
}

/// The file pairs a row's first half with its second, and we pair the halves of each tile.
fn copy_tiled<T: Pod>(weights: &[T; WIDTH], row: &mut Row<T>) {
    let (left, right) = weights.split_at(WIDTH / 2);
    for (tile, (left, right)) in row.iter_mut().zip(left.chunks(TILE / 2).zip(right.chunks(TILE / 2))) {
        tile[..TILE / 2].copy_from_slice(left);
        tile[TILE / 2..].copy_from_slice(right);
    }
}

struct Source<R> {
    file: R,
    /// Whether [`Self::numbers`] are in signed LEB128.
    is_packed: bool,
}

impl<R: BufRead> Source<R> {
    fn next<T: Pod>(&mut self) -> io::Result<T> {
        let mut value = [T::zeroed()];
        self.file.read_exact(cast_slice_mut(&mut value)).map(|()| value[0])
    }

    fn start_numbers(&mut self) -> Result<()> {
        if self.is_packed {
            if &self.next::<[u8; 17]>()? != b"COMPRESSED_LEB128" {
                return Err(NetworkError::Foreign("its weights are not packed as Stockfish packs them"));
            }
            let _length: u32 = self.next()?;
        }
        Ok(())
    }

    fn numbers<T: Pod + TryFrom<i64>, const N: usize>(&mut self, scale: i16) -> Result<[T; N]> {
        if !self.is_packed {
            return Ok(self.next()?);
        }
        let mut numbers = [T::zeroed(); N];
        for number in &mut numbers {
            *number = (self.unpack()? * i64::from(scale)).try_into().map_err(|_| TOO_LARGE)?;
        }
        Ok(numbers)
    }

    /// Seven bits to a byte, the lowest first. None has more than five bytes.
    fn unpack(&mut self) -> Result<i64> {
        let mut value = 0;
        for shift in (0..35).step_by(7) {
            let byte: u8 = self.next()?;
            value |= i64::from(byte & 127) << shift;
            if byte < 128 {
                return Ok(value - (i64::from(byte & 64) << (shift + 1)));
            }
        }
        Err(TOO_LARGE)
    }

    /// A hash of the feature transformer's shape tells the releases apart.
    fn header(&mut self) -> Result<Release> {
        let [_version, _hash, description]: [u32; 3] = self.next()?;
        io::copy(&mut self.file.by_ref().take(description.into()), &mut io::sink())?;
        match self.next::<u32>()? {
            0x7F23_44B8 => Ok(Release::Fifteen),
            0x8F23_44B8 => Ok(Release::Eighteen),
            0xCB68_5313 => Ok(Release::Nineteen),
            _ => Err(NetworkError::Foreign(
                "it is a network of Stockfish, but not that of 15.1 or 19, nor the larger one of 18",
            )),
        }
    }

    fn feature_transformer(&mut self, release: Release, network: &mut Network) -> Result<()> {
        let (biases, scale) = (network.shape.features(), release.scale());
        let threats: Vec<_> = (0..network.shape.threat_features()).map(Some).collect();
        let rows: &mut [Row<i16>] = cast_slice_mut(&mut network.rows);
        let threat_rows: &mut [Row<i8>] = cast_slice_mut(&mut network.threat_rows);

        self.start_numbers()?;
        copy_tiled(&self.numbers(scale)?, &mut rows[biases]);
        if release == Release::Nineteen {
            for places in [&threats[..FULL_THREAT_ROWS], &our_pair_rows(&(FULL.index)())] {
                self.threat_weights(places, threat_rows)?;
                self.start_numbers()?;
                self.threat_psqt(places, threat_rows)?;
            }
        } else {
            self.threat_weights(&threats, threat_rows)?;
        }

        self.start_numbers()?;
        for feature in 0..PIECE_FEATURES {
            let weights = self.numbers(scale)?;
            our_features(feature).for_each(|ours| copy_tiled(&weights, &mut rows[ours]));
        }
        self.start_numbers()?;
        if release == Release::Eighteen {
            self.threat_psqt(&threats, threat_rows)?;
        }
        for feature in 0..PIECE_FEATURES {
            let digits = psqt_digits(self.numbers(1)?).map(|digit| scale * i16::from(digit));
            our_features(feature).for_each(|ours| rows[ours][TILES] = digits);
        }
        Ok(())
    }

    /// Reads a row for each of `places`, and keeps it if there is such a place.
    fn threat_weights(&mut self, places: &[Option<usize>], rows: &mut [Row<i8>]) -> Result<()> {
        for place in places {
            let weights = self.next()?;
            place.inspect(|&place| copy_tiled(&weights, &mut rows[place]));
        }
        Ok(())
    }

    fn threat_psqt(&mut self, places: &[Option<usize>], rows: &mut [Row<i8>]) -> Result<()> {
        for place in places {
            let digits = psqt_digits(self.numbers(1)?);
            place.inspect(|&place| rows[place][TILES] = digits);
        }
        Ok(())
    }

    fn stack(&mut self, release: Release) -> Result<Stack> {
        let (first_units, output_inputs) =
            if release == Release::Nineteen { (HIDDEN, 4 * HIDDEN) } else { (HIDDEN / 2, HIDDEN) };
        let _hash: u32 = self.next()?;
        Ok(Stack {
            first: self.dense(WIDTH, first_units)?,
            second: self.dense(2 * first_units, HIDDEN)?,
            output_bias: self.next()?,
            output_weights: (0..output_inputs).map(|_| self.next()).collect::<io::Result<_>>()?,
        })
    }

    /// Reads a row of weights for each output, and files them by groups of four inputs.
    fn dense(&mut self, inputs: usize, outputs: usize) -> Result<Dense> {
        let biases = (0..outputs / L1).map(|_| self.next()).collect::<io::Result<_>>()?;
        let groups = inputs.next_multiple_of(64) / 4;
        let mut weights = Pages::<GroupWeights>::zeroed(outputs / L1 * groups)?;
        for output in 0..outputs {
            for group in &mut weights[output / L1 * groups..][..inputs / 4] {
                group[output % L1] = self.next()?;
            }
        }
        Ok(Dense { biases, weights })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_numbers_keep_their_signs_and_one_too_large_is_refused() {
        let packed = |file: &'static [u8]| Source { file, is_packed: true };
        // The examples in the DWARF standard.
        let examples = &[2, 0x7E, 0xFF, 0, 0x81, 0x7F, 0x80, 1, 0x80, 0x7F, 0x81, 1, 0xFF, 0x7E];
        assert_eq!(packed(examples).numbers::<i16, 8>(1).unwrap(), [2, -2, 127, -127, 128, -128, 129, -129]);
        assert!(packed(&[0x80, 0x80, 2]).numbers::<i16, 1>(1).is_err());
        assert!(packed(&[0x80, 0x80, 0x80, 0x80, 0x80, 0]).numbers::<i32, 1>(1).is_err());
    }

    #[test]
    fn every_pawn_pair_of_ours_is_in_the_file_once() {
        let mut rows: Vec<_> = our_pair_rows(&(FULL.index)()).into_iter().flatten().collect();
        rows.sort_unstable();
        assert!(rows.into_iter().eq(FULL_THREAT_ROWS..FULL.rows));
    }
}

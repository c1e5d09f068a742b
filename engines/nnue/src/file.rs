//! The network file: a header, the weights as they lie in memory, and a checksum.

use std::io::{self, Read};

use bytemuck::{Pod, Zeroable, bytes_of, bytes_of_mut, cast_slice, cast_slice_mut};

use crate::accumulator::TILE;
use crate::inputs::Geometry;
use crate::memory::OutOfMemory;
use crate::network::{MAX_WIDTH, Network, Shape};

const MAGIC: [u8; 8] = *b"diarchNN";
const VERSION: u32 = 2;

const _: () = assert!(cfg!(target_endian = "little"), "files are little-endian and are read as they are");

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    game: [u8; 12],
    width: u32,
    heads: u32,
    buckets: [u8; 32],
    /// Version 1 has neither this nor the hints' rows.
    hints: u32,
}

const HEADER_OF_VERSION_1: usize = size_of::<Header>() - size_of::<u32>();

#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error("it is not a diarch network")]
    NotANetwork,
    #[error("it has format version {0}, and this release reads up to {VERSION}")]
    Version(u32),
    #[error("it is a network for {found}, not {wanted}")]
    Game { found: String, wanted: &'static str },
    #[error("the width {0} is not a multiple of {TILE} up to {MAX_WIDTH}")]
    Width(usize),
    #[error("buckets and heads must number from 1 to {0}")]
    Buckets(usize),
    #[error("it has {0} hints, which its game has not")]
    Hints(usize),
    #[error("it is cut short")]
    Truncated,
    #[error("it is damaged: the checksum does not match")]
    Damaged,
    #[error(transparent)]
    Memory(#[from] OutOfMemory),
    #[error(transparent)]
    Io(io::Error),
}

impl From<io::Error> for NetworkError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::Truncated } else { Self::Io(error) }
    }
}

impl Geometry {
    /// The game's name as file headers hold it, padded with zeros.
    pub fn tag(&self) -> [u8; 12] {
        std::array::from_fn(|index| self.game.as_bytes().get(index).copied().unwrap_or(0))
    }
}

impl Network {
    pub fn read(mut source: impl Read, geometry: Geometry) -> Result<Self, NetworkError> {
        let mut header = Header::zeroed();
        let read = source
            .read_exact(&mut bytes_of_mut(&mut header)[..HEADER_OF_VERSION_1])
            .map_err(NetworkError::from);
        if header.magic != MAGIC && !matches!(read, Err(NetworkError::Io(_))) {
            return Err(NetworkError::NotANetwork);
        }
        read?;
        match header.version {
            1 => {}
            VERSION => source.read_exact(bytes_of_mut(&mut header.hints))?,
            other => return Err(NetworkError::Version(other)),
        }
        if header.game != geometry.tag() {
            let found =
                header.game.iter().filter(|byte| byte.is_ascii_graphic()).map(|&byte| char::from(byte));
            return Err(NetworkError::Game { found: found.collect(), wanted: geometry.game });
        }
        let [width, heads, hints] = [header.width, header.heads, header.hints].map(|count| count as usize);
        let mut network = Self::zeroed(Shape { geometry, width, buckets: header.buckets, heads, hints })?;
        source.read_exact(cast_slice_mut(&mut network.rows))?;
        source.read_exact(cast_slice_mut(&mut network.narrow_weights))?;
        source.read_exact(cast_slice_mut(&mut network.heads))?;
        source.read_exact(cast_slice_mut(&mut network.hint_rows))?;
        let mut trailer = Vec::new();
        source.take(5).read_to_end(&mut trailer)?;
        match trailer.len() {
            ..4 => Err(NetworkError::Truncated),
            _ if trailer != checksum(network.sections(&header)) => Err(NetworkError::Damaged),
            _ => Ok(network),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Shape { geometry, width, buckets, heads, hints } = self.shape;
        let [width, heads, hints] = [width, heads, hints].map(|count| count as u32);
        let header =
            Header { magic: MAGIC, version: VERSION, game: geometry.tag(), width, heads, buckets, hints };
        let sections = self.sections(&header);
        [&sections.concat(), &checksum(sections)[..]].concat()
    }

    fn sections<'a>(&'a self, header: &'a Header) -> [&'a [u8]; 5] {
        let length = if header.version == 1 { HEADER_OF_VERSION_1 } else { size_of::<Header>() };
        [
            &bytes_of(header)[..length],
            cast_slice(&self.rows),
            cast_slice(&self.narrow_weights),
            cast_slice(&self.heads),
            cast_slice(&self.hint_rows),
        ]
    }
}

fn checksum(sections: [&[u8]; 5]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    for section in sections {
        hasher.update(section);
    }
    hasher.finalize().to_le_bytes()
}

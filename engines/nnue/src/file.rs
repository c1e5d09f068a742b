//! The network file: a header, the weights as they lie in memory, and a checksum.

use std::io::{self, Read};

use bytemuck::{Pod, Zeroable, bytes_of, bytes_of_mut, cast_slice, cast_slice_mut};

use crate::accumulator::TILE;
use crate::inputs::Geometry;
use crate::memory::OutOfMemory;
use crate::network::{MAX_WIDTH, Network, Shape};
use crate::threats::ThreatSet;

const MAGIC: [u8; 8] = *b"diarchNN";
const VERSION: u32 = 3;

const _: () = assert!(cfg!(target_endian = "little"), "files are little-endian and are read as they are");

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    game: [u8; 12],
    width: u32,
    stacks: u32,
    buckets: [u8; 32],
    /// From version 2.
    hints: u32,
    /// From version 3.
    threat_set: u32,
}

impl Header {
    /// Each version has added a field.
    const fn length(version: u32) -> usize {
        size_of::<Self>() - (VERSION - version) as usize * size_of::<u32>()
    }
}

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
    #[error("it has threat inputs of set {0}, which this release does not know")]
    Threats(u32),
    #[error("{0}")]
    Foreign(&'static str),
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

    /// The set that a file's header means.
    pub fn threat_set(&self, id: u32) -> Result<Option<&'static ThreatSet>, NetworkError> {
        let found = self.threat_sets.iter().find(|set| set.id == id);
        if found.is_none() && id != 0 { Err(NetworkError::Threats(id)) } else { Ok(found) }
    }
}

impl Header {
    fn read(source: &mut impl Read) -> Result<Self, NetworkError> {
        let mut header = Self::zeroed();
        let read =
            source.read_exact(&mut bytes_of_mut(&mut header)[..Self::length(1)]).map_err(NetworkError::from);
        if header.magic != MAGIC && !matches!(read, Err(NetworkError::Io(_))) {
            return Err(NetworkError::NotANetwork);
        }
        read?;
        let version @ 1..=VERSION = header.version else { return Err(NetworkError::Version(header.version)) };
        source.read_exact(&mut bytes_of_mut(&mut header)[Self::length(1)..Self::length(version)])?;
        Ok(header)
    }

    fn shape(&self, geometry: Geometry) -> Result<Shape, NetworkError> {
        if self.game != geometry.tag() {
            let found = self.game.iter().filter(|byte| byte.is_ascii_graphic()).map(|&byte| char::from(byte));
            return Err(NetworkError::Game { found: found.collect(), wanted: geometry.game });
        }
        let [width, stacks, hints] = [self.width, self.stacks, self.hints].map(|count| count as usize);
        let threats = geometry.threat_set(self.threat_set)?;
        Ok(Shape { geometry, width, buckets: self.buckets, stacks, hints, threats })
    }
}

impl Network {
    pub fn read(mut source: impl Read, geometry: Geometry) -> Result<Self, NetworkError> {
        let header = Header::read(&mut source)?;
        let mut network = Self::zeroed(header.shape(geometry)?)?;
        source.read_exact(cast_slice_mut(&mut network.rows))?;
        source.read_exact(cast_slice_mut(&mut network.l1_weights))?;
        source.read_exact(cast_slice_mut(&mut network.stacks))?;
        source.read_exact(cast_slice_mut(&mut network.hint_rows))?;
        source.read_exact(cast_slice_mut(&mut network.threat_rows))?;
        let mut trailer = Vec::new();
        source.take(5).read_to_end(&mut trailer)?;
        match trailer.len() {
            ..4 => Err(NetworkError::Truncated),
            _ if trailer != checksum(network.sections(&header)) => Err(NetworkError::Damaged),
            _ => Ok(network),
        }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Shape { geometry, width, buckets, stacks, hints, threats } = self.shape;
        let [width, stacks, hints] = [width, stacks, hints].map(|count| count as u32);
        let (game, threat_set) = (geometry.tag(), threats.map_or(0, |set| set.id));
        let header =
            Header { magic: MAGIC, version: VERSION, game, width, stacks, buckets, hints, threat_set };
        let sections = self.sections(&header);
        [&sections.concat(), &checksum(sections)[..]].concat()
    }

    fn sections<'a>(&'a self, header: &'a Header) -> [&'a [u8]; 6] {
        [
            &bytes_of(header)[..Header::length(header.version)],
            cast_slice(&self.rows),
            cast_slice(&self.l1_weights),
            cast_slice(&self.stacks),
            cast_slice(&self.hint_rows),
            cast_slice(&self.threat_rows),
        ]
    }
}

fn checksum(sections: [&[u8]; 6]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    for section in sections {
        hasher.update(section);
    }
    hasher.finalize().to_le_bytes()
}

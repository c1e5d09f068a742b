//! The container that both kinds of table of a whole slice share. `docs/endgame.md` gives its layout.

use std::fs::File;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fmt, io};

use memmap2::Mmap;

use super::offsets::{self, WORD};
use super::part::Part;
use super::slice::Slice;
use super::{distances, runs};

pub const MAGIC: &[u8; 8] = b"DIARCHDB";
/// The files of a split slice have the next version.
const VERSION: u8 = 1;
const HEADER_LENGTH: usize = 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Values = b'W' as isize,
    Distances = b'D' as isize,
}

impl FileKind {
    pub const BOTH: [Self; 2] = [Self::Values, Self::Distances];

    pub const fn extension(self) -> &'static str {
        match self {
            Self::Values => "wld",
            Self::Distances => "dtc",
        }
    }

    pub fn file_name(self, part: Part) -> String {
        format!("{part}.{}", self.extension())
    }

    pub fn block_count(self, slice: Slice) -> usize {
        let positions_per_block = match self {
            Self::Values => runs::POSITIONS_PER_BLOCK,
            Self::Distances => distances::POSITIONS_PER_BLOCK,
        };
        Part::whole(slice).index_length().div_ceil(positions_per_block as u64) as usize
    }
}

/// Why a file is not used.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("{0}")]
    Unreadable(#[from] io::Error),
    #[error("not a diarch database")]
    NotOurs,
    #[error("a database of another program, such as KingsRow or Cake, which diarch cannot read")]
    Foreign,
    #[error("format version {0} needs a newer diarch")]
    NewerVersion(u8),
    #[error("truncated")]
    Truncated,
    #[error("corrupt")]
    Corrupt,
    #[error("its contents are those of {0}")]
    Misnamed(String),
}

/// A file that looks like a database but is not used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    pub path: PathBuf,
    pub cause: String,
}

impl Skipped {
    pub(super) fn new(path: PathBuf, fault: &Fault) -> Self {
        Self { path, cause: fault.to_string() }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.path.display(), self.cause)
    }
}

enum Bytes {
    Embedded(&'static [u8]),
    Mapped(Mmap),
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Embedded(bytes) => bytes,
            Self::Mapped(map) => map,
        }
    }
}

struct Header {
    kind: FileKind,
    slice: Slice,
    file_length: u64,
}

impl Header {
    fn parse(bytes: &[u8]) -> Result<Self, Fault> {
        if !bytes.iter().zip(MAGIC).all(|(byte, expected)| byte == expected) {
            return Err(Fault::NotOurs);
        }
        let header: &[u8; HEADER_LENGTH] = bytes.first_chunk().ok_or(Fault::Truncated)?;
        let [_, _, _, _, _, _, _, _, version, kind, a, b, c, d, file_length @ ..] = *header;
        if version > VERSION {
            return Err(Fault::NewerVersion(version));
        }
        Ok(Self {
            kind: FileKind::BOTH.into_iter().find(|&known| known as u8 == kind).ok_or(Fault::Corrupt)?,
            slice: Slice::from_counts([a, b, c, d]).ok_or(Fault::Corrupt)?,
            file_length: u64::from_le_bytes(file_length),
        })
    }
}

/// One slice's values or distances, of the right length but not yet known to be intact.
pub struct Table {
    pub kind: FileKind,
    pub slice: Slice,
    bytes: Bytes,
    is_intact: OnceLock<bool>,
}

impl Table {
    pub fn open(path: &Path) -> Result<Self, Fault> {
        let table = Self::new(Bytes::Mapped(map(path)?))?;
        let name = table.kind.file_name(Part::whole(table.slice));
        if path.file_name().is_some_and(|actual| actual.eq_ignore_ascii_case(&name)) {
            Ok(table)
        } else {
            Err(Fault::Misnamed(name))
        }
    }

    /// The tables in files that were joined end to end.
    pub fn split(mut bytes: &'static [u8]) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let file = bytes.split_off(..Header::parse(bytes).ok()?.file_length as usize)?;
            Self::new(Bytes::Embedded(file)).ok()
        })
    }

    fn new(bytes: Bytes) -> Result<Self, Fault> {
        let Header { kind, slice, file_length } = Header::parse(&bytes)?;
        if (bytes.len() as u64) < file_length {
            Err(Fault::Truncated)
        } else if bytes.len() as u64 > file_length {
            Err(Fault::Corrupt)
        } else {
            Ok(Self { kind, slice, bytes, is_intact: OnceLock::new() })
        }
    }

    /// Reads the whole file to test its checksum, the first time that it is asked. `on_fault` runs at most
    /// that once.
    pub fn is_intact(&self, on_fault: impl FnOnce()) -> bool {
        *self.is_intact.get_or_init(|| {
            let matches = |(body, sum): (_, &[u8; WORD])| crc32fast::hash(body) == u32::from_le_bytes(*sum);
            let is_intact = self.bytes.split_last_chunk().is_some_and(matches);
            if !is_intact {
                on_fault();
            }
            is_intact
        })
    }

    pub fn verified(self) -> Result<Self, Fault> {
        if self.is_intact(|| ()) { Ok(self) } else { Err(Fault::Corrupt) }
    }

    pub fn file_length(&self) -> usize {
        self.bytes.len()
    }

    #[inline(always)]
    pub fn block(&self, number: usize) -> Option<&[u8]> {
        offsets::chunk(&self.bytes, HEADER_LENGTH, number)
    }
}

#[allow(unsafe_code)]
pub fn map(path: &Path) -> io::Result<Mmap> {
    // Opening a named pipe would wait for ever.
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("not a file"));
    }
    // SAFETY: the map is sound while nobody changes the file. A build never does: it writes a new file
    // and renames it.
    unsafe { Mmap::map(&File::open(path)?) }
}

/// The contents of a file with these blocks.
pub fn assemble(kind: FileKind, slice: Slice, blocks: &[Vec<u8>]) -> Vec<u8> {
    assert_eq!(blocks.len(), kind.block_count(slice));
    let mut bytes = [&MAGIC[..], &[VERSION, kind as u8], &slice.counts()].concat();
    offsets::append(&mut bytes, blocks, WORD);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

//! The values of split slices: a file for each part, whose pages are checked as they are first read.
//!
//! A set has gigabytes in thousands of files, so none is opened before it is needed. `docs/endgame.md` gives
//! the layout.

use std::path::PathBuf;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Once, OnceLock};

use diarch_search::Verdict;
use memmap2::Mmap;
use rayon::prelude::*;

use super::file::{Fault, FileKind, MAGIC, Skipped, map};
use super::index::locate;
use super::offsets::{self, WORD};
use super::packed::{Packed, Word};
use super::part::Part;
use super::runs;
use super::slice::Slice;
use crate::position::Position;

const VERSION: u8 = 2;
/// The start of the header, which says what the file holds. The file's length follows it.
const LABEL_LENGTH: usize = 16;
const HEADER_LENGTH: usize = LABEL_LENGTH + size_of::<u64>();

/// Large slices have shorter runs, so a probe is given less to scan than in a whole slice's file.
const POSITIONS_PER_BLOCK: usize = 512;
const BLOCKS_PER_PAGE: usize = 64;
const POSITIONS_PER_PAGE: usize = POSITIONS_PER_BLOCK * BLOCKS_PER_PAGE;

const UNCHECKED: u8 = 0;
const INTACT: u8 = 1;
const DAMAGED: u8 = 2;

fn label(part: Part) -> Vec<u8> {
    let ranks = part.ranks.unwrap_or_default().map(|rank| rank as u8);
    [&MAGIC[..], &[VERSION, FileKind::Values as u8], &part.slice.counts(), &ranks].concat()
}

/// It covers the page's number too, so that a damaged offset cannot lead to another page.
fn checksum(number: usize, body: &[u8]) -> [u8; WORD] {
    let mut hasher = crc32fast::Hasher::new_with_initial(number as u32);
    hasher.update(body);
    hasher.finalize().to_le_bytes()
}

/// The contents of a part's file.
pub fn assemble(part: Part, values: &Packed) -> Vec<u8> {
    let numbers = (0..values.len().div_ceil(POSITIONS_PER_PAGE)).into_par_iter();
    let pages: Vec<_> = numbers.map(|number| encode_page(values, number)).collect();
    let mut bytes = label(part);
    offsets::append(&mut bytes, &pages, 0);
    bytes
}

fn encode_page(values: &Packed, number: usize) -> Vec<u8> {
    let mut body = vec![0; 2 * BLOCKS_PER_PAGE];
    let starts = (number * POSITIONS_PER_PAGE..values.len()).step_by(POSITIONS_PER_BLOCK);
    for (block, start) in starts.take(BLOCKS_PER_PAGE).enumerate() {
        let offset = body.len() as u16;
        body[2 * block..][..2].copy_from_slice(&offset.to_le_bytes());
        runs::encode(values, start..values.len().min(start + POSITIONS_PER_BLOCK), &mut body);
    }
    [&checksum(number, &body)[..], &body].concat()
}

/// A page from the start of one of its blocks on.
#[inline(always)]
fn block_of(page: &[u8], number: usize) -> Option<&[u8]> {
    page.get(u16::from_le_bytes(*page.get(2 * number..)?.first_chunk()?).into()..)
}

struct Pages {
    bytes: Mmap,
    states: Box<[AtomicU8]>,
}

impl Pages {
    /// A page's checksum, and the rest of it.
    #[inline(always)]
    fn page(&self, number: usize) -> Option<(&[u8; WORD], &[u8])> {
        offsets::chunk(&self.bytes, HEADER_LENGTH, number)?.split_first_chunk()
    }

    #[inline(always)]
    fn is_intact(&self, number: usize) -> bool {
        self.states[number].load(Relaxed) == INTACT || self.check(number)
    }

    #[cold]
    fn check(&self, number: usize) -> bool {
        let is_intact = self.states[number].load(Relaxed) != DAMAGED
            && self.page(number).is_some_and(|(sum, body)| *sum == checksum(number, body));
        self.states[number].store(if is_intact { INTACT } else { DAMAGED }, Relaxed);
        is_intact
    }
}

pub struct PartFile {
    part: Part,
    path: PathBuf,
    /// `None` inside if the file cannot be used.
    pages: OnceLock<Option<Pages>>,
    warning: Once,
}

impl PartFile {
    pub fn new(part: Part, path: PathBuf) -> Self {
        Self { part, path, pages: OnceLock::new(), warning: Once::new() }
    }

    fn open(&self) -> Result<Pages, Fault> {
        let bytes = map(&self.path)?;
        let (found, rest) = bytes.split_first_chunk::<LABEL_LENGTH>().ok_or(Fault::Truncated)?;
        let file_length = u64::from_le_bytes(*rest.first_chunk().ok_or(Fault::Truncated)?);
        if !found.starts_with(MAGIC) {
            return Err(Fault::NotOurs);
        } else if found[MAGIC.len()] > VERSION {
            return Err(Fault::NewerVersion(found[MAGIC.len()]));
        } else if found[..] != label(self.part) {
            return Err(Fault::Misnamed("another part".into()));
        } else if bytes.len() as u64 != file_length {
            return Err(if (bytes.len() as u64) < file_length { Fault::Truncated } else { Fault::Corrupt });
        }
        let page_count = self.part.index_length().div_ceil(POSITIONS_PER_PAGE as u64);
        Ok(Pages { bytes, states: (0..page_count).map(|_| AtomicU8::new(UNCHECKED)).collect() })
    }

    /// Reads the whole file.
    pub fn verify(&self) -> Result<(), Fault> {
        let pages = self.open()?;
        (0..pages.states.len()).all(|number| pages.is_intact(number)).then_some(()).ok_or(Fault::Corrupt)
    }

    #[inline(always)]
    fn pages(&self) -> Option<&Pages> {
        self.pages.get_or_init(|| self.open().inspect_err(|fault| self.warn("", fault)).ok()).as_ref()
    }

    #[cold]
    fn warn(&self, extent: &str, fault: &Fault) {
        self.warning.call_once(|| log::warn!("skipped {extent}{}", Skipped::new(self.path.clone(), fault)));
    }

    #[inline(always)]
    fn intact_page(&self, number: usize) -> Option<&[u8]> {
        let pages = self.pages()?;
        if !pages.is_intact(number) {
            self.warn("some of ", &Fault::Corrupt);
            return None;
        }
        Some(pages.page(number)?.1)
    }

    #[inline(always)]
    fn value(&self, position: &Position) -> Option<Verdict> {
        let (number, place) = locate(self.part.index(position), POSITIONS_PER_PAGE);
        let block = block_of(self.intact_page(number)?, place / POSITIONS_PER_BLOCK)?;
        runs::decode(block, place % POSITIONS_PER_BLOCK)
    }

    /// `None` if any of the file is damaged.
    pub fn all_values(&self) -> Option<Packed> {
        let mut values = Packed::losses(self.part.index_length() as usize);
        let pages = values.words_mut().par_chunks_mut(POSITIONS_PER_PAGE / Word::LENGTH);
        pages.enumerate().try_for_each(|(number, words)| {
            let page = self.intact_page(number)?;
            for (block, words) in words.chunks_mut(POSITIONS_PER_BLOCK / Word::LENGTH).enumerate() {
                runs::decode_all(block_of(page, block)?, words);
            }
            Some(())
        })?;
        Some(values)
    }
}

/// By [`Slice::id`], and then by the two ranks. A slice that has no file has no room for any.
#[derive(Clone)]
pub struct PartFiles(Vec<Vec<Option<Arc<PartFile>>>>);

impl Default for PartFiles {
    fn default() -> Self {
        Self(vec![Vec::new(); Slice::IDS])
    }
}

#[inline(always)]
fn place_of([black, white]: [u32; 2]) -> usize {
    (8 * black + white) as usize
}

impl PartFiles {
    /// An earlier file of the same part stays.
    pub fn insert(&mut self, file: PartFile) {
        let files = &mut self.0[file.part.slice.id()];
        files.resize(place_of([8, 0]), None);
        files[place_of(file.part.ranks.unwrap_or_default())].get_or_insert(Arc::new(file));
    }

    pub fn has(&self, part: Part) -> bool {
        part.ranks.and_then(|ranks| self.get(part.slice, ranks)).is_some()
    }

    #[inline(always)]
    fn get(&self, slice: Slice, ranks: [u32; 2]) -> Option<&PartFile> {
        self.0[slice.id()].get(place_of(ranks))?.as_deref()
    }

    /// The value of a position of `slice` in which no capture is due.
    #[inline(always)]
    pub fn value(&self, slice: Slice, position: &Position) -> Option<Verdict> {
        self.get(slice, Part::ranks_of(position))?.value(position)
    }

    fn with_fewest_pieces_first(&self) -> Vec<&PartFile> {
        let mut files: Vec<_> = self.0.iter().flatten().flatten().map(Arc::as_ref).collect();
        files.sort_by_key(|file| file.part.slice.pieces());
        files
    }

    /// Those whose headers or lengths are wrong.
    pub fn unusable(&self) -> Vec<Skipped> {
        let fault = |file: &PartFile| Some(Skipped::new(file.path.clone(), &file.open().err()?));
        self.with_fewest_pieces_first().into_iter().filter_map(fault).collect()
    }

    /// Reads and checks about so many bytes of the files of up to `pieces` pieces.
    pub fn read_ahead(&self, pieces: u32, mut bytes: usize) {
        for file in self.with_fewest_pieces_first() {
            if bytes == 0 || file.part.slice.pieces() > pieces {
                return;
            }
            for number in 0..file.pages().map_or(0, |pages| pages.states.len()) {
                bytes = bytes.saturating_sub(file.intact_page(number).map_or(0, <[u8]>::len));
            }
        }
    }
}

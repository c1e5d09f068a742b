//! A book's file. `docs/book.md` gives its layout.

use diarch_search::{Rules, Side};
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

use super::{Book, Entry};
use crate::board::{BLACK, WHITE};
use crate::moves::Move;
use crate::position::Position;

const MAGIC: &[u8; 8] = b"diarchBK";
const VERSION: u32 = 1;
const DEFLATE_LEVEL: u8 = 6;
/// Some ten million positions.
const MOST_BYTES: usize = 1 << 30;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BookError {
    #[error("it is not one of diarch's checkers books")]
    NotOurs,
    #[error("format version {0} needs a newer diarch")]
    NewerVersion(u32),
    #[error("it is damaged or cut short")]
    Damaged,
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

/// The two ends, and the pieces that are taken.
fn move_bytes(mv: Move) -> [u8; 6] {
    let [a, b, c, d] = mv.captured().to_le_bytes();
    [mv.from().number() as u8, mv.to().number() as u8, a, b, c, d]
}

impl Entry {
    fn to_bytes(&self) -> Vec<u8> {
        let boards = [self.position.pieces(BLACK), self.position.pieces(WHITE), self.position.kings()];
        let mut bytes = boards.map(u32::to_le_bytes).concat();
        bytes.extend([self.position.side_to_move().index() as u8, self.depth]);
        bytes.extend(self.nodes.to_le_bytes());
        for &(mv, score) in &self.scores {
            bytes.extend(move_bytes(mv));
            bytes.extend(score.to_le_bytes());
        }
        bytes
    }

    fn take(bytes: &mut &[u8]) -> Option<Self> {
        let [black, white, kings] = [take(bytes)?, take(bytes)?, take(bytes)?].map(u32::from_le_bytes);
        let [side, depth] = take(bytes)?;
        let position =
            Position::from_boards(black, white, kings, *Side::BOTH.get(usize::from(side))?).ok()?;
        let nodes = u64::from_le_bytes(take(bytes)?);
        let legal = position.legal_moves();
        let take_score = |_| {
            let written = take(bytes)?;
            Some((*legal.iter().find(|&&mv| move_bytes(mv) == written)?, i16::from_le_bytes(take(bytes)?)))
        };
        Some(Self {
            position,
            nodes,
            depth,
            scores: (0..legal.len()).map(take_score).collect::<Option<_>>()?,
        })
    }
}

impl Book {
    pub fn read(mut bytes: &[u8]) -> Result<Self, BookError> {
        take(&mut bytes).filter(|magic| magic == MAGIC).ok_or(BookError::NotOurs)?;
        match take(&mut bytes).map(u32::from_le_bytes) {
            Some(VERSION) => Self::read_entries(bytes).ok_or(BookError::Damaged),
            Some(version) if version > VERSION => Err(BookError::NewerVersion(version)),
            _ => Err(BookError::Damaged),
        }
    }

    fn read_entries(mut bytes: &[u8]) -> Option<Self> {
        take(&mut bytes).filter(|&sum| u32::from_le_bytes(sum) == crc32fast::hash(bytes))?;
        let unpacked = decompress_to_vec_with_limit(bytes, MOST_BYTES).ok()?;
        let (mut rest, mut entries, mut book) = (&unpacked[..], Vec::new(), Self::default());
        while !rest.is_empty() {
            entries.push(Entry::take(&mut rest)?);
        }
        book.extend(entries);
        Some(book)
    }

    /// The same book always gives the same bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut entries: Vec<_> = self.entries().map(Entry::to_bytes).collect();
        entries.sort();
        let packed = compress_to_vec(&entries.concat(), DEFLATE_LEVEL);
        [&MAGIC[..], &VERSION.to_le_bytes(), &crc32fast::hash(&packed).to_le_bytes(), &packed].concat()
    }
}

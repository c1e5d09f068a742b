//! The blocks of a distance file: a byte for each position's solution, deflated.

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;

/// Only the root of a search reads distances, so a block can be as long as deflate's window.
pub const POSITIONS_PER_BLOCK: usize = 32 * 1024;

/// In place of a solution's code, for a position that nobody asks for. It is stored as its neighbour is.
pub const UNSTORED: u8 = u8::MAX;

const DEFLATE_LEVEL: u8 = 3;

pub fn encode(codes: &[u8]) -> Vec<u8> {
    let mut previous = 0;
    let codes = codes.iter().map(|&code| {
        previous = if code == UNSTORED { previous } else { code };
        previous
    });
    compress_to_vec(&codes.collect::<Vec<_>>(), DEFLATE_LEVEL)
}

/// The codes of a block's solutions.
pub fn decode(block: &[u8]) -> Option<Vec<u8>> {
    decompress_to_vec_with_limit(block, POSITIONS_PER_BLOCK).ok()
}

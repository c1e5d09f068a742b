//! Making training data and fitting networks to it, for either game, and growing the checkers book.

pub mod book;
mod curriculum;
mod dataset;
mod distil;
pub mod fit;
mod generate;
mod sample;
mod self_play;
mod walks;

pub use curriculum::Curriculum;
pub use dataset::Dataset;
pub use distil::Teacher;
pub use generate::{Generator, Labels};
pub use self_play::SelfPlay;

fn checksum(parts: &[&[u8]]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for part in parts {
        hasher.update(part);
    }
    hasher.finalize()
}

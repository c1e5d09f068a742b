//! Every parser as a function of bytes, for the fuzzer in `fuzz/` and for a seeded test.
//!
//! Beyond not panicking, each checks that what it accepted is usable, and reads back as it is written.

mod files;
#[cfg(test)]
mod tests;
mod texts;

pub struct Target {
    pub name: &'static str,
    pub run: fn(&[u8]),
    /// Sound inputs to start from.
    pub seeds: fn() -> Vec<Vec<u8>>,
}

pub const TARGETS: [Target; 9] = [
    Target { name: "fen", run: texts::fen, seeds: || bytes_of(texts::FENS) },
    Target { name: "epd", run: texts::puzzles, seeds: || bytes_of(texts::PUZZLES) },
    Target { name: "pgn", run: texts::pgn, seeds: || bytes_of(texts::PGN) },
    Target { name: "pdn", run: texts::pdn, seeds: || bytes_of(texts::PDN) },
    Target { name: "uci", run: texts::uci, seeds: || bytes_of(texts::UCI) },
    Target { name: "checkers", run: texts::checkers, seeds: || bytes_of(texts::CHECKERS) },
    Target { name: "network", run: files::network, seeds: files::networks },
    Target { name: "database", run: files::database, seeds: files::databases },
    Target { name: "book", run: files::book, seeds: files::books },
];

fn bytes_of(texts: &[&str]) -> Vec<Vec<u8>> {
    texts.iter().map(|text| text.as_bytes().to_vec()).collect()
}

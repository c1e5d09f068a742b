//! The parsers of binary files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use diarch_checkers::endgame::Databases;
use diarch_chess::PolyglotBook;
use diarch_nnue::{BucketRule, Cpu, CpuTask, Geometry, Inputs, Network, NetworkEvaluator, Shape, Simd};
use diarch_search::{Notation, Playthrough, Rules, Side};
use tempfile::TempDir;

use crate::record::{Checkers, Chess};
use crate::train::Dataset;
use crate::train::fit::Checkpoint;

/// The game of the sample checkpoint.
const TINY: Geometry = Geometry {
    game: "tiny",
    squares: 2,
    kinds: 1,
    pieces: 2,
    turn: 1,
    bucket_rule: BucketRule::BackRow,
    hints: 0,
    threat_sets: &[],
};

fn saved(name: &str, bytes: &[u8]) -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().expect("there is room for a folder");
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).expect("there is room for a file");
    (folder, path)
}

/// Without the right checksum at its end, no change to a file would get past the first test.
fn sealed(bytes: &[u8]) -> Vec<u8> {
    let body = &bytes[..bytes.len().saturating_sub(4)];
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}

pub fn networks() -> Vec<Vec<u8>> {
    let shape = Shape::plain(Checkers::GEOMETRY, 128);
    vec![
        Network::zeroed(shape).expect("the shape is valid").to_bytes(),
        include_bytes!("../../tests/samples/version-1.checkpoint").to_vec(),
        include_bytes!("../../tests/samples/version-1.samples").to_vec(),
        b"\x20\x2f\xf3\x7ahash\x04\0\0\0texthash".to_vec(),
    ]
}

struct Evaluation(Network);

impl CpuTask for Evaluation {
    type Output = ();

    fn run<C: Cpu>(self, cpu: C) {
        let mut evaluator = NetworkEvaluator::new(Arc::new(self.0), 1).expect("there is room for one ply");
        evaluator.evaluate(cpu, &[Checkers::start()]);
    }
}

/// Networks, and the files of training.
pub fn network(bytes: &[u8]) {
    if let Ok(network) = Network::read(&sealed(bytes)[..], Checkers::GEOMETRY) {
        Simd::available()[0].run(Evaluation(network));
    }
    _ = Checkpoint::parse(&sealed(bytes), TINY);
    _ = Chess::read_network(bytes);
    let (_folder, path) = saved("input", bytes);
    if let Ok(mut data) = Dataset::open(&[path]) {
        data.draw(0, 1, &mut data.held_out());
    }
}

pub fn databases() -> Vec<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("engines/checkers/tests/format-1");
    let read = |name| std::fs::read(folder.join(name)).expect("the samples are there");
    vec![read("0111.wld"), read("0111.dtc")]
}

pub fn database(bytes: &[u8]) {
    // A file must be named after the kind and the slice in its header.
    let (kind, counts) = (bytes.get(9), bytes.get(10..14).unwrap_or_default());
    let slice: String = counts.iter().map(u8::to_string).collect();
    let (folder, _) =
        saved(&format!("{slice}.{}", if kind == Some(&b'W') { "wld" } else { "dtc" }), &sealed(bytes));
    let databases = Databases::none().and_folder(folder.path().to_owned());
    let mut random = fastrand::Rng::with_seed(0);
    for _ in 0..12 {
        let [ours, man, king] = [(); 3].map(|()| 1 << random.u32(..32));
        if let Ok(position) = Checkers::from_boards(ours, man | king, ours | king, Side::First) {
            _ = (databases.quiet_value(&position), databases.exact(&position));
        }
    }
}

pub fn books() -> Vec<Vec<u8>> {
    let start = Chess::start();
    let second = start.after(start.parse_move("e4").expect("it is legal"));
    let entry = |position: Chess, mv: u128| {
        (u128::from(position.polyglot_key().unwrap_or_default()) << 64 | mv << 48 | 3 << 32).to_be_bytes()
    };
    let mut entries = [entry(start, 0o1434), entry(start, 0o1333), entry(second, 0o6444)];
    entries.sort();
    vec![entries.concat()]
}

pub fn book(bytes: &[u8]) {
    let (_folder, path) = saved("book.bin", bytes);
    let Ok(book) = PolyglotBook::open(&path) else { return };
    let (mut position, mut random) = (Chess::start(), fastrand::Rng::with_seed(0));
    for _ in 0..4 {
        let Ok(Some(mv)) = book.choose(&Playthrough::new(position), &mut random) else { return };
        assert!(position.legal_moves().contains(&mv));
        position.apply(mv);
    }
}

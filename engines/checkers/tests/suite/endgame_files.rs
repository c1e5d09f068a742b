//! The databases as files: resuming, damage, and the stored format.

use std::cell::RefCell;
use std::fs::{self, File};
use std::path::Path;

use diarch_checkers::endgame::{self, BuildError, Databases, Progress, Slice};
use diarch_checkers::{BLACK, Position};
use tempfile::TempDir;

use crate::position;

fn write(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    std::fs::write(path, bytes)
}

/// Two kings against one, with the two to move.
const TWO_KINGS: &str = "B:WK14:BK1,K2";

fn built(pieces: u32) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    endgame::build(folder.path(), pieces, &write, &|_| ()).unwrap();
    folder
}

fn open_alone(folder: &Path) -> Databases {
    Databases::none().with_folder(folder).unwrap()
}

fn complaints(databases: &Databases) -> Vec<String> {
    let skipped = databases.skipped().iter();
    skipped.map(|file| format!("{} {}", file.path.file_name().unwrap().display(), file.cause)).collect()
}

fn contents(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let read =
        |entry: fs::DirEntry| (entry.file_name().display().to_string(), fs::read(entry.path()).unwrap());
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(Result::unwrap).map(read).collect();
    files.sort();
    files
}

fn edit(path: &Path, change: impl FnOnce(&mut Vec<u8>)) {
    let mut bytes = fs::read(path).unwrap();
    change(&mut bytes);
    fs::write(path, bytes).unwrap();
}

#[test]
fn progress_adds_up_to_the_number_of_positions() {
    let solved = RefCell::new(0);
    let count = |progress| {
        if let Progress::Solved(count) = progress {
            *solved.borrow_mut() += count;
        }
    };
    endgame::build(tempfile::tempdir().unwrap().path(), 3, &write, &count).unwrap();
    assert_eq!(solved.into_inner(), 3_488 + 196_032);
}

#[test]
fn a_resumed_build_redoes_only_what_is_missing_or_damaged() {
    let folder = built(3);
    let complete = contents(folder.path());
    fs::remove_file(folder.path().join("2010.dtc")).unwrap();
    edit(&folder.path().join("1101.wld"), |bytes| bytes[100] ^= 1);

    let events = RefCell::new(Vec::new());
    let record = |progress| match progress {
        Progress::Written(slice) => events.borrow_mut().push(slice.to_string()),
        Progress::Replacing(file) => events.borrow_mut().push(file.cause),
        Progress::Starting(_) | Progress::Solved(_) => {}
    };
    endgame::build(folder.path(), 3, &write, &record).unwrap();
    assert_eq!(events.into_inner(), ["corrupt", "0111", "1101", "1020", "2010"]);
    assert!(contents(folder.path()) == complete);
}

#[test]
fn a_build_refuses_what_it_cannot_do() {
    let folder = built(2);
    let build = |path: &Path, pieces| endgame::build(path, pieces, &write, &|_| ()).unwrap_err();
    assert!(matches!(build(folder.path(), 9), BuildError::Pieces(9)));
    assert!(matches!(build(&folder.path().join("0101.wld"), 2), BuildError::Unwritable(..)));
    let other_build = File::open(folder.path().join(".lock")).unwrap();
    other_build.lock().unwrap();
    assert!(matches!(build(folder.path(), 2), BuildError::Busy(_)));
}

#[test]
fn damaged_and_foreign_files_are_named_and_skipped() {
    let folder = built(3);
    let path = |name| folder.path().join(name);
    edit(&path("0101.wld"), Vec::clear);
    edit(&path("0102.wld"), |bytes| bytes[8] = 200);
    edit(&path("0201.dtc"), |bytes| bytes.truncate(bytes.len() - 1));
    edit(&path("0201.wld"), |bytes| bytes[90] ^= 4);
    edit(&path("1001.wld"), |bytes| bytes[0] = b'X');
    fs::copy(path("1020.wld"), path("2010.wld")).unwrap();
    for name in ["db6.cpr1", "db6.idx", "notes.txt"] {
        fs::write(path(name), "something else").unwrap();
    }

    let databases = open_alone(folder.path());
    let expected = [
        "0101.wld truncated",
        "0102.wld format version 200",
        "0201.dtc truncated",
        "0201.wld corrupt",
        "1001.wld not a diarch database",
        "2010.wld its contents are those of 1020.wld",
        "db6.cpr1 a database of another program",
        "db6.idx a database of another program",
    ];
    let found = complaints(&databases);
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| a.starts_with(b)),
        "{found:#?}"
    );
    assert_eq!(databases.quiet_value(&position(TWO_KINGS)), None);
    assert_eq!(databases.exact(&position(TWO_KINGS)), None);
    assert!(Databases::open(folder.path()).unwrap().exact(&position(TWO_KINGS)).is_some());
}

#[test]
fn no_change_of_one_byte_is_trusted() {
    let (source, folder) = (built(2), tempfile::tempdir().unwrap());
    let kings = position("B:WK13:BK1");
    for name in ["0101.wld", "0101.dtc"] {
        let original = fs::read(source.path().join(name)).unwrap();
        let is_trusted = |bytes: &[u8]| {
            fs::write(folder.path().join(name), bytes).unwrap();
            let databases = open_alone(folder.path());
            databases.quiet_value(&kings).is_some() || databases.exact(&kings).is_some()
        };
        assert!(is_trusted(&original));
        for place in 0..original.len() {
            let mut damaged = original.clone();
            damaged[place] ^= 1;
            assert!(!is_trusted(&damaged), "byte {place} of {name}");
        }
    }
}

/// The sample was written by the first release, and is never to be written again.
#[test]
fn files_of_format_1_stay_readable() {
    let sample = open_alone(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/format-1"));
    let built_in = Databases::built_in();
    assert_eq!(complaints(&sample), [""; 0]);
    let slice = Slice::of(&position("B:WK15,29:BK1"));
    let is_stored = |position: &Position| !position.can_capture(BLACK);
    for position in slice.positions().filter(is_stored).step_by(23) {
        assert_eq!(sample.quiet_value(&position), built_in.quiet_value(&position));
        assert_eq!(sample.exact(&position), built_in.exact(&position));
    }
}

const SPLIT_SAMPLE: &str = "tests/format-2/1110-35.wld";

/// The positions of the sample's part whose values are stored.
fn split_sample_positions() -> Vec<Position> {
    let is_in_part = |it: &Position| it.men(BLACK) & 0xf00 != 0 && it.men(!BLACK) & 0xf000 != 0;
    let positions = Slice::of(&position("B:W13:B9,K1")).positions();
    positions.filter(|position| is_in_part(position) && !position.can_capture(BLACK)).collect()
}

/// The sample is never to be written again.
#[test]
fn files_of_format_2_stay_readable() {
    let sample = open_alone(Path::new(env!("CARGO_MANIFEST_DIR")).join(SPLIT_SAMPLE).parent().unwrap());
    let (built_in, positions) = (Databases::built_in(), split_sample_positions());
    assert!(positions.len() > 100);
    for position in positions {
        assert_eq!(sample.quiet_value(&position), built_in.verdict(&position), "{position:?}");
    }
}

#[test]
fn no_change_of_one_byte_in_a_part_is_trusted() {
    let original = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(SPLIT_SAMPLE)).unwrap();
    let (folder, position) = (tempfile::tempdir().unwrap(), split_sample_positions()[0]);
    for place in 0..original.len() {
        let mut damaged = original.clone();
        damaged[place] ^= 1;
        fs::write(folder.path().join("1110-35.wld"), damaged).unwrap();
        assert_eq!(open_alone(folder.path()).quiet_value(&position), None, "byte {place}");
    }
}

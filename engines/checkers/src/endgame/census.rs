//! Tests that go through every position of the built-in databases.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::Path;

use rayon::prelude::*;

use diarch_search::Verdict;

use super::build::Build;
use super::databases::BUILT_IN;
use super::file::{FileKind, Table};
use super::value::Lookup;
use super::{Databases, Part, Slice, Solution, build, distances};
use crate::board::BLACK;
use crate::position::Position;

fn unpack(table: &Table) -> Vec<u8> {
    let block = |number| match table.kind {
        FileKind::Values => table.block(number).unwrap().to_vec(),
        FileKind::Distances => distances::decode(table.block(number).unwrap()).unwrap(),
    };
    (0..table.kind.block_count(table.slice)).flat_map(block).collect()
}

/// The built-in distance files, unpacked once and for all.
struct Unpacked(HashMap<Slice, Vec<u8>>);

impl Lookup for Unpacked {
    fn stored_value(&self, position: &Position) -> Option<Verdict> {
        Some(self.solution(position).value)
    }
}

#[derive(Debug, Default, PartialEq)]
struct Census {
    /// Wins, losses and draws.
    all: [u64; 3],
    quiet: [u64; 3],
    longest_conversion: u64,
}

impl Unpacked {
    fn solution(&self, position: &Position) -> Solution {
        if position.can_capture(position.side) {
            return Solution::by_conversion(self.value_of_capture(position).unwrap());
        }
        let slice = Slice::of(position);
        Solution::from_code(self.0[&slice][Part::whole(slice).index(position) as usize])
    }

    fn census(&self, slice: Slice) -> Census {
        let column = |value| [1, 2, 0][value as usize];
        let (databases, mut census) = (Databases::built_in(), Census::default());
        for position in slice.positions() {
            let solution = self.solution(&position);
            census.all[column(solution.value)] += 1;
            census.longest_conversion = census.longest_conversion.max(solution.plies.into());
            if !position.can_capture(BLACK) && !position.can_capture(!BLACK) {
                assert_eq!(databases.quiet_value(&position), Some(solution.value), "{position:?}");
                census.quiet[column(solution.value)] += 1;
            }
        }
        census
    }
}

fn take_census() -> HashMap<Slice, Census> {
    let tables = Table::split(BUILT_IN).filter(|table| table.kind == FileKind::Distances);
    let unpacked = Unpacked(tables.map(|table| (table.slice, unpack(&table))).collect());
    Slice::up_to(4).into_par_iter().map(|slice| (slice, unpacked.census(slice))).collect()
}

#[test]
fn totals_match_an_independent_analysis() {
    let census = take_census();
    let totals = |pieces| {
        let slices = || census.iter().filter(|(slice, _)| slice.pieces() == pieces);
        [0, 1, 2].map(|column| slices().map(|(_, census)| census.all[column]).sum::<u64>())
    };
    assert_eq!(totals(2), [716, 402, 2_370]);
    assert_eq!(totals(3), [100_250, 87_305, 8_477]);
    assert_eq!(totals(4), [2_574_304, 1_917_090, 1_717_922]);

    // These figures are published.
    let kings = |ours, theirs| &census[&Slice::from_counts([0, ours, 0, theirs]).unwrap()];
    assert_eq!(kings(1, 1).all, [230, 108, 654]);
    assert_eq!([kings(1, 2), kings(1, 3), kings(2, 2)].map(|census| census.longest_conversion), [34, 13, 19]);
}

#[test]
#[ignore = "needs DIARCH_DATA to name the folder of test data"]
fn every_slice_matches_the_reference_table() {
    let path = Path::new(&std::env::var_os("DIARCH_DATA").unwrap()).join("checkers/wld_slices_2to4.tsv");
    let read_row = |row: &str| {
        let cells: Vec<_> = row.split('\t').collect();
        let cell = |column: usize| cells[column].parse::<u64>().unwrap();
        let slice = Slice::from_counts([1, 2, 3, 4].map(|column| cell(column) as u8)).unwrap();
        (
            slice,
            Census { all: [6, 7, 8].map(cell), quiet: [9, 10, 11].map(cell), longest_conversion: cell(14) },
        )
    };
    let expected: HashMap<_, _> =
        std::fs::read_to_string(path).unwrap().lines().skip(1).map(read_row).collect();
    for (slice, census) in take_census() {
        assert_eq!(census, expected[&slice], "{slice}");
    }
    assert_eq!(expected.len(), Slice::up_to(4).len());
}

#[test]
fn a_fresh_build_gives_the_built_in_tables() {
    let folder = tempfile::tempdir().unwrap();
    build(folder.path(), 4, &|path, bytes| std::fs::write(path, bytes), &|_| ()).unwrap();
    assert_eq!(Table::split(BUILT_IN).count(), 2 * 41);
    for built_in in Table::split(BUILT_IN) {
        let name = built_in.kind.file_name(Part::whole(built_in.slice));
        let fresh = Table::open(&folder.path().join(&name)).unwrap();
        assert!(unpack(&fresh) == unpack(&built_in.verified().unwrap()), "{name}");
    }
}

/// The slices of three and four pieces stand in for those of seven and eight.
#[test]
fn a_split_build_gives_the_same_values() {
    let folder = tempfile::tempdir().unwrap();
    let write = &|path: &Path, bytes: &[u8]| std::fs::write(path, bytes);
    Build { folder: folder.path(), pieces: 4, write, report: &|_| () }.run(2).unwrap();
    let (split, built_in) = (Databases::none().with_folder(folder.path()).unwrap(), Databases::built_in());
    assert_eq!((split.complete_pieces(), split.unusable()), (2, Vec::new()));
    for position in Slice::up_to(4).into_iter().flat_map(Slice::positions).step_by(31) {
        assert_eq!(split.verdict(&position), Some(built_in.exact(&position).unwrap().value), "{position:?}");
    }
}

#[test]
fn a_split_build_survives_a_full_disk_and_replaces_a_damaged_part() {
    let folder = tempfile::tempdir().unwrap();
    let (written, room) = (RefCell::new(Vec::new()), Cell::new(100));
    let write = &|path: &Path, bytes: &[u8]| {
        room.set(u32::checked_sub(room.get(), 1).ok_or(std::io::ErrorKind::StorageFull)?);
        written.borrow_mut().push(path.file_name().unwrap().display().to_string());
        std::fs::write(path, bytes)
    };
    let build = || Build { folder: folder.path(), pieces: 3, write, report: &|_| () }.run(2);
    assert!(build().is_err());
    room.set(1000);
    build().unwrap();
    let file_count = std::fs::read_dir(folder.path()).unwrap().count() - [".lock"].len();
    assert_eq!(written.take().len(), file_count);

    let path = folder.path().join("1110-35.wld");
    let original = std::fs::read(&path).unwrap();
    std::fs::write(&path, [&original[..40], &[!original[40]], &original[41..]].concat()).unwrap();
    build().unwrap();
    assert_eq!(written.take(), ["1011-53.wld", "1110-35.wld"]);
    assert_eq!(std::fs::read(&path).unwrap(), original);
}

//! Finds magic multipliers and fills the sliding-attack table, so that start-up costs nothing.
//! It also picks the network to embed.

use std::fmt::Write;
use std::path::Path;

type Directions = [(i32, i32); 4];

const DIAGONAL: Directions = [(1, 1), (1, -1), (-1, 1), (-1, -1)];
const STRAIGHT: Directions = [(1, 0), (-1, 0), (0, 1), (0, -1)];

/// The squares from `square` (excluded) to the edge of the board.
fn ray(square: i32, (file_step, rank_step): (i32, i32)) -> Vec<u64> {
    (1..8)
        .map(|distance| (square % 8 + distance * file_step, square / 8 + distance * rank_step))
        .take_while(|(file, rank)| (0..8).contains(file) && (0..8).contains(rank))
        .map(|(file, rank)| 1 << (8 * rank + file))
        .collect()
}

fn attacks(rays: &[Vec<u64>], occupied: u64) -> u64 {
    let mut attacked = 0;
    for ray in rays {
        for square in ray {
            attacked |= square;
            if occupied & square != 0 {
                break;
            }
        }
    }
    attacked
}

/// Every arrangement of blockers within `mask`, with the attacks that it leaves.
fn arrangements(rays: &[Vec<u64>], mask: u64) -> Vec<(u64, u64)> {
    let next = |&subset: &u64| (subset != mask).then(|| subset.wrapping_sub(mask) & mask);
    std::iter::successors(Some(0), next).map(|blockers| (blockers, attacks(rays, blockers))).collect()
}

/// Tries sparse random multipliers until one maps the arrangements without a harmful collision.
fn find_magic(mask: u64, cases: &[(u64, u64)], random: &mut impl FnMut() -> u64) -> (u64, Vec<u64>) {
    let mut table = vec![0; cases.len()];
    'candidates: loop {
        let magic = random() & random() & random();
        if (mask.wrapping_mul(magic) >> 56).count_ones() < 6 {
            continue;
        }
        table.fill(0);
        for &(blockers, attacked) in cases {
            let slot = &mut table[(blockers.wrapping_mul(magic) >> mask.count_zeros()) as usize];
            if *slot != 0 && *slot != attacked {
                continue 'candidates;
            }
            *slot = attacked;
        }
        return (magic, table);
    }
}

/// The shipped network, unless `DIARCH_EVALFILE` gives the full path of another.
fn choose_network() {
    let variable = |name| std::env::var(name).unwrap_or_default();
    let given = Some(variable("DIARCH_EVALFILE")).filter(|path| !path.is_empty());
    let path = given.unwrap_or(variable("CARGO_MANIFEST_DIR") + "/network.nnue");
    println!("cargo::rerun-if-env-changed=DIARCH_EVALFILE");
    println!("cargo::rustc-env=NETWORK_FILE={path}");
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    choose_network();
    let mut state = 0x9E37_79B9_7F4A_7C15_u64;
    let mut random = || {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        state
    };
    let mut source = String::new();
    let mut all_attacks = Vec::new();
    for (name, directions) in [("BISHOP_MAGICS", DIAGONAL), ("ROOK_MAGICS", STRAIGHT)] {
        writeln!(source, "static {name}: [Magic; 64] = [")?;
        for square in 0..64 {
            let rays = directions.map(|direction| ray(square, direction));
            // A piece on the last square of a ray blocks nothing.
            let mask: u64 = rays.iter().flat_map(|ray| ray.iter().rev().skip(1)).sum();
            let (magic, table) = find_magic(mask, &arrangements(&rays, mask), &mut random);
            let (shift, offset) = (mask.count_zeros(), all_attacks.len());
            writeln!(
                source,
                "Magic {{ mask: {mask}, multiplier: {magic}, shift: {shift}, offset: {offset} }},"
            )?;
            all_attacks.extend(table);
        }
        writeln!(source, "];")?;
    }
    writeln!(source, "static SLIDING_ATTACKS: [u64; {}] = {all_attacks:?};", all_attacks.len())?;
    std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("magics.rs"), source)?;
    println!("cargo::rerun-if-changed=build.rs");
    Ok(())
}

//! A quick and repeatable stand-in for the fuzzer.

use fastrand::Rng;

use super::TARGETS;

const INPUTS: usize = 1500;

/// A seed with a few bytes changed, cut, repeated or taken from another.
fn mutant(seeds: &[Vec<u8>], random: &mut Rng) -> Vec<u8> {
    let mut bytes = seeds[random.usize(..seeds.len())].clone();
    for _ in 0..random.u32(..4) {
        let other = &seeds[random.usize(..seeds.len())];
        // Half of the changes go where a binary file has its header.
        let reach = if random.bool() { bytes.len().min(80) } else { bytes.len() };
        let start = random.usize(..=reach);
        let stretch = start..bytes.len().min(start + random.usize(..6));
        let from = random.usize(..other.len());
        let replacement = match random.u32(..4) {
            0 => Vec::new(),
            1 => stretch.clone().map(|_| random.u8(..)).collect(),
            2 => bytes[stretch.clone()].repeat(random.usize(..20)),
            _ => other[from..other.len().min(from + stretch.len().max(1))].to_vec(),
        };
        bytes.splice(stretch, replacement);
    }
    bytes
}

#[test]
fn no_parser_minds_a_mangled_input() {
    for target in TARGETS {
        let (seeds, mut random) = ((target.seeds)(), Rng::with_seed(5));
        for _ in 0..INPUTS {
            let input = mutant(&seeds, &mut random);
            let outcome = std::panic::catch_unwind(|| (target.run)(&input));
            assert!(outcome.is_ok(), "{}: {}", target.name, input[..input.len().min(500)].escape_ascii());
        }
    }
}

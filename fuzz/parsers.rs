//! Fuzzes the parser that `DIARCH_FUZZ` names. Its corpus is `corpus/NAME`, which gets its seeds here.

#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use diarch::fuzzing::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("DIARCH_FUZZ").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).expect("DIARCH_FUZZ names a parser")
});

fn sow() -> std::io::Result<()> {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(TARGET.name);
    (0..)
        .zip((TARGET.seeds)())
        .try_for_each(|(number, seed)| std::fs::write(corpus.join(format!("seed-{number}")), seed))
}

libfuzzer_sys::fuzz_target!(init: sow().expect("the corpus can be written"), |bytes: &[u8]| (TARGET.run)(bytes));

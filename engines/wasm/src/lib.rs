//! diarch for JavaScript: either protocol, `bench`, or the engine of the board.
//!
//! It is written as if it had threads. The host, `packages/npm/runtime.js`, gives each task a stack and lets
//! them take turns, so a search goes on while lines are read. `scripts/wasm.py` builds it. For any other
//! target the crate is empty, except that clippy reads it.

#![cfg(any(target_arch = "wasm32", clippy))]

mod board;
#[allow(unsafe_code)]
mod host;
mod protocol;

use anyhow::{Result, bail};
use diarch_core::bench;
use diarch_core::protocol::{Sink, TextProtocol, Uci};
use diarch_core::record::GameKind;

/// The host's first message names the program.
fn run(program: &[u8]) -> Result<()> {
    let sink = Sink::new(host::send);
    match program {
        b"chess" => protocol::speak(Uci::new(sink)?),
        b"checkers" => protocol::speak(TextProtocol::new(sink)?),
        b"bench chess" => bench::report(GameKind::Chess, &sink)?,
        b"bench checkers" => bench::report(GameKind::Checkers, &sink)?,
        b"board" => board::serve(),
        _ => bail!("there is no program '{}'", program.escape_ascii()),
    }
    Ok(())
}

//! The board's engine, with no files and no tables but the built-in ones.

use std::io::Cursor;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use diarch_checkers::endgame::Databases;
use diarch_chess::{Move, Tablebases};
use diarch_core::board::{Host, Session};
use diarch_core::decoding::decode;
use diarch_core::record::{Chess, Lines};
use diarch_search::platform::take_turns;

use crate::host;

/// Each request gets a task, so that a search never holds up a move.
pub fn serve() {
    let session = Session::new(Arc::new(Browser { databases: Arc::new(Databases::built_in()) }));
    while let Some(message) = host::receive() {
        if let Some(job) = session.receive(message) {
            host::spawn(|| job.run(reply));
        }
    }
    session.close();
}

fn reply(text: String) {
    host::send(&text);
    // Reading a long file never searches, so it gives way here.
    take_turns();
}

struct Browser {
    databases: Arc<Databases>,
}

impl Host for Browser {
    fn threads(&self) -> usize {
        1
    }

    fn file_names(&self) -> Vec<String> {
        Vec::new()
    }

    fn open(&self, name: &str) -> Result<Lines> {
        bail!("only the installed program can open {name} by its name")
    }

    fn decode(&self, name: &str, bytes: Vec<u8>) -> Result<Lines> {
        decode(name, Cursor::new(bytes)).with_context(|| format!("cannot read {name}"))
    }

    fn tablebases(&self) -> Arc<Tablebases> {
        Arc::default()
    }

    fn databases(&self) -> Arc<Databases> {
        self.databases.clone()
    }

    fn book_moves(&self, _: &Chess) -> Result<Vec<(Move, u16)>> {
        Ok(Vec::new())
    }
}

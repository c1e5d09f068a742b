//! `diarch board`: the board in a browser.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Args;

use super::Threads;
use crate::board::{LocalHost, Server};
use crate::record::GameKind;
use crate::stdout::{notify, offer};
use crate::tablebases::TablebaseFolders;

#[derive(Args)]
pub struct Options {
    /// Games or puzzles to open
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// [default: the first file's game, or else the last one used]
    #[arg(long, value_name = "G", value_parser = crate::cli::game_names())]
    game: Option<GameKind>,
    /// The port to listen on, or 0 for any that is free [default: 7464]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address, and start no browser
    #[arg(long)]
    no_open: bool,
    /// Folders of Syzygy tables or checkers databases, listed as in PATH [default: the installed databases]
    #[arg(long, visible_alias = "syzygy", value_name = "DIRS")]
    tables: Option<OsString>,
    /// A Polyglot opening book for chess, whose moves the board shows
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
}

impl Options {
    pub fn run(self) -> Result<ExitCode> {
        let host = LocalHost::new(
            self.files,
            self.book.as_deref(),
            TablebaseFolders::new(self.tables),
            self.threads.count(),
        )?;
        let server = Server::bind(self.port)?;
        offer(&format!("{}\n", server.address()))?;
        notify("The board is at this address until you press Ctrl-C.");
        if !self.no_open
            && let Err(error) = open::that_detached(server.address())
        {
            notify(&format!("No browser could be started ({error}), so open the address yourself."));
        }
        server.serve(host, self.game).map(|()| ExitCode::SUCCESS)
    }
}

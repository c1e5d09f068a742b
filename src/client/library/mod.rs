//! Speaks the text protocol on behalf of a CheckerBoard library.
//!
//! Only what a client needs is answered here: `ping`, `newgame`, `position`, `getmove`, `playnow` and
//! `quit`. Any other line goes to the library's `enginecommand`.

mod ffi;
mod search;
mod status;

use std::io::{self, BufRead, Write};
use std::path::Path;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;

use anyhow::{Context, bail};
use diarch_core::protocol::checkers::Command;
use diarch_core::protocol::{Protocol, Request, TextProtocol};

use self::ffi::Library;
use self::search::Searcher;

/// Libraries keep large arrays on the stack of a recursive search.
const STACK_SIZE: usize = 64 << 20;

/// Serves standard input until it ends.
pub fn host(path: &Path) -> anyhow::Result<()> {
    let output = Arc::new(Mutex::new(private_stdout()?));
    let say = move |line: &str| {
        let mut output = output.lock().unwrap_or_else(PoisonError::into_inner);
        // A client that has gone also closes our input, which ends the loop below.
        let _ = output.write_all(format!("{line}\n").as_bytes()).and_then(|()| output.flush());
    };
    let library = Library::load(path).with_context(|| format!("cannot load {}", path.display()))?;
    let play_now = Arc::new(AtomicI32::new(0));
    let mut searcher = Searcher::new(library, play_now.clone());
    let (queue, commands) = mpsc::channel::<(Command, String)>();
    let say_later = say.clone();
    let worker = thread::Builder::new().stack_size(STACK_SIZE).spawn(move || {
        for (command, line) in commands {
            let reply = answer(&mut searcher, command, &line);
            say_later(&reply.unwrap_or_else(|error| TextProtocol::error_line(&error.to_string())));
        }
    })?;
    for line in io::stdin().lock().lines().map_while(Result::ok).filter(|line| !line.trim().is_empty()) {
        match TextProtocol::parse(&line) {
            Request::Ping(reply) => say(reply),
            Request::StartClock => {}
            Request::Stop => play_now.store(1, Ordering::Relaxed),
            Request::Quit => {
                play_now.store(1, Ordering::Relaxed);
                break;
            }
            Request::Search(command) | Request::Other(command) => {
                // A `playnow` that came while the library was idle must not cut this short.
                play_now.store(0, Ordering::Relaxed);
                queue.send((command, line.trim().to_owned()))?;
            }
        }
    }
    drop(queue);
    worker.join().ok().context("the library's thread failed")
}

/// Keeps standard output for the protocol, and sends what the library prints to standard error.
#[cfg(unix)]
fn private_stdout() -> io::Result<impl Write + Send> {
    use std::os::fd::AsFd;
    let original = io::stdout().as_fd().try_clone_to_owned()?;
    rustix::stdio::dup2_stdout(io::stderr())?;
    Ok(std::fs::File::from(original))
}

/// A library has a C runtime of its own here, whose output cannot be moved from outside.
#[cfg(not(unix))]
fn private_stdout() -> io::Result<impl Write + Send> {
    Ok(io::stdout())
}

fn answer(searcher: &mut Searcher, command: Command, line: &str) -> anyhow::Result<String> {
    match command {
        Command::NewGame => searcher.new_game(),
        Command::Position(history) => searcher.history = history,
        Command::GetMove(limits) => return searcher.search(&limits),
        Command::Invalid(cause) => bail!(cause),
        _ => return Ok(searcher.command(line)),
    }
    Ok("ok".to_owned())
}

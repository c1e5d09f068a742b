//! Speaks the text protocol on behalf of a CheckerBoard library.
//!
//! Only what a client needs is answered here: `ping`, `newgame`, `position`, `getmove`, `playnow` and
//! `quit`. Any other line goes to the library's `enginecommand`.

mod ffi;
mod search;

use std::io::{self, BufRead, Write};
use std::path::Path;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;

use anyhow::{Context, bail};
use diarch_search::{Notation, Rules};

use self::ffi::Library;
use self::search::{History, Searcher};
use crate::record::Checkers;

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
    let (queue, commands) = mpsc::channel::<String>();
    let say_later = say.clone();
    let worker = thread::Builder::new().stack_size(STACK_SIZE).spawn(move || {
        for command in commands {
            say_later(&answer(&mut searcher, &command).unwrap_or_else(|error| format!("error {error}")));
        }
    })?;
    for line in io::stdin().lock().lines().map_while(Result::ok) {
        match line.trim() {
            "" => {}
            "ping" => say("pong"),
            "playnow" => play_now.store(1, Ordering::Relaxed),
            "quit" => {
                play_now.store(1, Ordering::Relaxed);
                break;
            }
            command => {
                // A `playnow` that came while the library was idle must not cut this short.
                play_now.store(0, Ordering::Relaxed);
                queue.send(command.to_owned())?;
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

fn answer(searcher: &mut Searcher, command: &str) -> anyhow::Result<String> {
    let (verb, rest) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
    match verb {
        "newgame" => searcher.new_game(),
        "position" => searcher.history = read_position(rest)?,
        "getmove" => return searcher.search(rest),
        _ => return Ok(searcher.command(command)),
    }
    Ok("ok".to_owned())
}

fn read_position(text: &str) -> anyhow::Result<History> {
    let (set_up, moves) = text.split_once("moves").unwrap_or((text, ""));
    let mut history = History::new(match set_up.trim().strip_prefix("fen") {
        Some(fen) => Checkers::from_fen(fen)?,
        None if set_up.trim() == "start" => Checkers::start(),
        None => bail!("expected start or fen after position"),
    });
    for text in moves.split_whitespace() {
        history.play(history.position.parse_move(text)?);
    }
    Ok(history)
}

//! WebAssembly: it all comes from the JavaScript host, `packages/npm/runtime.js`.

#![allow(unsafe_code)]

use std::io::{self, Cursor};
use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::Duration;

use crate::game::Game;

// SAFETY: the host touches no memory but the bytes that it is pointed to.
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// In milliseconds. It never goes back.
    safe fn now() -> f64;
    /// Lets the other tasks run, if this one has had its share of the thread.
    safe fn pause();
    /// Lets the other tasks run for a few milliseconds.
    safe fn sleep();
    /// Gives the length of the reply: the file, or if negative the cause of a failure.
    fn download_network(game: *const u8, length: usize) -> isize;
    fn copy_reply(target: *mut u8);
}

#[derive(Clone, Copy, Debug)]
pub struct Instant(f64);

impl Instant {
    pub fn now() -> Self {
        Self(now())
    }

    pub fn elapsed(&self) -> Duration {
        Duration::from_secs_f64((now() - self.0).max(0.0) / 1000.0)
    }
}

pub fn take_turns() {
    pause();
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    loop {
        // A panic ends the module, so nothing is ever poisoned.
        match mutex.try_lock() {
            Ok(guard) => return guard,
            Err(_) => sleep(),
        }
    }
}

pub fn wait_while(_: &(Mutex<()>, Condvar), condition: impl Fn() -> bool) {
    while condition() {
        sleep();
    }
}

pub fn shipped_network<G: Game>() -> io::Result<Cursor<Vec<u8>>> {
    let game = G::GEOMETRY.game;
    // SAFETY: the host reads the name, and nothing beyond it.
    let length = unsafe { download_network(game.as_ptr(), game.len()) };
    let mut reply = vec![0; length.unsigned_abs()];
    // SAFETY: there is room for the length that the host has just given.
    unsafe { copy_reply(reply.as_mut_ptr()) };
    if length < 0 { Err(io::Error::other(String::from_utf8_lossy(&reply))) } else { Ok(Cursor::new(reply)) }
}

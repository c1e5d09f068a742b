//! An operating system: the standard library has it all, and the networks are embedded.

use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
pub use std::time::Instant;

use crate::game::Game;

/// Lets the other tasks run, if this one has had its share of the thread.
#[inline(always)]
pub fn take_turns() {}

/// Waits for the mutex, and takes it even if its last holder panicked.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn wait_while((mutex, changed): &(Mutex<()>, Condvar), condition: impl Fn() -> bool) {
    drop(changed.wait_while(lock(mutex), |()| condition()));
}

pub fn shipped_network<G: Game>() -> io::Result<&'static [u8]> {
    Ok(G::network())
}

//! Ctrl-C and the other signals that end a program, and what must be cleared away before it ends.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// The exit status that shells report for a process that Ctrl-C ended.
pub const INTERRUPTED: u8 = 130;

type Handler = Box<dyn FnMut() + Send>;

static HANDLER: Mutex<Option<Handler>> = Mutex::new(None);
static TEMPORARY_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// From now on Ctrl-C, SIGTERM and SIGHUP call `handler`, and no longer end the program.
pub fn on_interrupt(handler: impl FnMut() + Send + 'static) {
    *lock(&HANDLER) = Some(Box::new(handler));
    catch_signals();
}

/// Ends the program at once. Files that were being replaced stay as they were.
pub fn exit(status: u8) -> ! {
    // The lock is held to the end, so that no other thread starts a file meanwhile.
    let paths = lock(&TEMPORARY_FILES);
    paths.iter().for_each(|path| _ = std::fs::remove_file(path));
    std::process::exit(status.into())
}

/// The files to remove if the program is cut short.
pub(super) fn temporary_files() -> MutexGuard<'static, Vec<PathBuf>> {
    catch_signals();
    lock(&TEMPORARY_FILES)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn catch_signals() {
    static ONCE: Once = Once::new();
    let respond = || lock(&HANDLER).as_mut().map_or_else(|| exit(INTERRUPTED), |handler| handler());
    ONCE.call_once(|| {
        if let Err(error) = with_unix_signals(|| ctrlc::set_handler(respond)) {
            log::warn!("Ctrl-C cannot be caught: {error}");
        }
    });
}

/// `nohup` starts a program with SIGHUP ignored, and `ctrlc` would override that. A write beyond the limit
/// on file sizes is made to fail, which can be undone, and not to kill.
#[cfg(unix)]
#[allow(unsafe_code)]
fn with_unix_signals<T>(install: impl FnOnce() -> T) -> T {
    // SAFETY: ignoring a signal runs no code of ours when it comes.
    let ignore = |signal| unsafe { libc::signal(signal, libc::SIG_IGN) };
    ignore(libc::SIGXFSZ);
    let was_ignored = ignore(libc::SIGHUP) == libc::SIG_IGN;
    let installed = install();
    if was_ignored {
        ignore(libc::SIGHUP);
    }
    installed
}

#[cfg(not(unix))]
fn with_unix_signals<T>(install: impl FnOnce() -> T) -> T {
    install()
}

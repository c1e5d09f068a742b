//! Progress on stderr: a bar on a terminal, and plain lines that also reach a log.

use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};

use crate::stdout::notify;

pub fn bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left  {msg}");
    ProgressBar::new(length).with_style(style.expect("the template is valid"))
}

/// A bar whose length is what `count` finds on a thread of its own by reading `files` again. There is none
/// where a file can be read only once.
pub fn counting(files: &[PathBuf], count: impl FnOnce() -> usize + Send + 'static) -> ProgressBar {
    let bar = bar(u64::MAX);
    if bar.is_hidden() || !files.iter().all(|file| file.is_file() && file.as_os_str() != "-") {
        return ProgressBar::hidden();
    }
    let counted = bar.clone();
    std::thread::spawn(move || counted.set_length(count() as u64));
    bar
}

/// Prints a line above the bar, which a terminal has and a pipe has not.
pub fn note(bar: &ProgressBar, line: &str) {
    bar.suspend(|| notify(line));
}

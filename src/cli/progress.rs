//! Progress on stderr: a bar on a terminal, and plain lines that also reach a log.

use indicatif::{ProgressBar, ProgressStyle};

pub fn bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left  {msg}");
    ProgressBar::new(length).with_style(style.expect("the template is valid"))
}

/// Prints a line above the bar, which a terminal has and a pipe has not.
pub fn note(bar: &ProgressBar, line: &str) {
    bar.suspend(|| eprintln!("{line}"));
}

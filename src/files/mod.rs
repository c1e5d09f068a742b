//! Opens, decodes, locks and replaces the user's files. It knows no format.
//!
//! | To | Use |
//! | --- | --- |
//! | read text | [`open_text`], or [`Decoded`] for a stream |
//! | write a file | [`Replacement`] or [`replace`] |
//! | add to a file that others may be adding to | [`Appender`] |
//! | keep an output off the inputs | [`check_apart`] |
//! | make room without destroying anything | [`set_aside`] |

mod apart;
mod append;
mod interrupt;
mod replace;
#[cfg(test)]
mod tests;
mod text;

use std::path::Path;

pub use apart::{check_apart, set_aside, set_aside_beyond};
pub use append::{Appender, claim, open_log};
pub use diarch_core::decoding::Decoded;
pub use interrupt::{INTERRUPTED, exit, on_interrupt};
pub use replace::{Replacement, check_writable, replace};
pub use text::{check_readable, open_text, read_text, read_to_string};

/// Devices and pipes can be written to, but not read back, locked or replaced.
pub fn is_stream(path: &Path) -> bool {
    let names = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];
    names.iter().any(|name| path.starts_with(name))
        || path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Standard input, a pipe or a device.
pub fn is_read_once(path: &Path) -> bool {
    path == "-" || is_stream(path)
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

pub fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

//! Standard output, whose reader may leave at any time.

use std::io::{self, Write};

use anyhow::{Context, Result};

/// Writes and flushes, and ends the program quietly once nobody is reading.
pub fn print(text: &str) -> Result<()> {
    if !offer(text)? {
        crate::files::exit(0);
    }
    Ok(())
}

/// Writes and flushes, for work that goes on unread. False if the reader has left, as `head` does.
pub fn offer(text: &str) -> Result<bool> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(false),
        written => written.map(|()| true).context("cannot write to standard output"),
    }
}

/// A line on standard error. Unlike `eprintln!`, it does not panic when nobody is reading.
pub fn notify(line: &str) {
    let _ = writeln!(io::stderr(), "{}", tame(line));
}

/// Text from a file or a command line must not drive the terminal, so an escape is shown as `\x1b`.
pub fn tame(text: &str) -> String {
    text.chars().fold(String::new(), |mut tamed, c| {
        match c {
            '\t' | '\n' | '\r' => tamed.push(' '),
            _ if c.is_control() => tamed += &format!("\\x{:02x}", u32::from(c)),
            _ => tamed.push(c),
        }
        tamed
    })
}

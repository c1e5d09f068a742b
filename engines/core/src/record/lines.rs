//! The numbered lines of a text, whatever line ends it was saved with.

use std::collections::VecDeque;
use std::io::{self, BufRead, Cursor};
use std::sync::Arc;

use super::{ParseError, Source};

/// The most bytes in one line, and in one game.
pub const SIZE_LIMIT: usize = 4 << 20;

const PREVIEW_LINES: usize = 100;

/// Yields each line with its number. An error is the last item.
pub struct Lines {
    source: Source,
    /// `None` once the input has ended or failed.
    input: Option<Box<dyn BufRead + Send>>,
    lines_read: usize,
    after_carriage_return: bool,
    previewed: VecDeque<Result<(usize, String), ParseError>>,
}

impl Lines {
    /// `input` is UTF-8, and `name` is what messages call it.
    pub fn new(name: &str, input: impl BufRead + Send + 'static) -> Self {
        Self {
            source: Source::new(name),
            input: Some(Box::new(input)),
            lines_read: 0,
            after_carriage_return: false,
            previewed: VecDeque::new(),
        }
    }

    pub fn of_text(name: &str, text: impl Into<String>) -> Self {
        Self::new(name, Cursor::new(text.into()))
    }

    /// Gives warnings to `listener`, and not to the log.
    pub fn on_warning(mut self, listener: impl Fn(ParseError) + Send + Sync + 'static) -> Self {
        self.source.listener = Arc::new(listener);
        self
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn name(&self) -> &str {
        &self.source.name
    }

    pub fn error(&self, line: usize, cause: impl ToString) -> ParseError {
        self.source.error(line, cause)
    }

    /// What `recognise` first makes of one of the next lines, which are not consumed.
    pub fn find_ahead<T>(&mut self, recognise: impl Fn(&str) -> Option<T>) -> Option<T> {
        while self.previewed.len() < PREVIEW_LINES {
            let line = self.read_line()?;
            if let Some(found) = recognise(&self.previewed.push_back_mut(line).as_ref().ok()?.1) {
                return Some(found);
            }
        }
        None
    }

    /// The next line, if it is wanted.
    pub fn next_if(&mut self, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
        match self.next()? {
            Ok((_, line)) if is_wanted(&line) => Some(line),
            other => {
                self.previewed.push_front(other);
                None
            }
        }
    }

    fn read_line(&mut self) -> Option<Result<(usize, String), ParseError>> {
        self.lines_read += 1;
        match self.read_bytes() {
            Ok(bytes) => Some(Ok((self.lines_read, visible(bytes?)))),
            Err(error) => {
                self.input = None;
                Some(Err(self.error(self.lines_read, error)))
            }
        }
    }

    fn read_bytes(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        while let Some(input) = &mut self.input {
            let buffer = input.fill_buf()?;
            if buffer.is_empty() {
                self.input = None;
            } else if std::mem::take(&mut self.after_carriage_return) && buffer[0] == b'\n' {
                input.consume(1);
            } else {
                let end = memchr::memchr2(b'\r', b'\n', buffer);
                let length = end.unwrap_or(buffer.len());
                line.extend_from_slice(&buffer[..length]);
                self.after_carriage_return = buffer.get(length) == Some(&b'\r');
                input.consume(length + usize::from(end.is_some()));
                if line.len() > SIZE_LIMIT {
                    return Err(io::Error::other(
                        "the line is longer than 4 MiB, so the file is read no further",
                    ));
                } else if end.is_some() {
                    return Ok(Some(line));
                }
            }
        }
        Ok(Some(line).filter(|line| !line.is_empty()))
    }
}

impl Iterator for Lines {
    type Item = Result<(usize, String), ParseError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.previewed.pop_front().or_else(|| self.read_line())
    }
}

/// Drops padding and byte-order marks, which turn up anywhere once files have been joined.
fn visible(bytes: Vec<u8>) -> String {
    let mut line =
        String::from_utf8(bytes).unwrap_or_else(|it| String::from_utf8_lossy(it.as_bytes()).into());
    if !line.is_ascii() || memchr::memchr2(0, 0x1a, line.as_bytes()).is_some() {
        line.retain(|c| !['\0', '\u{1a}', '\u{200b}', '\u{feff}'].contains(&c));
    }
    line
}

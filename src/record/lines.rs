//! The lines of a text file, whatever encoding and line ends it was saved with.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, bail};
use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::Flaw;
use super::zstd::{Unpacker, is_zstd};

/// The most bytes in one line, and in one game.
pub const SIZE_LIMIT: usize = 4 << 20;

const PREVIEW_LINES: usize = 100;

const ARCHIVES: [(&[u8], &str); 4] =
    [(b"PK\x03\x04", "zip"), (b"\x1f\x8b", "gzip"), (b"\xfd7zX", "xz"), (b"BZh9", "bzip2")];

/// Yields each line with its number. An error is the last item.
pub struct Lines {
    name: String,
    /// `None` once the input has ended or failed.
    input: Option<Box<dyn BufRead + Send>>,
    lines_read: usize,
    after_carriage_return: bool,
    previewed: VecDeque<Result<(usize, String), Flaw>>,
}

impl Lines {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        let name = path.display().to_string();
        let lines = match name.as_str() {
            "-" => Self::new("standard input", io::stdin()),
            _ => File::open(path).map_err(Into::into).and_then(|file| Self::new(&name, file)),
        };
        lines.with_context(|| format!("cannot read {name}"))
    }

    pub fn new(name: &str, input: impl Read + Send + 'static) -> anyhow::Result<Self> {
        let (mut input, mut head): (Box<dyn Read + Send>, _) = (Box::new(input), Vec::new());
        input.by_ref().take(4).read_to_end(&mut head)?;
        if is_zstd(&head) {
            let packed = Cursor::new(std::mem::take(&mut head)).chain(input);
            input = Box::new(Unpacker::new(BufReader::new(packed)));
            input.by_ref().take(4).read_to_end(&mut head)?;
        }
        if let Some((_, format)) = ARCHIVES.iter().find(|(magic, _)| head.starts_with(magic)) {
            bail!("it is a {format} archive, so unpack it first");
        }
        let without_mark = match head[..] {
            [1..=255, 0, 1..=255, 0] => Some(UTF_16LE),
            [0, 1..=255, 0, 1..=255] => Some(UTF_16BE),
            _ => None,
        };
        let decoded = (DecodeReaderBytesBuilder::new().encoding(without_mark).utf8_passthru(true))
            .build(Cursor::new(head).chain(input));
        Ok(Self {
            name: name.to_owned(),
            input: Some(Box::new(BufReader::with_capacity(1 << 16, decoded))),
            lines_read: 0,
            after_carriage_return: false,
            previewed: VecDeque::new(),
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn flaw(&self, line: usize, cause: impl ToString) -> Flaw {
        Flaw { file: self.name.clone(), line, cause: cause.to_string() }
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

    fn read_line(&mut self) -> Option<Result<(usize, String), Flaw>> {
        self.lines_read += 1;
        match self.read_bytes() {
            Ok(bytes) => Some(Ok((self.lines_read, decode(bytes?)))),
            Err(error) => {
                self.input = None;
                Some(Err(self.flaw(self.lines_read, error)))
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
                let end = buffer.iter().position(|byte| b"\r\n".contains(byte));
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
    type Item = Result<(usize, String), Flaw>;

    fn next(&mut self) -> Option<Self::Item> {
        self.previewed.pop_front().or_else(|| self.read_line())
    }
}

/// Each line is judged alone, and marks are dropped anywhere, because files get concatenated.
fn decode(bytes: Vec<u8>) -> String {
    const INVISIBLE: [char; 4] = ['\0', '\u{1a}', '\u{200b}', '\u{feff}'];
    let mut text =
        String::from_utf8(bytes).unwrap_or_else(|error| WINDOWS_1252.decode(error.as_bytes()).0.into_owned());
    text.retain(|c| !INVISIBLE.contains(&c));
    text
}

//! Turns files and streams into text.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, bail};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use diarch_core::record::Lines;
use encoding_rs::Encoding;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::zstd::{Unpacker, is_zstd};
use super::{cannot_read, is_stream};

const ARCHIVES: [(&[u8], &str); 4] =
    [(b"PK\x03\x04", "zip"), (b"\x1f\x8b", "gzip"), (b"\xfd7zX", "xz"), (b"BZh9", "bzip2")];

const BLOCK_BYTES: usize = 1 << 16;
/// A line is decoded whole up to this length, which is beyond what any reader accepts.
const LINE_BYTES: usize = 1 << 24;

/// Opens a file, or standard input for `-`.
pub fn open_text(path: &Path) -> Result<Lines> {
    let open = || match path == "-" {
        true => read_text("standard input", io::stdin()),
        false => read_text(&path.display().to_string(), File::open(path)?),
    };
    open().with_context(|| cannot_read(path))
}

/// Whether [`open_text`] would succeed, for commands that open their files one at a time but fail early.
pub fn check_readable(path: &Path) -> Result<()> {
    if path == "-" || is_stream(path) { Ok(()) } else { open_text(path).map(drop) }
}

/// The lines of a stream, which may be packed with zstd.
pub fn read_text(name: &str, input: impl Read + Send + 'static) -> Result<Lines> {
    let (mut input, mut head): (Box<dyn Read + Send>, _) = (Box::new(input), Vec::new());
    input.by_ref().take(4).read_to_end(&mut head)?;
    if is_zstd(&head) {
        let packed = Cursor::new(std::mem::take(&mut head)).chain(input);
        input = Box::new(Unpacker::new(BufReader::new(packed)));
        input.by_ref().take(4).read_to_end(&mut head)?;
    }
    if let Some(format) = archive(&head) {
        bail!("it is a {format} archive, so unpack it first");
    }
    Ok(Lines::new(name, Decoded::new(Cursor::new(head).chain(input))))
}

fn archive(head: &[u8]) -> Option<&'static str> {
    ARCHIVES.iter().find(|(magic, _)| head.starts_with(magic)).map(|&(_, format)| format)
}

/// Whether UTF-8 can be added to a file that starts like this.
pub(super) fn is_plain_text(head: &[u8]) -> bool {
    let is_utf16 = Encoding::for_bom(head).is_some_and(|(encoding, _)| !encoding.is_ascii_compatible());
    !is_utf16 && !head.contains(&0) && !is_zstd(head) && archive(head).is_none()
}

fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}

/// A stream as UTF-8, whatever it was written in. A line is passed on as soon as it has arrived.
pub struct Decoded<R> {
    input: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    text: Cursor<String>,
}

impl<R: Read> Decoded<R> {
    pub fn new(input: R) -> Self {
        let input = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(input);
        Self { input: BufReader::with_capacity(BLOCK_BYTES, input), text: Cursor::default() }
    }

    /// The whole lines that have arrived, so that no character is cut in two.
    fn read_block(&mut self) -> io::Result<Vec<u8>> {
        let mut block = Vec::new();
        loop {
            let arrived = self.input.fill_buf()?;
            let end = arrived.iter().rposition(|byte| b"\r\n".contains(byte));
            let length = end.map_or(arrived.len(), |end| end + 1);
            block.extend_from_slice(&arrived[..length]);
            self.input.consume(length);
            if end.is_some() || length == 0 || block.len() > LINE_BYTES {
                return Ok(block);
            }
        }
    }
}

impl<R: Read> BufRead for Decoded<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.text.fill_buf()?.is_empty() {
            self.text = Cursor::new(decode(&self.read_block()?).into_owned());
        }
        self.text.fill_buf()
    }

    fn consume(&mut self, length: usize) {
        self.text.consume(length);
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.text.read(buffer)
    }
}

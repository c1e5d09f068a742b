//! Turns a stream of bytes into text, whatever its encoding.

mod zstd;

use std::io::{self, BufRead, BufReader, Cursor, Read};

use anyhow::{Result, bail};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding, UTF_8};

use self::zstd::{Unpacker, is_zstd};
use crate::record::Lines;

const ARCHIVES: [(&[u8], &str); 4] =
    [(b"PK\x03\x04", "zip"), (b"\x1f\x8b", "gzip"), (b"\xfd7zX", "xz"), (b"BZh9", "bzip2")];

/// The detector sees this much of a file before the first line is decoded.
const BLOCK_BYTES: usize = 1 << 20;
/// A line is decoded whole up to this length, which is beyond what any reader accepts.
const LINE_BYTES: usize = 1 << 24;

/// The lines of a stream, which may be packed with zstd.
pub fn decode(name: &str, input: impl Read + Send + 'static) -> Result<Lines> {
    let mut input = BufReader::with_capacity(BLOCK_BYTES, Box::new(input) as Box<dyn Read + Send>);
    if is_zstd(input.fill_buf()?) {
        input = BufReader::with_capacity(BLOCK_BYTES, Box::new(Unpacker::new(input)));
    }
    if let Some(format) = archive(input.fill_buf()?) {
        bail!("it is a {format} archive, so unpack it first");
    }
    Ok(Lines::new(name, Decoded::new(input)))
}

fn archive(head: &[u8]) -> Option<&'static str> {
    ARCHIVES.iter().find(|(magic, _)| head.starts_with(magic)).map(|&(_, format)| format)
}

/// Whether UTF-8 can be added to a file that starts like this.
pub fn is_plain_text(head: &[u8]) -> bool {
    let is_utf16 = Encoding::for_bom(head).is_some_and(|(encoding, _)| !encoding.is_ascii_compatible());
    !is_utf16 && !head.contains(&0) && !is_zstd(head) && archive(head).is_none()
}

/// Tells a text's encoding from the lines that it has been shown.
struct Detector(Box<EncodingDetector>);

impl Detector {
    fn new() -> Self {
        Self(Box::new(EncodingDetector::new(Iso2022JpDetection::Deny)))
    }

    fn encoding_after(&mut self, lines: &[u8]) -> &'static Encoding {
        // Lines of ASCII say nothing, and the detector is slow.
        let lines = if lines.is_ascii() { &[] } else { lines };
        for line in lines.split(|byte| b"\r\n".contains(byte)).filter(|line| !line.is_ascii()) {
            self.0.feed(line, false);
            self.0.feed(b"\n", false);
        }
        self.0.guess(None, Utf8Detection::Allow)
    }
}

/// The encoding of a file that has no byte-order mark of UTF-16.
pub fn encoding_of(file: impl Read) -> io::Result<&'static Encoding> {
    let mut detector = Detector::new();
    BufReader::new(file).split(b'\n').try_fold(UTF_8, |known, line| {
        line.map(|line| if line.is_ascii() { known } else { detector.encoding_after(&line) })
    })
}

/// A stream as UTF-8, whatever it was written in. A line is passed on as soon as it has arrived.
pub struct Decoded<R> {
    input: BufReader<R>,
    detector: Detector,
    /// It obeys a byte-order mark, whatever encoding it was made for.
    decoder: Decoder,
    text: Cursor<String>,
}

impl<R: Read> Decoded<R> {
    pub fn new(input: R) -> Self {
        let input = BufReader::with_capacity(BLOCK_BYTES, input);
        Self { input, detector: Detector::new(), decoder: UTF_8.new_decoder(), text: Cursor::default() }
    }

    /// The whole lines that have arrived, so that the detector sees no character cut in two.
    fn read_block(&mut self) -> io::Result<Vec<u8>> {
        let mut block = Vec::new();
        loop {
            let arrived = self.input.fill_buf()?;
            let end = arrived.iter().rposition(|byte| b"\r\n".contains(byte));
            // In UTF-16 the end of a line has a second byte.
            let length =
                end.map_or(arrived.len(), |end| end + 1 + usize::from(arrived.get(end + 1) == Some(&0)));
            block.extend_from_slice(&arrived[..length]);
            self.input.consume(length);
            if end.is_some() || length == 0 || block.len() > LINE_BYTES {
                return Ok(block);
            }
        }
    }

    fn decode(&mut self, block: &[u8]) -> String {
        if self.decoder.encoding().is_ascii_compatible() {
            let encoding = self.detector.encoding_after(block);
            if encoding != self.decoder.encoding() {
                self.decoder = encoding.new_decoder();
            }
        }
        let mut text = String::with_capacity(self.decoder.max_utf8_buffer_length(block.len()).unwrap_or(0));
        _ = self.decoder.decode_to_string(block, &mut text, false);
        text
    }
}

impl<R: Read> BufRead for Decoded<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.text.fill_buf()?.is_empty() {
            let block = self.read_block()?;
            if block.is_empty() {
                break;
            }
            self.text = Cursor::new(self.decode(&block));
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

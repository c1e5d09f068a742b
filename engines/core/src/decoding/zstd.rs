//! Unpacks a zstd stream. Lichess's dumps have many frames, with skippable ones between them.

use std::io::{self, BufRead, Read};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

pub fn is_zstd(head: &[u8]) -> bool {
    matches!(head, [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..])
}

pub struct Unpacker<R> {
    input: R,
    frame: FrameDecoder,
}

impl<R: BufRead> Unpacker<R> {
    pub fn new(input: R) -> Self {
        Self { input, frame: FrameDecoder::new() }
    }

    /// False at the end of the input.
    fn advance(&mut self) -> Result<bool, Box<dyn std::error::Error>> {
        if !self.frame.is_finished() {
            self.frame.decode_blocks(&mut self.input, BlockDecodingStrategy::UptoBlocks(1))?;
            return Ok(true);
        }
        if self
            .frame
            .get_checksum_from_data()
            .is_some_and(|sum| Some(sum) != self.frame.get_calculated_checksum())
        {
            return Err("its checksum is wrong".into());
        }
        while !self.input.fill_buf()?.is_empty() {
            match self.frame.reset(&mut self.input) {
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                    length,
                    ..
                })) => {
                    io::copy(&mut self.input.by_ref().take(length.into()), &mut io::sink())?;
                }
                started => return Ok(started.map(|()| true)?),
            }
        }
        Ok(false)
    }
}

impl<R: BufRead> Read for Unpacker<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damage = |cause| io::Error::other(format!("the zstd data is damaged or cut short: {cause}"));
        while self.frame.can_collect() == 0 {
            if !self.advance().map_err(damage)? {
                return Ok(0);
            }
        }
        self.frame.read(buffer)
    }
}

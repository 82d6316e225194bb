//! Undoes gzip and zstd for a stream that arrives in pieces.

use std::io::{self, Write};

use flate2::write::MultiGzDecoder;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::{STEP, Sink};

pub(super) enum Decompressor {
    Gzip(Box<MultiGzDecoder<Vec<u8>>>),
    Zstd(Box<Zstd>),
}

impl Decompressor {
    pub(super) fn for_head(head: &[u8]) -> Option<Self> {
        match head {
            [0x1f, 0x8b, 8, ..] => Some(Self::Gzip(Box::new(MultiGzDecoder::new(Vec::new())))),
            // The second opens a frame of other data, which pzstd puts first.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Some(Self::Zstd(Box::default()))
            }
            _ => None,
        }
    }

    pub(super) fn name(&self) -> &'static str {
        match self {
            Self::Gzip(_) => "gzip",
            Self::Zstd(_) => "zstd",
        }
    }

    /// What came before a fault is passed on all the same.
    pub(super) fn feed(&mut self, bytes: &[u8], is_last: bool, out: Sink<'_>) -> io::Result<()> {
        match self {
            Self::Gzip(gzip) => inflate(gzip, bytes, is_last, out),
            Self::Zstd(zstd) => zstd.feed(bytes, is_last, out).inspect_err(|_| zstd.salvage(out)),
        }
    }
}

fn inflate(
    gzip: &mut MultiGzDecoder<Vec<u8>>,
    bytes: &[u8],
    is_last: bool,
    out: Sink<'_>,
) -> io::Result<()> {
    let mut drain = |gzip: &mut MultiGzDecoder<Vec<u8>>| {
        out(gzip.get_ref());
        gzip.get_mut().clear();
    };
    for piece in bytes.chunks(STEP) {
        let (written, flushed) = (gzip.write_all(piece), gzip.flush());
        drain(gzip);
        written.and(flushed)?;
    }
    let result = if is_last { gzip.try_finish() } else { Ok(()) };
    drain(gzip);
    result
}

/// The largest block, with its header and a checksum. The decoder cannot stop inside one.
const ZSTD_STEP: usize = 128 * 1024 + 7;

#[derive(Default)]
pub(super) struct Zstd {
    decoder: FrameDecoder,
    pending: Vec<u8>,
    to_skip: usize,
}

impl Zstd {
    fn feed(&mut self, bytes: &[u8], is_last: bool, out: Sink<'_>) -> io::Result<()> {
        let mut pending = std::mem::take(&mut self.pending);
        pending.extend_from_slice(bytes);
        let mut rest = &pending[..];
        while rest.len() >= ZSTD_STEP || is_last && !(rest.is_empty() && self.decoder.is_finished())
        {
            self.step(&mut rest).map_err(|error| match error {
                FrameDecoderError::WindowSizeTooBig { .. } => io::ErrorKind::Unsupported,
                _ => io::ErrorKind::InvalidData,
            })?;
            self.drain(out);
            let stated = self.decoder.get_checksum_from_data();
            if stated.is_some() && stated != self.decoder.get_calculated_checksum() {
                return Err(io::ErrorKind::InvalidData.into());
            }
        }
        pending.drain(..pending.len() - rest.len());
        self.pending = pending;
        Ok(())
    }

    fn step(&mut self, rest: &mut &[u8]) -> Result<(), FrameDecoderError> {
        if self.to_skip > 0 {
            let len = self.to_skip.min(rest.len());
            (*rest, self.to_skip) = (&rest[len..], self.to_skip - len);
        } else if !self.decoder.is_finished() {
            self.decoder.decode_blocks(rest, BlockDecodingStrategy::UptoBlocks(1))?;
        } else {
            match self.decoder.reset(rest) {
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                    length,
                    ..
                })) => {
                    self.to_skip = length as usize;
                }
                started => started?,
            }
        }
        Ok(())
    }

    fn drain(&mut self, out: Sink<'_>) {
        let mut buffer = [0; 4 * STEP];
        while let Ok(len @ 1..) = io::Read::read(&mut self.decoder, &mut buffer) {
            out(&buffer[..len]);
        }
    }

    /// The decoder holds back its window until the frame ends, so it is given an end.
    fn salvage(&mut self, out: Sink<'_>) {
        const EMPTY_LAST_BLOCK_AND_CHECKSUM: [u8; 7] = [1, 0, 0, 0, 0, 0, 0];
        let _ = self
            .decoder
            .decode_blocks(&EMPTY_LAST_BLOCK_AND_CHECKSUM[..], BlockDecodingStrategy::All);
        self.drain(out);
    }
}

//! Turns bytes into text: compression, encodings, notebooks and JSON log lines. Knows no framework.

mod json_line;
mod line;
mod notebook;
mod own_report;
mod sniff;

use std::io::{self, Write};

use encoding_rs::{Decoder, Encoding, UTF_8};
use flate2::write::MultiGzDecoder;

pub(crate) use line::split_lines;
pub(crate) use notebook::read_notebook;
pub(crate) use own_report::{REPORT_END, REPORT_START, keep_quoted_log};
pub use sniff::looks_binary;
pub(crate) use sniff::looks_like_notebook;

/// How many bytes decide what a stream is.
pub(crate) const SNIFF_LEN: usize = 512;

/// The most that one step of decompression or decoding is given, which bounds what it gives back.
const STEP: usize = 4096;

/// Undoes gzip and then UTF-16, for a stream that arrives in pieces.
#[derive(Default)]
pub(crate) struct Unpacker {
    compression: Stage<MultiGzDecoder<Vec<u8>>>,
    encoding: Stage<Decoder>,
    is_damaged: bool,
    other_archive: Option<&'static str>,
}

enum Stage<T> {
    /// The stream's first bytes, too few yet to tell what it is.
    Undecided(Vec<u8>),
    Plain,
    Packed(Box<T>),
}

impl<T> Default for Stage<T> {
    fn default() -> Self {
        Self::Undecided(Vec::new())
    }
}

impl<T> Stage<T> {
    /// Holds back the first bytes. Returns all of them once `recognise` has decided the stage.
    fn decide(
        &mut self,
        bytes: &[u8],
        is_last: bool,
        recognise: fn(&[u8]) -> Option<T>,
    ) -> Option<Vec<u8>> {
        let Self::Undecided(head) = self else { return None };
        head.extend_from_slice(bytes);
        if head.len() < SNIFF_LEN && !is_last {
            return None;
        }
        let head = std::mem::take(head);
        let unpacker = recognise(&head[..head.len().min(SNIFF_LEN)]);
        *self = unpacker.map_or(Self::Plain, |unpacker| Self::Packed(Box::new(unpacker)));
        Some(head)
    }
}

impl Unpacker {
    pub(crate) fn feed(&mut self, bytes: &[u8], is_last: bool, text: &mut dyn FnMut(&[u8])) {
        let gzip = |head: &[u8]| sniff::is_gzip(head).then(|| MultiGzDecoder::new(Vec::new()));
        let head = self.compression.decide(bytes, is_last, gzip);
        self.other_archive = self.other_archive.or(head.as_deref().and_then(sniff::other_archive));
        let bytes = head.as_deref().unwrap_or(bytes);
        match &mut self.compression {
            Stage::Undecided(_) => return,
            Stage::Plain => decode(&mut self.encoding, bytes, false, text),
            Stage::Packed(_) if self.is_damaged => {}
            Stage::Packed(gzip) => {
                let mut inflated = |bytes: &[u8]| decode(&mut self.encoding, bytes, false, text);
                self.is_damaged = inflate(gzip, bytes, is_last, &mut inflated).is_err();
            }
        }
        if is_last {
            decode(&mut self.encoding, &[], true, text);
        }
    }

    /// The first bytes of a stream that is still too short to tell, taken as plain text.
    pub(crate) fn held_back(&self) -> &[u8] {
        match (&self.compression, &self.encoding) {
            (Stage::Undecided(head), _) | (_, Stage::Undecided(head)) => head,
            _ => &[],
        }
    }

    /// The stream's format, if it is an archive that cannot be unpacked.
    pub(crate) fn other_archive(&self) -> Option<&'static str> {
        self.other_archive
    }

    /// Whether compressed data was cut off or corrupt.
    pub(crate) fn is_damaged(&self) -> bool {
        self.is_damaged
    }
}

fn inflate(
    gzip: &mut MultiGzDecoder<Vec<u8>>,
    bytes: &[u8],
    is_last: bool,
    out: &mut dyn FnMut(&[u8]),
) -> io::Result<()> {
    let mut drain = |gzip: &mut MultiGzDecoder<Vec<u8>>| {
        out(gzip.get_ref());
        gzip.get_mut().clear();
    };
    for piece in bytes.chunks(STEP) {
        let result = gzip.write_all(piece);
        // What was inflated before a fault is still worth reading.
        let flushed = gzip.flush();
        drain(gzip);
        result.and(flushed)?;
    }
    let result = if is_last { gzip.try_finish() } else { Ok(()) };
    drain(gzip);
    result
}

fn decode(stage: &mut Stage<Decoder>, bytes: &[u8], is_last: bool, text: &mut dyn FnMut(&[u8])) {
    // UTF-8 is left to each line, since another program may have added to the file.
    let wide = |head: &[u8]| {
        let (encoding, _) = Encoding::for_bom(head).filter(|mark| mark.0 != UTF_8)?;
        Some(encoding.new_decoder_without_bom_handling())
    };
    let head = stage.decide(bytes, is_last, wide);
    let mark_len = head.as_deref().and_then(Encoding::for_bom).map_or(0, |(_, len)| len);
    let bytes = &head.as_deref().unwrap_or(bytes)[mark_len..];
    // NUL would hide words from the search: it pads logs, and is half of UTF-16 without its mark.
    let mut text = |bytes: &[u8]| {
        let mut start = 0;
        for end in memchr::memchr_iter(0, bytes).chain([bytes.len()]) {
            text(&bytes[start..end]);
            start = end + 1;
        }
    };
    match stage {
        Stage::Undecided(_) => {}
        Stage::Plain => text(bytes),
        Stage::Packed(decoder) => {
            let mut buffer = [0; 2 * STEP];
            for piece in bytes.chunks(STEP) {
                let (_, _, written, _) = decoder.decode_to_utf8(piece, &mut buffer, false);
                text(&buffer[..written]);
            }
        }
    }
}

//! Turns bytes into text: compression, encodings, notebooks and exported records. Knows no framework.

mod line;
mod notebook;
mod packed;
mod record;
mod sniff;

use encoding_rs::{Decoder, Encoding, UTF_8};

pub(crate) use line::split_lines;
pub(crate) use notebook::read_notebook;
use packed::Decompressor;
pub(crate) use record::drop_envelopes;
pub use sniff::looks_binary;
pub(crate) use sniff::looks_like_notebook;

use crate::vocab::{Text, tr};

/// How many bytes decide what a stream is.
pub(crate) const SNIFF_LEN: usize = 512;

/// The most that one step of decompression or decoding is given, which bounds what it gives back.
const STEP: usize = 4096;

/// A log may be compressed again on its way, but a file can also unpack to itself.
const MAX_LAYERS: usize = 2;

type Sink<'a> = &'a mut dyn FnMut(&[u8]);

/// Undoes compression and then UTF-16, for a stream that arrives in pieces.
#[derive(Default)]
pub(crate) struct Unpacker {
    stage: Stage,
    /// How many layers of compression are around it.
    depth: usize,
    is_binary: bool,
    /// Why some or all of it cannot be read.
    fault: Option<Text>,
}

enum Stage {
    /// The stream's first bytes, too few yet to tell what it is.
    Undecided(Vec<u8>),
    Plain,
    Wide(Box<Decoder>),
    Packed(Box<(Decompressor, Unpacker)>),
}

impl Default for Stage {
    fn default() -> Self {
        Self::Undecided(Vec::new())
    }
}

impl Unpacker {
    pub(crate) fn feed(&mut self, bytes: &[u8], is_last: bool, text: Sink<'_>) {
        match &mut self.stage {
            Stage::Undecided(head) => {
                head.extend_from_slice(bytes);
                if head.len() >= SNIFF_LEN || is_last {
                    let head = std::mem::take(head);
                    let mark_len = self.decide(&head[..head.len().min(SNIFF_LEN)]);
                    self.feed(&head[mark_len..], is_last, text);
                }
            }
            Stage::Plain => without_nul(bytes, text),
            Stage::Wide(decoder) => {
                let mut buffer = [0; 2 * STEP];
                for piece in bytes.chunks(STEP) {
                    let (_, _, written, _) = decoder.decode_to_utf8(piece, &mut buffer, false);
                    without_nul(&buffer[..written], text);
                }
            }
            Stage::Packed(packed) => {
                let (decompressor, inner) = &mut **packed;
                let mut unpacked = |bytes: &[u8]| inner.feed(bytes, false, text);
                if self.fault.is_none()
                    && let Err(error) = decompressor.feed(bytes, is_last, &mut unpacked)
                {
                    let format = decompressor.name();
                    self.fault = Some(match error.kind() {
                        std::io::ErrorKind::Unsupported => tr!(
                            "this {format} data takes too much memory to read; unpack it first",
                            "读取这份 {format} 数据所需的内存太多，请先解压"
                        ),
                        _ => tr!(
                            "the {format} data is cut off or damaged; only what came before the fault was read",
                            "{format} 数据被截断或已损坏；只读取了损坏处之前的内容"
                        ),
                    });
                }
                inner.feed(&[], is_last, text);
            }
        }
    }

    /// Sets the stage, and returns the length of a byte-order mark.
    fn decide(&mut self, head: &[u8]) -> usize {
        let mark = Encoding::for_bom(head);
        let (decompressor, mut archive) =
            (Decompressor::for_head(head), sniff::other_archive(head));
        self.stage = match (decompressor, mark) {
            (Some(decompressor), _) if self.depth < MAX_LAYERS => Stage::Packed(Box::new((
                decompressor,
                Self { depth: self.depth + 1, ..Self::default() },
            ))),
            // UTF-8 is left to each line, since another program may have added to the file.
            (_, Some((encoding, _))) if encoding != UTF_8 => {
                Stage::Wide(Box::new(encoding.new_decoder_without_bom_handling()))
            }
            (too_deep, _) => {
                archive = archive.or(too_deep.as_ref().map(Decompressor::name));
                Stage::Plain
            }
        };
        self.is_binary = looks_binary(head);
        self.fault = archive.map(|format| {
            tr!(
                "this is {format} data, which whyoom cannot read; unpack it first",
                "这是 {format} 格式的数据，whyoom 无法读取，请先解压"
            )
        });
        mark.map_or(0, |(_, len)| len)
    }

    /// This one, and those for what it unpacks to.
    fn layers(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |outer| match &outer.stage {
            Stage::Packed(packed) => Some(&packed.1),
            _ => None,
        })
    }

    /// The first bytes of a stream that is still too short to tell, taken as plain text.
    pub(crate) fn held_back(&self) -> &[u8] {
        match self.layers().last().map(|layer| &layer.stage) {
            Some(Stage::Undecided(head)) => head,
            _ => &[],
        }
    }

    pub(crate) fn is_binary(&self) -> bool {
        self.layers().any(|layer| layer.is_binary)
    }

    pub(crate) fn fault(&self) -> Option<&Text> {
        self.layers().find_map(|layer| layer.fault.as_ref())
    }
}

/// NUL would hide words from the search: it pads logs, and is half of UTF-16 without its mark.
fn without_nul(bytes: &[u8], text: Sink<'_>) {
    let mut start = 0;
    for end in memchr::memchr_iter(0, bytes).chain([bytes.len()]) {
        text(&bytes[start..end]);
        start = end + 1;
    }
}

//! Finds phrases in text whose spacing, case and Markdown characters cannot be trusted.

use memchr::memmem;

use super::Span;

/// Characters that wrapping, flattening and Markdown add or remove.
pub(crate) fn is_filler(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\t' | b'_' | b'*' | b'`' | b'\\' | b'#')
}

/// Hyphens too are left out of the index, so that one search finds `batch-size` and `batch_size`.
fn squeeze(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let kept = text.bytes().enumerate().filter(|&(_, byte)| !is_filler(byte) && byte != b'-');
    kept.map(|(at, byte)| (at, byte.to_ascii_lowercase()))
}

/// Text in the form in which it is searched.
pub(crate) fn squeezed(text: &str) -> String {
    let is_kept = |c: &char| !u8::try_from(*c).is_ok_and(|byte| is_filler(byte) || byte == b'-');
    text.chars().filter(is_kept).map(|c| c.to_ascii_lowercase()).collect()
}

fn slot(gram: &[u8]) -> usize {
    let gram = u32::from_le_bytes(gram.try_into().unwrap_or_default());
    (gram.wrapping_mul(0x9e37_79b1) >> 16) as usize
}

/// A text in lower case without filler, and the way back to it.
#[derive(Debug)]
pub(super) struct Index {
    squeezed: Vec<u8>,
    /// Where each byte of `squeezed` stands in the text. What is kept of a log is far below 4 GiB.
    offsets: Vec<u32>,
    /// Which four-byte pieces may occur. Most phrases have one that does not, and need no search.
    grams: Vec<bool>,
}

impl Index {
    pub(super) fn new(text: &str) -> Self {
        let (offsets, squeezed): (_, Vec<u8>) =
            squeeze(text).map(|(at, byte)| (at as u32, byte)).unzip();
        let mut grams = vec![false; 1 << 16];
        squeezed.windows(4).for_each(|gram| grams[slot(gram)] = true);
        Self { squeezed, offsets, grams }
    }

    /// Each place within `span` where `phrase` stands.
    pub(super) fn find(&self, phrase: &str, span: Span) -> impl Iterator<Item = Span> + use<'_> {
        let needle: Vec<u8> = squeeze(phrase).map(|(_, byte)| byte).collect();
        let position = |at: usize| self.offsets.partition_point(|&offset| (offset as usize) < at);
        let may_occur = needle.windows(4).all(|gram| self.grams[slot(gram)]);
        let (mut from, end) =
            if may_occur { (position(span.start), position(span.end)) } else { (0, 0) };
        std::iter::from_fn(move || {
            let last = needle.len().checked_sub(1)?;
            let at = from + memmem::find(self.squeezed.get(from..end)?, &needle)?;
            from = at + needle.len();
            Some(self.offsets[at] as usize..self.offsets[at + last] as usize + 1)
        })
    }
}

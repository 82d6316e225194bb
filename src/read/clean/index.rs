//! Finds phrases in text whose spacing, case and Markdown characters cannot be trusted.

use memchr::memmem;

use super::Span;

/// Characters that wrapping, flattening and Markdown add or remove.
pub(crate) fn is_filler(byte: u8) -> bool {
    matches!(byte, b' ' | b'\n' | b'\t' | b'_' | b'*' | b'`' | b'\\' | b'#')
}

/// Hyphens too are left out of the index, so that one search finds `batch-size` and `batch_size`.
fn squeeze(text: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let kept =
        text.iter().copied().enumerate().filter(|&(_, byte)| !is_filler(byte) && byte != b'-');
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

/// The way back to the text is kept for one in this many bytes, and walked for the rest.
const STRIDE: usize = 16;

/// A text in lower case without filler, and the way back to it.
#[derive(Clone, Debug)]
pub(super) struct Index {
    squeezed: Vec<u8>,
    /// Where every `STRIDE`th byte of `squeezed` stands in the text.
    offsets: Vec<usize>,
    /// Which four-byte pieces may occur. Most phrases have one that does not, and need no search.
    grams: Vec<bool>,
}

impl Index {
    pub(super) fn new(text: &str) -> Self {
        let (mut squeezed, mut offsets) = (Vec::with_capacity(text.len()), Vec::new());
        for (at, byte) in squeeze(text.as_bytes()) {
            if squeezed.len() % STRIDE == 0 {
                offsets.push(at);
            }
            squeezed.push(byte);
        }
        let mut grams = vec![false; 1 << 16];
        squeezed.windows(4).for_each(|gram| grams[slot(gram)] = true);
        Self { squeezed, offsets, grams }
    }

    /// Each place within `span` of `text`, the text that was indexed, where `phrase` stands.
    pub(super) fn find<'a>(
        &'a self,
        text: &'a [u8],
        phrase: &str,
        span: Span,
    ) -> impl Iterator<Item = Span> + use<'a> {
        let needle: Vec<u8> = squeeze(phrase.as_bytes()).map(|(_, byte)| byte).collect();
        let may_occur = needle.windows(4).all(|gram| self.grams[slot(gram)]);
        let (mut from, end) = if may_occur {
            (self.position(text, span.start), self.position(text, span.end))
        } else {
            (0, 0)
        };
        std::iter::from_fn(move || {
            let last = needle.len().checked_sub(1)?;
            let at = from + memmem::find(self.squeezed.get(from..end)?, &needle)?;
            from = at + needle.len();
            Some(self.offset(text, at)?..self.offset(text, at + last)? + 1)
        })
    }

    /// How many bytes of `squeezed` come from before `offset` in the text.
    fn position(&self, text: &[u8], offset: usize) -> usize {
        let Some(mark) = self.offsets.partition_point(|&at| at < offset).checked_sub(1) else {
            return 0;
        };
        mark * STRIDE + squeeze(&text[self.offsets[mark]..offset.min(text.len())]).count()
    }

    fn offset(&self, text: &[u8], position: usize) -> Option<usize> {
        let mark = self.offsets[position / STRIDE];
        squeeze(&text[mark..]).nth(position % STRIDE).map(|(at, _)| mark + at)
    }
}

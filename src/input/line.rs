//! Splits bytes into decoded lines.

use std::borrow::Cow;

use encoding_rs::GB18030;

use super::json_line;
use crate::log::{Origin, SourceLine};

/// Calls `each` with every line that is not blank, and the offset in `bytes` at which it starts.
/// A carriage return ends a line without advancing its number.
pub(crate) fn split_lines(
    bytes: &[u8],
    first_number: u64,
    mut each: impl FnMut(usize, SourceLine),
) {
    let (mut number, mut start) = (first_number, 0);
    for end in memchr::memchr2_iter(b'\n', b'\r', bytes).chain([bytes.len()]) {
        let raw = &bytes[start..end];
        if !raw.trim_ascii().is_empty() {
            let text = decode(raw);
            match json_line::unwrap(&text) {
                Some(inner) => {
                    let pieces = inner.split(['\n', '\r']).filter(|piece| !piece.trim().is_empty());
                    pieces.for_each(|piece| {
                        each(start, SourceLine::new(number, piece, Origin::Output))
                    });
                }
                None => each(start, SourceLine::new(number, &text, Origin::Unknown)),
            }
        }
        number += u64::from(bytes.get(end) == Some(&b'\n'));
        start = end + 1;
    }
}

/// Each line is decoded alone, as a log can mix the encodings of the programs that wrote it.
fn decode(raw: &[u8]) -> Cow<'_, str> {
    let raw = raw.strip_prefix(b"\xef\xbb\xbf").unwrap_or(raw);
    if let Ok(text) = str::from_utf8(raw) {
        return Cow::Borrowed(text);
    }
    let chinese = GB18030.decode_without_bom_handling_and_without_replacement(raw);
    chinese.unwrap_or_else(|| String::from_utf8_lossy(raw))
}

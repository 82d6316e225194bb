//! Splits bytes into decoded lines.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use super::record;
use crate::read::log::{Origin, SourceLine};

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
            match record::unwrap(&text) {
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
fn decode(line: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(line, true);
    detector.guess(Some(b"cn"), Utf8Detection::Allow).decode(line).0
}

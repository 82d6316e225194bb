//! Finds words that look random, as keys do and names do not.

use std::ops::Range;

/// Shorter words mix letters and digits by design: `w4a8`, `cu121`, `resnet50x4`.
const MIN_LEN: usize = 16;

/// What base64 and UUIDs have between their letters and digits.
const JOINTS: &[u8] = b"+/_-";

/// Each stretch of words, with nothing but joints between them, that no person would have chosen.
pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let (bytes, mut found) = (text.as_bytes(), Vec::new());
    let mut stretch: Vec<Range<usize>> = Vec::new();
    let mut start = 0;
    for run in bytes
        .chunk_by(|one, next| one.is_ascii_alphanumeric() == next.is_ascii_alphanumeric())
        .chain([&b" "[..]])
    {
        let span = start..start + run.len();
        start = span.end;
        if run[0].is_ascii_alphanumeric() && !is_readable(run) {
            stretch.push(span);
        } else if run.len() > 2 || !run.iter().all(|byte| JOINTS.contains(byte)) {
            let words: Vec<&[u8]> = stretch.iter().map(|word| &bytes[word.clone()]).collect();
            if let ([first, ..], [.., last]) = (&stretch[..], &stretch[..])
                && is_random(&words)
            {
                found.push(first.start..last.end);
            }
            stretch.clear();
        }
    }
    found.extend(uuids(text));
    found
}

fn is_random(words: &[&[u8]]) -> bool {
    let longest = words.iter().map(|word| word.len()).max().unwrap_or(0);
    let count: usize = words.iter().map(|word| pieces(word).count()).sum();
    count >= 4
        && (longest >= MIN_LEN || longest >= MIN_LEN * 3 / 4 && words.concat().len() >= 2 * MIN_LEN)
}

/// Whether most of a word is made of what can be spoken, or of long numbers.
fn is_readable(word: &[u8]) -> bool {
    let is_vowel = |byte: &u8| b"aeiouy".contains(&byte.to_ascii_lowercase());
    let is_spoken = |piece: &&[u8]| match piece[0] {
        b'0'..=b'9' => piece.len() >= 4,
        _ => {
            piece.len() >= 3
                && 5 * piece.iter().filter(|byte| is_vowel(byte)).count() >= piece.len()
        }
    };
    let spoken: usize = pieces(word).filter(is_spoken).map(<[u8]>::len).sum();
    let numbers = pieces(word).filter(|piece| piece[0].is_ascii_digit()).count();
    let is_hex = numbers > 1 && word.iter().all(u8::is_ascii_hexdigit);
    let is_choppy = is_hex
        || (numbers > 2 || word.len() < 3 * pieces(word).count()) && 3 * spoken <= 2 * word.len();
    word.starts_with(b"0x") || 2 * spoken > word.len() && !(is_choppy && word.len() >= MIN_LEN)
}

/// `Conv`, `2`, `D`, `Backprop`.
fn pieces(word: &[u8]) -> impl Iterator<Item = &[u8]> {
    let starts_piece = move |&at: &usize| {
        let is_in_capitals = word[at - 1].is_ascii_uppercase()
            && !word.get(at + 1).is_some_and(u8::is_ascii_lowercase);
        word[at].is_ascii_digit() != word[at - 1].is_ascii_digit()
            || word[at].is_ascii_uppercase() && !is_in_capitals
    };
    let ends = (1..word.len()).filter(starts_piece).chain([word.len()]);
    ends.scan(0, |start, end| Some(&word[std::mem::replace(start, end)..end]))
}

fn uuids(text: &str) -> impl Iterator<Item = Range<usize>> {
    const FORM: &[u8] = b"00000000-0000-0000-0000-000000000000";
    let fits = |(byte, form): (&u8, &u8)| {
        if *form == b'-' { byte == form } else { byte.is_ascii_hexdigit() }
    };
    let windows = text.as_bytes().windows(FORM.len()).enumerate();
    windows
        .filter(move |(_, window)| window.iter().zip(FORM).all(fits))
        .map(|(at, _)| at..at + FORM.len())
}

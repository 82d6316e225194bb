//! Finds IP and e-mail addresses.

use std::net::{Ipv4Addr, Ipv6Addr};
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

static ADDRESSES: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?-u)(?<email>[\w.+-]+@[A-Za-z][\w-]*(?:\.[\w-]+)*\.[A-Za-z]{2,})|\b\d+(?:\.\d+){3,}\b|\b[0-9a-fA-F]{1,4}(?::[0-9a-fA-F]{0,4}){2,7}\b",
    ).expect("a valid pattern")
});

/// The first two numbers of the libraries' four-part versions are no higher than this.
const HIGHEST_VERSION: u8 = 13;

const VERSION_WORDS: &[&str] =
    &["version", "cudnn", "cuda", "cublas", "nccl", "tensorrt", "opencv", "driver", "==", ".so"];

/// Each with the word that stands in for its kind.
pub(super) fn find(text: &str) -> impl Iterator<Item = (Range<usize>, &'static str)> {
    ADDRESSES.captures_iter(text).filter_map(|captures| {
        let found = captures.get_match();
        // A prompt and scp have a folder after the host.
        let is_email = captures.name("email").is_some()
            && ![":~", ":/"].iter().any(|folder| text[found.end()..].starts_with(folder));
        let kind = is_email
            .then_some("email")
            .or(is_ip(&text[..found.start()], found.as_str()).then_some("ip"));
        Some((found.range(), kind?))
    })
}

/// Four numbers with dots are also how NVIDIA writes versions.
fn is_ip(before: &str, text: &str) -> bool {
    let Ok(address) = text.parse::<Ipv4Addr>() else {
        return text.parse::<Ipv6Addr>().is_ok() && text.contains(|c: char| c.is_ascii_digit());
    };
    let lead =
        before[before.floor_char_boundary(before.len().saturating_sub(16))..].to_ascii_lowercase();
    let last_word = lead.trim_end().rsplit([' ', ',', ';', '(']).next().unwrap_or_default();
    let is_address =
        ["ip=", "ip:", "addr", "//", "@", "host"].iter().any(|word| last_word.contains(word));
    let is_named_so = VERSION_WORDS.iter().any(|word| last_word.contains(word))
        && !last_word.starts_with("cuda:");
    let is_version = is_named_so
        || !address.is_private()
            && address.octets()[..2].iter().all(|&part| part <= HIGHEST_VERSION);
    !address.is_loopback() && !address.is_unspecified() && (is_address || !is_version)
}

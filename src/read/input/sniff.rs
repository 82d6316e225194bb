//! Tells what a stream is from its first bytes.

use encoding_rs::Encoding;

use super::packed::Decompressor;

/// Whether a file that starts with these bytes is something other than a log, such as a checkpoint.
///
/// Give it the first few kilobytes. Gzip, zstd, UTF-16 and logs padded with NUL count as logs.
pub fn looks_binary(head: &[u8]) -> bool {
    const MAGIC: [&[u8]; 5] = [b"GGUF", b"\x93NUMPY", b"\x89", b"\x7fELF", b"PAR1"];
    if Decompressor::for_head(head).is_some() || Encoding::for_bom(head).is_some() {
        return false;
    }
    // Safetensors opens with the length of its header, which is JSON.
    let is_safetensors = head.get(4..10) == Some(b"\0\0\0\0{\"");
    let written = head.iter().filter(|&&byte| byte != 0);
    let controls = written.clone().filter(|byte| matches!(byte, 1..=6 | 14..=26 | 28..=31)).count();
    is_safetensors
        || other_archive(head).is_some()
        || MAGIC.iter().any(|magic| head.starts_with(magic))
        || controls * 32 > written.count()
}

/// The name of a compressed format that is not read.
pub(super) fn other_archive(head: &[u8]) -> Option<&'static str> {
    let formats: [(&[u8], &str); 7] = [
        (b"\xfd7zXZ", "xz"),
        (b"\x04\x22\x4d\x18", "lz4"),
        (b"Rar!\x1a", "rar"),
        (b"\x1f\x9d\x90", "compress"),
        (b"BZh", "bzip2"),
        (b"PK\x03\x04", "zip"),
        (b"7z\xbc\xaf", "7z"),
    ];
    formats.iter().find(|(magic, _)| head.starts_with(magic)).map(|&(_, name)| name)
}

pub(crate) fn looks_like_notebook(head: &[u8]) -> bool {
    let first_key =
        head.trim_ascii_start().strip_prefix(b"{").unwrap_or_default().trim_ascii_start();
    [&b"\"cells\""[..], b"\"nbformat", b"\"metadata\""].iter().any(|key| first_key.starts_with(key))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn padded_and_wide_logs_are_not_binary() {
        assert!(!looks_binary(&[b"\0".repeat(3000), b"step 1\n".to_vec()].concat()));
        assert!(!looks_binary(b"s\0t\0e\0p\0 \x001\0\n\0"));
        assert!(!looks_binary(b"\x1b[31mred\x1b[0m\r\x08"));
    }

    #[test]
    fn checkpoints_are_binary() {
        assert!(looks_binary(b"PK\x03\x04archive/data.pkl"));
        assert!(looks_binary(b"\x40\x20\0\0\0\0\0\0{\"weight\":{\"dtype\":\"F32\"}}"));
        assert!(looks_binary(&(0..=255).collect::<Vec<u8>>()));
    }
}

//! Reads the kernel's files of named counters.
//!
//! procfs knows no cgroup counters, and refuses the shorter `status` and `meminfo` of gVisor.

use std::path::Path;

/// Empty if the file cannot be read.
pub(super) struct Counters(String);

impl Counters {
    pub(super) fn read(path: impl AsRef<Path>) -> Self {
        Self(String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned())
    }

    /// The words after `name` on the line that starts with it.
    fn words(&self, name: &str) -> impl Iterator<Item = &str> {
        self.0
            .lines()
            .find_map(|line| line.strip_prefix(name))
            .unwrap_or_default()
            .split_whitespace()
    }

    pub(super) fn word(&self, name: &str) -> Option<&str> {
        self.words(name).next()
    }

    pub(super) fn get(&self, name: &str) -> Option<u64> {
        self.word(name)?.parse().ok()
    }

    /// A counter that is printed with its unit, or in bytes with none.
    pub(super) fn bytes(&self, name: &str) -> Option<u64> {
        self.get(name)?.checked_mul(match self.words(name).nth(1) {
            Some("kB" | "KiB") => 1 << 10,
            Some("MiB") => 1 << 20,
            _ => 1,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counter_is_read_whatever_else_its_file_lacks() {
        let status = Counters("Name:\tpython\nVmRSS:\t900 kB\n".to_owned());
        assert_eq!((status.bytes("VmRSS:"), status.bytes("RssAnon:")), (Some(900 << 10), None));
    }
}

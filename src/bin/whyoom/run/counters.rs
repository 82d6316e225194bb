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

    /// The first number after `name` on the line that starts with it.
    pub(super) fn get(&self, name: &str) -> Option<u64> {
        let rest = self.0.lines().find_map(|line| line.strip_prefix(name))?;
        rest.split_whitespace().next()?.parse().ok()
    }

    /// The bytes of a counter that is printed in KiB.
    pub(super) fn kib(&self, name: &str) -> Option<u64> {
        self.get(name)?.checked_mul(1024)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_counter_is_read_whatever_else_its_file_lacks() {
        let status = Counters("Name:\tpython\nVmRSS:\t900 kB\n".to_owned());
        assert_eq!((status.kib("VmRSS:"), status.kib("RssAnon:")), (Some(900 << 10), None));
    }
}

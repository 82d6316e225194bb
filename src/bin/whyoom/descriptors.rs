//! The files that whyoom was started with, which are the job's to hold and not its own.

#![expect(unsafe_code, reason = "an inherited descriptor has no owner to drop")]

use std::fs::File;
use std::path::Path;

/// Closes those past the standard three, unless `kept` names one, as `/dev/fd/3` does. While
/// whyoom held one, its lock would stay taken and its pipe would never end.
pub(crate) fn close_inherited(kept: Option<&Path>) {
    let open = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let others = open
        .map(|entry| entry.file_name())
        .filter(|name| kept.and_then(Path::file_name) != Some(name));
    let numbers: Vec<i32> = others.filter_map(|name| name.to_str()?.parse().ok()).collect();
    for number in numbers.into_iter().filter(|&number| number > 2) {
        // SAFETY: all that Rust opens is closed on exec, so nothing here owns one that is not.
        unsafe {
            if libc::fcntl(number, libc::F_GETFD) == 0 {
                libc::close(number);
            }
        }
    }
}

/// Puts `/dev/null` in the place of standard input, output or error.
pub(crate) fn let_go(number: usize) {
    use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};
    let replace = [dup2_stdin::<File>, dup2_stdout, dup2_stderr][number];
    let _ = File::options().read(true).write(true).open("/dev/null").map(replace);
}

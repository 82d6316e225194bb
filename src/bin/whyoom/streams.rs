//! Waiting for, and writing to, streams that other processes share.

use std::io::{self, ErrorKind, Write};
use std::time::Duration;

/// Between two tries at what cannot be waited for.
const PAUSE: Duration = Duration::from_millis(1);

/// Writes all of `bytes` now, even to a stream that refuses to block.
pub(crate) fn pass_on(sink: &mut impl Write, mut bytes: &[u8]) -> io::Result<()> {
    loop {
        let result = if bytes.is_empty() { sink.flush().map(|()| 0) } else { sink.write(bytes) };
        match result {
            Ok(_) if bytes.is_empty() => return Ok(()),
            Ok(0) => return Err(ErrorKind::WriteZero.into()),
            Ok(len) => bytes = &bytes[len..],
            Err(error) if is_transient(&error) => std::thread::sleep(PAUSE),
            Err(error) => return Err(error),
        }
    }
}

/// Whether `is_done` came true in time.
#[cfg(unix)]
pub(crate) fn wait_until(timeout: Duration, is_done: impl Fn() -> bool) -> bool {
    let started = std::time::Instant::now();
    while !is_done() {
        if started.elapsed() >= timeout {
            return false;
        }
        std::thread::sleep(PAUSE);
    }
    true
}

pub(crate) fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::WouldBlock)
}

/// Whether a read would return at once. A signal ends the wait early.
#[cfg(unix)]
pub(crate) fn wait_for_input(source: impl std::os::fd::AsFd, timeout: Duration) -> bool {
    use rustix::event::{PollFd, PollFlags, poll};
    let ready = poll(&mut [PollFd::new(&source, PollFlags::IN)], timeout.try_into().ok().as_ref());
    !matches!(ready, Ok(0) | Err(rustix::io::Errno::INTR))
}

/// Elsewhere a read simply blocks.
#[cfg(not(unix))]
pub(crate) fn wait_for_input(_: impl io::Read, _: Duration) -> bool {
    true
}

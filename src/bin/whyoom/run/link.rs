//! The socket between the parent and the watcher.

use std::env;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::{Deserialize, Serialize};

use crate::streams::wait_for_input;

/// The watcher has the job's arguments and not whyoom's name, so that `pkill` picks it when it picks
/// the job.
pub(super) const NAME: &str = "job-watcher";

/// Requests are padded to this, so that one read takes one.
const REQUEST_LEN: usize = 64;

/// What the parent says. Each is answered with yes or no.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) enum Request {
    /// `-o` names the job's standard input, which the watcher cannot see.
    SpareTarget,
    Started {
        pid: u32,
    },
    /// Did the watcher receive this signal too?
    Received {
        signal: i32,
    },
    /// The job is suspended, and its terminal should be as it left it.
    Stopped,
    /// Was any of its output lost?
    Ended {
        status: u8,
    },
}

/// The parent's end.
pub(super) struct Parent {
    socket: UnixStream,
    pub(super) watcher: i32,
}

impl Parent {
    /// Starts the watcher. Returns the standard output and error that it has made for the job.
    pub(super) fn start() -> io::Result<(Self, [OwnedFd; 2])> {
        let (socket, theirs) = UnixStream::pair()?;
        let watcher = Command::new(env::current_exe()?)
            .arg0(NAME)
            .args(env::args_os().skip(1))
            .stdin(OwnedFd::from(theirs))
            .spawn()?;
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
        let mut enclosed = RecvAncillaryBuffer::new(&mut space);
        recvmsg(&socket, &mut [IoSliceMut::new(&mut [0])], &mut enclosed, RecvFlags::empty())?;
        let Some(RecvAncillaryMessage::ScmRights(streams)) = enclosed.drain().next() else {
            return Err(io::Error::other("the watcher did not start"));
        };
        // Unlike what is received, a copy is closed when the job starts.
        let streams: Vec<OwnedFd> = streams.map(|end| end.try_clone()).collect::<Result<_, _>>()?;
        let streams = streams.try_into().map_err(|_| io::Error::other("too many open files"))?;
        Ok((Self { socket, watcher: watcher.id().cast_signed() }, streams))
    }

    /// A watcher that has gone says no.
    pub(super) fn ask(&self, request: Request) -> bool {
        self.tell(request);
        self.answer()
    }

    pub(super) fn tell(&self, request: Request) {
        let text = format!("{:REQUEST_LEN$}", serde_json::json!(request).to_string());
        let _ = (&self.socket).write_all(text.as_bytes());
    }

    pub(super) fn answers_within(&self, timeout: Duration) -> bool {
        wait_for_input(&self.socket, timeout)
    }

    pub(super) fn answer(&self) -> bool {
        let mut answer = [0];
        (&self.socket).read_exact(&mut answer).is_ok() && answer == [1]
    }
}

/// The watcher's end.
pub(super) struct Watcher(UnixStream);

impl Watcher {
    /// `None` unless this process was started as the watcher.
    pub(super) fn inherited() -> Option<Self> {
        env::args_os().next().filter(|name| name == NAME)?;
        Some(Self(io::stdin().as_fd().try_clone_to_owned().ok()?.into()))
    }

    pub(super) fn offer(&self, [out, err]: [OwnedFd; 2]) -> io::Result<()> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(2))];
        let (streams, mut enclosed) =
            ([out.as_fd(), err.as_fd()], SendAncillaryBuffer::new(&mut space));
        enclosed.push(SendAncillaryMessage::ScmRights(&streams));
        sendmsg(&self.0, &[IoSlice::new(&[0])], &mut enclosed, SendFlags::empty())?;
        Ok(())
    }

    /// `None` if none came in time, and an error once the parent has gone.
    pub(super) fn request(&self, timeout: Duration) -> io::Result<Option<Request>> {
        if !wait_for_input(&self.0, timeout) {
            return Ok(None);
        }
        let mut text = [0; REQUEST_LEN];
        (&self.0).read_exact(&mut text)?;
        Ok(Some(serde_json::from_slice(&text)?))
    }

    pub(super) fn answer(&self, is_yes: bool) {
        let _ = (&self.0).write_all(&[is_yes.into()]);
    }
}

//! Passes the job's output on as it comes, and into the transcript.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileTypeExt;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::thread;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use same_file::Handle;

use super::job::Job;
use super::terminal::StandIn;
use super::transcript::Transcript;

use crate::files::READ_SIZE;
use crate::outcome::complain;
use crate::streams::{is_transient, pass_on};

pub(super) const STREAMS: usize = 2;

/// No pipe holds more, so what follows was written after a flush began.
const MAX_BUFFERED: usize = 1 << 20;

pub(super) struct Relay {
    /// For standard output and error, which may share one. Its thread closes it by dropping it.
    channels: [Weak<Channel>; STREAMS],
    totals: Arc<Totals>,
}

#[derive(Default)]
struct Totals {
    read: AtomicUsize,
    has_lost_output: AtomicBool,
}

struct Channel {
    /// 0 for standard output, and 1 for error.
    stream: usize,
    source: File,
    sink: File,
    terminal: Option<StandIn>,
    /// Whoever holds it may read, so that a flush and the thread keep the order.
    buffer: Mutex<Vec<u8>>,
    transcript: Arc<Transcript>,
    totals: Arc<Totals>,
}

impl Relay {
    /// Returns the job's standard output and error.
    pub(super) fn start(transcript: &Arc<Transcript>) -> io::Result<(Self, [OwnedFd; 2])> {
        let totals = Arc::default();
        let open = |stream, own| Channel::start(stream, own, transcript, &totals);
        let (stdout, stderr) = (io::stdout(), io::stderr());
        let (out, out_end) = open(0, stdout.as_fd())?;
        // Where both streams end in one place, one channel keeps their order.
        let is_one =
            Handle::stdout().is_ok_and(|own| Handle::stderr().is_ok_and(|other| own == other));
        let (err, err_end) =
            if is_one { (out.clone(), out_end.try_clone()?) } else { open(1, stderr.as_fd())? };
        Ok((Self { channels: [out, err], totals }, [out_end, err_end]))
    }

    fn open(&self) -> impl Iterator<Item = Arc<Channel>> {
        self.channels.iter().filter_map(Weak::upgrade)
    }

    /// Passes on all that has been written so far, however slow the reader.
    pub(super) fn flush(&self) {
        self.open().for_each(|channel| channel.flush());
    }

    /// A pipe's reader may be suspended together with the job, and is not waited for.
    pub(super) fn flush_terminals(&self) {
        self.open()
            .filter(|channel| channel.terminal.is_some())
            .for_each(|channel| channel.flush());
    }

    pub(super) fn serve(&self, job: Job) {
        self.open().for_each(|channel| {
            channel.terminal.iter().for_each(|terminal| terminal.serve(job, channel.stream == 0))
        });
    }

    /// By their descriptors, 1 and 2.
    pub(super) fn closed_streams(&self) -> impl Iterator<Item = usize> {
        (1..)
            .zip(&self.channels)
            .filter(|(_, channel)| channel.strong_count() == 0)
            .map(|(number, _)| number)
    }

    pub(super) fn bytes_read(&self) -> usize {
        self.totals.read.load(Relaxed)
    }

    pub(super) fn has_lost_output(&self) -> bool {
        self.totals.has_lost_output.load(Relaxed)
    }
}

impl Channel {
    /// A channel to `own`, and the end that the job writes to.
    fn start(
        stream: usize,
        own: BorrowedFd<'_>,
        transcript: &Arc<Transcript>,
        totals: &Arc<Totals>,
    ) -> io::Result<(Weak<Self>, OwnedFd)> {
        let mut sink = File::from(own.try_clone_to_owned()?);
        // What takes no writes at all is the job's to find out about.
        if !sink.metadata()?.file_type().is_socket()
            && sink.write(&[]).is_err_and(|error| !is_transient(&error))
        {
            return Ok((Weak::new(), sink.into()));
        }
        let (terminal, source, end) = match StandIn::open(&sink) {
            Some((terminal, source, end)) => (Some(terminal), source, end),
            None => io::pipe().map(|(reader, writer)| (None, reader.into(), writer.into()))?,
        };
        rustix::io::ioctl_fionbio(&source, true)?;
        let channel = Arc::new(Self {
            stream,
            source: source.into(),
            sink,
            terminal,
            buffer: Mutex::new(vec![0; READ_SIZE]),
            transcript: Arc::clone(transcript),
            totals: Arc::clone(totals),
        });
        let handle = Arc::downgrade(&channel);
        thread::Builder::new()
            .spawn(move || while channel.wait() && channel.pump().is_some() {})?;
        Ok((handle, end))
    }

    /// Waits for output. False once the reader has gone, which the job then finds by the next write.
    fn wait(&self) -> bool {
        let mut ends =
            [PollFd::new(&self.source, PollFlags::IN), PollFd::new(&self.sink, PollFlags::empty())];
        let timeout = self.terminal.as_ref().and_then(|terminal| terminal.tick().try_into().ok());
        let _ = poll(&mut ends, timeout.as_ref());
        !ends[0].revents().is_empty()
            || !ends[1].revents().intersects(PollFlags::ERR | PollFlags::HUP)
    }

    fn flush(&self) {
        let mut left = MAX_BUFFERED;
        while left > 0
            && let Some(len @ 1..) = self.pump()
        {
            left = left.saturating_sub(len);
        }
    }

    /// Passes on what there is, and returns its length. `None` when either end has closed.
    fn pump(&self) -> Option<usize> {
        let mut buffer = self.buffer.lock().unwrap_or_else(PoisonError::into_inner);
        if self.terminal.as_ref().is_some_and(StandIn::waits_for_foreground) {
            return Some(0);
        }
        let read = (&self.source).read(&mut buffer);
        self.terminal.iter().for_each(StandIn::follow);
        let bytes = match read {
            Err(error) if is_transient(&error) => return Some(0),
            // A pseudo-terminal ends with an error.
            Ok(0) | Err(_) => return None,
            Ok(len) => &buffer[..len],
        };
        let written = pass_on(&mut &self.sink, bytes);
        self.transcript.take(self.stream, bytes);
        self.totals.read.fetch_add(bytes.len(), Relaxed);
        match written.as_ref().map_err(|error| (error, Errno::from_io_error(error))) {
            Err((_, Some(Errno::PIPE | Errno::CONNRESET))) => return None,
            Err(_) if self.terminal.is_some() => return None,
            // A full disk may have room again, and a broken pipe would be a worse answer to it.
            Err((error, _)) if !self.totals.has_lost_output.swap(true, Relaxed) => {
                complain(format!("cannot pass on the job's output: {error}"));
            }
            _ => {}
        }
        Some(bytes.len())
    }
}

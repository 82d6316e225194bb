//! Where a report goes, and in what style.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use clap::ColorChoice;
use same_file::Handle;
use terminal_size::{Height, Width, terminal_size_of};
use whyoom::{Report, Style};

use crate::args::{Format, ReportArgs};
use crate::files::Input;
use crate::outcome::{Outcome, about};

/// Longer lines are hard to read, and shorter ones cannot hold the report.
const WIDTHS: std::ops::RangeInclusive<usize> = 40..=100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stream {
    Out,
    Err,
}

pub(crate) struct Output {
    pub(crate) style: Style,
    /// The report goes to a stream, where it can be followed by a newer one.
    pub(crate) is_stream: bool,
    /// `None` once the reader has gone.
    sink: Option<Box<dyn Write>>,
}

impl Output {
    /// The file that was asked for, or else `stream`.
    pub(crate) fn new(args: &ReportArgs, stream: Stream, inputs: &[Input]) -> io::Result<Self> {
        let Some(path) = &args.output else { return Ok(Self::to_stream(args, stream)) };
        let sink = Box::new(Replacing { file: open(path, inputs)?, is_emptied: false });
        Ok(Self { is_stream: false, ..Self::styled(args, sink, None, false) })
    }

    pub(crate) fn to_stream(args: &ReportArgs, stream: Stream) -> Self {
        let (out, err) = (io::stdout, io::stderr);
        match stream {
            Stream::Out => {
                Self::styled(args, Box::new(out()), terminal_size_of(out()), out().is_terminal())
            }
            Stream::Err => {
                Self::styled(args, Box::new(err()), terminal_size_of(err()), err().is_terminal())
            }
        }
    }

    fn styled(
        args: &ReportArgs,
        sink: Box<dyn Write>,
        size: Option<(Width, Height)>,
        is_terminal: bool,
    ) -> Self {
        let mut style = Style::default();
        style.format = match args.format {
            Format::Text => whyoom::Format::Text,
            Format::Json => whyoom::Format::Json,
            Format::Markdown => whyoom::Format::Markdown,
        };
        style.lang = args.lang();
        style.redact = args.redacts();
        style.width = size.map_or(style.width, |(width, _)| {
            usize::from(width.0).clamp(*WIDTHS.start(), *WIDTHS.end())
        });
        let is_declined = anstyle_query::no_color()
            || std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        style.color = args.color == ColorChoice::Always
            || args.color == ColorChoice::Auto && is_terminal && !is_declined;
        if style.color {
            anstyle_query::windows::enable_ansi_colors();
        }
        Self { style, is_stream: true, sink: Some(sink) }
    }

    /// A closed pipe is no error: the reader has seen enough.
    pub(crate) fn write(&mut self, text: &str) -> io::Result<()> {
        let Some(sink) = &mut self.sink else { return Ok(()) };
        match sink.write_all(text.as_bytes()).and_then(|()| sink.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.sink = None,
            Err(error) => {
                return Err(io::Error::other(format!("cannot write the report: {error}")));
            }
            Ok(()) => {}
        }
        Ok(())
    }

    pub(crate) fn report(&mut self, report: &Report) -> io::Result<Outcome> {
        self.write(&report.render(&self.style))?;
        Ok(Outcome::of(report))
    }
}

/// A file that keeps what it held until there is something to put in its place.
struct Replacing {
    file: File,
    is_emptied: bool,
}

impl Write for Replacing {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !std::mem::replace(&mut self.is_emptied, true) && self.file.metadata()?.is_file() {
            self.file.set_len(0)?;
        }
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

fn open(path: &Path, inputs: &[Input]) -> io::Result<File> {
    // Only a regular file can be lost, and opening anything else can block.
    let target = path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let is_target = |input: &Input| match input {
        Input::Stdin => Handle::stdin().ok() == target,
        Input::File { path, .. } => path.is_file() && Handle::from_path(path).ok() == target,
    };
    if target.is_some() && inputs.iter().any(is_target) {
        return Err(about(
            path,
            &io::Error::other("is also an input, so the report was not written over it"),
        ));
    }
    File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
        .map_err(|error| about(path, &error))
}

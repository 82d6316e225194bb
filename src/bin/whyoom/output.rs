//! Where a report goes, and in what style.

use std::io::{self, IsTerminal, Write};

use clap::ColorChoice;
use same_file::Handle;
use terminal_size::{Height, Width, terminal_size_of};
use whyoom::{Report, Style};

use crate::args::{Format, ReportArgs};
use crate::files::Input;
use crate::outcome::{Outcome, complain};
use crate::streams::pass_on;
use crate::target::Target;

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
    /// The file that was asked for could not be written, and the stream took its place.
    was_diverted: bool,
    /// Until the first write.
    target: Option<Target>,
    /// `None` once the reader has gone.
    sink: Option<Box<dyn Write + Send>>,
}

impl Output {
    /// The file that was asked for, or else `stream`.
    pub(crate) fn new(args: &ReportArgs, stream: Stream, inputs: &[Input]) -> Self {
        let own = Self::to_stream(args, stream);
        match args.output.as_ref().map(|path| Target::new(path, inputs)) {
            None => own,
            // What a stream has already put in its file stays.
            Some(target) if target.is(Handle::stderr()) => Self::to_stream(args, Stream::Err),
            Some(target) if stream == Stream::Out && target.is(Handle::stdout()) => own,
            target => {
                Self { style: Self::style(args, None, false), is_stream: false, target, ..own }
            }
        }
    }

    pub(crate) fn to_stream(args: &ReportArgs, stream: Stream) -> Self {
        let (out, err) = (io::stdout(), io::stderr());
        let (style, sink): (_, Box<dyn Write + Send>) = match stream {
            Stream::Out => {
                (Self::style(args, terminal_size_of(&out), out.is_terminal()), Box::new(out))
            }
            Stream::Err => {
                (Self::style(args, terminal_size_of(&err), err.is_terminal()), Box::new(err))
            }
        };
        Self { style, is_stream: true, was_diverted: false, target: None, sink: Some(sink) }
    }

    fn style(args: &ReportArgs, size: Option<(Width, Height)>, is_terminal: bool) -> Style {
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
        style
    }

    /// Takes the start of standard input, to tell whether it comes from the file that was asked for.
    pub(crate) fn spare(&mut self, input: &[u8]) {
        self.target.iter_mut().for_each(|target| target.compare(input));
    }

    /// A closed pipe is no error: the reader has seen enough.
    pub(crate) fn write(&mut self, text: &str) -> io::Result<()> {
        match self.target.take().map(|target| target.open()) {
            Some(Ok(file)) => self.sink = Some(Box::new(file)),
            Some(Err(error)) => {
                complain(error);
                self.was_diverted = true;
            }
            None => {}
        }
        let Some(sink) = &mut self.sink else { return Ok(()) };
        match pass_on(sink, text.as_bytes()) {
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

    pub(crate) fn patch(&mut self, report: &Report) -> io::Result<Outcome> {
        match report.patch(&self.style) {
            Ok(patch) => self.write(&patch)?,
            Err(why) if report.ran_out_of_memory() => return Err(io::Error::other(why)),
            Err(why) => complain(why),
        }
        Ok(Outcome::of(report))
    }

    /// A report that did not go where it was asked to is trouble, whatever it says.
    pub(crate) fn settle(self, outcome: Outcome) -> Outcome {
        if self.was_diverted { Outcome::Trouble } else { outcome }
    }
}

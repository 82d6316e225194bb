//! Gives each failure its traceback.

use super::dialect::MESSAGE_REACH;
use super::frame::{Frame, MAX_SOURCE, after_arrow, exception_start, own_lines};
use super::{Failure, mention};
use crate::read::{Doc, Line, Span};
use crate::vocab::Kind;

/// A deeper stack keeps its innermost frames.
const MAX_FRAMES: usize = 200;

/// IPython prints a statement with its neighbours, and Paddle a C++ stack before its message.
const MAX_LINES_APART: usize = 80;

/// How far below a message the traceback that follows it may start.
const MAX_LINES_AFTER: usize = 6;

/// An error's class, and what a wrapper puts before it, may stand between a statement and a message.
const MAX_WORDS_AFTER: usize = 3;

/// A launcher's own traceback says nothing about the job.
const LAUNCHERS: [&str; 5] = [
    "bin/torchrun",
    "distributed/run.py",
    "distributed/launch",
    "bin/accelerate",
    "accelerate/commands",
];

/// Gives each failure the traceback that ends in it, or else the one that follows it.
pub(super) fn attach(doc: &Doc, frames: &[Frame], failures: &mut [Failure]) {
    for nth in 0..failures.len() {
        let (earlier, rest) = failures.split_at_mut(nth);
        let failure = &mut rest[0];
        // A kill interrupts whatever was running, in another process as often as not.
        if failure.kind.is_kill() || failure.kind == Kind::WorkerFault {
            continue;
        }
        let line = doc.line_at(failure.span.start);
        let is_own = |at: usize| doc.line_at(at).may_share_writer(line);
        let previous = earlier.iter().rev().find(|other| {
            is_own(other.span.start) && doc.row(other.span.start) != doc.row(failure.span.start)
        });
        let floor = previous.map_or(0, |other| other.span.start);
        let split = frames.partition_point(|frame| frame.span.start < failure.span.start);
        let before = frames[..split].iter().rev().take_while(|frame| frame.span.start >= floor);
        failure.frames = leading_to(doc, failure, before.filter(|frame| is_own(frame.span.start)));
        if failure.frames.is_empty() {
            failure.frames = at_abort(doc, failure, &frames[split..]);
        }
        if failure.frames.is_empty() {
            failure.frames = following(
                doc,
                failure,
                frames[split..].iter().filter(|frame| is_own(frame.span.start)),
            );
        }
        if failure.frames.is_empty() {
            failure.frames.extend(lone_statement(doc, failure));
        }
    }
}

fn leading_to<'a>(
    doc: &Doc,
    failure: &Failure,
    backwards: impl Iterator<Item = &'a Frame>,
) -> Vec<Frame> {
    let writer = doc.line_at(failure.span.start);
    // The message's own class stands on its line.
    let mut end = failure.around(doc, 0, 0).start;
    let mut frames = Vec::new();
    for frame in backwards.take(MAX_FRAMES) {
        if is_broken(doc, writer, frame.span.end..end) {
            break;
        }
        end = frame.span.start;
        frames.push(frame.clone());
    }
    frames.reverse();
    frames
}

/// What faulthandler prints of the thread that aborted, innermost first and after any others.
fn at_abort(doc: &Doc, failure: &Failure, later: &[Frame]) -> Vec<Frame> {
    let heading = || {
        let abort = doc
            .find_in(
                "Fatal Python error: Aborted",
                failure.span.end..doc.around(failure.span.end, 0, MAX_LINES_APART).end,
            )
            .next()?;
        doc.find_in(
            "Current thread 0x",
            abort.end..doc.around(abort.end, 0, 16 * MAX_LINES_APART).end,
        )
        .next()
    };
    let Some(row) = heading().map(|heading| doc.row(heading.start)) else { return Vec::new() };
    let below = later.iter().skip_while(|frame| doc.row(frame.span.start) <= row).zip(row + 1..);
    let own = below.take_while(|(frame, row)| doc.row(frame.span.start) == *row).take(MAX_FRAMES);
    let mut frames: Vec<Frame> =
        own.map(|(frame, _)| Frame { source: String::new(), ..frame.clone() }).collect();
    frames.reverse();
    frames
}

fn following<'a>(
    doc: &Doc,
    failure: &Failure,
    forwards: impl Iterator<Item = &'a Frame>,
) -> Vec<Frame> {
    let writer = doc.line_at(failure.span.start);
    let mut frames: Vec<Frame> = Vec::new();
    for frame in forwards.take(MAX_FRAMES) {
        let belongs = match frames.last() {
            None => {
                doc.row(frame.span.start) <= doc.row(failure.span.end) + MAX_LINES_AFTER
                    && frame.span.start <= failure.span.end + MESSAGE_REACH
            }
            Some(last) => !is_broken(doc, writer, last.span.end..frame.span.start),
        };
        if !belongs {
            break;
        }
        frames.push(frame.clone());
    }
    // A traceback that ends in an error of its own is that error's.
    let is_foreign = |last: &Frame| {
        let after = own_lines(doc, writer, last.span.end..doc.around(last.span.end, 0, 3).end);
        after.map(|line| doc.slice(line)).any(is_foreign_error)
    };
    let is_launcher = |frame: &Frame| LAUNCHERS.iter().any(|path| frame.path.contains(path));
    if frames.last().is_some_and(is_foreign) || frames.iter().any(is_launcher) {
        Vec::new()
    } else {
        frames
    }
}

/// Whether what stands between two parts of a traceback shows that they are not of one.
fn is_broken(doc: &Doc, writer: &Line, between: Span) -> bool {
    if between.is_empty() {
        return false;
    }
    let rows = doc.row(between.start)..doc.row(between.end);
    if rows.len() > 16 * MAX_LINES_APART
        || doc.lines()[rows.start + 1..=rows.end].iter().any(|line| line.follows_gap)
    {
        return true;
    }
    own_lines(doc, writer, between).map(|line| doc.slice(line)).enumerate().any(|(nth, line)| {
        let opens_traceback =
            line.contains("Traceback (most") && !line.contains("Original") && !line.contains("C++");
        nth > MAX_LINES_APART || opens_traceback || is_foreign_error(line)
    })
}

fn is_foreign_error(line: &str) -> bool {
    const WRAPPING: [&str; 11] = [
        "memory",
        "alloc",
        "exhausted",
        "caught",
        "torchscript",
        "graph execution",
        "root error",
        "in user code",
        "exception encountered",
        "backend=",
        "onnxruntime",
    ];
    exception_start(line).is_some_and(|start| {
        let error = line[start..].to_ascii_lowercase();
        let has_text = error.split_once(':').is_none_or(|(_, text)| !text.trim().is_empty());
        has_text && !WRAPPING.iter().any(|word| error.contains(word))
    })
}

/// People often paste just the statement and the error, on one line or two.
fn lone_statement(doc: &Doc, failure: &Failure) -> Option<Frame> {
    let row = doc.row(failure.span.start);
    let earlier =
        doc.lines()[row.saturating_sub(2)..row].iter().rev().map(|line| line.span.clone());
    let is_marks = |span: &Span| doc.slice(span.clone()).chars().all(|c| " ^~╰─╯".contains(c));
    let own_line = failure.around(doc, 0, 0).start..failure.span.start;
    [own_line].into_iter().chain(earlier.filter(|span| !is_marks(span)).take(1)).find_map(|span| {
        let text = doc.slice(span.clone());
        let source = statement_in(after_arrow(text).map_or(text, |(_, source)| source))?;
        // A sentence that names a call goes on after it.
        let after = text.rsplit_once(source).map_or("", |(_, after)| after);
        if mention::is_advised(doc, span.start + text.find(source)?)
            || after.split('#').next()?.split_whitespace().count() > MAX_WORDS_AFTER
        {
            return None;
        }
        Some(Frame { source: source.to_owned(), span, ..Frame::default() })
    })
}

/// From the first call in `text`, with what it is assigned to, to the last bracket.
fn statement_in(text: &str) -> Option<&str> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || "_.".contains(c);
    let call = text.match_indices('(').find_map(|(at, _)| {
        let name = &text[text[..at].trim_end_matches(is_name).len()..at];
        name.rsplit('.')
            .next()?
            .starts_with(|c: char| c.is_ascii_lowercase() || c == '_')
            .then_some(at - name.len())
    })?;
    let start = text[..call].strip_suffix(" = ").map_or(call, |target| {
        target.trim_end_matches(|c| is_name(c) || "[]\"'".contains(c)).len()
    });
    let end = text.rfind(')').filter(|&end| end > call).map_or(text.len(), |end| end + 1);
    Some(&text[start..end])
        .filter(|source| source.len() <= MAX_SOURCE && !source.starts_with("what("))
}

//! What kind of text each part of a log is, and so how far a setting in it is trusted.

use super::Authority;
use crate::parse::{Frame, Spans, stack, standing};
use crate::read::{Doc, Origin, Span};

/// IPython shows this many lines of a frame's source after the one that ran.
const SOURCE_LINES_AFTER: usize = 8;

pub(super) struct Sources {
    pub(super) prose: Spans,
    /// What tracebacks show of the user's own code, and of libraries'.
    own_code: Spans,
    pub(super) library_code: Spans,
}

impl Sources {
    pub(super) fn new(doc: &Doc, sentences: &[Span], frames: &[Frame]) -> Self {
        let shown = |frame: &Frame| {
            let later =
                doc.lines()[doc.row(frame.span.end)..].iter().skip(1).take(SOURCE_LINES_AFTER);
            let is_numbered = |text: &str| {
                text.starts_with(' ') && text.trim_start().starts_with(|c: char| c.is_ascii_digit())
            };
            let numbered = later.take_while(|line| is_numbered(doc.slice(line.span.clone())));
            frame.span.start..numbered.last().map_or(frame.span.end, |line| line.span.end)
        };
        let code = |is_library| {
            Spans::new(
                frames.iter().filter(|frame| stack::is_installed(frame) == is_library).map(shown),
            )
        };
        Self {
            prose: Spans::new(sentences.iter().cloned()),
            own_code: code(false),
            library_code: code(true),
        }
    }

    fn is_code(&self, doc: &Doc, at: usize) -> bool {
        self.own_code.contains(at)
            || doc.line_at(at).origin == Origin::CodeCell
            || doc.name().is_some_and(|name| name.ends_with(".py"))
    }

    pub(super) fn is_traced(&self, at: usize) -> bool {
        self.own_code.contains(at) || self.library_code.contains(at)
    }

    pub(super) fn authority(&self, doc: &Doc, at: usize) -> Authority {
        if self.is_code(doc, at) || self.library_code.contains(at) {
            Authority::Code
        } else if standing::is_config_file(doc) {
            Authority::Config
        } else {
            Authority::Given
        }
    }
}

//! Reads a stream of any size in bounded memory, and keeps what a diagnosis needs.

mod excerpts;
mod sieve;
mod tally;

use crate::read::input::{self, SNIFF_LEN, Unpacker};
use crate::read::log::{Log, Origin, SourceLine};
use crate::vocab::{Bytes, MIB, tr};
use excerpts::Excerpts;
pub(crate) use sieve::{Mark, Triggers};

/// A larger notebook is searched as plain text.
const MAX_NOTEBOOK: usize = 16 * MIB as usize;

/// A notebook with more text than this is excerpted like any large log.
const MAX_NOTEBOOK_TEXT: usize = MIB as usize;

/// Reads one input, in pieces of any size, into a [`Log`].
pub(crate) struct Reader {
    unpacker: Unpacker,
    text: Destination,
}

impl Reader {
    pub(crate) fn new(triggers: Triggers) -> Self {
        Self {
            unpacker: Unpacker::default(),
            text: Destination { triggers, ..Destination::default() },
        }
    }

    pub(crate) fn feed(&mut self, bytes: &[u8]) {
        self.unpacker.feed(bytes, false, &mut |text| self.text.push(text));
    }

    pub(crate) fn snapshot(&self) -> Log {
        let mut text = self.text.clone();
        text.push(self.unpacker.held_back());
        text.into_log()
    }

    pub(crate) fn finish(mut self) -> Log {
        self.unpacker.feed(&[], true, &mut |text| self.text.push(text));
        let mut log = self.text.into_log();
        if let Some(format) = self.unpacker.other_archive() {
            log.is_unreadable = true;
            log.notes.push(tr!(
                "this is {format} data, which whyoom cannot read; unpack it first",
                "这是 {format} 格式的数据，whyoom 无法读取，请先解压"
            ));
        }
        if self.unpacker.is_damaged() {
            log.is_unreadable = log.lines.is_empty();
            log.notes.push(tr!(
                "the gzip data is cut off or damaged; what came before the fault was read",
                "gzip 数据被截断或已损坏；已读取损坏处之前的内容"
            ));
        }
        log
    }
}

/// Where decoded text goes.
#[derive(Clone, Default)]
struct Destination {
    triggers: Triggers,
    /// Text that is, or may yet prove to be, a notebook, which can only be read whole.
    held: Vec<u8>,
    excerpts: Option<Excerpts>,
    notebook_was_too_large: bool,
}

impl Destination {
    fn push(&mut self, text: &[u8]) {
        if let Some(excerpts) = &mut self.excerpts {
            return excerpts.push(text);
        }
        self.held.extend_from_slice(text);
        let is_notebook =
            self.held.len() < SNIFF_LEN || input::looks_like_notebook(&self.held[..SNIFF_LEN]);
        if !is_notebook || self.held.len() > MAX_NOTEBOOK {
            self.notebook_was_too_large = is_notebook;
            self.excerpts
                .insert(Excerpts::new(self.triggers))
                .push(&std::mem::take(&mut self.held));
        }
    }

    fn into_log(self) -> Log {
        let notebook = input::looks_like_notebook(&self.held)
            .then(|| notebook_log(&self.held, self.triggers))
            .flatten();
        let mut log = notebook.unwrap_or_else(|| {
            let mut excerpts = self.excerpts.unwrap_or_else(|| Excerpts::new(self.triggers));
            excerpts.push(&self.held);
            excerpts.into_log()
        });
        if self.notebook_was_too_large {
            let limit = Bytes(MAX_NOTEBOOK as u64);
            log.notes.push(tr!(
                "the notebook is larger than {limit}, so it was searched as plain text",
                "notebook 超过 {limit}，已按纯文本搜索"
            ));
        }
        input::keep_quoted_log(&mut log.lines);
        log
    }
}

fn notebook_log(file: &[u8], triggers: Triggers) -> Option<Log> {
    let mut lines: Vec<SourceLine> = Vec::new();
    let mut len = 0;
    // The same text with each line at its own number, in case there is too much to keep.
    let (mut excerpts, mut number) = (Excerpts::new(triggers), 1);
    let read = input::read_notebook(file, |line| {
        if line.origin == Origin::Output {
            (number..line.number).for_each(|_| excerpts.push(b"\n"));
            number = number.max(line.number);
            excerpts.push(line.text.as_bytes());
            excerpts.push(b"\r");
        }
        len += line.text.len() + size_of::<SourceLine>();
        if len <= MAX_NOTEBOOK_TEXT {
            lines.push(line);
        }
    });
    read.ok()?;
    Some(if len <= MAX_NOTEBOOK_TEXT {
        Log { lines, ..Log::default() }
    } else {
        excerpts.into_log()
    })
}

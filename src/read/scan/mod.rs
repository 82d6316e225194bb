//! Reads a stream of any size in bounded memory, and keeps what a diagnosis needs.

mod block;
mod context;
mod excerpts;
mod follower;
mod notebook;
mod piece;
mod sieve;
mod spotter;
mod tally;

use crate::read::input::{self, SNIFF_LEN, Unpacker};
use crate::read::log::Log;
use crate::vocab::{Bytes, KIB, MIB, tr};
use excerpts::Excerpts;

/// The words that mark a line of a large input as worth keeping.
#[derive(Default)]
pub(crate) struct Triggers {
    /// Of six bytes or more, as they are printed but for their case.
    pub(crate) failures: Vec<&'static str>,
    /// The commands that start a job.
    pub(crate) launches: Vec<&'static str>,
    /// What any other fact is read from.
    pub(crate) context: Vec<&'static str>,
}

/// A larger notebook is searched as plain text.
const MAX_NOTEBOOK: usize = 16 * MIB as usize;

/// A larger configuration file or script is read as plain text.
pub(crate) const MAX_VERBATIM: usize = 256 * KIB as usize;

/// Reads one input, in pieces of any size, into a [`Log`].
pub(crate) struct Reader {
    unpacker: Unpacker,
    text: Destination,
    verbatim: Option<Vec<u8>>,
}

impl Reader {
    pub(crate) fn new(triggers: &'static Triggers) -> Self {
        Self {
            unpacker: Unpacker::default(),
            verbatim: Some(Vec::new()),
            text: Destination {
                triggers,
                held: Vec::new(),
                excerpts: None,
                notebook_was_too_large: false,
            },
        }
    }

    pub(crate) fn feed(&mut self, bytes: &[u8]) {
        self.verbatim.take_if(|kept| kept.len() + bytes.len() > MAX_VERBATIM);
        self.verbatim.iter_mut().for_each(|kept| kept.extend_from_slice(bytes));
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
        (log.is_incomplete, log.is_binary) =
            (self.unpacker.fault().is_some(), self.unpacker.is_binary());
        log.notes.extend(self.unpacker.fault().cloned());
        log.verbatim = self.verbatim;
        log
    }

    pub(crate) fn is_binary(&self) -> bool {
        self.unpacker.is_binary()
    }
}

/// Where decoded text goes.
#[derive(Clone)]
struct Destination {
    triggers: &'static Triggers,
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
            .then(|| notebook::read(&self.held, self.triggers))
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

        log
    }
}

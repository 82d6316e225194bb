//! Reads a paste from a terminal, whose own line editing would cut long lines.

use std::io::{self, IsTerminal, Read, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex, Termios};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use whyoom::{Lang, Log, Scanner};

use crate::files::READ_SIZE;
use crate::streams::wait_for_input;

const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
const CTRL_C: u8 = 3;
const CTRL_D: u8 = 4;

/// How often to look for a signal that arrived between two waits.
const WAIT: Duration = Duration::from_millis(250);

/// The pasted log, and whether the terminal showed it. Ctrl-C or a signal ends the process, once the terminal is restored.
pub(crate) fn read(lang: Lang) -> io::Result<(Log, bool)> {
    let (signal, is_over) = (Arc::new(AtomicUsize::new(0)), Arc::new(AtomicBool::new(false)));
    for number in [SIGINT, SIGTERM, SIGHUP, SIGQUIT] {
        signal_hook::flag::register_usize(number, Arc::clone(&signal), number as usize)?;
        // Questions may follow, and a signal then ends the process as usual.
        signal_hook::flag::register_conditional_default(number, Arc::clone(&is_over))?;
    }
    let terminal = RawTerminal::enter()?;
    let _ = writeln!(
        io::stderr(),
        "{}",
        match lang {
            Lang::Zh => "请粘贴日志或调用栈。如果粘贴后没有反应，请按 Ctrl-D。",
            _ => "Paste the log or traceback. If nothing happens after that, press Ctrl-D.",
        }
    );

    let (stdin, mut paste, mut buffer) = (io::stdin(), Paste::default(), vec![0; READ_SIZE]);
    loop {
        if let number @ 1.. = signal.load(Ordering::Relaxed) {
            drop(terminal);
            std::process::exit(128 + number as i32);
        }
        if !wait_for_input(&stdin, WAIT) {
            continue;
        }
        let len = stdin.lock().read(&mut buffer)?;
        match paste.take(&buffer[..len]) {
            Some(End::Cancelled) => signal.store(SIGINT as usize, Ordering::Relaxed),
            None if len > 0 => {}
            _ => break,
        }
    }
    drop(terminal);
    is_over.store(true, Ordering::Relaxed);
    let _ = writeln!(io::stderr());
    Ok((paste.scanner.finish(), !paste.is_bracketed))
}

enum End {
    Complete,
    Cancelled,
}

#[derive(Default)]
struct Paste {
    scanner: Scanner,
    is_bracketed: bool,
    /// Bytes that may be the start of a bracket.
    held: Vec<u8>,
}

impl Paste {
    fn take(&mut self, bytes: &[u8]) -> Option<End> {
        let mut text = Vec::with_capacity(bytes.len());
        let end = bytes.iter().find_map(|&byte| self.take_byte(byte, &mut text));
        self.scanner.feed(&text);
        // Without brackets the user must see something arrive, to know when to press Ctrl-D.
        if !self.is_bracketed {
            text.retain(|&byte| byte == b'\n' || !byte.is_ascii_control());
            let _ = io::stderr().write_all(&text);
        }
        end
    }

    fn take_byte(&mut self, byte: u8, text: &mut Vec<u8>) -> Option<End> {
        match byte {
            CTRL_C => return Some(End::Cancelled),
            CTRL_D if !self.is_bracketed => return Some(End::Complete),
            b'\x1b' => text.append(&mut self.held),
            _ => {}
        }
        self.held.push(byte);
        if self.held == PASTE_END {
            return Some(End::Complete);
        } else if self.held == PASTE_START {
            self.is_bracketed = true;
            self.held.clear();
        } else if !PASTE_START.starts_with(&self.held) && !PASTE_END.starts_with(&self.held) {
            text.append(&mut self.held);
        }
        None
    }
}

/// The terminal without line editing and with bracketed paste, until this is dropped.
struct RawTerminal(Termios);

impl RawTerminal {
    fn enter() -> io::Result<Self> {
        let saved = termios::tcgetattr(io::stdin())?;
        let mut raw = saved.clone();
        raw.local_modes -=
            LocalModes::ICANON | LocalModes::ECHO | LocalModes::ISIG | LocalModes::IEXTEN;
        raw.special_codes[SpecialCodeIndex::VMIN] = 1;
        raw.special_codes[SpecialCodeIndex::VTIME] = 0;
        termios::tcsetattr(io::stdin(), OptionalActions::Now, &raw)?;
        tell_terminal(b"\x1b[?2004h");
        Ok(Self(saved))
    }
}

impl Drop for RawTerminal {
    fn drop(&mut self) {
        tell_terminal(b"\x1b[?2004l");
        // Input that is left over would go to the shell, which would run it.
        let _ = termios::tcsetattr(io::stdin(), OptionalActions::Flush, &self.0);
    }
}

/// A terminal is usually open for writing on standard input too.
fn tell_terminal(sequence: &[u8]) {
    if rustix::io::write(io::stdin(), sequence).is_err() && io::stderr().is_terminal() {
        let _ = io::stderr().write_all(sequence);
    }
}

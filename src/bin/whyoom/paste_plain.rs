//! Reads a paste where the terminal's own line editing cannot be turned off.

use std::io::{self, BufRead};

use whyoom::{Lang, Log, Scanner};

use crate::outcome::complain;

pub(crate) fn read(lang: Lang) -> io::Result<(Log, bool)> {
    complain(match lang {
        Lang::Zh => "请粘贴日志或调用栈，然后按 Ctrl-Z 和回车",
        _ => "paste the log or traceback, then press Ctrl-Z and Enter",
    });
    let mut scanner = Scanner::new();
    for line in io::stdin().lock().split(b'\n') {
        scanner.feed(&line?);
        scanner.feed(b"\n");
    }
    Ok((scanner.finish(), true))
}

//! A parent's report that a worker or a kernel is gone. Any crash gives these, so they count only
//! beside a word about RAM.

use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Unknown).messages(&[
    worker("DataLoader worker (pid(s)…exited unexpectedly").phase(Phase::Data),
    worker("has abruptly died during map operation").phase(Phase::Data),
    worker("process in the process pool was terminated abruptly"),
    worker("One of your background processes is missing"),
    worker("but all those workers died while running it"),
    worker("Python worker exited unexpectedly (crashed)"),
    death("The Kernel crashed while executing code"),
    death("The kernel appears to have died"),
    death("KernelRestarter: restarting kernel"),
    death("DeadKernelError: Kernel died"),
    death("model runner has unexpectedly stopped, this may be due to resource limitations"),
]);

/// What a process that died of something else leaves behind.
#[rustfmt::skip]
const OTHER_DEATHS: &[&str] = &["Segmentation fault", "SIGSEGV", "SIGABRT", "Aborted", "Illegal instruction", "access violation", "freeze_support", "KeyboardInterrupt", "pickle", "ImportError", "ModuleNotFoundError", "AttributeError", "OMP: Error #15", "Could not load library", "GGML_ASSERT", "panic:"];

const fn death(template: &'static str) -> Message {
    Message::host(template).kind(Kind::Kill).suspected().vague().refine(unexplained)
}

const fn worker(template: &'static str) -> Message {
    death(template).kind(Kind::WorkerKill)
}

fn unexplained(doc: &Doc, failure: &mut Failure) -> bool {
    let nearby = failure.around(doc, 12, 12);
    let names = |word: &&str| {
        doc.find_words_in(word, nearby.clone()).any(|span| {
            !doc.slice(span.end..span.end + 1)
                .starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        })
    };
    ["RAM", "memory", "OOM", "内存"].iter().any(names) && !failure.near(doc, 100, OTHER_DEATHS)
}

//! Signs of SIGKILL, which do not show who sent it, and notebooks' reports of a kill.

use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Unknown).messages(&[
    shell("Killed"),
    shell("已杀死"),
    shell("Getötet"),
    shell("Processus arrêté"),
    shell("Убито"),
    kill("zsh: killed"),
    kill("signal: killed"),
    kill("signal: 9, SIGKILL"),
    kill("signal 9 (Killed)"),
    kill("Signal 9 (SIGKILL)"),
    kill("Signals.SIGKILL: 9"),
    kill("with signal SIGKILL"),
    kill("with signal 9").refine(whole_number),
    status("exit code"),
    status("exitcode"),
    status("exit status"),
    status("return code"),
    status("returncode"),
    status("with code"),
    status("Exited ("),
    notebook("Your session crashed after using all available RAM"),
    notebook("tried to allocate more memory than is available"),
]);

/// Other senders of SIGKILL.
const OTHER_REASONS: &[&str] = &[
    "DUE TO TIME LIMIT",
    "DUE TO PREEMPTION",
    "DUE TO NODE FAILURE",
    "DUE TO JOB REQUEUE",
    "TERM_RUNLIMIT",
    "TERM_OWNER",
    "TERM_PREEMPT",
    "job killed: walltime",
    "failed liveness probe",
    "Liveness probe failed",
    "DeadlineExceeded",
    "OOMKilled\": false",
    "$ kill -9",
    "docker stop",
    "docker kill",
    "Gracefully stopping",
    "forcefully exiting via",
    "Watchdog caught collective operation timeout",
];

const fn kill(template: &'static str) -> Message {
    Message::host(template).kind(Kind::Kill).suspected().shared().refine(unexplained)
}

const fn shell(template: &'static str) -> Message {
    kill(template).refine(from_a_shell)
}

const fn status(template: &'static str) -> Message {
    kill(template).refine(means_sigkill)
}

const fn notebook(template: &'static str) -> Message {
    Message::host(template).kind(Kind::MachineKill)
}

fn unexplained(doc: &Doc, failure: &mut Failure) -> bool {
    if failure.near(doc, 4, &["nvcc", "ninja:", "cc1plus", "Building wheel"]) {
        failure.kind = Kind::CompilerKill;
        failure.phase = Some(Phase::Compile);
    }
    !failure.near(doc, 60, OTHER_REASONS)
}

fn rest_of_line<'a>(doc: &'a Doc, failure: &Failure) -> &'a str {
    doc.slice(failure.span.end..failure.around(doc, 0, 0).end)
}

/// The word alone, after a progress bar or a process id, or in quotes; not as part of a sentence.
fn from_a_shell(doc: &Doc, failure: &mut Failure) -> bool {
    let before = doc.slice(failure.around(doc, 0, 0).start..failure.span.start).trim_end();
    let after = rest_of_line(doc, failure);
    let is_as_printed = doc.slice(failure.span.clone()) == failure.message.template;
    let is_quoted =
        before.ends_with(['"', '\'', '`', '「']) && after.starts_with(['"', '\'', '`', '」']);
    let after_pid = before.ends_with(|c: char| c.is_ascii_digit() || c == '+');
    let ends_line = matches!(after.trim(), "" | "." | "。" | ": 9");
    let after_bar = before.ends_with("/s]") || before.ends_with("/it]");
    let stands_apart = ends_line
        || after_bar
        || is_quoted
        || after.starts_with("  ")
        || (after_pid && after.starts_with(' '));
    is_as_printed && stands_apart && unexplained(doc, failure)
}

fn whole_number(doc: &Doc, failure: &mut Failure) -> bool {
    !rest_of_line(doc, failure).starts_with(|c: char| c.is_ascii_digit())
        && unexplained(doc, failure)
}

/// 128 + 9 from a shell, -9 from Python, and 256 - 9 from a launcher that passes that on.
fn means_sigkill(doc: &Doc, failure: &mut Failure) -> bool {
    let rest = doc.slice(failure.span.end..failure.span.end + 24);
    let code =
        rest.trim_start_matches([' ', '\n', ':', '=', '"', '`', '(']).trim_start_matches("is ");
    let code = code.split(|c: char| !c.is_ascii_digit() && c != '-').next();
    matches!(code, Some("137" | "-9" | "247")) && unexplained(doc, failure)
}

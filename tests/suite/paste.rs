//! Pasting into a real pseudo-terminal.

use std::fs::File;
use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Stdio};

use rustix::process::Signal;
use rustix::termios::tcgetattr;

use crate::common::{FAILURE, process};
use crate::terminal::{self, read_until};

/// Lets `user` act on a waiting whyoom, checks that the terminal is restored, and returns the
/// result.
fn session(user: impl FnOnce(&mut File, &Child)) -> (Option<i32>, String) {
    let (mut master, terminal) = terminal::open();
    let modes = tcgetattr(&terminal).unwrap().local_modes;
    let end = || terminal.try_clone().unwrap();
    let child = process().stdin(end()).stderr(end()).stdout(Stdio::piped()).spawn().unwrap();
    assert!(read_until(&mut master, "Ctrl-D").contains("\x1b[?2004h"));
    user(&mut master, &child);
    read_until(&mut master, "\x1b[?2004l");
    let output = child.wait_with_output().unwrap();
    assert_eq!(tcgetattr(&terminal).unwrap().local_modes, modes);
    (output.status.code(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn a_bracketed_paste_ends_itself_and_a_long_line_arrives_whole() {
    let line = format!("{} {}", "word ".repeat(4000), FAILURE.replace('\n', " "));
    let (status, report) = session(|master, _| write!(master, "\x1b[200~{line}\x1b[201~").unwrap());
    assert_eq!(status, Some(1));
    assert!(report.contains("idle cache 60.50 MiB"), "{report}");
}

#[test]
fn a_paste_that_was_not_shown_is_quoted_and_not_cited_by_number() {
    let log = format!("The memory keeps growing for me.\r\r{}", FAILURE.replace('\n', "\r"));
    let (_, report) = session(|master, _| write!(master, "\x1b[200~{log}\x1b[201~").unwrap());
    assert!(
        report.contains("> The memory keeps growing for me.") && !report.contains(" line "),
        "{report}"
    );
}

#[test]
fn without_brackets_ctrl_d_ends_it() {
    let (status, report) =
        session(|master, _| write!(master, "{}\x04", FAILURE.replace('\n', "\r")).unwrap());
    assert_eq!(status, Some(1));
    assert!(report.contains("line 4"), "{report}");
}

#[test]
fn beside_files_a_paste_ends_itself_too() {
    let (mut master, terminal) = terminal::open();
    let mut command = process();
    command
        .args(["fixtures/quickstart.json", "-"])
        .stdin(terminal.try_clone().unwrap())
        .stderr(terminal);
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    read_until(&mut master, "Ctrl-D");
    write!(master, "\x1b[200~{FAILURE}\x1b[201~").unwrap();
    read_until(&mut master, "\x1b[?2004l");
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn ctrl_c_and_signals_restore_the_terminal() {
    assert_eq!(session(|master, _| master.write_all(b"\x03").unwrap()), (Some(130), String::new()));
    assert_eq!(session(|_, child| terminal::send(child, Signal::TERM)).0, Some(143));
}

#[test]
fn a_terminal_gets_colour_unless_it_is_declined() {
    for (no_color, is_coloured) in [("", true), ("1", false)] {
        let (mut master, terminal) = terminal::open();
        let mut child = process()
            .arg("fixtures/quickstart.log")
            .env("NO_COLOR", no_color)
            .stdout(terminal.try_clone().unwrap())
            .spawn()
            .unwrap();
        assert_eq!(read_until(&mut master, "out of memory").contains('\x1b'), is_coloured);
        assert_eq!(child.wait().unwrap().code(), Some(1));
    }
}

/// Pastes the bare message into a whyoom that has the terminal for all its streams.
fn paste_on_a_screen(args: &[&str]) -> (File, Child) {
    let (mut master, terminal) = terminal::open();
    let end = || terminal.try_clone().unwrap();
    let mut command = process();
    command.args(args).env("NO_COLOR", "1").stdin(end()).stdout(end()).stderr(end());
    let child = command.spawn().unwrap();
    read_until(&mut master, "Ctrl-D");
    write!(master, "\x1b[200~{}\x1b[201~", FAILURE.lines().last().unwrap()).unwrap();
    (master, child)
}

#[test]
fn questions_are_asked_on_the_terminal_and_the_report_is_redone() {
    let (mut master, mut child) = paste_on_a_screen(&[]);
    assert!(read_until(&mut master, "Enter to skip").contains("[activations]"));
    for (prompt, answer) in [("rerun] ", "soon\n"), ("rerun] ", "rer\n"), ("for?", "\n")] {
        read_until(&mut master, prompt);
        master.write_all(answer.as_bytes()).unwrap();
    }
    read_until(&mut master, "likely: memory is kept from step to step");
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn json_is_never_kept_waiting_for_an_answer() {
    let (mut master, mut child) = paste_on_a_screen(&["-f", "json"]);
    assert!(read_until(&mut master, "\n}").contains("When does it fail?"));
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn ctrl_c_ends_a_question() {
    let (mut master, mut child) = paste_on_a_screen(&[]);
    read_until(&mut master, "Enter to skip");
    terminal::send(&child, Signal::INT);
    // Without the signal, these would end it with a status.
    master.write_all(b"\n\n").unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::INT.as_raw()));
}

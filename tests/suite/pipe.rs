//! A pipe from a job that is still running.

use std::io::Write;
use std::process::{Child, ChildStdin, Stdio};

use rustix::process::Signal;

use crate::common::{FAILURE, process, whyoom};
use crate::terminal::{read_until, send};

fn tee() -> (Child, ChildStdin) {
    let mut child = process()
        .arg("--tee")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let job = child.stdin.take().unwrap();
    (child, job)
}

#[test]
fn the_copy_is_byte_for_byte() {
    let input = [b"\r 1%|\xff\x00\x1b[1m", FAILURE.as_bytes(), b"no newline"].concat();
    let output = whyoom().arg("--tee").write_stdin(input.clone()).output().unwrap();
    assert_eq!((output.status.code(), output.stdout), (Some(1), input));
    assert!(String::from_utf8(output.stderr).unwrap().contains("out of memory on GPU 0"));
}

#[test]
fn a_hung_job_is_reported_once_without_waiting_for_its_end() {
    let (mut child, mut job) = tee();
    job.write_all(b"\r 1%|").unwrap();
    read_until(child.stdout.as_mut().unwrap(), "1%|");
    job.write_all(FAILURE.as_bytes()).unwrap();
    read_until(child.stderr.as_mut().unwrap(), "asked for 96 MiB");
    job.write_all(b"timed out\n").unwrap();
    drop(job);
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stdout.ends_with(b"timed out\n"));
    assert!(!String::from_utf8(output.stderr).unwrap().contains("asked for"));
}

#[test]
fn ctrl_c_lets_the_job_finish_speaking() {
    let (mut child, mut job) = tee();
    job.write_all(FAILURE.as_bytes()).unwrap();
    read_until(child.stdout.as_mut().unwrap(), "unallocated.\n");
    send(&child, Signal::INT);
    assert!(
        read_until(child.stderr.as_mut().unwrap(), "Ctrl-C again").contains("asked for 96 MiB")
    );
    job.write_all(b"KeyboardInterrupt\n").unwrap();
    read_until(child.stdout.as_mut().unwrap(), "KeyboardInterrupt\n");
    send(&child, Signal::INT);
    assert_eq!(child.wait().unwrap().code(), Some(1));
    job.write_all(b"still heard\n").unwrap();
    read_until(child.stdout.as_mut().unwrap(), "still heard\n");
}

#[test]
fn a_failure_under_way_is_heard_out_when_the_copys_reader_has_gone() {
    let (mut child, mut job) = tee();
    drop(child.stdout.take());
    job.write_all(("word\n".repeat(100_000) + FAILURE).as_bytes()).unwrap();
    drop(job);
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(1));
}

//! Each scenario runs without whyoom and under it, and must come out the same.

use std::fmt::Debug;
use std::fs::File;
use std::io::Write;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process_group};
use rustix::termios::{Winsize, tcgetattr, tcsetwinsize};

use crate::terminal::{self, read_until, send};

/// Plays a scenario for bash, in which `$RUN` starts a job and `$TEE` ends a pipeline.
#[track_caller]
fn compare<T: PartialEq + Debug>(script: &str, play: impl Fn(Command) -> T) -> T {
    let whyoom = env!("CARGO_BIN_EXE_whyoom");
    let ways = [
        ["env".to_owned(), "cat".to_owned()],
        ["run --", "--tee"].map(|mode| format!("{whyoom} {mode}")),
    ];
    let [alone, watched] = ways.map(|[run, tee]| {
        let folder = tempfile::tempdir().unwrap();
        let mut shell = Command::new("env");
        // Whatever started the tests may have left signals ignored.
        shell.arg("--default-signal").current_dir(&folder).env("RUN", run).env("TEE", tee);
        shell.env("SCRIPT", script).env("TERM", "xterm").env("LC_ALL", "C");
        play(shell)
    });
    assert_eq!(watched, alone);
    watched
}

const BASH: [&str; 3] = ["bash", "-c", "eval \"$SCRIPT\""];

/// All that the script prints, once every process has let go of its output.
#[track_caller]
fn output(script: &str) -> String {
    compare(script, |mut shell| {
        String::from_utf8(shell.args(BASH).stderr(Stdio::null()).output().unwrap().stdout).unwrap()
    })
}

/// Starts the script in a group of its own, and acts once it has said `ready`.
#[track_caller]
fn signalled(script: &str, act: impl Fn(&mut Child)) -> (String, Option<i32>, Option<i32>) {
    compare(script, |mut shell| {
        shell.args(BASH).process_group(0).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = shell.stderr(Stdio::null()).spawn().unwrap();
        read_until(child.stdout.as_mut().unwrap(), "ready\n");
        act(&mut child);
        let output = child.wait_with_output().unwrap();
        (String::from_utf8(output.stdout).unwrap(), output.status.code(), output.status.signal())
    })
}

fn send_to_group(child: &Child, signal: Signal) {
    kill_process_group(Pid::from_child(child), signal).unwrap();
}

/// Runs the script on a terminal that it controls, which must end up as it began.
#[track_caller]
fn on_terminal(script: &str, user: impl Fn(&mut File) -> String) -> String {
    compare(script, |mut shell| {
        let (mut master, terminal) = terminal::open();
        let modes =
            || tcgetattr(&terminal).map(|modes| (modes.local_modes, modes.output_modes)).unwrap();
        let (before, end) = (modes(), || terminal.try_clone().unwrap());
        shell.args(["setsid", "--ctty"]).args(BASH).stdin(end()).stdout(end()).stderr(end());
        let mut child = shell.spawn().unwrap();
        let seen = user(&mut master);
        child.wait().unwrap();
        assert_eq!(modes(), before);
        seen
    })
}

#[test]
fn every_byte_passes_through_a_filter_that_outlives_the_job() {
    let job = "exec > >(sleep 1.5; cat); seq 9000; exit 3";
    assert_eq!(
        output(&format!("$RUN bash -c '{job}' | wc -l; echo ${{PIPESTATUS[0]}}")),
        "9000\n3\n"
    );
}

#[test]
fn a_worker_goes_on_writing_and_is_not_waited_for() {
    let worker = "(while [ ! -e returned ]; do sleep 0.05; done; echo worker) &";
    assert_eq!(
        output(&format!("$RUN sh -c '{worker}'; echo shell; touch returned")),
        "shell\nworker\n"
    );
}

#[test]
fn a_daemon_that_keeps_one_stream_does_not_hold_the_other() {
    let daemon =
        "(while [ ! -e returned ]; do sleep 0.05; done; echo bye >&2) >/dev/null & echo up";
    assert_eq!(
        output(&format!("{{ echo $($RUN sh -c '{daemon}'); }} 2>&1; touch returned")),
        "up\nbye\n"
    );
}

#[test]
fn output_that_cannot_be_written_is_a_failure() {
    assert_eq!(output("$RUN sh -c 'echo x' >/dev/full; echo $?"), "1\n");
    assert_eq!(output("trap '' XFSZ; (ulimit -f 1; $RUN seq 9000 >big); echo $?"), "1\n");
}

#[test]
fn a_reader_that_leaves_breaks_the_jobs_pipe() {
    assert_eq!(output("$RUN yes | head -1; echo ${PIPESTATUS[0]}"), "y\n141\n");
    assert_eq!(output("yes | $TEE | head -1; echo ${PIPESTATUS[0]}"), "y\n141\n");
}

#[test]
fn a_stream_that_does_not_block_loses_nothing() {
    let unblock = "python3 -c 'import os; os.set_blocking(1, False)'";
    let count = |job: &str| format!("{{ {unblock}; {job}; }} | {{ sleep 1; wc -l; }}");
    for job in ["\"$0\" run -- seq 99999", "seq 99999 | \"$0\" --tee"] {
        let mut shell = Command::new("bash");
        shell.args(["-c", &count(job), env!("CARGO_BIN_EXE_whyoom")]);
        assert_eq!(shell.output().unwrap().stdout, b"99999\n");
    }
}

#[test]
fn the_job_inherits_ignored_signals_and_open_files() {
    let show = "$RUN grep -E 'Sig(Ign|Blk)' /proc/self/status; $RUN ls /proc/self/fd 7</dev/null";
    let (plain, ignoring) =
        (output(show), output(&format!("trap '' HUP TERM PIPE ALRM CHLD; {show}")));
    assert!(plain != ignoring && plain.ends_with("7\n"));
}

#[test]
fn a_script_starts_or_fails_to_as_under_env() {
    let script = |text: &str| {
        output(&format!("printf '{text}' >job; chmod +x job; $RUN ./job one; echo $?"))
    };
    assert_eq!(script("echo $1"), "one\n0\n");
    assert_eq!(script("#!/no/such/interpreter\\n"), "127\n");
    assert_eq!(output("touch job; $RUN ./job; echo $?"), "126\n");
}

/// Prints the number of each signal that it gets, until its input ends.
const COUNTER: &str = r#"exec $RUN python3 -c '
import os, signal, sys
for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}:
    signal.signal(number, lambda number, _: os.write(1, b"%d\n" % number))
print("ready", flush=True)
sys.stdin.read()'"#;

#[test]
fn a_signal_reaches_the_job_once_whoever_it_is_sent_to() {
    use Signal as S;
    let signals =
        [S::INT, S::QUIT, S::TERM, S::HUP, S::USR1, S::USR2, S::ALARM, S::XCPU, S::TSTP, S::WINCH];
    let (rest, status, _) = signalled(COUNTER, |child| {
        for (signal, send) in
            signals.iter().flat_map(|&signal| [send_to_group, send].map(|send| (signal, send)))
        {
            send(child, signal);
            assert_eq!(
                read_until(child.stdout.as_mut().unwrap(), "\n"),
                format!("{}\n", signal.as_raw())
            );
            // Time for a second delivery, which the next line would show.
            std::thread::sleep(std::time::Duration::from_millis(200));
        }
    });
    assert_eq!((rest.as_str(), status), ("", Some(0)));
}

#[test]
fn a_job_that_signals_its_parent_reaches_the_shell() {
    let job = "kill -USR1 $PPID; while [ ! -e heard ]; do sleep 0.05; done";
    assert_eq!(
        output(&format!("trap 'touch heard' USR1; $RUN sh -c '{job}' & wait; wait; ls")),
        "heard\n"
    );
}

#[test]
fn ctrl_c_ends_a_loop() {
    let job = "python3 -c 'import time; print(\"ready\", flush=True); time.sleep(9)'";
    let script = format!("for round in 1 2; do $RUN {job}; done");
    assert_eq!(
        signalled(&script, |child| send_to_group(child, Signal::INT)),
        (String::new(), None, Some(2))
    );
    let script = format!("for round in 1 2; do {job} | $TEE; done");
    assert_eq!(
        signalled(&script, |child| send_to_group(child, Signal::INT)),
        (String::new(), None, Some(2))
    );
}

#[test]
fn a_job_that_leads_its_own_group_still_hears_the_terminal() {
    let script = COUNTER.replace("print(", "os.setpgid(0, 0); print(");
    signalled(&script, |child| {
        send_to_group(child, Signal::INT);
        assert_eq!(read_until(child.stdout.as_mut().unwrap(), "\n"), "2\n");
    });
}

#[test]
fn sigkill_ends_the_job_too() {
    let script = "exec $RUN sh -c 'echo ready; exec sleep 600'";
    assert_eq!(signalled(script, |child| send(child, Signal::KILL)).2, Some(9));
}

#[test]
fn the_copy_goes_on_until_a_signalled_job_has_saved() {
    for signal in [Signal::TERM, Signal::HUP, Signal::USR1] {
        let job = "trap 'sleep 0.3; echo saved; exit 0' TERM HUP USR1; echo ready; while :; do sleep 0.05; done";
        let script =
            format!("[[ $TEE = cat ]] && exec sh -c \"{job}\"; exec $TEE < <(sh -c \"{job}\")");
        assert_eq!(signalled(&script, |child| send_to_group(child, signal)).0, "saved\n");
    }
}

#[test]
fn a_curses_program_gets_each_key() {
    let program = "import curses; print(\"got\", curses.wrapper(lambda screen: screen.addstr(\"ready\") or screen.getkey()))";
    let seen = on_terminal(&format!("$RUN python3 -c '{program}'"), |master| {
        let drawn = read_until(master, "ready");
        master.write_all(b"k").unwrap();
        drawn + &read_until(master, "got k\r\n")
    });
    assert_eq!(seen.matches('k').count(), 1, "{seen:?}");
}

#[test]
fn a_pager_gets_keys_through_its_output() {
    let pager = "import os, termios, tty; old = termios.tcgetattr(2); tty.setcbreak(2); print(\"ready\"); \
                 key = os.read(2, 1); termios.tcsetattr(2, termios.TCSANOW, old); print(\"got\", key)";
    let seen = on_terminal(&format!("echo | $RUN python3 -c '{pager}'"), |master| {
        read_until(master, "ready\r\n");
        master.write_all(b"q").unwrap();
        read_until(master, "\n")
    });
    assert_eq!(seen, "got b'q'\r\n");
}

#[test]
fn keys_that_the_job_does_not_read_are_left_for_the_shell() {
    let seen =
        on_terminal("$RUN sh -c 'echo ready; sleep 0.5'; read line; echo shell $line", |master| {
            read_until(master, "ready\r\n");
            master.write_all(b"ls\n").unwrap();
            read_until(master, "shell ls")
        });
    assert_eq!(seen, "ls\r\nshell ls");
}

#[test]
fn ctrl_z_suspends_the_job_and_fg_resumes_it() {
    let script =
        "set -m; $RUN sh -c 'echo ready; read line; echo got $line'; echo status $?; fg >/dev/null";
    let seen = on_terminal(script, |master| {
        read_until(master, "ready\r\n");
        master.write_all(b"\x1a").unwrap();
        read_until(master, "status ");
        let status = read_until(master, "\n");
        master.write_all(b"on\n").unwrap();
        status + &read_until(master, "got on")
    });
    assert_eq!(seen, "148\r\non\r\ngot on");
}

#[test]
fn the_job_learns_the_windows_new_size() {
    let job =
        "echo ready; until [ \"$(stty size <&2)\" = \"33 77\" ]; do sleep 0.05; done; echo resized";
    let seen = on_terminal(&format!("$RUN sh -c '{job}'"), |master| {
        read_until(master, "ready\r\n");
        tcsetwinsize(&*master, Winsize { ws_row: 33, ws_col: 77, ws_xpixel: 0, ws_ypixel: 0 })
            .unwrap();
        read_until(master, "\n")
    });
    assert_eq!(seen, "resized\r\n");
}

#[test]
fn a_job_that_stops_itself_gives_the_prompt_back() {
    let script = "set -m; $RUN sh -c 'kill -STOP $$; echo back'; echo status $?; fg >/dev/null";
    let seen = on_terminal(script, |master| {
        read_until(master, "status ");
        read_until(master, "back")
    });
    assert_eq!(seen, "147\r\nback");
}

#[test]
fn a_job_that_is_stopped_and_resumed_alone_is_still_waited_for() {
    assert_eq!(
        output(
            "$RUN sh -c 'while sleep 0.5; kill -CONT $$; do :; done & kill -STOP $$; exit 4'; echo $?"
        ),
        "4\n"
    );
}

#[test]
fn a_job_that_leads_its_own_group_can_read_the_terminal() {
    let seen = on_terminal(
        "set -m; $RUN timeout 60 sh -c 'echo ready; read line; echo got $line'; :",
        |master| {
            read_until(master, "ready\r\n");
            master.write_all(b"hi\n").unwrap();
            read_until(master, "got hi")
        },
    );
    assert_eq!(seen, "hi\r\ngot hi");
}

#[test]
fn a_full_screen_program_in_the_background_waits_for_the_foreground() {
    let job = "python3 -c 'import termios, tty; old = termios.tcgetattr(1); tty.setcbreak(1); print(\"DRAWN\".lower()); input(); termios.tcsetattr(1, 0, old)'";
    let seen = on_terminal(
        &format!("set -m; $RUN {job} & wait $!; echo waited; fg >/dev/null"),
        |master| {
            let before = read_until(master, "waited");
            read_until(master, "drawn");
            master.write_all(b"\n").unwrap();
            before.contains("drawn").to_string()
        },
    );
    assert_eq!(seen, "false");
}

#[test]
fn what_the_job_has_closed_is_not_held() {
    let worker = "exec 9>&-; while [ ! -e checked ]; do sleep 0.05; done &";
    assert_eq!(
        output(&format!(
            "(flock 9; $RUN sh -c '{worker}') 9>lock; flock -n lock echo free; touch checked"
        )),
        "free\n"
    );
    let job = "exec >&-; while [ ! -e ended ]; do sleep 0.05; done";
    assert_eq!(output(&format!("$RUN sh -c '{job}' | {{ cat; echo end; touch ended; }}")), "end\n");
}

#[test]
fn a_stalled_reader_does_not_outlast_a_signal() {
    let reader = "while [ ! -e ended ]; do sleep 0.05; done; cat ended";
    assert_eq!(
        output(&format!(
            "{{ timeout 0.5 $RUN yes; echo $? >status; mv status ended; }} | {{ {reader}; }}"
        )),
        "124\n"
    );
}

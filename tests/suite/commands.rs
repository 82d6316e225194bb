//! The corrected command runs as the job's own did, with the change made.

use std::process::Command;

use proptest::prelude::*;
use serde_json::Value;

use crate::common::{FAILURE, fix, root_of, seeded, stdout};

fn corrected(typed: &str) -> Value {
    fix(&root_of(&format!("{typed}\n{FAILURE}")), "reduce-batch")["command"].clone()
}

/// What a shell hands to `python`.
fn arguments(command: &str) -> Vec<String> {
    let script = format!("python() {{ printf '%s\\0' \"$@\"; }}\n{command}");
    let output = Command::new("sh").args(["-c", &script]).output().unwrap().stdout;
    String::from_utf8(output).unwrap().split_terminator('\0').map(str::to_owned).collect()
}

#[test]
fn the_option_is_changed_where_it_stands() {
    for (typed, expected) in [
        (
            "$ A='x y' python t.py --bs=12 --lr 3 2>&1 | tee log",
            "A='x y' python t.py --bs=6 --lr 3",
        ),
        ("me@box:~$ python t.py \\\n  --bs 12 \\\n  --lr 3", "python t.py --bs 6 --lr 3"),
        ("$ python t.py train.batch_size=12 lr=3", "python t.py train.batch_size=6 lr=3"),
        (
            "$ python t.py --bs 12 --out ~/runs --in 'D:\\x'",
            "python t.py --bs 6 --out ~/runs --in 'D:\\x'",
        ),
        (
            "(ml) C:\\w>python t.py --bs 12 --in \"D:\\my data\"",
            "python t.py --bs 6 --in \"D:\\my data\"",
        ),
        ("PS C:\\w> python .\\t.py --bs 12", "python .\\t.py --bs 6"),
    ] {
        assert_eq!(corrected(typed), expected);
    }
}

#[test]
fn a_launchers_option_goes_before_the_script() {
    let incident = root_of(&format!("$ accelerate launch t.py --lr 3\n{FAILURE}"));
    assert_eq!(
        fix(&incident, "mixed-precision")["command"],
        "accelerate launch --mixed_precision fp16 t.py --lr 3"
    );
}

#[test]
fn a_command_that_cannot_be_repeated_for_sure_is_not_printed() {
    for rest in [
        "--name $(id)",
        "--name `id`",
        "--out $HOME",
        "; rm x",
        "--data *.txt",
        "--eos '</s>'",
        "2>err --lr 3",
        "--api_key a1B2c3D4e5F6g7H8",
    ] {
        let typed = format!("$ python t.py --bs 12 {rest}");
        assert_eq!(corrected(&typed), Value::Null, "{rest}");
        let text = stdout(&[], format!("{typed}\n{FAILURE}"));
        assert!(text.contains("--bs 6") && !text.contains("t.py --bs 6"), "{text}");
    }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn an_argument_stays_one_argument(name in "[a-c ;&|$`\"'()#!*~{}=]{1,12}") {
        let typed = format!("python t.py --name '{}' --bs 12", name.replace('\'', "'\"'\"'"));
        if let Some(command) = corrected(&format!("$ {typed}")).as_str() {
            prop_assert_eq!(arguments(command), ["t.py", "--name", &name, "--bs", "6"]);
        }
    }
}

#[test]
fn a_long_command_is_continued_on_the_screen() {
    let flags: String = (0..12).map(|nth| format!(" --option{nth} 'a b'")).collect();
    let text = stdout(&[], format!("$ python t.py --bs 12{flags}\n{FAILURE}"));
    let shown = text.split_once("the whole command:\n").unwrap().1.split_once("\n  2. ").unwrap().0;
    assert!(shown.lines().count() > 2 && shown.lines().all(|line| line.len() <= 80));
    assert_eq!(arguments(shown), arguments(&format!("python t.py --bs 6{flags}")));
}

#[test]
fn a_command_is_not_joined_to_what_follows_a_blank_line() {
    assert_eq!(corrected("$ python t.py --bs 12 \\\n\n./other.sh"), Value::Null);
}

//! `--diff` gives a patch that git applies, and shows no secret.

use std::fs;

use crate::common::{FAILURE, whyoom};

/// The patch for a file, and the file once git has applied it.
fn patched(log: &str, name: &str, text: &str) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().canonicalize().unwrap().join(name);
    fs::write(folder.path().join("job.log"), log).unwrap();
    fs::write(&path, text).unwrap();
    let run = whyoom().current_dir(&folder).args(["--diff", "job.log"]).arg(&path).assert().code(1);
    let patch = String::from_utf8(run.get_output().stdout.clone()).unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
    let asked = patch.lines().find_map(|line| line.strip_prefix("# git apply "));
    let mut git = assert_cmd::Command::new("git");
    git.current_dir(&folder).arg("apply").args(asked).write_stdin(patch.clone()).assert().success();
    (patch, fs::read_to_string(&path).unwrap())
}

#[test]
fn only_the_value_changes_however_the_file_was_saved() {
    for (name, text) in [
        ("a.yaml", "# 注释\nlr: 3\nbatch_size: 12  # why\n\nseed: 1\n"),
        ("my run.yaml", "\u{feff}batch_size: 12\r\nlr: 3\r\n"),
        ("a.toml", "[train]\nbatch_size = 12"),
        ("a.json", "{\n\t\"batch_size\": 12\n}\n"),
        ("a.sh", "#!/bin/sh\nN=12\npython a.py --batch_size \"${N}\" --tag $((64/8))\n"),
    ] {
        assert_eq!(patched(FAILURE, name, text).1, text.replace("12", "6"), "{name}");
    }
}

#[test]
fn a_script_gains_its_option_its_variable_or_its_directive() {
    let script = "#!/bin/sh\n#SBATCH --time=1\npython a.py --per_device_train_batch_size 2 >out\n";
    let idle = FAILURE.replace("15.21 GiB", "9.21 GiB").replace("60.50 MiB", "6.05 GiB");
    let killed = "slurmstepd: error: Job 5 exceeded memory limit (9000000 > 8388608), being killed";
    for (log, old, new) in [
        (FAILURE, " 2 ", " 1 --gradient_accumulation_steps 2 "),
        (&idle, "python", "export PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True\npython"),
        (killed, "#SBATCH", "#SBATCH --mem=16G\n#SBATCH"),
    ] {
        assert_eq!(patched(log, "a.sbatch", script).1, script.replace(old, new));
    }
}

#[test]
fn of_a_scripts_commands_the_one_that_failed_is_changed() {
    let log = FAILURE.replacen('\n', "\n  File \"train.py\", line 2, in <module>\n    main()\n", 1);
    let script = "GA=4\npython train.py --bs 12 --grad_accum $GA\npython eval.py --bs 128\n";
    assert_eq!(
        patched(&log, "a.sh", script).1,
        script.replace("12 --grad_accum $GA", "6 --grad_accum 8")
    );
}

#[test]
fn a_variable_keeps_what_it_held() {
    let idle = FAILURE.replace("15.21 GiB", "9.21 GiB").replace("60.50 MiB", "6.05 GiB");
    let script = "export PYTORCH_CUDA_ALLOC_CONF=garbage_collection_threshold:0.6\npython a.py\n";
    assert_eq!(
        patched(&idle, "a.sh", script).1,
        script.replace("0.6", "0.6,expandable_segments:True")
    );
}

#[test]
fn the_context_stops_short_of_a_secret() {
    let secret = "hub_token: hf_a1B2c3D4e5F6g7H8i9J0k1L2\n";
    let listed = "env:\n- name: WANDB_API_KEY\n  value: hf_abcd1234\n";
    for text in [
        format!("{secret}batch_size: 12\nlr: 3\n"),
        format!("lr: 3\nbatch_size: 12\n{secret}"),
        format!("lr: 3\nbatch_size: 12\n{listed}"),
    ] {
        let (patch, after) = patched(FAILURE, "a.yaml", &text);
        assert!(patch.contains(" lr: 3") && !patch.contains("hf_"), "{patch}");
        assert_eq!(after, text.replace(": 12", ": 6"));
    }
}

#[test]
fn without_a_patch_the_reason_is_given() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("job.log"), FAILURE).unwrap();
    fs::write(folder.path().join("a.sh"), "python a.py --bs 12 --api_key a1B2c3D4e5F6g7H8\n")
        .unwrap();
    for (files, reason) in
        [(&["job.log"][..], "no fix changes a file"), (&["job.log", "a.sh"], "private")]
    {
        let run =
            whyoom().current_dir(&folder).arg("--diff").args(files).assert().code(2).stdout("");
        assert!(String::from_utf8_lossy(&run.get_output().stderr).contains(reason));
    }
}

//! Several files and folders.

use serde_json::Value;
use tempfile::TempDir;

use crate::common::{FAILURE, whyoom};

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    folder
}

fn read(folder: &TempDir, args: &[&str]) -> String {
    String::from_utf8(whyoom().current_dir(folder.path()).args(args).output().unwrap().stdout)
        .unwrap()
}

fn root(folder: &TempDir) -> Value {
    serde_json::from_str::<Value>(&read(folder, &["--format=json", "."])).unwrap()["incidents"][0]
        .clone()
}

#[test]
fn a_setting_comes_from_another_file_and_evidence_names_its_own() {
    let job = folder(&[("job.err", FAILURE.as_bytes()), ("job.out", b"batch_size=16\n")]);
    assert_eq!(root(&job)["settings"]["batch_size"], 16);
    assert!(read(&job, &["job.out", "job.err"]).contains("job.err:4"));
}

#[test]
fn files_that_disagree_supply_nothing() {
    let job = folder(&[
        ("job.err", FAILURE.as_bytes()),
        ("a.out", b"batch_size=16\n"),
        ("b.out", b"batch_size=8\n"),
    ]);
    assert_eq!(root(&job)["settings"]["batch_size"], Value::Null);
}

#[test]
fn a_folder_skips_checkpoints_but_not_wide_or_padded_logs() {
    let wide: Vec<u8> = FAILURE.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let padded = [&[0; 9000], FAILURE.as_bytes()].concat();
    let checkpoint = [b"PK\x03\x04", FAILURE.as_bytes()].concat();
    let job = folder(&[("rank0/log", &wide), ("rank1/log", &padded), ("model.pt", &checkpoint)]);
    assert_eq!(root(&job)["occurrences"], 2);
}

#[test]
fn each_gives_a_row_a_file_in_order_and_a_count_by_cause() {
    let jobs = folder(&[
        ("b.log", b"done\n"),
        ("c.log", FAILURE.as_bytes()),
        ("a.log", FAILURE.as_bytes()),
    ]);
    insta::assert_snapshot!(read(&jobs, &["--each", "."]).replace('\\', "/"));
    let lines = read(&jobs, &["--each", "--format=json", "."]);
    let count =
        |line| serde_json::from_str::<Value>(line).unwrap()["incidents"].as_array().unwrap().len();
    assert_eq!(lines.lines().map(count).collect::<Vec<_>>(), [1, 0, 1]);
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_ends_and_a_files_name_cannot_paint_the_terminal() {
    let job = folder(&[("\x1b[31mred.log", FAILURE.as_bytes())]);
    std::os::unix::fs::symlink(job.path(), job.path().join("loop")).unwrap();
    assert_eq!(root(&job)["occurrences"], 1);
    assert!(!read(&job, &["--each", "."]).contains('\x1b'));
}

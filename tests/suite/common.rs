//! Fixtures, and ways to run the product on them.

use std::path::{Path, PathBuf};
use std::process::Command;

use proptest::test_runner::{Config as ProptestConfig, RngSeed};
use serde_json::{Value, json};
use whyoom::{Format, Lang, Report, Style};

/// A complete PyTorch failure, for tests in which the failure itself does not matter.
pub(crate) const FAILURE: &str = "\
Traceback (most recent call last):
  File \"/srv/app/train.py\", line 41, in forward
    hidden = torch.relu(hidden)
torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 96.00 MiB. GPU 0 has a total capacity of \
15.77 GiB of which 12.25 MiB is free. Including non-PyTorch memory, this process has 15.76 GiB memory in use. \
Of the allocated memory 15.21 GiB is allocated by PyTorch, and 60.50 MiB is reserved by PyTorch but unallocated.
";

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The binary, in an environment that chooses no language or colour.
pub(crate) fn process() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_whyoom"));
    command.current_dir(root()).env("LC_ALL", "C").env("TERM", "xterm").env_remove("NO_COLOR");
    command
}

pub(crate) fn whyoom() -> assert_cmd::Command {
    process().into()
}

/// What the binary prints for these arguments and this input.
pub(crate) fn stdout(args: &[&str], input: impl Into<Vec<u8>>) -> String {
    String::from_utf8(whyoom().args(args).write_stdin(input).output().unwrap().stdout).unwrap()
}

pub(crate) fn to_json(report: &Report) -> Value {
    let mut style = Style::default();
    style.format = Format::JsonLine;
    serde_json::from_str(&report.render(&style)).unwrap()
}

pub(crate) fn analyze(input: impl AsRef<[u8]>) -> Value {
    to_json(&whyoom::analyze(input.as_ref()))
}

/// What must survive any damage to a log: the root failure and its figures.
pub(crate) fn facts(report: &Value) -> Value {
    let root = &report["incidents"][0];
    json!([root["framework"], root["resource"], root["device"]["index"], root["memory"]])
}

pub(crate) struct Fixture {
    /// Its path below `fixtures`, without the extension.
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    pub(crate) text: String,
    pub(crate) label: Value,
}

pub(crate) fn fixtures() -> Vec<Fixture> {
    let folder = root().join("fixtures");
    let paths = walkdir::WalkDir::new(&folder)
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let read = |path: PathBuf| Fixture {
        name: path
            .strip_prefix(&folder)
            .unwrap()
            .with_extension("")
            .to_string_lossy()
            .replace('\\', "/"),
        text: std::fs::read_to_string(&path).unwrap(),
        label: serde_json::from_slice(&std::fs::read(path.with_extension("json")).unwrap())
            .unwrap(),
        path,
    };
    paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "log"))
        .map(read)
        .collect()
}

/// Lines of a healthy job, about `len` bytes of them.
pub(crate) fn ordinary_lines(len: usize) -> String {
    (0..len / 50)
        .map(|nth| {
            format!("2025-03-04 10:00:00 INFO loss {:>8.4} | lr 1e-4\n", 1.0 / (nth + 1) as f64)
        })
        .collect()
}

#[track_caller]
pub(crate) fn assert_none(problems: impl IntoIterator<Item = String>) {
    let problems: Vec<String> = problems.into_iter().collect();
    assert!(problems.is_empty(), "{} problems:\n{}", problems.len(), problems.join("\n"));
}

/// The root incident.
pub(crate) fn root_of(log: &str) -> Value {
    analyze(log)["incidents"][0].clone()
}

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// The report on several named logs of one job.
pub(crate) fn job_of(files: &[(&str, &str)]) -> Report {
    let mut job = whyoom::Job::new();
    for (name, text) in files {
        let mut scanner = whyoom::Scanner::new();
        scanner.feed(text.as_bytes());
        job.add(scanner.finish().named(*name));
    }
    job.diagnose(&Default::default())
}

pub(crate) fn render(report: &Report, format: Format, lang: Lang) -> String {
    let mut style = Style::default();
    (style.format, style.lang, style.redact) = (format, lang, format == Format::Markdown);
    report.render(&style)
}

/// The fix with this id, or null.
pub(crate) fn fix(incident: &Value, id: &str) -> Value {
    let mut fixes = incident["fixes"].as_array().into_iter().flatten();
    fixes.find(|fix| fix["id"] == id).cloned().unwrap_or_default()
}

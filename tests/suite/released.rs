//! What was written by, or against, a released build keeps working.

use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;

use serde_json::Value;
use whyoom::*;

use crate::common::{assert_none, root, stdout, whyoom};

fn stored(name: &str) -> String {
    std::fs::read_to_string(root().join("fixtures/released").join(name)).unwrap()
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// Each path to a value, with what `describe` makes of it. Items of a list share a path.
fn leaves(value: &Value, path: &str, describe: fn(&Value) -> String) -> BTreeSet<String> {
    let below = |path: String, value| leaves(value, &path, describe);
    match value {
        Value::Object(fields) => {
            fields.iter().flat_map(|(name, field)| below(format!("{path}/{name}"), field)).collect()
        }
        Value::Array(items) => items.iter().flat_map(|item| below(path.into(), item)).collect(),
        _ => [format!("{path}: {}", describe(value))].into(),
    }
}

#[test]
fn a_stored_report_is_read_back() {
    let original = &json(&stored("report.json"))["incidents"][0];
    for name in ["report.md", "report.zh.md", "report.json"] {
        let read = &json(&stdout(&["-f", "json"], stored(name)))["incidents"][0];
        for field in [
            "status",
            "framework",
            "resource",
            "device",
            "operator",
            "phase",
            "memory",
            "message",
            "settings",
        ] {
            assert_eq!(read[field], original[field], "{name}: {field}");
        }
        assert_eq!(read["causes"][0]["id"], original["causes"][0]["id"], "{name}");
    }
}

#[test]
fn each_field_of_a_json_report_is_still_written() {
    let fields = |text: &str| {
        leaves(&json(text), "", |value| format!("{:?}", std::mem::discriminant(value)))
    };
    let now = fields(&stdout(&["-f", "json", "fixtures/quickstart.log"], ""));
    assert_none(fields(&stored("report.json")).difference(&now).cloned());
}

/// One report cannot show every optional field and id, and the schema does.
#[test]
fn each_field_and_id_of_the_schema_is_still_there() {
    let promises = |text: &str| leaves(&json(text), "", Value::to_string);
    let (then, now) = (promises(&stored("schema.json")), promises(&schema()));
    assert_none(then.difference(&now).filter(|leaf| !leaf.contains("/description: ")).cloned());
}

#[test]
fn each_flag_and_key_is_still_taken() {
    let flags = [
        "--each",
        "--tee",
        "-f=text",
        "--format=json",
        "--format=markdown",
        "--lang=en",
        "--lang=zh",
        "--color=auto",
        "--color=always",
        "--color=never",
        "--redact",
        "--no-redact",
    ];
    let settings = [
        "batch_size=8",
        "eval_batch_size=8",
        "accumulation_steps=2",
        "seq_len=512",
        "model=gpt2",
        "params=7b",
        "dtype=bf16",
        "mixed_precision=on",
        "gradient_checkpointing=on",
        "quantized=off",
        "lora=on",
        "offload=off",
        "gpus=2",
        "workers=0",
        "context_len=4096",
        "memory_fraction=0.9",
    ];
    let settings = settings.map(|setting| format!("--set={setting}"));
    for flag in flags.into_iter().chain(settings.iter().map(String::as_str)) {
        whyoom().arg(flag).write_stdin("done\n").assert().success();
    }
}

/// It fails by not compiling.
const _: fn() = || {
    fn id<T: Copy + Debug + Display + Ord + Hash + serde::Serialize + schemars::JsonSchema>(
        _: &[T],
        _: fn(T) -> &'static str,
        _: fn(&str) -> Option<T>,
    ) {
    }
    id(Cause::ALL, Cause::id, Cause::from_id);
    id(Confidence::ALL, Confidence::id, Confidence::from_id);
    id(Fix::ALL, Fix::id, Fix::from_id);
    id(Framework::ALL, Framework::id, Framework::from_id);
    id(Resource::ALL, Resource::id, Resource::from_id);
    id(Status::ALL, Status::id, Status::from_id);

    fn shared<T: Debug + Send + Sync + std::panic::UnwindSafe>() {}
    fn cloned<T: Clone>() {}
    fn compared<T: PartialEq>() {}
    fn made<T: Default>() {}
    fn error<T: Error + Clone + Eq>() {}
    shared::<(Job, Log, Scanner, Overview, Report, Incident, Options, Style)>();
    cloned::<(Log, Report, Incident, Options, Setting, Measurements, Style)>();
    compared::<(Log, Setting, Measurements, Limit, Format, Lang)>();
    made::<(Job, Log, Scanner, Options, Measurements, Style, Format, Lang)>();
    error::<SettingError>();

    let _: fn(&[u8]) -> Report = analyze;
    let _: fn(Log, &Options) -> Report = diagnose;
    let _: fn(&str, &Style) -> Option<String> = explain;
    let _: fn(&Style) -> String = explain_all;
    let _: fn(&[u8]) -> bool = looks_binary;
    let _: fn() -> String = schema;
    let _: fn() -> Job = Job::new;
    let _: fn(&mut Job, Log) = Job::add;
    let _: fn(Job, &Options) -> Report = Job::diagnose;
    let _: fn(Log, String) -> Log = Log::named;
    let _: fn() -> Scanner = Scanner::new;
    let _: fn(&mut Scanner, &[u8]) = Scanner::feed;
    let _: fn(&Scanner) -> Log = Scanner::snapshot;
    let _: fn(Scanner) -> Log = Scanner::finish;
    let _: fn(&Style) -> Overview = Overview::new;
    let _: fn(&mut Overview, &Report) -> String = Overview::add;
    let _: fn(&Overview) -> String = Overview::totals;
    let _: fn(&Report) -> &[Incident] = Report::incidents;
    let _: [fn(&Report) -> bool; 2] = [Report::ran_out_of_memory, Report::has_unreadable_input];
    let _: fn(&Report, &Style) -> String = Report::render;
    let _: fn(&Incident) -> Status = Incident::status;
    let _: fn(&Incident) -> Framework = Incident::framework;
    let _: fn(&Incident) -> Resource = Incident::resource;
    let _: fn(&Incident) -> Option<u64> = Incident::requested;
    let _: fn(&Incident) -> Option<(Cause, Confidence)> = |found| found.causes().next();
    let _: fn(&Incident) -> Option<Fix> = |found| found.fixes().next();
    let _: fn(&Measurements, Lang) -> Option<String> = Measurements::warning;
    let _: fn(&str) -> Result<Setting, SettingError> = str::parse;

    let Style { format, lang, color, width, redact, .. } = Style::default();
    let _: (Format, Lang, bool, usize, bool) = (format, lang, color, width, redact);
    let Options { settings, measurements, .. } = Options::default();
    let _: (Vec<Setting>, Option<Measurements>) = (settings, measurements);
    let Measurements { samples, limit, processes, failed, killed, kernel_killed, .. } =
        Measurements::default();
    let _: Vec<(f64, u64)> = samples;
    let _: Option<(Limit, u64)> = limit;
    let _: Vec<(u32, String, u64)> = processes;
    let _: (bool, bool, Option<bool>) = (failed, killed, kernel_killed);
    let _ = [Format::Text, Format::Json, Format::JsonLine, Format::Markdown];
    let _ = [Lang::En, Lang::Zh];
    let _ = [Limit::AddressSpace, Limit::Data, Limit::Cgroup, Limit::Shm, Limit::Machine];
};

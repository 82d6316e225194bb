//! A fact has a source, and belongs to one run.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};
use whyoom::{Format, Lang, Limit, Measurements, Options, Scanner};

use crate::common::{FAILURE, fixtures, job_of, render, root_of, seeded, to_json};

/// The fixtures that show a failure, and are plain text.
fn logs() -> &'static [String] {
    static LOGS: LazyLock<Vec<String>> = LazyLock::new(|| {
        let failing = fixtures().into_iter().filter(|fixture| fixture.label["oom"] == true);
        failing.map(|fixture| fixture.text).filter(|text| !text.starts_with("{\n")).collect()
    });
    &LOGS
}

fn with_settings() -> &'static [&'static String] {
    static LOGS: LazyLock<Vec<&String>> =
        LazyLock::new(|| logs().iter().filter(|log| settings(log) != json!({})).collect());
    &LOGS
}

fn settings(log: &str) -> Value {
    root_of(log)["settings"].clone()
}

/// About `len` bytes of lines that say nothing about the job.
fn padding(kind: usize, len: usize) -> String {
    const WORDS: [&str; 8] =
        ["queue", "model", "shard", "batch", "listing", "ready", "lease", "peer"];
    let line = |nth: usize| match kind {
        0 => format!("2025-03-04 10:00:00 INFO heartbeat ok, queue depth {}\n", nth % 97),
        1 => format!("[monitor] memory: 512 MiB, fan {} rpm, temperature 61 C\n", 900 + nth % 300),
        _ => format!(
            "[sync] {} ref r{:x}\n",
            [0, 3, 6, 9, 12].map(|shift| WORDS[((nth * 7919) >> shift) % 8]).join(" "),
            nth * 104_729
        ),
    };
    (0..len / 55).map(line).collect()
}

const FORMATS: [Format; 4] = [Format::Text, Format::Markdown, Format::Json, Format::JsonLine];

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_log_with_its_own_report_gives_the_same_settings(log: Index, format in select(&FORMATS[..]), lang in select(&[Lang::En, Lang::Zh][..])) {
        let log = log.get(logs());
        let report = render(&whyoom::analyze(log.as_bytes()), format, lang);
        let gist = |root: Value| ["settings", "status", "operator"].map(|part| root[part].clone());
prop_assert_eq!(gist(root_of(&format!("{log}\n{report}"))), gist(root_of(log)), "{}", report);
    }

    #[test]
    fn another_file_of_the_job_never_gives_less(log: Index, other in select(&OTHER_FILES[..]), is_first: bool) {
        let mut files = vec![("job.err", log.get(logs()).as_str())];
        let alone = to_json(&job_of(&files))["incidents"][0].clone();
        files.insert(usize::from(!is_first), other);
        let both = to_json(&job_of(&files))["incidents"][0].clone();
        for part in ["settings", "versions", "memory"] {
            for (name, _) in alone[part].as_object().unwrap().iter().filter(|(_, value)| !value.is_null()) {
                prop_assert!(!both[part][name].is_null(), "{part}.{name}: {alone}");
            }
        }
        for part in ["operator", "phase", "location"] {
            prop_assert!(alone[part].is_null() || both[part] == alone[part], "{part}: {alone}");
        }
    }
}

const OTHER_FILES: [(&str, &str); 5] = [
    ("train.yaml", "per_device_train_batch_size: 4\n# deepspeed: ds_z3_config.json\nbf16: true\n"),
    ("job.sbatch", "#!/bin/bash\n#SBATCH --mem=32G\ntorchrun --nproc_per_node 4 train.py\n"),
    ("job.out", "step 1 loss 2.1\nstep 2 loss 2.0\n"),
    ("pip.txt", "numpy         2.1.0\ntorch         2.5.1\ntransformers  4.46.0\n"),
    ("empty.log", ""),
];

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn padding_of_any_size_gives_the_same_settings(log: Index, kind in 0..3usize, lens in prop::array::uniform3(prop_oneof![Just(0), 0..4000usize, 300_000..700_000usize])) {
        let log = log.get(with_settings());
        let (head, tail) = log.split_at(log.find("\nTraceback").map_or(0, |end| end + 1));
        let [before, between, after] = lens.map(|len| padding(kind, len));
        prop_assert_eq!(settings(&format!("{before}{head}{between}{tail}\n{after}")), settings(log), "{}", log);
    }
}

#[test]
fn a_failure_takes_nothing_from_an_earlier_run() {
    let earlier = "export PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True\n$ vllm serve m --max-model-len 99\n$ python old.py --batch_size 64\n";
    for later in [
        "$ python new.py --fp16",
        "Training complete\npython new.py --fp16",
        "+ CUDA_VISIBLE_DEVICES=1 /venv/bin/python new.py --fp16",
        "me@box1:~$ ./train.sh --fp16",
        r"PS C:\work> python new.py --fp16",
        "Training complete\nNamespace(fp16=True)",
    ] {
        let root = root_of(&format!("{earlier}{later}\n{FAILURE}"));
        assert_eq!(
            (&root["settings"], &root["libraries"]),
            (&json!({"expandable_segments": true, "fp16": true}), &json!([])),
            "{later}"
        );
    }
}

#[test]
fn in_a_long_sweep_the_last_command_counts() {
    let run = |batch| format!("$ python tune.py --batch_size {batch}\n{}", padding(0, 100_000));
    assert_eq!(settings(&((1..=24).map(run).collect::<String>() + FAILURE))["batch_size"], 24);
}

#[test]
fn a_notebook_keeps_its_cells_however_much_they_print() {
    let printed = json!({"output_type": "stream", "text": padding(0, 2_000_000)});
    let error = json!({"output_type": "error", "traceback": FAILURE.lines().collect::<Vec<_>>()});
    let cell = |source, outputs| json!({"cell_type": "code", "source": source, "outputs": outputs});
    let cells = [
        cell("print(1)", json!([printed])),
        cell("bs = 8", json!([printed])),
        cell("fit()", json!([error])),
    ];
    assert_eq!(settings(&json!({"cells": cells}).to_string()), json!({"batch_size": 8}));
}

#[test]
fn what_was_printed_or_typed_outranks_a_config_file_and_that_outranks_code() {
    let batch = |files: &[(&str, &str)]| {
        to_json(&job_of(&[&[("job.err", FAILURE)], files].concat()))["incidents"][0]["settings"]["batch_size"].clone()
    };
    let files = [
        ("job.out", "batch_size=2"),
        ("run.yaml", "batch_size: 4"),
        ("train.py", "batch_size = 8"),
    ];
    assert_eq!([batch(&files), batch(&files[1..]), batch(&files[2..])], [2, 4, 8]);
}

#[test]
fn a_librarys_code_sets_nothing() {
    let frame = "  File \"/venv/site-packages/lib/io.py\", line 3, in load\n    run(batch_size=32, dtype=torch.float16)\n";
    assert_eq!(settings(&FAILURE.replacen("  File", &format!("{frame}  File"), 1)), json!({}));
}

#[test]
fn a_tool_that_is_denied_listed_or_part_of_a_word_is_not_in_use() {
    let listing: String = "a b c d e ultralytics vllm w x y z"
        .split(' ')
        .map(|name| format!("{name}   1.0\n"))
        .collect();
    for text in [
        "This is my own script, not ComfyUI.",
        "def fsdp_sft_trainer():",
        "Namespace(deepspeed=None, use_vllm=False)",
        "I am not using LoRA or DeepSpeed",
        &listing,
    ] {
        assert_eq!(root_of(&format!("{text}\n{FAILURE}"))["libraries"], json!([]), "{text}");
    }
    let root = root_of("  File \"a.py\", line 9, in process_batch\n    list(rows)\nMemoryError\n");
    assert!(!root["fixes"].to_string().contains("SBATCH"));
}

#[test]
fn a_traceback_that_is_cut_short_names_no_operator() {
    for cut in ["mp.spawn(work, nprocs=2)", "trainer.train()", "y = block(x)\n  ..."] {
        assert_eq!(
            root_of(&FAILURE.replace("hidden = torch.relu(hidden)", cut))["operator"],
            Value::Null,
            "{cut}"
        );
    }
}

#[test]
fn an_error_that_is_passed_on_or_raised_again_is_one_incident() {
    let message = FAILURE.lines().last().unwrap();
    let frame = |source: &str| {
        format!("Traceback (most recent call last):\n  File \"a.py\", line 1, in f\n    {source}\n")
    };
    let caught = frame("output.reraise()")
        + "torch.OutOfMemoryError: Caught OutOfMemoryError in replica 0 on device 0.\nOriginal ";
    let deep = FAILURE.replacen(
        "  File",
        &("  File \"b.py\", line 2, in g\n    g()\n".repeat(30) + "  File"),
        1,
    );
    for log in [
        caught + &deep,
        format!("{FAILURE}{}RuntimeError: no model: {message}", frame("raise RuntimeError(e)")),
    ] {
        let report = crate::common::analyze(&log);
        let [root] = &report["incidents"].as_array().unwrap()[..] else { panic!("{log}") };
        assert_eq!(
            (&root["operator"], &root["memory"]["requested"]),
            (&json!("torch.relu"), &json!(96 << 20))
        );
    }
}

#[test]
fn a_card_is_known_by_its_whole_name() {
    let advice = |card: &str| {
        root_of(&format!("GPU: {card}\n{FAILURE}"))["fixes"].to_string().contains("bfloat16")
    };
    assert!(
        ["NVIDIA B200", "NVIDIA L4", "NVIDIA RTX A5000", "RTX 2000 Ada Generation", "RTX 4090D"]
            .into_iter()
            .all(advice)
    );
    assert!(!["Quadro RTX 5000", "RTX 2080 Ti", "id B200F3A1"].into_iter().any(advice));
}

#[test]
fn what_run_measured_is_read_back_from_each_form_of_its_report() {
    let mut measured = Measurements::default();
    measured.samples =
        (0..=100u32).map(|second| (second.into(), u64::from(second * 10) << 20)).collect();
    (measured.limit, measured.kernel_killed) = (Some((Limit::Cgroup, 1 << 30)), Some(true));
    (measured.failed, measured.killed, measured.processes) =
        (true, true, vec![(7, "python".into(), 1000 << 20)]);
    let mut options = Options::default();
    options.measurements = Some(measured);
    let report = whyoom::diagnose(Scanner::new().finish(), &options);
    let gist = |root: &Value| {
        json!([
            root["status"],
            root["causes"][0]["id"],
            root["memory"],
            root["settings"],
            root["measured"]["limit_kind"],
            root["measured"]["peak"],
            root["measured"]["growth"].as_u64().map(|rate| rate >> 20)
        ])
    };
    for (format, lang) in
        FORMATS.into_iter().flat_map(|format| [(format, Lang::En), (format, Lang::Zh)])
    {
        let text = render(&report, format, lang);
        assert_eq!(
            gist(&root_of(&format!("starting\n\n{text}"))),
            gist(&to_json(&report)["incidents"][0]),
            "{text}"
        );
    }
}

#[test]
fn a_report_of_a_recovery_is_not_read_as_a_failure() {
    let message = FAILURE.lines().last().unwrap();
    let report = whyoom::analyze(format!("skipping batch: {message}\nstep 1\nstep 2\n").as_bytes());
    for format in &FORMATS[1..] {
        assert_eq!(root_of(&render(&report, *format, Lang::En))["status"], "recovered");
    }
}

#[test]
fn an_example_a_question_or_an_expression_sets_nothing() {
    for text in [
        "Load it in 16 bits. Example: `model = AutoModel.from_pretrained(\"openai/whisper-tiny\", torch_dtype=torch.float16)`",
        "usage: train.py [-h]\n                [--fp16] [--use_lora]",
        "Should I set batch_size=1?",
        "go(batch_size=2 * n)",
        "python t.py\n# python t.py --batch_size 64",
    ] {
        assert_eq!(settings(&format!("{text}\n{FAILURE}")), json!({}), "{text}");
    }
}

#[test]
fn a_report_that_was_cut_off_gives_no_advice_as_a_setting() {
    let log = format!("$ python t.py --batch_size 8\n{FAILURE}");
    for format in &FORMATS[..3] {
        let report = render(&whyoom::analyze(log.as_bytes()), *format, Lang::En);
        let cut: Vec<&str> = report.lines().take(report.lines().count() - 4).collect();
        assert_eq!(
            settings(&format!("{}\n{FAILURE}", cut.join("\n")))["accumulation_steps"],
            Value::Null,
            "{report}"
        );
    }
}

#[test]
fn a_typed_batch_is_the_global_one_only_if_the_batch_per_device_divides_it() {
    let batch = |typed| {
        settings(&format!("$ python t.py --batch_size {typed}\nmicro_batch_size: 4\n{FAILURE}"))["batch_size"].clone()
    };
    assert_eq!([batch(128), batch(10)], [4, 10]);
}

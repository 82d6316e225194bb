//! No failure is lost, whatever stands around it or however it is stored.

use std::io::Write;

use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::{Value, json};

use crate::common::{FAILURE, analyze, job_of, ordinary_lines, root_of, to_json, whyoom};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    compress_to_vec(bytes, CompressionLevel::Fastest)
}

fn gist(root: &Value) -> Value {
    json!([
        root["status"],
        root["operator"],
        root["location"],
        root["memory"],
        root["causes"][0]["id"],
        root["settings"]
    ])
}

fn skipped(count: usize) -> String {
    let message = FAILURE.lines().last().unwrap();
    (0..count)
        .map(|nth| {
            format!(
                "WARNING skipping batch: {message}\nstep {} loss 0.5\nstep {} loss 0.5\n",
                2 * nth,
                2 * nth + 1
            )
        })
        .collect()
}

#[test]
fn a_fatal_failure_is_found_among_any_number_that_were_caught() {
    for count in [64, 500, 5000] {
        let root = root_of(&format!(
            "{}{FAILURE}$ python train.py --resume\n{}",
            skipped(count),
            skipped(count)
        ));
        assert_eq!([&root["status"], &root["operator"]], ["fatal", "torch.relu"], "{count}");
    }
}

#[test]
fn a_new_failure_is_kept_when_copies_of_another_have_filled_the_room() {
    let sparse = (ordinary_lines(90_000)
        + "DefaultCPUAllocator: can't allocate memory, retrying\nstep 1\nstep 2\n")
        .repeat(30);
    let root = root_of(&format!("{sparse}{FAILURE}{}{sparse}", ordinary_lines(9000)));
    assert_eq!(root["operator"], "torch.relu");
}

#[test]
fn one_failure_is_found_among_a_thousand_files_with_another() {
    for other in ["Killed\n".to_owned(), skipped(1)] {
        let mut files = vec![("other.log", other.as_str()); 1000];
        files[700] = ("this.log", FAILURE);
        assert_eq!(to_json(&job_of(&files))["incidents"][0]["file"], "this.log");
    }
}

#[test]
fn ranks_that_print_into_one_another_keep_their_traceback_and_their_numbers() {
    let frames =
        "  File \"/venv/site-packages/lib/call.py\", line 2, in call\n    result = run(x)\n"
            .repeat(6);
    let traceback = FAILURE.replace("torch.Out", &(frames + "torch.Out"));
    for ranks in [3, 200, 2048] {
        let lines = traceback
            .lines()
            .flat_map(|line| (0..ranks).map(move |rank| format!("[rank{rank}]: {line}\n")));
        let report = analyze(ordinary_lines(200_000) + &lines.collect::<String>());
        let [root] = &report["incidents"].as_array().unwrap()[..] else { panic!("{ranks}") };
        assert_eq!(gist(root), gist(&root_of(&traceback)));
        assert_eq!((&root["ranks"], &root["occurrences"]), (&(0..ranks).collect(), &json!(ranks)));
    }
}

#[test]
fn compressed_in_any_way_it_is_the_same_log() {
    let log = ordinary_lines(700_000) + FAILURE;
    let (start, end) = log.as_bytes().split_at(1000);
    let skippable = [0x50, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 9, 9].to_vec();
    let forms = [
        zstd(log.as_bytes()),
        [skippable, zstd(start), zstd(end)].concat(),
        gzip(&zstd(log.as_bytes())),
        gzip(&gzip(log.as_bytes())),
    ];
    for (nth, packed) in forms.iter().enumerate() {
        let mut scanner = whyoom::Scanner::new();
        packed.chunks(1 + 999 * nth).for_each(|piece| scanner.feed(piece));
        assert_eq!(
            to_json(&whyoom::diagnose(scanner.finish(), &Default::default())),
            analyze(&log),
            "{nth}"
        );
    }
}

#[test]
fn cut_data_yields_what_was_readable() {
    for pack in [gzip, zstd] {
        let packed = pack((FAILURE.to_owned() + &ordinary_lines(600_000)).as_bytes());
        let report = analyze(&packed[..packed.len() - 20]);
        assert_eq!(report["incidents"][0]["framework"], "pytorch");
        assert!(report["notes"][0].as_str().unwrap().contains("cut off"));
    }
}

#[test]
fn in_a_folder_a_log_that_cannot_be_read_is_named_and_other_files_are_skipped() {
    let (healthy, weights) =
        (ordinary_lines(600_000), (0..=255).cycle().take(900_000).collect::<Vec<u8>>());
    let cut = |packed: Vec<u8>| packed[..packed.len() / 2].to_vec();
    let (xz, zip) = (b"\xfd7zXZ\0\0\x04".to_vec(), b"PK\x03\x04".to_vec());
    let files = [
        ("job.log.zst", zstd(FAILURE.as_bytes()), 1),
        ("job.log.gz", cut(gzip(healthy.as_bytes())), 2),
        ("job.zst", cut(zstd(healthy.as_bytes())), 2),
        ("job.log.1.xz", xz.clone(), 2),
        ("job.o77.xz", xz.clone(), 2),
        ("logs.zip", zip.clone(), 2),
        ("model.pkl.xz", xz, 0),
        ("model.pt", zip, 0),
        ("model.pt.gz", cut(gzip(&weights)), 0),
        ("model.pt.zst", zstd(&weights), 0),
    ];
    for (name, bytes, status) in files {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("clean.log"), "done\n").unwrap();
        std::fs::write(folder.path().join(name), bytes).unwrap();
        for mode in ["--format=json", "--each"] {
            let output = whyoom().arg(mode).arg(folder.path()).output().unwrap();
            let is_named = String::from_utf8(output.stdout).unwrap().contains(name);
            assert_eq!(
                (output.status.code(), is_named),
                (Some(status), status > 0),
                "{name} {mode}"
            );
        }
    }
}

#[test]
fn an_export_gives_what_the_plain_log_does() {
    let log = format!("batch_size=8\n{FAILURE}");
    let records = |record: fn(&str) -> Value| log.lines().map(record).collect::<Vec<Value>>();
    let each = |record, joint| {
        records(record).iter().map(Value::to_string).collect::<Vec<_>>().join(joint)
    };
    let cloudwatch = |line: &str| json!({"timestamp": 1_700_000_000_000u64, "message": line, "ingestionTime": 1_700_000_000_500u64});
    let journal = |line: &str| json!({"MESSAGE": line, "_CMDLINE": "python a.py --batch_size 99", "PRIORITY": "6"});
    let row = |line: &str| format!("1700000000000,\"{}\"\n", line.replace('"', "\"\""));
    let exports = [
        format!(
            "[{}\n]",
            each(
                |line| json!({"stream_name": "stderr", "time": 1.5, "data": format!("{line}\n")}),
                "\n,"
            )
        ),
        json!({"events": records(cloudwatch)}).to_string(),
        format!("{:#}", json!({"events": records(cloudwatch), "nextForwardToken": "f/1"})),
        format!(
            "{:#}",
            json!(records(
                |line| json!({"@timestamp": "2025-03-04 10:00:00.000", "@message": line})
            ))
        ),
        "timestamp,message\n".to_owned() + &log.lines().map(row).collect::<String>(),
        log.lines().map(|line| format!("EVENTS\t1700000000500\t{line}\t1700000000000\n")).collect(),
        each(journal, "\n"),
log.lines().map(|line| format!("2025-03-04T10:00:00Z,web-1,\"{}\"\n", line.replace('"', "\"\""))).collect(),
json!({"results": records(|line| json!([{"field": "@timestamp", "value": "2025-03-04 10:00:00"}, {"field": "@message", "value": line}]))}).to_string(),
        each(|line| json!({"MESSAGE": format!("\x1b[31m{line}").into_bytes(), "_PID": "7"}), "\n"),
    ];
    for export in exports {
        assert_eq!(gist(&root_of(&export)), gist(&root_of(&log)), "{export}");
    }
}

#[test]
fn an_unknown_error_about_memory_is_suspected_or_left_open() {
    let root = root_of("acme.PlanError: the working set exceeds the GPU's memory\n");
    assert_eq!([&root["status"], &root["resource"]], ["suspected", "device"]);
    let report = analyze("RuntimeError: CUDA error: an illegal memory access was encountered\n");
    assert!(report["hint"].as_str().unwrap().contains("mentions memory"), "{report}");
}

#[test]
fn data_that_fails_its_checksum_does_not_pass_as_healthy() {
    let text = b"all is well\n";
    for (mut packed, from_end) in [(gzip(text), 5), (zstd(text), 1)] {
        let last = packed.len() - from_end;
        packed[last] ^= 1;
        assert!(whyoom::analyze(&packed).has_unreadable_input());
    }
}

#[test]
fn a_kill_soon_after_a_caught_failure_is_the_root() {
    assert_eq!(root_of(&(skipped(1) + "Killed\n"))["status"], "suspected");
}

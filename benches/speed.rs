//! Times the whole process against ripgrep and `wc -l`, and prints the table in
//! docs/performance.md.
//!
//! Needs hyperfine, ripgrep and GNU time. `cargo bench -- 2560` sets the large logs' size in MiB.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::Command;

const WHYOOM: &str = env!("CARGO_BIN_EXE_whyoom");
const PATTERN: &str = "out of memory|OutOfMemory|MemoryError|RESOURCE_EXHAUSTED|ResourceExhausted|\
    Cannot allocate|Unable to allocate|bad_alloc|oom-kill|OOMKilled|Killed|Bus error|ALLOC_FAILED";

/// Writes the nth record of a log.
type Record = fn(u64) -> String;

const KINDS: [(&str, Record); 4] =
    [("steps", step), ("tqdm", bar), ("memory", reading), ("storm", failure)];

fn main() -> io::Result<()> {
    let large: usize = std::env::args().find_map(|arg| arg.parse().ok()).unwrap_or(256);
    let folder = tempfile::tempdir()?;
    let log = folder.path().join("job.log");
    println!(
        "| input | whyoom | ripgrep | ratio | `wc -l` | peak memory |\n| --- | --: | --: | --: | --: | --: |"
    );
    for (kind, record) in KINDS {
        generate(&log, record, large << 20)?;
        println!("| {large} MiB `{kind}` | {} |", measure(&log)?);
    }
    generate(&log, step, 7_000)?;
    println!("| 7 KB paste | {} |", measure(&log)?);
    std::fs::write(&log, include_str!("../fixtures/quickstart.log"))?;
    println!("| the README's paste, with its plan | {} |", measure(&log)?);

    // Just under 512 KiB is the most that is read whole, and so the slowest.
    println!(
        "\n| size | {} |\n| --- |{}",
        KINDS.map(|(kind, _)| format!("`{kind}`")).join(" | "),
        " --: |".repeat(KINDS.len())
    );
    for kilobytes in [10, 100, 520, 1_000, 10_000] {
        print!("| {kilobytes} KB |");
        for (_, record) in KINDS {
            generate(&log, record, kilobytes * 1000)?;
            print!(" {:.0} ms |", medians(&log, &[format!("'{WHYOOM}'")])?[0]);
        }
        println!();
    }
    Ok(())
}

/// A command line, records up to `len` bytes, and a failure.
fn generate(path: &Path, record: Record, len: usize) -> io::Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    writeln!(file, "python train.py --model_name_or_path gpt2 --per_device_train_batch_size 64")?;
    let mut written = 0;
    for text in (0..).map(record) {
        written += text.len();
        if written > len {
            break;
        }
        file.write_all(text.as_bytes())?;
    }
    write!(file, "\n{}", failure(0))?;
    file.flush()
}

/// A figure that varies from record to record.
fn noise(nth: u64, below: u64) -> u64 {
    (nth.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) % below
}

fn step(nth: u64) -> String {
    let (rank, step, second, loss) = (nth % 8, nth / 8, nth / 8 % 60, noise(nth, 10_000));
    format!(
        "[rank{rank}]: 2025-06-01 12:00:{second:02},{:03} INFO train: step {step} | loss 2.{loss:04} | lr 3.0e-05 | tokens/s {}\n",
        nth % 1000,
        9000 + loss / 4
    )
}

fn bar(nth: u64) -> String {
    format!(
        "\rEpoch 1: {:3}%|████▌     | {nth}/90000000 [{:02}:{:02}<41:07, 3.{:02}it/s, loss=2.{:03}]",
        nth / 900_000,
        nth / 60 % 60,
        nth % 60,
        noise(nth, 100),
        noise(nth, 1000)
    )
}

fn reading(nth: u64) -> String {
    format!(
        "step {nth} | batch_size 64 | GPU memory allocated: 14.{:02} GiB | memory reserved: 15.20 GiB | host memory 31%\n",
        noise(nth, 20)
    )
}

fn failure(nth: u64) -> String {
    format!(
        "Traceback (most recent call last):\n  File \"/srv/train.py\", line 52, in <module>\n    loss = model(batch)\n  \
         File \"/srv/net.py\", line 18, in forward\n    x = F.gelu(x)\n\
         torch.OutOfMemoryError: CUDA out of memory. Tried to allocate {}.00 MiB. GPU 0 has a total capacity of 15.77 GiB \
         of which {}.25 MiB is free. Including non-PyTorch memory, this process has 15.70 GiB memory in use. Of the allocated \
         memory 15.11 GiB is allocated by PyTorch, and 52.00 MiB is reserved by PyTorch but unallocated.\n",
        100 + 2 * noise(nth, 400),
        noise(nth, 70),
    )
}

fn measure(log: &Path) -> io::Result<String> {
    let commands = [format!("'{WHYOOM}'"), format!("rg -ci '{PATTERN}'"), "wc -l".to_owned()];
    let [own, ripgrep, wc] = medians(log, &commands)?[..] else {
        return Err(io::Error::other("hyperfine gave no results"));
    };
    let timed = Command::new("time").args(["-q", "-f", "%M", WHYOOM]).arg(log).output()?;
    let kib: f64 =
        String::from_utf8_lossy(&timed.stderr).trim().parse().map_err(io::Error::other)?;
    Ok(format!(
        "{own:.1} ms | {ripgrep:.1} ms | {:.2} | {wc:.1} ms | {:.1} MiB",
        own / ripgrep,
        kib / 1024.0
    ))
}

/// In milliseconds, for each command run on `log`.
fn medians(log: &Path, commands: &[String]) -> io::Result<Vec<f64>> {
    let results = log.with_extension("json");
    let mut hyperfine = Command::new("hyperfine");
    hyperfine
        .args(["--shell=none", "--ignore-failure", "--warmup=2", "--runs=11", "--export-json"])
        .arg(&results);
    hyperfine
        .args(commands.iter().map(|command| format!("{command} '{}'", log.display())))
        .output()?;
    let results: serde_json::Value = serde_json::from_reader(File::open(results)?)?;
    Ok(results["results"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|result| Some(result["median"].as_f64()? * 1e3))
        .collect())
}

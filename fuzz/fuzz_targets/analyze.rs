//! Any input goes through every parser and every form of report, and no escape sequence comes out.

#![no_main]

use whyoom::{Format, Job, Scanner, Style, Sweep};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let mut style = Style::default();
    style.format = [Format::Text, Format::Json, Format::Markdown][input.len() % 3];
    style.redact = input.len().is_multiple_of(2);
    // What follows a NUL is a file beside the log.
    let (log, file) =
        input.split_at(input.iter().position(|&byte| byte == 0).unwrap_or(input.len()));
    let (mut job, mut ahead) = (Job::new(), Job::new());
    let mut sweep = Sweep::new(&Default::default());
    let name = ["a.yaml", "a.json", "a.toml", "a.sh"][log.len() % 4];
    for (name, bytes) in [("job.log", log), (name, file.get(1..).unwrap_or_default())] {
        let mut scanner = Scanner::new();
        scanner.feed(bytes);
        let log = scanner.finish().named(name);
        job.add(log.clone());
        sweep.add(log.clone());
        ahead.add(log);
    }
    assert!(!sweep.compare().render(&style).contains('\x1b'));
    let estimate = ahead.fit("24".parse().unwrap(), &Default::default());
    assert!(!estimate.render(&style).contains('\x1b'));
    let report = job.diagnose(&Default::default());
    assert!(!report.render(&style).contains('\x1b'));
    assert!(!report.patch(&style).unwrap_or_default().contains('\x1b'));
});

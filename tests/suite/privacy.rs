//! Names and secrets, planted wherever a report quotes from, never come out.

use proptest::prelude::*;
use proptest::sample::select;
use whyoom::{Format, Lang, Measurements, Options, Scanner, Style};

use crate::common::seeded;

/// What marks a name as one. It may stand far from anything that is quoted.
#[rustfmt::skip]
const USER_SIGNS: &[&str] = &["cwd /home/§/work", "cwd /home/users/§", "cwd /homes/§/a", "cwd /u/§/a",
    r"cwd c:\users\§\a", "cwd /Users/§/a", "§@¤ work % ls", "[§@¤ work]$ ls", "(base) §@¤:~/work$ ls",
    "USER=§", "wandb: Currently logged in as: §"];

#[rustfmt::skip]
const HOST_SIGNS: &[&str] = &["  host      : ¤", "srun: error: ¤: task 0", "MASTER_ADDR=¤.corp.example",
    "¤:4242:4242 [0] NCCL INFO ready", "Jan  5 10:00:00 ¤ python[7]: ready", "Running on host ¤"];

/// Each gives a secret away by its key or its place, whatever it looks like.
#[rustfmt::skip]
const SECRET_SIGNS: &[&str] = &["--hub_token ¶", "--comet_key=¶", "GH_PAT=¶", "DB_PW=¶", "password='¶'",
    "'https://¶@git.example/x'", "'db://me:¶@db'", "'https://a.example/?key=¶'", "'Cookie: sid=¶'",
    "'Authorization: Bearer ¶'"];

/// A job's log, with `planted` in each line that a report may quote.
fn log(signs: &str, planted: &str, path: &str) -> String {
    let readings: String =
        (1..=4).map(|step| format!("step {step} allocated {} GiB {planted}\n", 4 * step)).collect();
    format!(
        "{signs}\n\
         $ python train.py --model_name_or_path /{path}/Qwen2.5-1.5B --batch_size 8 --max_length 2048 --config_file {path}.yaml {planted}\n\
         {readings}I see the memory grow with every step, {planted}\n\
         Traceback (most recent call last):\n  File \"/data/{path}/run_{path}.py\", line 9, in step\n    loss = cross_entropy(x, {planted})\n\
         torch.OutOfMemoryError: ({planted}) CUDA out of memory. Tried to allocate 9.27 GiB. GPU 0 has a total capacity of 23.64 GiB. {planted}\n\
         DefaultCPUAllocator: can't allocate memory: you tried to allocate 4096 bytes {planted}\n"
    )
}

/// Every form of the report, with `name` as the name of its file and of its process.
fn reports(log: &str, name: &str, redact: bool) -> Vec<String> {
    let mut scanner = Scanner::new();
    scanner.feed(log.as_bytes());
    let (mut options, mut measured) = (Options::default(), Measurements::default());
    (measured.limit, measured.processes) =
        (Some((whyoom::Limit::Data, 9)), vec![(7, name.to_owned(), 8)]);
    options.measurements = Some(measured);
    let report = whyoom::diagnose(scanner.finish().named(format!("logs/{name}.log")), &options);
    let forms = [Format::Text, Format::Json, Format::Markdown]
        .into_iter()
        .flat_map(|format| [(format, Lang::En), (format, Lang::Zh)]);
    let render = |(format, lang)| {
        let mut style = Style::default();
        (style.format, style.lang, style.redact, style.quote) = (format, lang, redact, true);
        report.render(&style)
    };
    forms.map(render).collect()
}

fn shows(reports: &[String], private: &str) -> bool {
    reports
        .iter()
        .any(|report| report.replace('\\', "").to_lowercase().contains(&private.to_lowercase()))
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_name_that_shows_once_is_masked_everywhere(user in "[jqxz][a-z]{2}[jqxz][a-z]{0,4}[0-9]{0,2}", host in "[vw][a-z]{2}[vw]-?[0-9]{1,3}", user_sign in select(USER_SIGNS), host_sign in select(HOST_SIGNS)) {
        let signs = format!("{user_sign}\n{host_sign}").replace('§', &user).replace('¤', &host);
        let name = format!("{user}_{host}");
        let log = log(&signs, &format!("by {user} on {host}"), &name);
        let (plain, masked) = (reports(&log, &name, false), reports(&log, &name, true));
        prop_assert!(shows(&plain, &user) && shows(&plain, &host));
        prop_assert!(!shows(&masked, &user) && !shows(&masked, &host), "{}", masked[2]);
        prop_assert!(["Qwen2.5-1.5B", "9.27 GiB", "151936"].iter().all(|kept| shows(&masked, kept)));
    }

    #[test]
    fn a_secret_that_shows_once_is_masked_everywhere(secret in "[jqxz][A-Za-z0-9]{7,20}", sign in select(SECRET_SIGNS), is_marked_everywhere: bool) {
        let sign = sign.replace('¶', &secret);
        let log = log(&sign, if is_marked_everywhere { &sign } else { &secret }, &secret);
        let reports = reports(&log, &secret, false);
        prop_assert!(shows(&reports, "[masked]") && !shows(&reports, &secret), "{}", reports[2]);
    }

    #[test]
    fn a_random_word_is_masked_without_a_key(secret in "[0-9a-f]{32,64}|[A-Za-z0-9]{24,48}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}") {
        let reports = reports(&log("", &secret, &secret), &secret, false);
        prop_assert!(shows(&reports, "[masked]") && !shows(&reports, &secret), "{}", reports[2]);
    }
}

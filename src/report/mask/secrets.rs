//! Finds access tokens, keys and passwords.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{is_ordinary, random};

const MASKED: &str = "[masked]";

/// No quote from a log is longer.
const MAX_LEN: usize = 4096;

/// A shorter secret is masked only where its key stands, and no more than so many anywhere else.
const MIN_LEARNED_LEN: usize = 6;
const MAX_LEARNED: usize = 512;

/// A pattern, and the words without which it need not even be compiled.
struct Pattern {
    needs: &'static [&'static str],
    /// Its last group that matched is the secret.
    regex: LazyLock<Regex>,
}

macro_rules! pattern {
    ($needs:expr, $($part:literal),+) => {
        Pattern {
            needs: &$needs,
            regex: LazyLock::new(|| Regex::new(concat!($($part),+)).expect("a valid pattern")),
        }
    };
}

static PATTERNS: [Pattern; 5] = [
    pattern!(
        [
            "hf_", "sk-", "akia", "asia", "ghp_", "gho_", "ghs_", "ghu_", "ghr_", "_pat_", "xox",
            "wandb_v1", "eyj", "glpat-", "aiza"
        ],
        r"(?-u)\b((?:hf_|gh[pousr]_)[A-Za-z0-9]{12,}",
        r"|(?:sk-|github_pat_|xox[abprs]-|wandb_v1_|glpat-|AIza)[\w-]{16,}",
        r"|A[KS]IA[A-Z0-9]{12,}|eyJ[\w-]{8,}\.[\w.-]{8,})"
    ),
    pattern!(
        ["bearer ", "authorization", "wandb login"],
        r#"(?i-u)(?:bearer|authorization["']?: *["']?(?:basic|token)|wandb login(?: --relogin)?)"#,
        r" +([\w.~+/=-]{8,})"
    ),
    pattern!(
        ["hooks", "login", "auth", "curl ", "sshpass", "cookie", "mysql ", "secretstr", "--creds"],
        r"(?-u)(?:hooks\.slack\.com/services/|/api/webhooks/)([\w/%+=-]+)",
        r#"|login\((?:key=)?["']([\w-]{16,})"#,
        r#"|(?:(?:[Aa]uth ?=? ?|login)\(["'][!#-&(-~]*["'], *|SecretStr\()["']([!#-&(-~]+)"#,
        r#"|(?:(?:curl [ -~]*?(?:-u|--user)|--creds) ["']?[\w.@-]+:|(?:sshpass|mysql|login)(?: -u ?[!-~]+)? -p ?["']?)([!#-&(-~]+)"#,
        r#"|(?i:cookies?)["']? ?[:= ] ?["']?([\w.-]+=[ !#-&(-~]+)"#
    ),
    pattern!(
        ["@"],
        r"(?:://[^ /:@]*|[ =][A-Za-z][A-Za-z0-9._-]*):([^ \n/][^ \n]*)@|https?://([^ /:@\n]+)@"
    ),
    pattern!(
        [
            "token",
            "key",
            "secret",
            "pass",
            "auth",
            "pw",
            "credential",
            "pat=",
            "pat ",
            "pat:",
            "pat\"",
            "pat'",
            "sig",
            "session"
        ],
        r"(?<name>(?-u:[?&]?[\w.-]*(?i:token|key|secret|pass(?:word|wd|phrase)?|auth|pwd?|pat|credentials?",
        r"|sig(?:nature)?|session_?id)\d*(?:_\w+)?))",
        r#"(?<joint>["']?\]?(?:: *str)? *[=:] *|["'], *| +)(?:[bfr]?["'])?(?<value>)"#
    ),
];

#[derive(Debug, Default)]
pub(super) struct Secrets {
    learned: BTreeSet<String>,
    replaced: HashSet<String>,
}

impl Secrets {
    pub(super) fn learn(&mut self, text: &str) {
        let is_distinct = |value: &&str| {
            let is_words = || {
                value
                    .split(['_', '.', '-', ' ', '/'])
                    .all(|word| word.parse::<u32>().is_ok() || is_ordinary(word))
            };
            value.len() >= MIN_LEARNED_LEN && !is_words()
        };
        // A header of cookies holds several.
        let values = marked(text).into_iter().flat_map(|span| text[span].split("; "));
        let values = values
            .map(|value| {
                value.split_once('=').map(|(_, rest)| rest).filter(is_distinct).unwrap_or(value)
            })
            .filter(is_distinct);
        self.learned
            .extend(values.take(MAX_LEARNED.saturating_sub(self.learned.len())).map(str::to_owned));
    }

    pub(super) fn replace(&mut self, text: &str) -> String {
        let known = self.learned.iter().flat_map(|secret| text.match_indices(secret.as_str()));
        let mut spans: Vec<Range<usize>> = known
            .map(|(at, secret)| at..at + secret.len())
            .chain(marked(text))
            .chain(random::find(text))
            .collect();
        spans.sort_by_key(|span| span.start);
        spans.dedup_by(|next, kept| {
            let overlaps = next.start <= kept.end;
            kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
            overlaps
        });
        let (mut masked, mut from) = (String::new(), 0);
        for span in spans {
            masked.extend([&text[from..span.start], MASKED]);
            from = span.end;
            self.replaced.insert(text[span].to_owned());
        }
        masked + &text[from..]
    }

    pub(super) fn count(&self) -> usize {
        self.replaced.len()
    }
}

/// The secrets that their shape or their key gives away.
fn marked(text: &str) -> Vec<Range<usize>> {
    let (lower, mut found) = (text.to_ascii_lowercase(), Vec::new());
    for pattern in
        PATTERNS.iter().filter(|pattern| pattern.needs.iter().any(|word| lower.contains(word)))
    {
        let mut from = 0;
        while let Some(captures) = pattern.regex.captures_at(text, from) {
            let Some(value) = captures.iter().flatten().last() else { break };
            let (before, rest) = text.split_at(value.start());
            let len = match captures.name("name") {
                _ if rest.starts_with(MASKED) => 0,
                Some(name) => secret_len(name.as_str(), &captures["joint"], before, rest),
                None => value.len(),
            };
            // What followed a harmless name may itself be the name of a secret.
            from = value.start() + len;
            found.extend((len > 0).then_some(value.start()..from));
        }
    }
    found
}

/// How much of what follows a name is a secret.
fn secret_len(name: &str, joint: &str, before: &str, rest: &str) -> usize {
    let quote = before.chars().next_back().filter(|&c| c == '"' || c == '\'');
    let is_end = |c: char| c == '\n' || quote.map_or(" \"'".contains(c), |quote| c == quote);
    let text = rest[..rest.floor_char_boundary(MAX_LEN)].split(is_end).next().unwrap_or_default();
    let (is_flag, is_query) = (name.starts_with('-'), name.starts_with(['?', '&']));
    let is_variable = !name.contains(char::is_lowercase);
    // In a shell a comma is part of a value, and in code it ends one.
    let value = match () {
        _ if quote.is_some() => text,
        _ if is_query => text.split('&').next().unwrap_or(text),
        _ if is_flag || is_variable => text.trim_end_matches([',', ';', ')']),
        _ => text.split([',', ';', ')']).next().unwrap_or(text),
    };
    let is_assigned = joint.contains(['=', ':'])
        || is_flag && !value.starts_with('-')
        || joint.contains(',') && (is_variable || quote.is_some() && name.contains('.'));
    let is_empty = ["none", "null", "true", "false"].contains(&value.to_ascii_lowercase().as_str());
    let is_count = value.len() <= 7
        && value.parse::<u32>().is_ok()
        && name.to_ascii_lowercase().contains("token");
    let is_reference = value
        .strip_prefix('$')
        .is_some_and(|name| !name.contains(char::is_lowercase) || name.starts_with(['{', '(']));
    let is_code = is_reference && !before.ends_with('\'')
        || value.starts_with(['<', '{', '('])
        || ["args.", "self.", "os."].iter().any(|start| value.starts_with(start));
    // A name that goes on may only describe a secret, as `token_length` and `secret_file` do.
    let is_opaque = value.len() >= 12
        && value.contains(|c: char| c.is_ascii_digit())
        && value.contains(char::is_alphabetic)
        && value.chars().all(|c| c.is_ascii_alphanumeric() || "_-+=".contains(c));
    let is_outside_code = is_flag || is_query || is_variable && joint.contains('=') || is_opaque;
    let mut stems = name.match_indices('_').map(|(end, _)| &name[..end]);
    let is_named_so = ends_as_a_secret(name, is_outside_code)
        || is_opaque && stems.any(|stem| ends_as_a_secret(stem, false));
    if is_assigned && is_named_so && !is_empty && !is_count && !is_code { value.len() } else { 0 }
}

#[rustfmt::skip]
const MODEL_TOKENS: &[&str] = &["pad", "eos", "bos", "unk", "sep", "cls", "mask", "image", "special",
    "next", "per", "stop", "start", "end"];

#[rustfmt::skip]
const KEY_KINDS: &[&str] = &["api", "access", "secret", "private", "auth", "wandb", "license",
    "account", "openai", "app", "sign", "crypt", "comet", "hf", "master", "client"];

/// A data set's columns are named by keys too.
const COLUMNS: &[&str] =
    &["input", "output", "label", "prompt", "text", "response", "json", "sort"];

const SECRET_ENDINGS: &[&str] = &[
    "secret",
    "password",
    "passwd",
    "passphrase",
    "pgpass",
    "credential",
    "credentials",
    "sessionid",
    "session_id",
];

/// Also the ends of other words, so these count only whole.
const SECRET_WORDS: &[&str] = &["auth", "pw", "pwd"];

/// In code these are also a tensor, a pattern or a function's.
const AMBIGUOUS_WORDS: &[&str] = &["key", "pass", "pat", "sig", "signature"];

fn ends_as_a_secret(name: &str, is_outside_code: bool) -> bool {
    let lower =
        name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_').to_ascii_lowercase();
    let mut words = lower.rsplit(['_', '-', '.', '?', '&']);
    let (last, before) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    if let Some(kind) = last.strip_suffix("token") {
        return !MODEL_TOKENS.contains(&kind) && !MODEL_TOKENS.contains(&before);
    }
    let is_credential = |kind: &str| KEY_KINDS.iter().any(|word| kind.contains(word));
    // `PWD` alone is the working folder.
    name != "PWD"
        && (lower.strip_suffix("key").is_some_and(is_credential)
            || SECRET_ENDINGS.iter().any(|ending| lower.ends_with(ending))
            || SECRET_WORDS.contains(&last)
            || last == "pass" && !["", "forward", "backward", "first", "second"].contains(&before)
            || is_outside_code && AMBIGUOUS_WORDS.contains(&last) && !COLUMNS.contains(&before))
}

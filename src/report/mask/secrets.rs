//! Finds access tokens, keys and passwords.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::keys::secret_len;
use super::{is_ordinary, random};

const MASKED: &str = "[masked]";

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

#[derive(Clone, Debug, Default)]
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

//! Finds access tokens, keys and passwords.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::{Match, Regex};

const MASKED: &str = "[masked]";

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
        ["hooks", "sig=", "signature=", "login(", "auth"],
        r"(?-u)(?:hooks\.slack\.com/services/|/api/webhooks/",
        r"|[?&](?i:sig|signature|x-amz-signature)=)([\w/%+=-]+)",
        r#"|login\(["']([\w-]{16,})|[Aa]uth ?=? ?\(["'][!#-&(-~]*["'], *["']([!#-&(-~]+)"#
    ),
    pattern!(["@"], r"://[^ /:@]*:([^ \n]+)@"),
    pattern!(
        ["token", "key", "secret", "pass", "auth", "pwd", "credential"],
        r"(?<name>(?-u:[\w.-]*(?i:token|key|secret|password|passwd|passphrase|[_-]pass|[_-]auth",
        r"|pwd|credentials?)(?i:_id|_base|_?\d+)?))",
        r#"(?<joint>["']?\]?(?:: *str)? *[=:] *|["'], *| +)"#,
        r#"(?:[bfr]?"([^"\n]+)|[bfr]?'([^'\n]+)|([^ \n"',;)]+))"#
    ),
];

/// Replaces each secret, and adds it to `found`.
pub(super) fn mask(mut text: String, found: &mut HashSet<String>) -> String {
    let lower = text.to_ascii_lowercase();
    for pattern in
        PATTERNS.iter().filter(|pattern| pattern.needs.iter().any(|word| lower.contains(word)))
    {
        let mut from = 0;
        while let Some(captures) = pattern.regex.captures_at(&text, from) {
            let Some(secret) = captures.iter().flatten().last() else { break };
            let value = secret.as_str();
            let is_named_so = |name: Match<'_>| is_secret(name.as_str(), &captures["joint"], value);
            // What followed a harmless name may itself be the name of a secret.
            from = secret.start();
            if value.starts_with(MASKED) {
                from = secret.end();
            } else if captures.name("name").is_none_or(is_named_so) {
                found.insert(value.to_owned());
                from += MASKED.len();
                text.replace_range(secret.range(), MASKED);
            }
        }
    }
    text
}

fn is_secret(name: &str, joint: &str, value: &str) -> bool {
    const MODEL_TOKENS: [&str; 14] = [
        "pad", "eos", "bos", "unk", "sep", "cls", "mask", "image", "special", "next", "per",
        "stop", "start", "end",
    ];
    const KEY_KINDS: [&str; 12] = [
        "api", "access", "secret", "private", "auth", "wandb", "license", "account", "openai",
        "app", "sign", "crypt",
    ];
    let is_flag = name.starts_with('-');
    let is_assigned = joint.contains(['=', ':']) || is_flag && !value.starts_with('-');
    let is_empty = ["none", "null", "true", "false"].contains(&value.to_ascii_lowercase().as_str());
    let is_code = value.starts_with(['<', '$', '{', '('])
        || ["args.", "self.", "os."].iter().any(|start| value.starts_with(start));
    let lower =
        name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_').to_ascii_lowercase();
    let is_named_so = match (lower.strip_suffix("token"), lower.strip_suffix("key")) {
        (Some(kind), _) => {
            !kind.rsplit(['_', '-', '.']).take(2).any(|word| MODEL_TOKENS.contains(&word))
        }
        // In attention code a key is a tensor. In a flag or the environment it is a secret.
        (_, Some(kind)) => {
            KEY_KINDS.iter().any(|word| kind.contains(word))
                || name == "--key"
                || name.ends_with("_KEY")
        }
        _ => true,
    };
    is_assigned && is_named_so && !is_empty && !is_code
}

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
        ["hooks", "sig=", "signature=", "login(", "auth", "curl "],
        r"(?-u)(?:hooks\.slack\.com/services/|/api/webhooks/",
        r"|[?&](?i:sig|signature|x-amz-signature)=)([\w/%+=-]+)",
        r#"|login\((?:key=)?["']([\w-]{16,})"#,
        r#"|[Aa]uth ?=? ?\(["'][!#-&(-~]*["'], *["']([!#-&(-~]+)"#,
        r#"|curl [ -~]*?(?:-u|--user) ["']?[\w.@-]+:([!#-&(-~]+)"#
    ),
    pattern!(["@"], r"://[^ /:@]*:([^ \n]+)@"),
    pattern!(
        ["token", "key", "secret", "pass", "auth", "pwd", "credential"],
        r"(?<name>(?-u:[\w.-]*(?i:token|key|secret|password|passwd|passphrase|[_-]pass|[_-]auth",
        r"|pwd|credentials?)\d*(?:_\w+)?))",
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
    let is_flag = name.starts_with('-');
    let is_variable = !name.contains(char::is_lowercase);
    let is_assigned = joint.contains(['=', ':'])
        || is_flag && !value.starts_with('-')
        || is_variable && joint.contains(',');
    let is_empty = ["none", "null", "true", "false"].contains(&value.to_ascii_lowercase().as_str());
    let is_code = value.starts_with(['<', '$', '{', '('])
        || ["args.", "self.", "os."].iter().any(|start| value.starts_with(start));
    // A name that goes on may only describe a secret, as `token_length` and `secret_file` do.
    let is_opaque = value.len() >= 12
        && value.contains(|c: char| c.is_ascii_digit())
        && value.contains(char::is_alphabetic)
        && !value.starts_with(['/', '.', '~']);
    let mut stems = name.match_indices('_').map(|(end, _)| &name[..end]);
    let is_named_so = ends_as_a_secret(name) || is_opaque && stems.any(ends_as_a_secret);
    is_assigned && is_named_so && !is_empty && !is_code
}

fn ends_as_a_secret(name: &str) -> bool {
    const MODEL_TOKENS: [&str; 14] = [
        "pad", "eos", "bos", "unk", "sep", "cls", "mask", "image", "special", "next", "per",
        "stop", "start", "end",
    ];
    const KEY_KINDS: [&str; 12] = [
        "api", "access", "secret", "private", "auth", "wandb", "license", "account", "openai",
        "app", "sign", "crypt",
    ];
    const OTHERS: [&str; 9] = [
        "secret",
        "password",
        "passwd",
        "passphrase",
        "pass",
        "auth",
        "pwd",
        "credential",
        "credentials",
    ];
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
    let lower = name.to_ascii_lowercase();
    match (lower.strip_suffix("token"), lower.strip_suffix("key")) {
        (Some(kind), _) => {
            !kind.rsplit(['_', '-', '.']).take(2).any(|word| MODEL_TOKENS.contains(&word))
        }
        // In attention code a key is a tensor. In a flag or the environment it is a secret.
        (_, Some(kind)) => {
            KEY_KINDS.iter().any(|word| kind.contains(word))
                || name == "--key"
                || name.ends_with("_KEY")
        }
        _ => OTHERS.iter().any(|word| lower.ends_with(word)),
    }
}

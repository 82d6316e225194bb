//! Finds access tokens, keys and passwords.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};

const MASKED: &str = "[masked]";

/// A pattern, and the words without which it need not even be compiled.
struct Pattern {
    needs: &'static [&'static str],
    /// Its last group that matched is the secret.
    regex: LazyLock<Regex>,
}

macro_rules! pattern {
    ($needs:expr, $($part:literal),+) => {
        Pattern { needs: &$needs, regex: LazyLock::new(|| Regex::new(concat!($($part),+)).expect("a valid pattern")) }
    };
}

static PATTERNS: [Pattern; 5] = [
    pattern!(
        [
            "hf_", "sk-", "akia", "asia", "ghp_", "gho_", "ghs_", "ghu_", "ghr_", "_pat_", "xox",
            "wandb_v1", "eyj", "glpat-", "aiza"
        ],
        r"(?-u)\b((?:hf_|gh[pousr]_)[A-Za-z0-9]{12,}|(?:sk-|github_pat_|xox[abprs]-|wandb_v1_|glpat-|AIza)[\w-]{16,}",
        r"|A[KS]IA[A-Z0-9]{12,}|eyJ[\w-]{8,}\.[\w.-]{8,})"
    ),
    pattern!(
        ["bearer ", "authorization", "wandb login"],
        r"(?-u)(?:[Bb]earer|: Basic|: [Tt]oken|wandb login(?: --relogin)?) +([\w.~+/=-]{8,})"
    ),
    pattern!(
        ["hooks", "sig=", "signature=", "login(", "auth"],
        r"(?-u)(?:hooks\.slack\.com/services/|/api/webhooks/|[?&](?i:sig|signature|x-amz-signature)=)([\w/%+=-]+)",
        r#"|login\(["']([\w-]{16,})|[Aa]uth ?=? ?\(["'][!#-&(-~]*["'], *["']([!#-&(-~]+)"#
    ),
    pattern!(["@"], r"://[^ /:@]*:([^ /]+)@"),
    pattern!(
        [
            "token=",
            "token:",
            "token ",
            "token\"",
            "token'",
            "key=",
            "key:",
            "key ",
            "key\"",
            "key'",
            "key_id",
            "secret",
            "pass",
            "auth",
            "pwd",
            "credential"
        ],
        r"(?<name>(?-u:[\w.-]*(?i:token|key|key_id|secret|password|passwd|passphrase|[_-]pass|[_-]auth|pwd|credentials?)))",
        r#"(?<joint>["']? *[=:] *|["'], *| +)(?:"([^"\n]+)|'([^'\n]+)|([^ \n"',;)&]+))"#
    ),
];

/// Replaces each secret, and adds it to `found`.
pub(super) fn mask(mut text: String, found: &mut HashSet<String>) -> String {
    let lower = text.to_ascii_lowercase();
    for pattern in
        PATTERNS.iter().filter(|pattern| pattern.needs.iter().any(|word| lower.contains(word)))
    {
        let replace = |captures: &Captures<'_>| {
            let whole = captures.get_match();
            let secret = captures.iter().flatten().last().unwrap_or(whole);
            if secret.as_str().starts_with(MASKED)
                || captures.name("name").is_some_and(|name| {
                    !is_secret(name.as_str(), &captures["joint"], secret.as_str())
                })
            {
                return whole.as_str().to_owned();
            }
            found.insert(secret.as_str().to_owned());
            format!(
                "{}{MASKED}{}",
                &text[whole.start()..secret.start()],
                &text[secret.end()..whole.end()]
            )
        };
        text = pattern.regex.replace_all(&text, replace).into_owned();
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
    let lower = name.to_ascii_lowercase();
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

//! Tells whether a name is that of a secret, and where its value ends.

/// No quote from a log is longer.
const MAX_LEN: usize = 4096;

/// How much of what follows a name is a secret.
pub(super) fn secret_len(name: &str, joint: &str, before: &str, rest: &str) -> usize {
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

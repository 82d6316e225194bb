//! Finds the names of people and machines, where something marks them as such.

use std::sync::LazyLock;

use regex::Regex;

use super::paths;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Named {
    User,
    Host,
    /// It may be a person's, and is masked only where it stands.
    Folder,
}

fn regex(parts: &[&str]) -> Regex {
    Regex::new(&parts.join("|").replace("NAME", r"(?-u:[A-Za-z][\w.-]*\w)"))
        .expect("a valid pattern")
}

static USERS: LazyLock<Regex> = LazyLock::new(|| {
    regex(&[
        r#"(?-u:\b(?:(?i:user(?:_?name|id)?|logname)["']? ?[:=] ?["']?|uid=\d+\())(NAME)"#,
        r"(?:--(?:mail-)?user(?:name)?|--account|entity|ENTITY|sudo -u|ssh -l)[= ](NAME)",
        r"(?:torchinductor_|pytest-of-|logged in as: |wandb\.ai/)(NAME)|[ =]~(NAME)/",
        r"(NAME)@(?:NAME|[0-9]+\.[0-9]+\.[0-9]+\.[0-9]+)",
        // The prompts of macOS's bash and of tcsh.
        r"(?m:^)\[?NAME:[!-~]+ (NAME)[$%] ",
    ])
});

static HOSTS: LazyLock<Regex> = LazyLock::new(|| {
    regex(&[
        r#"(?i-u:(?:\bhost|hostname|master_addr|rdzv_endpoint|process_ip|no_proxy|\bnode|nodename|nodelist)["']? *[:=] *["']?)(NAME)"#,
        r"(?:--(?:master[_-]addr|rdzv[_-]endpoint|main_process_ip|host|nodelist)|on (?:node|host):?|srun -w|ssh -l NAME) (NAME)",
        r"(?:slurmstepd-| node/|://(?:[!-.0-?A-~]*@)?|[A-Za-z0-9]@)(NAME)",
        r"srun: error: (NAME): | ON (NAME) CANCELLED|Linux (NAME) [0-9]+\.[0-9]+\.[0-9]|\((NAME) executor [0-9]|--include[= ](NAME):[0-9]",
        // NCCL's prefix, Open MPI's and syslog's, and the prompts above.
        r"(NAME):[0-9]+:[0-9]+ \[[0-9]+\]|\[(NAME):[0-9]{5,}\]|[a-z] +[0-9]+ [0-9:]{8} (NAME) NAME(?:\[[0-9]+\])?:",
        r"(?m:^)\[?(NAME):[!-~]+ NAME[$%] ",
    ])
});

/// Hosts that frameworks' messages link to, accounts that every image has, and what is no name.
#[rustfmt::skip]
const PUBLIC: &[&str] = &["localhost", "pytorch.org", "docs.pytorch.org", "docs.nvidia.com",
    "github.com", "huggingface.co", "docs.ray.io", "www.tensorflow.org", "docs.vllm.ai", "wandb.ai",
    "None", "null", "True", "False", "true", "false", "root", "git", "users", "Public"];

pub(super) fn find(text: &str) -> impl Iterator<Item = (&str, Named)> {
    let marked = [(&USERS, Named::User), (&HOSTS, Named::Host)].into_iter().flat_map(
        move |(regex, named)| {
            regex.captures_iter(text).filter_map(move |captures| {
                // Without a shell's prompt or a domain after it, `@` may multiply matrices or pin a version.
                let whole = captures.get_match();
                let has_at = whole.as_str().contains('@') && !whole.as_str().contains("://");
                let is_operator = has_at
                    && !is_login(&text[..whole.start()], whole.as_str(), &text[whole.end()..]);
                Some((captures.iter().flatten().last().filter(|_| !is_operator)?.as_str(), named))
            })
        },
    );
    marked
        .chain(paths::find(text))
        .filter(|(name, _)| !PUBLIC.contains(name) && !name.starts_with(['.', '$', '[', '{']))
}

fn is_login(before: &str, login: &str, after: &str) -> bool {
    let line = after[..after.floor_char_boundary(60)].lines().next().unwrap_or_default();
    let domain = login.rsplit_once('@').and_then(|(_, host)| host.rsplit_once('.'));
    let earlier = &before[before.ceil_char_boundary(before.len().saturating_sub(60))..];
    domain.is_some_and(|(_, top)| top.len() >= 2 && !line.starts_with('('))
        || line.starts_with([':', '$', '#', '>'])
        || line
            .split_whitespace()
            .take(3)
            .any(|word| word.ends_with(['$', '%', '#', '>']) || word.starts_with('~'))
        || earlier.contains("ssh ")
}

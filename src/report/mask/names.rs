//! Finds the names of people and machines, where something marks them as such.

use std::sync::LazyLock;

use regex::Regex;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Named {
    User,
    Host,
}

fn regex(parts: &[&str]) -> Regex {
    Regex::new(&parts.join("|").replace("NAME", r"(?-u:[A-Za-z][\w.-]*\w)"))
        .expect("a valid pattern")
}

static USERS: LazyLock<Regex> = LazyLock::new(|| {
    regex(&[
        r#"(?i-u::[/\\]+users[/\\]+)([^/\\\n"':,]{1,40})[/\\]"#,
        // Below a folder of homes there may be others that only sort them.
        r#"(?-u:/(?:home[\w-]*|[Uu]sers?|u\d*|p?scratch\w*|nobackup|people)(?:/(?:[Uu]sers\w*|user[a-z]{3,}|home\w*|gpfs\w*|lustre\w*|sd|\w|\d+))*/)([^/\\ \n"':,;)\]`]+)"#,
        r#"(?-u:\b(?:(?i:user(?:_?name|id)?|logname)["']? ?[:=] ?["']?|--(?:mail-)?user(?:name)?[= ]|uid=\d+\())(NAME)"#,
        r"(?:torchinductor_|pytest-of-|logged in as: |wandb\.ai/|entity[= ]|[ =]~)(NAME)",
        r"(NAME)@(?:NAME|[0-9]+\.[0-9]+\.[0-9]+\.[0-9]+)",
    ])
});

static HOSTS: LazyLock<Regex> = LazyLock::new(|| {
    regex(&[
        r#"(?i-u:(?:\bhost|hostname|master_addr|rdzv_endpoint|\bnode|nodename|nodelist)["']? *[:=] *["']?)(NAME)"#,
        r"(?:--(?:master[_-]addr|rdzv[_-]endpoint|host|nodelist) |slurmstepd-|on (?:node|host):? |://(?:[!-.0-?A-~]*@)?)(NAME)",
        r"srun: error: (NAME): | ON (NAME) CANCELLED|Linux (NAME) [0-9]+\.[0-9]+\.[0-9]",
        r"[A-Za-z0-9]@(NAME)",
        // NCCL's prefix, Open MPI's and syslog's.
        r"(NAME):[0-9]+:[0-9]+ \[[0-9]+\]|\[(NAME):[0-9]{5,}\]|[a-z] +[0-9]+ [0-9:]{8} (NAME) NAME(?:\[[0-9]+\])?:",
    ])
});

/// Hosts that frameworks' messages link to, accounts that every image has, and what is no name.
#[rustfmt::skip]
const PUBLIC: &[&str] = &["localhost", "pytorch.org", "docs.pytorch.org", "docs.nvidia.com",
    "github.com", "huggingface.co", "docs.ray.io", "www.tensorflow.org", "docs.vllm.ai", "wandb.ai",
    "None", "null", "True", "False", "true", "false", "root", "git", "users", "Public"];

pub(super) fn find(text: &str) -> impl Iterator<Item = (&str, Named)> {
    [(&USERS, Named::User), (&HOSTS, Named::Host)].into_iter().flat_map(move |(regex, named)| {
        let names = regex.captures_iter(text).filter_map(|captures| {
            let name = captures.iter().flatten().last()?;
            // Without a shell's prompt or a domain after it, `@` may multiply matrices or pin a version.
            let (whole, rest) = (captures.get_match(), &text[captures.get_match().end()..]);
            let is_operator = whole.as_str().contains('@')
                && !whole.as_str().contains("://")
                && !is_login(&text[..whole.start()], whole.as_str(), rest);
            // A folder of one letter sorts the names that start with it, and is otherwise a name itself.
            let mut folders = text[..name.start()].rsplit('/').skip(1);
            let letter = folders.next().filter(|folder| {
                whole.as_str().starts_with('/')
                    && whole.as_str().matches('/').count() > 2
                    && folder.len() == 1
            });
            (!is_operator && letter.is_none_or(|letter| name.as_str().starts_with(letter)))
                .then_some(name.as_str())
        });
        names
            .filter(|name| !PUBLIC.contains(name) && !name.starts_with(['.', '$', '[']))
            .map(move |name| (name, named))
    })
}

fn is_login(before: &str, login: &str, after: &str) -> bool {
    let line = after[..after.floor_char_boundary(60)].lines().next().unwrap_or_default();
    let domain = login.rsplit_once('@').and_then(|(_, host)| host.rsplit_once('.'));
    let earlier = &before[before.ceil_char_boundary(before.len().saturating_sub(60))..];
    domain.is_some_and(|(_, top)| top.len() >= 2 && !line.starts_with('(') && top != "mT")
        || line.starts_with([':', '$', '#', '>'])
        || line
            .split_whitespace()
            .take(3)
            .any(|word| word.ends_with(['$', '%', '#', '>']) || word.starts_with('~'))
        || earlier.contains("ssh ")
}

//! Replaces user names, host names and addresses, each always by the same stand-in.

use std::collections::HashSet;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::LazyLock;

use regex::{Captures, Regex};

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("a valid pattern")
}

static USERS: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#":[/\\]+Users[/\\]+([^/\\\n"':,]{1,40})[/\\]|(?:/home[0-9]*/|/[Uu]sers/|/scratch/(?:users/)?)([^/\\ \n"':,)]+)|torchinductor_((?-u:\w)+)|((?-u:[\w.-])+)@(?-u:[\w.-])+[: ][~/]"#,
    )
});

static HOSTS: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r#"(?-u)(?:(?i:\bhost(?:name)?|master_addr|rdzv_endpoint|\bnode(?:name|list)?)["']? *[:=] *["']?|--(?:master[_-]addr|rdzv[_-]endpoint|host) |srun: error: |slurmstepd-| ON |on node |://(?:[!-.0-?A-~]*@)?)([A-Za-z][\w.-]*\w)"#,
        r"|\w@([A-Za-z][\w.-]*)[: ][~/]|\b([A-Za-z][\w.-]*):\d+:\d+ \[\d+\]|:\d\d ([A-Za-z][\w.-]*) kernel:",
    ))
});

static ADDRESSES: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"(?-u)(?<email>[\w.+-]+@[A-Za-z][\w-]*(?:\.[\w-]+)*\.[A-Za-z]{2,})|\b\d+(?:\.\d+){3,}\b|\b[0-9a-fA-F]{1,4}(?::[0-9a-fA-F]{0,4}){2,7}\b",
    )
});

/// Hosts that frameworks' messages link to, or that name no machine.
const PUBLIC_HOSTS: &[&str] = &[
    "localhost",
    "pytorch.org",
    "docs.pytorch.org",
    "docs.nvidia.com",
    "github.com",
    "huggingface.co",
    "docs.ray.io",
    "www.tensorflow.org",
    "docs.vllm.ai",
];

/// The first two numbers of the libraries' four-part versions are no higher than this.
const HIGHEST_VERSION: u8 = 13;

const VERSION_WORDS: &[&str] =
    &["version", "cudnn", "cuda", "cublas", "nccl", "tensorrt", "opencv", "driver", "==", ".so"];

#[derive(Debug, Default)]
pub(super) struct Identities {
    users: Vec<String>,
    hosts: Vec<String>,
    ips: Vec<String>,
    emails: Vec<String>,
    replaced: HashSet<String>,
}

impl Identities {
    pub(super) fn learn(&mut self, text: &str) {
        let names = |regex: &'static Regex| {
            regex
                .captures_iter(text)
                .filter_map(|captures| Some(captures.iter().flatten().last()?.as_str()))
        };
        for user in names(&USERS) {
            number_of(&mut self.users, user);
        }
        for host in names(&HOSTS)
            .filter(|host| !PUBLIC_HOSTS.contains(host) && !matches!(*host, "None" | "null"))
        {
            number_of(&mut self.hosts, host);
        }
    }

    pub(super) fn replace(&mut self, text: String) -> String {
        let replace_address = |captures: &Captures<'_>| {
            let found = captures.get_match();
            let (kind, known) = match captures.name("email") {
                Some(_) if !self.hosts.iter().any(|host| found.as_str().ends_with(host)) => {
                    ("email", &mut self.emails)
                }
                None if is_ip(&text[..found.start()], found.as_str()) => ("ip", &mut self.ips),
                _ => return found.as_str().to_owned(),
            };
            self.replaced.insert(found.as_str().to_owned());
            format!("{kind}{}", number_of(known, found.as_str()))
        };
        let text = ADDRESSES.replace_all(&text, replace_address).into_owned();
        // A name may also be an ordinary word, so it counts only where a name would stand.
        let text =
            replace_names(&text, &self.users, "user", &mut self.replaced, |before, _, after| {
                before.ends_with(['/', '\\', '_', '='])
                    || before.ends_with("entity ")
                    || before.ends_with("user ")
                    || after.starts_with('@')
            });
        replace_names(&text, &self.hosts, "host", &mut self.replaced, |before, name, _| {
            name.contains(|c: char| !c.is_ascii_alphabetic())
                || before.trim_end().ends_with(['@', '/', ':', '=', '"', '\'', '-'])
                || before.ends_with("ON ")
                || before.ends_with("node ")
        })
    }

    pub(super) fn count(&self) -> usize {
        self.replaced.len()
    }
}

fn number_of(known: &mut Vec<String>, name: &str) -> usize {
    1 + known.iter().position(|other| other == name).unwrap_or_else(|| {
        known.push(name.to_owned());
        known.len() - 1
    })
}

/// In one pass, since a stand-in can itself be a name that was learned.
fn replace_names(
    text: &str,
    names: &[String],
    kind: &str,
    replaced: &mut HashSet<String>,
    stands: fn(&str, &str, &str) -> bool,
) -> String {
    let mut found: Vec<(usize, usize)> = Vec::new();
    for (nth, name) in names.iter().enumerate() {
        let is_whole = |&(at, _): &(usize, &str)| {
            let (before, after) = (&text[..at], &text[at + name.len()..]);
            !before.ends_with(char::is_alphanumeric)
                && !after.starts_with(char::is_alphanumeric)
                && stands(before, name, after)
        };
        found.extend(text.match_indices(name.as_str()).filter(is_whole).map(|(at, _)| (at, nth)));
    }
    found.sort_by_key(|&(at, nth)| (at, std::cmp::Reverse(names[nth].len())));
    let (mut out, mut from) = (String::new(), 0);
    for (at, nth) in found {
        if at >= from {
            out += &format!("{}{kind}{}", &text[from..at], nth + 1);
            from = at + names[nth].len();
            replaced.insert(names[nth].clone());
        }
    }
    out + &text[from..]
}

/// Four numbers with dots are also how NVIDIA writes versions.
fn is_ip(before: &str, text: &str) -> bool {
    let Ok(address) = text.parse::<Ipv4Addr>() else {
        return text.parse::<Ipv6Addr>().is_ok() && text.contains(|c: char| c.is_ascii_digit());
    };
    let lead =
        before[before.floor_char_boundary(before.len().saturating_sub(16))..].to_ascii_lowercase();
    let last_word = lead.trim_end().rsplit([' ', ',', ';', '(']).next().unwrap_or_default();
    let is_address =
        ["ip=", "ip:", "addr", "//", "@", "host"].iter().any(|word| last_word.contains(word));
    let is_named_so = VERSION_WORDS.iter().any(|word| last_word.contains(word))
        && !last_word.starts_with("cuda:");
    let is_version = is_named_so
        || !address.is_private()
            && address.octets()[..2].iter().all(|&part| part <= HIGHEST_VERSION);
    !address.is_loopback() && !address.is_unspecified() && (is_address || !is_version)
}

//! Finds the folders in a path that are named for people.

use std::sync::LazyLock;

use regex::Regex;

use super::is_ordinary;
use super::names::Named;

/// A Windows home, whose name may have spaces, or any path from a root.
static PATHS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern =
        r#"(?i-u::[/\\]+users[/\\]+)([^/\\\n":,<>|]{1,40})[/\\>]|[/\\][^ \n"':,;()\[\]`<>|=]+"#;
    Regex::new(pattern).expect("a valid pattern")
});

/// Folders of homes, by a part of their name or the whole.
const HOMES_IN_PART: &[&str] = &["home", "scratch"];
const HOMES: &[&str] = &["users", "user", "u", "people", "nobackup", "media"];

/// Disks that hold people's folders among others, by the start of their name.
#[rustfmt::skip]
const SHARED: &[&str] = &["data", "raid", "fsx", "checkpoint", "vast", "mnt", "work", "project",
    "storage", "nfs", "lustre", "gpfs", "ssd", "hdd", "share", "nas", "disk", "net", "export"];

/// What people install straight into their own folder.
#[rustfmt::skip]
const IN_A_HOME: &[&str] = &["miniconda3", "anaconda3", "miniforge3", "mambaforge", "miniconda",
    ".conda", ".cache", ".local", ".pyenv", ".virtualenvs"];

/// A home is no deeper than this.
const MAX_DEPTH: usize = 8;

pub(super) fn find(text: &str) -> impl Iterator<Item = (&str, Named)> {
    PATHS.captures_iter(text).flat_map(|captures| {
        let path = captures.get_match();
        // In `owner/model`, a URL or a fraction, the slash is no root.
        let is_rooted = !text[..path.start()]
            .ends_with(|c: char| c.is_alphanumeric() || "_-".contains(c))
            && !path.as_str().starts_with("//");
        match captures.get(1) {
            Some(name) => vec![(name.as_str(), Named::User)],
            None if is_rooted => owners(path.as_str()),
            None => Vec::new(),
        }
    })
}

fn owners(path: &str) -> Vec<(&str, Named)> {
    let parts = path.split(['/', '\\']).filter(|part| !part.is_empty());
    let folders: Vec<&str> =
        parts.take(MAX_DEPTH).take_while(|part| !part.ends_with("-packages")).collect();
    let server = folders.first().filter(|name| path.starts_with(r"\\") && !name.starts_with("wsl"));
    let mut found = Vec::from_iter(server.map(|&name| (name, Named::Host)));
    let above_installs =
        folders.windows(2).skip(1).filter(|pair| IN_A_HOME.contains(&pair[1]) && is_login(pair[0]));
    found.extend(above_installs.map(|pair| (pair[0], Named::User)));

    let is_shared =
        |name: &str| SHARED.iter().any(|disk| name.starts_with(disk)) && name != "workspace";
    if let Some(root) = folders.iter().position(|name| is_homes(name)) {
        // A scratch disk holds models and data sets too.
        let is_anyones =
            folders[root].contains("home") || folders[root].eq_ignore_ascii_case("users");
        let names =
            below(&folders[root + 1..]).into_iter().filter(|name| is_anyones || is_login(name));
        found.extend(names.map(|name| (name, Named::User)));
    } else if let [root, rest @ .., _] = &folders[..]
        && is_shared(root)
    {
        // Below `/mnt` comes the disk's own name, unless it has none.
        let names = rest
            .iter()
            .filter(|name| !is_sorting(name) && !is_shared(name))
            .take(1 + usize::from(*root == "mnt"));
        found.extend(names.filter(|name| is_login(name)).map(|&name| (name, Named::Folder)));
    }
    found
}

/// The groups that homes are sorted into, and then the home.
fn below<'a>(folders: &[&'a str]) -> Vec<&'a str> {
    let mut names = Vec::new();
    for (nth, &name) in folders.iter().enumerate() {
        let next = folders.get(nth + 1).copied().unwrap_or_default();
        let is_initial = |letter: &str, of: Option<&&str>| {
            letter.len() == 1 && of.is_some_and(|name| name.starts_with(letter))
        };
        if is_sorting(name) || is_initial(name, folders.get(nth + 1)) {
            continue;
        }
        names.push(name);
        let is_code = !name.contains(char::is_lowercase) && name.is_ascii() && name.len() > 1
            || name.starts_with("project");
        let is_group = is_code
            || name.matches('.').count() > 1
            || is_sorting(next) && next.len() < 3
            || is_initial(next, folders.get(nth + 2));
        if !is_group {
            break;
        }
    }
    names
}

fn is_homes(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit());
    HOMES.contains(&name)
        || HOMES_IN_PART.iter().any(|part| name.contains(part)) && name != "homebrew"
}

/// A folder that holds homes, and is none.
fn is_sorting(name: &str) -> bool {
    let is_about_users = name
        .strip_prefix("user")
        .is_some_and(|rest| !rest.is_empty() && rest.chars().all(char::is_alphabetic));
    name.parse::<u64>().is_ok() || is_about_users || ["home", "gpfs", "lustre"].contains(&name)
}

/// Whether a folder is named as accounts are.
fn is_login(name: &str) -> bool {
    let is_part = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "._-".contains(c);
    let singular = name.strip_suffix('s').unwrap_or(name);
    name.starts_with(char::is_lowercase)
        && name.len() <= 20
        && name.chars().all(is_part)
        && !is_ordinary(name)
        && !is_ordinary(singular)
        && !crate::vocab::has_size_in_name(name)
}

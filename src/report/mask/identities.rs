//! Replaces user names, host names and addresses, each always by the same stand-in.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::names::{self, Named};
use super::{addresses, is_ordinary};

/// A cluster's list of nodes is learned only this far.
const MAX_NAMES: usize = 4096;

/// A name of this length is known even inside another word.
const DISTINCT_LEN: usize = 6;

#[derive(Clone, Debug, Default)]
pub(super) struct Identities {
    /// In lower case.
    names: BTreeMap<String, Named>,
    /// For each kind, what was replaced, in the order of the stand-ins' numbers.
    replaced: HashMap<&'static str, Vec<String>>,
}

impl Identities {
    pub(super) fn learn(&mut self, text: &str) {
        for (name, named) in names::find(text).filter(|&(_, named)| named != Named::Folder) {
            // A machine is known by the first part of its full name too.
            let short = name
                .split_once('.')
                .map(|(first, _)| first)
                .filter(|first| named == Named::Host && !is_ordinary(first) && *first != "www");
            for name in
                [name].into_iter().chain(short).take(MAX_NAMES.saturating_sub(self.names.len()))
            {
                self.names.entry(name.to_ascii_lowercase()).or_insert(named);
            }
        }
    }

    /// In one pass, since a stand-in can itself be a name that was learned.
    pub(super) fn replace(&mut self, text: &str) -> String {
        let lower = text.to_ascii_lowercase();
        let mut found: Vec<(Range<usize>, &'static str)> = addresses::find(text).collect();
        let kind = |named| if named == Named::Host { "host" } else { "user" };
        found.extend(names::find(text).map(|(name, named)| {
            let at = name.as_ptr().addr() - text.as_ptr().addr();
            (at..at + name.len(), kind(named))
        }));
        for (name, &named) in &self.names {
            let places = lower.match_indices(name.as_str()).map(|(at, _)| at..at + name.len());
            let is_name =
                |span: &Range<usize>| stands(&lower[..span.start], name, &lower[span.end..]);
            found.extend(places.filter(is_name).map(|span| (span, kind(named))));
        }
        found.sort_by_key(|(span, _)| (span.start, Reverse(span.end)));

        let (mut masked, mut from) = (String::new(), 0);
        for (span, kind) in found {
            if span.start >= from {
                let (known, name) = (self.replaced.entry(kind).or_default(), &lower[span.clone()]);
                let nth = known.iter().position(|other| other == name).unwrap_or_else(|| {
                    known.push(name.to_owned());
                    known.len() - 1
                });
                masked += &format!("{}{kind}{}", &text[from..span.start], nth + 1);
                from = span.end;
            }
        }
        masked + &text[from..]
    }

    pub(super) fn count(&self) -> usize {
        self.replaced.values().map(Vec::len).sum()
    }
}

/// Whether a name that was learned elsewhere is meant here.
fn stands(before: &str, name: &str, after: &str) -> bool {
    if is_ordinary(name) || name.parse::<u64>().is_ok() {
        // It is a folder's whole name, and not at the root or in a library.
        let path = before.rsplit([' ', '"', '\'', '\n', '=']).next().unwrap_or_default();
        let is_whole = !after.starts_with(|c: char| c.is_alphanumeric() || "_-.".contains(c));
        return is_whole
            && path.len() > 1
            && path.ends_with(['/', '\\'])
            && !path.contains("-packages");
    }
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let goes_on = after.starts_with(|c: char| c.is_ascii_digit())
        && name.ends_with(|c: char| c.is_ascii_digit());
    !goes_on
        && (name.len() >= DISTINCT_LEN
            || !before.ends_with(is_letter) && !after.starts_with(is_letter))
}

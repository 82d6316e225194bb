//! Tells the configuration that a job ran with from others that lie beside it.

use std::path::Path;

use super::{Config, Source};

/// Takes out each file that nothing names and that rivals one that a log does. Returns their names.
pub(crate) fn drop_unused_configs(sources: &mut Vec<Source>) -> Vec<String> {
    let is_named = |config: &Config| {
        let name = Path::new(&config.name).file_name().and_then(|name| name.to_str());
        let mut logs = sources.iter().filter(|source| {
            source.config.as_ref().is_none_or(|other| other.data.entries.is_empty())
        });
        name.is_some_and(|name| logs.any(|log| log.doc.find_words(name).next().is_some()))
    };
    let configs = sources.iter().filter_map(|source| source.config.as_deref());
    let (named, others): (Vec<&Config>, Vec<&Config>) =
        configs.partition(|config| is_named(config));
    // One file may build on another, and then has its stem.
    let is_rival = |other: &&Config| {
        let stem =
            Path::new(&other.name).file_stem().and_then(|stem| stem.to_str()).unwrap_or_default();
        let shares_an_option =
            |own: &&Config| {
                other.data.entries.first().is_some_and(|entry| {
                    own.syntax == other.syntax && own.entry(&entry.name).is_some()
                })
            };
        let builds_on_it = |own: &&Config| {
            own.data
                .entries
                .iter()
                .any(|entry| entry.value.split(['/', '.']).any(|part| part == stem))
        };
        named.iter().any(shares_an_option) && !named.iter().any(builds_on_it)
    };
    let unused: Vec<String> =
        others.into_iter().filter(is_rival).map(|config| config.name.clone()).collect();
    sources.retain(|source| {
        source.config.as_ref().is_none_or(|config| !unused.contains(&config.name))
    });
    unused
}

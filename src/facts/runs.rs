//! What several runs of one job show together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::Run;
use crate::vocab::{Key, MIB, Outcome, Value};

/// Of the settings that differ, the first of these is taken as the one that was varied.
const SIZES: [Key; 7] = [
    Key::Batch,
    Key::SeqLen,
    Key::Resolution,
    Key::Context,
    Key::Concurrency,
    Key::EvalBatch,
    Key::Workers,
];
/// These follow the batch, or leave a step as it is.
const FOLLOWERS: [Key; 4] = [Key::Accumulation, Key::GlobalBatch, Key::EvalBatch, Key::ConfigFile];
/// PyTorch asks for these whatever small tensor it is for.
const SEGMENTS: [u64; 2] = [2 * MIB, 20 * MIB];
/// Growth shows as this many times the steps, and only in a run that had settled.
const LATER: f64 = 1.5;
const SETTLED: u64 = 10;

/// What other runs show of one that failed.
#[derive(Clone, Debug, Default)]
pub(crate) struct OtherRuns {
    /// The numbers with which the largest run that passed differs, by their settings' names.
    pub(crate) passed: BTreeMap<String, u64>,
    /// A run that was no smaller passed.
    pub(crate) has_passed_as_it_is: bool,
    /// Another batch at which the request was the same.
    pub(crate) same_request_at: Option<u64>,
    /// A larger batch, and the fewer steps after which it failed.
    pub(crate) failed_sooner_at: Option<(u64, u64)>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Findings {
    /// The place of the failed run that came nearest to fitting.
    pub(crate) nearest: Option<usize>,
    /// The places of the runs that are another job's.
    pub(crate) strangers: Vec<usize>,
    /// The settings that the job's runs differ in, the varied one first.
    pub(crate) differing: Vec<String>,
    pub(crate) varied: Option<String>,
    pub(crate) largest_passed: Option<f64>,
    pub(crate) smallest_failed: Option<f64>,
    pub(crate) others: OtherRuns,
}

impl OtherRuns {
    pub(crate) fn passed_with(&self, key: Key) -> Option<u64> {
        self.passed.get(key.id()).copied()
    }
}

impl Findings {
    pub(crate) fn of(all: &[Run]) -> Self {
        let kin = |run: &Run| all.iter().filter(|other| other.is_of_the_job_of(run)).count();
        let typical = all.iter().min_by_key(|run| (Reverse(kin(run)), run.outcome != Outcome::Oom));
        let is_own = |run: &Run| typical.is_some_and(|typical| run.is_of_the_job_of(typical));
        let runs: Vec<&Run> = all.iter().filter(|run| is_own(run)).collect();
        let mut differing = differing(&runs);
        let varied = varied(&differing, &runs);
        differing.sort_by_key(|name| (Some(name) != varied.as_ref(), is_follower(name)));

        let value = |run: &Run| run.number(varied.as_deref()?);
        let failed = all.iter().enumerate().filter(|(_, run)| run.outcome == Outcome::Oom);
        let nearest = failed.min_by_key(|(_, run)| {
            let savings =
                run.settings.values().filter(|&value| *value == Value::Switch(true)).count();
            (!is_own(run), value(run).map_or(u64::MAX, f64::to_bits), Reverse((savings, run.steps)))
        });
        let own = nearest.map(|(_, run)| run).filter(|run| is_own(run));
        let alike: Vec<&Run> = runs
            .into_iter()
            .filter(|run| own.is_none_or(|own| is_alike(own, run, varied.as_deref())))
            .collect();
        let passed = alike.iter().copied().filter(|run| run.outcome == Outcome::Passed);
        let largest = passed.max_by_key(|run| value(run).map(f64::to_bits));
        Self {
            nearest: nearest.map(|(nth, _)| nth),
            strangers: (0..all.len()).filter(|&nth| !is_own(&all[nth])).collect(),
            largest_passed: largest.and_then(value),
            smallest_failed: own.and_then(value),
            others: own
                .map(|own| others(own, largest, &alike, varied.as_deref()))
                .unwrap_or_default(),
            differing,
            varied,
        }
    }
}

/// A run that stopped early shows few of its settings, so a setting that is not shown is no difference
/// unless its command lacks a flag that another's has.
fn differing(runs: &[&Run]) -> Vec<String> {
    let names: BTreeSet<&String> = runs.iter().flat_map(|run| run.settings.keys()).collect();
    let differs = |name: &&String| {
        let mut values = runs.iter().filter_map(|run| run.settings.get(*name));
        let first = values.next();
        let is_lacked = |run: &&Run| {
            run.outcome <= Outcome::Oom
                && !run.flags.is_empty()
                && !run.settings.contains_key(*name)
        };
        values.any(|value| Some(value) != first)
            || runs.iter().any(|run| run.flags.contains(name)) && runs.iter().any(is_lacked)
    };
    names.into_iter().filter(differs).cloned().collect()
}

fn varied(differing: &[String], runs: &[&Run]) -> Option<String> {
    let is_varied = |name: &&String| {
        let ended = runs.iter().filter(|run| run.outcome <= Outcome::Oom);
        ended.filter_map(|run| run.number(name)).map(f64::to_bits).collect::<BTreeSet<_>>().len()
            > 1
    };
    let place = |name: &&String| {
        let size = SIZES.iter().position(|key| key.id() == *name);
        (size.unwrap_or(SIZES.len()), is_follower(name))
    };
    differing.iter().filter(is_varied).min_by_key(place).cloned()
}

fn is_follower(name: &str) -> bool {
    FOLLOWERS.iter().any(|key| key.id() == name)
}

/// Whether two runs differ in nothing that whyoom knows to take memory, but the varied setting.
fn is_alike(one: &Run, other: &Run, varied: Option<&str>) -> bool {
    let keys = Key::ALL
        .iter()
        .map(|key| key.id())
        .filter(|&name| Some(name) != varied && !is_follower(name));
    keys.map(|name| [one, other].map(|run| run.settings.get(name))).all(|values| match values {
        [Some(own), Some(others)] => own == others,
        _ => true,
    })
}

fn others(own: &Run, passed: Option<&Run>, alike: &[&Run], varied: Option<&str>) -> OtherRuns {
    let batch = |run: &Run| run.number(Key::Batch.id()).map(|batch| batch as u64);
    let mut larger = alike.iter().filter(|run| {
        run.outcome == Outcome::Oom && batch(own).is_some() && batch(run) > batch(own)
    });
    let is_sooner = |run: &&&Run| {
        run.steps > 0 && own.steps >= SETTLED && own.steps as f64 >= LATER * run.steps as f64
    };
    let failed_sooner_at =
        larger.clone().find(is_sooner).and_then(|run| Some((batch(run)?, run.steps)));
    let is_telling =
        own.requested.is_some_and(|bytes| !SEGMENTS.contains(&bytes)) && failed_sooner_at.is_none();
    let same_request =
        larger.find(|run| is_telling && (run.requested, run.phase) == (own.requested, own.phase));

    let values =
        passed.zip(varied).and_then(|(passed, name)| passed.number(name).zip(own.number(name)));
    let has_passed_as_it_is = match values {
        Some((passed, failed)) => passed >= failed,
        None => {
            passed.is_some_and(|passed| !own.settings.is_empty() && passed.settings == own.settings)
        }
    };
    let lower = own.settings.keys().filter_map(|name| {
        let (then, now) = (passed?.number(name)?, own.number(name)?);
        (then < now && then >= 1.0 && !is_follower(name) && !has_passed_as_it_is)
            .then(|| (name.clone(), then as u64))
    });
    OtherRuns {
        passed: lower.collect(),
        has_passed_as_it_is,
        // A smaller batch that passed shows that the batch matters after all.
        same_request_at: same_request.filter(|_| passed.is_none()).and_then(|run| batch(run)),
        failed_sooner_at: failed_sooner_at.filter(|_| passed.is_none()),
    }
}

//! Adds what was measured of a job to what it printed.

use super::draft::Draft;
use super::{MAX_INCIDENTS, Recalled, Source};
use crate::parse::{Field, Holder};
use crate::tools::Layer;
use crate::vocab::{
    Clue, DeviceKind, Framework, Gauge, Kind, Limit, Measurements, Resource, Status, share,
};

/// A job that dies with this share of a limit in use probably died of it.
const AT_THE_LIMIT: f64 = 0.95;

/// The kernel's count can be the whole machine's. A job that never had this share was not the one.
const LARGE: f64 = 0.5;

/// A framework and a driver differ by this much on a device's size.
const SAME_DEVICE: std::ops::RangeInclusive<f64> = 0.9..=1.1;

/// Gives the measurements in each earlier report to the failures between it and the one before.
pub(super) fn recall(sources: &[Source], drafts: &mut Vec<Draft>) {
    for (own, source) in sources.iter().enumerate() {
        let mut from = 0;
        for Recalled { lines, measured, .. } in &source.recalled {
            let span = std::mem::replace(&mut from, lines.end() + 1)..=*lines.end();
            let Some(measured) = measured else { continue };
            // Standard error, where the report is, may be a file of its own.
            let is_apart = source.seen.failures.is_empty();
            let is_meant = |draft: &mut Draft| match &draft.failure.cite {
                Some(cite) if draft.own == own => span.contains(&cite.line),
                _ => is_apart && draft.measured.is_none(),
            };
            let mut meant: Vec<Draft> = drafts.extract_if(.., is_meant).collect();
            let later = source.doc.lines().iter().find(|line| line.number > *lines.end());
            let end =
                later.map_or(source.doc.text().len(), |line| line.span.start.saturating_sub(1));
            if drafts.len() < MAX_INCIDENTS || !meant.is_empty() {
                apply(measured, sources, (own, end), &mut meant);
            }
            drafts.append(&mut meant);
            drafts.sort_by_key(|draft| (draft.failure.status, draft.own, draft.at));
        }
    }
}

/// `end` is the log in which the measured job ended, and the place there.
pub(super) fn apply(
    measured: &Measurements,
    sources: &[Source],
    end: (usize, usize),
    drafts: &mut Vec<Draft>,
) {
    for draft in drafts.iter_mut().filter(|draft| draft.failure.on_device()) {
        attach_device(measured, draft);
    }
    if measured.is_of_device() {
        return;
    }
    // A scheduler or a container may run the job where the count does not reach.
    let is_launched = sources
        .iter()
        .flat_map(|source| &source.seen.tools)
        .any(|(tool, _)| tool.layer == Layer::Platform);
    let may_be_uncounted = measured.failed && (is_launched || was_full(measured));
    if measured.kernel_killed == Some(false) && !may_be_uncounted {
        drafts.retain(|draft| {
            !(draft.failure.is_kill() && draft.failure.status == Status::Suspected)
        });
    }
    let shows_kill = measured.killed || drafts.iter().any(|draft| draft.failure.is_kill());
    let was_killed = measured.kernel_killed == Some(true)
        && (shows_kill || share_of_limit(measured, measured.peak()) >= LARGE);
    let explains = |draft: &Draft| {
        draft.failure.status != Status::Recovered && (draft.failure.is_kill() || !was_killed)
    };
    if (measured.failed || measured.running) && !drafts.iter().any(explains) {
        drafts.extend(unprinted(measured, was_killed, Draft::bare(sources, end.0, end.1)));
    }
    for draft in drafts
        .iter_mut()
        .filter(|draft| matches!(draft.failure.resource, Resource::Host | Resource::Shm))
    {
        if was_killed && draft.failure.is_kill() {
            confirm_kill(measured, draft);
        }
        attach(measured, draft);
    }
    drafts.sort_by_key(|draft| draft.failure.status);
}

fn attach_device(measured: &Measurements, draft: &mut Draft) {
    use DeviceKind::{Cuda, Hip, Vulkan};
    let total = draft.figures.bytes(Field::Total);
    draft.measured = match draft.failure.device {
        // An earlier report has chosen already.
        _ if measured.is_of_device() => Some(measured.clone()),
        None | Some(Cuda | Hip | Vulkan) => failing_device(&measured.gauges, total)
            .map(|gauge| Measurements { failed: measured.failed, ..gauge.measurements() }),
        Some(_) => None,
    };
    let size = |own: &Measurements| own.limit?.1.checked_add(own.others?);
    draft
        .figures
        .derive(Field::Total, draft.measured.as_ref().and_then(size).filter(|_| total.is_none()));
}

/// A job numbers its devices in its own way, so it is the one that the job came nearest to filling.
fn failing_device(gauges: &[Gauge], total: Option<u64>) -> Option<&Gauge> {
    let has_size = |gauge: &&Gauge| {
        gauge.limit == Limit::Device
            && total.is_none_or(|total| SAME_DEVICE.contains(&share(total, gauge.size)))
    };
    let devices: Vec<&Gauge> = gauges.iter().filter(has_size).collect();
    let used = devices.iter().filter(|gauge| gauge.peak > 0 || devices.len() == 1);
    used.min_by_key(|gauge| gauge.left()).copied()
}

fn share_of_limit(measured: &Measurements, bytes: u64) -> f64 {
    measured.limit.map_or(0.0, |(_, limit)| share(bytes, limit))
}

/// The failure of a job that printed none, if the measurements point to memory.
fn unprinted(measured: &Measurements, was_killed: bool, mut draft: Draft) -> Option<Draft> {
    let has_ulimit = matches!(measured.limit, Some((Limit::AddressSpace | Limit::Data, _)));
    draft.failure.cite = draft.clues.get(Clue::MappingRefused).filter(|_| has_ulimit).cloned();
    draft.failure.status = Status::Suspected;
    if !was_killed && !measured.killed && !measured.running {
        draft.failure.kinds = vec![Kind::Allocation];
    }
    // Daemons such as earlyoom kill a job that has filled the machine, and are not counted.
    let may_be_killed = measured.killed && measured.kernel_killed != Some(false);
    let is_suspected = may_be_killed || was_full(measured) || draft.failure.cite.is_some();
    (was_killed || is_suspected || measured.running).then_some(draft)
}

fn was_full(measured: &Measurements) -> bool {
    let last = measured.samples.last();
    last.is_some_and(|&(_, bytes)| share_of_limit(measured, bytes) >= AT_THE_LIMIT)
}

fn confirm_kill(measured: &Measurements, draft: &mut Draft) {
    draft.failure.status = Status::Fatal;
    draft.failure.framework = Framework::Linux;
    // The other limits refuse requests and never kill, so they do not tell which of these did.
    match measured.limit {
        Some((Limit::Cgroup, _)) => draft.failure.kinds.insert(0, Kind::LimitKill),
        Some((Limit::Machine, _)) => draft.failure.kinds.insert(0, Kind::MachineKill),
        _ => {}
    }
}

fn attach(measured: &Measurements, draft: &mut Draft) {
    let Some((kind, limit)) = measured.limit else { return };
    if draft.failure.cite.is_none() && kind == Limit::Shm {
        draft.failure.resource = Resource::Shm;
    }
    if (kind == Limit::Shm) == (draft.failure.resource == Resource::Shm) {
        let field =
            if matches!(kind, Limit::Machine | Limit::Shm) { Field::Total } else { Field::Limit };
        draft.figures.derive(field, draft.figures.bytes(field).or(Some(limit)));
    }
    let holder = |(pid, name, bytes): &(u32, String, u64)| Holder {
        pid: (*pid).into(),
        bytes: *bytes,
        name: Some(name.clone()),
    };
    draft.holders = measured.processes.iter().map(holder).collect();
    draft.measured = Some(measured.clone());
    draft.failure.is_foreseen = measured.running && draft.failure.cite.is_none();
}

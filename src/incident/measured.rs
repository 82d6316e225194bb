//! Adds what was measured of a job to what it printed.

use super::{Incident, Source};
use crate::parse::{Field, Holder};
use crate::vocab::{Clue, Framework, Kind, Limit, Measurements, Options, Resource, Status, share};

/// A job that dies with this share of a limit in use probably died of it.
const AT_THE_LIMIT: f64 = 0.95;

/// The kernel's count can be the whole machine's. A job that never had this share was not the one.
const LARGE: f64 = 0.5;

pub(super) fn apply(
    measured: &Measurements,
    sources: &[Source],
    options: &Options,
    incidents: &mut Vec<Incident>,
) {
    if measured.kernel_killed == Some(false) {
        incidents.retain(|incident| !(incident.is_kill() && incident.status == Status::Suspected));
    }
    let shows_kill = measured.killed || incidents.iter().any(Incident::is_kill);
    let was_killed = measured.kernel_killed == Some(true)
        && (shows_kill || share_of_limit(measured, measured.peak()) >= LARGE);
    let explains = |incident: &Incident| {
        incident.status != Status::Recovered && (incident.is_kill() || !was_killed)
    };
    if measured.failed && !incidents.iter().any(explains) {
        incidents.extend(unprinted(measured, was_killed, sources, options));
    }
    for incident in incidents
        .iter_mut()
        .filter(|incident| matches!(incident.resource, Resource::Host | Resource::Shm))
    {
        if was_killed && incident.is_kill() {
            confirm_kill(measured, incident);
        }
        attach(measured, incident);
    }
    incidents.sort_by_key(|incident| incident.status);
}

fn share_of_limit(measured: &Measurements, bytes: u64) -> f64 {
    measured.limit.map_or(0.0, |(_, limit)| share(bytes, limit))
}

/// The failure of a job that printed none, if the measurements point to memory.
fn unprinted(
    measured: &Measurements,
    was_killed: bool,
    sources: &[Source],
    options: &Options,
) -> Option<Incident> {
    let mut incident = Incident::bare(sources, 0, sources.first()?.doc.text().len(), options);
    let has_ulimit = matches!(measured.limit, Some((Limit::AddressSpace | Limit::Data, _)));
    incident.cite = incident.clue(Clue::MappingRefused).filter(|_| has_ulimit).cloned();
    incident.status = Status::Suspected;
    if !was_killed && !measured.killed {
        incident.kinds = vec![Kind::Allocation];
    }
    let was_full = measured
        .samples
        .last()
        .is_some_and(|&(_, bytes)| share_of_limit(measured, bytes) >= AT_THE_LIMIT);
    let was_killed_by_hand = measured.killed && measured.kernel_killed == Some(false);
    (was_killed || was_full && !was_killed_by_hand || incident.cite.is_some()).then_some(incident)
}

fn confirm_kill(measured: &Measurements, incident: &mut Incident) {
    incident.status = Status::Fatal;
    incident.framework = Framework::Linux;
    // The other limits refuse requests and never kill, so they do not tell which of these did.
    match measured.limit {
        Some((Limit::Cgroup, _)) => incident.kinds.insert(0, Kind::LimitKill),
        Some((Limit::Machine, _)) => incident.kinds.insert(0, Kind::MachineKill),
        _ => {}
    }
}

fn attach(measured: &Measurements, incident: &mut Incident) {
    let Some((kind, limit)) = measured.limit else { return };
    if incident.cite.is_none() && kind == Limit::Shm {
        incident.resource = Resource::Shm;
    }
    if (kind == Limit::Shm) == (incident.resource == Resource::Shm) {
        let field =
            if matches!(kind, Limit::Machine | Limit::Shm) { Field::Total } else { Field::Limit };
        incident.figures.derive(field, incident.bytes(field).or(Some(limit)));
    }
    let holder = |(pid, name, bytes): &(u32, String, u64)| Holder {
        pid: (*pid).into(),
        bytes: *bytes,
        name: Some(name.clone()),
    };
    incident.holders = measured.processes.iter().map(holder).collect();
    incident.measured = Some(measured.clone());
}

//! Adds what was measured of a job to what it printed.

use super::{Incident, Source};
use crate::ids::{Framework, Resource, Status};
use crate::measurements::{Limit, Measurements};
use crate::options::Options;
use crate::parse::{Clue, Field, Holder, Kind};
use crate::size::share;

/// A job that dies with this share of a limit in use probably died of it.
const AT_THE_LIMIT: f64 = 0.95;

pub(super) fn apply(
    measured: &Measurements,
    sources: &[Source],
    options: &Options,
    incidents: &mut Vec<Incident>,
) {
    if measured.kernel_killed == Some(false) {
        incidents.retain(|incident| !(incident.is_kill() && incident.status == Status::Suspected));
    }
    let last = measured.samples.last().map_or(0, |&(_, bytes)| bytes);
    let was_full = measured.limit.is_some_and(|(_, limit)| share(last, limit) >= AT_THE_LIMIT);
    // The count can be the whole machine's, so the job must show a kill of its own, or have been
    // large.
    let was_large = measured.limit.is_some_and(|(_, limit)| share(measured.peak(), limit) >= 0.5);
    let was_killed = measured.kernel_killed == Some(true)
        && (measured.killed || was_large || incidents.iter().any(Incident::is_kill));
    let is_explained = incidents.iter().any(|incident| {
        incident.status != Status::Recovered && (incident.is_kill() || !was_killed)
    });
    let may_have_starved = was_full && !(measured.killed && measured.kernel_killed == Some(false));
    if measured.failed
        && !is_explained
        && let Some(source) = sources.first()
    {
        let mut incident = Incident::bare(sources, 0, source.doc.text().len(), options);
        let has_ulimit = matches!(measured.limit, Some((Limit::AddressSpace | Limit::Data, _)));
        incident.cite = incident.clue(Clue::MappingRefused).filter(|_| has_ulimit).cloned();
        incident.status = Status::Suspected;
        if !was_killed && !measured.killed {
            incident.kinds = vec![Kind::Allocation];
        }
        if was_killed || may_have_starved || incident.cite.is_some() {
            incidents.push(incident);
        }
    }
    for incident in incidents
        .iter_mut()
        .filter(|incident| matches!(incident.resource, Resource::Host | Resource::Shm))
    {
        if was_killed && incident.is_kill() {
            let is_capped = matches!(measured.limit, Some((Limit::Cgroup, _)));
            incident.status = Status::Fatal;
            incident.framework = Framework::Linux;
            incident.kinds.insert(0, if is_capped { Kind::LimitKill } else { Kind::MachineKill });
        }
        attach(measured, incident);
    }
    incidents.sort_by_key(|incident| incident.status);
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

//! What `run` and the probe measured.

use schemars::JsonSchema;
use serde::Serialize;

use crate::facts;
use crate::vocab::{self, Measurements};

#[derive(Serialize, JsonSchema)]
pub(super) struct Measured {
    /// `address-space`, `data`, `cgroup`, `shm`, `machine` or `device`.
    limit_kind: Option<&'static str>,
    /// Of a device, what other processes left.
    limit: Option<u64>,
    peak: u64,
    /// Bytes a second, if use rose steadily.
    growth: Option<u64>,
    /// Seconds since the start, and bytes of the counter that the limit applies to.
    samples: Vec<(f64, u64)>,
    /// Largest first.
    processes: Vec<Process>,
    /// What other processes held of a device.
    others: Option<u64>,
}

#[derive(Serialize, JsonSchema)]
struct Process {
    pid: u32,
    name: String,
    bytes: u64,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Gauge {
    /// As in an incident's `measured`.
    limit_kind: &'static str,
    /// A device's number and name.
    device: Option<String>,
    /// Of a device, all of it.
    size: u64,
    peak: u64,
    /// What other processes held of a device at the job's peak.
    others: u64,
    /// What was left then.
    left: u64,
    /// Seconds since the start, and bytes.
    samples: Vec<(f64, u64)>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Probe {
    /// Those that hold some of the memory that ran out, largest first.
    variables: Vec<Variable>,
    /// The name of the one that has grown from step to step.
    leak: Option<String>,
    /// As the probe wrote them.
    lines: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
struct Variable {
    name: String,
    /// With `graph`.
    bytes: u64,
    /// What its autograd graphs have saved.
    graph: Option<u64>,
    items: Option<u64>,
}

impl Measured {
    pub(super) fn of(measured: &Measurements, growth: Option<u64>) -> Self {
        let process = |(pid, name, bytes): &(u32, String, u64)| Process {
            pid: *pid,
            name: name.clone(),
            bytes: *bytes,
        };
        Self {
            limit_kind: measured.limit.map(|(kind, _)| kind.id()),
            limit: measured.limit.map(|(_, bytes)| bytes),
            peak: measured.peak(),
            growth,
            samples: to_milliseconds(&measured.samples),
            processes: measured.processes.iter().map(process).collect(),
            others: measured.others,
        }
    }
}

impl Gauge {
    pub(super) fn of(gauge: &vocab::Gauge) -> Self {
        Self {
            limit_kind: gauge.limit.id(),
            device: gauge.device.clone(),
            size: gauge.size,
            peak: gauge.peak,
            others: gauge.others,
            left: gauge.left(),
            samples: to_milliseconds(&gauge.samples),
        }
    }
}

impl Probe {
    pub(super) fn of(probe: &facts::Probe) -> Self {
        let variable = |&facts::Variable { ref name, bytes, graph, items, .. }| Variable {
            name: name.clone(),
            bytes,
            graph,
            items,
        };
        Self {
            variables: probe.variables.iter().map(variable).collect(),
            leak: probe.leak().map(|leak| leak.name.clone()),
            lines: probe.lines().map(str::to_owned).collect(),
        }
    }
}

fn to_milliseconds(samples: &[(f64, u64)]) -> Vec<(f64, u64)> {
    samples.iter().map(|&(seconds, bytes)| ((seconds * 1e3).round() / 1e3, bytes)).collect()
}

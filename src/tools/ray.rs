use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::of(Framework::Ray, Layer::Framework, Python).traits(&[CountsPhysicalMemory]).options(&[
        code(Key::Workers, "@ray.remote(num_cpus={})"),
        snippet(Fix::RaiseShm, "docker run --ipc=host").written(Shell),
    ]);

//! Docker Compose.

use super::docker::LIMITED;
use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("compose", "Docker Compose", Layer::Platform, &[Yaml])
    .checked(&[Git("compose-spec/compose-spec", "170098b")])
    .goes_in("compose.yaml")
    .prints(&["docker-compose", "compose.yaml", "compose.yml", "com.docker.compose"])
    .options(&[
        word(Key::JobMemory, "deploy.resources.limits.memory").unit("g").when(&[
            LIMITED,
            Shows(&["limits:"]),
            Not(&Shows(&["mem_limit:"])),
        ]),
        word(Key::JobMemory, "mem_limit").unit("g").when(&[LIMITED]),
        set(For(RaiseShm), "shm_size", "8g").when(&[Not(&Shows(&["shm_size:", "ipc: host"]))]),
        set(For(RaiseShm), "ipc", "host"),
    ]);

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Kubernetes, Layer::Platform, Yaml)
    .prints(&["kubectl", "kubepods", "kubernetes"])
    .options(&[
        code(Key::JobMemory, "resources: {limits: {memory: {}Gi}}"),
        snippet(Fix::RaiseShm, "emptyDir: {medium: Memory}  # mounted at /dev/shm"),
    ]);

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Kubernetes, Layer::Platform, &[Yaml])
    .checked(&[Git("kubernetes/api", "10b39a3")])
    .prints(&["kubectl", "kubepods", "kubernetes"])
    .options(&[
        word(Key::JobMemory, "resources.limits.memory").unit("Gi").goes_in("spec.containers[]"),
        code(
            For(RaiseShm),
            "volumes: [{name: shm, emptyDir: {medium: Memory}}]\n\
             volumeMounts: [{name: shm, mountPath: /dev/shm}]",
        )
        .when(&[Not(&Shows(&["medium: Memory"]))])
        .note(
            "the first in the pod, the second in its container",
            "第一行写在 pod 中，第二行写在容器中",
        ),
        code(For(RaiseShm), "emptyDir: {medium: Memory}")
            .note("without a sizeLimit, mounted at /dev/shm", "不设 sizeLimit，并挂载到 /dev/shm"),
    ]);

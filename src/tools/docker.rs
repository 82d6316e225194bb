use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Docker, Layer::Platform, &[Shell])
    .checked(&[MANUAL])
    .prints(&["docker run", "docker inspect"])
    .options(&[
        word(Key::JobMemory, "--memory").written(Form("docker run ", "=", "g")).when(&[LIMITED]),
        SHM,
        HOST_SHM,
    ]);

pub(super) const MANUAL: Release = Debian("docker.io", "20.10.24+dfsg1-1+deb12u1+b6");

/// A container has no limit unless it is given one.
pub(super) const LIMITED: When = Either(&[Is(Kind::LimitKill), Is(Kind::MemoryKill)]);

// Frameworks give these too: a small /dev/shm is most often a container's, which logs seldom show.
pub(super) const SHM: Row = code(For(RaiseShm), "docker run --shm-size=8g")
    .written(Shell)
    .when(&[Not(&Shows(&["shm-size="])), Not(&SHARES_HOST)]);
pub(super) const HOST_SHM: Row =
    code(For(RaiseShm), "docker run --ipc=host").written(Shell).when(&[Not(&SHARES_HOST)]);

const SHARES_HOST: When = Shows(&["ipc=host", "ipc host"]);

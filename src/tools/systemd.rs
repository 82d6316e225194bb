use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("systemd", "systemd", Layer::Platform, &[Shell])
    .checked(&[Debian("systemd", "252.39-1~deb12u2")])
    .prints(&[
        "process of this unit has been killed",
        "killed some processes in this unit",
        "Failed with result 'oom-kill'",
        "MemoryMax=",
    ])
    .options(&[
        word(Key::JobMemory, "MemoryMax")
            .written(Form("systemd-run -p ", "=", "G"))
            .when(&[Shows(&["systemd-run"])]),
        word(Key::JobMemory, "MemoryMax")
            .written(Form("", "=", "G"))
            .goes_in("[Service]")
            .note("systemctl edit opens the unit", "用 systemctl edit 打开该单元"),
    ]);

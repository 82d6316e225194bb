//! The Windows Subsystem for Linux, and its `.wslconfig`.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("wsl", "WSL", Layer::Platform, &[Form("", "=", "")])
    .checked(&[Git("MicrosoftDocs/WSL", "8842def")])
    .goes_in(r"%UserProfile%\.wslconfig")
    .shown_by(Clue::Wsl)
    .prints(&["wslconfig"])
    .options(&[code(any(Key::JobMemory), "[wsl2]\nmemory={}GB").note(
        "half of the RAM by default; then run wsl --shutdown",
        "默认为内存的一半；改后运行 wsl --shutdown",
    )]);

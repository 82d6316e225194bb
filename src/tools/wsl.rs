//! The Windows Subsystem for Linux, and its `.wslconfig`.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("wsl", Layer::Platform, Keywords)
    .shown_by(Clue::Wsl)
    .options(&[code(Key::JobMemory, "memory={}GB")]);

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Docker, Layer::Platform, Shell)
    .options(&[code(Key::JobMemory, "docker run --memory={}g")]);

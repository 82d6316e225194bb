//! Docker.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Docker, Layer::Platform, Shell).options(&[code(
    Key::JobMemory,
    Any,
    "docker run --memory={}g",
)]);

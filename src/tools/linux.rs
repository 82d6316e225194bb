//! Linux's OOM killer.

use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::of(Framework::Linux, Layer::Framework, &[Shell]).traits(&[KillsByScore]);

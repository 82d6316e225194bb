//! PBS and Torque.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::of(Framework::Pbs, Layer::Platform, Shell)
    .options(&[code(Key::JobMemory, "#PBS -l select=1:mem={}gb")]);

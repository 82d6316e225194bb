use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::of(Framework::Numba, Layer::Framework, &[Python]).role(Role::Computes);

//! Transformers' engine for many requests at once.

use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("transformers.continuous_batching", Layer::Library, Call("ContinuousBatchingConfig"))
        .paths(&["generation/continuous_batching/"])
        .role(Role::Serves)
        .traits(&[ReservesShare])
        .options(&[
            number(Key::Concurrency, "max_requests_per_batch"),
            number(Key::Fraction, "max_memory_percent"),
        ]);

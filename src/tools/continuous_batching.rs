//! Transformers' engine for many requests at once.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new(
    "transformers.continuous_batching",
    "Transformers",
    Layer::Library,
    &[Call("ContinuousBatchingConfig")],
)
.checked(&[Pip("transformers", "5.27.1")])
.package("transformers")
.paths(&["generation/continuous_batching/"])
.prints(&["ContinuousBatchingConfig", "Paged cache initialized"])
.role(Role::Serves)
.traits(&[HasCommonTitle, ReservesShare])
.options(&[
    // The buffers that are sized before the cache grow with tokens, and not with requests.
    number(Key::PrefillTokens, "max_batch_tokens").default("8192"),
    number(Key::Concurrency, "max_requests_per_batch").when(&[Since(Version(5, 11))]),
    number(Key::Fraction, "max_memory_percent").default("0.9"),
    set(on(Key::Eager), "use_cuda_graph", "false"),
    set(For(ReduceWorkspace), "use_async_batching", "false")
        .action("keep one set of batch buffers, not two", "只保留一套批处理缓冲区"),
]);

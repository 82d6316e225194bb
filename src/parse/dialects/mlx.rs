//! MLX on Apple silicon.

use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Mlx).messages(&[
    metal(
        "Attempting to allocate {requested} which is greater than the maximum allowed buffer size",
    )
    .clauses(&["buffer size of {limit}"])
    .kind(Kind::BufferLimit),
    metal("[malloc] Unable to allocate {requested}"),
    metal("[malloc_or_wait] Unable to allocate {requested}"),
    metal("Command buffer execution failed: Insufficient Memory"),
    metal("kIOGPUCommandBufferCallbackErrorOutOfMemory")
        .shared()
        .refine(|doc, failure| !failure.near(doc, 3, &["ggml"])),
    metal("[metal::malloc] Resource limit ({fits:B}) exceeded").kind(Kind::BufferCount),
]);

const fn metal(template: &'static str) -> Message {
    Message::on(DeviceKind::Mps, template)
}

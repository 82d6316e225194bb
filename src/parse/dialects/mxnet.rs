//! MXNet. Its messages state no sizes.

use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Mxnet).messages(&[
    storage("cudaMalloc failed: out of memory"),
    storage("cudaMalloc retry failed: out of memory"),
    storage("Memory allocation failed"),
    Message::host("Failed to allocate CPU Memory"),
]);

const fn storage(template: &'static str) -> Message {
    Message::cuda(template).beside(&["mxnet", "storage_manager", "src/storage"])
}

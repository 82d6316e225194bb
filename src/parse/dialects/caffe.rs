use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::Caffe).messages(&[
    Message::cuda("error == cudaSuccess (2 vs. 0)"),
    Message::cuda("status == CUDNN_STATUS_SUCCESS (2 vs. 0)").kind(Kind::Library),
    Message::host("host allocation of size {requested:B} failed"),
]);

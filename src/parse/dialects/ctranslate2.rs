//! CTranslate2 and faster-whisper. Their messages state no sizes.

use super::prelude::*;

pub(super) const DIALECT: Dialect = Dialect::of(Framework::CTranslate2).messages(&[
    Message::cuda("CUDA failed with error out of memory"),
    Message::cuda("cuBLAS failed with status CUBLAS_STATUS_ALLOC_FAILED").kind(Kind::Library),
    Message::cuda("cuDNN failed with status CUDNN_STATUS_ALLOC_FAILED").kind(Kind::Library),
    Message::host("mkl_malloc: failed to allocate memory"),
    Message::host("aligned_alloc: failed to allocate memory"),
]);

//! One file for each framework's messages.

mod arrow;
mod caffe;
mod cpp;
mod ctranslate2;
mod cuda;
mod cupy;
mod docker;
mod jax;
mod kill;
mod kubernetes;
mod linux;
mod llama_cpp;
mod lsf;
mod mindspore;
mod mlx;
mod mxnet;
mod nccl;
mod numba;
mod numpy;
mod oneflow;
mod onnxruntime;
mod opencv;
mod paddle;
mod pbs;
mod python;
mod pytorch;
mod pytorch_host;
mod pytorch_libraries;
mod rapids;
mod ray;
mod sglang;
mod slurm;
mod tensorflow;
mod tensorrt;
mod tgi;
mod triton;
mod unknown;
mod vllm;
mod xgboost;

use super::dialect::Dialect;

/// What every dialect's file needs.
mod prelude {
    pub(super) use super::super::dialect::{Dialect, Kind, Message};
    pub(super) use super::super::{Failure, Field};
    pub(super) use crate::clean::Doc;
    pub(super) use crate::ids::{DeviceKind, Framework, Phase};
}

/// Where two read the same words equally well, the earlier one wins.
pub(crate) const DIALECTS: &[Dialect] = &[
    oneflow::DIALECT,
    pytorch::DIALECT,
    pytorch_host::DIALECT,
    pytorch_libraries::DIALECT,
    triton::DIALECT,
    nccl::DIALECT,
    paddle::DIALECT,
    tensorflow::DIALECT,
    jax::DIALECT,
    mxnet::DIALECT,
    mindspore::DIALECT,
    caffe::DIALECT,
    mlx::DIALECT,
    vllm::DIALECT,
    sglang::DIALECT,
    tgi::DIALECT,
    llama_cpp::DIALECT,
    ctranslate2::DIALECT,
    onnxruntime::DIALECT,
    tensorrt::DIALECT,
    cupy::DIALECT,
    rapids::DIALECT,
    numba::DIALECT,
    xgboost::DIALECT,
    numpy::DIALECT,
    arrow::DIALECT,
    opencv::DIALECT,
    linux::DIALECT,
    slurm::DIALECT,
    pbs::DIALECT,
    lsf::DIALECT,
    docker::DIALECT,
    kubernetes::DIALECT,
    ray::DIALECT,
    cuda::DIALECT,
    cpp::DIALECT,
    python::DIALECT,
    kill::DIALECT,
    unknown::DIALECT,
];

//! One file for each tool: how it is recognised, how it behaves, and its options. Knows no cause.

mod change;
mod row;
mod tool;

pub(crate) use change::{Change, Recipe, To};
pub(crate) use row::{Row, Syntax, Type, When, Words};
pub(crate) use tool::{Layer, Tool, Trait};

use crate::vocab::registry;

/// What every tool's file needs.
mod prelude {
    pub(super) use super::row::*;
    pub(super) use super::{Change, Layer, Tool};
    pub(super) use super::{Recipe::*, Syntax::*, To::*, Trait::*, When::*};
    pub(super) use crate::vocab::{Clue, Fix, Framework, Key, Resource, Role, Version};
}

registry! {
    /// Outermost first: an application's words are preferred to those of what it runs on.
    TOOLS: [Tool] = TOOL in
    comfyui,
    webui,
    ultralytics,
    llama_factory,
    swift,
    verl,
    ollama,
    llama_cpp_python,
    llama_cpp,
    tgi,
    sglang,
    vllm,
    continuous_batching,
    bmtrain,
    megatron,
    mmengine,
    detectron2,
    whisper,
    sentence_transformers,
    trl,
    deepspeed,
    trainer,
    lightning,
    diffusers,
    peft,
    ctranslate2,
    transformers,
    accelerate,
    keras,
    pandas,
    joblib,
    slurm,
    pbs,
    lsf,
    kubernetes,
    docker,
    wsl,
    ray,
    pytorch,
    paddle,
    tensorflow,
    jax,
    caffe,
    mlx,
    onnxruntime,
    tensorrt,
    triton,
    nccl,
    cupy,
    rapids,
    numba,
    xgboost,
    numpy,
    arrow,
    linux,
    script,
}

/// Every row, with its tool.
pub(crate) fn rows() -> impl Iterator<Item = (&'static Tool, &'static Row)> {
    TOOLS.iter().flat_map(|tool| tool.options.iter().map(move |row| (tool, row)))
}

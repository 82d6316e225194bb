//! One file for each tool: how it is recognised, how it behaves, and its options. Knows no cause.

mod change;
mod row;
mod syntax;
mod tool;
mod traits;
mod when;

pub(crate) use change::{Change, To, any, off, on};
pub(crate) use row::{Row, Takes, Words};
pub(crate) use script::{NODES, UNFOLLOWED};
pub(crate) use syntax::Syntax;
pub(crate) use tool::{Layer, Release, Tool};
pub(crate) use traits::Trait;
pub(crate) use when::When;

use crate::vocab::registry;

/// What every tool's file needs.
mod prelude {
    pub(super) use super::row::*;
    pub(super) use super::when::{When, When::*};
    pub(super) use super::{Change, Layer, Release, Row, Syntax, Tool, Trait, any, on};
    pub(super) use super::{Change::*, Release::*, Syntax::*, To::*, Trait::*};
    pub(super) use crate::vocab::{
        Clue, Cost, DeviceKind, Fix::*, Framework, Key, Kind, Phase, Resource, Role, Version,
    };

    /// In tokens. A reply cut shorter is of no use, and its cache is small beside the prompt's.
    pub(super) const SHORTEST_REPLY: f64 = 32.0;
}

registry! {
    /// Outermost first: an application's words are preferred to those of what it runs on.
    TOOLS: [Tool] = TOOL in
        forge, comfyui, fooocus, sdnext, invokeai, webui, musubi_tuner, ai_toolkit, onetrainer,
        framepack, wan, hunyuanvideo, compvis, kohya, diffusers_examples, nnunet, paddleocr,
        paddledetection, ultralytics, yolov5, yolox, darknet, nerfstudio, gaussian_splatting, mineru, detectron2,
        timm_train, gpt_sovits, rvc, so_vits_svc, demucs, colabfold, boltz, openfold, xtuner,
        llama_cookbook, litgpt, torchtitan, nanochat, mergekit, lm_eval, llama_factory, swift,
        axolotl, verl, openrlhf, nemo, torchtune, fairseq, megatron, text_generation_webui,
        koboldcpp, whisper_cpp, fastchat, xinference, tabbyapi, lm_studio, ollama, tgi, mlx_lm_lora,
        llm_compressor, autoawq, flagembedding, flair, spacy, unsloth, sentence_transformers,
        trl_grpo, trl_ppo, trl_dpo, trl_sft, trl, stable_diffusion_cpp, llama_cpp_python, llama_cpp,
        lmdeploy, tensorrt_llm, sglang, vllm, exllama, mlx_vlm, mlx_lm, continuous_batching,
        paddlenlp, bmtrain, mmengine, docling, easyocr, cellpose, segment_anything, real_esrgan,
        monai, whisperx, faster_whisper, whisper, funasr, pyannote, coqui_tts, esmfold, nanogpt,
        stable_baselines3, torch_geometric, gpytorch, accelerate_config, deepspeed, trainer,
        lightning, diffusers, peft, ctranslate2, transformers, timm, accelerate, datasets, keras,
        spark, dask, polars, xgboost, lightgbm, catboost, faiss, pandas, scikit_learn, scipy,
        joblib, optuna, slurm, pbs, lsf, kubernetes, compose, docker, systemd, colab, kaggle, wsl,
        ray, pytorch, paddle, tensorflow, jax, caffe, mlx, onnxruntime, tensorrt, triton, nccl,
        cupy, rapids, numba, numpy, arrow, linux, script,
}

/// By its id or its title, in any case.
pub(crate) fn named(name: &str) -> Option<&'static Tool> {
    TOOLS
        .iter()
        .find(|tool| [tool.name, tool.title].iter().any(|own| own.eq_ignore_ascii_case(name)))
}

/// Every row, with its tool.
pub(crate) fn rows() -> impl Iterator<Item = (&'static Tool, &'static Row)> {
    TOOLS.iter().flat_map(|tool| tool.options.iter().map(move |row| (tool, row)))
}

/// How the commands that start a job begin.
pub(crate) fn commands() -> impl Iterator<Item = &'static str> {
    TOOLS.iter().flat_map(|tool| tool.commands).copied()
}

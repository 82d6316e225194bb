//! The command of lm-evaluation-harness, which hands `--model_args` to Transformers or vLLM.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("lm-eval", "lm-eval", Layer::Application, &[Flags])
    .checked(&[Pip("lm-eval", "0.4.13")])
    .paths(&["lm_eval/__main__.py", "lm_eval/_cli/"])
    .prints(&["lm_eval --model"])
    .commands(&["lm_eval ", "lm-eval "])
    .traits(&[TurnsOffGradients, ReadsText])
    .options(&[
        set(For(ReduceBatch), "batch_size", "1")
            .when(&[Shows(&["batch_size auto", "Passed argument batch_size = auto"]), Not(&VLLM)]),
        number(Key::Batch, "batch_size")
            .default("1")
            .when(&[Not(&Shows(&["batch_size auto", "Passed argument batch_size = auto"]))]),
        in_model_args(number(Key::SeqLen, "max_length")).on("2048").when(&[Not(&VLLM)]),
        in_model_args(set(For(ShardModel), "parallelize", "True")).when(&[Not(&VLLM)]),
        in_model_args(word(Key::Dtype, "dtype")),
        in_model_args(number(Key::Context, "max_model_len")).on("4096").when(&[VLLM]),
        in_model_args(number(Key::Fraction, "gpu_memory_utilization")).when(&[VLLM]),
        in_model_args(raise(For(ShardModel), "tensor_parallel_size")).default("1").when(&[VLLM]),
    ]);

const VLLM: When = With(&super::vllm::TOOL);

const fn in_model_args(row: Row) -> Row {
    row.written(Form("", "=", "")).goes_in("--model_args")
}

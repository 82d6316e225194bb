//! What a traceback says: the operator, the phase, the user's own frame and the libraries.

use super::{Clue, Frame, Library};
use crate::clean::squeezed;
use crate::ids::Phase;

/// Frames that only pass a call on.
const WRAPPERS: &[&str] = &[
    "_call_impl",
    "_wrapped_call_impl",
    "decorate_context",
    "decorate_autocast",
    "wrapper",
    "inner",
    "reraise",
    "error_handler",
    "raise_from",
    "raise_from_not_ok_status",
    "quick_execute",
    "_fn",
];

/// Calls that allocate nothing large.
const VIEWS: &[&str] = &[
    "view",
    "transpose",
    "permute",
    "size",
    "len",
    "unsqueeze",
    "squeeze",
    "range",
    "super",
    "t",
    "sqrt",
    "int",
    "isinstance",
    "enumerate",
    "print",
    "expand",
    "dim",
    "if",
    "in",
    "return",
];

/// In these patterns a frame reads `path|function|source`. Phases nest, so the first match wins.
const PHASES: &[(Phase, &[&str])] = &[
    (
        Phase::Compile,
        &[
            "_dynamo/convert_frame.py",
            "compile_fx",
            "autotuner.py",
            "triton_heuristics.py|_make_launchers",
            "|precompile|",
            "onnx.export(",
            "jit.trace(",
            "cpp_extension.py",
        ],
    ),
    (
        Phase::Save,
        &[
            "torch.save(",
            "|save_pretrained|",
            "|_save_checkpoint|",
            "consolidated_16bit",
            "|save_checkpoint|",
        ],
    ),
    (
        Phase::Load,
        &[
            "from_pretrained",
            "_load_pretrained_model",
            "_load_state_dict",
            "load_checkpoint",
            "caching_allocator_warmup",
            "_move_model_to_device",
            "_load_from_checkpoint",
            "_load_optimizer",
            "serialization.py",
            "torch.load(",
            "module.py|_apply|",
            "module.py|convert|",
            "t.to(device, dtype if",
            "t.cuda(device)",
            "model.to(",
            "model.cuda(",
            "net.to(",
            "net.cuda(",
            "pipe.to(",
            "|load_model|",
            "|create_weights|",
            "load_file(",
            "safe_open(",
            "Parameter(torch.",
            "WhisperModel(",
            "ctranslate2.models.",
            "|add_weight|",
            "_maybe_build",
            "sequential.py|add|",
            "sequential.py|__init__|",
            "transcribe.py|__init__|",
            "prepare_model_for_kbit",
        ],
    ),
    (
        Phase::Init,
        &[
            "|profile_run|",
            "|_dummy_run|",
            "|determine_available_memory|",
            "determine_num_available_blocks",
            "_allocate_kv_cache",
            "initialize_kv_cache",
            "|capture_model|",
        ],
    ),
    (
        Phase::Data,
        &[
            "utils/data/",
            "|__getitem__|",
            "collate",
            "|load_data",
            "|read_data",
            "|_prepare_input|",
            "datasets/arrow_dataset.py",
            "pandas/io/",
        ],
    ),
    (
        Phase::Backward,
        &["|backward|", ".backward(", "run_backward", "autograd.grad(", "tape.gradient("],
    ),
    (
        Phase::Generate,
        &[
            "|generate|",
            ".generate(",
            "|_beam_search|",
            "|greedy_search|",
            "diffusers/pipelines/",
            "|execute_model|",
            "|transcribe|",
        ],
    ),
    (
        Phase::Eval,
        &[
            "evaluation_loop",
            "|prediction_step|",
            "|_evaluation_step|",
            "_run_sanity_check",
            "|evaluate|",
            "|validate|",
            "|validation_step|",
            "|validation|",
            "|valid|",
            "|val|",
            "|eval|",
            "|test|",
            "|predict|",
            "|inference|",
            "|infer|",
            "|evaluation|",
            "|eval_model|",
            "|evaluate_model|",
            "|val_epoch|",
            "|eval_epoch|",
            "|test_step|",
        ],
    ),
    (
        Phase::Loss,
        &[
            "cross_entropy",
            "nll_loss",
            "loss_utils.py",
            "logits.float()",
            "shift_logits",
            "modules/loss.py",
            "log_softmax(logits",
        ],
    ),
    (
        Phase::Optimizer,
        &[
            "_init_group",
            "_tensor_adam",
            "exp_avg",
            "_foreach_",
            "clip_grad_norm",
            "initialize_optimizer_states",
            "_take_model_step",
            "optim/",
            "optimizer.step(",
            "cpu_adam.py",
            "apply_gradients",
        ],
    ),
    (
        Phase::Forward,
        &[
            "|forward|",
            "|_call_impl|",
            "|training_step|",
            "|call|",
            "|向前|",
            "|转发|",
            "|前向|",
            "F.linear(",
            "/modeling_",
            "nn/functional.py",
            "F.conv",
        ],
    ),
    (
        Phase::Init,
        &[
            "_lazy_init",
            "set_device",
            "init_process_group",
            "barrier(",
            "parallel/distributed.py|__init__|",
            "import torch",
            "mem_get_info",
        ],
    ),
];

/// What the innermost statement is doing.
const INNERMOST: &[(Clue, &[&str])] = &[
    (
        Clue::InScores,
        &[
            "attn_weights",
            "attention_scores",
            "attn_scores",
            "attention_probs",
            "q @ k",
            "query @ key",
            "matmul(q",
            "bmm(q",
            "q, k.transpose",
            "-> b i j",
            "->bhij",
            "->bhqk",
            "query_layer, key_layer",
            "attn.softmax",
            "softmax(attn",
            "sim.softmax",
            "get_attention_scores",
        ],
    ),
    (Clue::InFusedAttention, &["scaled_dot_product_attention", "memory_efficient_attention"]),
    (
        Clue::InLogits,
        &[
            "cross_entropy",
            "nll_loss",
            "log_softmax",
            "logits",
            "lm_head",
            "logsumexp",
            "convert_to_fp32",
            "log_probs",
        ],
    ),
    (
        Clue::InAllPairs,
        &[
            "cdist",
            "pdist",
            "pairwise",
            "cosine_similarity",
            "distance_matrix",
            "np.outer",
            "meshgrid",
            "box_iou",
            ":, None",
            "iou_calculator",
            "overlaps",
            "corrcoef",
            "linkage",
        ],
    ),
    (
        Clue::InDensify,
        &[
            "toarray",
            "todense",
            "to_dense",
            "get_dummies",
            "one_hot",
            "to_categorical",
            "unstack",
            "pivot",
        ],
    ),
    (Clue::InFork, &["os.fork(", "_fork_exec", "fork_exec("]),
    (
        Clue::InFirstDeviceCall,
        &[
            "_lazy_init",
            "_cuda_init",
            "set_device",
            "_cuda_setDevice",
            "mem_get_info",
            "cudaMemGetInfo",
            "is_available",
        ],
    ),
    (Clue::InCacheGrowth, &["cache_utils.py", "past_key_value", "key_cache", "value_cache"]),
];

/// What any frame shows.
const ANYWHERE: &[(Clue, &[&str])] = &[
    (
        Clue::InGather,
        &[
            "nested_concat",
            "pad_and_concatenate",
            "cat(all_pred",
            "cat(preds",
            "cat(predictions",
            "concatenate(all_pred",
        ],
    ),
    (
        Clue::InOffloadOptimizer,
        &[
            "adam_offload",
            "cpu_adam",
            "offload_optimizer",
            "cpu_offload",
            "offload_to_cpu",
            "hybrid_adam",
        ],
    ),
    (
        Clue::InOptimizerSetup,
        &[
            "initialize_optimizer_states",
            "_configure_zero_optimizer",
            "_create_fp32_partitions",
            "_setup_for_real_optimizer",
            "optimizer.load_state_dict",
        ],
    ),
    (
        Clue::InTileable,
        &[
            "vae.decode",
            "vae.encode",
            "autoencoder",
            "first_stage",
            "/vae.py",
            "upscale",
            "esrgan",
            "rrdbnet",
            "swinir",
        ],
    ),
    (
        Clue::InDataSet,
        &[
            "pandas/",
            "read_csv",
            "np.load(",
            "json.load",
            "pickle.load",
            "readlines",
            ".read()",
            "np.stack",
            "np.vstack",
            "np.concatenate",
            "np.array(",
            "np.asarray(",
            ".astype(",
            "load_data",
            "pyarrow/",
            "datasets/",
            "sklearn/",
            "dataset.py|__init__|",
        ],
    ),
    (
        Clue::InWorker,
        &["_utils/worker.py", "multiprocessing/", "joblib/", "concurrent/futures/process"],
    ),
    (Clue::InCheckpointRead, &["serialization.py", "torch.load("]),
    (Clue::InReplicaGather, &["scatter_gather.py|gather", "comm.py|gather|", "reduce_add"]),
    (
        Clue::InEngineProfile,
        &["|profile_run|", "|determine_available_memory|", "determine_num_available_blocks"],
    ),
    (Clue::InEngineCache, &["_allocate_kv_cache", "initialize_kv_cache", "|_create_buffers|"]),
    (
        Clue::InGraphCapture,
        &["|capture_model|", "cuda/graphs.py", "cudagraph_trees", "cuda_graph_runner"],
    ),
    (Clue::InEngineStep, &["|execute_model|", "|run_batch|", "forward_batch_generation"]),
    (Clue::UnderDataParallel, &["parallel/data_parallel.py", "parallel_apply.py"]),
    (Clue::UnderNoGrad, &["|decorate_context|", "no_grad", "inference_mode", "evaluation_loop"]),
    (
        Clue::UnderCheckpointing,
        &["utils/checkpoint.py", "activation_checkpointing", "checkpoint_wrapper"],
    ),
    (Clue::UnderDiffusion, &["diffusers/", "/ldm/", "comfy/", "diffusion"]),
    (
        Clue::UnderTraining,
        &["|train", "train.py", "training_loop", "|fit|", ".fit(", "finetune", "|backward|"],
    ),
    (
        Clue::UnderInferenceScript,
        &[
            "test.py|",
            "demo.py|",
            "eval.py|",
            "evaluate.py|",
            "infer.py|",
            "inference.py|",
            "predict.py|",
        ],
    ),
];

/// The frames of one failure, outermost first, prepared for matching.
pub(crate) struct Stack<'a> {
    frames: &'a [Frame],
    keys: Vec<String>,
}

impl<'a> Stack<'a> {
    pub(crate) fn new(frames: &'a [Frame]) -> Self {
        let key = |frame: &Frame| {
            squeezed(&format!(
                "{}|{}|{}",
                frame.path.replace('\\', "/"),
                frame.function,
                frame.source
            ))
        };
        Self { frames, keys: frames.iter().map(key).collect() }
    }

    /// The innermost of the frames from `first` on that matches a pattern.
    fn find(&self, first: usize, patterns: &[&str]) -> Option<usize> {
        let keys = self.keys.get(first..).filter(|keys| !keys.is_empty())?;
        let patterns: Vec<String> = patterns.iter().map(|pattern| squeezed(pattern)).collect();
        let matches = |key: &String| patterns.iter().any(|pattern| key.contains(pattern));
        keys.iter().rposition(matches).map(|nth| first + nth)
    }

    pub(crate) fn phase(&self) -> Option<Phase> {
        let holds = |&&(phase, patterns): &&(Phase, &[&str])| {
            // Some trainers run the whole pass inside the optimizer's step.
            let wraps_pass = |nth: usize| {
                phase == Phase::Optimizer
                    && self.find(nth, &["|forward|", "|training_step|"]).is_some()
            };
            self.find(0, patterns).is_some_and(|nth| !wraps_pass(nth))
        };
        let builds_layer = || {
            self.find(
                0,
                &[
                    "nn/modules/linear.py|__init__|",
                    "nn/modules/sparse.py|__init__|",
                    "nn/modules/conv.py|__init__|",
                ],
            )
        };
        PHASES
            .iter()
            .find(holds)
            .map(|&(phase, _)| phase)
            .or_else(|| builds_layer().map(|_| Phase::Load))
    }

    fn innermost(&self) -> Option<usize> {
        let is_native = |frame: &Frame| {
            [".cpp", ".cc", ".h", ".pyx", ".pxi"].iter().any(|end| frame.path.ends_with(end))
        };
        self.frames
            .iter()
            .rposition(|frame| !WRAPPERS.contains(&frame.function.as_str()) && !is_native(frame))
    }

    /// The frame by which two failures are told to be in the same place.
    pub(crate) fn place(&self) -> Option<&'a Frame> {
        self.innermost().map(|nth| &self.frames[nth])
    }

    pub(crate) fn operator(&self) -> Option<String> {
        let frame = self.place()?;
        if frame.source.contains("run_backward")
            || frame.function.contains("backward") && frame.source.is_empty()
        {
            return Some("backward".to_owned());
        }
        let function = || {
            Some(frame.function.clone()).filter(|name| !name.is_empty() && !name.starts_with('<'))
        };
        operator_in(&frame.source).or_else(function)
    }

    /// The innermost frame outside installed packages.
    pub(crate) fn user_frame(&self) -> Option<&'a Frame> {
        let installed = [
            "-packages/",
            "/lib/python",
            "/Lib/",
            "<frozen",
            "<string>",
            "<__array",
            "torchinductor_",
            "/bin/",
            "/torch/",
            ".pyx",
            "__autograph",
        ];
        let is_own = |frame: &&Frame| {
            let path = frame.path.replace('\\', "/");
            !path.is_empty() && !installed.iter().any(|part| path.contains(part))
        };
        self.frames.iter().rev().find(is_own)
    }

    pub(crate) fn libraries(&self) -> Vec<Library> {
        let is_on_stack = |library: &Library| self.find(0, library.paths()).is_some();
        Library::ALL.iter().copied().filter(is_on_stack).collect()
    }

    /// Each clue with the position of the frame that shows it.
    pub(crate) fn clues(&self) -> Vec<(Clue, usize)> {
        // A functional wrapper such as `F.softmax` says less than the statement that called it.
        let is_thin = |key: &String| {
            [
                "nn/functional.py",
                "torch/functional.py",
                "torch/tensor.py",
                "modules/linear.py",
                "modules/module.py",
                "/numpy/",
                "/scipy/",
            ]
            .iter()
            .any(|path| key.contains(path))
        };
        let inner = self.keys.iter().rposition(|key| !is_thin(key)).unwrap_or(0);
        let search = |table: &'static [(Clue, &[&str])], first| {
            table
                .iter()
                .filter_map(move |&(clue, patterns)| Some((clue, self.find(first, patterns)?)))
        };
        let mut found: Vec<(Clue, usize)> =
            search(INNERMOST, inner).chain(search(ANYWHERE, 0)).collect();
        if let Some(layer) = self.find(inner.saturating_sub(3), &["attention", "attn"]) {
            found.push((Clue::InAttentionLayer, layer));
            let scores =
                self.find(inner, &["matmul(", "bmm(", "einsum(", "softmax(", " @ ", "masked_fill"]);
            found.extend(scores.map(|nth| (Clue::InScores, nth)));
        }
        found
            .into_iter()
            .map(|(clue, nth)| (clue, self.frames[nth].span.end.saturating_sub(1)))
            .collect()
    }
}

/// The first call in a statement that may allocate, or else its arithmetic.
fn operator_in(source: &str) -> Option<String> {
    let statement = source.split(" #").next().unwrap_or(source);
    if statement.contains(" @ ") {
        return Some("matmul".to_owned());
    }
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.';
    let calls = statement
        .match_indices('(')
        .map(|(at, _)| &statement[statement[..at].trim_end_matches(is_name).len()..at]);
    let allocates = |name: &&str| {
        name.rsplit('.').next().is_some_and(|last| !last.is_empty() && !VIEWS.contains(&last))
    };
    let arithmetic =
        [(" ** ", "pow"), (" * ", "mul"), (" / ", "div"), (" + ", "add"), (" - ", "sub")];
    // A module that failed would have left a frame of its own, so a built-in beside it comes first.
    let call = calls
        .filter(allocates)
        .min_by_key(|name| name.starts_with("self."))
        .filter(|_| !statement.starts_with("raise "));
    let namespaces = ["torch._C._nn.", "torch.nn.functional.", "self.", "."];
    let call = call.map(|name| {
        namespaces.iter().find_map(|namespace| name.strip_prefix(namespace)).unwrap_or(name)
    });
    call.or_else(|| {
        arithmetic.iter().find(|(sign, _)| statement.contains(sign)).map(|&(_, name)| name)
    })
    .map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_operator_is_the_first_call_that_allocates() {
        assert_eq!(operator_in("return F.linear(x, self.weight)").as_deref(), Some("F.linear"));
        assert_eq!(operator_in("y = x.view(-1).contiguous()").as_deref(), Some("contiguous"));
        assert_eq!(operator_in("s = (q @ k.transpose(1, 2))").as_deref(), Some("matmul"));
        assert_eq!(operator_in("x = x + skip").as_deref(), Some("add"));
    }
}

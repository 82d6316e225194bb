//! How each fix is written for each library.

use crate::incident::Incident;
use crate::parse::Library;
use crate::vocab::Clue;
use crate::vocab::Fix::{self, *};

/// Stands for the number in a spelling, and is printed where the log gives none.
pub(super) const VALUE: &str = "<N>";

pub(super) const DROP_MODEL: &str = "del model; gc.collect(); torch.cuda.empty_cache()";

/// Where a spelling applies.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    With(Library),
    In(F),
    Under(Clue, &'static str),
}

use Scope::{In, Under, With};
use {crate::vocab::Framework as F, Library as L};

type Spellings = &'static [(Scope, &'static str)];

/// The first spelling whose scope the incident is in.
pub(super) fn spell(fix: Fix, incident: &Incident) -> Option<String> {
    const APPLICATIONS: [Library; 7] =
        [L::ComfyUi, L::WebUi, L::Ultralytics, L::LlamaFactory, L::Swift, L::Verl, L::Detectron2];
    let (scope, code) = first_match(table(fix), incident)?;
    // Whoever runs an application has its options, and no PyTorch code to change.
    let is_out_of_reach = scope == In(F::PyTorch)
        && code.contains('(')
        && APPLICATIONS.iter().any(|&application| incident.uses(application));
    let has_no_text = fix == ReduceInput && incident.has(Clue::UnderSpeech);
    (!is_out_of_reach && !has_no_text).then(|| code.to_owned())
}

pub(super) fn cache_quantization(incident: &Incident) -> Option<&'static str> {
    const CACHE: Spellings = &[
        (With(L::Ollama), "OLLAMA_FLASH_ATTENTION=1 OLLAMA_KV_CACHE_TYPE=q8_0"),
        (With(L::LlamaCppPython), "Llama(..., type_k=8, type_v=8, flash_attn=True)"),
        (In(F::LlamaCpp), "-ctk q8_0 -ctv q8_0 -fa on"),
        (With(L::Sglang), "--kv-cache-dtype fp8_e5m2"),
        (With(L::Vllm), "--kv-cache-dtype fp8"),
        (With(L::Transformers), "generate(..., cache_implementation=\"quantized\")"),
    ];
    first_match(CACHE, incident).map(|(_, code)| code)
}

fn first_match(spellings: Spellings, incident: &Incident) -> Option<(Scope, &'static str)> {
    let applies = |scope: Scope| match scope {
        // An engine inside a trainer has no say in the trainer's batch or weights.
        With(L::Vllm | L::Sglang) if !incident.is_serving() => false,
        With(L::Vllm) if incident.framework == F::Vllm => true,
        With(library) => incident.uses(library),
        // A kill names no framework, and PyTorch is by far the commonest under one.
        In(framework) => {
            incident.framework == framework || framework == F::PyTorch && incident.is_kill()
        }
        Under(clue, _) => incident.has(clue),
    };
    // A training script has no pipeline.
    let is_usable = |code: &str| !code.starts_with("pipe") || incident.is_training() != Some(true);
    spellings.iter().copied().find(|&(scope, code)| applies(scope) && is_usable(code))
}

/// Every spelling of a fix, with the name of what it is for.
pub(crate) fn spellings(fix: Fix) -> impl Iterator<Item = (&'static str, &'static str)> {
    table(fix).iter().map(|&(scope, code)| {
        let name = match scope {
            With(library) => library.name(),
            In(framework) => framework.id(),
            Under(_, name) => name,
        };
        (name, code)
    })
}

fn table(fix: Fix) -> Spellings {
    match fix {
        ReduceBatch => &[
            (With(L::Ollama), "OLLAMA_NUM_PARALLEL=1"),
            (With(L::LlamaCppPython), "Llama(..., n_batch=<N>)"),
            (In(F::LlamaCpp), "-ub <N>"),
            (With(L::Tgi), "--max-batch-prefill-tokens <N>"),
            (With(L::Sglang), "--max-running-requests <N>"),
            (With(L::Vllm), "--max-num-seqs <N>"),
            (With(L::Ultralytics), "batch=<N>"),
            (With(L::Verl), "actor_rollout_ref.actor.ppo_micro_batch_size_per_gpu=<N>"),
            (With(L::Megatron), "--micro-batch-size <N>"),
            (With(L::MmEngine), "train_dataloader.batch_size=<N>"),
            (With(L::Detectron2), "SOLVER.IMS_PER_BATCH <N>"),
            (With(L::Trainer), "per_device_train_batch_size=<N>"),
            (With(L::DeepSpeed), "\"train_micro_batch_size_per_gpu\": <N>"),
            (Under(Clue::UnderDiffusion, "diffusion"), "batch_size=<N>"),
            (In(F::TensorFlow), "model.fit(..., batch_size=<N>)"),
            (In(F::Paddle), "paddle.io.DataLoader(..., batch_size=<N>)"),
            (In(F::Caffe), "batch_size: <N>"),
            (In(F::CTranslate2), "batch_size=<N>, beam_size=1"),
            (In(F::PyTorch), "DataLoader(..., batch_size=<N>)"),
        ],
        ReduceInput => &[
            (With(L::Ultralytics), "imgsz=<N>"),
            (With(L::LlamaFactory), "cutoff_len: <N>"),
            (With(L::Swift), "--max_length <N>"),
            (With(L::Verl), "data.max_response_length=<N>"),
            (With(L::Megatron), "--seq-length <N>"),
            (With(L::Detectron2), "INPUT.MAX_SIZE_TRAIN <N>"),
            (With(L::SentenceTransformers), "model.max_seq_length = <N>"),
            (With(L::Trl), "max_length=<N>"),
            (With(L::Diffusers), "pipe(..., height=<N>, width=<N>)"),
            (With(L::Transformers), "tokenizer(..., truncation=True, max_length=<N>)"),
        ],
        MixedPrecision => &[
            (With(L::MmEngine), "optim_wrapper.type=\"AmpOptimWrapper\""),
            (With(L::Detectron2), "SOLVER.AMP.ENABLED True"),
            (With(L::Megatron), "--bf16"),
            (With(L::Trainer), "bf16=True"),
            (With(L::DeepSpeed), "\"bf16\": {\"enabled\": true}"),
            (With(L::Lightning), "Trainer(precision=\"bf16-mixed\")"),
            (With(L::Accelerate), "--mixed_precision bf16"),
            (In(F::TensorFlow), "keras.mixed_precision.set_global_policy(\"mixed_bfloat16\")"),
            (In(F::Paddle), "with paddle.amp.auto_cast():"),
            (In(F::PyTorch), "with torch.autocast(device.type, dtype=torch.bfloat16):"),
        ],
        SmallerDtype => &[
            (With(L::ComfyUi), "--force-fp16"),
            (With(L::Swift), "--torch_dtype bfloat16"),
            (With(L::Diffusers), "from_pretrained(..., torch_dtype=torch.bfloat16)"),
            (With(L::Transformers), "from_pretrained(..., torch_dtype=torch.bfloat16)"),
            (In(F::PyTorch), "model.to(torch.bfloat16).to(device)"),
        ],
        Quantize => &[
            (With(L::ComfyUi), "--fp8_e4m3fn-unet"),
            (With(L::LlamaFactory), "quantization_bit: 4"),
            (With(L::Swift), "--quant_method bnb --quant_bits 4"),
            (With(L::Tgi), "--quantize bitsandbytes-nf4"),
            (With(L::Sglang), "--quantization fp8"),
            (With(L::Vllm), "--quantization fp8"),
            (In(F::CTranslate2), "compute_type=\"int8\""),
            (With(L::Transformers), "quantization_config=BitsAndBytesConfig(load_in_4bit=True)"),
        ],
        GradientCheckpointing => &[
            (With(L::Megatron), "--recompute-activations"),
            (With(L::Trainer), "gradient_checkpointing=True"),
            (With(L::Diffusers), "unet.enable_gradient_checkpointing()"),
            (With(L::Transformers), "model.gradient_checkpointing_enable()"),
            (In(F::TensorFlow), "tf.recompute_grad(block)"),
            (In(F::Jax), "jax.checkpoint(block)"),
            (In(F::Paddle), "paddle.distributed.fleet.utils.recompute(block, x)"),
            (In(F::PyTorch), "torch.utils.checkpoint.checkpoint(block, x, use_reentrant=False)"),
        ],
        EfficientAttention => &[
            (With(L::Ollama), "OLLAMA_FLASH_ATTENTION=1"),
            (With(L::LlamaCppPython), "Llama(..., flash_attn=True)"),
            (In(F::LlamaCpp), "-fa on"),
            (With(L::ComfyUi), "--use-split-cross-attention"),
            (With(L::WebUi), "--xformers"),
            (With(L::LlamaFactory), "flash_attn: fa2"),
            (With(L::Megatron), "--use-flash-attn"),
            (With(L::Diffusers), "pipe.enable_attention_slicing()"),
            (Under(Clue::InFusedAttention, "sdpa"), "attn_implementation=\"flash_attention_2\""),
            (With(L::Transformers), "from_pretrained(..., attn_implementation=\"sdpa\")"),
            (In(F::Paddle), "paddle.nn.functional.scaled_dot_product_attention(q, k, v)"),
            (In(F::PyTorch), "F.scaled_dot_product_attention(q, k, v)"),
        ],
        Chunk => &[
            (With(L::ComfyUi), "VAE Decode (Tiled)"),
            (With(L::Diffusers), "pipe.vae.enable_tiling()"),
            (With(L::LlamaFactory), "enable_liger_kernel: true"),
            (With(L::Verl), "actor_rollout_ref.model.use_fused_kernels=True"),
            (With(L::Megatron), "--cross-entropy-loss-fusion"),
            (With(L::Trainer), "use_liger_kernel=True"),
            (In(F::Jax), "jax.lax.map(f, xs, batch_size=<N>)"),
        ],
        NoGrad => {
            &[(In(F::Paddle), "with paddle.no_grad():"), (In(F::PyTorch), "with torch.no_grad():")]
        }
        ReleaseReferences => &[
            (In(F::TensorFlow), "keras.backend.clear_session()"),
            (Under(Clue::CodeRebuildsModel, "notebook"), DROP_MODEL),
            (Under(Clue::LaterRound, "between folds"), DROP_MODEL),
            (In(F::Cupy), "cupy.get_default_memory_pool().free_all_blocks()"),
            (In(F::Mlx), "mx.eval(outputs); mx.clear_cache()"),
            (With(L::ComfyUi), "--cache-none"),
            (In(F::Paddle), "float(loss)"),
            (Under(Clue::CodeCollectsOutputs, "outputs"), "output.detach().cpu()"),
            (Under(Clue::CodeKeepsGraph, "running totals"), "loss.item()"),
            (Under(Clue::UnderTraining, "training"), "loss.item()"),
        ],
        OffloadPredictions => &[(
            With(L::Trainer),
            "Trainer(..., preprocess_logits_for_metrics=lambda logits, _: logits.argmax(-1))",
        )],
        AllocatorConfig => &[
            (In(F::PyTorch), "export PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True"),
            (In(F::TensorFlow), "export TF_GPU_ALLOCATOR=cuda_malloc_async"),
            (In(F::Jax), "export XLA_PYTHON_CLIENT_ALLOCATOR=platform"),
        ],
        FreeDevice => &[
            (With(L::Ollama), "OLLAMA_MAX_LOADED_MODELS=1"),
            (In(F::PyTorch), "nvidia-smi"),
            (In(F::Vllm), "nvidia-smi"),
            (In(F::Paddle), "nvidia-smi"),
        ],
        AssignDevices => &[
            (Under(Clue::InCheckpointRead, "torch.load"), "torch.load(path, map_location=\"cpu\")"),
            (
                Under(Clue::UnderDataParallel, "DataParallel"),
                "DistributedDataParallel(model, device_ids=[local_rank])  # under torchrun",
            ),
            (In(F::PyTorch), "torch.cuda.set_device(local_rank)"),
        ],
        ShardModel => &[
            (In(F::LlamaCpp), "-sm layer"),
            (With(L::Tgi), "--num-shard <N>"),
            (With(L::Sglang), "--tp-size <N>"),
            (With(L::Vllm), "--tensor-parallel-size <N>"),
            (With(L::Swift), "--deepspeed zero3"),
            (With(L::Megatron), "--use-distributed-optimizer --tensor-model-parallel-size <N>"),
            (With(L::DeepSpeed), "\"zero_optimization\": {\"stage\": 3}"),
            (With(L::Trainer), "fsdp=\"full_shard auto_wrap\""),
            (With(L::Lightning), "Trainer(strategy=\"fsdp\")"),
            (In(F::Paddle), "paddle.distributed.sharding.group_sharded_parallel"),
            (
                Under(Clue::UnderTraining, "training"),
                "torch.distributed.fsdp.FullyShardedDataParallel(model)",
            ),
            (With(L::Transformers), "from_pretrained(..., device_map=\"auto\")"),
        ],
        CpuOffload => &[
            (With(L::Ollama), "/set parameter num_gpu <N>"),
            (With(L::LlamaCppPython), "Llama(..., n_gpu_layers=<N>)"),
            (In(F::LlamaCpp), "-ngl <N>"),
            (With(L::ComfyUi), "--lowvram"),
            (With(L::WebUi), "--medvram"),
            (With(L::Sglang), "--cpu-offload-gb <N>"),
            (With(L::Vllm), "--cpu-offload-gb <N>"),
            (With(L::Swift), "--deepspeed zero3_offload"),
            (With(L::Verl), "actor_rollout_ref.actor.fsdp_config.optimizer_offload=True"),
            (With(L::BmTrain), "bmt.optim.AdamOffloadOptimizer"),
            (With(L::Megatron), "--optimizer-cpu-offload"),
            (With(L::DeepSpeed), "\"offload_optimizer\": {\"device\": \"cpu\"}"),
            (
                With(L::Trainer),
                "deepspeed={\"zero_optimization\": {\"stage\": 2, \"offload_optimizer\": {\"device\": \"cpu\"}}}",
            ),
            (With(L::Lightning), "Trainer(strategy=\"deepspeed_stage_2_offload\")"),
            (
                With(L::Diffusers),
                "pipe.enable_model_cpu_offload()  # in place of pipe.to(\"cuda\")",
            ),
            (With(L::Transformers), "from_pretrained(..., device_map=\"auto\")"),
        ],
        DisableOffload => &[
            (With(L::BmTrain), "bmt.optim.AdamOptimizer"),
            (In(F::Vllm), "--swap-space 0"),
            (With(L::ComfyUi), "--disable-pinned-memory"),
            (With(L::Swift), "--deepspeed zero3"),
            (With(L::Verl), "actor_rollout_ref.actor.fsdp_config.optimizer_offload=False"),
            (With(L::DeepSpeed), "\"offload_optimizer\": {\"device\": \"none\"}"),
        ],
        LighterOptimizer => &[
            (With(L::Megatron), "--use-precision-aware-optimizer"),
            (With(L::Trainer), "optim=\"adafactor\""),
            (In(F::TensorFlow), "keras.optimizers.Adafactor()"),
            (In(F::PyTorch), "torch.optim.Adafactor(model.parameters())"),
        ],
        TrainFewerParams => &[
            (With(L::LlamaFactory), "finetuning_type: lora"),
            (With(L::Verl), "actor_rollout_ref.model.lora_rank=32"),
            (With(L::Ultralytics), "freeze=<N>"),
            (With(L::Transformers), "peft.get_peft_model(model, LoraConfig(r=16))"),
            (In(F::PyTorch), "layer.requires_grad_(False)"),
        ],
        LowMemoryLoad => &[
            (With(L::Transformers), "from_pretrained(..., low_cpu_mem_usage=True)"),
            (In(F::PyTorch), "torch.load(path, map_location=\"cpu\", mmap=True)"),
        ],
        ReduceContext => &[
            (With(L::Ollama), "/set parameter num_ctx <N>"),
            (With(L::LlamaCppPython), "Llama(..., n_ctx=<N>)"),
            (In(F::LlamaCpp), "-c <N>"),
            (With(L::Tgi), "--max-total-tokens <N>"),
            (With(L::Sglang), "--context-length <N>"),
            (With(L::Vllm), "--max-model-len <N>"),
        ],
        AdjustReservation => &[
            (With(L::Verl), "actor_rollout_ref.rollout.gpu_memory_utilization=<N>"),
            (With(L::Tgi), "--cuda-memory-fraction <N>"),
            (With(L::Sglang), "--mem-fraction-static <N>"),
            (With(L::Vllm), "--gpu-memory-utilization <N>"),
            (In(F::TensorFlow), "export TF_FORCE_GPU_ALLOW_GROWTH=true"),
            (In(F::Jax), "export XLA_PYTHON_CLIENT_PREALLOCATE=false"),
            (In(F::Paddle), "export FLAGS_fraction_of_gpu_memory_to_use=<N>"),
            (In(F::Cupy), "unset CUPY_GPU_MEMORY_LIMIT"),
            (In(F::OnnxRuntime), "gpu_mem_limit"),
            (In(F::PyTorch), "torch.cuda.set_per_process_memory_fraction(<N>)"),
        ],
        ReduceWorkspace => &[
            (With(L::Sglang), "--disable-cuda-graph"),
            (With(L::Vllm), "--enforce-eager"),
            (
                In(F::TensorRt),
                "config.set_memory_pool_limit(trt.MemoryPoolType.WORKSPACE, 1 << 30)",
            ),
            (In(F::OnnxRuntime), "\"cudnn_conv_use_max_workspace\": \"0\""),
            (In(F::TensorFlow), "export TF_CUDNN_USE_AUTOTUNE=0"),
            (In(F::Paddle), "export FLAGS_cudnn_exhaustive_search=false"),
            (In(F::PyTorch), "torch.backends.cudnn.benchmark = False"),
        ],
        MoreMemory => &[
            (In(F::Slurm), "#SBATCH --mem=<N>G"),
            (In(F::Pbs), "#PBS -l select=1:mem=<N>gb"),
            (In(F::Lsf), "#BSUB -M <N>G -R \"rusage[mem=<N>G]\""),
            (In(F::Kubernetes), "resources: {limits: {memory: <N>Gi}}"),
            (In(F::Docker), "docker run --memory=<N>g"),
            (Under(Clue::Slurm, "sbatch"), "#SBATCH --mem=<N>G"),
            (Under(Clue::Kubernetes, "pod"), "resources: {limits: {memory: <N>Gi}}"),
            (Under(Clue::Wsl, ".wslconfig"), "memory=<N>GB"),
        ],
        FewerWorkers => &[
            (In(F::Ray), "@ray.remote(num_cpus=<N>)"),
            (With(L::Joblib), "n_jobs=<N>"),
            (With(L::Ultralytics), "workers=<N>"),
            (With(L::Detectron2), "DATALOADER.NUM_WORKERS <N>"),
            (With(L::Trainer), "dataloader_num_workers=<N>"),
            (In(F::Paddle), "paddle.io.DataLoader(..., num_workers=<N>)"),
            (In(F::PyTorch), "DataLoader(..., num_workers=<N>)"),
        ],
        StreamData => &[
            (With(L::Ultralytics), "cache=False"),
            (With(L::LlamaFactory), "streaming: true"),
            (With(L::Pandas), "pd.read_csv(path, chunksize=100_000, usecols=[...])"),
            (In(F::Arrow), "pq.ParquetFile(path).iter_batches()"),
            (In(F::TensorFlow), "tf.data.Dataset.from_generator(...)"),
            (In(F::Xgboost), "xgboost.QuantileDMatrix(iterator)"),
            (In(F::Numpy), "np.load(path, mmap_mode=\"r\")"),
        ],
        RaiseShm => &[
            (Under(Clue::Kubernetes, "pod"), "emptyDir: {medium: Memory}  # mounted at /dev/shm"),
            (In(F::PyTorch), "docker run --shm-size=8g"),
            (In(F::Paddle), "docker run --shm-size=8g"),
            (In(F::Nccl), "docker run --shm-size=8g"),
            (In(F::Vllm), "docker run --ipc=host"),
            (In(F::Ray), "docker run --ipc=host"),
        ],
        SmallerTiles => {
            &[(In(F::Triton), "triton.Config({\"BLOCK_M\": 64, \"BLOCK_N\": 64}, num_stages=1)")]
        }
        SmallerModel => &[(With(L::Whisper), "--model small")],
        CheckConfig | CheckShape | RaisePagefile | FixEnvironment => &[],
    }
}

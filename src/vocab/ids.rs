//! The fixed vocabularies of a report. Their ids appear in JSON and never change.

use super::macros::ids;

ids! {
    /// What went wrong.
    pub Cause {
        Activations = "activations",
        Attention = "attention",
        Logits = "logits",
        Weights = "weights",
        OptimizerState = "optimizer-state",
        HostOffload = "host-offload",
        Retention = "retention",
        InputSpike = "input-spike",
        EvalGrad = "eval-grad",
        EvalAccumulation = "eval-accumulation",
        Fragmentation = "fragmentation",
        OtherProcess = "other-process",
        DeviceImbalance = "device-imbalance",
        OversizedTensor = "oversized-tensor",
        ConfigMismatch = "config-mismatch",
        KvCache = "kv-cache",
        Preallocation = "preallocation",
        Workspace = "workspace",
        MemoryCap = "memory-cap",
        HostWorkers = "host-workers",
        HostData = "host-data",
        HostExhausted = "host-exhausted",
        Shm = "shm",
        Pagefile = "pagefile",
        KernelResources = "kernel-resources",
        Environment = "environment",
    }
}

ids! {
    /// A change that can make the job fit.
    pub Fix {
        ReduceBatch = "reduce-batch",
        ReduceInput = "reduce-input",
        MixedPrecision = "mixed-precision",
        SmallerDtype = "smaller-dtype",
        Quantize = "quantize",
        GradientCheckpointing = "gradient-checkpointing",
        EfficientAttention = "efficient-attention",
        Chunk = "chunk",
        NoGrad = "no-grad",
        ReleaseReferences = "release-references",
        OffloadPredictions = "offload-predictions",
        AllocatorConfig = "allocator-config",
        FreeDevice = "free-device",
        AssignDevices = "assign-devices",
        ShardModel = "shard-model",
        CpuOffload = "cpu-offload",
        DisableOffload = "disable-offload",
        LighterOptimizer = "lighter-optimizer",
        TrainFewerParams = "train-fewer-params",
        SmallerModel = "smaller-model",
        LowMemoryLoad = "low-memory-load",
        CheckConfig = "check-config",
        CheckShape = "check-shape",
        ReduceContext = "reduce-context",
        AdjustReservation = "adjust-reservation",
        ReduceWorkspace = "reduce-workspace",
        MoreMemory = "more-memory",
        FewerWorkers = "fewer-workers",
        StreamData = "stream-data",
        RaiseShm = "raise-shm",
        RaisePagefile = "raise-pagefile",
        SmallerTiles = "smaller-tiles",
        FixEnvironment = "fix-environment",
    }
}

ids! {
    /// The software whose message reports the failure.
    pub Framework {
        PyTorch = "pytorch" as "PyTorch",
        Paddle = "paddle" as "Paddle",
        TensorFlow = "tensorflow" as "TensorFlow",
        Jax = "jax" as "JAX",
        Mxnet = "mxnet" as "MXNet",
        MindSpore = "mindspore" as "MindSpore",
        OneFlow = "oneflow" as "OneFlow",
        Caffe = "caffe" as "Caffe",
        Cupy = "cupy" as "CuPy",
        Rapids = "rapids" as "RAPIDS",
        Numba = "numba" as "Numba",
        Numpy = "numpy" as "NumPy",
        Python = "python" as "Python",
        Arrow = "arrow" as "Arrow",
        Xgboost = "xgboost" as "XGBoost",
        OnnxRuntime = "onnxruntime" as "ONNX Runtime",
        TensorRt = "tensorrt" as "TensorRT",
        Triton = "triton" as "Triton",
        Vllm = "vllm" as "vLLM",
        Sglang = "sglang" as "SGLang",
        LlamaCpp = "llama.cpp" as "llama.cpp",
        CTranslate2 = "ctranslate2" as "CTranslate2",
        Mlx = "mlx" as "MLX",
        OpenCv = "opencv" as "OpenCV",
        Nccl = "nccl" as "NCCL",
        Cuda = "cuda" as "CUDA",
        Cpp = "cpp" as "C++",
        Ray = "ray" as "Ray",
        Linux = "linux" as "Linux",
        Slurm = "slurm" as "Slurm",
        Pbs = "pbs" as "PBS",
        Lsf = "lsf" as "LSF",
        Kubernetes = "kubernetes" as "Kubernetes",
        Docker = "docker" as "Docker",
        Unknown = "unknown" as "unknown",
    }
}

ids! {
    /// The kind of memory that ran out.
    pub Resource {
        Device = "device",
        Host = "host",
        Shm = "shm",
        OnChip = "onchip",
    }
}

ids! {
    /// The kind of processor that the memory belongs to.
    pub(crate) DeviceKind {
        Cuda = "cuda",
        Hip = "hip",
        Xpu = "xpu",
        Mps = "mps",
        Npu = "npu",
        Tpu = "tpu",
        DirectMl = "directml",
        Vulkan = "vulkan",
        Cpu = "cpu",
    }
}

ids! {
    /// What the job was doing.
    pub(crate) Phase {
        Init = "init",
        Load = "load",
        Data = "data",
        Forward = "forward",
        Loss = "loss",
        Backward = "backward",
        Optimizer = "optimizer",
        Eval = "eval",
        Generate = "generate",
        Compile = "compile",
        Save = "save",
    }
}

ids! {
    /// Whether the failure ended the job, most serious first.
    pub Status {
        Fatal = "fatal",
        Suspected = "suspected",
        Recovered = "recovered",
    }
}

ids! {
    /// How a run ended. The first two tell whether it fits.
    pub(crate) Outcome {
        Passed = "passed",
        Oom = "oom",
        Error = "error",
        Unknown = "unknown",
    }
}

ids! {
    /// How far the evidence supports a cause, weakest first.
    pub Confidence {
        Possible = "possible",
        Likely = "likely",
        Certain = "certain",
    }
}

ids! {
    /// What a fix costs, cheapest first.
    pub(crate) Cost {
        Free = "free",
        Slower = "slower",
        ChangesResults = "changes-results",
    }
}

ids! {
    /// Which way a reservation should move.
    pub(crate) Direction {
        Up = "up",
        Down = "down",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_survive_a_round_trip() {
        for &cause in Cause::ALL {
            assert_eq!(Cause::from_id(cause.id()), Some(cause));
        }
        for &fix in Fix::ALL {
            assert_eq!(Fix::from_id(fix.id()), Some(fix));
        }
    }

    #[test]
    fn no_id_names_both_a_cause_and_a_fix() {
        for cause in Cause::ALL {
            assert_eq!(Fix::from_id(cause.id()), None);
        }
    }
}

//! The libraries above a framework, whose names for things a fix must use.

use crate::read::Doc;

macro_rules! libraries {
    ($($library:ident = $name:literal, paths $paths:expr, prints $prints:expr;)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Library {
            $($library,)+
        }

        impl Library {
            /// Outermost first: an application's spelling is preferred to its dependencies'.
            pub(crate) const ALL: &[Self] = &[$(Self::$library,)+];

            pub(crate) fn name(self) -> &'static str {
                match self {
                    $(Self::$library => $name,)+
                }
            }

            /// What marks one of its frames.
            pub(super) fn paths(self) -> &'static [&'static str] {
                match self {
                    $(Self::$library => &$paths,)+
                }
            }

            /// What only it prints, or only its users type.
            fn prints(self) -> &'static [&'static str] {
                match self {
                    $(Self::$library => &$prints,)+
                }
            }
        }
    };
}

libraries! {
    ComfyUi = "comfyui", paths ["comfy/"], prints ["Set vram state to", "ComfyUI"];
    WebUi = "stable-diffusion-webui", paths ["stable-diffusion-webui", "modules/sd_"], prints ["Launching Web UI"];
    Ultralytics = "ultralytics", paths ["ultralytics/"], prints ["Ultralytics"];
    LlamaFactory = "llama-factory", paths ["llamafactory/"], prints ["llamafactory"];
    Swift = "ms-swift", paths ["/swift/"], prints ["swift sft", "swift rlhf", "model_parameter_info"];
    Verl = "verl", paths ["/verl/"], prints ["actor_rollout_ref"];
    Ollama = "ollama", paths [], prints ["ollama", "llama runner", "source=sched.go", "source=server.go", "blobs/sha256"];
    LlamaCppPython = "llama-cpp-python", paths ["llama_cpp/"], prints ["from llama_cpp", "llama_cpp.Llama", "Llama(model_path"];
    Tgi = "text-generation-inference", paths ["text_generation_server"], prints ["max-batch-prefill-tokens", "text_generation_launcher"];
    Sglang = "sglang", paths ["sglang/"], prints ["sglang", "mem-fraction-static"];
    Vllm = "vllm", paths ["vllm/"], prints ["vllm serve", "vllm.entrypoints", "gpu_memory_utilization", "vLLM"];
    BmTrain = "bmtrain", paths ["bmtrain/"], prints ["bmt.optim"];
    Megatron = "megatron", paths ["megatron/"], prints ["tensor_model_parallel_size ."];
    MmEngine = "mmengine", paths ["mmengine/", "mmcv/"], prints ["mmengine"];
    Detectron2 = "detectron2", paths ["detectron2/"], prints ["IMS_PER_BATCH"];
    Whisper = "openai-whisper", paths ["/whisper/__init__.py", "/whisper/transcribe.py"], prints ["whisper.load_model("];
    SentenceTransformers = "sentence-transformers", paths ["sentence_transformers/"], prints ["SentenceTransformer("];
    Trl = "trl", paths ["/trl/"], prints ["SFTTrainer", "SFTConfig", "DPOTrainer", "GRPOTrainer"];
    DeepSpeed = "deepspeed", paths ["deepspeed/"], prints ["zero_optimization", "--deepspeed ", "DeepSpeed info"];
    Trainer = "transformers.Trainer", paths ["transformers/trainer"], prints ["per_device_train_batch_size", "Instantaneous batch size", "TrainingArguments"];
    Lightning = "lightning", paths ["lightning/"], prints ["pytorch_lightning", "Sanity Checking"];
    Diffusers = "diffusers", paths ["diffusers/"], prints ["DiffusionPipeline"];
    Peft = "peft", paths ["/peft/"], prints ["LoraConfig"];
    Transformers = "transformers", paths ["/transformers/"], prints ["Loading checkpoint shards", "AutoModel"];
    Accelerate = "accelerate", paths ["accelerate/"], prints ["accelerate launch"];
    Keras = "keras", paths ["keras/"], prints ["keras."];
    Pandas = "pandas", paths ["pandas/"], prints ["pd.read_"];
    Joblib = "joblib", paths ["joblib/"], prints ["TerminatedWorkerError", "n_jobs="];
}

pub(super) fn named_in(doc: &Doc) -> Vec<Library> {
    let is_named = |library: &Library| doc.find_any(library.prints(), doc.whole()).is_some();
    Library::ALL.iter().copied().filter(is_named).collect()
}

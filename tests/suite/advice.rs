//! Advice fits the job: its libraries, its numbers and what it has already tried.

use serde_json::Value;

use crate::common::{FAILURE, fix, root_of};

fn rules_out(incident: &Value, id: &str) -> bool {
    fix(incident, id).is_null()
        && incident["ruled_out"].as_array().unwrap().iter().any(|fix| fix["id"] == id)
}

/// The failure, raised in the file at `path`.
fn failure_in(path: &str) -> String {
    FAILURE.replace("/srv/app/train.py", path)
}

#[test]
fn a_smaller_batch_keeps_the_effective_one_in_the_users_own_flags() {
    let incident = root_of(&format!(
        "python train.py --train-batch-size 12 --gradient_accumulation_steps 4\n{FAILURE}"
    ));
    assert_eq!(
        fix(&incident, "reduce-batch")["code"],
        "--train-batch-size 6 --gradient_accumulation_steps 8"
    );
}

#[test]
fn what_the_log_disproves_is_ruled_out() {
    let incident = root_of(&format!(
        "python train.py --batch_size 1 --bf16 --gradient_checkpointing\n{FAILURE}"
    ));
    for id in ["reduce-batch", "mixed-precision", "gradient-checkpointing", "allocator-config"] {
        assert!(rules_out(&incident, id), "{id}");
    }
}

#[test]
fn bf16_is_advised_only_for_a_card_that_has_it() {
    let code = |card: &str| {
        fix(&root_of(&format!("device: {card}\n{FAILURE}")), "mixed-precision")["code"].to_string()
    };
    assert!(code("NVIDIA A100").contains("torch.bfloat16"));
    assert!(code("Tesla V100").contains("GradScaler"));
}

#[test]
fn a_reservation_moves_in_the_direction_that_helps() {
    let too_low = root_of(
        "gpu_memory_utilization=0.5\nValueError: No available memory for the cache blocks.",
    );
    assert_eq!(fix(&too_low, "adjust-reservation")["direction"], "up");
    let too_high = root_of(
        "ValueError: Free memory on device (22.0/23.6 GiB) on startup is less than desired GPU memory utilization (0.98, 23.1 GiB).",
    );
    assert_eq!(fix(&too_high, "adjust-reservation")["direction"], "down");
    assert_eq!(fix(&too_high, "adjust-reservation")["code"], "--gpu-memory-utilization 0.9");
}

#[test]
fn a_scheduler_is_asked_for_more_in_its_own_words() {
    let incident = root_of(
        "#SBATCH --mem=16G\nslurmstepd: error: Detected 1 oom_kill event in StepId=5.batch.",
    );
    assert_eq!(fix(&incident, "more-memory")["code"], "#SBATCH --mem=32G");
}

#[test]
fn a_fix_that_the_arithmetic_defeats_is_not_advised() {
    let loading = FAILURE.replace("hidden = torch.relu(hidden)", "model.cuda()");
    let incident = root_of(&format!("model_name=llama-3-70b\n{loading}"));
    assert_eq!(incident["causes"][0]["id"], "weights");
    assert!(fix(&incident, "smaller-dtype").is_null() && fix(&incident, "quantize").is_null());
}

#[test]
fn an_engine_that_is_only_a_neighbour_lends_no_flags() {
    for engine in ["ollama", "vLLM"] {
        let incident = root_of(&format!("The machine also runs {engine}.\n{FAILURE}"));
        assert_eq!(fix(&incident, "reduce-batch")["code"], "DataLoader(..., batch_size=<half>)");
    }
}

#[test]
fn a_setting_is_spelled_as_it_is_set_and_not_as_it_is_printed() {
    for (printed, path, code) in [
        ("micro_batch_size ........ 4", "/m/megatron/training.py", "--micro-batch-size 2"),
        ("  IMS_PER_BATCH: 4", "/d/detectron2/engine.py", "SOLVER:\n  IMS_PER_BATCH: 2"),
    ] {
        let incident = root_of(&format!("{printed}\n{}", failure_in(path)));
        assert_eq!(fix(&incident, "reduce-batch")["code"], code);
    }
}

#[test]
fn a_python_binding_gets_arguments_and_not_flags() {
    let failure = "llama_kv_cache_init: failed to allocate buffer for kv cache";
    let code = |log: &str| fix(&root_of(log), "reduce-context")["code"].clone();
    assert_eq!(code(failure), "--ctx-size 4096");
    assert_eq!(code(&format!("from llama_cpp import Llama\n{failure}")), "Llama(..., n_ctx=4096)");
}

#[test]
fn a_variable_is_set_in_the_systems_own_shell() {
    let failure = "tensorflow/stream_executor/cuda/cuda_dnn.cc:329] Could not create cudnn handle: CUDNN_STATUS_ALLOC_FAILED";
    let code = |library: &str| {
        fix(&root_of(&format!("opened dynamic library {library}\n{failure}")), "adjust-reservation")
            ["code"]
            .clone()
    };
    assert_eq!(code("libcudnn.so.8"), "export TF_FORCE_GPU_ALLOW_GROWTH=true");
    assert_eq!(code("cudnn64_8.dll"), "set TF_FORCE_GPU_ALLOW_GROWTH=true");
}

#[test]
fn state_too_large_for_the_devices_goes_to_disk() {
    let code = |model: &str| {
        let log = format!(
            "I am running a full fine-tune of {model} on 2 x A100.\n\"zero_optimization\": {{\"offload_optimizer\": {{\"device\": \"cpu\"}}}}\nKilled"
        );
        fix(&root_of(&log), "disable-offload")["code"].to_string()
    };
    assert!(code("llama-3-70b").contains("nvme"));
    assert!(code("llama-3-1b").contains("none"));
}

#[test]
fn only_the_optimizers_temporary_copy_needs_to_go() {
    let log = FAILURE
        .replace("forward", "step")
        .replace("torch.relu(hidden)", "torch._foreach_sqrt(squares)");
    assert_eq!(root_of(&log)["fixes"][0]["code"], "torch.optim.AdamW(..., foreach=False)");
}

#[test]
fn a_check_names_the_failing_frameworks_own_call() {
    let check = |failure: &str| {
        root_of(&format!("My memory keeps growing.\n{failure}"))["next_check"].to_string()
    };
    assert!(check(FAILURE).contains("torch.cuda.memory_allocated()"));
    assert!(
        check("Out of memory error on GPU 0. Cannot allocate 8.000000MB memory on GPU 0")
            .contains("paddle.device")
    );
    assert!(check("MemoryError").contains("psutil"));
}

#[test]
fn a_narrower_type_is_narrower_than_the_arrays_own() {
    let code = |dtype: &str| {
        let log = format!(
            "MemoryError: Unable to allocate 9.00 GiB for an array with shape (30000, 200, 200) and data type {dtype}"
        );
        fix(&root_of(&log), "smaller-dtype")["code"].clone()
    };
    assert_eq!([code("float64"), code("float32")], ["dtype=np.float32", "dtype=np.float16"]);
}

#[test]
fn weights_in_four_bits_are_not_quantized_again() {
    let loading =
        failure_in("/lib/site-packages/vllm/loader.py").replace("in forward", "in load_model");
    let advises =
        |model: &str| !fix(&root_of(&format!("--model {model}\n{loading}")), "quantize").is_null();
    assert!(advises("chat-13b") && !advises("chat-13b-AWQ"));
}

#[test]
fn an_old_pytorch_is_not_sent_to_a_newer_ones_optimizer() {
    let log = "  File \"/lib/torch/optim/adam.py\", line 9, in _init_group\n    state = torch.zeros_like(p)\n\
        RuntimeError: CUDA out of memory. Tried to allocate 64.00 MiB (GPU 0; 10.76 GiB total capacity; 9.80 GiB already allocated; 3.00 MiB free; 9.90 GiB reserved in total by PyTorch)";
    assert!(fix(&root_of(log), "lighter-optimizer")["code"].to_string().contains("bitsandbytes"));
}

#[test]
fn a_smaller_batch_that_is_only_slower_is_still_advised() {
    let incident = root_of(&format!("With a smaller batch the training takes longer.\n{FAILURE}"));
    assert_eq!(incident["fixes"][0]["id"], "reduce-batch");
}

#[test]
fn each_shell_sets_a_variable_in_its_own_way() {
    let idle = FAILURE.replace("15.21 GiB", "9.21 GiB").replace("60.50 MiB", "6.05 GiB");
    for (sign, expected) in [
        ("C:\\w> python t.py", "set PYTORCH_CUDA_ALLOC_CONF=max_split_size_mb:128"),
        ("PS C:\\w> python t.py", "$env:PYTORCH_CUDA_ALLOC_CONF = 'max_split_size_mb:128'"),
        ("Cell In[3], line 1", "%env PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True"),
    ] {
        assert_eq!(fix(&root_of(&format!("{sign}\n{idle}")), "allocator-config")["code"], expected);
    }
}

#[test]
fn a_script_that_nobody_has_catalogued_gets_its_own_names() {
    for (printed, path, id, expected) in [
        ("$ python t.py --train_bs 12", "t.py", "reduce-batch", "--train_bs 6"),
        ("$ python t.py --tile 0", "upscale.py", "chunk", "--tile 256"),
        ("$ python t.py --percentile 0", "upscale.py", "chunk", ""),
        ("$ python t.py --sample_num_frames=80", "t.py", "reduce-input", "--sample_num_frames=40"),
        ("Namespace(use_amp=False)", "t.py", "mixed-precision", "use_amp=True"),
    ] {
        let incident = root_of(&format!("{printed}\n{}", failure_in(path)));
        assert_eq!(fix(&incident, id)["code"].as_str().unwrap_or_default(), expected, "{printed}");
    }
}

#[test]
fn a_default_is_named_and_what_is_in_effect_is_not_advised() {
    let advice = |printed: &str, id| {
        let log =
            failure_in("/lib/llamafactory/a.py").replace("torch.relu(hidden)", "logits.float()");
        fix(&root_of(&format!("{printed}\n{}", log.replace("96.00 MiB", "4.00 GiB"))), id)
    };
    assert!(
        advice("", "reduce-input")["summary"]
            .to_string()
            .contains("2048 is LLaMA-Factory's default")
    );
    assert_eq!(advice("", "chunk")["code"], "enable_liger_kernel: true");
    assert!(advice("enable_liger_kernel: true", "chunk").is_null());
}

#[test]
fn what_the_tool_refuses_is_not_advised() {
    let checkpoints = |model: &str| {
        let log = failure_in(&format!("/lib/transformers/models/{model}/modeling_{model}.py"));
        !fix(&root_of(&format!("per_device_train_batch_size=4\n{log}")), "gradient-checkpointing")
            .is_null()
    };
    assert!(checkpoints("bert") && !checkpoints("albert"));
    let loading = failure_in("/lib/llamafactory/a.py").replace("in forward", "in load_model");
    let quantized = fix(&root_of(&format!("finetuning_type: full\n{loading}")), "quantize");
    assert_eq!(quantized["code"], "quantization_bit: 4\nfinetuning_type: lora");
}

#[test]
fn no_fix_has_a_placeholder_that_its_sentence_does_not_explain() {
    let placeholder = regex::Regex::new("<[A-Za-z]+>").unwrap();
    let advice = crate::common::fixtures().into_iter().flat_map(|fixture| {
        root_of(&fixture.text)["fixes"].as_array().cloned().unwrap_or_default()
    });
    crate::common::assert_none(advice.filter_map(|fix| {
        let found = placeholder.find(fix["code"].as_str()?)?.as_str();
        (!fix["summary"].as_str()?.contains(&format!("{found} is "))).then(|| fix.to_string())
    }));
}

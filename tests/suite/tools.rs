//! A tool's names are read and written as that tool means them.

use serde_json::{Value, json};

use crate::common::{FAILURE, assert_none, fix, root, root_of};

fn under(path: &str, printed: &str) -> Value {
    root_of(&format!("{printed}\n{}", FAILURE.replace("/srv/app/train.py", path)))
}

fn code(incident: &Value, id: &str) -> Value {
    fix(incident, id)["code"].clone()
}

#[test]
fn a_tools_own_meaning_of_a_name_comes_first() {
    let settings = |path| under(path, "block_size=16")["settings"].clone();
    assert_eq!(settings("/srv/app/train.py"), json!({"seq_len": 16}));
    assert_eq!(settings("/lib/vllm/worker.py"), json!({"kv_cache_block": 16}));
}

#[test]
fn a_name_of_a_tool_that_did_not_run_sets_nothing() {
    let context = |path| under(path, "--max-total-tokens 2048")["settings"]["context_len"].clone();
    assert_eq!(context("/lib/text_generation_server/model.py"), 2048);
    assert_eq!(context("/srv/app/train.py"), Value::Null);
}

#[test]
fn a_flag_of_one_letter_counts_only_in_its_tools_command() {
    let failure = "llama_kv_cache_init: failed to allocate buffer for kv cache";
    let advice = |command| code(&root_of(&format!("{command}\n{failure}")), "reduce-context");
    assert_eq!(advice("srun -c 8 llama-server -m m.gguf -c 32768"), "--ctx-size 16384");
    assert_eq!(advice("srun -c 8 llama-server -m m.gguf"), "--ctx-size 4096");
}

#[test]
fn a_switch_is_read_by_the_word_that_writes_it() {
    let lora = |printed| under("/lib/llamafactory/run.py", printed)["settings"]["lora"].clone();
    assert_eq!([lora("finetuning_type: lora"), lora("--finetuning_type full")], [true, false]);
}

#[test]
fn a_dumped_name_gets_its_sections_back() {
    let incident = under("/lib/verl/actor.py", "{'ppo_micro_batch_size_per_gpu': 4}");
    assert_eq!(
        code(&incident, "reduce-batch"),
        "actor_rollout_ref.actor.ppo_micro_batch_size_per_gpu=2"
    );
}

#[test]
fn a_stated_version_picks_the_spelling() {
    let failure = FAILURE.replace("forward", "_init_group");
    let advice =
        |version| code(&root_of(&format!("torch=={version}\n{failure}")), "lighter-optimizer");
    assert_eq!(advice("2.4.1"), "bitsandbytes.optim.AdamW8bit(model.parameters(), lr=lr)");
    assert_eq!(advice("2.10.0+cu128"), "torch.optim.Adafactor(model.parameters())");
}

#[test]
fn one_framework_is_not_given_anothers_code() {
    let log = "  File \"train.py\", line 3, in train\n    model = load_checkpoint(path)\n\
        jaxlib.xla_extension.XlaRuntimeError: RESOURCE_EXHAUSTED: Attempting to allocate 1.00G. \
        That was not possible. There are 12.00M free.";
    let first = &root_of(log)["fixes"][0];
    assert_eq!((&first["id"], &first["code"]), (&json!("shard-model"), &Value::Null));
}

#[test]
fn an_engine_that_failed_keeps_its_words_inside_another_tool() {
    let loading = "  File \"/lib/vllm/loader.py\", line 3, in load_model\n    load()\n\
        torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 96.00 MiB.";
    let layers = "ggml: error loading model: unable to allocate CUDA0 buffer";
    let speech = "  File \"a.py\", line 3, in main\n    model = WhisperModel(name)\n\
        RuntimeError: CUDA failed with error out of memory";
    for (outer, failure, id, expected) in [
        ("ComfyUI", layers, "cpu-offload", "--n-gpu-layers 16"),
        ("AutoModel", loading, "cpu-offload", "--cpu-offload-gb 4"),
        ("AutoModel", speech, "quantize", "compute_type=\"int8\""),
    ] {
        assert_eq!(code(&root_of(&format!("{outer}\n{failure}")), id), expected);
    }
}

#[test]
fn continuous_batching_is_told_to_take_fewer_tokens() {
    let log =
        std::fs::read_to_string(root().join("fixtures/dialects/pytorch/continuous-batching.log"));
    assert_eq!(
        code(&root_of(&log.unwrap()), "reduce-batch"),
        "ContinuousBatchingConfig(..., max_batch_tokens=4096)"
    );
}

/// What follows a tool's mark in failures of several kinds: a function that is called, and a message.
fn endings() -> Vec<(&'static str, &'static str)> {
    let device = FAILURE.lines().last().unwrap();
    let functions = ["", "forward", "load_model", "_init_group", "nested_concat", "generate"];
    let others = [
        ("", ""),
        ("", "MemoryError"),
        ("", "Killed"),
        ("", "Memory cgroup out of memory: Killed process 7 (python)"),
        ("", "llama_kv_cache: failed to allocate buffer for kv cache"),
        ("", "llama_init_from_model: failed to allocate compute buffers"),
        ("", "ValueError: No available memory for the cache blocks."),
        (
            "",
            "ERROR: Unexpected bus error encountered in worker. This might be caused by insufficient shared memory (shm).",
        ),
        (
            "from_pretrained",
            "RuntimeError: DefaultCPUAllocator: not enough memory: you tried to allocate 90177536 bytes.",
        ),
        ("get_attention_scores", "RuntimeError: CUDA out of memory. Tried to allocate 9.00 GiB"),
    ];
    let on_device = functions.map(|function| (function, device));
    on_device.into_iter().chain(others).collect()
}

#[test]
fn every_tool_is_recognised_and_advised_in_its_own_words() {
    let table = include_str!("tools.tsv").lines().skip(1);
    let rows = table.map(|row| <[&str; 4]>::try_from(Vec::from_iter(row.split('\t'))).unwrap());
    let frame = |path: &str, function| {
        format!("  File \"/lib/{path}\", line 9, in {function}\n    run()\n")
    };
    let unmet = rows.filter(|&[_, mark, id, expected]| {
        let opening = match mark.split_once(".py in ") {
            Some((path, function)) => frame(&format!("{path}.py"), function),
            None => format!("{mark}\n"),
        };
        !endings().iter().any(|(function, message)| {
            let inner =
                if function.is_empty() { String::new() } else { frame("torch/x.py", function) };
            let advice = code(&root_of(&format!("{opening}{inner}{message}")), id);
            advice.as_str().is_some_and(|code| code.contains(expected))
        })
    });
    assert_none(unmet.map(|row| row.join(" | ")));
}

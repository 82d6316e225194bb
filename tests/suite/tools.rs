//! A tool's names are read and written as that tool means them.

use serde_json::{Value, json};

use crate::common::{FAILURE, root, root_of};

fn under(path: &str, printed: &str) -> Value {
    root_of(&format!("{printed}\n{}", FAILURE.replace("/srv/app/train.py", path)))
}

fn code(incident: &Value, id: &str) -> Value {
    let mut fixes = incident["fixes"].as_array().unwrap().iter();
    fixes.find(|fix| fix["id"] == id).map(|fix| fix["code"].clone()).unwrap_or_default()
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
    assert_eq!(advice("srun -c 8 llama-server -m m.gguf -c 32768"), "-c 16384");
    assert_eq!(advice("srun -c 8 llama-server -m m.gguf"), "-c <N>");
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
    assert_eq!(advice("2.4.1"), "bitsandbytes.optim.AdamW8bit(model.parameters())");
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
        ("ComfyUI", layers, "cpu-offload", "-ngl <N>"),
        ("swift rlhf", loading, "cpu-offload", "--cpu-offload-gb <N>"),
        ("AutoModel", speech, "quantize", "compute_type=\"int8\""),
    ] {
        assert_eq!(code(&root_of(&format!("{outer}\n{failure}")), id), expected);
    }
}

#[test]
fn continuous_batching_is_told_to_take_fewer_requests() {
    let log =
        std::fs::read_to_string(root().join("fixtures/dialects/pytorch/continuous-batching.log"));
    assert_eq!(
        code(&root_of(&log.unwrap()), "reduce-batch"),
        "ContinuousBatchingConfig(..., max_requests_per_batch=<N>)"
    );
}

//! What the work, the frames and the figures imply, in code that no catalogue lists.

use serde_json::Value;

use crate::common::{FAILURE, fix, root_of};

/// A full card of 16 GiB that refuses `request`.
fn refusal(request: &str) -> String {
    FAILURE.lines().last().unwrap().replace("96.00 MiB", request)
}

fn under(function: &str, request: &str) -> Value {
    let frame = |name| format!("  File \"/srv/lab/core.py\", line 9, in {name}\n    y = f(x)\n");
    root_of(&(frame("main") + &frame(function) + &refusal(request)))
}

fn said(sentence: &str, request: &str) -> Value {
    root_of(&format!("{sentence}\n{}", refusal(request)))
}

fn cause(root: &Value) -> &Value {
    &root["causes"][0]["id"]
}

#[test]
fn a_frame_is_understood_by_the_parts_of_its_name() {
    for (function, request, expected, first_fix) in [
        ("build_student_model", "96.00 MiB", "weights", "smaller-dtype"),
        ("fuseLoraWeights", "96.00 MiB", "weights", "cpu-offload"),
        ("decode_video_latents", "2.00 GiB", "activations", "chunk"),
        ("pairwise_affinity", "9.00 GiB", "oversized-tensor", "chunk"),
    ] {
        let root = under(function, request);
        assert_eq!([cause(&root), &root["fixes"][0]["id"]], [expected, first_fix], "{function}");
    }
    assert_eq!(under("run_validation", "96.00 MiB")["phase"], "eval");
    assert!(under("validate_config", "96.00 MiB")["phase"].is_null());
}

#[test]
fn the_work_sets_what_is_expected() {
    let generating = said("I am chatting with a 13B model.", "96.00 MiB");
    assert_eq!(cause(&generating), "weights");
    assert_eq!(cause(&said("I am training a small classifier.", "96.00 MiB")), "activations");
    let one_image = said("I generate a single image with my own code.", "2.00 GiB");
    assert!(fix(&one_image, "reduce-batch").is_null());
    assert!(!fix(&one_image, "reduce-input").is_null());
}

#[test]
fn a_setup_that_is_only_listed_is_read() {
    let root = said("Llama 2 70B, vLLM 0.9, 2 x A10, 4-bit.", "96.00 MiB");
    assert_eq!(root["tool"]["name"], "vllm");
    assert_eq!(root["settings"]["gpus"], 2);
    assert_eq!(root["settings"]["model"], "llama-2-70b");
    assert!(fix(&root, "quantize").is_null());
}

#[test]
fn signs_from_different_sources_add_up_and_those_of_one_do_not() {
    let confidence = |root: &Value| root["causes"][0]["confidence"].clone();
    let (late, bar) = ("It fails after 3 epochs.", " 44%|#| 400/900 [01:10<02:00, 4.1it/s]");
    let twice = said(&format!("{late} I suspect a leak."), "96.00 MiB");
    let both = said(&format!("{late}\n\n{bar}"), "96.00 MiB");
    assert_eq!([cause(&twice), cause(&both)], ["retention"; 2]);
    assert_eq!([confidence(&twice), confidence(&both)], ["possible", "likely"]);
}

#[test]
fn what_counts_against_a_cause_is_shown_and_can_outweigh_it() {
    let setup = "SDXL in ComfyUI, on a 6 GB card";
    let log = |end| format!("{setup}{end}\ntorch.OutOfMemoryError: Allocation on device");
    assert_eq!(cause(&root_of(&log("."))), "weights");
    let decoding = root_of(&log(", fails at the VAE."));
    assert_eq!(cause(&decoding), "activations");
    let evidence = decoding["causes"][1]["evidence"].as_array().unwrap();
    assert!(evidence.last().unwrap()["text"].as_str().unwrap().starts_with("but "));
}

#[test]
fn a_corrupt_size_is_no_inputs_doing() {
    let closing_bar = "\nTraining:  30%|#| 3000/10000 [05:21<12:53, 7.2it/s]";
    let [at_once, later] = ["", closing_bar].map(|end| root_of(&(refusal("2097152.00 GiB") + end)));
    assert_eq!([cause(&at_once), cause(&later)], ["environment", "oversized-tensor"]);
    assert!(fix(&at_once, "reduce-batch").is_null() && fix(&later, "reduce-batch").is_null());
    assert!(later["causes"][0]["evidence"].to_string().contains("a size overflowed"));
}

#[test]
fn an_absurd_request_after_a_timeout_is_the_timeouts_doing() {
    let timeout = "[rank1]:[E ProcessGroupNCCL.cpp:616] [Rank 1] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=40, OpType=ALLGATHER, Timeout(ms)=600000)";
    let advice = |before, request| said(before, request)["fixes"][0].to_string();
    assert!(advice(timeout, "30000.00 GiB").contains("mend the timeout"));
    assert!(fix(&said(timeout, "30000.00 GiB"), "reduce-input").is_null());
    assert!(!advice(timeout, "20.00 GiB").contains("timeout"));
    assert!(!advice("", "30000.00 GiB").contains("timeout"));
}

#[test]
fn tensorflows_warning_of_a_large_tensor_explains_a_kill() {
    let warning =
        "W cpu_allocator_impl.cc:84] Allocation of 9437184000 exceeds 10% of free system memory.";
    assert_eq!(cause(&root_of(&format!("{warning}\nKilled"))), "host-data");
    assert_eq!(cause(&root_of("Killed")), "host-exhausted");
}

#[test]
fn sharding_is_not_advised_where_all_the_cards_together_are_too_few() {
    let shards = |cards| {
        let setup =
            format!("Full fine-tuning of a 7B model on {cards} GPUs dies in the optimizer step.");
        !fix(&said(&setup, "96.00 MiB"), "shard-model").is_null()
    };
    assert!(shards(16) && !shards(4));
}

#[test]
fn a_default_that_the_log_shows_to_be_off_can_be_advised() {
    let log = "llamafactory.model.adapter:143 >> Fine-tuning method: Full";
    let stack = "  File \"/env/torch/optim/adam.py\", line 9, in step\n    init()";
    let root = root_of(&format!("{log}\n{stack}\n{}", refusal("96.00 MiB")));
    assert_eq!(fix(&root, "train-fewer-params")["code"], "finetuning_type: lora");
}

#[test]
fn a_neighbour_is_the_cause_only_if_the_job_would_fit_without_it() {
    let with_batch = |batch: u64| {
        let command = format!(
            "$ python train.py --model_name_or_path gpt2 --per_device_train_batch_size {batch} --max_seq_length 512"
        );
        let stack = "  File \"/env/torch/nn/functional.py\", line 9, in cross_entropy\n    return torch._C._nn.cross_entropy_loss(input, target)";
        let request = format!("{}.00 MiB", (batch * 512 * 50257 * 4).div_ceil(2 << 20) * 2);
        let shared = refusal(&request)
            .replace("Including", "Process 77 has 8.00 GiB memory in use. Including")
            .replace("15.76", "7.76")
            .replace("15.21", "7.21");
        root_of(&format!("{command}\n{stack}\n{shared}"))
    };
    assert_eq!(cause(&with_batch(10)), "other-process");
    assert_eq!(cause(&with_batch(48)), "logits");
}

#[test]
fn a_batch_that_is_counted_in_tokens_gets_no_budget_and_is_lowered_in_tokens() {
    let command = "$ torchrun -m verl.trainer.sft_trainer model.path=Qwen/Qwen2.5-0.5B data.micro_batch_size_per_gpu=1 data.max_length=16384 data.max_token_len_per_gpu=20000 data.use_dynamic_bsz=True";
    let stack = "  File \"/env/verl/trainer/sft_trainer.py\", line 9, in fit\n    loss.backward()";
    let root = root_of(&format!("{command}\n{stack}\n{}", refusal("96.00 MiB")));
    assert!(root["budget"].is_null());
    assert_eq!(fix(&root, "reduce-batch")["code"], "data.max_token_len_per_gpu=10000");
}

#[test]
fn an_engine_that_reads_prompts_whole_is_told_to_chunk_them() {
    let code = |flags| {
        let command = format!("$ python -m sglang.launch_server --model-path m {flags}");
        fix(&said(&command, "2.00 GiB"), "reduce-batch")["code"].as_str().unwrap().to_owned()
    };
    assert_eq!(code("--chunked-prefill-size -1"), "--chunked-prefill-size 2048");
    assert!(code("").starts_with("--max-running-requests"));
}

#[test]
fn prompts_read_whole_are_a_cause_once_the_engine_serves() {
    let blames_prompts = |flags| {
        let command = format!("$ python -m sglang.launch_server --model-path m {flags}");
        said(&command, "96.00 MiB")["causes"][0].to_string().contains("chunked prefill is off")
    };
    assert!(blames_prompts("--chunked-prefill-size -1"));
    assert!(!blames_prompts("--chunked-prefill-size 4096"));
}

#[test]
fn a_model_that_joins_its_own_cache_is_growing_it() {
    let failing_in = |statement| {
        let frame = "  File \"/env/transformers/generation/utils.py\", line 9, in generate\n    out = self(**inputs)\n  File \"/srv/modeling_own.py\", line 9, in forward";
        root_of(&format!("{frame}\n    {statement}\n{}", refusal("96.00 MiB")))
    };
    assert_eq!(cause(&failing_in("k = torch.cat((past_key, k), dim=-2)")), "kv-cache");
    assert_ne!(cause(&failing_in("x = torch.cat((past_time_features, x), dim=1)")), "kv-cache");
}

#[test]
fn a_growing_cache_lowers_the_batch_first_and_a_reply_only_if_it_is_long() {
    let stack = "  File \"run.py\", line 9, in main\n    out = model.generate(ids)\n  File \"/env/transformers/generation/utils.py\", line 9, in generate\n    out = self(**inputs)\n  File \"/env/transformers/cache_utils.py\", line 9, in update\n    self.keys = torch.cat([self.keys, key_states], dim=-2)";
    let fixes = |batch, reply| {
        let command = format!("$ python run.py --batch_size {batch} --max_new_tokens {reply}");
        root_of(&format!("{command}\n{stack}\n{}", refusal("96.00 MiB")))["fixes"].clone()
    };
    assert_eq!(fixes(64, 900)[0]["id"], "reduce-batch");
    assert_eq!(fixes(1, 900)[0]["id"], "reduce-context");
    let shortenings = |reply| {
        let all = fixes(64, reply);
        let codes = all.as_array().unwrap().iter().filter_map(|fix| fix["code"].as_str());
        codes.filter(|code| code.contains("max_new_tokens")).count()
    };
    assert_eq!([shortenings(900), shortenings(16)], [1, 0]);
}

#[test]
fn a_keras_model_that_is_called_on_all_its_data_is_told_to_predict() {
    let fixes = |statement| {
        let log = format!(
            "  File \"score.py\", line 9, in main\n    {statement}\n  File \"/env/site-packages/keras/src/utils/traceback_utils.py\", line 9, in error_handler\n    raise e.with_traceback(filtered_tb) from None\nResourceExhaustedError: OOM when allocating tensor with shape[900000,40000] and type float on /job:localhost/replica:0/task:0/device:GPU:0 by allocator GPU_0_bfc [Op:MatMul]\n\nArguments received by Dense.call():\n  • training=False"
        );
        root_of(&log)["fixes"].to_string()
    };
    let called = fixes("scores = head(table)");
    assert!(called.contains("model.predict(x, batch_size=32)") && !called.contains("model.fit"));
    assert!(!fixes("head.fit(table, labels, validation_split=0.2)").contains("model.predict"));
}

#[test]
fn a_likely_cause_takes_no_fix_from_one_that_it_explains() {
    let crowded = refusal("96.00 MiB")
        .replace("Including", "Process 77 has 15.00 GiB memory in use. Including")
        .replace("15.76", "0.76")
        .replace("15.21", "0.21");
    let root = root_of(&format!("  File \"run.py\", line 9, in main\n    model.cuda()\n{crowded}"));
    assert_eq!([cause(&root), &root["causes"][1]["id"]], ["other-process", "weights"]);
    assert_eq!(root["fixes"].as_array().unwrap().len(), 1);
}

#[test]
fn a_model_that_is_given_images_is_no_language_model_for_that() {
    let offers_four_bits = |file: &str| {
        let log = format!(
            "  File \"train.py\", line 9, in train\n    out = model(**batch)\n  File \"/srv/{file}\", line 9, in forward\n    y = self.body(pixel_values)\n{}",
            refusal("2.00 GiB")
        );
        !fix(&root_of(&log), "quantize").is_null()
    };
    assert!(!offers_four_bits("modeling_segformer.py"));
    assert!(offers_four_bits("modeling_intern_vl.py"));
}

//! What surrounds a failure changes its cause, and only when it should.

use serde_json::Value;

use crate::common::{FAILURE, root_of, stdout};

fn cause(log: &str) -> Value {
    root_of(log)["causes"][0]["id"].clone()
}

fn cause_after(context: &str) -> Value {
    cause(&format!("{context}\n{FAILURE}"))
}

#[test]
fn the_request_tells_a_larger_model_from_the_named_one() {
    let settings = "Namespace(bert_model='bert-base-cased', config_file='c.json', batch_size=24, max_seq_length=256, fp16=False)\n";
    let first_cause = |size: &str| {
        root_of(&format!("{settings}{}", FAILURE.replace("96.00", size)))["causes"][0]["id"].clone()
    };
    assert_eq!(first_cause("96.00"), "config-mismatch");
    assert_eq!(first_cause("72.00"), "activations");
    // A reply that quotes the right configuration does not undo the evidence.
    assert_eq!(
        root_of(&format!("{settings}{FAILURE}\"intermediate_size\": 3072"))["causes"][0]["id"],
        "config-mismatch"
    );
}

#[test]
fn a_supplied_model_gives_a_budget() {
    let text = stdout(&["--set", "model=llama-3-8b", "--set", "lora=off"], FAILURE);
    assert!(
        text.contains("15.0 GiB  8.03 B parameters × 2 bytes") && text.contains("59.8 GiB"),
        "{text}"
    );
    assert!(!text.contains("Adafactor"), "{text}");
}

#[test]
fn the_batch_is_the_trainings_own() {
    let batch = |settings: &str| {
        root_of(&format!("{settings}\n{FAILURE}"))["settings"]["batch_size"].clone()
    };
    assert_eq!(batch("train:\n  batch_size: 256\nval:\n  shuffle: false\n  batch_size: 1"), 256);
    assert_eq!(batch("batch_size: 32\n# batch_size: 1"), 32);
    assert_eq!(batch("batch_size: 32\ntip: for less memory, pass --batch_size 1"), 32);
}

#[test]
fn a_resumed_job_has_run_no_steps_yet() {
    let resumed = "Resuming from step 5000\n 50%|##| 5000/10000 [00:00<?, ?it/s]\n";
    assert_eq!(root_of(&format!("{resumed}{FAILURE}"))["causes"][0]["id"], "activations");
}

#[test]
fn a_restart_points_to_retention_only_if_it_helps() {
    assert_eq!(cause_after("I have to restart the notebook to get any further."), "retention");
    assert_eq!(cause_after("I tried restarting the kernel as well."), "activations");
}

#[test]
fn the_same_late_step_points_to_one_input() {
    let at = |step| {
        format!(
            "It always crashes at step {step} for me.\n 9%|#| {step}/9000 [10:00<90:00, 1.5it/s]"
        )
    };
    assert_eq!(cause_after(&at(812)), "input-spike");
    assert_eq!(cause_after(&at(1)), "activations");
}

#[test]
fn a_model_that_loaded_for_earlier_folds_is_not_too_large() {
    let loading = FAILURE.replace("hidden = torch.relu(hidden)", "model.cuda()");
    assert_eq!(cause(&format!("Fold 0\n{loading}")), "weights");
    assert_eq!(cause(&format!("Fold 0\nFold 1\nFold 2\n{loading}")), "retention");
}

#[test]
fn naming_lora_alone_says_that_it_is_in_use() {
    let lora = |words: &str| root_of(&format!("{words}\n{FAILURE}"))["settings"]["lora"].clone();
    assert_eq!(lora("This is a LoRA run on my data."), true);
    assert_eq!(lora("This is a full fine-tune on my data."), false);
    assert_eq!(lora("The LoRA run is fine and the full one fails."), Value::Null);
    assert_eq!(lora("I am using it for exploration."), Value::Null);
}

#[test]
fn collected_outputs_hold_their_graphs_unless_detached() {
    let script = FAILURE.replace("train.py", "embed.py");
    assert_eq!(cause(&format!("rows.append(model(x))\n{script}")), "eval-grad");
    assert_eq!(cause(&format!("rows.append(model(x).detach())\n{script}")), "activations");
}

#[test]
fn collected_files_are_a_data_set_in_ram() {
    assert_eq!(cause("wave, _ = librosa.load(path)\nclips.append(wave)\nMemoryError"), "host-data");
    assert_eq!(cause("names.append(path)\nMemoryError"), "host-exhausted");
}

#[test]
fn a_broadcast_warning_explains_only_a_large_request() {
    let warning = "UserWarning: Using a target size (torch.Size([40000])) that is different to the input size (torch.Size([40000, 1])). This will likely lead to incorrect results due to broadcasting.";
    let large = FAILURE.replace("96.00 MiB", "5.96 GiB");
    assert_eq!(cause(&format!("{warning}\n{large}")), "oversized-tensor");
    assert_eq!(cause_after(warning), "activations");
}

#[test]
fn weights_of_no_stated_type_are_sized_in_both() {
    let loading = FAILURE.replace("hidden = torch.relu(hidden)", "model.cuda()");
    let says_fp32 = |dtype: &str| {
        stdout(&["-f", "json", "--set", "params=7b"], format!("{dtype}\n{loading}"))
            .contains("26.08 GiB in fp32")
    };
    assert!(says_fp32("") && !says_fp32("torch_dtype=float16"));
}

#[test]
fn a_supplied_model_of_unknown_size_is_said_to_be() {
    let asks = |model: &str| stdout(&["--set", model], FAILURE).contains("--set params=");
    assert!(asks("model=my-net") && !asks("model=my-net-3b"));
}

#[test]
fn tensors_of_the_weights_own_size_are_the_weights() {
    let inference = FAILURE.replace("train.py", "chat.py");
    assert_eq!(cause(&format!("--model chat-4b\n{inference}")), "weights");
    assert_ne!(cause(&format!("--model chat-1b\n{inference}")), "weights");
}

#[test]
fn tensors_beyond_the_device_are_not_fragmentation() {
    let log = |allocated: &str, reserved: &str| {
        format!(
            "CUDA out of memory. Tried to allocate 100.00 MiB (GPU 0; 6.00 GiB total capacity; {allocated} GiB already allocated; 0 bytes free; {reserved} GiB reserved in total by PyTorch)"
        )
    };
    assert_eq!(cause(&log("3.00", "5.50")), "fragmentation");
    assert_eq!(cause(&log("9.00", "11.50")), "activations");
}

#[test]
fn a_count_in_a_comment_is_no_progress() {
    let causes = |line: &str| root_of(&format!("{line}\n{FAILURE}"))["causes"].to_string();
    assert!(causes("epoch: 30").contains("retention"));
    assert!(!causes("# epoch: 30").contains("retention"));
    assert!(!causes("    # lower the rate at epoch 30").contains("retention"));
}

#[test]
fn idle_memory_that_would_hold_the_request_explains_a_late_failure() {
    let split = FAILURE
        .replace("15.21 GiB", "13.40 GiB")
        .replace("60.50 MiB", "1.87 GiB")
        .replace("96.00 MiB", "900.00 MiB");
    assert_eq!(cause(&format!("step 1408 loss 2.1\n{split}")), "fragmentation");
    assert_eq!(cause(&split), "activations");
}

#[test]
fn growth_without_training_is_told_to_record_no_gradients() {
    let readings: String =
        (1..=8).map(|nth| format!("batch {nth}/100 memory allocated: {nth}.9 GiB\n")).collect();
    let first = |more: &str| {
        root_of(&format!("{more}{readings}{FAILURE}").replace("train.py", "job.py"))["fixes"][0]["id"].clone()
    };
    assert_eq!(first(""), "no-grad");
    assert_eq!(first("gradient_accumulation_steps=2\n"), "release-references");
}

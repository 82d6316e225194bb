//! The budget of a job that failed, and the plan that follows from it.

use serde_json::{Value, json};
use whyoom::{Format, Lang, Style};

use crate::common::{FAILURE, analyze, fix, fixtures, job_of, render, root_of};

const GIB: f64 = (1u64 << 30) as f64;

/// The Trainer, filling a card of 23.64 GiB in its forward pass.
fn trainer(flags: &str) -> String {
    format!("$ python train.py {flags}
Traceback (most recent call last):
  File \"/env/transformers/trainer.py\", line 2548, in _inner_training_loop
    tr_loss_step = self.training_step(model, inputs)
  File \"/env/torch/nn/modules/linear.py\", line 125, in forward
    return F.linear(input, self.weight, self.bias)
torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 20.00 MiB. GPU 0 has a total capacity of \
23.64 GiB of which 12.25 MiB is free. Including non-PyTorch memory, this process has 23.62 GiB memory in use. \
Of the allocated memory 23.10 GiB is allocated by PyTorch, and 60.50 MiB is reserved by PyTorch but unallocated.
")
}

fn llama(size: &str, batch: u64, more: &str) -> String {
    trainer(&format!(
        "--model_name_or_path meta-llama/Llama-{size} --torch_dtype bfloat16 --optim adamw_torch_fused --per_device_train_batch_size {batch} --max_seq_length 1024 {more}"
    ))
}

fn figure(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn the_parts_make_the_whole_which_is_more_than_the_room() {
    let budget = &root_of(&llama("3.2-1B", 16, ""))["budget"];
    let sum: f64 = budget["parts"].as_object().unwrap().values().filter_map(Value::as_f64).sum();
    assert!((sum - figure(&budget["needed"])).abs() < 8.0, "{budget}");
    assert!(figure(&budget["interval"][0]) < sum && sum < figure(&budget["interval"][1]));
    assert!(sum > figure(&budget["room"]) && budget["parts"]["kv_cache"].is_null());
}

#[test]
fn a_batch_is_the_largest_that_fits_and_divides_the_effective_one() {
    for (batch, code) in [
        (16, "2 --gradient_accumulation_steps 8"),
        (15, "3 --gradient_accumulation_steps 5"),
        (7, "1 --gradient_accumulation_steps 7"),
    ] {
        let plan = &root_of(&llama("3.2-1B", batch, "--use_liger_kernel False"))["plan"];
        assert_eq!(plan["code"], format!("--per_device_train_batch_size {code}"), "{plan}");
        assert_eq!((&plan["fits"], &plan["largest_batch"]), (&json!(true), &json!(3)));
    }
}

#[test]
fn a_fix_that_cannot_close_the_gap_does_not_lead() {
    let root = root_of(&llama("3.1-8B", 4, ""));
    let (plan, needed) = (&root["plan"], figure(&root["budget"]["needed"]));
    assert!(plan["code"].as_str().unwrap().contains("--use_peft"), "{plan}");
    let saved: f64 =
        plan["steps"].as_array().unwrap().iter().map(|step| figure(&step["saves"])).sum();
    assert!((needed - saved - figure(&plan["needed"])).abs() < 8.0, "{plan}");
    assert!(figure(&plan["needed"]) < figure(&root["budget"]["room"]));
    assert!(fix(&root, "lighter-optimizer").is_null(), "{root}");
}

#[test]
fn what_is_free_comes_before_what_is_slower() {
    let root = root_of(&llama("3.2-1B", 3, "--attn_implementation eager"));
    assert_eq!(root["plan"]["code"], "--attn_implementation sdpa");
}

#[test]
fn when_nothing_fits_it_says_what_would() {
    let loading = trainer("--model_name_or_path meta-llama/Llama-3.1-70B --torch_dtype bfloat16 --use_peft --load_in_4bit --gradient_checkpointing --per_device_train_batch_size 1 --max_seq_length 512")
        .replace("linear.py\", line 125, in forward", "module.py\", line 1343, in to").replace("return F.linear(input, self.weight, self.bias)", "return self._apply(convert)")
        .replace("in _inner_training_loop\n    tr_loss_step = self.training_step(model, inputs)", "in _move_model_to_device\n    model = model.to(device)");
    let plan = &root_of(&loading)["plan"];
    assert_eq!((&plan["fits"], &plan["card"]), (&json!(false), &json!("L40S")), "{plan}");
    assert!((38.0..45.0).contains(&(figure(&plan["needed"]) / GIB)), "{plan}");
}

#[test]
fn no_budget_contradicts_its_log() {
    // It needs a tenth of what the log counts.
    let small =
        trainer("--model_name_or_path gpt2 --per_device_train_batch_size 1 --max_seq_length 64");
    // With no batch known, this much of a model explains nothing.
    let unsaid = trainer("--model_name_or_path meta-llama/Llama-3.2-1B");
    for log in [&small, &unsaid, FAILURE] {
        let root = root_of(log);
        assert!(root["budget"].is_null() && root["plan"].is_null(), "{log}");
        assert!(root["fixes"].as_array().unwrap().iter().all(|fix| fix["saves"].is_null()));
    }
}

#[test]
fn a_configuration_gives_the_budget_of_a_model_that_no_table_has() {
    let config = r#"{"model_type": "llama", "hidden_size": 2048, "intermediate_size": 8192, "num_hidden_layers": 16,
        "num_attention_heads": 32, "num_key_value_heads": 8, "vocab_size": 128256, "tie_word_embeddings": true}"#;
    let (listed, unlisted) = (
        llama("3.2-1B", 16, ""),
        llama("3.2-1B", 16, "").replace("meta-llama/Llama-3.2-1B", "./tomorrow"),
    );
    let report =
        crate::common::to_json(&job_of(&[("job.log", &unlisted), ("config.json", config)]));
    let ratio = figure(&report["incidents"][0]["budget"]["needed"])
        / figure(&root_of(&listed)["budget"]["needed"]);
    assert!((ratio - 1.0).abs() < 0.01, "{ratio}");
}

#[test]
fn the_dimensions_that_llama_cpp_prints_give_the_layers_that_fit() {
    let log = include_str!("../../fixtures/budget/unlisted-gguf.log");
    assert_eq!(root_of(log)["plan"]["code"], "-ngl 29");
    // Half the weights are on some other device.
    assert!(
        root_of(&log.replace("21667.56 MiB", "10833.78 MiB").replace("22720086016", "11360043008"))
            ["budget"]
            .is_null()
    );
}

#[test]
fn a_plan_is_one_patch_to_the_users_file() {
    let yaml = "model_name_or_path: Qwen/Qwen2.5-7B\nstage: sft\nfinetuning_type: lora\ncutoff_len: 4096\nper_device_train_batch_size: 4\ngradient_accumulation_steps: 4\nbf16: true\n";
    let log = trainer("").replace("$ python train.py ", "$ llamafactory-cli train sft.yaml");
    let patch = job_of(&[("job.log", &log), ("sft.yaml", yaml)]).patch(&Style::default()).unwrap();
    let added: Vec<&str> = patch.lines().filter(|line| line.starts_with('+')).skip(1).collect();
    assert_eq!(
        added,
        [
            "+per_device_train_batch_size: 2",
            "+gradient_accumulation_steps: 8",
            "+enable_liger_kernel: true"
        ],
        "{patch}"
    );
}

#[test]
fn a_run_that_passed_outranks_an_estimate() {
    let passed = |batch| {
        llama("3.2-1B", batch, "").lines().next().unwrap().to_owned()
            + "\n100%|##########| 200/200 [02:00<00:00]\n"
    };
    let report = job_of(&[
        ("a.log", &passed(2)),
        ("b.log", &passed(6)),
        ("c.log", &llama("3.2-1B", 12, "")),
    ]);
    let root = &crate::common::to_json(&report)["incidents"][0];
    assert_eq!(
        root["fixes"][0]["code"],
        "--per_device_train_batch_size 6 --gradient_accumulation_steps 2"
    );
}

#[test]
fn a_report_with_a_plan_is_not_read_as_the_jobs_settings() {
    let log = llama("3.1-8B", 4, "");
    let report = whyoom::analyze(log.as_bytes());
    for (format, lang) in [
        (Format::Text, Lang::En),
        (Format::Text, Lang::Zh),
        (Format::Markdown, Lang::En),
        (Format::Json, Lang::En),
    ] {
        let both = analyze(log.clone() + &render(&report, format, lang));
        assert_eq!(both["incidents"], analyze(&log)["incidents"], "{format:?} {lang:?}");
    }
}

#[test]
fn a_report_fits_one_screen_in_both_languages() {
    const LINES: usize = 45;
    let planned = [llama("3.1-8B", 4, "--attn_implementation eager"), llama("3.2-3B", 16, "")];
    for log in fixtures().into_iter().map(|fixture| fixture.text).chain(planned) {
        for lang in [Lang::En, Lang::Zh] {
            let text = render(&whyoom::analyze(log.as_bytes()), Format::Text, lang);
            assert!(text.lines().count() <= LINES, "{text}");
        }
    }
}

#[test]
fn a_request_with_the_size_of_a_gradient_is_not_about_the_batch() {
    let log = "Traceback (most recent call last):\n  File \"train.py\", line 9, in <module>\n    loss.backward()\n\
RuntimeError: DefaultCPUAllocator: can't allocate memory: you tried to allocate 154389504 bytes.\n";
    let first = |log: &str| root_of(log)["causes"][0]["id"].clone();
    assert_eq!(first(log), "optimizer-state");
    assert_eq!(first(&log.replace("154389504", "154390504")), "activations");
    assert_eq!(first(&format!("$ python train.py --use_peft\n{log}")), "activations");
}

#[test]
fn an_effective_batch_that_changes_is_said_to() {
    let summary = |batch| {
        root_of(&trainer(&format!("--per_device_train_batch_size {batch}")))["fixes"][0]["summary"]
            .to_string()
    };
    assert!(summary(7).contains("effective batch of 6 in place of 7"), "{}", summary(7));
    assert!(summary(6).contains("to keep the effective batch"), "{}", summary(6));
}

#[test]
fn a_model_that_refuses_sdpa_is_not_given_it() {
    let advises = |model: &str| {
        let frame = format!(
            "transformers/models/{model}/modeling_{model}.py\", line 203, in eager_attention_forward\n    attn_weights = nn.functional.softmax(attn_weights, dim=-1)"
        );
        let log = trainer("").replace("torch/nn/modules/linear.py\", line 125, in forward\n    return F.linear(input, self.weight, self.bias)", &frame);
        root_of(&log.replace("20.00 MiB", "4.00 GiB"))["fixes"].to_string().contains("sdpa")
    };
    assert_eq!(["llama", "gemma2"].map(advises), [true, false]);
}

#[test]
fn what_was_held_at_the_loss_tells_the_weights_type_and_rules_out_no_model() {
    let log = include_str!("../../fixtures/quickstart.log");
    let spread = |log: &str| {
        let interval = &root_of(log)["budget"]["interval"];
        figure(&interval[1]) / figure(&interval[0])
    };
    assert!(spread(log) < 1.2);
    // It failed on the first copy of the logits, as a model with its own loss can.
    assert!(spread(&log.replace("18.36 GiB is allocated", "14.00 GiB is allocated")) > 1.2);
}

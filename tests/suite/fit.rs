//! `whyoom fit`.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::common::{FAILURE, assert_none, root, whyoom};

const GIB: f64 = (1u64 << 30) as f64;

const CONFIG: &str = r#"{"model_type": "llama", "hidden_size": 4096, "intermediate_size": 14336, "num_hidden_layers": 32,
"num_attention_heads": 32, "num_key_value_heads": 8, "vocab_size": 128256, "max_position_embeddings": 8192}"#;

/// The status, and all that was printed.
fn fit_in(folder: &Path, arguments: &str) -> (i32, String) {
    let mut command = whyoom();
    command.current_dir(folder).env("HF_HUB_CACHE", folder.join("hub")).arg("fit");
    let output = command.args(arguments.split_whitespace()).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

fn json_in(folder: &Path, arguments: &str) -> (i32, Value) {
    let (status, text) = fit_in(folder, &format!("-f json {arguments}"));
    (status, serde_json::from_str(&text).expect(&text))
}

/// For each row of a table of figures, the estimate's error, and the row.
fn errors(table: &str) -> Vec<(f64, String)> {
    let table = fs::read_to_string(root().join("fixtures/budget").join(table)).unwrap();
    let error = |row: &str| {
        let cells: Vec<&str> = row.split('\t').collect();
        let budget = &json_in(root(), &format!("--card 80 {}", cells[2])).1["budget"];
        let bytes = budget[cells[1]].as_f64().or(budget["parts"][cells[1]].as_f64()).expect(row);
        let error = bytes / GIB / cells[0].parse::<f64>().unwrap() - 1.0;
        (error.abs(), format!("{:+.1}% {row}", 100.0 * error))
    };
    table.lines().filter(|row| !row.starts_with('#')).map(error).collect()
}

#[test]
fn the_budget_agrees_with_published_figures_unless_it_is_known_not_to() {
    let errors = errors("published.tsv");
    assert!(errors.iter().filter(|(error, _)| *error <= 0.1).count() >= 10);
    assert_none(
        errors
            .into_iter()
            .filter(|(error, row)| (*error > 0.1) != row.ends_with("\toff"))
            .map(|(_, row)| row),
    );
}

#[test]
fn the_budget_agrees_with_a_simulated_card() {
    let mut errors = errors("simulated.tsv");
    errors.sort_by(|one, other| one.0.total_cmp(&other.0));
    assert!(errors[errors.len() / 2].0 < 0.01, "{errors:#?}");
    assert_none(errors.into_iter().filter(|(error, _)| *error > 0.12).map(|(_, row)| row));
}

#[test]
fn the_status_says_whether_it_fits() {
    let serve = "-- vllm serve meta-llama/Llama-3.1-8B-Instruct --max-model-len";
    let (status, report) = json_in(root(), &format!("--card 24 {serve} 8192"));
    assert_eq!(
        (status, &report["schema"], &report["fits"], &report["plan"]),
        (0, &1.into(), &true.into(), &Value::Null)
    );

    let (status, report) = json_in(root(), &format!("--card 24 {serve} 131072"));
    assert_eq!((status, &report["fits"]), (1, &false.into()));
    let command = report["plan"]["command"].as_str().unwrap();
    assert_eq!(json_in(root(), &format!("--card 24 -- {command}")).0, 0, "{command}");
}

#[test]
fn the_largest_batch_fits_and_the_next_does_not() {
    let job = |batch| {
        json_in(
            root(),
            &format!(
                "--card a100-40gb --set model=gpt2 --set seq_len=1024 --set batch_size={batch}"
            ),
        )
    };
    let most = job(1).1["largest_batch"].as_u64().unwrap();
    assert_eq!((job(most).0, job(most + 1).0), (0, 1));
}

#[test]
fn what_it_cannot_tell_it_names() {
    for (arguments, missing) in [
        ("--card 24", "no model is named"),
        ("--card 24 --set model=lama3-instruct", "llama3"),
        ("--card 80 --set model=gpt2 --set batch_size=2", "--set seq_len="),
        ("--card 80 --set model=flux.1-dev", "the weights fit"),
        ("--card rtx4091 --set model=gpt2", "rtx-4090"),
        ("--set model=gpt2", "--card"),
        ("--card 24 absent.yaml", "absent.yaml"),
    ] {
        let (status, text) = fit_in(root(), arguments);
        assert!(status == 2 && text.replace("\n  ", " ").contains(missing), "{arguments}: {text}");
    }
    assert!(json_in(root(), "--card 24").1["fits"].is_null());
}

#[test]
fn a_models_configuration_is_found_in_its_folder_or_the_cache() {
    let folder = tempfile::tempdir().unwrap();
    let cached = folder.path().join("hub/models--acme--tomorrow");
    for place in [folder.path().join("local"), cached.join("snapshots/0a1b"), cached.join("refs")] {
        fs::create_dir_all(&place).unwrap();
        fs::write(place.join("config.json"), CONFIG).unwrap();
    }
    fs::write(cached.join("refs/main"), "0a1b").unwrap();
    for model in ["local", "acme/tomorrow"] {
        let (status, report) = json_in(folder.path(), &format!("--card 24 -- vllm serve {model}"));
        let cache = report["budget"]["parts"]["kv_cache"].as_f64();
        assert_eq!((status, cache), (0, Some(GIB)), "{report}");
    }
}

#[test]
fn it_reads_the_file_that_a_command_names_and_runs_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let yaml = "model_name_or_path: Qwen/Qwen2.5-7B\nstage: sft\nfinetuning_type: lora\ncutoff_len: 4096\nper_device_train_batch_size: 4\ngradient_accumulation_steps: 1\nbf16: true\n";
    fs::write(folder.path().join("sft.yaml"), yaml).unwrap();
    let (status, report) =
        json_in(folder.path(), "--card a100-40gb -- llamafactory-cli train sft.yaml");
    assert_eq!(
        (status, report["plan"]["code"].as_str()),
        (1, Some("per_device_train_batch_size: 2\ngradient_accumulation_steps: 2"))
    );
    fit_in(folder.path(), "--card 24 -- touch ran");
    assert!(!folder.path().join("ran").exists());
}

#[test]
fn a_secret_in_the_command_is_in_no_form_of_the_report() {
    for form in ["text", "json", "markdown"] {
        let (status, text) = fit_in(
            root(),
            &format!("--card 24 -f {form} -- vllm serve Llama-3.1-8B --api-key hunter2hunter2"),
        );
        assert!(
            status == 1 && text.contains("--max-model-len") && !text.contains("hunter2"),
            "{text}"
        );
    }
}

#[test]
fn without_its_own_arguments_it_is_a_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("fit"), FAILURE).unwrap();
    for arguments in ["", "--each", "-f json"] {
        let (status, text) = fit_in(folder.path(), arguments);
        assert!(status == 1 && text.contains("activations"), "{text}");
    }
    assert_eq!(fit_in(folder.path(), "--card 24 --set model=gpt2").0, 0);
}

#[test]
fn a_job_is_read_as_its_tool_would_run_it() {
    let trl = "--model_name_or_path Qwen/Qwen2.5-7B --use_peft --per_device_train_batch_size 1";
    let grpo = format!("--card 24 -- trl grpo {trl} --dtype bfloat16 --max_completion_length 256");
    for (arguments, status) in [
        // Its commands load in 32 bits.
        (format!("--card 24 -- trl sft {trl} --max_length 512"), 1),
        (format!("--card 24 -- trl sft {trl} --max_length 512 --dtype bfloat16"), 0),
        (format!("{grpo} --max_prompt_length 256"), 0),
        (format!("{grpo} --max_prompt_length 32768"), 1),
        (grpo, 2),
    ]
    .iter()
    .map(|(arguments, status)| (arguments.as_str(), *status))
    .chain([
        ("--card 80 -- vllm serve Llama-3.1-70B -tp 4 --max-model-len 8192", 0),
        ("--card 80 -- vllm serve Llama-3.1-70B -tp 3 --max-model-len 8192", 2),
        ("--card 80 -- vllm serve Llama-3.1-70B -pp 4 --max-model-len 8192", 2),
        ("--card 80 -- vllm serve Llama-3.1-70B -pp 1 --max-model-len 8192", 1),
        ("--card 80 -- vllm serve Llama-3.1-70B-quantized.w4a16 --max-model-len 8192", 0),
        ("--card 24 -- python -m sglang.launch_server --model-path Llama-3.1-8B", 0),
        ("--card 8 -- llama-server -m Llama-3.1-8B-Q4_K_M.gguf -c 4096", 0),
        ("--card 8 -- llama-server -m Llama-3.1-8B-Q4_K_M.gguf -c 0", 1),
        ("--card 12 -- llama-server -m Qwen3-30B-A3B-Q4_K_M.gguf --cpu-moe", 2),
        ("--card 24 -- llama-server -m gemma-3-27b-it-Q4_K_M.gguf -c 32768", 0),
        ("--card 24 -- ollama run deepseek-r1", 2),
        ("--card 40 --set model=llama-3-8b --set seq_len=512 --set zero_stage=3", 2),
        ("--card 40 --set model=llama-3-8b --set seq_len=512 --set zero_stage=3 --set gpus=8", 0),
    ]) {
        let (actual, text) = fit_in(root(), arguments);
        assert_eq!(actual, status, "{arguments}\n{text}");
    }
}

#[test]
fn a_configuration_says_how_its_weights_are_stored_or_is_not_used() {
    let folder = tempfile::tempdir().unwrap();
    let weights = |more: &str| {
        fs::write(folder.path().join("config.json"), CONFIG.replacen('{', &format!("{{{more}"), 1))
            .unwrap();
        let report = json_in(folder.path(), "--card 80 -- vllm serve ./").1;
        report["budget"]["parts"]["weights"].as_f64().map(|bytes| (bytes / GIB).round())
    };
    let quantized =
        |bits| format!(r#""quantization_config": {{"quant_method": "gptq", "bits": {bits}}}, "#);
    assert_eq!(
        [weights(""), weights(&quantized(8)), weights(&quantized(4))],
        [15.0, 8.0, 5.0].map(Some)
    );
    // It has experts, and does not say how many in words that are known.
    assert_eq!(weights(r#""moe_intermediate_size": 1536, "#), None);
}

#[test]
fn each_stage_of_zero_splits_one_more_part() {
    for stage in 1..=3 {
        let job = format!(
            "--card 80 --set model=llama-3-8b --set seq_len=512 --set accumulation_steps=2 --set gpus=4 --set zero_stage={stage}"
        );
        let text = fit_in(root(), &job).1;
        assert_eq!(text.matches("÷ 4 devices").count(), stage, "{text}");
    }
}

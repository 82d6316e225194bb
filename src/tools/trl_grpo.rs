//! TRL's trainer on groups of sampled answers, which can share its devices with vLLM.

use super::prelude::*;
use super::trl::{BASE, LIGER_LOSS, NEW_WORDS, SYNTAXES};
use super::{Change, Row, When};

pub(super) const TOOL: Tool = Tool::new("trl.GRPOTrainer", "TRL", Layer::Library, SYNTAXES)
    .goes_in("GRPOConfig")
    .checked(&[
        Pip("trl", "1.20.0"),
        Pip("trl", "0.24.0"),
        Pip("trl", "0.15.2"),
        Pip("transformers", "5.27.1"),
    ])
    .package("trl")
    .new_words(NEW_WORDS)
    .paths(&["trl/trainer/grpo_trainer", "trl/scripts/grpo", "UnslothGRPOTrainer"])
    .prints(&["GRPOTrainer", "GRPOConfig", "trl grpo"])
    .commands(&["trl grpo "])
    .built_on(BASE)
    .role(Role::Trains)
    .traits(&[HasCommonTitle, RunsEngine, AddsPrompt])
    // With no penalty there is no reference, and that is the default from 0.19.
    .traits_when(&[(
        HoldsReference,
        Either(&[Not(&Since(Version(0, 19))), Shows(&["ref_per_token_logps"])]),
    )])
    .options(&[
        // Unsloth raises the batch to a whole group.
        lower(For(ReduceBatch), "num_generations")
            .default("8")
            .when(&[Shows(&["We will change the batch size of"])])
            .action("sample fewer answers to each prompt", "减少每个提示词的采样数")
            .cost(Cost::ChangesResults),
        // More accumulation would leave the batch that is sampled at once as large as before.
        lower(For(ReduceBatch), "generation_batch_size")
            .when(&[In(Phase::Generate), Not(&COLOCATED), Since(Version(0, 18))])
            .action("sample fewer answers at once", "减少一次采样的回答数")
            .note(
                "batch × accumulation × devices if unset; num_generations must divide it",
                "默认为批大小 × 累积步数 × 卡数，须能被 num_generations 整除",
            ),
        number(Key::Batch, "per_device_train_batch_size")
            .default("8")
            .when(&[Not(&Since(Version(0, 17)))])
            .note(
                "num_generations must divide batch × devices",
                "批大小 × 卡数须能被 num_generations 整除",
            ),
        number(Key::EvalBatch, "per_device_eval_batch_size").default("8").note(
            "num_generations must divide batch × devices",
            "批大小 × 卡数须能被 num_generations 整除",
        ),
        number(Key::SeqLen, "max_completion_length"),
        number(Key::Prompt, "max_prompt_length").written(Python),
        LIGER_LOSS.when(&[Since(Version(0, 17)), Not(&Since(Version(0, 25)))]),
        number(Key::Fraction, "vllm_gpu_memory_utilization")
            .default("0.3")
            .when(&[COLOCATED, Since(Version(0, 18))]),
        number(Key::Fraction, "vllm_gpu_memory_utilization")
            .default("0.9")
            .when(&[COLOCATED, Not(&Since(Version(0, 16)))]),
        set(For(CpuOffload), "vllm_enable_sleep_mode", "true")
            .default("false")
            .when(&[COLOCATED, Not(&IN_VLLM), Since(Version(0, 23))])
            .action(
                "have vLLM give up its memory while the model trains",
                "训练时让 vLLM 让出显存",
            ),
        number(Key::Context, "vllm_max_model_length").when(&[COLOCATED, Since(Version(0, 26))]),
        number(Key::Context, "vllm_max_model_len").when(&[COLOCATED, Not(&Since(Version(0, 16)))]),
        lower(For(ReduceContext), "max_completion_length").when(&[COLOCATED]),
        raise(For(ShardModel), "vllm_tensor_parallel_size").default("1").when(&[
            IN_VLLM,
            ManyDevices,
            Since(Version(0, 18)),
        ]),
        set(For(ShardModel), "ds3_gather_for_generation", "false")
            .default("true")
            .when(&[Under(&["unwrap_model_for_generation"]), super::trainer::ZERO, Not(&COLOCATED)])
            .action("leave the weights split while sampling", "采样时保持权重分片")
            .cost(Cost::Slower),
        not_passed(any(Key::Concurrency)),
        not_passed(on(Key::Eager)),
        not_passed(QuantizeCache),
    ]);

const IN_VLLM: When = Under(&["/vllm/"]);
/// vLLM runs in the trainer's own processes.
const COLOCATED: When = Not(&Either(&[
    Not(&Either(&[IN_VLLM, Shows(&["colocate", "gpu_memory_utilization", "use_vllm"])])),
    Shows(&[
        "use_vllm=False",
        "use_vllm False",
        "use_vllm: false",
        "vllm_mode server",
        "vllm_mode=server",
        "vllm_mode: server",
        r#"vllm_mode="server""#,
        "vllm_mode='server'",
    ]),
]));

const fn not_passed(change: Change) -> Row {
    refuse(change, "TRL passes no such option to vLLM", "TRL 不向 vLLM 传递此选项")
        .when(&[COLOCATED])
}

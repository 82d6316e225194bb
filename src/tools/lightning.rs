use super::When;
use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool::new("lightning", "Lightning", Layer::Library, &[Call("Trainer")])
        .checked(&[Pip("lightning", "2.6.6"), Pip("pytorch-lightning", "1.9.5")])
        .package("lightning")
        .paths(&["lightning/"])
        .prints(&[
            "pytorch_lightning",
            "lightning.pytorch",
            "LightningModule",
            "Sanity Checking",
            "accumulate_grad_batches",
        ])
        .old_words(&[
            ("lightning/loops/epoch/", Version(1, 9)),
            ("loops/optimization/optimizer_loop.py", Version(1, 9)),
            ("native Automatic Mixed Precision", Version(1, 9)),
        ])
        .new_words(&[
            ("loops/training_epoch_loop.py", Version(2, 0)),
            ("loops/optimization/automatic.py", Version(2, 0)),
        ])
        .traits(&[HasCommonTitle, MostlyTrains, TurnsOffGradients])
        .called(&["Lightning module", "Lightning trainer"])
        .options(&[
            // Version 2 still takes the older values, with a warning.
            set(on(Key::Bf16), "precision", "bf16-mixed").when(&[VERSION_2]),
            set(on(Key::Fp16), "precision", "16-mixed").when(&[VERSION_2]),
            set(on(Key::Bf16), "precision", "bf16").when(&[Not(&VERSION_2)]),
            set(on(Key::Fp16), "precision", "16").when(&[Not(&VERSION_2)]),
            // With no policy, FSDP gathers the whole model for each pass.
            code(on(Key::Sharded), "Trainer(..., strategy=FSDPStrategy(auto_wrap_policy={Block}))")
                .when(&[Since(Version(2, 1)), Not(&ZERO), Not(&Shows(&["auto_wrap_policy"]))])
                .note("Block is the class of the repeated layer", "Block 是重复层的类"),
            set(on(Key::Sharded), "strategy", "deepspeed_stage_3")
                .when(&[Either(&[ZERO, Not(&Since(Version(2, 1)))]), Not(&STAGE_3)])
                .note("needs the deepspeed package", "需安装 deepspeed"),
            set(on(Key::Offload), "cpu_offload", "true")
                .written(Call("FSDPStrategy"))
                .when(&[FSDP]),
            set(on(Key::Offload), "strategy", "deepspeed_stage_3_offload").when(&[STAGE_3]),
            set(on(Key::Offload), "strategy", "deepspeed_stage_2_offload")
                .when(&[Not(&STAGE_3), Not(&FSDP)])
                .note(
                    "needs deepspeed and its DeepSpeedCPUAdam",
                    "需安装 deepspeed 并用 DeepSpeedCPUAdam",
                ),
            code(
                on(Key::Checkpointing),
                "FSDPStrategy(..., activation_checkpointing_policy={Block})",
            )
            .when(&[FSDP, Since(Version(2, 1)), Not(&Shows(&["activation_checkpointing"]))])
            .note("Block is the class of the repeated layer", "Block 是重复层的类"),
            set(For(OffloadPredictions), "return_predictions", "false")
                .written(Call("trainer.predict"))
                .when(&[Under(&["prediction_loop.py"])])
                .action(
                    "save predictions with a BasePredictionWriter, and keep none",
                    "用 BasePredictionWriter 写出预测，不留在内存中",
                ),
            number(Key::Accumulation, "accumulate_grad_batches").default("1").anywhere(),
            sign(Key::MixedPrecision, On, "Automatic Mixed Precision (AMP)"),
        ]);

const VERSION_2: When = SurelySince(Version(2, 0));
const ZERO: When =
    Either(&[Under(&["deepspeed/"]), Shows(&["deepspeed_stage", "DeepSpeedStrategy"])]);
const STAGE_3: When = Either(&[Under(&["zero/stage3.py"]), Shows(&["deepspeed_stage_3"])]);
const FSDP: When = Either(&[Under(&["strategies/fsdp.py"]), Shows(&["FSDPStrategy"])]);

use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("nnunet", "nnU-Net", Layer::Application, &[Flags])
    .checked(&[Pip("nnunetv2", "2.8.1"), Pip("nnunet", "1.7.1")])
    .package("nnunetv2")
    .paths(&["nnunetv2/"])
    .prints(&["nnU-Net", "3d_fullres"])
    .commands(&["nnUNetv2_train ", "nnUNetv2_predict ", "nnUNetv2_plan_and_preprocess "])
    .old_words(&[("nnUNetTrainerV2", Version(1, 7)), ("nnUNet_predict", Version(1, 7))])
    .traits(&[TurnsOffGradients, KeepsNoLosses])
    .turns_on(&[Key::MixedPrecision])
    .options(&[
        set(For(FewerWorkers), "-npp", "1")
            .default("3")
            .needs(&[("-nps", "1")])
            .when(&[V2, PREDICTS]),
        set(For(FewerWorkers), "-nps", "1").default("3").when(&[V2, PREDICTS]),
        lower(For(FewerWorkers), "-npfp").default("8").when(&[V2, FINGERPRINTS]),
        lower(For(FewerWorkers), "-np").on("2").when(&[V2, PREPARES, Not(&PREDICTS)]),
        number(Key::Workers, "nnUNet_n_proc_DA")
            .default("12")
            .written(Variable)
            .when(&[Not(&PREDICTS), Not(&PREPARES)]),
        set(For(CpuOffload), "not_on_device", "true")
            .action("assemble the prediction in RAM", "在内存里拼接预测结果")
            .when(&[V2, PREDICTS]),
        refuse(any(Key::Batch), "it predicts one patch at a time", "预测时每次只处理一个 patch")
            .when(&[PREDICTS]),
        number(Key::Batch, "batch_size")
            .written(Form("\"", "\": ", ""))
            .goes_in("nnUNetPlans.json")
            .note("under the configuration that you train", "在所训练的配置下修改")
            .when(&[V2]),
        set(For(ReduceInput), "-gpu_memory_target", "6")
            .default("8")
            .written(Flags)
            .goes_in("nnUNetv2_plan_and_preprocess")
            .action(
                "plan again for fewer GB, which shrinks the patches",
                "按更小的显存重新规划，patch 会随之缩小",
            )
            .when(&[V2, Not(&PREDICTS), Not(&OutOf(Resource::Host))]),
    ]);

const V2: When = Since(Version(2, 0));
const PREDICTS: When = Either(&[
    Job(Role::Infers),
    Shows(&["nnUNetv2_predict", "predict_entry_point", "Background workers died"]),
]);
const PREPARES: When = Shows(&["plan_and_preprocess", "nnUNetv2_preprocess"]);
const FINGERPRINTS: When = Under(&["fingerprint_extractor"]);

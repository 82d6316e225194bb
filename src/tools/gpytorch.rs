use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("gpytorch", "GPyTorch", Layer::Library, &[Python])
    .checked(&[Pip("gpytorch", "1.15.2")])
    .paths(&["gpytorch/"])
    .options(&[
        code(For(NoGrad), "with torch.no_grad(), gpytorch.settings.fast_pred_var():")
            .when(&[PREDICTS, Not(&Shows(&["fast_pred_var"]))]),
        code(ChunkAnything, "[model(part).mean for part in test_x.split(1024)]")
            .when(&[PREDICTS])
            .action("predict fewer points at a time", "每次少预测一些点"),
        code(ChunkAnything, "gpytorch.kernels.keops.RBFKernel()")
            .when(&[Not(&PREDICTS), Not(&Shows(&["keops"]))])
            .action("never hold the whole kernel matrix", "不生成完整的核矩阵")
            .note("needs pykeops; MaternKernel is there too", "需要 pykeops；也有 MaternKernel"),
        code(
            For(SmallerModel),
            "gpytorch.kernels.InducingPointKernel(kernel, train_x[:500].clone(), likelihood)",
        )
        .when(&[Not(&Shows(&["InducingPointKernel", "inducing_points"]))])
        .action("approximate it with inducing points", "用诱导点近似"),
    ]);

const PREDICTS: When = Under(&["exact_prediction_strategies.py"]);

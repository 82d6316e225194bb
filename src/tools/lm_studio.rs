use super::llama_cpp::FLASH_IS_ON;
use super::prelude::*;

const COMMAND_LINE: &[When] = &[Shows(&["lms load"])];

pub(super) const TOOL: Tool = Tool::new("lm-studio", "LM Studio", Layer::Application, &[Window])
    .checked(&[Git("lmstudio-ai/docs", "c6854fb")])
    .goes_in("My Models > ⚙")
    // The bare name would match lmstudio-community, whose models other programs load too.
    .prints(&["LM Studio 0.", "LM Studio v", "LM Studio,", "LM Studio:", "[LM Studio", "lms load"])
    .commands(&["lms load "])
    .role(Role::Serves)
    .traits(&[RunsApart, TakesModelFirst, PrintsOtherNames])
    .options(&[
        number(Key::Context, "context-length")
            .written(Flags)
            .goes_in("lms load")
            .on("4096")
            .when(COMMAND_LINE),
        number(Key::Context, "Context Length").on("4096").also(&["n_ctx"]),
        set(For(CpuOffload), "gpu", "0.5")
            .written(Flags)
            .goes_in("lms load")
            .when(&[Shows(&["lms load"]), Not(&Shows(&["--gpu 0", "--gpu off"]))]),
        lower(For(CpuOffload), "GPU offload").also(&["n_gpu_layers"]),
        set(For(EfficientAttention), "Flash Attention", "true").when(&[Not(&FLASH_IS_ON)]),
        code(For(FreeDevice), "lms unload --all").action("unload the other models", "卸载其他模型"),
    ]);

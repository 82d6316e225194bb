use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("fooocus", "Fooocus", Layer::Application, &[Flags])
    .checked(&[Git("lllyasviel/Fooocus", "59f183a")])
    .paths(&["Fooocus/modules/", "Fooocus/ldm_patched/", "modules/async_worker.py"])
    .prints(&["Fooocus version:", "[Fooocus]", "[Fooocus Model Management]"])
    .role(Role::Infers)
    .traits(&[TurnsOffGradients, Diffuses])
    .options(&[
        remove(For(CpuOffload), "always-gpu"),
        remove(For(CpuOffload), "always-high-vram"),
        remove(For(CpuOffload), "disable-offload-from-vram"),
        set(For(CpuOffload), "always-low-vram", "true")
            .when(&[Not(&Shows(&["state to: LOW_VRAM", "always-no-vram"]))]),
        set(For(CpuOffload), "always-no-vram", "true")
            .besides("in place of --always-low-vram", "替换 --always-low-vram"),
        set(on(Key::Quantized), "unet-in-fp8-e4m3fn", "true"),
        remove(For(SmallerDtype), "all-in-fp32"),
        set(For(EfficientAttention), "attention-split", "true")
            .needs(&[("disable-xformers", "true")])
            .action("compute attention in slices", "分片计算注意力")
            .cost(Cost::Slower),
        refuse(any(Key::Batch), "it makes one image at a time", "它每次只生成一张图"),
    ]);

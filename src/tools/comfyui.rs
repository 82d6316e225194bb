use super::prelude::*;

pub(super) const TOOL: Tool = Tool::new("comfyui", "ComfyUI", Layer::Application, &[Flags])
    .checked(&[
        Git("Comfy-Org/docs", "ffb27fc"),
        Git("Comfy-Org/ComfyUI", "a125cd8"),
        Git("kijai/ComfyUI-WanVideoWrapper", "721cd65"),
        Git("kijai/ComfyUI-HunyuanVideoWrapper", "3ce9640"),
    ])
    .package("ComfyUI")
    .paths(&["comfy/", "comfy_extras/", "execution.py|map_node_over_list"])
    .prints(&[
        "ComfyUI",
        "KSampler",
        "Got an OOM, unloading all",
        "!!! Exception during processing",
    ])
    .role(Role::Infers)
    .traits(&[TurnsOffGradients, Diffuses])
    .options(&[
        // These nodes load their model themselves, so the flags below do not reach it.
        set(For(CpuOffload), "blocks_to_swap", "20")
            .written(Window)
            .goes_in("WanVideo BlockSwap")
            .note("connect it to block_swap_args", "把它连到 block_swap_args")
            .when(&[WAN_WRAPPER, Not(&Shows(&["block swap memory", "Initializing block swap"]))]),
        set(on(Key::Quantized), "quantization", "fp8_e4m3fn")
            .written(Window)
            .goes_in("WanVideo Model Loader")
            .when(&[WAN_WRAPPER]),
        set(For(CpuOffload), "double_blocks_to_swap", "20")
            .written(Window)
            .goes_in("HunyuanVideo BlockSwap")
            .note("connect it to block_swap_args", "把它连到 block_swap_args")
            .when(&[HUNYUAN_WRAPPER, Not(&HUNYUAN_TEXT), Not(&Shows(&["double blocks and"]))]),
        set(For(CpuOffload), "single_blocks_to_swap", "40")
            .written(Window)
            .goes_in("HunyuanVideo BlockSwap")
            .when(&[HUNYUAN_WRAPPER, Not(&HUNYUAN_TEXT), Not(&Shows(&["and 40 single blocks"]))]),
        set(on(Key::Quantized), "quantization", "bnb_nf4")
            .written(Window)
            .goes_in("(Down)Load HunyuanVideo TextEncoder")
            .note("needs bitsandbytes", "需要安装 bitsandbytes")
            .when(&[HUNYUAN_WRAPPER, HUNYUAN_TEXT]),
        set(on(Key::Quantized), "quantization", "fp8_e4m3fn")
            .written(Window)
            .goes_in("HunyuanVideo Model Loader")
            .when(&[HUNYUAN_WRAPPER, Not(&HUNYUAN_TEXT)]),
        lower(Tile, "spatial_tile_sample_min_size")
            .default("256")
            .needs(&[("auto_tile_size", "false")])
            .written(Window)
            .goes_in("HunyuanVideo Decode")
            .when(&[HUNYUAN_DECODING]),
        lower(ShrinkTiles, "spatial_tile_sample_min_size")
            .default("256")
            .needs(&[("auto_tile_size", "false")])
            .written(Window)
            .goes_in("HunyuanVideo Decode")
            .when(&[HUNYUAN_DECODING]),
        lower(For(ReduceInput), "num_frames")
            .written(Window)
            .goes_in("HunyuanVideo Sampler")
            .action("make fewer frames", "减少帧数")
            .besides("the count must be 4n+1", "帧数必须是 4n+1")
            .when(&[HUNYUAN_WRAPPER]),
        lower(For(ReduceInput), "num_frames")
            .written(Window)
            .action("make fewer frames", "减少帧数")
            .when(&[WAN_WRAPPER]),
        lower(For(ReduceInput), "length")
            .written(Window)
            .action("make fewer frames", "减少帧数")
            .note("in the node that makes the video's latent", "在生成视频 latent 的节点里")
            .when(&[Shows(&[
                "ldm/wan/",
                "hunyuan_video",
                "ldm/lightricks/",
                "load WAN2",
                "load LTXV",
            ])]),
        number(Key::Resolution, "width")
            .written(Window)
            .note("and height, in the node that sets the size", "height 同理，在设定尺寸的节点里"),
        number(Key::Batch, "batch_size").default("1").written(Window).goes_in("Empty Latent Image"),
        remove(For(CpuOffload), "gpu-only"),
        remove(For(CpuOffload), "highvram"),
        raise(For(CpuOffload), "reserve-vram").on("2").action(
            "leave more of the device free, so that more of the model stays in RAM",
            "多预留一些显存，让更多权重留在内存里",
        ),
        // Dynamic VRAM, the default from 0.16, ignores this one.
        set(For(CpuOffload), "lowvram", "true")
            .when(&[Not(&Since(Version(0, 16))), Not(&Shows(&["DynamicVRAM", "novram"]))]),
        set(For(CpuOffload), "disable-smart-memory", "true"),
        set(For(CpuOffload), "novram", "true")
            .besides("in place of --lowvram", "替换 --lowvram")
            .when(&[Not(&SurelySince(Version(0, 16))), Not(&Shows(&["DynamicVRAM"]))]),
        set(on(Key::Quantized), "fp8_e4m3fn-text-enc", "true")
            .when(&[Under(&["comfy/text_encoders/", "comfy/sd1_clip.py"])]),
        set(on(Key::Quantized), "fp8_e4m3fn-unet", "true"),
        remove(For(SmallerDtype), "force-fp32"),
        set(any(Key::Dtype), "force-fp16", "true"),
        // xFormers is preferred to it wherever that is installed.
        set(For(EfficientAttention), "use-split-cross-attention", "true")
            .needs(&[("disable-xformers", "true")])
            .action("compute attention in slices", "分片计算注意力")
            .besides("in place of any other attention flag", "替换其他注意力参数")
            .cost(Cost::Slower),
        code(Tile, "VAE Encode (Tiled)")
            .action("use this node in place of VAE Encode", "用这个节点替换 VAE Encode")
            .when(&[ENCODING]),
        code(Tile, "VAE Decode (Tiled)")
            .action("use this node in place of VAE Decode", "用这个节点替换 VAE Decode")
            .when(&[Not(&ENCODING), Not(&Under(&["upscale_model"]))]),
        lower(ShrinkTiles, "tile_size")
            .default("512")
            .written(Window)
            .goes_in("VAE Encode (Tiled)")
            .when(&[ENCODING]),
        lower(ShrinkTiles, "tile_size")
            .default("512")
            .written(Window)
            .goes_in("VAE Decode (Tiled)"),
        set(For(ReleaseReferences), "cache-none", "true")
            .action("keep no node's result between runs", "不在多次运行之间缓存节点结果")
            .cost(Cost::Slower),
        set(Unpin, "disable-pinned-memory", "true")
            .when(&[Either(&[Is(Kind::Pinned), Shows(&["pinned memory"])])]),
        set(For(DisableOffload), "disable-pinned-memory", "true")
            .when(&[Either(&[Is(Kind::Pinned), Shows(&["pinned memory"])])])
            .action("pin no host memory", "不使用锁页内存"),
        set(For(AllocatorConfig), "disable-cuda-malloc", "true")
            .action("use PyTorch's own allocator", "改用 PyTorch 自带的分配器")
            .when(&[Has(Clue::AsyncAllocator)]),
    ]);

const WAN_WRAPPER: When = Either(&[
    Under(&["WanVideoWrapper/"]),
    Shows(&["WanVideoSampler", "Block swap memory summary"]),
]);
const HUNYUAN_WRAPPER: When =
    Either(&[Under(&["HunyuanVideoWrapper/"]), Shows(&["HyVideoSampler", "HyVideoModelLoader"])]);
const HUNYUAN_TEXT: When = Under(&["hyvideo/text_encoder/"]);
const HUNYUAN_DECODING: When = Under(&["HunyuanVideoWrapper/nodes.py|decode"]);
const ENCODING: When = Under(&["comfy/sd.py|encode"]);
